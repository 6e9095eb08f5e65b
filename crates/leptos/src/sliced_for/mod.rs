//! A keyed list that renders in slices.

mod container;
mod range;

use std::cell::Cell;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use idlewire_scheduler::{DEFAULT_SLICE, Scope, now, yield_behind};
use leptos::html::ElementType;
use leptos::prelude::*;
use leptos::tachys::view::keyed::SerializableKey;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::container::Container;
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
    /// The rows' parent: a block or a grid, with no other child and no vertical padding of its own. The page
    /// scrolls, not this element.
    container: NodeRef<E>,
    /// The least height of a row, with the gap below it, in pixels.
    row_height: f64,
    /// The rows.
    each: IF,
    /// What tells a row from the others.
    key: KF,
    /// Renders a row, as one element.
    children: EF,
    /// How long the other rows wait after a change, so that quick typing renders none. Scrolling ends the wait.
    #[prop(default = Duration::from_millis(200))]
    pause: Duration,
    /// How many rows the server renders: all of them by default.
    #[prop(default = usize::MAX)]
    server_rows: usize,
    /// Whether the browser starts from the server's rows. By default, it does while Leptos is hydrating.
    #[prop(default = Owner::current_shared_context().is_some_and(|context| context.during_hydration()))]
    is_hydrating: bool,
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
    let element = move || container.try_get_untracked().flatten().map(JsCast::unchecked_into::<HtmlElement>);
    let container = Container::new(element, row_height);
    let list = Memo::new_with_compare(
        {
            let (container, key) = (container.clone(), key.clone());
            move |last: Option<&List<T>>| {
                let rows: Arc<[T]> = each().into();
                let range = if !IS_BROWSER || (is_hydrating && last.is_none()) {
                    0..server_rows.min(rows.len())
                } else {
                    let kept = last.map_or(0..0, |last| last.kept_in(&rows, &key));
                    container.likely_rows_to_render(kept, rows.len())
                };
                List { rows, range: ArcRwSignal::new(range), is_hurried: ArcRwSignal::new(false) }
            }
        },
        |_, _| true,
    );

    let padded = container.clone();
    Effect::new(move || {
        let List { rows, range, .. } = list.get();
        let (range, rows) = (range.get(), rows.len());
        if pending.get_untracked() != (range.len() < rows) {
            pending.set(range.len() < rows);
        }
        padded.keep_room(&range, rows);
    });

    // The container's place is known only once it is mounted, and changes as the page scrolls.
    let placed = container.clone();
    Effect::new(move || {
        list.get_untracked().render_rows_in_view(&placed);
        let placed = placed.clone();
        let scrolls = window_event_listener(leptos::ev::scroll, move |_| {
            let list = list.get_untracked();
            placed.forget_placement();
            list.render_rows_in_view(&placed);
            list.is_hurried.maybe_update(|is_hurried| !std::mem::replace(is_hurried, true));
        });
        on_cleanup(move || scrolls.remove());
    });

    // Dropping the last run's scope stops its task.
    Effect::new(move |_| {
        let List { rows, range, is_hurried } = list.get();
        let delay = if is_hurried.get() { Duration::ZERO } else { pause };
        let scope = Scope::new();
        if range.read_untracked().len() < rows.len() {
            let placed = container.clone();
            // The container may have moved since it was measured, and in a frame measuring is cheap.
            request_animation_frame(move || {
                _ = list.try_get_untracked().map(|list| list.render_rows_in_view(&placed))
            });
            crate::timer::task("rows", delay).scope(&scope).spawn(fill(container.clone(), range, rows.len()));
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
    /// Whether the page has scrolled since these rows came.
    is_hurried: ArcRwSignal<bool>,
}

impl<T> List<T> {
    /// The rendered rows that lead `rows` as they led this list. They cost nothing to keep, and may have the focus.
    fn kept_in<K: Eq>(&self, rows: &[T], key: impl Fn(&T) -> K) -> Range<usize> {
        let range = self.range.get_untracked();
        let pairs = self.rows[..range.end].iter().zip(rows).skip(range.start);
        range.start..range.start + pairs.take_while(|(old, new)| key(old) == key(new)).count()
    }

    fn render_rows_in_view(&self, container: &Container) {
        let range = self.range.get_untracked();
        if range.len() < self.rows.len() {
            self.range.set(container.rows_to_render(range, self.rows.len()));
        }
    }
}

async fn fill(container: Container, range: ArcRwSignal<Range<usize>>, rows: usize) {
    let step = Rc::new(Cell::new(FIRST_STEP));
    while range.read_untracked().len() < rows {
        let (start, before) = (now(), range.get_untracked());
        let grown = container.lines().grow(before.clone(), step.get(), rows);
        let hold_place = (grown.start < before.start).then(|| container.hold_place());
        let (step, rendered) = (Rc::clone(&step), grown.len());
        range.set(grown);
        // Leptos renders the rows in a microtask, and this one is queued behind it.
        wasm_bindgen_futures::spawn_local(async move {
            hold_place.inspect(|restore| restore());
            let share = (now() - start) / DEFAULT_SLICE.as_millis() as f64;
            step.set(range::next_step(step.get(), share, rendered));
        });
        yield_behind().await;
    }
}
