//! Why files get no score.

use std::path::PathBuf;

use super::Mismatch;
use super::surface::MAX_MULTIWORD_SPAN;
use crate::corpus::{BrokenTree, ConlluError, Task};
use crate::storage::FileError;

/// Files that cannot be given a score.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ScoreError {
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mismatch(#[from] Box<Mismatch>),
    #[error(
        "{file}:{line}: the gold file has no annotation: every lemma and tag is `_`; the arguments may be swapped (gold comes first), or this is a blind test file"
    )]
    BlindGold { file: String, line: u32 },
    #[error(
        "{file}: the gold file has no dependency trees: every HEAD is `_`; the arguments may be swapped (gold comes first), or this is a blind test file"
    )]
    GoldWithoutTrees { file: String },
    #[error(
        "{file}: every HEAD and DEPREL is `_`, and this task scores only dependency trees; give the parser's output"
    )]
    NoTrees { file: String },
    #[error("{file}:{}: {}; correct the gold file", first.line, first.fault)]
    BrokenGoldTree { file: String, first: BrokenTree },
    #[error(
        "{file}:{}: {}; correct it, or pass --allow-broken-trees to count each such sentence as wrong ({count} in this text)",
        first.line,
        first.fault
    )]
    BrokenTree { file: String, first: BrokenTree, count: usize },
    #[error(
        "{file}:{line}: overlapping multiword tokens run on for more than the limit of {MAX_MULTIWORD_SPAN} words; check their ID ranges"
    )]
    SpanTooLong { file: String, line: u32 },
    #[error("{}: nothing was found: no file there holds CoNLL-U; name the folder of the system's output", .0.display())]
    NothingFound(PathBuf),
    #[error(
        "{first} and {second} both hold the {task} labels of {text}, and they differ; keep one run in a folder"
    )]
    TwoRuns { first: String, second: String, task: Task, text: String },
    #[error(
        "{first} and {second} both hold the trees of {text}, and they differ; keep one run in a folder"
    )]
    TwoParses { first: String, second: String, text: String },
}
