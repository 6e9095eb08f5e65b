//! The server. Its sink prints each batch, once, as a line of JSON.

use idlewire_leptos::delivery::receiver::{Received, Refusal, receive};
use idlewire_leptos::impressions::Payload;
use leptos_axum::{LeptosRoutes, file_and_error_handler, generate_route_list};
use shop::{App, Order, shell};

async fn print(batch: Received<impl serde::Serialize>) -> Result<(), Refusal> {
    println!("{}", serde_json::json!({ "receipt": batch.receipt, "payload": batch.payload }));
    Ok(())
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = leptos::config::get_configuration(None)?.leptos_options;
    let listener = tokio::net::TcpListener::bind(options.site_addr).await?;
    let for_shell = options.clone();
    let router = axum::Router::new()
        .route("/i", receive::<Payload, _, _>(print))
        .route("/orders", receive::<Order, _, _>(print))
        .leptos_routes(&options, generate_route_list(App), move || shell(for_shell.clone()))
        .fallback(file_and_error_handler(shell))
        .with_state(options);
    println!("serving the shop at http://{}/", listener.local_addr()?);
    Ok(axum::serve(listener, router).await?)
}
