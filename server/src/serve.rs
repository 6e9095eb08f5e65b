//! Starts the server's parts, joins them and stops them.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::routing::get;
use jiff::tz::TimeZone;
use tokio::net::TcpListener;

use crate::cli::ServeOptions;
use crate::editorial::{Editions, Editorial};
use crate::feeds::{Feeds, Health};
use crate::site::{self, Site, assets};
use crate::store::{DataFolder, Kind, Store, backup};
use crate::{http, ingest, stats};

pub async fn serve(options: ServeOptions) -> anyhow::Result<()> {
    let ServeOptions {
        addr,
        sources,
        data,
        title,
        refresh,
        stats_token,
        naive_share,
        time_zone,
        public_url,
        bar,
    } = options;
    let time_zone = time_zone.unwrap_or_else(TimeZone::system);
    let listener = (TcpListener::bind(&addr).await)
        .with_context(|| format!("cannot listen on {addr} (choose another HOST:PORT with --addr)"))?;
    let address = listener.local_addr()?;

    let folder = DataFolder::lock(data.folder()?)?;
    let feed_list = sources.feeds_for(&folder)?;
    let is_sample = feed_list.is_empty();
    let kind = if is_sample { Kind::Sample } else { Kind::Publisher };
    let access = stats::Access::new(stats_token, &folder, kind, address)?;
    let stats_link = access.directions(std::io::stdout().is_terminal());

    let (feeds, listing) = if is_sample {
        (None, sources.sample())
    } else {
        let (feeds, listing) = Feeds::open(&feed_list, folder.path()).await?;
        if let Err(error) = backup::remember_feeds(&folder, &feed_list) {
            tracing::warn!("{error:#}");
        }
        (Some(feeds), listing)
    };
    // After the feeds, so that a mistyped one leaves no empty store for `export` to prefer.
    let store = Store::open(&folder, kind, time_zone.clone())?;
    let (editions, collection) = Editions::new(Editorial::open(folder.path(), kind)?, listing)?;
    let stories = collection.stories.len();
    let health = feeds.as_ref().map_or_else(Health::default, Feeds::health);
    let config = site::Config {
        title,
        is_sample,
        has_bar: bar || is_sample,
        naive_share,
        time_zone,
        origin: public_url,
    };
    let site = Arc::new(Site::new(config, assets::find()?, collection, store.clone()));
    if let Some(feeds) = feeds {
        tokio::spawn(feeds.keep_fresh(Duration::from_secs(refresh.into()), editions.listings()));
    }
    tokio::spawn(editions.follow({
        let site = Arc::clone(&site);
        move |collection| site.publish(collection)
    }));

    let stats = stats::Config {
        store: store.clone(),
        site: Arc::clone(&site),
        editorial: Editorial::open(folder.path(), kind)?.into(),
        access,
        naive_share,
        sources: Box::new(move || health.snapshot()),
    };
    let router = stats::router(stats, site::router(Arc::clone(&site)))
        .merge(ingest::router(store.clone(), site.catalogue()))
        .route("/healthz", get("ok\n"));
    let router = http::with_layers(router, &site.policy().await);

    let stop = stop_signal()?;
    tracing::info!("Idlewire is serving {stories} stories at http://{address}/");
    tracing::info!("the figures are at {stats_link}");
    http::serve(listener, router, stop).await;
    store.close().await;
    tracing::info!("stopped");
    Ok(())
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
