//! Measures a list's parent element, and keeps room in it for the rows that are still to come.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use super::range::{Lines, Placement};

#[derive(Clone)]
pub struct Container {
    /// `None` until it is built, and once it is disposed of.
    element: Arc<dyn Fn() -> Option<HtmlElement> + Send + Sync>,
    /// As last measured.
    lines: ArcStoredValue<Lines>,
    /// The same, unless the page has scrolled since.
    placement: ArcStoredValue<Option<Placement>>,
}

impl Container {
    pub fn new(element: impl Fn() -> Option<HtmlElement> + Send + Sync + 'static, row_height: f64) -> Self {
        let lines = ArcStoredValue::new(Lines { height: row_height.max(1.0), columns: 1 });
        Self { element: Arc::new(element), lines, placement: ArcStoredValue::new(None) }
    }

    pub fn lines(&self) -> Lines {
        self.lines.get_value()
    }

    /// As `rows_to_render`, but where the last measurement will do, it spares the browser a layout.
    pub fn likely_rows_to_render(&self, kept: Range<usize>, rows: usize) -> Range<usize> {
        match self.placement.get_value().filter(|_| kept.is_empty()) {
            Some(placement) => placement.rows_to_render(kept, rows),
            None => self.rows_to_render(kept, rows),
        }
    }

    pub fn forget_placement(&self) {
        self.placement.set_value(None);
    }

    /// `kept` are the first of the rows that are rendered now.
    pub fn rows_to_render(&self, kept: Range<usize>, rows: usize) -> Range<usize> {
        let element = (self.element)();
        let last_kept = || element.as_ref()?.children().item(kept.len().checked_sub(1)? as u32);
        self.lines.write_value().columns = element.as_deref().and_then(grid_columns).unwrap_or(1);
        let placement = Placement {
            lines: self.lines(),
            top: element.as_ref().map_or(0.0, |element| element.get_bounding_client_rect().top()),
            kept_bottom: last_kept().map_or(0.0, |row| row.get_bounding_client_rect().bottom()),
            viewport_height: window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0),
        };
        self.placement.set_value(element.map(|_| placement));
        placement.rows_to_render(kept, rows)
    }

    pub fn keep_room(&self, rendered: &Range<usize>, rows: usize) {
        let Some(style) = (self.element)().map(|element| HtmlElement::style(&element)) else { return };
        let lines = self.lines();
        let (above, below) = (lines.room(rendered.start), lines.room(rows) - lines.room(rendered.end));
        for (side, room) in [("padding-top", above), ("padding-bottom", below)] {
            _ = style.set_property(side, &format!("{}px", room as u64));
        }
    }

    /// Gives a function that scrolls the list's end back to where it is now. Rows that are added above may be
    /// taller than their room was, and a change of padding turns the browser's scroll anchoring off.
    pub fn hold_place(&self) -> impl Fn() + use<> {
        let element = Arc::clone(&self.element);
        let bottom = move || Some(element()?.get_bounding_client_rect().bottom());
        let before = bottom();
        move || {
            if let Some((before, after)) = before.zip(bottom())
                && (after - before).abs() >= 1.0
            {
                window().scroll_by_with_x_and_y(0.0, after - before);
            }
        }
    }
}

/// A grid that is laid out gives each column's width in pixels.
fn grid_columns(element: &Element) -> Option<usize> {
    let columns =
        window().get_computed_style(element).ok()??.get_property_value("grid-template-columns").ok()?;
    Some(columns.split(' ').filter(|column| column.ends_with("px")).count().max(1))
}
