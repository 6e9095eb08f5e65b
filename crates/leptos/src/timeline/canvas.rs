//! Paints scenes on a `<canvas>`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, JsString};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{
    CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement, MediaQueryList, MouseEvent, ResizeObserver,
    Window,
};

use super::drawing::{Drawing, Ink, Label, Rect};
use super::geometry::Geometry;
use super::{Hit, Kind, Scene};
use crate::InBrowser;

const VEIL_OPACITY: f64 = 0.72;
/// It is set from script, which a Content Security Policy allows where it refuses a `style` attribute.
const STYLE: [(&str, &str); 4] = [
    ("display", "block"),
    ("width", "100%"),
    ("height", "var(--timeline-height, 20rem)"),
    ("touch-action", "pan-y pinch-zoom"),
];

/// What [`use_canvas`] returns.
#[derive(Clone, Copy)]
pub struct Canvas {
    element: NodeRef<html::Canvas>,
    painter: InBrowser<RefCell<Option<Painter>>>,
    changed: Trigger,
}

/// Draws scenes of your own on `element`, which it makes as wide as its parent.
///
/// ```
/// use idlewire_leptos::timeline::{Kind, Scene, Span, use_canvas};
/// use leptos::prelude::*;
///
/// #[component]
/// fn SavedRun(spans: Vec<Span>) -> impl IntoView {
///     let element = NodeRef::new();
///     let canvas = use_canvas(element);
///     Effect::new(move || canvas.draw(Scene { lanes: &Kind::PAGE, spans: &spans, to: 500.0, ..Scene::default() }));
///     view! { <canvas node_ref=element></canvas> }
/// }
/// ```
///
/// # Server-side rendering
///
/// On the server it draws nothing.
pub fn use_canvas(element: NodeRef<html::Canvas>) -> Canvas {
    Canvas { element, painter: InBrowser::new(Rc::default), changed: Trigger::new() }
}

impl Canvas {
    /// An effect that calls this runs again when the canvas's size or colours change.
    pub fn draw(self, scene: Scene) {
        self.track();
        let Some((painter, element)) = self.painter.get().zip(self.element.get_untracked()) else { return };
        let mut painter = painter.borrow_mut();
        if painter.is_none() {
            *painter = Painter::new(element, move || self.changed.notify());
        }
        if let Some(painter) = &mut *painter {
            painter.draw(scene);
        }
    }

    /// The time at a pointer event's `offsetX`.
    pub fn time_at(self, scene: Scene, x: i32) -> Option<f64> {
        Some(self.geometry(scene)?.time_at(x.into()))
    }

    /// What lies under the pointer.
    pub fn hit(self, scene: Scene, pointer: &MouseEvent) -> Option<Hit> {
        self.geometry(scene)?.hit(pointer.offset_x().into(), pointer.offset_y().into())
    }

    pub(super) fn track(self) {
        self.changed.track();
        self.element.track();
    }

    fn geometry(self, scene: Scene) -> Option<Geometry> {
        self.painter.get()?.borrow().as_ref().map(|painter| painter.geometry(scene))
    }
}

/// Dropping it stops its listeners.
struct Painter {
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

impl Painter {
    /// `redraw` is called whenever the picture needs painting again. It is `None` without a 2D context.
    fn new(element: HtmlCanvasElement, redraw: impl Fn() + 'static) -> Option<Self> {
        for (property, value) in STYLE {
            _ = HtmlElement::style(&element).set_property(property, value);
        }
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

    fn geometry<'a>(&self, scene: Scene<'a>) -> Geometry<'a> {
        Geometry::new(scene, self.width, self.height)
    }

    /// It reads nothing from the page, and so forces no layout, unless the canvas itself has changed.
    fn draw(&mut self, scene: Scene) {
        if self.stale.replace(false) {
            self.measure();
        }
        let drawing = Drawing::new(&self.geometry(scene), self.ratio);
        let context = &self.context;
        let fill = |rect: &Rect| context.fill_rect(rect.x, rect.y, rect.width, rect.height);
        let write = |label: &Label| _ = context.fill_text(&label.text, label.at.0, label.at.1);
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
            labels.iter().for_each(write);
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
        if let Some(colour) = self.colours.get(Ink::Text.index()) {
            context.set_fill_style_str(colour);
            drawing.names.iter().for_each(write);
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
            let colour = |ink| {
                let (property, default) = colour_of(ink);
                Some(read(&property))
                    .filter(|colour| !colour.is_empty())
                    .unwrap_or_else(|| default.to_owned())
            };
            self.colours = Ink::all().map(colour).collect();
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

impl Drop for Painter {
    fn drop(&mut self) {
        self.resizes.disconnect();
        self.listen_to_media(None);
    }
}

/// Its CSS property, and a default that shows on a light page and a dark one.
fn colour_of(ink: Ink) -> (String, &'static str) {
    match ink {
        Ink::Lane(kind) => {
            let default = match kind {
                Kind::Input => "#6b7280",
                Kind::Render => "#2e8555",
                Kind::Observer => "#9a5cb8",
                Kind::UserBlocking => "#c2600f",
                Kind::UserVisible => "#3577cc",
                Kind::Background | Kind::Yield => "#7d786d",
                Kind::Idle => "#16858c",
                Kind::Worker => "#c44f8a",
                Kind::Network => "#8f7614",
            };
            (format!("--lane-{}", kind.name()), default)
        }
        Ink::Rule => ("--timeline-rule".into(), "#8884"),
        Ink::Muted => ("--timeline-muted".into(), "#777"),
        Ink::Paper => ("--timeline-paper".into(), "Canvas"),
        Ink::Text => ("color".into(), "CanvasText"),
        Ink::Alarm => ("--timeline-alarm".into(), "#d93a30"),
    }
}
