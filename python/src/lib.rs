//! The module `evalatin._native`. It converts values, and leaves all else to `evalatin::cli`.
//! `python/evalatin/_native.pyi` has its types.
#![cfg(feature = "binding")]

mod arguments;
mod results;
mod work;

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::create_exception!(
    evalatin,
    Error,
    pyo3::exceptions::PyException,
    "A failure, with the message that the command would print."
);

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;
    use std::sync::{Arc, Mutex, PoisonError};

    use evalatin::architecture::exported::Onnx;
    use evalatin::cli::{self, embedded};
    use evalatin::runtime::Host;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::Error;
    use crate::arguments::{self, Options};
    use crate::results::{self, Rendered};
    use crate::work::{failure, interruptibly};

    #[pymodule_export]
    const VERSION: &str = evalatin::VERSION;

    #[pyfunction]
    fn announce(command: Option<PathBuf>, onnx_package: Option<PathBuf>) {
        Host { command, onnx_package }.announce();
    }

    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| cli::main(arguments))
    }

    #[pyfunction]
    fn tables(py: Python<'_>, arguments: Vec<OsString>, options: Options) -> PyResult<Rendered> {
        interruptibly(py, || Ok(embedded::tables(arguments, options.into())?.into()))
    }

    #[pyfunction]
    fn score(
        system: &Bound<'_, PyAny>,
        gold: Option<&Bound<'_, PyAny>>,
        name: &str,
        options: Options,
    ) -> PyResult<(Rendered, results::Accuracies)> {
        let py = system.py();
        let system = arguments::labelled(system, name)?;
        let gold = gold.map(|gold| arguments::labelled(gold, "gold")).transpose()?;
        interruptibly(py, || {
            let scores = match gold {
                Some(gold) => embedded::score_against(gold, system, options.into()),
                None => embedded::score(system, options.into()),
            }?;
            let by_name = scores.accuracy.into_iter().map(|(task, all)| (task.to_string(), all));
            Ok((scores.answer.into(), by_name.collect()))
        })
    }

    #[pyfunction]
    fn blind_texts(
        py: Python<'_>,
        options: Options,
    ) -> PyResult<Vec<(String, results::Sentences<String>)>> {
        interruptibly(py, || {
            let dataset = embedded::Options::from(options).dataset()?;
            let texts = dataset.all_blind()?.into_iter();
            Ok(texts.map(|(name, text)| (name.to_owned(), text.blind().sentences)).collect())
        })
    }

    #[pyfunction]
    fn training_sentences(
        py: Python<'_>,
        options: Options,
    ) -> PyResult<results::Sentences<results::TrainingWord>> {
        interruptibly(py, || {
            let dataset = embedded::Options::from(options).dataset()?;
            let word = |word| results::TrainingWord::of(word, &dataset.manifest.tasks);
            let sentences = dataset.training()?.into_iter().flatten();
            Ok(sentences.map(|words| words.into_iter().map(word).collect()).collect())
        })
    }

    /// A loaded model. Threads that share one take turns.
    #[pyclass(frozen, module = "evalatin._native")]
    struct Model(Arc<Mutex<Onnx>>);

    #[pymethods]
    impl Model {
        #[new]
        fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
            // This sets an environment variable, which is done under the GIL, as `os.environ` does.
            let engine = embedded::load_engine().map_err(failure)?;
            let model = interruptibly(py, move || embedded::load_model(engine, path.as_deref()))?;
            Ok(Self(Arc::new(Mutex::new(model))))
        }

        fn tag(&self, text: &Bound<'_, PyAny>, flags: Vec<OsString>) -> PyResult<results::Tagged> {
            let input = arguments::untagged(text)?;
            let model = Arc::clone(&self.0);
            interruptibly(text.py(), move || {
                // An interruption poisons the lock, but it comes only where the model is whole.
                let mut model = model.lock().unwrap_or_else(PoisonError::into_inner);
                Ok(embedded::tag(&mut model, input, flags)?.into())
            })
        }
    }
}
