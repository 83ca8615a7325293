//! Reads, labels and writes in batches: [`Tagger::tag_all`].

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{mem, thread};

use super::conllu::refers_to_ids;
use super::output::Writer;
use super::pool::{Worker, WorkerPool};
use super::sentence::{InputSentence, Source};
use super::{
    Detail, Enclitics, InputFormat, MAX_ALTERNATIVES, Style, TagError, TagFormat, TaggedWord,
    input, labelling,
};
use crate::corpus::Columns;
use crate::edition::{Layout, NameTest, Reader};
use crate::storage::FileError;
use crate::system::System;

/// The size of a batch: enough for a system to group sentences of similar length. It does not depend
/// on the number of threads, and so neither does the output.
const BATCH_LINES: usize = 16_000;

/// The most that one input should hold. Tagging streams, so this bounds time, at some hours, and
/// keeps line numbers within 32 bits.
pub const MAX_TAGGED_BYTES: u64 = 4000 << 20;

/// Labels inputs with a system, and writes them one after another.
pub struct Tagger<'a, W> {
    systems: Vec<Worker<'a>>,
    reader: Reader<'a>,
    style: Style,
    writer: Writer<W>,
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
            sentences: 0,
        }
    }

    /// Works on one more thread for each of these copies of its system.
    pub fn with_copies<S: System + Send>(mut self, copies: &'a mut [S]) -> Self {
        self.systems.extend(copies.iter_mut().map(|copy| copy as Worker));
        self
    }

    /// Sets the conventions, the handling of enclitics, and which labels of CoNLL-U are kept.
    pub fn in_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Uses `is_name` to decide whether a capital after an abbreviation starts a sentence.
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
        self.writer.merger.columns = Some(Columns::standard());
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
        let Self { systems, reader, style, writer, sentences } = self;
        let n_best =
            NonZeroUsize::MIN.saturating_add(writer.detail.alternatives.min(MAX_ALTERNATIVES));
        let job = |system: &mut dyn System, batch: &mut [InputSentence]| {
            labelling::label(system, batch, n_best, *style)
        };
        let systems = Vec::from_iter(systems.iter_mut().map(|system| &mut **system as Worker));
        thread::scope(|scope| {
            let mut queue = BatchQueue {
                pool: WorkerPool::new(systems, &job, scope),
                writer,
                batch: Vec::new(),
                lines: 0,
                batch_lines: if reader.is_typed { 1 } else { BATCH_LINES },
                has_failed: false,
            };
            let read = |input: Result<(String, _), FileError>| {
                let (name, input) = input?;
                let file: Arc<str> = name.as_str().into();
                let before = *sentences;
                input::read(&name, input, (format, *reader), before, |source| {
                    if style.enclitics == Enclitics::Split
                        && matches!(&source, Source::Conllu(passage) if refers_to_ids(passage))
                    {
                        return Err(TagError::HasTree(name.clone()));
                    }
                    *sentences += u64::from(source.has_words());
                    let file = Arc::clone(&file);
                    queue.add(InputSentence { file, source, annotations: Vec::new() })
                })?;
                Ok(*sentences - before)
            };
            let counts = inputs.into_iter().map(read).collect();
            // After a fault in an input, the sentences before the fault are still written.
            if queue.has_failed { counts } else { queue.drain().and(counts) }
        })
    }
}

/// Gathers sentences into batches, has the pool label them, and passes them to the writer in order.
struct BatchQueue<'a, 'pool, W> {
    pool: WorkerPool<'pool>,
    writer: &'a mut Writer<W>,
    /// The sentences that have not gone to the pool yet.
    batch: Vec<InputSentence>,
    /// How many lines those sentences have.
    lines: usize,
    batch_lines: usize,
    /// Whether labelling or writing has failed. No later sentence may then be written.
    has_failed: bool,
}

impl<W: Write> BatchQueue<'_, '_, W> {
    fn add(&mut self, sentence: InputSentence) -> Result<(), TagError> {
        self.lines += self.batch.push_mut(sentence).source.lines();
        if self.lines < self.batch_lines {
            return Ok(());
        }
        self.submit().inspect_err(|_| self.has_failed = true)
    }

    fn submit(&mut self) -> Result<(), TagError> {
        self.lines = 0;
        let labelled = self.pool.submit(mem::take(&mut self.batch));
        labelled.map_or(Ok(()), |batch| self.write(batch?))
    }

    fn drain(mut self) -> Result<(), TagError> {
        self.submit()?;
        while let Some(batch) = self.pool.oldest() {
            self.write(batch?)?;
        }
        Ok(())
    }

    fn write(&mut self, batch: Vec<InputSentence>) -> Result<(), TagError> {
        let written = batch.into_iter().try_for_each(|sentence| self.writer.write(sentence));
        self.writer.out.flush()?;
        written
    }
}
