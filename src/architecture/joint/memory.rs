//! What has been worked out for recent forms.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

/// After this many forms, whose analyses take about 200 MB, a memory starts afresh.
const REMEMBERED_FORMS: usize = 60_000;

/// Threads may share one.
#[derive(Debug)]
pub(super) struct Memory<T>(Mutex<HashMap<Box<str>, Arc<T>>>);

/// The values for some forms, which stay whatever a [`Memory`] forgets.
pub(super) type Recalled<'a, T> = HashMap<&'a str, Arc<T>>;

impl<T> Memory<T> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn get(&self, form: &str, make: impl FnOnce(&str) -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(form) {
            return Arc::clone(known);
        }
        // Other threads go on meanwhile.
        let made = Arc::new(make(form));
        let mut known = lock();
        if known.len() == REMEMBERED_FORMS {
            known.clear();
        }
        known.insert(form.into(), Arc::clone(&made));
        made
    }

    /// New forms are worked out in sorted order. Neighbours read the same parts of the lexicon,
    /// which are then in the processor's cache.
    pub(super) fn get_all<'a>(
        &self,
        forms: impl Iterator<Item = &'a str>,
        make: impl Fn(&str) -> T,
    ) -> Recalled<'a, T> {
        let mut distinct = Vec::from_iter(HashSet::from_iter(forms));
        distinct.sort_unstable();
        distinct.into_iter().map(|form| (form, self.get(form, &make))).collect()
    }
}
