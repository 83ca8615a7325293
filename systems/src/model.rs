use std::path::Path;

use evalatin::runtime::Backend;
use evalatin::storage::{
    At, DESCRIPTION, FileError, WEIGHTS, read_json, write_atomically, write_json,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::nn::{Parameters, Tensors};

/// Layers that can be built again from a stored description.
pub trait Network: Sized {
    /// Its sizes, and what it has numbers for.
    type Description: ModelFiles;

    /// Adds its weights, with their initial values, to `parameters`.
    fn new(description: &Self::Description, parameters: &mut Parameters) -> Self;
}

/// A description in a model's folder.
pub trait ModelFiles: Sized {
    /// Reads it.
    fn read(folder: &Path) -> Result<Self, FileError>;

    /// Writes it.
    fn write(&self, folder: &Path) -> Result<(), FileError>;
}

impl<T: Serialize + DeserializeOwned> ModelFiles for T {
    fn read(folder: &Path) -> Result<Self, FileError> {
        read_json(&folder.join(DESCRIPTION))
    }

    fn write(&self, folder: &Path) -> Result<(), FileError> {
        write_json(&folder.join(DESCRIPTION), self)
    }
}

/// A network with its description and its weights.
#[derive(Debug)]
pub struct Model<N: Network> {
    /// What it was built from.
    pub description: N::Description,
    /// Its weights.
    pub parameters: Parameters,
    pub(crate) network: N,
}

impl<N: Network> Model<N> {
    /// An untrained model.
    pub fn new(description: N::Description, seed: u64, backend: Backend) -> Self {
        tch::manual_seed(seed as i64);
        Self::build(description, backend)
    }

    /// Reads the model in a folder, whichever device trained it.
    pub fn load(folder: &Path, backend: Backend) -> Result<Self, FileError> {
        let model = Self::build(N::Description::read(folder)?, backend);
        let path = folder.join(WEIGHTS);
        model.parameters.tensors.overwrite(&Tensors::load(&path)?).at(&path)?;
        Ok(model)
    }

    /// Writes the model into a folder.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        write_atomically(&folder.join(WEIGHTS), |path| self.parameters.tensors.write(path))?;
        self.description.write(folder)
    }

    fn build(description: N::Description, backend: Backend) -> Self {
        let mut parameters = Parameters::new(backend);
        let network = N::new(&description, &mut parameters);
        Self { description, parameters, network }
    }
}
