//! A set of stories as one bit each. Stories are numbered from the newest.

#[derive(Clone, Debug, Default)]
pub struct StorySet(Vec<u32>);

/// How many blocks of bits hold a set of `stories`.
pub fn blocks(stories: usize) -> usize {
    stories.div_ceil(32)
}

#[inline(always)]
pub fn insert(blocks: &mut [u32], story: usize) {
    if let Some(block) = blocks.get_mut(story / 32) {
        *block |= 1 << (story % 32);
    }
}

impl StorySet {
    pub fn none_of(stories: usize) -> Self {
        Self(vec![0; blocks(stories)])
    }

    pub fn all_of(stories: usize) -> Self {
        let mut set = Self(vec![u32::MAX; blocks(stories)]);
        if let Some(last) = set.0.get_mut(stories / 32) {
            *last = (1 << (stories % 32)) - 1;
        }
        set
    }

    #[inline(always)]
    pub fn insert(&mut self, story: usize) {
        insert(&mut self.0, story);
    }

    pub fn add_blocks(&mut self, blocks: &[u32]) {
        self.0.iter_mut().zip(blocks).for_each(|(own, other)| *own |= other);
    }

    pub fn keep_only(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|block| block.count_ones() as usize).sum()
    }

    pub fn count_outside(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & !other).count_ones() as usize).sum()
    }

    /// The first story from `story` on that is not in `other`.
    pub fn next_outside(&self, other: &Self, story: usize) -> Option<usize> {
        let mut wanted = u32::MAX << (story % 32);
        for place in story / 32..self.0.len() {
            let block = self.0[place] & !other.0.get(place).unwrap_or(&0) & wanted;
            if block != 0 {
                return Some(place * 32 + block.trailing_zeros() as usize);
            }
            wanted = u32::MAX;
        }
        None
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let from = move |story| self.next_outside(&Self::default(), story);
        std::iter::successors(from(0), move |story| from(story + 1))
    }
}
