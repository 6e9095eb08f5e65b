//! 500 invented shoes, and the index that finds them.

use std::collections::HashSet;

use idlewire_leptos::scheduler::for_each_sliced;

pub const COUNT: usize = 500;
pub const SIZES: [usize; 6] = [38, 39, 40, 41, 42, 43];
const COLOURS: [&str; 10] = ["Red", "Amber", "Lime", "Fern", "Mint", "Teal", "Blue", "Iris", "Plum", "Rose"];
const MATERIALS: [&str; 5] = ["canvas", "suede", "knit", "leather", "mesh"];
const MODELS: [&str; 4] = ["runner", "trainer", "walker", "racer"];

pub fn name(id: usize) -> String {
    format!("{} {} {} {id}", COLOURS[id * 3 % 10], MATERIALS[(id + id / 10) % 5], MODELS[id / 3 % 4])
}

pub fn hue(id: usize) -> String {
    (id * 3 % 10 * 36).to_string()
}

pub fn has_size(id: usize, size: usize) -> bool {
    !(id + size).is_multiple_of(7)
}

/// Every start of every word of each name.
pub type Index = HashSet<(usize, String)>;

fn prefixes(id: usize) -> Vec<String> {
    name(id).split(' ').flat_map(|word| (1..=word.len()).map(|end| word[..end].to_lowercase())).collect()
}

pub async fn build_index() -> Index {
    let mut index = Index::new();
    for_each_sliced(0..COUNT, |id| index.extend(prefixes(id).into_iter().map(|word| (id, word)))).await;
    index
}

/// Whether each word of `text` starts a word of the name. The index only makes it quicker.
pub fn matches(id: usize, text: &str, index: Option<&Index>) -> bool {
    text.split_whitespace().map(str::to_lowercase).all(|word| match index {
        Some(index) => index.contains(&(id, word)),
        None => prefixes(id).contains(&word),
    })
}
