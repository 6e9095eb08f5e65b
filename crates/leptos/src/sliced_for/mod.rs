//! A keyed list that renders in slices.

mod range;

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use idlewire_scheduler::{DEFAULT_SLICE, Scope, now, yield_behind};
use leptos::html::ElementType;
use leptos::prelude::*;
use leptos::tachys::view::keyed::SerializableKey;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::HtmlElement;

use self::range::Placement;
use crate::browser::IS_BROWSER;

const FIRST_STEP: usize = 4;

/// Like [`For`], but a change renders only the rows in view. The rest follow in slices.
///
/// Until they do, padding on `container` keeps their room, so the page does not jump.
///
/// ```
/// use idlewire_leptos::SlicedFor;
/// use leptos::html::Ul;
/// use leptos::prelude::*;
///
/// #[component]
/// fn Names(names: Signal<Vec<String>>) -> impl IntoView {
///     let list = NodeRef::<Ul>::new();
///     view! {
///         <ul node_ref=list>
///             <SlicedFor container=list row_height=24.0 each=move || names.get() key=String::clone let:name>
///                 <li>{name}</li>
///             </SlicedFor>
///         </ul>
///     }
/// }
/// ```
///
/// # Server-side rendering
///
/// The server renders the first `server_rows`, and the browser hydrates those.
#[component]
pub fn SlicedFor<E, IF, T, KF, K, EF, V>(
    /// The rows' parent. The page scrolls, not this element, and it has no vertical padding of its own.
    container: NodeRef<E>,
    /// The least height that a row adds, in pixels. In a grid, divide by the number of columns.
    row_height: f64,
    /// The rows.
    each: IF,
    /// What tells a row from the others.
    key: KF,
    /// Renders a row.
    children: EF,
    /// How long the other rows wait after a change, so that quick typing renders none. Scrolling ends the wait.
    #[prop(default = Duration::from_millis(200))]
    pause: Duration,
    /// How many rows the server renders: all of them by default.
    #[prop(default = usize::MAX)]
    server_rows: usize,
    /// Set while rows are still to come.
    #[prop(optional)]
    pending: RwSignal<bool>,
) -> impl IntoView
where
    E: ElementType + 'static,
    E::Output: JsCast + Clone + 'static,
    IF: Fn() -> Vec<T> + Send + Sync + 'static,
    T: Clone + Send + Sync + 'static,
    KF: Fn(&T) -> K + Clone + Send + Sync + 'static,
    K: Eq + Hash + SerializableKey + 'static,
    EF: Fn(T) -> V + Clone + Send + 'static,
    V: IntoView + 'static,
{
    let element = move || container.get_untracked().map(JsCast::unchecked_into::<HtmlElement>);
    let is_from_server =
        !IS_BROWSER || Owner::current_shared_context().is_some_and(|context| context.during_hydration());
    let key_of = key.clone();
    let list = Memo::new_with_compare(
        move |last: Option<&List<T>>| {
            let rows: Arc<[T]> = each().into();
            let range = match last {
                None if is_from_server => 0..server_rows.min(rows.len()),
                _ => {
                    let kept = last.map_or(0..0, |last| last.kept_in(&rows, &key_of));
                    range::join(kept, placement(element(), row_height).rows_in_view(rows.len()))
                }
            };
            List { rows, range: ArcRwSignal::new(range) }
        },
        |_, _| true,
    );

    Effect::new(move || {
        let List { rows, range } = list.get();
        let (range, rows) = (range.get(), rows.len());
        if pending.get_untracked() != (range.len() < rows) {
            pending.set(range.len() < rows);
        }
        if let Some(style) = element().map(|element| HtmlElement::style(&element)) {
            for (side, missing) in [("padding-top", range.start), ("padding-bottom", rows - range.end)] {
                _ = style.set_property(side, &format!("{}px", (missing as f64 * row_height) as u64));
            }
        }
    });

    let is_hurried = RwSignal::new(false);
    Effect::new(move || {
        let scrolls = window_event_listener(leptos::ev::scroll, move |_| {
            if pending.get_untracked() && !is_hurried.get_untracked() {
                is_hurried.set(true);
            }
        });
        on_cleanup(move || scrolls.remove());
    });
    // Dropping the last run's scope stops its task.
    Effect::new(move |_| {
        let List { rows, range } = list.get();
        let delay = if is_hurried.get() { Duration::ZERO } else { pause };
        *is_hurried.write_untracked() = false;
        let scope = Scope::new();
        if range.read_untracked().len() < rows.len() {
            crate::timer::task("rows", delay).scope(&scope).spawn(fill(range, rows.len()));
        }
        scope
    });

    let rendered = move || list.with(|list| list.rows[list.range.get()].to_vec());
    view! { <For each=rendered key children /> }
}

#[derive(Clone)]
struct List<T> {
    rows: Arc<[T]>,
    /// The rows that are rendered.
    range: ArcRwSignal<Range<usize>>,
}

impl<T> List<T> {
    /// The rendered rows that lead `rows` as they led this list. They cost nothing to keep, and may have the focus.
    fn kept_in<K: Eq>(&self, rows: &[T], key: impl Fn(&T) -> K) -> Range<usize> {
        let range = self.range.get_untracked();
        let pairs = self.rows[..range.end].iter().zip(rows).skip(range.start);
        range.start..range.start + pairs.take_while(|(old, new)| key(old) == key(new)).count()
    }
}

fn placement(container: Option<HtmlElement>, row_height: f64) -> Placement {
    Placement {
        top: container.map_or(0.0, |container| container.get_bounding_client_rect().top()),
        viewport_height: window().inner_height().unwrap_throw().as_f64().unwrap_or_default(),
        row_height,
    }
}

async fn fill(range: ArcRwSignal<Range<usize>>, rows: usize) {
    let step = ArcStoredValue::new(FIRST_STEP);
    while range.read_untracked().len() < rows {
        let (start, grown) = (now(), range::grow(range.get_untracked(), step.get_value(), rows));
        let (step, rendered) = (step.clone(), grown.len());
        range.set(grown);
        // Leptos renders the rows in a microtask, and this one is queued behind it.
        wasm_bindgen_futures::spawn_local(async move {
            let share = (now() - start) / DEFAULT_SLICE.as_millis() as f64;
            step.update_value(|step| *step = range::next_step(*step, share, rendered));
        });
        yield_behind().await;
    }
}
