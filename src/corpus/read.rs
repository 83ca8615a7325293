//! The CoNLL-U reader. It forgives what has one possible meaning and refuses the rest.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2};

use super::fault::opening;
use super::layout::Layout;
use super::{BLANK, ConlluError, Document, Fault, Quirk, Quirks, Upos, Word, is_space_separator};

/// The longest line that is read. EvaLatin's longest has about 2 kB.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

/// The largest file that is read: some 12 million words. EvaLatin's largest has about 2 MB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Input is read in blocks of this size, and then on to the end of a line.
const BLOCK_BYTES: u64 = 1 << 16;

impl Document {
    /// Reads a CoNLL-U file.
    pub fn open(path: &Path) -> Result<(Self, Quirks), ConlluError> {
        let name = path.display().to_string();
        let open = || {
            let file = File::open(path)?;
            match file.metadata()? {
                metadata if metadata.is_dir() => Err(Fault::Folder),
                metadata if metadata.len() > MAX_FILE_BYTES => Err(Fault::FileTooLarge),
                _ => Ok(file),
            }
        };
        match open() {
            Ok(file) => Self::read(&name, file),
            Err(fault) => Err(Parser::new(&name).refuse(None, fault)),
        }
    }

    /// Reads CoNLL-U in UTF-8, or in UTF-16 with a byte-order mark. Messages call it `name`.
    pub fn read(name: &str, input: impl Read) -> Result<(Self, Quirks), ConlluError> {
        let mut parser = Parser::new(name);
        match parser.consume(input) {
            Ok(()) => parser.finish(),
            Err(fault @ (Fault::Io(_) | Fault::FileTooLarge)) => Err(parser.refuse(None, fault)),
            Err(fault) => Err(parser.refuse(Some(parser.line), fault)),
        }
    }
}

struct Parser {
    document: Document,
    quirks: Quirks,
    layout: Layout,
    line: u32,
    /// The ID of the sentence's latest word; 0 between sentences.
    last_id: u32,
    /// The last ID that the sentence's latest multiword token covers.
    multiword_end: u32,
    /// How many columns the latest word had.
    last_width: Option<usize>,
    tags: usize,
    non_tags: usize,
    first_non_tag: Option<(u32, String)>,
}

impl Parser {
    fn new(name: &str) -> Self {
        Self {
            document: Document::new(name),
            quirks: Quirks::default(),
            layout: Layout::standard(),
            line: 0,
            last_id: 0,
            multiword_end: 0,
            last_width: None,
            tags: 0,
            non_tags: 0,
            first_non_tag: None,
        }
    }

