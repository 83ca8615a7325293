use std::io::{self, Read, Write};
use std::mem;
use std::num::NonZeroUsize;

use super::input::passages;
use super::output::Writer;
use super::{Detail, InputFormat, TagFormat};
use crate::corpus::{BlindText, ConlluError, Passage, Role, Upos};
use crate::submission::Hypothesis;
use crate::system::{System, SystemError, predict};
use crate::text::{TextError, fold};

/// Enough for a system to batch sentences of like length.
const LINES_AT_A_TIME: usize = 30_000;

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
    #[error(transparent)]
    System(#[from] SystemError),
    #[error("the output: {0}")]
    Output(#[from] io::Error),
}

/// Labels inputs with a system, and writes them one after another.
pub struct Tagger<'a, W> {
    system: &'a mut dyn System,
    writer: Writer<W>,
    lines_at_a_time: usize,
}

impl<'a, W: Write> Tagger<'a, W> {
    /// A tagger that has written nothing yet.
    pub fn new(system: &'a mut dyn System, out: W, format: TagFormat, detail: Detail) -> Self {
        Self {
            system,
            writer: Writer { out, format, detail, sentences: 0 },
            lines_at_a_time: LINES_AT_A_TIME,
        }
    }

    /// Answers each sentence as soon as it has been read, which is slower.
    pub fn unbatched(self) -> Self {
        Self { lines_at_a_time: 1, ..self }
    }

    /// Tags one input, and returns how many sentences it had.
    pub fn tag(
        &mut self,
        name: &str,
        input: impl Read,
        format: InputFormat,
    ) -> Result<u64, TagError> {
        let (before, mut waiting, mut lines) = (self.writer.sentences, Vec::new(), 0);
        let needs_misc =
            self.writer.format == TagFormat::Conllu && self.writer.detail != Detail::default();
        let writable = |passage: Passage| match passage.columns.misc {
            None if needs_misc => Err(TagError::NoMisc(name.to_owned())),
            _ => Ok(passage),
        };
        for passage in passages(name, input, format, before)? {
            match passage.and_then(writable) {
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

    fn label(&mut self, name: &str, passages: Vec<Passage>) -> Result<(), TagError> {
        let (mut ruled, mut sentences) = (Vec::new(), Vec::new());
        for passage in &passages {
            let (mut labels, mut unruled) = (Vec::new(), Vec::new());
            for line in passage.words() {
                let form = &line.fields[passage.columns.form];
                if labels.push_mut(by_rule(form, line.role)).is_none() {
                    unruled.push(form.to_string());
                }
            }
            sentences.push(unruled);
            ruled.push(labels);
        }
        let n_best = NonZeroUsize::MIN.saturating_add(self.writer.detail.alternatives);
        let mut predicted = predict(self.system, &BlindText { sentences }, n_best)?.0.into_iter();
        for (passage, labels) in passages.into_iter().zip(ruled) {
            let of_word =
                |ruled: Option<Hypothesis>| ruled.map(|one| vec![one]).or_else(|| predicted.next());
            self.writer.write(
                name,
                passage,
                &Vec::from_iter(labels.into_iter().flat_map(of_word)),
            )?;
        }
        Ok(self.writer.out.flush()?)
    }
}

/// The task has no punctuation and no enclitics as words, so a system is not shown them.
fn by_rule(form: &str, role: Role) -> Option<Hypothesis> {
    if !form.contains(char::is_alphanumeric) {
        return Some(Hypothesis::certain(form, Upos::Punct));
    }
    let is_attached = role == Role::Attached || form.starts_with('-');
    let (lemma, tag) = match &*fold(form.trim_start_matches('-')) {
        // Alone, `que` and `ue` may be medieval spellings of `quae` and `uae`.
        "que" | "c" if is_attached => ("que", Upos::Cconj),
        "ue" if is_attached => ("ue", Upos::Cconj),
        "ne" if is_attached => ("ne", Upos::Part),
        "cum" if is_attached => ("cum", Upos::Adp),
        _ => return None,
    };
    Some(Hypothesis::certain(lemma, tag))
}
