//! A web server on loopback that the test answers for, one request at a time.

use std::net::SocketAddr;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::PATIENCE;
use crate::feeds::read_once;

pub struct Publisher {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Publisher {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { address: listener.local_addr().unwrap(), listener }
    }

    pub fn sources(&self) -> [String; 1] {
        [format!("http://user:secret@{}/secret-path/feed?token=secret", self.address)]
    }

    pub async fn accept(&self) -> TcpStream {
        tokio::time::timeout(PATIENCE, self.listener.accept()).await.unwrap().unwrap().0
    }

    pub async fn answer(&self, status_and_headers: &str, body: impl AsRef<[u8]>) -> String {
        answer(self.accept().await, status_and_headers, body).await
    }

    /// The error that this answer gives, which names the server and no secret.
    pub async fn refusal(&self, status_and_headers: &str, body: impl AsRef<[u8]>) -> String {
        let sources = self.sources();
        let (read, _) = tokio::join!(read_once(&sources), self.answer(status_and_headers, body));
        let error = format!("{:#}", read.unwrap_err());
        assert!(error.contains(&format!("http://{}/", self.address)) && !error.contains("secret"), "{error}");
        error
    }

    /// Whether a request is waiting for its answer.
    pub fn was_contacted(self) -> bool {
        self.listener.into_std().unwrap().accept().is_ok()
    }
}

/// Answers a request, and returns its head in lower case.
pub async fn answer(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    status_and_headers: &str,
    body: impl AsRef<[u8]>,
) -> String {
    let (mut stream, mut request) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut request).await.unwrap() > 2 {}
    let head = format!("HTTP/1.1 {status_and_headers}\r\nConnection: close\r\n\r\n");
    // The client hangs up on an answer that it refuses.
    let _ = stream.write_all(&[head.as_bytes(), body.as_ref()].concat()).await;
    let _ = stream.shutdown().await;
    request.to_lowercase()
}