    fn consume(&mut self, input: impl Read) -> Result<(), Fault> {
        let mut input = BufReader::new(input);
        if Encoding::for_bom(input.fill_buf()?).is_some() {
            self.quirks.record(Quirk::ByteOrderMark, 1);
        }
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let mut input = BufReader::new(decoded);
        let (mut block, mut total) = (Vec::new(), 0);
        loop {
            block.clear();
            input.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)?;
            input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut block)?;
            total += block.len() as u64;
            if block.is_empty() {
                break;
            } else if total > MAX_FILE_BYTES {
                return Err(Fault::FileTooLarge);
            }
            self.read_block(&block)?;
        }
        if self.in_sentence() {
            self.note(Quirk::NoFinalBlankLine);
            self.end_sentence()?;
        }
        Ok(())
    }

    /// Reads whole lines. Checking a block is much faster than checking each of its lines.
    fn read_block(&mut self, block: &[u8]) -> Result<(), Fault> {
        let valid = str::from_utf8(block)
            .unwrap_or_else(|_| block.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let unterminated = (!block.ends_with(b"\n")).then_some(block.len());
        let has_controls = memchr2(b'\0', b'\r', block).is_some();
        let mut start = 0;
        for end in memchr_iter(b'\n', block).chain(unterminated) {
            self.line += 1;
            if (end - start) as u64 > MAX_LINE_BYTES {
                return Err(Fault::LineTooLong);
            }
            let Some(line) = valid.get(start..end) else { return Err(Fault::NotUtf8) };
            let line = line.trim_end_matches('\r');
            if has_controls && memchr2(b'\0', b'\r', line.as_bytes()).is_some() {
                return Err(if line.contains('\0') {
                    Fault::NulBytes
                } else {
                    Fault::CarriageReturn
                });
            }
            self.read_line(line)?;
            start = end + 1;
        }
        Ok(())
    }

    fn read_line(&mut self, mut line: &str) -> Result<(), Fault> {
        // Files joined with `cat` keep their marks in the middle.
        if let Some(rest) = line.strip_prefix('\u{feff}') {
            self.note(Quirk::ByteOrderMark);
            line = rest;
        }
        if let Some(comment) = line.strip_prefix('#') {
            self.read_comment(comment)
        } else if line.trim_start().is_empty() {
            if !line.is_empty() {
                self.note(Quirk::SpacesOnBlankLine);
            }
            self.end_sentence()
        } else {
            self.read_columns(line)
        }
    }

    fn read_comment(&mut self, comment: &str) -> Result<(), Fault> {
        if self.in_sentence() {
            self.note(Quirk::CommentInSentence);
        }
        if let Some((key, names)) = comment.split_once('=')
            && key.trim() == "global.columns"
        {
            self.layout = Layout::declared(names)?;
        }
        Ok(())
    }

    fn read_columns(&mut self, line: &str) -> Result<(), Fault> {
        let ([id, form, lemma, upos], width) = self.layout.split(line)?;
        if width != self.layout.width || !self.layout.is_standard {
            self.note(Quirk::ColumnLayout);
        }
        let number =
            |digits: &str| digits.trim().parse::<u32>().map_err(|_| Fault::BadId(opening(id)));
        let (first, last) = if let Ok(only) = id.parse() {
            (only, None)
        } else if let Some((first, last)) = id.split_once('-') {
            (number(first)?, Some(number(last)?))
        } else if let Some((word, node)) = id.split_once('.') {
            // An empty node is no part of the text.
            return number(word).and(number(node)).map(drop);
        } else {
            (number(id)?, None)
        };
        let expected = self.last_id + 1;
        let bad_range = last.is_some_and(|last| last < first || first <= self.multiword_end);
        if first != expected || bad_range {
            return Err(Fault::IdOutOfOrder { found: opening(id), expected });
        }
        if form.chars().all(is_space_separator) {
            return Err(Fault::EmptyForm);
        }
        if let Some(last) = last {
            self.multiword_end = last;
            self.document.push_multiword(form, (last - first) as usize + 1, self.line);
            return Ok(());
        }

        // Trailing columns may be left off, but a short line with its tag one column early has
        // lost a column from the middle.
        if let Some(expected) = self.last_width.replace(width)
            && width < expected.min(self.layout.width)
            && upos == BLANK
            && Upos::from_name(lemma).is_some()
        {
            return Err(Fault::ColumnCount { found: width, expected });
        }
        let (lemma, upos) = (self.label(lemma), self.tag(upos));
        self.last_id = first;
        self.document.push_word(Word { form, lemma, upos, line: self.line });
        Ok(())
    }

    fn label<'a>(&mut self, field: &'a str) -> &'a str {
        if let [b'!'..=b'~', .., b'!'..=b'~'] = field.as_bytes() {
            return field;
        }
        let label = field.trim();
        if label.len() != field.len() {
            self.note(Quirk::PaddedLabel);
        }
        if label.is_empty() { BLANK } else { label }
    }

    fn tag<'a>(&mut self, field: &'a str) -> &'a str {
        let label = self.label(field);
        if label == BLANK {
            return label;
        }
        let tag = Upos::from_name(label).or_else(|| {
            Upos::from_name(&label.to_ascii_uppercase()).inspect(|_| self.note(Quirk::TagCase))
        });
        match tag {
            Some(_) => self.tags += 1,
            None => {
                self.non_tags += 1;
                self.first_non_tag.get_or_insert_with(|| (self.line, opening(label)));
            }
        }
        tag.map_or(label, |tag| tag.name())
    }

    fn in_sentence(&self) -> bool {
        self.last_id > 0 || self.multiword_end > 0
    }

    fn end_sentence(&mut self) -> Result<(), Fault> {
        if self.multiword_end > self.last_id {
            return Err(Fault::UnfinishedMultiword(self.last_id + 1));
        }
        if self.in_sentence() {
            self.document.end_sentence();
        } else {
            self.note(Quirk::ExtraBlankLine);
        }
        (self.last_id, self.multiword_end) = (0, 0);
        Ok(())
    }

    fn finish(mut self) -> Result<(Document, Quirks), ConlluError> {
        if self.document.words().len() == 0 {
            return Err(self.refuse(None, Fault::Empty));
        }
        // A majority decides, because a few Latin lemmas (`num`, `X`) look like tags.
        if self.non_tags > self.tags
            && let Some((line, found)) = self.first_non_tag.take()
        {
            let column = self.layout.tag_column();
            return Err(self.refuse(Some(line), Fault::NoTags { column, found }));
        }
        Ok((self.document, self.quirks))
    }

    fn note(&mut self, quirk: Quirk) {
        self.quirks.record(quirk, self.line);
    }

    fn refuse(&self, line: Option<u32>, fault: Fault) -> ConlluError {
        let after_a_word = self.document.words().len() > 0;
        ConlluError { file: self.document.name().to_owned(), line, fault, after_a_word }
    }
}
