use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::file::encode;
use super::session::Session;
use super::weights::Weights;
use super::{Card, Engine, ModelFile, Numbers, OnnxError, bacon, joint};
use crate::corpus::{BlindText, Task};
use crate::joint::{Labeller, Lexicon};
use crate::recipe::{BaconNetwork, JointNetwork};
use crate::storage::{At, FileError, read_binary};
use crate::submission::Predictions;
use crate::system::{System, SystemError};

/// A trained model that can be exported.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// Our own system.
    Joint(&'a JointNetwork),
    /// Bacon's tagger, and the folder of its word vectors.
    Bacon(&'a BaconNetwork, &'a Path),
}

/// postcard stores a variant by its position, so a new one goes last.
#[derive(Debug, Serialize, Deserialize)]
enum Tables {
    Joint(Box<Lexicon>),
    Bacon(Box<bacon::Tables>),
}

impl Source<'_> {
    /// The bytes of a [`ModelFile`], for the model that training left in `folder`.
    pub fn export(
        self,
        folder: &Path,
        card: &Card,
        numbers: Numbers,
    ) -> Result<Vec<u8>, FileError> {
        let weights = &Weights::read(folder)?;
        let (graph, tables) = match self {
            Self::Joint(network) => (
                joint::graph(network, weights, numbers)?,
                Tables::Joint(read_binary(&folder.join(Lexicon::FILE))?),
            ),
            Self::Bacon(network, vectors) => (
                bacon::graph(network, weights, numbers)?,
                Tables::Bacon(bacon::Tables::read(folder, vectors)?.into()),
            ),
        };
        encode(card, graph, &tables).at(folder)
    }
}

/// A [`ModelFile`] as a system.
#[derive(Debug)]
pub struct Onnx {
    session: Session,
    front: Front,
}

#[derive(Debug)]
enum Front {
    Joint(Box<Labeller>),
    Bacon(Box<bacon::Tables>),
}

impl Onnx {
    /// Prepares a model to run on one thread.
    pub fn new(engine: Engine, file: &ModelFile) -> Result<Self, OnnxError> {
        let front = match file.tables()? {
            Tables::Joint(lexicon) => Front::Joint(Labeller::new(*lexicon).into()),
            Tables::Bacon(tables) => Front::Bacon(tables),
        };
        Ok(Self { session: Session::new(engine, &file.graph())?, front })
    }
}

impl System for Onnx {
    fn tasks(&self) -> Vec<Task> {
        match self.front {
            Front::Joint(_) => Task::ALL.to_vec(),
            Front::Bacon(_) => vec![Task::Pos],
        }
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let Self { session, front } = self;
        match front {
            Front::Joint(labeller) => {
                labeller.label(text, n_best, |batch| session.run(joint::feed(batch)))
            }
            Front::Bacon(tables) => {
                let sentences = text.sentences.iter().filter(|forms| !forms.is_empty());
                let labels: Result<Vec<_>, _> =
                    sentences.map(|forms| tables.label(session, forms, n_best)).collect();
                labels.map(|sentences| Predictions(sentences.concat()))
            }
        }
        .map_err(SystemError::failed)
    }
}
