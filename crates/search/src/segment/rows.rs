//! The stories of one chunk, as numbers into their segment's dictionary.

use super::dictionary::Dictionary;
use crate::Story;
use crate::archive::chunk::{Chunk, Column, END, LABELS, items};

pub struct Rows {
    /// Each title and summary in turn, as forms.
    text: Box<[u16]>,
    /// Each is followed by `END`.
    ids: Box<[u8]>,
    rows: Box<[Row]>,
}

#[derive(Clone, Default)]
struct Row {
    /// Of the title and the summary, in forms.
    lengths: [u16; 2],
    labels: [u16; LABELS.len()],
    id_length: u16,
}

impl Rows {
    pub fn new(chunk: &Chunk, dictionary: &mut Dictionary) -> Self {
        let mut rows = vec![Row::default(); chunk.stories()];
        for (field, column) in [Column::TitleTokens, Column::SummaryTokens].into_iter().enumerate() {
            rows.iter_mut().zip(chunk.column(column)).for_each(|(row, length)| row.lengths[field] = length);
        }
        let labels: Vec<u16> = chunk.labels.iter().map(|label| dictionary.labels.intern(label)).collect();
        for (kind, column) in LABELS.into_iter().enumerate() {
            for (row, label) in rows.iter_mut().zip(chunk.column(column)) {
                row.labels[kind] = labels[usize::from(label)];
            }
        }
        rows.iter_mut().zip(items(chunk.ids, END)).for_each(|(row, id)| row.id_length = id.len() as u16);
        Self { text: dictionary.add_text(chunk), ids: chunk.ids.into(), rows: rows.into() }
    }

    pub fn stories(&self) -> usize {
        self.rows.len()
    }

    /// The title and the summary of each story.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = [&[u16]; 2]> {
        let mut rest = &*self.text;
        self.rows.iter().map(move |Row { lengths: [title, summary], .. }| {
            let (both, after) = rest.split_at(usize::from(*title) + usize::from(*summary));
            rest = after;
            both.split_at((*title).into()).into()
        })
    }

    /// The label of each story's section.
    pub fn sections(&self) -> impl Iterator<Item = u16> {
        self.rows.iter().map(|Row { labels: [section, ..], .. }| *section)
    }

    pub fn story(&self, number: usize, dictionary: &Dictionary) -> Story {
        let [title, summary] = self.fields().nth(number).unwrap_or_default();
        let [section, date, language, revision] =
            self.rows[number].labels.map(|label| dictionary.label(label));
        let start = self.rows[..number].iter().map(|row| usize::from(row.id_length) + 1).sum();
        let id = &self.ids[start..][..self.rows[number].id_length.into()];
        Story {
            id: str::from_utf8(id).unwrap_or_default().into(),
            title: dictionary.spell(title),
            summary: dictionary.spell(summary),
            section: section.into(),
            date: date.into(),
            language: language.into(),
            revision: revision.parse().unwrap_or_default(),
        }
    }
}
