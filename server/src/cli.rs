//! The command line.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use chrono::SecondsFormat;
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};
use idlewire_feeds::Listing;
use jiff::tz::TimeZone;

use crate::editorial::{self, Decision, Decisions};
use crate::log::Log;
use crate::sections::Sections;
use crate::store::{DataFolder, backup};
use crate::story::Collection;
use crate::{feeds, model, sample, serve, stats};

/// A news homepage that stays instant while it does its background work. With no command, it serves the site.
#[derive(Parser)]
#[command(name = "idlewire", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: ServeOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Print the stories that the site would show, newest first, one JSON object a line
    Stories(Sources),
    /// Print the timeline of a scenario of the scheduler model
    Model {
        /// A scenario's name, such as search-sliced-16, or the query of a /model address
        scenario: String,
        /// Print its spans and inputs as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the figures of each story as CSV
    Export(Data),
    /// Take a story off the site; a running server follows within 2 s
    Withdraw(OneStory),
    /// Put back a story that was withdrawn, by you or by its feed's tombstone
    Restore(OneStory),
    /// Copy the data folder, also beside a running server; `--data DEST` serves the copy
    Backup {
        /// A new or empty folder
        #[arg(value_name = "DEST")]
        destination: PathBuf,
        #[command(flatten)]
        data: Data,
    },
    /// Print the stats token that the server made
    Token(Data),
}

#[derive(Args)]
pub struct ServeOptions {
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", env = "LEPTOS_SITE_ADDR", default_value = "127.0.0.1:3000")]
    pub addr: String,
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub data: Data,
    /// The name on the masthead [default: the first feed's title]
    #[arg(long, value_name = "TEXT", env = "IDLEWIRE_TITLE")]
    pub title: Option<String>,
    /// How often to fetch feeds that are URLs
    #[arg(long, value_name = "SECONDS", env = "IDLEWIRE_REFRESH", default_value_t = 300)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub refresh: u32,
    /// What /stats asks for [default: made at first start; see the token command]
    #[arg(long, value_name = "TEXT", env = "IDLEWIRE_STATS_TOKEN", hide_env_values = true)]
    pub stats_token: Option<String>,
    /// The share of page views that get naive mode, for /stats to compare with the rest
    #[arg(long, value_name = "PERCENT", env = "IDLEWIRE_NAIVE_SHARE", default_value = "0", value_parser = percent)]
    pub naive_share: f64,
    /// The zone of the dateline and of the days in the figures, such as Australia/Sydney [default: this
    /// machine's]
    #[arg(long, value_name = "NAME", env = "IDLEWIRE_TIME_ZONE", value_parser = time_zone)]
    pub time_zone: Option<TimeZone>,
    /// The address at which readers find the site, for canonical links and previews [default: relative links]
    #[arg(long, value_name = "URL", env = "IDLEWIRE_PUBLIC_URL", value_parser = origin)]
    pub public_url: Option<String>,
    /// Show the scheduling bar with your own feeds, as the sample edition does
    #[arg(long)]
    pub bar: bool,
}

#[derive(Args)]
pub struct Sources {
    /// An RSS, Atom or JSON feed; give it again for more [default: the sample edition]
    #[arg(long, value_name = "FILE|FOLDER|URL", env = "IDLEWIRE_FEED", hide_env_values = true)]
    #[arg(value_delimiter = '\n', num_args = 1..)]
    feed: Vec<String>,
    /// How many stories the sample edition has [default: 10000]
    #[arg(long, value_name = "N", env = "IDLEWIRE_SAMPLE")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=feeds::MAX_STORIES as u64))]
    sample: Option<usize>,
}

#[derive(Args)]
pub struct Data {
    /// Where figures and archived stories are kept [default: "idlewire" in your data folder]
    #[arg(long, value_name = "DIR", env = "IDLEWIRE_DATA")]
    data: Option<PathBuf>,
}

#[derive(Args)]
struct OneStory {
    /// What follows /a/ in the story's address
    id: String,
    #[command(flatten)]
    data: Data,
}

