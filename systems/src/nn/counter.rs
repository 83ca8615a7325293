//! Counts what a GPU would be asked to do, from a run on the CPU.

#![allow(unsafe_code, reason = "this is the Rust half of counter.cpp")]

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ops::Range;

use serde::Serialize;

/// Operations that touch no values, and so launch nothing.
const FREE: &str = "_reshape_alias _unsafe_view alias as_strided chunk contiguous detach empty empty_like \
    empty_strided expand narrow permute reshape select slice split split_with_sizes squeeze t to to_dense \
    transpose unsqueeze view";

/// What some work asked of libtorch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Calls that work on values, less those within another call. As on a GPU, an LSTM or one of its
    /// cells is one call forward and one backward.
    pub operations: u64,
    /// Copies from the host.
    pub uploads: u64,
    /// Copies to the host, each of which waits for all work before it.
    pub waits: u64,
}

#[derive(Default)]
struct Observer {
    counts: Counts,
    is_counting: bool,
    /// How many calls are under way, one within another.
    depth: usize,
    /// The numbers of the autograd nodes that each LSTM or cell has made.
    lstms: Vec<Range<u64>>,
    /// Whether the node that autograd is working on is one of those.
    is_in_lstm: bool,
}

thread_local!(static OBSERVER: RefCell<Observer> = RefCell::default());

unsafe extern "C" {
    safe fn evalatin_observe() -> u64;
    safe fn evalatin_next_node() -> u64;
    safe fn evalatin_stop_observing(observer: u64);
}

/// Does some work on this thread and on the CPU, and counts.
pub fn count(work: impl FnOnce()) -> Counts {
    OBSERVER.set(Observer { is_counting: true, ..Observer::default() });
    let observer = evalatin_observe();
    work();
    evalatin_stop_observing(observer);
    OBSERVER.take().counts
}

pub(super) fn upload<T>(copy: impl FnOnce() -> T) -> T {
    transfer(|counts| &mut counts.uploads, copy)
}

pub(super) fn wait<T>(copy: impl FnOnce() -> T) -> T {
    transfer(|counts| &mut counts.waits, copy)
}

/// Does on the CPU what a GPU does in one kernel, and counts it as that.
pub(super) fn as_one_kernel<T>(work: impl FnOnce() -> T) -> T {
    let first = evalatin_next_node();
    let result = transfer(|counts| &mut counts.operations, work);
    let nodes = first..evalatin_next_node();
    OBSERVER.with_borrow_mut(|observer| {
        if observer.is_counting && !nodes.is_empty() {
            observer.counts.operations += 1;
            observer.lstms.push(nodes);
        }
    });
    result
}

fn transfer<T>(count: fn(&mut Counts) -> &mut u64, copy: impl FnOnce() -> T) -> T {
    OBSERVER.with_borrow_mut(|observer| {
        *count(&mut observer.counts) += 1;
        observer.depth += 1;
    });
    let copied = copy();
    OBSERVER.with_borrow_mut(|observer| observer.depth -= 1);
    copied
}

#[unsafe(no_mangle)]
unsafe extern "C" fn evalatin_on_start(name: *const c_char, node: i64, next_node: u64) {
    // SAFETY: libtorch keeps the name during the call.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    OBSERVER.with_borrow_mut(|observer| {
        if let Ok(node) = u64::try_from(node) {
            observer.is_in_lstm = observer.lstms.iter().any(|nodes| nodes.contains(&node));
        }
        let Some(operation) = name.strip_prefix("aten::") else { return };
        if observer.depth == 0 && !observer.is_in_lstm {
            let is_free = FREE.split(' ').any(|free| free == operation);
            observer.counts.operations += u64::from(!is_free);
            if operation == "lstm" {
                observer.lstms.push(next_node..next_node);
            }
        }
        observer.depth += 1;
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn evalatin_on_end(name: *const c_char, next_node: u64) {
    // SAFETY: libtorch keeps the name during the call.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    OBSERVER.with_borrow_mut(|observer| {
        observer.depth -= usize::from(name.starts_with("aten::"));
        observer.is_in_lstm &= !name.starts_with("autograd::engine");
        if name == "aten::lstm"
            && let Some(nodes) = observer.lstms.last_mut()
        {
            nodes.end = next_node;
            // It has made nodes only if a backward pass will follow.
            observer.counts.operations += u64::from(!nodes.is_empty());
        }
    });
}

#[cfg(test)]
mod tests {
    use tch::Device;

    use super::*;
    use crate::nn;

    #[test]
    fn views_and_inner_calls_do_not_count() {
        let counts = count(|| {
            let square = nn::upload(&[1.0_f32, 2.0, 3.0, 4.0], Device::Cpu).view([2, 2]);
            nn::on_host::<f32>(
                &square.linear(&square.transpose(0, 1), Some(&square.select(0, 0))).tanh(),
            );
        });
        assert_eq!(counts, Counts { operations: 2, uploads: 1, waits: 1 });
    }
}
