//! Takes a batch's plain arrays to a device in one copy.

use std::borrow::Borrow;
use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, Range};
use std::rc::Rc;

use bytemuck::Pod;
use evalatin::architecture::network::Rows;
use evalatin::runtime::Backend;
use tch::kind::Element;
use tch::{Device, Kind, Tensor};

use super::parameters::device_of;
use super::transfer::upload;

/// Each array starts at a multiple of this many bytes, as one of CUDA's own does.
const ALIGNMENT: usize = 256;

/// Gathers arrays. The first use of one sends them all, so a network adds all before it computes.
#[derive(Debug)]
pub struct UploadBuffer {
    pub(super) backend: Backend,
    open: RefCell<Rc<Transfer>>,
}

#[derive(Debug)]
struct Transfer {
    device: Device,
    bytes: RefCell<Vec<u8>>,
    sent: OnceCell<Tensor>,
}

/// An array of a [`UploadBuffer`], which is used as a tensor.
#[derive(Debug)]
pub struct Uploaded {
    tensor: OnceCell<Tensor>,
    /// None on a CPU, which needs no copy.
    location: Option<Location>,
}

#[derive(Debug)]
struct Location {
    transfer: Rc<Transfer>,
    bytes: Range<usize>,
    kind: Kind,
    shape: Vec<i64>,
}

impl UploadBuffer {
    /// An empty one.
    pub fn new(backend: Backend) -> Self {
        Self { backend, open: RefCell::new(Transfer::to(device_of(backend))) }
    }

    /// Adds a list.
    pub fn list<T: Element + Pod>(&self, values: &[T]) -> Uploaded {
        self.add(values, &[values.len()])
    }

    /// Adds a matrix.
    pub fn matrix<T: Element + Pod>(&self, rows: &Rows<T>) -> Uploaded {
        self.add(&rows.values, &[rows.count(), rows.width])
    }

    /// Adds a list of indices.
    pub fn indices(&self, values: impl IntoIterator<Item: Borrow<usize>>) -> Uploaded {
        self.list(&Vec::from_iter(values.into_iter().map(|value| *value.borrow() as i64)))
    }

    /// Adds values in any shape.
    pub fn add<T: Element + Pod>(&self, values: &[T], shape: &[usize]) -> Uploaded {
        let shape = Vec::from_iter(shape.iter().map(|&size| size as i64));
        if self.backend == Backend::Cpu {
            return Uploaded {
                tensor: Tensor::from_slice(values).view(&shape[..]).into(),
                location: None,
            };
        }
        let mut open = self.open.borrow_mut();
        if open.sent.get().is_some() {
            *open = Transfer::to(open.device);
        }
        let mut bytes = open.bytes.borrow_mut();
        let start = bytes.len().next_multiple_of(ALIGNMENT);
        bytes.resize(start, 0);
        bytes.extend_from_slice(bytemuck::cast_slice(values));
        let location = Location {
            transfer: Rc::clone(&open),
            bytes: start..bytes.len(),
            kind: T::KIND,
            shape,
        };
        Uploaded { tensor: OnceCell::new(), location: Some(location) }
    }
}

impl Transfer {
    fn to(device: Device) -> Rc<Self> {
        Rc::new(Self { device, bytes: RefCell::default(), sent: OnceCell::new() })
    }
}

impl Deref for Uploaded {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        self.tensor.get_or_init(|| {
            let Location { transfer, bytes, kind, shape } =
                self.location.as_ref().expect("it has either");
            let all = transfer.sent.get_or_init(|| upload(&transfer.bytes.take(), transfer.device));
            all.narrow(0, bytes.start as i64, bytes.len() as i64).view_dtype(*kind).view(&shape[..])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{count, on_host};

    #[test]
    fn arrays_of_any_kind_arrive_whole_and_in_one_copy() {
        let uploads = UploadBuffer::new(Backend::Emulated);
        let halves = uploads.matrix(&Rows { width: 1, values: vec![0.5_f32, 1.5, 2.5] });
        let rows = uploads.indices([2, 0]);
        let counts =
            count(|| assert_eq!(on_host::<f32>(&halves.index_select(0, &rows)), [2.5, 0.5]));
        assert_eq!(counts.uploads, 1);
        assert_eq!(on_host::<i64>(&uploads.indices([7])), [7], "a later array goes in another");
    }
}
