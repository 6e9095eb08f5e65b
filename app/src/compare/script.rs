//! What the replayed reader does, and when.

/// What is typed.
pub const QUERY: &str = "the harbour";
const KEY_GAP_MS: f64 = 120.0;
/// Added after a word, which is long enough for a debounced search to start.
const WORD_GAP_MS: f64 = 100.0;
const SCROLL_GAP_MS: f64 = 40.0;
const SCROLL_PIXELS: f64 = 120.0;
const SCROLLS: u32 = 50;
const TAPS_MS: [f64; 3] = [610.0, 1210.0, 1810.0];
const RETURN_MS: f64 = 2200.0;
const FIRST_KEY_MS: f64 = 2600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ScrollTo(f64),
    /// A press on the headline in the middle of the viewport, which does not open it.
    Tap,
    /// Leaves the box holding this many letters of the query.
    Key(usize),
}

/// Each action, with its time from the start.
pub fn script() -> impl Iterator<Item = (f64, Action)> {
    let scrolls =
        (1..=SCROLLS).map(f64::from).map(|n| (n * SCROLL_GAP_MS, Action::ScrollTo(n * SCROLL_PIXELS)));
    let keys = (0..QUERY.len()).map(|n| {
        let words = QUERY[..n].matches(' ').count();
        (FIRST_KEY_MS + n as f64 * KEY_GAP_MS + words as f64 * WORD_GAP_MS, Action::Key(n + 1))
    });
    scrolls.chain(TAPS_MS.map(|at| (at, Action::Tap))).chain([(RETURN_MS, Action::ScrollTo(0.0))]).chain(keys)
}
