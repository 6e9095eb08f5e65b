//! Paints drawings on a `<canvas class="timeline">`, whose size and colours come from CSS.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Function, JsString};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, MediaQueryList, ResizeObserver, Window};

use super::{Drawing, Geometry, Ink, Rect, Scene};

const VEIL_OPACITY: f64 = 0.72;

/// A canvas that shows timelines. Dropping it stops its listeners.
pub struct Canvas {
    window: Window,
    element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    /// Set when the size, the pixel ratio or the colour scheme changes.
    stale: Rc<Cell<bool>>,
    listener: Closure<dyn Fn()>,
    resizes: ResizeObserver,
    media: Vec<MediaQueryList>,
    width: f64,
    height: f64,
    ratio: f64,
    colours: Vec<String>,
}

impl Canvas {
    /// `redraw` is called whenever the picture needs painting again. It is `None` without a 2D context.
    pub fn new(element: HtmlCanvasElement, redraw: impl Fn() + 'static) -> Option<Self> {
        let stale = Rc::new(Cell::new(true));
        let listener = Closure::<dyn Fn()>::new({
            let stale = Rc::clone(&stale);
            move || {
                stale.set(true);
                redraw();
            }
        });
        let window = web_sys::window()?;
        let context = element.get_context("2d").ok()??.unchecked_into();
        let resizes = ResizeObserver::new(listener.as_ref().unchecked_ref()).ok()?;
        resizes.observe(&element);
        let (media, colours) = (Vec::new(), Vec::new());
        let (width, height, ratio) = (0.0, 0.0, 1.0);
        Some(Self {
            window,
            element,
            context,
            stale,
            listener,
            resizes,
            media,
            width,
            height,
            ratio,
            colours,
        })
    }

    /// For hit-testing, in the coordinates of a pointer event's `offsetX` and `offsetY`.
    pub fn geometry<'a>(&self, scene: Scene<'a>) -> Geometry<'a> {
        Geometry::new(scene, self.width, self.height)
    }

    /// It reads nothing from the page, and so forces no layout, unless the canvas itself has changed.
    pub fn draw(&mut self, scene: Scene) {
        if self.stale.replace(false) {
            self.measure();
        }
        let drawing = Drawing::new(&self.geometry(scene), self.ratio);
        let context = &self.context;
        let fill = |rect: &Rect| context.fill_rect(rect.x, rect.y, rect.width, rect.height);
        context.clear_rect(0.0, 0.0, self.width + 1.0, self.height + 1.0);

        for (ink, colour) in self.colours.iter().enumerate() {
            let (rects, triangles, labels) =
                (&drawing.rects[ink], &drawing.triangles[ink], &drawing.labels[ink]);
            if rects.len() + triangles.len() + labels.len() == 0 {
                continue;
            }
            context.set_fill_style_str(colour);
            rects.iter().for_each(fill);
            if !triangles.is_empty() {
                context.begin_path();
                for [a, b, c] in triangles {
                    context.move_to(a.0, a.1);
                    context.line_to(b.0, b.1);
                    context.line_to(c.0, c.1);
                }
                context.fill();
            }
            for label in labels {
                _ = context.fill_text(&label.text, label.at.0, label.at.1);
            }
        }

        for (rect, ink, opacity) in
            [(drawing.veil, Ink::Paper, VEIL_OPACITY), (drawing.playhead, Ink::Text, 1.0)]
        {
            if let (Some(rect), Some(colour)) = (rect, self.colours.get(ink.index())) {
                context.set_fill_style_str(colour);
                context.set_global_alpha(opacity);
                fill(&rect);
                context.set_global_alpha(1.0);
            }
        }
    }

    fn measure(&mut self) {
        self.ratio = self.window.device_pixel_ratio();
        (self.width, self.height) = (self.element.client_width().into(), self.element.client_height().into());
        // Sizing a canvas resets its context.
        self.element.set_width((self.width * self.ratio).round() as u32);
        self.element.set_height((self.height * self.ratio).round() as u32);
        _ = self.context.scale(self.ratio, self.ratio);
        self.context.set_text_baseline("middle");

        if let Ok(Some(style)) = self.window.get_computed_style(&self.element) {
            let read = |property: &str| style.get_property_value(property).unwrap_or_default();
            self.colours = Ink::all().map(|ink| read(&property_of(ink))).collect();
            self.context.set_font(&format!("11px {}", read("font-family")));
        }

        self.listen_to_media(None);
        let ratio = JsString::from("").concat(&self.ratio.into());
        let queries = ["(prefers-color-scheme: dark)", &format!("(resolution: {ratio}dppx)")];
        self.media = queries.iter().filter_map(|query| self.window.match_media(query).ok()?).collect();
        self.listen_to_media(Some(self.listener.as_ref().unchecked_ref()));
    }

    fn listen_to_media(&self, listener: Option<&Function>) {
        self.media.iter().for_each(|query| query.set_onchange(listener));
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.resizes.disconnect();
        self.listen_to_media(None);
    }
}

fn property_of(ink: Ink) -> String {
    match ink {
        Ink::Lane(kind) => format!("--lane-{}", kind.name()),
        Ink::Rule => "--rule".into(),
        Ink::Muted => "--muted".into(),
        Ink::Paper => "--paper".into(),
        Ink::Text => "--ink".into(),
        Ink::Alarm => "--bad".into(),
    }
}
