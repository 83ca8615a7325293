//! Stops long work in a program that must live on afterwards, such as Python at Ctrl-C.
//!
//! Long loops call `checkpoint`, which unwinds to [`Interrupt::run`]. So locks and staged files are
//! dropped as after an error, and no signature has to know of it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

/// A request to stop, which its clones share across threads.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

/// Work that was stopped before its end.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

impl Interrupt {
    /// Stops the work at its next checkpoint.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The one that this thread's work watches, for the threads that it starts to watch too.
    pub(crate) fn watched() -> Self {
        WATCHED.with_borrow(|watched| watched.clone().unwrap_or_default())
    }

    /// Does some work on this thread, unless it is stopped.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, Interrupted> {
        let outer = WATCHED.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        WATCHED.set(outer);
        outcome.map_err(|payload| match payload.downcast() {
            Ok(interrupted) => *interrupted,
            Err(panic) => panic::resume_unwind(panic),
        })
    }
}

/// A place where work may be abandoned: whatever outlives it must be in a usable state.
pub(crate) fn checkpoint() {
    let is_requested = |interrupt: &Interrupt| interrupt.0.load(Ordering::Relaxed);
    if WATCHED.with_borrow(|watched| watched.as_ref().is_some_and(is_requested)) {
        // Unlike `panic!`, this prints nothing.
        panic::resume_unwind(Box::new(Interrupted));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_stops_at_the_first_checkpoint_after_the_request() {
        let interrupt = Interrupt::default();
        let mut passed = 0;
        let outcome = interrupt.run(|| {
            for round in 0..10 {
                checkpoint();
                passed += 1;
                if round == 2 {
                    interrupt.request();
                }
            }
        });
        assert_eq!((outcome, passed), (Err(Interrupted), 3));
        assert!(panic::catch_unwind(checkpoint).is_ok(), "the request outlived its work");
    }

    #[test]
    fn a_panic_is_not_taken_for_an_interruption() {
        assert!(panic::catch_unwind(|| Interrupt::default().run(|| panic!("a bug"))).is_err());
    }
}
