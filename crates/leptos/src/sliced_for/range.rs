//! Which rows of a list are rendered, and how that range grows.

use std::ops::Range;

/// How a list lies across the viewport, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// From the top of the viewport to the top of the list.
    pub top: f64,
    pub viewport_height: f64,
    pub row_height: f64,
}

impl Placement {
    /// The rows that may be in view. A list that now ends above the viewport is about to scroll back into it.
    pub fn rows_in_view(self, rows: usize) -> Range<usize> {
        let end = (((self.viewport_height - self.top) / self.row_height).ceil() as usize).min(rows);
        let screenful = (self.viewport_height / self.row_height).ceil() as usize + 1;
        let start = ((-self.top / self.row_height) as usize).min(end.saturating_sub(screenful));
        start..end
    }
}

/// The smallest range that holds both.
pub fn join(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    if a.is_empty() { b } else { a.start.min(b.start)..a.end.max(b.end) }
}

/// Adds `step` rows: those below first, since readers mostly scroll down.
pub fn grow(range: Range<usize>, step: usize, rows: usize) -> Range<usize> {
    let end = (range.end + step).min(rows);
    range.start.saturating_sub(step - (end - range.end))..end
}

/// How many rows to add next, if the last `step` took `share` of a slice.
pub fn next_step(step: usize, share: f64, rendered: usize) -> usize {
    // Each step compares every rendered key, so tiny steps in a long list would take quadratic time.
    ((step as f64 / share.max(0.5)) as usize).max(rendered / 32).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_in_view_follow_the_scroll_and_the_end_of_the_list() {
        let at = |top, rows| Placement { top, viewport_height: 800.0, row_height: 100.0 }.rows_in_view(rows);
        assert_eq!([at(150.0, 50), at(150.0, 3), at(900.0, 50)], [0..7, 0..3, 0..0]);
        assert_eq!([at(-2050.0, 50), at(-2050.0, 12)], [20..29, 3..12]);
    }

    #[test]
    fn it_grows_downwards_and_then_upwards() {
        assert_eq!(
            [grow(20..29, 10, 50), grow(20..45, 10, 50), grow(3..50, 10, 50)],
            [20..39, 15..50, 0..50]
        );
    }

    #[test]
    fn the_step_fits_the_slice_but_keeps_up_with_a_long_list() {
        assert_eq!([next_step(8, 4.0, 10), next_step(8, 0.0, 10), next_step(8, 99.0, 10)], [2, 16, 1]);
        assert_eq!(next_step(8, 99.0, 3200), 100);
    }
}
