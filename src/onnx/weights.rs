use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use safetensors::SafeTensors;

use crate::storage::{At, FileError, WEIGHTS};

/// One of a network's tensors.
#[derive(Clone, Debug)]
pub(crate) struct Weight {
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<f32>,
}

/// The tensors that the worker left in a model's folder, by their names.
#[derive(Debug)]
pub(crate) struct Weights {
    path: PathBuf,
    tensors: HashMap<String, Weight>,
}

impl Weights {
    pub(crate) fn read(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join(WEIGHTS);
        let bytes = fs::read(&path).at(&path)?;
        let file = SafeTensors::deserialize(&bytes).map_err(io::Error::other).at(&path)?;
        let tensors = file.tensors().into_iter().map(|(name, view)| {
            let values =
                view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            (name, Weight { shape: view.shape().to_vec(), values })
        });
        Ok(Self { tensors: tensors.collect(), path })
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Weight, FileError> {
        let missing =
            || io::Error::other(format!("{name} is missing; delete this folder to train again"));
        self.tensors.get(name).ok_or_else(missing).at(&self.path)
    }
}
