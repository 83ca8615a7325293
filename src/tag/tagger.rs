//! Reads, labels and writes in batches: [`Tagger::tag_each`].

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread;

use super::conllu::refers_to_ids;
use super::delivery::{Boundary, Delivery};
use super::output::Writer;
use super::pool::{Worker, WorkerPool};
use super::queue::BatchQueue;
use super::sentence::{InputSentence, Source};
use super::tei::{TeiDocument, TeiWriter};
use super::{
    Detail, Enclitics, Event, InputFormat, InputOutcome, InputSummary, MAX_ALTERNATIVES,
    OutputFile, Style, TagError, TagFormat, TaggedWord, UserLexicon, input, labelling,
};
use crate::corpus::Columns;
use crate::edition::{FormTest, Layout, NameTest, Reader, Selection};
use crate::storage::FileError;
use crate::system::System;

/// The size of a batch: enough for a system to group sentences of similar length. It does not depend
/// on the number of threads, and so neither does the output.
const BATCH_LINES: usize = 16_000;

/// The most that one input should hold. Tagging streams, so this bounds time, at some hours, and
/// keeps line numbers within 32 bits.
pub const MAX_TAGGED_BYTES: u64 = 4000 << 20;

/// One input of [`Tagger::tag_each`].
#[derive(Debug)]
pub struct TagInput<R> {
    /// What messages and the output call it.
    pub name: String,
    /// Its bytes, or why it could not be opened.
    pub reader: Result<R, FileError>,
    /// The file for its result. Without one, the result goes to the tagger's own output.
    pub output: Option<OutputFile>,
}

/// The bytes of an input, as its output's format needs them.
enum Opened<R> {
    Stream(R),
    Tei(TeiDocument),
}

/// Labels inputs with a system, and writes them one after another.
pub struct Tagger<'a, W> {
    systems: Vec<Worker<'a>>,
    reader: Reader<'a>,
    style: Style,
    lexicon: Option<&'a UserLexicon>,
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
            lexicon: None,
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

    /// Gives the words that the user's lexicon lists its labels, and keeps its abbreviations whole.
    pub fn with_lexicon(self, lexicon: Option<&'a UserLexicon>) -> Self {
        Self { lexicon, ..self }
    }

    /// Sets which kinds of text are tagged beside an edition's main text.
    pub fn selecting(mut self, selection: Selection) -> Self {
        self.reader.selection = selection;
        self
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

    /// Ends the output, and returns the sentences that it has kept, each with its input's name.
    pub fn finish(mut self) -> Result<Vec<(String, Vec<TaggedWord>)>, TagError> {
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
        let input = TagInput { name: name.to_owned(), reader: Ok(input), output: None };
        let outcome = self.tag_each([input], format, |_| ())?.remove(0);
        Ok(outcome.result?.sentences)
    }

    /// Tags the inputs in turn, and returns what became of each. `report` hears of the progress.
    ///
    /// An input that fails does not stop the others. Its sentences before the fault stay in the
    /// tagger's own output, but an input's own file is written whole or not at all. The call fails
    /// only if the system or the tagger's own output does.
    pub fn tag_each(
        &mut self,
        inputs: impl IntoIterator<Item = TagInput<impl Read>>,
        format: InputFormat,
        mut report: impl FnMut(Event),
    ) -> Result<Vec<InputOutcome>, TagError> {
        let Self { systems, reader, style, lexicon, writer, sentences } = self;
        let empty = UserLexicon::default();
        let lexicon = lexicon.unwrap_or(&empty);
        let is_name = |word: &str| lexicon.is_name(word).then_some(true).or((reader.is_name)(word));
        let is_listed: FormTest = &|form| lexicon.lists(form);
        let is_listed = lexicon.has_punctuated_forms().then_some(is_listed);
        let reader = &Reader { is_name: &is_name, is_listed, ..*reader };
        let n_best =
            NonZeroUsize::MIN.saturating_add(writer.detail.alternatives.min(MAX_ALTERNATIVES));
        let job = |system: &mut dyn System, batch: &mut [InputSentence]| {
            labelling::label(system, batch, n_best, *style, lexicon)
        };
        let systems = Vec::from_iter(systems.iter_mut().map(|system| &mut **system as Worker));
        let batch_lines = if reader.is_typed { 1 } else { BATCH_LINES };
        let writes_tei = writer.format == TagFormat::Tei;
        thread::scope(|scope| {
            let pool = WorkerPool::new(systems, &job, scope);
            let mut queue = BatchQueue::new(pool, Delivery::new(writer, &mut report), batch_lines);
            for TagInput { name, reader: bytes, output } in inputs {
                // An input with a file of its own gets just what it would get alone: its sentences
                // are numbered from 1, and share no batch with another input's.
                let has_own_file = output.is_some();
                let sentences = if has_own_file { &mut 0 } else { &mut *sentences };
                let is_writable = output.as_ref().map_or(Ok(()), OutputFile::check);
                let opened = is_writable.and(bytes).map_err(TagError::from).and_then(|bytes| {
                    Ok(match writes_tei {
                        true => Opened::Tei(TeiDocument::read(&name, bytes, format)?),
                        false => Opened::Stream(bytes),
                    })
                });
                let output = output.filter(|_| opened.is_ok());
                let tei = match &opened {
                    Ok(Opened::Tei(document)) => {
                        Some(TeiWriter::new(document.clone(), style.keeps))
                    }
                    _ => None,
                };
                queue.mark(Boundary::Start {
                    name: name.clone(),
                    output,
                    tei: tei.map(Box::new),
                })?;
                let mut read = |bytes: &mut dyn Read, format| {
                    read_into(&mut queue, &name, bytes, (format, *reader), *style, sentences)
                };
                let read = opened.and_then(|opened| match opened {
                    Opened::Stream(mut bytes) => read(&mut bytes, format),
                    Opened::Tei(it) => read(&mut &it.bytes[..], InputFormat::Edition(Layout::Tei)),
                });
                match read {
                    Err(error) if error.stops_all_inputs() => return Err(error),
                    read => queue.mark(Boundary::End(Box::new(read)))?,
                }
                if has_own_file {
                    queue.end_batch()?;
                }
            }
            queue.finish()
        })
    }
}

/// Adds an input's sentences to the queue. `sentences` counts them, and numbers those of an edition.
fn read_into(
    queue: &mut BatchQueue<impl Write>,
    name: &str,
    bytes: impl Read,
    read_as: (InputFormat, Reader),
    style: Style,
    sentences: &mut u64,
) -> Result<InputSummary, TagError> {
    let file: Arc<str> = name.into();
    let before = *sentences;
    let account = input::read(name, bytes, read_as, before, |source| {
        if style.enclitics == Enclitics::Split
            && matches!(&source, Source::Conllu(passage) if refers_to_ids(passage))
        {
            return Err(TagError::HasTree(name.to_owned()));
        }
        *sentences += u64::from(source.has_words());
        queue.add(InputSentence { file: Arc::clone(&file), source, annotations: Vec::new() })
    })?;
    Ok(InputSummary { sentences: *sentences - before, account, ..InputSummary::default() })
}
