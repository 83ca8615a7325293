//! CoNLL-U a sentence at a time, with all its comments and columns, to be changed and written back.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};
use std::mem;
use std::sync::Arc;

use super::layout::ColumnMap;
use super::parser::Parser;
use super::read::stray_control;
use super::{BLANK, ByTask, ConlluError, Document, Fault, MAX_LINE_BYTES};

/// The most lines of one passage, which is held whole. EvaLatin's longest sentence has 328 words,
/// and all its test texts together 81,773.
pub const MAX_PASSAGE_LINES: usize = 100_000;

/// The most bytes of one passage: so many lines, with a treebank's full annotation.
pub const MAX_PASSAGE_BYTES: usize = 32 << 20;

/// The names of a file's columns, and the positions, from 0, of those that tagging reads or writes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are the columns' names")]
pub struct Columns {
    pub form: usize,
    pub labels: ByTask<Option<usize>>,
    pub misc: Option<usize>,
    pub names: Arc<[String]>,
}

impl Columns {
    /// Those of plain CoNLL-U, which has ten.
    pub fn standard() -> Self {
        ColumnMap::standard().columns().expect("the standard has both labels")
    }
}

/// What a line of CoNLL-U is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word that starts its token.
    Word,
    /// A later word of a multiword token.
    Attached,
    /// A comment, a multiword token or an empty node.
    Other,
}

/// A line of CoNLL-U.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// What it is.
    pub role: Role,
    /// None of them is empty. A comment is one field.
    pub fields: Vec<Cow<'static, str>>,
}

impl Line {
    /// A comment, given with its `#`.
    pub fn comment(text: String) -> Self {
        Self { role: Role::Other, fields: vec![text.into()] }
    }

    /// Whether it is a comment.
    pub fn is_comment(&self) -> bool {
        self.fields.len() == 1
    }

    /// The value of a comment of the form `# key = value`.
    pub fn value_of(&self, key: &str) -> Option<&str> {
        let (name, value) = self.fields[0].strip_prefix('#')?.split_once('=')?;
        (self.is_comment() && name.trim() == key).then(|| value.trim())
    }
}

/// A sentence with the comments before it, or the comments after a file's last sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// Where its words have their fields.
    pub columns: Columns,
    /// Its lines.
    pub lines: Vec<Line>,
}

impl Passage {
    /// The lines of its words.
    pub fn words(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.role != Role::Other)
    }

    /// Writes its lines, and a blank one after any words.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for line in &self.lines {
            for (index, field) in line.fields.iter().enumerate() {
                out.write_all(field.as_bytes())?;
                out.write_all(if index + 1 < line.fields.len() { b"\t" } else { b"\n" })?;
            }
        }
        self.words().next().map_or(Ok(()), |_| writeln!(out))
    }
}

/// The passages of CoNLL-U in UTF-8. It forgives and refuses what [`Document::read`] does.
pub struct Passages<R> {
    input: R,
    parser: Parser,
    /// The start of the next passage, where no blank line came before it.
    ahead: Vec<Line>,
}

impl<R: BufRead> Passages<R> {
    /// Messages call the input `name`.
    pub fn new(name: &str, input: R) -> Self {
        Self { input, parser: Parser::new(name), ahead: Vec::new() }
    }

    fn read(&mut self) -> Result<Option<Passage>, Fault> {
        let mut lines = mem::take(&mut self.ahead);
        let mut columns = self.parser.layout.columns();
        let mut bytes = 0;
        // The parser's document serves only to see what each line adds.
        self.parser.document = Document::new(self.parser.document.name());
        while let Some(text) = self.read_line()? {
            bytes += text.len();
            let line = self.parse(&text)?;
            if self.parser.document.sentences().next().is_some() {
                if let Some(first_row) = line {
                    let last_row = lines.iter().rposition(|line| !line.is_comment());
                    self.ahead = lines.split_off(last_row.map_or(0, |last| last + 1));
                    self.ahead.push(first_row);
                }
                return Ok(Some(Passage { columns: columns?, lines }));
            }
            // A header after the last word is that of the next passage.
            if line.as_ref().is_some_and(|line| !line.is_comment()) {
                columns = self.parser.layout.columns();
            }
            lines.extend(line);
            if lines.len() > MAX_PASSAGE_LINES || bytes > MAX_PASSAGE_BYTES {
                return Err(Fault::PassageTooLong);
            }
        }
        self.parser.end_input()?;
        let columns = columns?;
        Ok((!lines.is_empty()).then_some(Passage { columns, lines }))
    }

    /// None for a blank line.
    fn parse(&mut self, text: &str) -> Result<Option<Line>, Fault> {
        let words_before = self.parser.document.words().len();
        let was_in_token = self.parser.is_inside_token();
        self.parser.read_line(text)?;
        let role = match self.parser.document.words().len() > words_before {
            true if was_in_token => Role::Attached,
            true => Role::Word,
            false => Role::Other,
        };
        Ok(match text.trim_start_matches('\u{feff}') {
            comment if comment.starts_with('#') => Some(Line::comment(comment.to_owned())),
            blank if blank.trim().is_empty() => None,
            row => Some(Line { role, fields: self.fields(row) }),
        })
    }

    fn read_line(&mut self) -> Result<Option<String>, Fault> {
        let mut bytes = Vec::new();
        if self.input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.parser.line += 1;
        while bytes.pop_if(|last| matches!(last, b'\n' | b'\r')).is_some() {}
        match String::from_utf8(bytes) {
            Ok(line) if line.len() as u64 > MAX_LINE_BYTES => Err(Fault::LineTooLong),
            Ok(line) => stray_control(&line).map_or(Ok(Some(line)), Err),
            Err(_) => Err(Fault::NotUtf8),
        }
    }

    /// At least as many as the file declares.
    fn fields(&self, row: &str) -> Vec<Cow<'static, str>> {
        let field = |text: &str| match text.trim() {
            "" | BLANK => Cow::Borrowed(BLANK),
            _ => Cow::Owned(text.to_owned()),
        };
        let mut fields: Vec<_> = row.trim_end().split('\t').map(field).collect();
        fields.resize(fields.len().max(self.parser.layout.width), BLANK.into());
        fields
    }
}

impl<R: BufRead> Iterator for Passages<R> {
    type Item = Result<Passage, ConlluError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map_err(|fault| self.parser.error(Some(self.parser.line), fault)).transpose()
    }
}
