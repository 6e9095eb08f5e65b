//! State that only a browser has.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use leptos::prelude::StoredValue;
use slotmap::{DefaultKey, SlotMap};

use crate::browser::IS_BROWSER;

// `StoredValue::new_local` would do, but its thread check links in a second allocator, and it is compiled per
// type.
thread_local!(static STATES: RefCell<SlotMap<DefaultKey, Rc<dyn Any>>> = RefCell::default());

/// Removes its state when the reactive owner drops it.
struct Entry(DefaultKey);

impl Drop for Entry {
    fn drop(&mut self) {
        // Dropped after the borrow has ended, since it may use other states.
        let _state = STATES.with_borrow_mut(|states| states.remove(self.0));
    }
}

fn insert(state: Rc<dyn Any>) -> DefaultKey {
    let key = STATES.with_borrow_mut(|states| states.insert(state));
    StoredValue::new(Entry(key));
    key
}

fn find(key: DefaultKey) -> Option<Rc<dyn Any>> {
    STATES.with_borrow(|states| states.get(key).cloned())
}

/// A `Copy` handle to state that only a browser has, which can go in context on the server too.
pub struct InBrowser<T>(Option<DefaultKey>, PhantomData<fn() -> T>);

impl<T: 'static> InBrowser<T> {
    /// Calls `make` in a browser only. The state is dropped with the current reactive owner.
    pub fn new(make: impl FnOnce() -> Rc<T>) -> Self {
        Self(IS_BROWSER.then(|| insert(make())), PhantomData)
    }

    /// `None` on the server, and once its owner has been cleaned up.
    pub fn get(self) -> Option<Rc<T>> {
        find(self.0?)?.downcast().ok()
    }
}

impl<T> Clone for InBrowser<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for InBrowser<T> {}
