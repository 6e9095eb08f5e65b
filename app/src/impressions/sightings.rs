//! Which headlines have been seen in this page view, and which for long enough.

/// Half, less a rounding error.
pub const HALF: f64 = 0.499;
/// A headline that stays in view for this long is viewable.
pub const DWELL_MS: f64 = 1000.0;

/// How a card lies across the viewport.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The share of the card's area that is inside.
    pub ratio: f64,
    pub width: f64,
    pub height: f64,
    pub card_height: f64,
    pub viewport_height: f64,
}

impl Overlap {
    pub fn is_half_of_card(&self) -> bool {
        self.ratio >= HALF && self.width * self.height > 0.0
    }

    /// Half of such a card never fits the viewport.
    pub fn is_tall(&self) -> bool {
        self.card_height * HALF > self.viewport_height
    }

    pub fn is_in_view(&self) -> bool {
        self.is_half_of_card()
            || (self.is_tall() && self.width > 0.0 && self.height >= self.viewport_height * HALF)
    }
}

#[derive(Debug, Default)]
pub struct Sightings {
    /// Sorted by id, each with whether it has been viewable.
    seen: Vec<(String, bool)>,
    stays: Vec<Stay>,
}

/// An unbroken time in view. It outlives a card that is replaced, in one frame, by another of its story.
#[derive(Debug)]
struct Stay {
    id: String,
    cards: u32,
    since: f64,
    until: f64,
    is_judged: bool,
}

impl Sightings {
    /// A card came into view. Returns whether that earns an impression.
    pub fn enter(&mut self, id: &str, at: f64) -> bool {
        match self.stays.iter_mut().find(|stay| stay.id == id && (stay.cards > 0 || stay.until >= at)) {
            Some(stay) => stay.cards += 1,
            None => {
                self.stays.push(Stay { id: id.to_owned(), cards: 1, since: at, until: at, is_judged: false })
            }
        }
        place(&self.seen, id).map_err(|place| self.seen.insert(place, (id.to_owned(), false))).is_err()
    }

    pub fn leave(&mut self, id: &str, at: f64) {
        if let Some(stay) = self.stays.iter_mut().find(|stay| stay.id == id && stay.cards > 0) {
            (stay.cards, stay.until) = (stay.cards - 1, at);
        }
    }

    pub fn leave_all(&mut self, at: f64) {
        for stay in self.stays.iter_mut().filter(|stay| stay.cards > 0) {
            (stay.cards, stay.until) = (0, at);
        }
    }

    pub fn is_in_view(&self, id: &str) -> bool {
        self.stays.iter().any(|stay| stay.id == id && stay.cards > 0)
    }

    /// The headlines that have become viewable since it was last asked.
    pub fn take_viewable(&mut self, now: f64) -> Vec<String> {
        let mut viewable = Vec::new();
        for stay in &mut self.stays {
            let end = if stay.cards > 0 { now } else { stay.until };
            if !stay.is_judged && end >= stay.since + DWELL_MS {
                stay.is_judged = true;
                if place(&self.seen, &stay.id)
                    .is_ok_and(|place| !std::mem::replace(&mut self.seen[place].1, true))
                {
                    viewable.push(stay.id.clone());
                }
            }
        }
        self.stays.retain(|stay| stay.cards > 0);
        viewable
    }

    /// When a headline may next become viewable.
    pub fn next_due(&self) -> Option<f64> {
        self.stays.iter().find(|stay| !stay.is_judged).map(|stay| stay.since + DWELL_MS)
    }
}

fn place(seen: &[(String, bool)], id: &str) -> Result<usize, usize> {
    seen.binary_search_by(|(known, _)| known.as_str().cmp(id))
}
