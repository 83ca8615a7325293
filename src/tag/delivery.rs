//! Passes labelled sentences to the right writer, and finds out what became of each input.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;

use super::output::Writer;
use super::sentence::InputSentence;
use super::tei::{TeiReport, TeiWriter};
use super::{OutputFile, TagError};
use crate::edition::Account;
use crate::storage::FileError;

/// What became of one input.
#[derive(Debug)]
pub struct InputOutcome {
    /// What messages call the input.
    pub name: String,
    /// What was tagged, or why the input could not be tagged to its end.
    pub result: Result<InputSummary, TagError>,
}

/// An input that was tagged to its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputSummary {
    /// How many sentences it had.
    pub sentences: u64,
    /// How much of its text was tagged, and how much was passed over and why.
    pub account: Account,
    /// The file that was written for it, if it has one of its own.
    pub output: Option<PathBuf>,
    /// What to know of the labels that were written into its TEI. All zero for other formats.
    pub tei: TeiReport,
}

/// News from [`Tagger::tag_each`](super::Tagger::tag_each), in the order of the inputs.
#[derive(Debug)]
pub enum Event<'a> {
    /// More sentences have been written.
    Advanced {
        /// How many tokens of all inputs have been written.
        tokens: u64,
        /// About how many bytes of the current input have been.
        position: u64,
    },
    /// The current input has ended, and the next becomes the current one.
    Ended(&'a InputOutcome),
}

/// The start or the end of an input, in the stream of sentences.
pub(super) enum Boundary {
    Start {
        name: String,
        output: Option<OutputFile>,
        /// Set if the output is TEI.
        tei: Option<Box<TeiWriter>>,
    },
    /// With what the reader has found, or its error.
    End(Box<Result<InputSummary, TagError>>),
}

/// Takes the sentences and the boundaries of all inputs in order. Its methods fail only if no later
/// input could be written either.
pub(super) struct Delivery<'a, W> {
    /// The writer of the inputs that have no file of their own.
    shared: &'a mut Writer<W>,
    report: &'a mut dyn FnMut(Event),
    current: CurrentInput,
    tokens: u64,
    pub(super) outcomes: Vec<InputOutcome>,
}

#[derive(Default)]
struct CurrentInput {
    name: String,
    position: u64,
    own_file: Option<(OutputFile, Writer<BufWriter<NamedTempFile>>)>,
    tei: Option<Box<TeiWriter>>,
    /// Whether it has failed, so that its remaining sentences are dropped.
    has_failed: bool,
    failure: Option<TagError>,
}

impl<'a, W: Write> Delivery<'a, W> {
    pub(super) fn new(shared: &'a mut Writer<W>, report: &'a mut dyn FnMut(Event)) -> Self {
        Self { shared, report, current: CurrentInput::default(), tokens: 0, outcomes: Vec::new() }
    }

    pub(super) fn pass(&mut self, boundary: Boundary) -> Result<(), TagError> {
        match boundary {
            Boundary::Start { name, output, tei } => {
                self.current = CurrentInput { name, tei, ..CurrentInput::default() };
                let started = output.map_or(Ok(()), |file| self.open(file));
                self.check(started)
            }
            Boundary::End(read) => self.end(*read),
        }
    }

    pub(super) fn write(&mut self, sentence: InputSentence) -> Result<(), TagError> {
        if self.current.has_failed {
            return Ok(());
        }
        self.tokens += sentence.annotations.len() as u64;
        self.current.position = sentence.source.position_after(self.current.position);
        if let Some(tei) = &mut self.current.tei {
            tei.add(&sentence);
        }
        let written = match &mut self.current.own_file {
            Some((file, writer)) => writer.write(sentence).map_err(|error| at_file(error, file)),
            None => self.shared.write(sentence),
        };
        self.check(written)
    }

    /// Sends what has been written on to the reader of the output, and reports the progress.
    pub(super) fn flush(&mut self) -> Result<(), TagError> {
        self.shared.out.flush()?;
        (self.report)(Event::Advanced { tokens: self.tokens, position: self.current.position });
        Ok(())
    }

    /// Takes the reason why the current input cannot be written, so that its reader can stop.
    pub(super) fn take_failure(&mut self) -> Option<TagError> {
        self.current.failure.take()
    }

    fn open(&mut self, file: OutputFile) -> Result<(), TagError> {
        let writer = self.shared.fresh(file.stage()?);
        self.current.own_file = Some((file, writer));
        Ok(())
    }

    fn end(&mut self, read: Result<InputSummary, TagError>) -> Result<(), TagError> {
        let CurrentInput { name, own_file, tei, failure, .. } = std::mem::take(&mut self.current);
        // A fault that the writer met lies earlier in the input than one that the reader met.
        let result = failure.map_or(read, Err).and_then(|mut summary| {
            let Some((file, mut writer)) = own_file else {
                summary.tei = write_tei(tei, &mut self.shared.out)?;
                return Ok(summary);
            };
            summary.tei = write_tei(tei, &mut writer.out).map_err(|error| at_file(error, &file))?;
            writer.finish().map_err(|cause| at_file(cause.into(), &file))?;
            file.publish(writer.out)?;
            Ok(InputSummary { output: Some(file.path().to_owned()), ..summary })
        });
        let result = match result {
            Err(error) if error.stops_all_inputs() => return Err(error),
            result => result,
        };
        // On a terminal, a note on the input then stands after its sentences.
        self.shared.out.flush()?;
        let outcome = InputOutcome { name, result };
        (self.report)(Event::Ended(&outcome));
        self.outcomes.push(outcome);
        Ok(())
    }

    /// Returns an error that stops all inputs, and keeps any other as the current input's.
    fn check(&mut self, result: Result<(), TagError>) -> Result<(), TagError> {
        match result {
            Err(error) if !error.stops_all_inputs() => {
                self.current.has_failed = true;
                self.current.failure = Some(error);
                Ok(())
            }
            other => other,
        }
    }
}

fn write_tei(writer: Option<Box<TeiWriter>>, out: impl Write) -> Result<TeiReport, TagError> {
    writer.map_or(Ok(TeiReport::default()), |writer| writer.finish(out))
}

/// A failure to write an input's own file names that file, and concerns no other input.
fn at_file(error: TagError, file: &OutputFile) -> TagError {
    match error {
        TagError::Output(cause) => FileError { path: file.path().to_owned(), cause }.into(),
        other => other,
    }
}
