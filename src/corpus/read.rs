//! The CoNLL-U reader. It forgives what has one possible meaning and refuses the rest.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2};

use super::{BLANK, ConlluError, Document, Fault, Quirk, Quirks, Upos, Word, is_space_separator};

/// The longest line that is read. EvaLatin's longest has about 2 kB.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

/// The largest file that is read: some 12 million words. EvaLatin's largest has about 2 MB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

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

/// Which columns hold ID, FORM, LEMMA and UPOS, and how many there are in all.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    wanted: [Option<usize>; 4],
    width: usize,
}

impl Layout {
    const STANDARD: Self = Self { wanted: [Some(0), Some(1), Some(2), Some(3)], width: 10 };

    /// The layout that a CoNLL-U Plus header declares.
    fn declared(names: &str) -> Result<Self, Fault> {
        let column = |wanted| names.split_whitespace().position(|name| name == wanted);
        let required = |name| column(name).map(Some).ok_or(Fault::MissingColumn(name));
        Ok(Self {
            wanted: [required("ID")?, required("FORM")?, column("LEMMA"), column("UPOS")],
            width: names.split_whitespace().count(),
        })
    }

    /// The wanted fields of a line, and how many fields it has.
    fn split<'a>(&self, line: &'a str) -> Result<([&'a str; 4], usize), Fault> {
        let found = 1 + memchr_iter(b'\t', line.as_bytes()).count();
        let needed = 1 + self.wanted.into_iter().flatten().max().unwrap_or(0);
        let too_few = found < needed;
        let overflows = found > self.width
            && line.split('\t').skip(self.width).any(|extra| !extra.trim().is_empty());
        if found == 1 || (too_few && line.trim().contains(' ')) {
            return Err(Fault::NoTabs(opening(line)));
        }
        if too_few || overflows {
            return Err(Fault::ColumnCount { found, expected: self.width });
        }
        let (mut fields, mut start) = ([BLANK; 4], 0);
        // Fields are a few bytes long, too short for `str::split` to repay its set-up.
        for (column, field) in line.as_bytes().split(|&byte| byte == b'\t').take(needed).enumerate()
        {
            if let Some(slot) = self.wanted.iter().position(|&wanted| wanted == Some(column)) {
                fields[slot] = &line[start..start + field.len()];
            }
            start += field.len() + 1;
        }
        Ok((fields, found))
    }
}

struct Parser {
    document: Document,
    quirks: Quirks,
    layout: Layout,
    is_rearranged: bool,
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
            layout: Layout::STANDARD,
            is_rearranged: false,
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
        let mut input = BufReader::with_capacity(1 << 16, decoded);
        let (mut bytes, mut total) = (Vec::new(), 0);
        loop {
            bytes.clear();
            let length = input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)?;
            if length == 0 {
                break;
            }
            self.line += 1;
            total += length as u64;
            if total > MAX_FILE_BYTES {
                return Err(Fault::FileTooLarge);
            }
            if length as u64 > MAX_LINE_BYTES {
                return Err(Fault::LineTooLong);
            }
            self.read_line(str::from_utf8(&bytes).map_err(|_| Fault::NotUtf8)?)?;
        }
        if self.in_sentence() {
            self.note(Quirk::NoFinalBlankLine);
            self.end_sentence()?;
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str) -> Result<(), Fault> {
        let mut line = line.trim_end_matches(['\r', '\n']);
        // Files joined with `cat` keep their marks in the middle.
        if let Some(rest) = line.strip_prefix('\u{feff}') {
            self.note(Quirk::ByteOrderMark);
            line = rest;
        }
        if memchr2(b'\0', b'\r', line.as_bytes()).is_some() {
            Err(if line.contains('\0') { Fault::NulBytes } else { Fault::CarriageReturn })
        } else if let Some(comment) = line.strip_prefix('#') {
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
            self.is_rearranged = self.layout != Layout::STANDARD;
        }
        Ok(())
    }

    fn read_columns(&mut self, line: &str) -> Result<(), Fault> {
        let ([id, form, lemma, upos], width) = self.layout.split(line)?;
        if width != Layout::STANDARD.width || self.is_rearranged {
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
            let column = self.layout.wanted[3].map_or(0, |index| index + 1);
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

/// As much of a text as a message should quote.
fn opening(text: &str) -> String {
    text.chars().take(40).collect()
}
