//! From bytes to lines: encodings, limits, and what happens after a fault.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2};

use super::parser::Parser;
use super::{ConlluError, Document, Fault, Quirk, Quirks};
use crate::storage::{Bounded, MAX_INPUT_BYTES, input_name, open_input, starts_as_zip};

/// The longest line that is read. EvaLatin's longest has about 2 kB.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

/// The largest file that is read, once it is unpacked and in UTF-8.
pub const MAX_FILE_BYTES: u64 = MAX_INPUT_BYTES;

/// Input is read in blocks of this size, which fit a core's cache, and then on to the end of a line.
const BLOCK_BYTES: u64 = 1 << 16;

/// Enough to tell a byte-order mark or a zip.
const MARK_BYTES: u64 = 4;

/// A salvage keeps no more faults than this, since a binary file has one on every line.
const MAX_FAULTS: usize = 10_000;

/// What could be read of a file, and all that is wrong with it.
#[derive(Debug)]
pub struct Salvage {
    /// The words. One from a faulty line has its form and no labels.
    pub document: Document,
    /// The harmless departures.
    pub quirks: Quirks,
    /// The faults, in the order of the file.
    pub faults: Vec<ConlluError>,
    /// Whether the file was read to its end.
    pub is_whole: bool,
}

impl Document {
    /// Reads a CoNLL-U file, which may be gzipped, or stdin for `-`.
    pub fn open(path: &Path) -> Result<(Self, Quirks), ConlluError> {
        let mut reader = Reader::new(&input_name(path), AfterFault::Stop);
        let bytes = path.metadata().map_or(0, |file| file.len().min(MAX_FILE_BYTES));
        reader.parser.document.reserve_for(bytes as usize);
        reader.run(open(path)).into_result()
    }

    /// Reads CoNLL-U in UTF-8, or in UTF-16 with a byte-order mark. Messages call it `name`.
    pub fn read(name: &str, input: impl Read) -> Result<(Self, Quirks), ConlluError> {
        Reader::new(name, AfterFault::Stop).run(Ok(input)).into_result()
    }

    /// Reads a file on past its faults. A faulty line's word has no labels, so it is never scored or learnt.
    pub fn salvage(path: &Path) -> Salvage {
        Reader::new(&input_name(path), AfterFault::Resume).run(open(path))
    }

    /// As [`salvage`](Self::salvage), from any input. Messages call it `name`.
    pub fn salvage_from(name: &str, input: impl Read) -> Salvage {
        Reader::new(name, AfterFault::Resume).run(Ok(input))
    }
}

impl Salvage {
    /// Whether the file looks like a README, a log or running text, and not like damaged CoNLL-U.
    pub fn is_other_kind_of_file(&self) -> bool {
        self.faults.first().is_some_and(ConlluError::is_other_kind_of_file)
    }

    fn into_result(self) -> Result<(Document, Quirks), ConlluError> {
        self.faults.into_iter().next().map_or(Ok((self.document, self.quirks)), Err)
    }
}

fn open(path: &Path) -> Result<impl Read, Fault> {
    open_input(path).map_err(|error| error.cause.into())
}

#[derive(Clone, Copy, PartialEq)]
enum AfterFault {
    Stop,
    Resume,
}

struct Reader {
    parser: Parser,
    after_fault: AfterFault,
    faults: Vec<ConlluError>,
}

impl Reader {
    fn new(name: &str, after_fault: AfterFault) -> Self {
        Self { parser: Parser::new(name), after_fault, faults: Vec::new() }
    }

    fn run(mut self, input: Result<impl Read, Fault>) -> Salvage {
        let outcome = input.and_then(|input| self.consume(input));
        let is_whole = outcome.is_ok();
        let Self { parser, mut faults, .. } = self;
        faults.extend(match outcome {
            Ok(()) => parser.overall_fault(),
            Err(fault @ (Fault::Io(_) | Fault::Folder | Fault::Zip | Fault::FileTooLarge(_))) => {
                Some(parser.error(None, fault))
            }
            Err(fault) => Some(parser.error(Some(parser.line), fault)),
        });
        // Unfinished, the document could lack the words of its last multiword token.
        let document =
            if is_whole { parser.document } else { Document::new(parser.document.name()) };
        Salvage { document, quirks: parser.quirks, faults, is_whole }
    }

    fn consume(&mut self, mut input: impl Read) -> Result<(), Fault> {
        let mut start = Vec::new();
        input.by_ref().take(MARK_BYTES).read_to_end(&mut start)?;
        if starts_as_zip(&start) {
            return Err(Fault::Zip);
        }
        if Encoding::for_bom(&start).is_some() {
            self.parser.quirks.record(Quirk::ByteOrderMark, 1);
        }
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(start.chain(input));
        let mut input = BufReader::new(Bounded::new(decoded, MAX_FILE_BYTES));
        let mut block = Vec::new();
        loop {
            block.clear();
            input.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)?;
            input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut block)?;
            if block.is_empty() {
                return self.parser.end_input().or_else(|fault| self.survive(fault, ""));
            }
            self.read_block(&block)?;
        }
    }

    /// Reads whole lines. Checking a block is much faster than checking each of its lines.
    fn read_block(&mut self, block: &[u8]) -> Result<(), Fault> {
        let text = str::from_utf8(block).ok();
        let has_controls = memchr2(b'\0', b'\r', block).is_some();
        let unterminated = (!block.ends_with(b"\n")).then_some(block.len());
        let mut start = 0;
        for end in memchr_iter(b'\n', block).chain(unterminated) {
            self.parser.line += 1;
            if (end - start) as u64 > MAX_LINE_BYTES {
                return Err(Fault::LineTooLong);
            }
            let decoded = match text {
                Some(text) => Cow::Borrowed(&text[start..end]),
                None => String::from_utf8_lossy(&block[start..end]),
            };
            let line = decoded.trim_end_matches('\r');
            let outcome = match &decoded {
                Cow::Owned(_) => Err(Fault::NotUtf8),
                _ if has_controls && let Some(fault) = stray_control(line) => Err(fault),
                _ => self.parser.read_line(line),
            };
            outcome.or_else(|fault| self.survive(fault, line))?;
            start = end + 1;
        }
        Ok(())
    }

    #[cold]
    fn survive(&mut self, fault: Fault, line: &str) -> Result<(), Fault> {
        if self.after_fault == AfterFault::Stop {
            return Err(fault);
        }
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(self.parser.error(Some(self.parser.line), fault));
        }
        self.parser.resume_after(line);
        Ok(())
    }
}

/// The fault of a line, less its ending, that holds a NUL or a carriage return.
pub(super) fn stray_control(line: &str) -> Option<Fault> {
    if line.contains('\0') {
        Some(Fault::NulBytes)
    } else {
        line.contains('\r').then_some(Fault::CarriageReturn)
    }
}
