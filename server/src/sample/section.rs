//! Writes the stories of one section.
//!
//! A section's file is blocks with blank lines between them. The first holds background paragraphs
//! that suit any story of the section, one a line. Each other block is an outline: a scene for the
//! picture, two headlines, a summary, and the opening paragraphs.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::template::{Facts, Lexicon};

pub const HEADLINE_CHARS: RangeInclusive<usize> = 30..=95;
pub const SUMMARY_CHARS: RangeInclusive<usize> = 100..=220;
/// Draws of an outline before it gives up its turn, as those with few slots must in a long edition.
const ATTEMPTS: usize = 4;

pub struct Section {
    pub name: &'static str,
    pub outlines: Vec<Outline>,
    background: Vec<&'static str>,
    rotation: Rotation,
}

pub struct Outline {
    pub scene: &'static str,
    pub headlines: [&'static str; 2],
    pub summary: &'static str,
    opening: Vec<&'static str>,
    uses: usize,
}

pub struct Draft {
    pub scene: &'static str,
    pub title: String,
    pub summary: String,
    pub body: String,
}

impl Section {
    pub fn parse(name: &'static str, text: &'static str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let mut blocks = lines.split(|line| line.is_empty());
        let background = blocks.next().unwrap_or_default().to_vec();
        let outlines: Vec<_> = blocks
            .enumerate()
            .map(|(index, block)| match *block {
                [scene, first, second, summary, ref opening @ ..] => Outline {
                    scene,
                    headlines: [first, second],
                    summary,
                    opening: opening.to_vec(),
                    uses: index,
                },
                _ => panic!("an outline of {name} is incomplete: {block:?}"),
            })
            .collect();
        Self { name, rotation: Rotation::new(outlines.len()), outlines, background }
    }

    /// Writes the next story. `claim` takes a headline, or says that it is taken already.
    pub fn write(&mut self, lexicon: &Lexicon, rng: &mut Rng, mut claim: impl FnMut(&str) -> bool) -> Draft {
        loop {
            let outline = &mut self.outlines[self.rotation.next(rng)];
            // Each return of an outline has a new subject and the other headline. The pairing of
            // the two shifts once the subjects have all had a turn.
            let variant = outline.uses;
            let headline = outline.headlines[(variant + variant / 4) % 2];
            outline.uses += 1;
            for _ in 0..ATTEMPTS {
                let facts = Facts { seed: rng.u64(..), variant };
                let title = lexicon.fill(headline, facts);
                let summary = lexicon.fill(outline.summary, facts);
                if HEADLINE_CHARS.contains(&title.chars().count())
                    && SUMMARY_CHARS.contains(&summary.chars().count())
                    && claim(&title)
                {
                    let body = body(&outline.opening, &self.background, lexicon, facts, rng);
                    return Draft { scene: outline.scene, title, summary, body };
                }
            }
        }
    }
}

/// The opening, then two or three background paragraphs in the order of their file.
fn body(opening: &[&str], background: &[&str], lexicon: &Lexicon, facts: Facts, rng: &mut Rng) -> String {
    let wanted = rng.u32(2..=3) as usize;
    let groups = background.chunks(background.len().div_ceil(wanted));
    let chosen = groups.map(|group| &group[rng.u32(..group.len() as u32) as usize]);
    let mut text = String::with_capacity(1024);
    for paragraph in opening.iter().chain(chosen) {
        if !text.is_empty() {
            text.push_str("\n\n");
        }
        lexicon.append(&mut text, paragraph, facts);
    }
    // The copy has no spare capacity.
    text.as_str().to_owned()
}

/// Gives every index once a round, shuffled, and keeps its returns at least half a round apart.
pub struct Rotation {
    indices: Vec<usize>,
    given: usize,
}

impl Rotation {
    pub fn new(size: usize) -> Self {
        Self { indices: (0..size).collect(), given: 0 }
    }

    pub fn next(&mut self, rng: &mut Rng) -> usize {
        let size = self.indices.len();
        let at = self.given % size;
        if at == 0 {
            self.indices.chunks_mut(size.div_ceil(2)).for_each(|half| rng.shuffle(half));
        }
        self.given += 1;
        self.indices[at]
    }
}