impl Sources {
    pub fn sample(&self) -> Listing {
        sample::listing(self.sample.unwrap_or(sample::DEFAULT_STORIES))
    }

    /// The feeds to serve from `folder`. A backup has its own, unless it is given others or a sample.
    pub fn feeds_for(&self, folder: &DataFolder) -> anyhow::Result<Vec<String>> {
        let given = self.feeds();
        if given.is_empty() && self.sample.is_none() { backup::feeds(folder) } else { Ok(given) }
    }

    /// None means the sample edition.
    pub fn feeds(&self) -> Vec<String> {
        // A variable may be empty, or end with a new line.
        // An empty `--feed` is a mistake, and stays an error.
        let may_be_blank = std::env::var_os("IDLEWIRE_FEED").is_some();
        self.feed.iter().filter(|feed| !(may_be_blank && feed.trim().is_empty())).cloned().collect()
    }
}

impl Data {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let usual = || Some(dirs::data_dir()?.join("idlewire"));
        self.data.clone().or_else(usual).context("this user has no data folder; name one with --data")
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=100.0).contains(share)).ok_or("give a number from 0 to 100")
}

fn time_zone(name: &str) -> Result<TimeZone, &'static str> {
    TimeZone::get(name)
        .map_err(|_| "give a name from the time zone database, such as Australia/Sydney or UTC")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let url = url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let origin = url.map(|url| (url.origin().ascii_serialization(), url));
    let bare = origin.filter(|(origin, url)| url.as_str().strip_suffix('/') == Some(origin));
    bare.map(|(origin, _)| origin)
        .ok_or("give a scheme and a host with no path, such as https://news.example")
}

pub fn run() -> ExitCode {
    match execute(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has had all that it wants.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("idlewire: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn execute(cli: Cli) -> anyhow::Result<()> {
    let Some(command) = cli.command else {
        let _log = Log::start();
        return serve::serve(cli.serve).await;
    };
    tracing_subscriber::fmt().with_target(false).log_internal_errors(false).with_writer(io::stderr).init();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    match command {
        Command::Stories(sources) => match &sources.feeds()[..] {
            [] => print_stories(&Decisions::default().apply(&sources.sample()), &mut out)?,
            feeds => print_stories(&feeds::read_once(feeds).await?, &mut out)?,
        },
        Command::Model { scenario, json } => model::print(&scenario, json, &mut out)?,
        Command::Export(data) => stats::export(&data.folder()?, &mut out)?,
        Command::Withdraw(OneStory { id, data }) => {
            editorial::decide(&data.folder()?, &id, Decision::Withdraw)?;
            writeln!(out, "Withdrew {id}. `idlewire restore {id}` puts it back.")?;
        }
        Command::Restore(OneStory { id, data }) => {
            editorial::decide(&data.folder()?, &id, Decision::Restore)?;
            writeln!(out, "Restored {id}.")?;
        }
        Command::Backup { destination, data } => backup::write(&data.folder()?, &destination)?,
        Command::Token(data) => writeln!(out, "{}", stats::token(&data.folder()?)?)?,
    }
    Ok(out.flush()?)
}

fn print_stories(collection: &Collection, out: &mut impl Write) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        id: &'a str,
        title: &'a str,
        summary: &'a str,
        section: &'a str,
        categories: &'a [String],
        published: Option<String>,
        author: &'a Option<String>,
        language: &'a Option<String>,
        link: &'a Option<String>,
        picture: &'a Option<String>,
    }
    let sections = Sections::new(collection);
    collection.stories.iter().filter(|story| !story.is_pulled).try_for_each(|story| {
        let line = Line {
            id: &story.id,
            title: &story.title,
            summary: &story.summary,
            section: sections.of(story).unwrap_or(&story.section),
            categories: &story.categories,
            published: story.published.map(|time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            author: &story.author,
            language: &story.language,
            link: &story.link,
            picture: &story.picture,
        };
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n")
    })
}
