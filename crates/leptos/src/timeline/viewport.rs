//! Which stretch of time the timeline shows.
//!
//! It follows the clock while the page works and rests when the page does, so a quiet page costs no frames.

/// The zoom levels, as milliseconds across.
const WIDTHS: [f64; 11] = [20.0, 50.0, 100.0, 250.0, 500.0, 1e3, 2e3, 3e3, 5e3, 1e4, 2e4];
/// The share of the width left free after the last work, where a key's caption goes.
const MARGIN: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Live,
    /// It waits at something worth a look, such as the last keys, and still records.
    Held,
    Paused,
}

#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub width: f64,
    /// For reduced motion: it turns half a page at a time and does not scroll.
    pub in_steps: bool,
    last_work: f64,
    held_at: Option<f64>,
    /// The right edge.
    paused_at: Option<f64>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 2e3, in_steps: false, last_work: 0.0, held_at: None, paused_at: None }
    }
}

impl Viewport {
    pub fn motion(&self) -> Motion {
        match (self.paused_at, self.held_at) {
            (Some(_), _) => Motion::Paused,
            (_, Some(_)) => Motion::Held,
            _ => Motion::Live,
        }
    }

    pub fn window(&self, now: f64) -> (f64, f64) {
        let (edge, step) = (now.min(self.resting_edge()), self.width / 2.0);
        let edge = if self.in_steps { (edge / step).ceil() * step } else { edge };
        let to = self.paused_at.unwrap_or(edge).max(self.width);
        (to - self.width, to)
    }

    pub fn is_scrolling(&self, now: f64) -> bool {
        self.paused_at.is_none() && now < self.resting_edge()
    }

    pub fn follow(&mut self, work_end: f64) {
        self.last_work = self.last_work.max(work_end);
    }

    pub fn hold(&mut self, at: f64) {
        self.held_at = Some(at);
    }

    pub fn release(&mut self) {
        self.held_at = None;
    }

    pub fn pause(&mut self, now: f64) {
        self.paused_at = Some(self.window(now).1);
    }

    pub fn resume(&mut self) {
        (self.paused_at, self.held_at) = (None, None);
    }

    /// Moves a paused window, but not far past the last work.
    pub fn pan(&mut self, by: f64) {
        let limit = self.last_work + self.width;
        self.paused_at = self.paused_at.map(|to| (to + by).min(limit.max(to)).max(self.width));
    }

    /// Goes to the next level. A paused window keeps still the time that is `anchor` of the way across it.
    pub fn zoom(&mut self, closer: bool, anchor: f64) {
        let mut levels = WIDTHS.into_iter();
        let next = match closer {
            true => levels.rfind(|width| *width < self.width),
            false => levels.find(|width| *width > self.width),
        };
        if let Some(width) = next {
            self.paused_at = self.paused_at.map(|to| (to + (width - self.width) * (1.0 - anchor)).max(width));
            self.width = width;
        }
    }

    fn resting_edge(&self) -> f64 {
        self.held_at.unwrap_or(self.last_work) + MARGIN * self.width
    }
}
