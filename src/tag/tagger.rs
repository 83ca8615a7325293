//! Reads, labels and writes in batches: [`Tagger::tag`].

use std::io::{self, Read, Write};
use std::mem;
use std::num::NonZeroUsize;

use super::input::passages;
use super::merge::{Merger, NoRoom};
use super::output::Writer;
use super::{Detail, InputFormat, MAX_ALTERNATIVES, TagFormat, TaggedWord};
use crate::corpus::{Columns, ConlluError, Line, Passage, Role};
use crate::system::{System, SystemError, TreebankText, TreebankWord, predict_with_rules};
use crate::text::TextError;

/// Enough for a system to batch sentences of like length.
const LINES_AT_A_TIME: usize = 30_000;

/// The most that one input should hold. Tagging streams, so this bounds time, at some ten hours, and
/// keeps line numbers within 32 bits.
pub const MAX_TAGGED_BYTES: u64 = 4000 << 20;

/// Input that could not be tagged to its end. All sentences before the fault have been written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TagError {
    #[error("{name}: {cause}")]
    Text { name: String, cause: TextError },
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(
        "{0} has no MISC column for confidences or alternatives; add one, or use `--format csv`"
    )]
    NoMisc(String),
    #[error(
        "{0} changes its columns, and the first have no room for the later ones; give its parts as separate files"
    )]
    OtherColumns(String),
    #[error(transparent)]
    System(#[from] SystemError),
    #[error("the output: {0}")]
    Output(#[from] io::Error),
}

/// Labels inputs with a system, and writes them one after another.
pub struct Tagger<'a, W> {
    system: &'a mut dyn System,
    writer: Writer<W>,
    merger: Merger,
    lines_at_a_time: usize,
}

impl<'a, W: Write> Tagger<'a, W> {
    /// A tagger that has written nothing yet.
    pub fn new(system: &'a mut dyn System, out: W, format: TagFormat, detail: Detail) -> Self {
        Self {
            system,
            writer: Writer { out, format, detail, sentences: 0, kept: None },
            merger: Merger::default(),
            lines_at_a_time: LINES_AT_A_TIME,
        }
    }

    /// Answers each sentence as soon as it has been read, which is slower.
    pub fn unbatched(self) -> Self {
        Self { lines_at_a_time: 1, ..self }
    }

    /// Writes CoNLL-U in the ten standard columns, which have room for any input's, and not in
    /// those of the first input.
    pub fn in_standard_columns(mut self) -> Self {
        self.merger.columns = Some(Columns::standard());
        self
    }

    /// Keeps the words that it writes, for [`into_words`](Self::into_words).
    pub fn keeping_words(mut self) -> Self {
        self.writer.kept = Some(Vec::new());
        self
    }

    /// The sentences that it has kept.
    pub fn into_words(self) -> Vec<Vec<TaggedWord>> {
        self.writer.kept.unwrap_or_default()
    }

    /// Tags one input, and returns how many sentences it had.
    pub fn tag(
        &mut self,
        name: &str,
        input: impl Read,
        format: InputFormat,
    ) -> Result<u64, TagError> {
        let before = self.writer.sentences;
        let mut waiting = Vec::new();
        let mut lines = 0;
        for passage in passages(name, input, format, before)? {
            match passage.and_then(|passage| self.writable(name, passage)) {
                Ok(passage) => lines += waiting.push_mut(passage).lines.len(),
                Err(fault) => return self.label(name, waiting).and(Err(fault)),
            }
            if lines >= self.lines_at_a_time {
                self.label(name, mem::take(&mut waiting))?;
                lines = 0;
            }
        }
        self.label(name, waiting)?;
        Ok(self.writer.sentences - before)
    }

    fn writable(&mut self, name: &str, mut passage: Passage) -> Result<Passage, TagError> {
        if self.writer.format != TagFormat::Conllu {
            return Ok(passage);
        }
        self.merger
            .admit(&mut passage)
            .map_err(|NoRoom| TagError::OtherColumns(name.to_owned()))?;
        if passage.columns.misc.is_none() && self.writer.detail != Detail::default() {
            return Err(TagError::NoMisc(name.to_owned()));
        }
        Ok(passage)
    }

    fn label(&mut self, name: &str, passages: Vec<Passage>) -> Result<(), TagError> {
        let words_of = |passage: &Passage| {
            let word = |line: &Line| TreebankWord {
                form: line.fields[passage.columns.form].to_string(),
                is_attached: line.role == Role::Attached,
            };
            passage.words().map(word).collect()
        };
        let text = TreebankText(passages.iter().map(words_of).collect());
        let n_best =
            NonZeroUsize::MIN.saturating_add(self.writer.detail.alternatives.min(MAX_ALTERNATIVES));
        let mut labels = &predict_with_rules(self.system, &text, n_best)?.0[..];
        for (passage, words) in passages.into_iter().zip(&text.0) {
            let of_passage = labels.split_off(..words.len()).expect("each word has labels");
            self.writer.write(name, passage, of_passage)?;
        }
        Ok(self.writer.out.flush()?)
    }
}
