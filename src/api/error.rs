//! The error type of every function in [`api`](super).

use std::path::PathBuf;

use crate::{analysis, corpus, dataset, onnx, report, runtime, score, storage, submission, tag};

/// The result of a function in [`api`](super).
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a function failed. Messages name an option by its flag on the command line.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
#[non_exhaustive]
pub enum Error {
    #[error("{0}: there are no sentences to score")]
    NoSentences(String),
    #[error("only one of the two files can be stdin; name the other")]
    StdinTwice,
    #[error("no run is read or stored here; leave out --submissions")]
    UnusedStore,
    #[error(
        "{0} has only published figures, and this needs its labels; name a stored system or a folder"
    )]
    OnlyPublished(String),
    #[error("{0} resamples are too few or too many; ask for 40 to a million")]
    Resamples(usize),
    #[error(
        "--method is for tests between runs, and these systems are tested over their seeds; leave it out, or give --each-seed"
    )]
    UnusedMethod,
    #[error("no paper is called {name:?}; the papers are: {}", known.join(", "))]
    UnknownPaper { name: String, known: Vec<String> },
    #[error("no stored sweep is called {0:?}")]
    UnknownSweep(String),
    #[error(
        "{} holds the output for one task, and this table has several; store it with `evalatin import` and that task's --manifest, and give its name here", .0.display()
    )]
    FilesOfOneTask(PathBuf),
    #[error("{} is a run on none of these tasks; give its --manifest too", .0.display())]
    RunOfOtherTask(PathBuf),
    #[error("none of these systems has scores on {0}; name one that has, or leave that task out")]
    NoSystemOfTask(String),
    #[error("published figures have no intervals; leave out --intervals")]
    NoIntervals,
    #[error(
        "with --each-seed the baseline is one run, but {name} has {seeds} seeds; name one, such as {first_run}"
    )]
    BaselineHasSeeds { name: String, seeds: usize, first_run: String },
    #[error("{task} scores no feature {name:?}; it scores {known}")]
    UnknownFeature { task: String, name: String, known: String },
    #[error("{flag} has no effect on these sections; leave it out, or add `--only {section}`")]
    UnusedInSections { flag: &'static str, section: &'static str },
    #[error("--manifest and --conventions both choose the conventions; give only one")]
    ConventionsTwice,
    #[error("this model gives no lemmas; leave out {0}, or use another")]
    NoLemmas(&'static str),
    #[error(
        "`--format {0}` has no place for --confidence or --alternatives; leave them out, or choose another format"
    )]
    DetailInFormat(&'static str),
    #[error("--replace-labels has an effect only with `--format tei`; leave it out")]
    UnusedReplaceLabels,
    #[error("several TEI documents cannot share one output; give --out a folder for them")]
    SeveralTeiDocuments,
    #[error(
        "--out names each output after its input, and stdin has no name; name a file or a folder, or leave out --out"
    )]
    StdinIntoFolder,
    #[error("{} is both an input and the folder for the outputs; give --out another", .0.display())]
    OutIsInput(PathBuf),
    #[error(
        "{} of {inputs} inputs failed:{}",
        failures.len(),
        String::from_iter(failures.iter().map(|failure| format!("\n  {failure}")))
    )]
    FailedInputs { failures: Vec<tag::TagError>, inputs: usize },
    #[error(transparent)]
    Cache(#[from] storage::NoCacheError),
    #[error(transparent)]
    Conllu(#[from] corpus::ConlluError),
    #[error(transparent)]
    Data(#[from] dataset::DataError),
    #[error(transparent)]
    File(#[from] storage::FileError),
    #[error(transparent)]
    Gate(#[from] analysis::GateError),
    #[error(transparent)]
    InMemory(#[from] corpus::InMemoryError),
    #[error(transparent)]
    Lexicon(#[from] tag::LexiconError),
    #[error(transparent)]
    Manifest(#[from] dataset::ManifestError),
    #[error(transparent)]
    MetricChoice(#[from] dataset::MetricChoiceError),
    #[error(transparent)]
    UnknownMetric(#[from] crate::metric::UnknownMetric),
    #[error(transparent)]
    Onnx(#[from] onnx::OnnxError),
    #[error(transparent)]
    Runtime(#[from] runtime::RuntimeError),
    #[error(transparent)]
    Score(#[from] score::ScoreError),
    #[error(transparent)]
    Scoring(#[from] submission::ScoringError),
    #[error(transparent)]
    StaleCounts(#[from] report::StaleCounts),
    #[error(transparent)]
    Store(#[from] submission::StoreError),
    #[error(transparent)]
    Tag(#[from] tag::TagError),
    #[error(transparent)]
    TooManyResamples(#[from] analysis::TooManyResamples),
    #[error(transparent)]
    UnknownScope(#[from] analysis::UnknownScope),
}
