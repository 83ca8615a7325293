//! The meaning of CoNLL-U's lines. The parser forgives what has one possible meaning and refuses the rest.

use super::fault::opening;
use super::layout::ColumnMap;
use super::tag_column::TagColumn;
use super::{
    BLANK, ByTask, ConlluError, Document, Fault, Quirk, Quirks, Syntax, Task, Upos, Word,
    is_space_separator,
};

pub(super) struct Parser {
    pub(super) document: Document,
    pub(super) quirks: Quirks,
    pub(super) layout: ColumnMap,
    /// The number of the line that is being read.
    pub(super) line: u32,
    /// The ID of the sentence's latest word; 0 between sentences.
    last_id: u32,
    /// The last ID that the sentence's latest multiword token covers.
    multiword_end: u32,
    /// And the first.
    multiword_start: u32,
    /// How many columns the latest word had.
    last_width: Option<usize>,
    /// The line of a comment after the latest word. Only the next line tells whose comment it is.
    open_comment: Option<u32>,
    tags: TagColumn,
}

impl Parser {
    pub(super) fn new(name: &str) -> Self {
        Self {
            document: Document::new(name),
            quirks: Quirks::default(),
            layout: ColumnMap::standard(),
            line: 0,
            last_id: 0,
            multiword_end: 0,
            multiword_start: 0,
            last_width: None,
            open_comment: None,
            tags: TagColumn::default(),
        }
    }

    #[inline]
    pub(super) fn read_line(&mut self, mut line: &str) -> Result<(), Fault> {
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
            self.open_comment.get_or_insert(self.line);
        }
        if let Some((key, names)) = comment.split_once('=')
            && key.trim() == "global.columns"
        {
            self.layout = ColumnMap::declared(names)?;
        }
        Ok(())
    }

    fn read_columns(&mut self, line: &str) -> Result<(), Fault> {
        let ([id, form, labels @ .., xpos, head, relation], width) = self.layout.split(line)?;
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
        if first == 1 && self.last_id > 0 {
            self.open_comment = None;
            self.end_sentence()?;
            self.note(Quirk::MissingBlankLine);
        }
        self.close_comment();
        let expected = self.last_id.saturating_add(1);
        let bad_range = last.is_some_and(|last| last < first || first <= self.multiword_end);
        if first != expected || bad_range {
            return Err(Fault::IdOutOfOrder { found: opening(id), expected });
        }
        if form.chars().all(is_space_separator) {
            return Err(Fault::EmptyForm);
        }
        if let Some(last) = last {
            self.multiword_start = first;
            self.multiword_end = last;
            self.document.push_multiword(form, (last - first) as usize + 1, self.line);
            return Ok(());
        }

        let mut word = Word { form, labels: ByTask::from_array(labels), line: self.line };
        // Trailing columns may be left off, but a short line with its tag one column early has
        // lost a column from the middle.
        if let Some(expected) = self.last_width.replace(width)
            && width < expected.min(self.layout.width)
            && word.upos() == BLANK
            && Upos::from_name(word.lemma()).is_some()
        {
            return Err(Fault::ColumnCount { found: width, expected });
        }
        word.labels.values_mut().for_each(|label| *label = self.label(label));
        word.labels[Task::Pos] = self.tag(word);
        self.last_id = first;
        self.document.push_word(word);
        let syntax = Syntax {
            xpos: trimmed(xpos),
            head: trimmed(head).parse().ok(),
            relation: self.label(relation),
        };
        self.document.set_last_syntax(syntax);
        Ok(())
    }

    #[inline]
    fn label<'a>(&mut self, field: &'a str) -> &'a str {
        let label = trimmed(field);
        if !is_unpadded(field) && field.trim().len() != field.len() {
            self.note(Quirk::PaddedLabel);
        }
        label
    }

    fn tag<'a>(&mut self, word: Word<'a>) -> &'a str {
        let label = word.upos();
        if label == BLANK {
            return label;
        }
        let tag = Upos::from_name(label).or_else(|| {
            Upos::from_name(&label.to_ascii_uppercase()).inspect(|_| self.note(Quirk::TagCase))
        });
        match tag {
            Some(_) => self.tags.count_ud_tag(),
            None => self.tags.count_other(word),
        }
        tag.map_or(label, |tag| tag.name())
    }

    /// Whether the next word continues a multiword token.
    pub(super) fn is_inside_token(&self) -> bool {
        (self.multiword_start..self.multiword_end).contains(&self.last_id)
    }

    fn in_sentence(&self) -> bool {
        self.last_id > 0 || self.multiword_end > 0
    }

    /// Notes a comment that has turned out to stand inside its sentence.
    #[inline]
    fn close_comment(&mut self) {
        if let Some(line) = self.open_comment.take() {
            self.quirks.record(Quirk::CommentInSentence, line);
        }
    }

    fn end_sentence(&mut self) -> Result<(), Fault> {
        self.close_comment();
        if self.multiword_end > self.last_id {
            return Err(Fault::UnfinishedMultiword(self.last_id.saturating_add(1)));
        }
        if self.in_sentence() {
            self.document.end_sentence();
        } else {
            self.note(Quirk::ExtraBlankLine);
        }
        self.last_id = 0;
        self.multiword_end = 0;
        Ok(())
    }

    /// Ends the last sentence.
    pub(super) fn end_input(&mut self) -> Result<(), Fault> {
        if self.in_sentence() {
            self.note(Quirk::NoFinalBlankLine);
            self.end_sentence()?;
        }
        Ok(())
    }

    /// The fault that shows only in the file as a whole, if it has one.
    pub(super) fn overall_fault(&self) -> Option<ConlluError> {
        if self.document.words().len() == 0 {
            return Some(self.error(None, Fault::Empty));
        }
        let (line, found) = self.tags.swap()?;
        let fault = Fault::NoTags { column: self.layout.tag_column(), found: found.clone() };
        Some(self.error(Some(*line), fault))
    }

    /// Gets back in step after a faulty line, and keeps its form if it starts like a word.
    pub(super) fn resume_after(&mut self, line: &str) {
        self.document.close_multiword();
        self.multiword_end = 0;
        let mut fields = line.split_whitespace();
        let word = fields.next().and_then(|id| id.parse::<u32>().ok()).zip(fields.next());
        if self.last_id > 0 && (line.trim().is_empty() || matches!(word, Some((1, _)))) {
            self.document.end_sentence();
            self.last_id = 0;
        }
        if let Some((id, form)) = word {
            self.last_id = id.max(1);
            self.document.push_word(Word::blind(form, self.line));
        }
    }

    fn note(&mut self, quirk: Quirk) {
        self.quirks.record(quirk, self.line);
    }

    pub(super) fn error(&self, line: Option<u32>, fault: Fault) -> ConlluError {
        let after_a_word = self.document.words().len() > 0;
        ConlluError { file: self.document.name().to_owned(), line, fault, after_a_word }
    }
}

/// A field without the space around it. An empty one is blank.
#[inline]
fn trimmed(field: &str) -> &str {
    if is_unpadded(field) {
        return field;
    }
    Some(field.trim()).filter(|label| !label.is_empty()).unwrap_or(BLANK)
}

/// Whether a field starts and ends with printable ASCII, as nearly all do. This is much quicker than trimming.
#[inline]
fn is_unpadded(field: &str) -> bool {
    matches!(field.as_bytes(), [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'])
}
