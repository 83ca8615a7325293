//! Pauses Python's garbage collector while a large result is made.

use pyo3::prelude::*;

/// Runs `build` with the collector off, and leaves it as it was. Otherwise the collector would
/// search the growing result for cycles again and again, which costs a third as much as tagging.
pub fn without_collector<T>(py: Python<'_>, build: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let collector = py.import("gc")?;
    if !collector.call_method0("isenabled")?.is_truthy()? {
        return build();
    }
    collector.call_method0("disable")?;
    let built = build();
    collector.call_method0("enable")?;
    built
}
