//! The only file that names ort.

use std::env;
use std::error::Error;
use std::fmt::{self, Debug};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::OnceLock;

use ort::LoadDynamicError;
use ort::environment::Environment;
use ort::session::SessionOutputs;
use ort::value::{DynValue, PrimitiveTensorElementType, Tensor};

use super::OnnxError;
use super::graph::OUTPUT;
use super::parts::Parts;
use crate::corpus::{AllowedLemmas, BlindText, Conventions, Task};
use crate::interrupt::checkpoint;
use crate::submission::Predictions;

/// ONNX Runtime, loaded. A process has only one.
#[derive(Clone, Copy)]
pub struct Engine(&'static Environment);

impl Engine {
    /// Loads the library, with its telemetry off. Only the first call has an effect. It sets an
    /// environment variable, so it belongs before any thread that runs native code.
    #[allow(unsafe_code, reason = "the library takes this setting only from the environment")]
    pub fn load(library: &Path) -> Result<Self, OnnxError> {
        static LOADED: OnceLock<Result<Environment, String>> = OnceLock::new();
        let loaded = LOADED.get_or_init(|| {
            // SAFETY: Rust's own reads of the environment take a lock, and the caller rules out others.
            unsafe { env::set_var("ORT_DISABLE_TELEMETRY", "1") };
            let builder = ort::init_from(library).map_err(unusable)?;
            builder.with_telemetry(false).build().map_err(|cause| cause.to_string())
        });
        loaded.as_ref().map(Self).map_err(failed)
    }
}

impl Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ONNX Runtime")
    }
}

fn unusable(error: LoadDynamicError) -> String {
    let cause = match error {
        LoadDynamicError::BadVersion { version_str, path } => format!(
            "{} is release {version_str}, and 1.{} or later is needed",
            path.display(),
            ort::MINOR_VERSION
        ),
        // The system's own words, such as the name of a library that is missing, are in the source.
        LoadDynamicError::Dlopen { error, path } => {
            let reason = error.source().map_or(error.to_string(), ToString::to_string);
            format!("{} cannot be loaded ({reason})", path.display())
        }
        other => other.to_string(),
    };
    format!("{cause}; unset ORT_DYLIB_PATH, and run `evalatin setup --onnx`")
}

/// The inputs of one run.
#[derive(Debug, Default)]
pub(crate) struct Feed(Vec<(&'static str, DynValue)>);

impl Feed {
    pub(crate) fn vector<T: PrimitiveTensorElementType + Clone + Debug + 'static>(
        &mut self,
        name: &'static str,
        values: Vec<T>,
    ) {
        self.add(name, vec![values.len()], values);
    }

    pub(crate) fn matrix<T: PrimitiveTensorElementType + Clone + Debug + 'static>(
        &mut self,
        name: &'static str,
        values: Vec<T>,
        width: usize,
    ) {
        self.add(name, vec![values.len() / width, width], values);
    }

    fn add<T: PrimitiveTensorElementType + Clone + Debug + 'static>(
        &mut self,
        name: &'static str,
        shape: Vec<usize>,
        values: Vec<T>,
    ) {
        let tensor =
            Tensor::from_array((shape, values)).expect("the shape follows from the values");
        self.0.push((name, tensor.into_dyn()));
    }
}

/// Stands on both sides of an architecture's graph: it makes feeds of text, and hypotheses of the output.
pub(crate) trait Front: Debug + Send + Sync {
    /// See [`System::tasks`](crate::system::System::tasks).
    fn tasks(&self) -> &[Task];

    /// Those of the task that it learnt.
    fn conventions(&self) -> Conventions {
        Conventions::default()
    }

    /// Whether a folded word is mostly written with a capital, if it knows the word.
    fn is_name(&self, _word: &str) -> Option<bool> {
        None
    }

    /// See [`System::reads_punctuation`](crate::system::System::reads_punctuation).
    fn reads_punctuation(&self) -> bool {
        false
    }

    /// See [`System::predict_among`](crate::system::System::predict_among).
    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
        conventions: Conventions,
    ) -> Result<Predictions, OnnxError>;
}

/// A graph, ready to run on one thread.
#[derive(Debug)]
pub(crate) struct Session(Parts<ort::session::Session>);

impl Session {
    pub(crate) fn new(engine: Engine, models: &Parts<Vec<u8>>) -> Result<Self, OnnxError> {
        let start = |model: &Vec<u8>| {
            let builder = ort::session::Session::builder(engine.0)
                .map_err(failed)?
                .with_intra_threads(1)
                .map_err(failed)?;
            // A plan of memory serves one shape, and ours do not repeat.
            builder
                .with_memory_pattern(false)
                .map_err(failed)?
                .commit_from_memory(model)
                .map_err(failed)
        };
        let encoder = models.encoder.as_ref().map(start).transpose()?;
        Ok(Self(Parts { encoder, rest: start(&models.rest)? }))
    }

    /// Whether the graph is in two [`Parts`].
    pub(crate) fn has_encoder(&self) -> bool {
        self.0.encoder.is_some()
    }

    /// Runs the first of those.
    pub(crate) fn encode(&mut self, feed: Feed) -> Result<Outputs<'_>, OnnxError> {
        let encoder = self.0.encoder.as_mut().ok_or_else(|| failed("the graph has no encoder"))?;
        encoder.run(feed.0).map(Outputs).map_err(failed)
    }

    /// Runs the second, or the whole graph if it has no encoder.
    pub(crate) fn run(&mut self, feed: Feed) -> Result<Outputs<'_>, OnnxError> {
        checkpoint();
        self.0.rest.run(feed.0).map(Outputs).map_err(failed)
    }
}

/// The outputs of one run.
pub(crate) struct Outputs<'a>(SessionOutputs<'a>);

impl Outputs<'_> {
    /// The values of the output that every graph has.
    pub(crate) fn probabilities(&self) -> Result<Vec<f32>, OnnxError> {
        self.get(OUTPUT)
    }

    /// The values of the output with this name.
    pub(crate) fn get<T: PrimitiveTensorElementType + Clone>(
        &self,
        name: &str,
    ) -> Result<Vec<T>, OnnxError> {
        let output = self.0.get(name).ok_or_else(|| failed(format!("the graph lacks {name}")))?;
        Ok(output.try_extract_tensor().map_err(failed)?.1.to_vec())
    }
}

fn failed(cause: impl ToString) -> OnnxError {
    OnnxError::Engine(cause.to_string())
}
