//! A list of callbacks that reactive owners join.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::InBrowser;

type Listener<E> = dyn Fn(&E);

/// Listeners to events of type `E`. Unlike a signal's subscribers, they hear every event, and at once.
pub struct Listeners<E>(RefCell<Vec<Weak<Listener<E>>>>);

impl<E> Default for Listeners<E> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<E: 'static> Listeners<E> {
    /// Adds a listener, until the current reactive owner is cleaned up. On the server it is never told.
    pub fn add(&self, listener: impl Fn(&E) + 'static) {
        let listener: Rc<Listener<E>> = Rc::new(listener);
        let mut listeners = self.0.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Rc::downgrade(&listener));
        InBrowser::new(|| Rc::new(listener));
    }

    /// Tells every listener. One may cause another event as it hears this.
    pub fn emit(&self, event: &E) {
        let listeners: Vec<_> = self.0.borrow().iter().filter_map(Weak::upgrade).collect();
        listeners.iter().for_each(|listener| listener(event));
    }
}
