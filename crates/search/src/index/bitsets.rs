//! Numbered sets of a segment's stories, with a bit for each story.

/// For each byte, eight bytes: all ones for each of its bits that is set.
static SPREAD: [u64; 256] = {
    let (mut table, mut bits) = ([0; 256], 1);
    while bits < table.len() {
        table[bits] = table[bits / 2] << 8 | (bits as u64 % 2 * 0xff);
        bits += 1;
    }
    table
};

#[derive(Clone)]
pub struct Bitsets {
    /// An empty set takes no room.
    sets: Vec<Box<[u8]>>,
    stories: usize,
}

impl Bitsets {
    pub fn new(sets: usize, stories: usize) -> Self {
        Self { sets: vec![Box::default(); sets], stories }
    }

    #[inline]
    pub fn insert(&mut self, set: usize, story: usize) {
        let bits = &mut self.sets[set];
        if bits.is_empty() {
            *bits = vec![0; self.stories.div_ceil(8)].into();
        }
        bits[story / 8] |= 1 << (story % 8);
    }

    /// Takes the tiers `lost` from each story that is not in the set.
    pub fn narrow(&self, set: usize, lost: u8, tiers: &mut [u8]) {
        if self.sets[set].is_empty() {
            return tiers.iter_mut().for_each(|story| *story &= !lost);
        }
        let kept = u64::from_le_bytes([!lost; 8]);
        for (stories, bits) in tiers.as_chunks_mut().0.iter_mut().zip(&self.sets[set]) {
            *stories = (u64::from_le_bytes(*stories) & (SPREAD[usize::from(*bits)] | kept)).to_le_bytes();
        }
    }
}
