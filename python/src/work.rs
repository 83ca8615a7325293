//! Runs the library without the GIL, while Python goes on handling signals.

use std::fmt::Display;
use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use evalatin::api;
use evalatin::interrupt::Interrupt;
use pyo3::prelude::*;

use crate::Error;

/// How often Python is asked for signals. The delay is too short for a person to notice.
const POLL: Duration = Duration::from_millis(50);

/// How long to wait for interrupted work to stop. Work that is still blocked then, for example on
/// a server or a pipe, stops by itself when it wakes.
const GRACE: Duration = Duration::from_secs(2);

/// The stack size of a main thread on Linux, so that the work has as much stack as in the command.
const STACK_BYTES: usize = 8 << 20;

/// The exception for one of the library's errors.
pub fn failure(error: impl Display) -> PyErr {
    Error::new_err(error.to_string())
}

/// Does `work` on a thread of its own, since only Python's main thread can see a signal. If a handler
/// raises an exception, as that of Ctrl-C does, the work is stopped.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> api::Result<T> + Send + 'static,
) -> PyResult<T> {
    let interrupt = Interrupt::default();
    let watched = interrupt.clone();
    // Nothing is sent: the channel closes when the thread ends, however it ends.
    let (running, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _running = running;
        watched.run(|| work().map_err(|error| error.to_string()))
    })?;
    py.detach(move || {
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            // Attaching fails while Python exits, when there are no more signals to handle.
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                interrupt.request();
                let _ = ended.recv_timeout(GRACE);
                return Err(raised);
            }
        }
        let outcome = worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
        outcome.map_err(failure)?.map_err(failure)
    })
}
