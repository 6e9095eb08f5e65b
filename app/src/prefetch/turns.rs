//! Which article to prefetch next.

const AT_ONCE: usize = 2;

#[derive(Debug, Default)]
pub struct Turns {
    waiting: Vec<String>,
    running: Vec<String>,
}

impl Turns {
    pub fn want(&mut self, id: &str) {
        self.waiting.push(id.to_owned());
    }

    pub fn can_start(&self) -> bool {
        self.running.len() < AT_ONCE && !self.waiting.is_empty()
    }

    /// The oldest headline that is still in view. Those before it have lost their turn.
    pub fn start_next(&mut self, is_in_view: impl Fn(&str) -> bool) -> Option<String> {
        while self.can_start() {
            let id = self.waiting.remove(0);
            if is_in_view(&id) {
                self.running.push(id.clone());
                return Some(id);
            }
        }
        None
    }

    pub fn finish(&mut self, id: &str) {
        self.running.retain(|running| running != id);
    }

    pub fn drop_waiting(&mut self) {
        self.waiting.clear();
    }
}

#[test]
fn two_run_at_once_and_one_that_has_left_is_skipped() {
    let mut turns = Turns::default();
    ["a", "gone", "b", "c"].iter().for_each(|id| turns.want(id));
    let next = |turns: &mut Turns| turns.start_next(|id| id != "gone");
    assert_eq!(
        [next(&mut turns), next(&mut turns), next(&mut turns)],
        [Some("a".into()), Some("b".into()), None]
    );
    turns.finish("a");
    assert_eq!(next(&mut turns), Some("c".into()));
}
