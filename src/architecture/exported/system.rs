use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::architecture::{bacon, joint};
use crate::corpus::{AllowedLemmas, BlindText, Conventions, Scheme, Task};
use crate::onnx::{Engine, Front, ModelFile, OnnxError, Parts, Session};
use crate::submission::Predictions;
use crate::system::{System, SystemError};

/// A [`ModelFile`] as a system. It runs on one thread, and a clone can run on another.
#[derive(Debug)]
pub struct Onnx {
    /// The conventions that it labels in; at first, those that it learnt.
    pub conventions: Conventions,
    /// A clone makes its own when it is first used.
    session: Option<Session>,
    engine: Engine,
    graph: Arc<Parts<Vec<u8>>>,
    front: Arc<dyn Front>,
}

impl Onnx {
    /// Prepares a model to run.
    pub fn new(engine: Engine, file: &ModelFile) -> Result<Self, OnnxError> {
        let graph = Arc::new(file.parts());
        let (front, session) = std::thread::scope(|scope| {
            let session = scope.spawn(|| Session::new(engine, &graph));
            (front(file), session.join().expect("ONNX Runtime reports its failures"))
        });
        let front = front?;
        Ok(Self { conventions: front.conventions(), session: Some(session?), engine, graph, front })
    }

    /// The conventions of the task that it learnt.
    pub fn own_conventions(&self) -> Conventions {
        self.front.conventions()
    }

    /// Whether a folded word is mostly written with a capital, if the model knows the word.
    pub fn is_name(&self, word: &str) -> Option<bool> {
        self.front.is_name(word)
    }
}

fn front(file: &ModelFile) -> Result<Arc<dyn Front>, OnnxError> {
    let tables = file.tables()?;
    Ok(match tables.kind {
        joint::ONNX_KIND => {
            Arc::new(joint::JointFront::new(tables.read::<joint::LexiconFile>()?.0))
        }
        bacon::ONNX_KIND => Arc::new(tables.read::<bacon::Tables>()?),
        _ => return Err(file.of_unknown_kind()),
    })
}

/// The forms of a model's annotated text, if its tables have those apart from the raw text's.
pub(super) fn annotated_forms(file: &ModelFile) -> Option<Vec<String>> {
    let tables = file.tables().ok().filter(|tables| tables.kind == joint::ONNX_KIND)?;
    let joint::LexiconFile(lexicon) = tables.read::<joint::LexiconFile>().ok()?;
    Some(lexicon.forms().map(String::from).collect())
}

impl Clone for Onnx {
    fn clone(&self) -> Self {
        Self {
            session: None,
            graph: Arc::clone(&self.graph),
            front: Arc::clone(&self.front),
            ..*self
        }
    }
}

impl System for Onnx {
    fn tasks(&self) -> Vec<Task> {
        self.front.tasks().to_vec()
    }

    fn knows_enclitics(&self) -> bool {
        self.own_conventions().scheme == Scheme::Ud
    }

    fn reads_punctuation(&self) -> bool {
        self.front.reads_punctuation()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        self.predict_among(text, &AllowedLemmas::new(), n_best)
    }

    fn predict_among(
        &mut self,
        text: &BlindText,
        allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let session = match &mut self.session {
            Some(session) => session,
            none => {
                none.insert(Session::new(self.engine, &self.graph).map_err(SystemError::failed)?)
            }
        };
        self.front
            .predict(session, text, allowed, n_best, self.conventions)
            .map_err(SystemError::failed)
    }
}
