use std::num::NonZeroUsize;

use crate::architecture::{bacon, joint};
use crate::corpus::{BlindText, Task};
use crate::onnx::{Engine, Front, ModelFile, OnnxError, Session};
use crate::submission::Predictions;
use crate::system::{System, SystemError};

/// A [`ModelFile`] as a system.
#[derive(Debug)]
pub struct Onnx {
    session: Session,
    front: Box<dyn Front>,
}

impl Onnx {
    /// Prepares a model to run on one thread.
    pub fn new(engine: Engine, file: &ModelFile) -> Result<Self, OnnxError> {
        let tables = file.tables()?;
        let front: Box<dyn Front> = match tables.kind {
            joint::ONNX_KIND => Box::new(joint::Labeller::new(tables.read()?)),
            bacon::ONNX_KIND => Box::new(tables.read::<bacon::Tables>()?),
            _ => return Err(file.of_unknown_kind()),
        };
        Ok(Self { session: Session::new(engine, &file.graph())?, front })
    }
}

impl System for Onnx {
    fn tasks(&self) -> Vec<Task> {
        self.front.tasks().to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        self.front.predict(&mut self.session, text, n_best).map_err(SystemError::failed)
    }
}
