//! What can be wrong with a CoNLL-U file, and its remedy.

use std::fmt;
use std::io::{self, ErrorKind};

use super::{MAX_LINE_BYTES, MAX_PASSAGE_BYTES, MAX_PASSAGE_LINES};
use crate::storage::extension;

/// A file that cannot be read as CoNLL-U.
#[derive(Debug, thiserror::Error)]
pub struct ConlluError {
    /// The file's name.
    pub file: String,
    /// The line, from 1, unless the fault concerns the whole file.
    pub line: Option<u32>,
    /// The cause.
    pub fault: Fault,
    /// Whether a well-formed word came before the fault, which marks the file as meant for CoNLL-U.
    pub after_a_word: bool,
}

impl ConlluError {
    /// Whether the file looks like a README, a log or running text, and not like damaged CoNLL-U.
    pub fn is_other_kind_of_file(&self) -> bool {
        !has_conllu_extension(&self.file)
            && !self.after_a_word
            && !matches!(self.fault, Fault::Io(_))
    }
}

impl fmt::Display for ConlluError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.fault),
            None => write!(f, "{}: {}", self.file, self.fault),
        }
    }
}

/// Why a file was refused. Each message ends with the remedy.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Fault {
    #[error("{0}")]
    Io(io::Error),
    #[error("{0}; split the file")]
    FileTooLarge(io::Error),
    #[error(
        "the sentence is over the limit of {MAX_PASSAGE_LINES} lines or {} MiB; end each sentence with a blank line",
        MAX_PASSAGE_BYTES >> 20
    )]
    PassageTooLong,
    #[error("the line is over the limit of {} MiB; CoNLL-U has one word a line", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    #[error(
        "this is a folder, where one file belongs; to score a folder, give it as the only argument"
    )]
    Folder,
    #[error(
        "this is a zip archive, where one file belongs; unpack it, or to score it, give it as the only argument"
    )]
    Zip,
    #[error("this line is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error(
        "this line holds NUL bytes, as binary files and unmarked UTF-16 do; save the file as UTF-8"
    )]
    NulBytes,
    #[error("a carriage return stands inside this line; save the file with LF or CRLF line ends")]
    CarriageReturn,
    #[error(
        "nothing was found: the file holds no CoNLL-U words; check that it was written in full"
    )]
    Empty,
    #[error("columns need tabs between them, not spaces or commas, in {0:?}")]
    NoTabs(String),
    #[error(
        "found {found} tab-separated columns where {expected} belong; add or remove the odd one"
    )]
    ColumnCount { found: usize, expected: usize },
    #[error("`# global.columns` names no {0} column; add it")]
    MissingColumn(&'static str),
    #[error("{0:?} is not a word ID such as 3, 3-4 or 3.1; start comments with `#`")]
    BadId(String),
    #[error(
        "found ID {found} where word {expected} belongs; number each sentence from 1 and end it with a blank line"
    )]
    IdOutOfOrder { found: String, expected: u32 },
    #[error(
        "the sentence ends before word {0}, which a multiword token covers; add the word or shorten the range"
    )]
    UnfinishedMultiword(u32),
    #[error("the form is empty; fill it in or remove the line")]
    EmptyForm,
    #[error(
        "column {column} holds no tags (found {found:?}); the lemma and tag columns may be swapped: the order is ID, FORM, LEMMA, UPOS"
    )]
    NoTags { column: usize, found: String },
    #[error(
        "{0:?} is not a Universal Dependencies tag; correct it, or declare an erratum in the manifest"
    )]
    UnknownTag(String),
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::IsADirectory => Self::Folder,
            ErrorKind::FileTooLarge => Self::FileTooLarge(cause),
            _ => Self::Io(cause),
        }
    }
}

/// Whether a file's name ends in `.conllu`, `.conllup` or the like, perhaps before `.gz`.
pub fn has_conllu_extension(name: &str) -> bool {
    extension(name).is_some_and(|extension| extension.starts_with("conll"))
}

/// As much of a text as a message should quote.
pub(super) fn opening(text: &str) -> String {
    text.chars().take(40).collect()
}
