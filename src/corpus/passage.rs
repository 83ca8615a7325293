//! CoNLL-U a sentence at a time, with all its comments and columns, to be changed and written back.

use std::borrow::Cow;
use std::fmt;
use std::io::{BufRead, Read};

use super::parser::Parser;
use super::read::stray_control;
use super::{BLANK, ConlluError, Document, Fault, MAX_LINE_BYTES};

/// The positions, from 0, of the columns that tagging reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are the columns' names")]
pub struct Columns {
    pub form: usize,
    pub lemma: usize,
    pub upos: usize,
    pub misc: Option<usize>,
}

impl Columns {
    /// Those of plain CoNLL-U, which has ten.
    pub const STANDARD: Self = Self { form: 1, lemma: 2, upos: 3, misc: Some(9) };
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
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.lines {
            writeln!(f, "{}", line.fields.join("\t"))?;
        }
        self.words().next().map_or(Ok(()), |_| writeln!(f))
    }
}

/// The passages of CoNLL-U in UTF-8. It forgives and refuses what [`Document::read`] does.
pub struct Passages<R> {
    input: R,
    parser: Parser,
}

impl<R: BufRead> Passages<R> {
    /// Messages call the input `name`.
    pub fn new(name: &str, input: R) -> Self {
        Self { input, parser: Parser::new(name) }
    }

    fn read(&mut self) -> Result<Option<Passage>, Fault> {
        let mut lines = Vec::new();
        self.parser.document = Document::new(self.parser.document.name());
        while self.parser.document.sentences().next().is_none() {
            let Some(line) = self.read_line()? else {
                self.parser.end_input()?;
                break;
            };
            let (words, was_in_token) =
                (self.parser.document.words().len(), self.parser.is_inside_token());
            self.parser.read_line(&line)?;
            let role = match self.parser.document.words().len() > words {
                true if was_in_token => Role::Attached,
                true => Role::Word,
                false => Role::Other,
            };
            match line.trim_start_matches('\u{feff}') {
                comment if comment.starts_with('#') => {
                    lines.push(Line { role, fields: vec![comment.to_owned().into()] })
                }
                blank if blank.trim().is_empty() => {}
                row => lines.push(Line { role, fields: self.fields(row) }),
            }
        }
        let columns = self.parser.layout.columns()?;
        Ok((!lines.is_empty()).then_some(Passage { columns, lines }))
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
