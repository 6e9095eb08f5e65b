//! Accepts connections, and bounds what each may cost.

use std::io::Write;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::http::Method;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;

const MAX_CONNECTIONS: u64 = 10_000;
/// Files that are kept back from connections, for the store and the feeds.
const SPARE_FILES: u64 = 64;
const MAX_HEAD_BYTES: usize = 64 * 1024;
/// How long a request's head may take to arrive, and so also how long a connection may stay idle.
const HEAD_DEADLINE: Duration = Duration::from_secs(10);
/// How long a client may take no bytes of an answer.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);
const DRAIN_DEADLINE: Duration = Duration::from_secs(6);

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 2\r\nconnection: close\r\n\
    content-type: text/plain\r\ncontent-length: 30\r\n\r\ntoo many connections are open\n";

/// Serves until `stop`, then lets the requests in hand finish.
pub async fn serve(mut listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let files = rlimit::increase_nofile_limit(MAX_CONNECTIONS + SPARE_FILES).unwrap_or(256);
    let most_connections = files.saturating_sub(SPARE_FILES).clamp(1, MAX_CONNECTIONS) as usize;
    let routes = TowerToHyperService::new(router.with_state(()));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_DEADLINE).max_header_size(MAX_HEAD_BYTES);

    let connections = GracefulShutdown::new();
    let mut stop = pin!(stop);
    loop {
        let stream = tokio::select! {
            (stream, _) = Listener::accept(&mut listener) => stream,
            () = &mut stop => break,
        };
        if connections.count() >= most_connections {
            refuse(stream);
            continue;
        }
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(WRITE_PATIENCE));
        let routes = routes.clone();
        // A request is dropped when its client leaves, which cancels a search.
        // A post must outlive a closed tab.
        let service = service_fn(move |request: hyper::Request<_>| {
            let is_post = request.method() == Method::POST;
            let answer = routes.call(request);
            let answer = if is_post { Ok(tokio::spawn(answer)) } else { Err(answer) };
            async move {
                let Ok(answer) = match answer {
                    Ok(detached) => detached.await?,
                    Err(attached) => attached.await,
                };
                Ok::<_, tokio::task::JoinError>(answer)
            }
        });
        tokio::spawn(connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service)));
    }
    drop(listener);
    _ = tokio::time::timeout(DRAIN_DEADLINE, connections.shutdown()).await;
}

/// A new socket's buffer is empty, so this write does not wait.
fn refuse(stream: TcpStream) {
    _ = stream.into_std().and_then(|mut stream| stream.write(BUSY));
}
