//! Fills the slots of a template.
//!
//! | Slot | Becomes |
//! |---|---|
//! | `{town}` | a word from that list, the same one throughout a story |
//! | `{town2}` | a different word from the same list |
//! | `{Crop}` | the word of `{crop}` with a capital |
//! | `{dam\|pier}` | one alternative, at the same position throughout a story |

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Named lists of words.
pub struct Lexicon(HashMap<&'static str, Vec<String>>);

/// The choices of one story, which make its headline, summary and body agree.
#[derive(Clone, Copy)]
pub struct Facts {
    /// Picks the words from the lists.
    pub seed: u64,
    /// Picks among alternatives.
    pub variant: usize,
}

impl Lexicon {
    /// Reads lines of `name: a, b, c`. Lines of one name add up, `a, b + x, y` stands for every
    /// joining of the two sides, and `_` is a space.
    pub fn parse(text: &'static str) -> Self {
        let mut lists = HashMap::<_, Vec<_>>::default();
        for (name, entries) in text.lines().filter_map(|line| line.split_once(": ")) {
            let (stems, endings) = entries.split_once(" + ").unwrap_or((entries, ""));
            for stem in stems.split(", ") {
                let words = endings.split(", ").map(|end| [stem, end].concat().replace('_', " "));
                lists.entry(name).or_default().extend(words);
            }
        }
        Self(lists)
    }

    pub fn fill(&self, template: &str, facts: Facts) -> String {
        let mut text = String::with_capacity(template.len() + 32);
        self.append(&mut text, template, facts);
        text
    }

    pub fn append(&self, text: &mut String, mut template: &str, facts: Facts) {
        while let Some((before, rest)) = template.split_once('{') {
            let (slot, after) = rest.split_once('}').expect("every slot is closed");
            text.push_str(before);
            if slot.contains('|') {
                text.extend(slot.split('|').nth(facts.variant % slot.split('|').count()));
            } else if slot.starts_with(char::is_uppercase) {
                let mut letters = self.word(&slot.to_lowercase(), facts).chars();
                text.extend(letters.next().into_iter().flat_map(char::to_uppercase));
                text.push_str(letters.as_str());
            } else {
                text.push_str(self.word(slot, facts));
            }
            template = after;
        }
        text.push_str(template);
    }

    fn word(&self, slot: &str, facts: Facts) -> &str {
        // A prime, so the second word is never the first, and large, so it has another stem.
        const STRIDE: u64 = 100_003;
        let (name, offset) = slot.strip_suffix('2').map_or((slot, 0), |name| (name, STRIDE));
        let words = self.0.get(name).unwrap_or_else(|| panic!("no list of words is named {name}"));
        let draw = xxh3_64_with_seed(name.as_bytes(), facts.seed) >> 1;
        &words[((draw + offset) % words.len() as u64) as usize]
    }
}
