//! Which rows of a list are rendered, and how that range grows.

use std::ops::Range;

/// How rows are laid out: in lines of one, or of more in a grid.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    /// The least height of a line, in pixels.
    pub height: f64,
    pub columns: usize,
}

impl Lines {
    /// The room that is kept for the first `rows`.
    pub fn room(self, rows: usize) -> f64 {
        rows.div_ceil(self.columns) as f64 * self.height
    }

    /// How many rows it may take to cover `pixels`.
    fn covering(self, pixels: f64) -> usize {
        (pixels / self.height).ceil() as usize * self.columns
    }

    /// A range must start with a line, or every row in it would be in the wrong column.
    fn start_of(self, row: usize) -> usize {
        row - row % self.columns
    }

    /// Adds about `step` rows: those below first, since readers mostly scroll down.
    pub fn grow(self, range: Range<usize>, step: usize, rows: usize) -> Range<usize> {
        if range.end < rows {
            range.start..(range.end + step).min(rows)
        } else {
            self.start_of(range.start.saturating_sub(step))..rows
        }
    }
}

/// How a list lies across the viewport, in pixels from the viewport's top.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub lines: Lines,
    pub top: f64,
    /// Where the rendered rows that may be kept end.
    pub kept_bottom: f64,
    pub viewport_height: f64,
}

impl Placement {
    /// The rows that may be in view, joined to those that are `kept` unless a screenful lies between.
    pub fn rows_to_render(self, kept: Range<usize>, rows: usize) -> Range<usize> {
        let Self { lines, top, kept_bottom, viewport_height } = self;
        let in_view = self.rows_in_view(rows);
        let is_far = kept_bottom < -viewport_height || top + lines.room(kept.start) > 2.0 * viewport_height;
        if kept.is_empty() || (is_far && !in_view.is_empty()) {
            return in_view;
        }
        let end = kept.end.next_multiple_of(lines.columns) + lines.covering(viewport_height - kept_bottom);
        lines.start_of(kept.start.min(in_view.start))..end.min(rows)
    }

    /// A list that now ends above the viewport is about to scroll back into it.
    fn rows_in_view(self, rows: usize) -> Range<usize> {
        let Self { lines, top, viewport_height, .. } = self;
        let end = lines.covering(viewport_height - top).min(rows);
        let last_screenful = end.saturating_sub(lines.covering(viewport_height) + lines.columns);
        let above = (-top / lines.height) as usize * lines.columns;
        lines.start_of(above.min(last_screenful))..end
    }
}

/// How many rows to add next, if the last `step` took `share` of a slice.
pub fn next_step(step: usize, share: f64, rendered: usize) -> usize {
    // Each step compares every rendered key, so tiny steps in a long list would take quadratic time.
    ((step as f64 / share.max(0.5)) as usize).max(rendered / 32).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: Lines = Lines { height: 100.0, columns: 1 };
    const GRID: Lines = Lines { height: 100.0, columns: 4 };

    fn placed(lines: Lines, top: f64, kept_bottom: f64) -> Placement {
        Placement { lines, top, kept_bottom, viewport_height: 800.0 }
    }

    #[test]
    fn the_rows_in_view_follow_the_scroll_and_the_end_of_the_list() {
        let at = |top, rows| placed(LIST, top, 0.0).rows_to_render(0..0, rows);
        assert_eq!([at(150.0, 50), at(150.0, 3), at(900.0, 50)], [0..7, 0..3, 0..0]);
        assert_eq!([at(-2050.0, 50), at(-2050.0, 12)], [20..29, 3..12]);
    }

    #[test]
    fn rendered_rows_are_kept_only_near_the_viewport() {
        let at = |top, kept, bottom| placed(LIST, top, bottom).rows_to_render(kept, 500);
        assert_eq!(at(-9000.0, 0..48, 600.0), 0..50, "they are twice the least height");
        assert_eq!([at(-9000.0, 0..3, -8700.0), at(0.0, 90..98, 9800.0)], [89..98, 0..8]);
        assert_eq!([at(-8800.0, 90..98, 1000.0), at(5000.0, 0..24, 7400.0)], [87..98, 0..24]);
    }

    #[test]
    fn in_a_grid_every_row_keeps_its_column() {
        let at = |rows| placed(GRID, -2050.0, 0.0).rows_to_render(0..0, rows);
        assert_eq!([at(500), at(50), GRID.grow(80..500, 6, 500)], [80..116, 12..50, 72..500]);
        assert_eq!([GRID.room(80), GRID.room(81)], [2000.0, 2100.0]);
    }

    #[test]
    fn it_grows_downwards_and_then_upwards() {
        assert_eq!([20..29, 20..45, 3..50].map(|range| LIST.grow(range, 10, 50)), [20..39, 20..50, 0..50]);
    }

    #[test]
    fn the_step_fits_the_slice_but_keeps_up_with_a_long_list() {
        assert_eq!([next_step(8, 4.0, 10), next_step(8, 0.0, 10), next_step(8, 99.0, 10)], [2, 16, 1]);
        assert_eq!(next_step(8, 99.0, 3200), 100);
    }
}
