use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use evalatin::runtime::Backend;
use evalatin::storage::{At, FileError};
use tch::{Device, Kind, Tensor};

use super::arithmetic;

/// Tensors by name. Their order is fixed, so that their files and updates are repeatable.
#[derive(Debug, Default)]
pub struct Tensors(pub BTreeMap<String, Tensor>);

impl Tensors {
    /// Writes safetensors. The file names no device.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let on_host: Vec<_> =
            self.0.iter().map(|(name, tensor)| (name, tensor.to(Device::Cpu))).collect();
        Tensor::write_safetensors(&on_host, path).map_err(io::Error::other)
    }

    /// Reads safetensors onto the CPU.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let named = Tensor::read_safetensors(path).map_err(damaged).at(path)?;
        Ok(Self(named.into_iter().collect()))
    }

    /// Copies of the tensors, apart from any graph.
    pub fn copied(&self) -> Self {
        Self(self.0.iter().map(|(name, tensor)| (name.clone(), tensor.detach().copy())).collect())
    }

    /// Overwrites each tensor, in place, with the one of its name in `source`.
    pub fn overwrite(&self, source: &Self) -> io::Result<()> {
        for (name, tensor) in &self.0 {
            let values = source.0.get(name).filter(|values| values.size() == tensor.size());
            tensor.detach().copy_(
                values.ok_or_else(|| damaged(format!("{name} is missing or has another shape")))?,
            );
        }
        Ok(())
    }
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!(
        "the file is damaged ({}); delete its folder to train again",
        cause.to_string()
    ))
}

pub(super) fn device_of(backend: Backend) -> Device {
    match backend {
        Backend::Cpu | Backend::Emulated => Device::Cpu,
        Backend::Cuda(index) => Device::Cuda(index),
    }
}

/// The weights of a network.
#[derive(Debug)]
pub struct Parameters {
    /// The weights. They share their storage with the layers that use them.
    pub tensors: Tensors,
    /// Where they are.
    pub device: Device,
    /// The code that works on them.
    pub backend: Backend,
}

impl Parameters {
    /// No weights yet.
    pub fn new(backend: Backend) -> Self {
        if backend != Backend::Cpu {
            arithmetic::make_exact();
        }
        let device = device_of(backend);
        Self { tensors: Tensors::default(), device, backend }
    }

    /// Adds a weight that is uniform in ±1/√`fan`, as in PyTorch's linear and recurrent layers.
    ///
    /// It is drawn on the CPU, so that a seed gives the same start on every device.
    pub fn uniform(&mut self, name: &str, shape: &[i64], fan: i64) -> Tensor {
        let bound = (fan as f64).sqrt().recip();
        self.add(name, Tensor::empty(shape, (Kind::Float, Device::Cpu)).uniform_(-bound, bound))
    }

    /// Draws all weights anew, uniformly within ±`bound`.
    pub fn redraw(&self, bound: f64) {
        for weight in self.tensors.0.values() {
            let mut values = Tensor::empty(weight.size(), (Kind::Float, Device::Cpu));
            weight.detach().copy_(&values.uniform_(-bound, bound));
        }
    }

    /// Adds a weight with the given values.
    pub fn add(&mut self, name: &str, values: Tensor) -> Tensor {
        let weight = values.contiguous().to(self.device).set_requires_grad(true);
        let clash = self.tensors.0.insert(name.to_owned(), weight.shallow_clone());
        assert!(clash.is_none(), "two weights are called {name}");
        weight
    }
}
