//! Every experiment: its address, its variants and what to look for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    BuildIndex,
    SlowSearch,
    BusyLoad,
    NoIdleTime,
    RunawayBanner,
    OlderBrowser,
    SaveData,
    Unreachable,
}

#[derive(Debug, PartialEq)]
pub struct Variant {
    pub name: &'static str,
    pub label: &'static str,
}

#[derive(Debug, PartialEq)]
pub struct Experiment {
    pub trial: Trial,
    pub name: &'static str,
    pub title: &'static str,
    pub look_for: &'static str,
    /// What to look for in naive mode, where that differs.
    pub in_naive_mode: Option<&'static str>,
    /// What is made up. It is the same in both modes.
    pub synthetic: &'static str,
    /// It opens with the first.
    pub variants: &'static [Variant],
    /// The stretch of timeline that shows it best.
    pub window_ms: f64,
}

/// The slow search's slice lengths in milliseconds, which also name its variants.
pub const SLICES: [Option<f64>; 4] = [None, Some(40.0), Some(16.0), Some(5.0)];

const fn variant(name: &'static str, label: &'static str) -> Variant {
    Variant { name, label }
}

pub static EXPERIMENTS: [Experiment; 8] = [
    Experiment {
        trial: Trial::BuildIndex,
        name: "build-index",
        title: "Build the index",
        look_for: "Once the archive is here, type quickly. Your first key starts the index of 100,000 sample stories, \
                   and the next ones slip in between its slices.",
        in_naive_mode: Some(
            "Once the archive is here, type quickly. Your first key starts the index of 100,000 sample stories, \
             and the next ones wait for all of it.",
        ),
        synthetic: "Nothing: all of this work is real.",
        variants: &[],
        window_ms: 3e3,
    },
    Experiment {
        trial: Trial::SlowSearch,
        name: "slow-search",
        title: "Slow search",
        look_for: "Type quickly with each slice length. A key waits only for the slice that is running. \
                   The model is given the same key presses.",
        in_naive_mode: Some(
            "Naive mode never slices: it filters inside the key's handler, so every key counts under “No slices”. \
             The other lengths open the scheduled page.",
        ),
        synthetic: "Each search costs 240 ms more.",
        variants: &[
            variant("none", "No slices"),
            variant("40", "40 ms"),
            variant("16", "16 ms"),
            variant("5", "5 ms"),
        ],
        window_ms: 2e3,
    },
    Experiment {
        trial: Trial::BusyLoad,
        name: "busy-load",
        title: "Busy on load",
        look_for: "The hero and the list wait for their jobs. All at once, the hero and your first tap wait for all \
                   four. Ranked, the hero comes first and a tap waits for one slice.",
        in_naive_mode: None,
        synthetic: "The jobs' costs: analytics 60 ms, index 160, list 80, hero 40.",
        variants: &[],
        window_ms: 1e3,
    },
    Experiment {
        trial: Trial::NoIdleTime,
        name: "no-idle",
        title: "No idle time",
        look_for: "Scroll. The browser is never idle, so each batch waits out its timeout and then leaves \
                   anyway, with reason=timeout. Stop the animation, and they leave in idle time.",
        in_naive_mode: Some(
            "Scroll. Naive mode waits for nothing: it sends a beacon for each headline inside the observer's \
             callback, however busy the page is.",
        ),
        synthetic: "An animation takes all of every frame.",
        variants: &[variant("running", "Animation on"), variant("stopped", "Animation off")],
        window_ms: 5e3,
    },
    Experiment {
        trial: Trial::RunawayBanner,
        name: "runaway-banner",
        title: "Runaway banner",
        look_for: "A promotion keeps user-blocking work queued, so the index starves and a search has to scan. \
                   Give the index a deadline, or demote the banner, and it finishes.",
        in_naive_mode: Some(
            "Naive mode builds the index in one piece as the archive arrives, so the banner cannot starve it, \
             and nothing can interrupt it. Switch to Scheduled to see it starve.",
        ),
        synthetic: "The banner queues 4 ms of work, again and again.",
        variants: &[
            variant("runaway", "Runaway"),
            variant("deadline", "Index deadline"),
            variant("demoted", "Demote banner"),
        ],
        window_ms: 3e3,
    },
    Experiment {
        trial: Trial::OlderBrowser,
        name: "older-browser",
        title: "Older browser",
        look_for: "Scroll and search. Messages stand in for scheduler.postTask and a 200 ms timer for idle time. \
                   The work runs in the same order, and every batch still arrives.",
        in_naive_mode: None,
        synthetic: "scheduler and requestIdleCallback are removed.",
        variants: &[],
        window_ms: 3e3,
    },
    Experiment {
        trial: Trial::SaveData,
        name: "save-data",
        title: "Save-Data",
        look_for: "Scroll, and rest on some headlines. They are counted and become viewable, but none is \
                   prefetched, and the server answers each search.",
        in_naive_mode: None,
        synthetic: "The page acts as if the browser had sent Save-Data.",
        variants: &[],
        window_ms: 5e3,
    },
    Experiment {
        trial: Trial::Unreachable,
        name: "unreachable",
        title: "Server unreachable",
        look_for: "Scroll. Batches fail, are kept, and are tried again after 1, 2, 4 s. Reconnect: each arrives \
                   under its first view and seq, and the server counts it once.",
        in_naive_mode: None,
        synthetic: "The page's requests to /i fail before they leave it.",
        variants: &[variant("cut", "Cut off"), variant("reconnected", "Reconnect")],
        window_ms: 1e4,
    },
];
