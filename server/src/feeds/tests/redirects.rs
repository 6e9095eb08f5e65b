//! Redirects and HTTPS, between servers on loopback.

use std::cell::Cell;
use std::sync::Arc;

use reqwest::{Certificate, Client};
use rustls::ServerConfig;
use tokio_rustls::TlsAcceptor;

use super::feed;
use super::publisher::{Publisher, answer};
use crate::feeds::read_once;
use crate::feeds::sources::remote::Fetcher;

fn redirect(location: impl std::fmt::Display) -> String {
    format!("302 Found\r\nLocation: {location}")
}

#[tokio::test]
async fn a_redirect_to_another_server_is_followed_without_credentials_or_a_referer() {
    let (publisher, other) = (Publisher::start().await, Publisher::start().await);
    let sources = publisher.sources();
    let (read, [same, elsewhere]) = tokio::join!(read_once(&sources), async {
        publisher.answer(&redirect("/moved"), "").await;
        [
            publisher.answer(&redirect(format!("http://{}/new/feed?key=secret", other.address)), "").await,
            other.answer("200 OK", r##"{"items": [{"title": "Moved", "url": "#top"}]}"##).await,
        ]
    });
    assert_eq!(read.unwrap().stories[0].link, Some(format!("http://{}/new/feed#top", other.address)));
    assert!(same.contains("authorization: basic") && !same.contains("referer"), "{same}");
    assert!(!elsewhere.contains("authorization") && !elsewhere.contains("referer"), "{elsewhere}");
}

#[tokio::test]
async fn a_public_server_cannot_redirect_to_a_private_address() {
    let (public, private) = (Publisher::start().await, Publisher::start().await);
    // The first address that is judged, that of the server connected to, is the only public one.
    thread_local!(static IS_FIRST: Cell<bool> = const { Cell::new(true) });
    let fetcher = Fetcher::with(|| Client::builder().no_proxy(), |_| IS_FIRST.replace(false)).unwrap();
    let url = public.sources()[0].parse().unwrap();
    for host in ["127.0.0.1", "localhost"] {
        IS_FIRST.set(true);
        let head = redirect(format!("http://{host}:{}/", private.address.port()));
        let (read, _) = tokio::join!(fetcher.fetch(&url, ""), public.answer(&head, ""));
        assert_eq!(read.unwrap_err().to_string(), "it redirects from a public address to a private one");
    }
    assert!(!private.was_contacted());
}

#[tokio::test]
async fn https_needs_a_trusted_certificate_and_never_redirects_to_http() {
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let trusting = |der: &[u8]| {
        let builder = || Client::builder().no_proxy().tls_certs_only([Certificate::from_der(der).unwrap()]);
        Fetcher::with(builder, |_| false).unwrap()
    };
    let (fetcher, wary) = (trusting(ours.cert.der()), trusting(other.cert.der()));
    let key = ours.signing_key.serialize_der().try_into().unwrap();
    let provider = rustls::crypto::CryptoProvider::get_default().unwrap();
    let config = ServerConfig::builder_with_provider(Arc::clone(provider))
        .with_safe_default_protocol_versions()
        .unwrap();
    let config = config.with_no_client_auth().with_single_cert(vec![ours.cert.der().clone()], key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let (secure, plain) = (Publisher::start().await, Publisher::start().await);
    let [https, http] = [("https", &secure), ("http", &plain)]
        .map(|(scheme, server)| format!("{scheme}://{}/feed", server.address).parse().unwrap());
    let handshake = async || acceptor.accept(secure.accept().await).await;

    let (read, _) = tokio::join!(fetcher.fetch(&http, ""), async {
        plain.answer(&redirect(&https), "").await;
        answer(handshake().await.unwrap(), "200 OK\r\nETag: secure", feed(&[("1", "First")])).await
    });
    assert_eq!(read.unwrap().unwrap().1, "secure\n");

    let (read, _) = tokio::join!(wary.fetch(&https, ""), handshake());
    assert!(read.unwrap_err().to_string().contains("certificate"));

    let downgrade = async { answer(handshake().await.unwrap(), &redirect(&http), "").await };
    let (read, _) = tokio::join!(fetcher.fetch(&https, ""), downgrade);
    assert!(read.unwrap_err().to_string().contains("from https to http"));
    assert!(!plain.was_contacted());
}
