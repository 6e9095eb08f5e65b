//! Which keys have been seen in this page view, and which for long enough.

/// A ratio this far short of the threshold is a rounding error.
pub const ROUNDING: f64 = 0.001;

/// How an element lies across the viewport.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The share that counts as in view.
    pub threshold: f64,
    /// The share of the element's area that is inside.
    pub ratio: f64,
    pub width: f64,
    pub height: f64,
    pub element_height: f64,
    pub viewport_height: f64,
}

impl Overlap {
    pub fn meets_threshold(&self) -> bool {
        self.ratio >= self.threshold - ROUNDING && self.width * self.height > 0.0
    }

    /// Enough of such an element never fits the viewport.
    pub fn is_tall(&self) -> bool {
        self.element_height * (self.threshold - ROUNDING) > self.viewport_height
    }

    pub fn is_in_view(&self) -> bool {
        let fills_viewport =
            self.width > 0.0 && self.height >= self.viewport_height * (self.threshold - ROUNDING);
        self.meets_threshold() || (self.is_tall() && fills_viewport)
    }
}

#[derive(Debug)]
pub struct Sightings {
    dwell_ms: f64,
    /// Sorted by key, each with whether it has been dwelt on.
    seen: Vec<(String, bool)>,
    stays: Vec<Stay>,
    clicked: Vec<String>,
}

/// An unbroken time in view. It outlives an element that is replaced, in one frame, by another with its key.
#[derive(Debug)]
struct Stay {
    key: String,
    elements: u32,
    since: f64,
    until: f64,
    is_judged: bool,
}

impl Sightings {
    pub fn new(dwell_ms: f64) -> Self {
        Self { dwell_ms, seen: Vec::new(), stays: Vec::new(), clicked: Vec::new() }
    }

    /// An element came into view. Returns whether that earns an impression.
    pub fn enter(&mut self, key: &str, at: f64) -> bool {
        match self.stays.iter_mut().find(|stay| stay.key == key && (stay.elements > 0 || stay.until >= at)) {
            Some(stay) => stay.elements += 1,
            None => self.stays.push(Stay {
                key: key.to_owned(),
                elements: 1,
                since: at,
                until: at,
                is_judged: false,
            }),
        }
        place(&self.seen, key).map_err(|place| self.seen.insert(place, (key.to_owned(), false))).is_err()
    }

    pub fn leave(&mut self, key: &str, at: f64) {
        if let Some(stay) = self.stays.iter_mut().find(|stay| stay.key == key && stay.elements > 0) {
            (stay.elements, stay.until) = (stay.elements - 1, at);
        }
    }

    pub fn leave_all(&mut self, at: f64) {
        for stay in self.stays.iter_mut().filter(|stay| stay.elements > 0) {
            (stay.elements, stay.until) = (0, at);
        }
    }

    /// Returns whether this is the key's first click.
    pub fn click(&mut self, key: &str) -> bool {
        let is_first = !self.clicked.iter().any(|clicked| clicked == key);
        self.clicked.extend(is_first.then(|| key.to_owned()));
        is_first
    }

    /// The keys that have completed a dwell since it was last asked, each with whether that was its first.
    pub fn take_dwells(&mut self, now: f64) -> Vec<(String, bool)> {
        let mut dwells = Vec::new();
        for stay in &mut self.stays {
            let end = if stay.elements > 0 { now } else { stay.until };
            if !stay.is_judged && end >= stay.since + self.dwell_ms {
                stay.is_judged = true;
                let is_first = place(&self.seen, &stay.key)
                    .is_ok_and(|place| !std::mem::replace(&mut self.seen[place].1, true));
                dwells.push((stay.key.clone(), is_first));
            }
        }
        self.stays.retain(|stay| stay.elements > 0);
        dwells
    }

    /// When a dwell may next be complete.
    pub fn next_due(&self) -> Option<f64> {
        self.stays.iter().find(|stay| !stay.is_judged).map(|stay| stay.since + self.dwell_ms)
    }
}

fn place(seen: &[(String, bool)], key: &str) -> Result<usize, usize> {
    seen.binary_search_by(|(known, _)| known.as_str().cmp(key))
}
