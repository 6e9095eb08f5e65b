//! Interaction to Next Paint: the slowest interaction, leaving out one for every 50.

const KEPT: usize = 10;
/// What `web-vitals` reports when every interaction was too quick for the browser to time.
const UNTIMED_MS: u32 = 8;

#[derive(Debug, Default)]
pub struct Interactions {
    /// Ids and milliseconds, slowest first.
    slowest: Vec<(u32, u32)>,
    latest_id: u32,
    count: u32,
}

impl Interactions {
    /// An interaction is as slow as its slowest event.
    pub fn note(&mut self, id: u32, ms: u32) {
        self.count += u32::from(id > self.latest_id);
        self.latest_id = self.latest_id.max(id);
        if !self.slowest.iter().any(|kept| kept.0 == id && kept.1 >= ms) {
            self.slowest.retain(|kept| kept.0 != id);
            self.slowest.insert(self.slowest.partition_point(|kept| kept.1 >= ms), (id, ms));
            self.slowest.truncate(KEPT);
        }
    }

    /// `count` is the browser's own, which includes interactions too quick to be reported.
    pub fn inp_ms(&self, count: Option<u32>) -> Option<u32> {
        let count = count.unwrap_or(self.count) as usize;
        let timed = self.slowest.get(count / 50).or(self.slowest.last());
        timed.map(|(_, ms)| *ms).or((count > 0).then_some(UNTIMED_MS))
    }
}

#[test]
fn one_slow_interaction_in_fifty_is_left_out() {
    let mut interactions = Interactions::default();
    assert_eq!(interactions.inp_ms(None), None);
    [(7, 40), (7, 200), (7, 24), (14, 96)].into_iter().for_each(|(id, ms)| interactions.note(id, ms));
    assert_eq!(
        [None, Some(49), Some(50), Some(500)].map(|count| interactions.inp_ms(count)),
        [200, 200, 96, 96].map(Some)
    );
}

#[test]
fn a_view_whose_interactions_were_all_quick_still_has_a_figure() {
    assert_eq!([0, 3].map(|count| Interactions::default().inp_ms(Some(count))), [None, Some(8)]);
}
