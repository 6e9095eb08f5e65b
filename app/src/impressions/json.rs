//! Writes a batch as JSON. It is by hand to keep `serde_json` out of the reader's download.

use super::wire::{Batch, Vitals};

impl Batch {
    pub fn to_json(&self) -> String {
        let list = |ids: &Option<Vec<String>>| {
            ids.as_ref().map(|ids| enclose('[', &mut ids.iter().map(|id| string(id)), ']'))
        };
        object(&[
            ("view", self.view.as_deref().map(string)),
            ("seq", self.seq.map(number)),
            ("reason", self.reason.map(|reason| string(reason.name()))),
            ("ids", list(&self.ids)),
            ("id", self.id.as_deref().map(string)),
            ("viewable", list(&self.viewable)),
            ("reads", list(&self.reads)),
            ("vitals", self.vitals.map(vitals)),
        ])
    }
}

fn vitals(Vitals { mode, group, inp_ms, long_tasks, index_ms }: Vitals) -> String {
    let figure = |figure: Option<u32>| figure.map(|figure| number(figure.into()));
    object(&[
        ("mode", Some(string(mode.name()))),
        ("group", Some(string(group.name()))),
        ("inp_ms", figure(inp_ms)),
        ("long_tasks", figure(long_tasks)),
        ("index_ms", figure(index_ms)),
    ])
}

fn object(fields: &[(&str, Option<String>)]) -> String {
    let mut present = fields.iter().filter_map(|(name, value)| Some(string(name) + ":" + value.as_ref()?));
    enclose('{', &mut present, '}')
}

fn enclose(open: char, items: &mut dyn Iterator<Item = String>, close: char) -> String {
    let mut json = String::from(open);
    for item in items {
        if json.len() > 1 {
            json.push(',');
        }
        json.push_str(&item);
    }
    json.push(close);
    json
}

fn number(number: u64) -> String {
    number.to_string()
}

fn string(text: &str) -> String {
    let mut json = String::from('"');
    for letter in text.chars() {
        if matches!(letter, '"' | '\\' | ..' ') {
            json.push_str("\\u00");
            json.extend(
                [letter as u32 / 16, letter as u32 % 16]
                    .map(|digit| char::from(b"0123456789abcdef"[digit as usize])),
            );
        } else {
            json.push(letter);
        }
    }
    json + "\""
}
