//! Reads, labels and writes in batches: [`Tagger::tag_all`].

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{mem, thread};

use super::crew::{Crew, Worker};
use super::merge::{Merger, NoRoom};
use super::output::Writer;
use super::splitting::refers_to_ids;
use super::unit::Unit;
use super::{
    Detail, Enclitics, InputFormat, MAX_ALTERNATIVES, Style, TagFormat, TaggedWord, input,
    labelling,
};
use crate::corpus::{Columns, ConlluError};
use crate::edition::{EditionError, Layout, NameTest, Reader};
use crate::storage::FileError;
use crate::system::{System, SystemError};

/// Enough for a system to batch sentences of like length. It does not depend on the number of
/// threads, and so neither does the output.
const LINES_AT_A_TIME: usize = 16_000;

/// The most that one input should hold. Tagging streams, so this bounds time, at some hours, and
/// keeps line numbers within 32 bits.
pub const MAX_TAGGED_BYTES: u64 = 4000 << 20;

/// Input that could not be tagged to its end. All sentences before the fault have been written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TagError {
    #[error("{name}: {cause}")]
    Edition { name: String, cause: EditionError },
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "{0} has no MISC column for confidences or alternatives; add one, or use `--format csv`"
    )]
    NoMisc(String),
    #[error(
        "{0} changes its columns, and the first have no room for the later ones; give its parts as separate files"
    )]
    OtherColumns(String),
    #[error(
        "{0} has a dependency tree or empty nodes, which splitting its words would break; leave out `--enclitics split`"
    )]
    HasTree(String),
    #[error(transparent)]
    System(#[from] SystemError),
    #[error("the output: {0}")]
    Output(#[from] io::Error),
}

/// Labels inputs with a system, and writes them one after another.
pub struct Tagger<'a, W> {
    systems: Vec<Worker<'a>>,
    reader: Reader<'a>,
    style: Style,
    writer: Writer<W>,
    merger: Merger,
    /// How many sentences it has read.
    sentences: u64,
}

impl<'a, W: Write> Tagger<'a, W> {
    /// A tagger that has written nothing yet.
    pub fn new(
        system: &'a mut (dyn System + Send),
        out: W,
        format: TagFormat,
        detail: Detail,
    ) -> Self {
        Self {
            systems: vec![system],
            reader: Reader::new(Layout::Text),
            style: Style::default(),
            writer: Writer::new(out, format, detail),
            merger: Merger::default(),
            sentences: 0,
        }
    }

    /// Works on one more thread for each of these copies of its system.
    pub fn with_copies<S: System + Send>(mut self, copies: &'a mut [S]) -> Self {
        self.systems.extend(copies.iter_mut().map(|copy| copy as Worker));
        self
    }

    /// Gives words and labels in a style.
    pub fn in_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Can tell a name after an abbreviation from the start of a sentence.
    pub fn knowing_names(mut self, is_name: NameTest<'a>) -> Self {
        self.reader.is_name = is_name;
        self
    }

    /// Answers each sentence as soon as it has been read, on one thread, which is slower.
    pub fn unbatched(mut self) -> Self {
        self.reader.is_typed = true;
        self.systems.truncate(1);
        self
    }

    /// Writes CoNLL-U in the ten standard columns, which have room for any input's, and not in
    /// those of the first input.
    pub fn in_standard_columns(mut self) -> Self {
        self.merger.columns = Some(Columns::standard());
        self
    }

    /// Keeps the words that it writes, for [`finish`](Self::finish) to return.
    pub fn keeping_words(mut self) -> Self {
        self.writer.kept = Some(Vec::new());
        self
    }

    /// Ends the output, and returns the sentences that it has kept.
    pub fn finish(mut self) -> Result<Vec<Vec<TaggedWord>>, TagError> {
        self.writer.finish()?;
        Ok(self.writer.kept.unwrap_or_default())
    }

    /// Tags one input, and returns how many sentences it had.
    pub fn tag(
        &mut self,
        name: &str,
        input: impl Read,
        format: InputFormat,
    ) -> Result<u64, TagError> {
        Ok(self.tag_all([Ok((name.to_owned(), input))], format)?[0])
    }

    /// Tags named inputs, and returns how many sentences each had. Short ones share batches.
    pub fn tag_all(
        &mut self,
        inputs: impl IntoIterator<Item = Result<(String, impl Read), FileError>>,
        format: InputFormat,
    ) -> Result<Vec<u64>, TagError> {
        let Self { systems, reader, style, writer, merger, sentences } = self;
        let n_best =
            NonZeroUsize::MIN.saturating_add(writer.detail.alternatives.min(MAX_ALTERNATIVES));
        let job = |system: &mut dyn System, units: &mut [Unit]| {
            labelling::label(system, units, n_best, *style)
        };
        let systems = Vec::from_iter(systems.iter_mut().map(|system| &mut **system as Worker));
        thread::scope(|scope| {
            let mut conveyor = Conveyor {
                crew: Crew::new(systems, &job, scope),
                writer,
                merger,
                waiting: Vec::new(),
                lines: 0,
                lines_at_a_time: if reader.is_typed { 1 } else { LINES_AT_A_TIME },
            };
            let read = |input: Result<(String, _), FileError>| {
                let (name, input) = input?;
                let file: Arc<str> = name.as_str().into();
                let before = *sentences;
                input::read(&name, input, (format, *reader), before, |unit| {
                    if style.enclitics == Enclitics::Split && refers_to_ids(&unit.passage) {
                        return Err(TagError::HasTree(name.clone()));
                    }
                    *sentences += u64::from(unit.passage.words().next().is_some());
                    conveyor.add(Unit { file: Arc::clone(&file), ..unit })
                })?;
                Ok(*sentences - before)
            };
            match inputs.into_iter().map(read).collect() {
                Err(error @ (TagError::Output(_) | TagError::System(_))) => Err(error),
                outcome => conveyor.drain().and(outcome),
            }
        })
    }
}

/// Takes sentences through the crew to the writer.
struct Conveyor<'a, 'crew, W> {
    crew: Crew<'crew>,
    writer: &'a mut Writer<W>,
    merger: &'a mut Merger,
    waiting: Vec<Unit>,
    /// How many lines those have.
    lines: usize,
    lines_at_a_time: usize,
}

impl<W: Write> Conveyor<'_, '_, W> {
    fn add(&mut self, mut unit: Unit) -> Result<(), TagError> {
        if self.writer.format == TagFormat::Conllu {
            let name = || unit.file.to_string();
            self.merger
                .admit(&mut unit.passage)
                .map_err(|NoRoom| TagError::OtherColumns(name()))?;
            if unit.passage.columns.misc.is_none() && self.writer.detail != Detail::default() {
                return Err(TagError::NoMisc(name()));
            }
        }
        self.lines += self.waiting.push_mut(unit).passage.lines.len();
        if self.lines >= self.lines_at_a_time { self.send() } else { Ok(()) }
    }

    fn send(&mut self) -> Result<(), TagError> {
        self.lines = 0;
        let labelled = self.crew.give(mem::take(&mut self.waiting));
        labelled.map_or(Ok(()), |units| self.write(units?))
    }

    fn drain(mut self) -> Result<(), TagError> {
        self.send()?;
        while let Some(units) = self.crew.oldest() {
            self.write(units?)?;
        }
        Ok(())
    }

    fn write(&mut self, units: Vec<Unit>) -> Result<(), TagError> {
        units.into_iter().try_for_each(|unit| self.writer.write(unit))?;
        Ok(self.writer.out.flush()?)
    }
}
