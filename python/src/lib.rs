//! The module `evalatin._native`. It converts values, and leaves the work to `evalatin::api`.
//! `python/evalatin/_native.pyi` has its types.
#![cfg(feature = "binding")]

mod arguments;
mod collector;
mod results;
mod work;

/// The allocator that the executable uses, because it makes tagging faster.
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
    use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

    use evalatin::api::{self, Context, Input, ModelChoice, StreamOptions};
    use evalatin::architecture::exported::Onnx;
    use evalatin::cli;
    use evalatin::report::Table;
    use evalatin::runtime::Host;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::Error;
    #[pymodule_export]
    use crate::arguments::Lexicon;
    use crate::arguments::{self, CompareArguments, Source, TagArguments};
    use crate::collector::without_collector;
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

    /// Opens the task and runs `work`. Returns its table with the notes that it sent, and its value.
    fn with_notes<T>(
        source: Source,
        work: impl FnOnce(&Context) -> api::Result<(Table, T)>,
    ) -> api::Result<(Rendered, T)> {
        let ((table, value), notes) = collecting_notes(source, work)?;
        Ok((Rendered::new(table, notes), value))
    }

    /// Opens the task and runs `work`. Returns its value, and the notes that it sent.
    fn collecting_notes<T>(
        source: Source,
        work: impl FnOnce(&Context) -> api::Result<T>,
    ) -> api::Result<(T, Vec<String>)> {
        let (sender, notes) = mpsc::channel();
        let context = source.open()?.with_notes(move |note| drop(sender.send(note.to_owned())));
        Ok((work(&context)?, notes.try_iter().collect()))
    }

    #[pyfunction]
    fn compare(
        py: Python<'_>,
        systems: Vec<PathBuf>,
        options: CompareArguments,
        source: Source,
    ) -> PyResult<Rendered> {
        let options = options.options()?;
        let work =
            move |context: &Context| Ok((api::compare(context, &systems, options)?.table, ()));
        interruptibly(py, || Ok(with_notes(source, work)?.0))
    }

    #[pyfunction]
    fn score(
        system: &Bound<'_, PyAny>,
        gold: Option<&Bound<'_, PyAny>>,
        name: &str,
        source: Source,
    ) -> PyResult<(Rendered, results::Accuracies)> {
        let py = system.py();
        let system = arguments::labelled(system, name)?;
        let gold = gold.map(|gold| arguments::labelled(gold, "gold")).transpose()?;
        let may_be_stored = gold.is_none() && matches!(system, Input::Path(_));
        if source.1.is_some() && !may_be_stored {
            return Err(failure(api::Error::UnusedStore));
        }
        let work = move |context: &Context| {
            let Some(gold) = gold else {
                let api::Scores { table, accuracy } = api::score(context, &system)?;
                let by_task =
                    accuracy.into_iter().map(|(task, on)| (task.to_string(), Vec::from_iter(on)));
                return Ok((table, by_task.collect()));
            };
            let scores = api::score_against(context, &gold, &system)?;
            let shown = context.manifest.metrics();
            let by_task = scores
                .evaluation
                .scores
                .iter()
                .filter(|(metric, _)| shown.contains(metric))
                .map(|(task, all)| (task.to_string(), vec![("all".to_owned(), all.percent())]));
            Ok((scores.table, by_task.collect()))
        };
        interruptibly(py, || with_notes(source, work))
    }

    #[pyfunction]
    fn blind_texts(
        py: Python<'_>,
        source: Source,
    ) -> PyResult<Vec<(String, results::Sentences<String>)>> {
        interruptibly(py, || {
            let dataset = source.open()?.dataset()?;
            let mut texts = Vec::new();
            for text in dataset.manifest.shown_texts() {
                texts.push((text.name.clone(), dataset.blind(text)?.blind().sentences));
            }
            Ok(texts)
        })
    }

    #[pyfunction]
    fn training_sentences(
        py: Python<'_>,
        source: Source,
    ) -> PyResult<results::Sentences<results::TrainingWord>> {
        interruptibly(py, || {
            let dataset = source.open()?.dataset()?;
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
            // Loading sets an environment variable, so it holds the GIL, as `os.environ` does.
            let engine = api::load_engine().map_err(failure)?;
            let model = interruptibly(py, move || api::load_model(engine, path.as_deref()))?;
            Ok(Self(Arc::new(Mutex::new(model))))
        }

        /// Returns what `wrap` makes of the result.
        fn tag<'py>(
            &self,
            text: &Bound<'py, PyAny>,
            options: TagArguments,
            wrap: &Bound<'py, PyAny>,
        ) -> PyResult<Bound<'py, PyAny>> {
            let input = arguments::untagged(text)?;
            let options = options.check()?;
            let model = Arc::clone(&self.0);
            let tagged: results::Tagged = interruptibly(text.py(), move || {
                options.with(|options| Ok(api::tag(&mut lock(&model), &input, options)?.into()))
            })?;
            without_collector(text.py(), || wrap.call1((tagged,)))
        }

        /// Returns the document's bytes, and the notes.
        fn tag_tei(
            &self,
            text: &Bound<'_, PyAny>,
            options: TagArguments,
        ) -> PyResult<(Vec<u8>, Vec<String>)> {
            let input = arguments::untagged(text)?;
            let options = options.check()?;
            let model = Arc::clone(&self.0);
            interruptibly(text.py(), move || {
                let tagged = options.with(|it| api::tag_tei(&mut lock(&model), &input, it))?;
                Ok((tagged.document, tagged.notes))
            })
        }

        /// Returns the files that were written, and the notes.
        fn tag_files(
            &self,
            py: Python<'_>,
            paths: Vec<PathBuf>,
            out: PathBuf,
            format: String,
            jobs: Option<i64>,
            options: TagArguments,
        ) -> PyResult<(Vec<PathBuf>, Vec<String>)> {
            let stream = arguments::stream_options(format, jobs)?;
            let options = options.check()?;
            let model = Arc::clone(&self.0);
            interruptibly(py, move || {
                let model = lock(&model).clone();
                let stream = StreamOptions { model: ModelChoice::Loaded(&model), ..stream };
                collecting_notes(Source::default(), |context| {
                    options.with(|it| api::tag_into_folder(context, &paths, it, stream, &out))
                })
            })
        }
    }

    fn lock(model: &Mutex<Onnx>) -> MutexGuard<'_, Onnx> {
        // An interruption poisons the lock, but never leaves the model half changed.
        model.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
