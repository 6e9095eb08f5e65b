//! Finds runs of one task's slices that are each too narrow for a name, so that they can share one.

use super::geometry::Geometry;

/// In pixels.
const WIDEST_SLICE: f64 = 30.0;
const WIDEST_GAP: f64 = 12.0;
const NARROWEST_BURST: f64 = 16.0;
const FEWEST_SLICES: usize = 5;
/// The share of its width that a burst's slices fill, at the least.
const DENSITY: f64 = 0.35;

#[derive(Clone, Copy)]
pub(super) struct Burst<'a> {
    pub name: &'a str,
    pub lane: usize,
    pub left: f64,
    pub right: f64,
    pub slices: usize,
    filled: f64,
}

/// Each lane's spans must come in order of time, or some bursts are missed.
pub(super) fn bursts<'a>(geometry: &Geometry<'a>) -> Vec<Burst<'a>> {
    let is_dense = |burst: &Burst| {
        let width = burst.right - burst.left;
        burst.slices >= FEWEST_SLICES && width >= NARROWEST_BURST && burst.filled >= DENSITY * width
    };
    let mut open: Vec<Option<Burst>> = vec![None; geometry.scene.lanes.len()];
    let mut found = Vec::new();
    for span in geometry.scene.spans.iter().filter(|span| geometry.shows(span.start, span.end)) {
        let Some(lane) = geometry.lane_of(span.kind) else { continue };
        let (left, right) = (geometry.clipped_x(span.start), geometry.clipped_x(span.end));
        let filled = right - left;
        match &mut open[lane] {
            slot if filled > WIDEST_SLICE || span.is_long() => found.extend(slot.take().filter(is_dense)),
            Some(burst) if left - burst.right <= WIDEST_GAP && burst.name == span.name => {
                (burst.right, burst.filled) = (right, burst.filled + filled);
                burst.slices += 1;
            }
            // Briefer work in between does not end it.
            Some(burst) if left - burst.right <= WIDEST_GAP && filled < burst.filled => {}
            slot => {
                let next = Burst { name: &span.name, lane, left, right, slices: 1, filled };
                found.extend(slot.replace(next).filter(is_dense));
            }
        }
    }
    found.extend(open.into_iter().flatten().filter(is_dense));
    found
}
