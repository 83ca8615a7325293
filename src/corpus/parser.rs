//! The meaning of CoNLL-U's lines. The parser forgives what has one possible meaning and refuses the rest.

use super::fault::opening;
use super::layout::Layout;
use super::{BLANK, ConlluError, Document, Fault, Quirk, Quirks, Upos, Word, is_space_separator};

pub(super) struct Parser {
    pub(super) document: Document,
    pub(super) quirks: Quirks,
    pub(super) layout: Layout,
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
    tags: usize,
    non_tags: usize,
    first_non_tag: Option<(u32, String)>,
}

impl Parser {
    pub(super) fn new(name: &str) -> Self {
        Self {
            document: Document::new(name),
            quirks: Quirks::default(),
            layout: Layout::standard(),
            line: 0,
            last_id: 0,
            multiword_end: 0,
            multiword_start: 0,
            last_width: None,
            tags: 0,
            non_tags: 0,
            first_non_tag: None,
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
        let expected = self.last_id.saturating_add(1);
        let bad_range = last.is_some_and(|last| last < first || first <= self.multiword_end);
        if first != expected || bad_range {
            return Err(Fault::IdOutOfOrder { found: opening(id), expected });
        }
        if form.chars().all(is_space_separator) {
            return Err(Fault::EmptyForm);
        }
        if let Some(last) = last {
            (self.multiword_start, self.multiword_end) = (first, last);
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

    /// Whether the next word continues a multiword token.
    pub(super) fn is_inside_token(&self) -> bool {
        (self.multiword_start..self.multiword_end).contains(&self.last_id)
    }

    fn in_sentence(&self) -> bool {
        self.last_id > 0 || self.multiword_end > 0
    }

    fn end_sentence(&mut self) -> Result<(), Fault> {
        if self.multiword_end > self.last_id {
            return Err(Fault::UnfinishedMultiword(self.last_id.saturating_add(1)));
        }
        if self.in_sentence() {
            self.document.end_sentence();
        } else {
            self.note(Quirk::ExtraBlankLine);
        }
        (self.last_id, self.multiword_end) = (0, 0);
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
        match &self.first_non_tag {
            _ if self.document.words().len() == 0 => Some(self.error(None, Fault::Empty)),
            // A majority decides, because a few Latin lemmas (`num`, `X`) look like tags.
            Some((line, found)) if self.non_tags > self.tags => {
                let fault =
                    Fault::NoTags { column: self.layout.tag_column(), found: found.clone() };
                Some(self.error(Some(*line), fault))
            }
            _ => None,
        }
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
            self.document.push_word(Word { form, lemma: BLANK, upos: BLANK, line: self.line });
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
