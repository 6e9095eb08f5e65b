//! Just enough HTTP to send a request in pieces, or to leave it unfinished.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};

use crate::process::{PATIENCE, TOKEN};

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

/// A request's head, for a body of `length` bytes. The server closes the connection after its answer.
pub fn head(method: &str, path: &str, length: usize) -> String {
    format!(
        "{method} {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
         Authorization: Bearer {TOKEN}\r\nContent-Length: {length}\r\n\r\n"
    )
}

/// Opens a connection and sends `text` on it.
pub fn begin(address: SocketAddr, text: &str) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(text.as_bytes())?;
    Ok(stream)
}

pub fn answer(mut stream: TcpStream) -> io::Result<Answer> {
    let mut text = String::new();
    stream.read_to_string(&mut text)?;
    let (head, body) = text.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    let status = head.split(' ').nth(1).and_then(|code| code.parse().ok()).expect("a status line");
    Ok(Answer { status, head: head.to_lowercase(), body: body.to_owned() })
}

pub fn get(address: SocketAddr, path: &str) -> Answer {
    begin(address, &head("GET", path, 0)).and_then(answer).unwrap()
}

pub fn post(address: SocketAddr, batch: &str) -> io::Result<Answer> {
    answer(begin(address, &(head("POST", "/i", batch.len()) + batch))?)
}
