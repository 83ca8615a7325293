//! The words of a CoNLL-U file, held compactly. [`Document::open`] reads one.

use std::iter;
use std::ops::Range;

use enum_map::Enum;

use super::{ByTask, Syntax, SyntaxColumns, Task};

/// What CoNLL-U writes in a column that has no value.
pub const BLANK: &str = "_";

/// The forms, labels and dependency trees of a CoNLL-U file.
///
/// All strings share one buffer, which keeps a word under 40 bytes. Offsets are 32 bits wide;
/// [`MAX_FILE_BYTES`](super::MAX_FILE_BYTES) keeps them in range.
#[derive(Clone, Debug, Default)]
pub struct Document {
    name: String,
    strings: String,
    words: Vec<WordEntry>,
    multiwords: Vec<MultiwordEntry>,
    sentence_ends: Vec<u32>,
    syntax: SyntaxColumns,
}

#[derive(Clone, Debug)]
struct WordEntry {
    /// Where the form and each label start, and where the last ends.
    bounds: [u32; Task::LENGTH + 2],
    line: u32,
}

#[derive(Clone, Debug)]
struct MultiwordEntry {
    form: Range<usize>,
    words: Range<usize>,
    line: u32,
}

/// A syntactic word: a line whose ID is a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// The form, byte for byte.
    pub form: &'a str,
    /// Its label in each task, or [`BLANK`].
    pub labels: ByTask<&'a str>,
    /// The line of the file, from 1.
    pub line: u32,
}

impl<'a> Word<'a> {
    /// A word without labels.
    pub(super) fn blind(form: &'a str, line: u32) -> Self {
        Self { form, labels: ByTask::from_fn(|_| BLANK), line }
    }

    /// The word's label in one task.
    pub fn label(&self, task: Task) -> &'a str {
        self.labels[task]
    }

    /// The lemma, or [`BLANK`].
    pub fn lemma(&self) -> &'a str {
        self.labels[Task::Lemma]
    }

    /// The tag, or [`BLANK`]. A file may hold strings here that are no [`Upos`](super::Upos).
    pub fn upos(&self) -> &'a str {
        self.labels[Task::Pos]
    }
}

/// A piece of the running text: one word, or a multiword token such as `uirumque` over `uirum que`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The form, byte for byte.
    pub form: &'a str,
    /// The indices of its words in the document.
    pub words: Range<usize>,
    /// Whether it has a line of its own, with a range for its ID.
    pub is_multiword: bool,
    /// The line of the file, from 1.
    pub line: u32,
}

impl Document {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Makes room for the words of a file of this size. Growing step by step would copy a large
    /// document several times, whereas room that is never written to costs no memory.
    pub(super) fn reserve_for(&mut self, file_bytes: usize) {
        /// Few files have shorter lines on average.
        const LINE_BYTES: usize = 32;
        self.strings.reserve(file_bytes);
        self.words.reserve(file_bytes / LINE_BYTES);
        self.syntax.reserve(file_bytes / LINE_BYTES);
    }

    /// How messages name this document; usually its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All words, in order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = Word<'_>> {
        (0..self.words.len()).map(|index| self.word(index))
    }

    /// The word at an index, which must be in range.
    #[inline(always)]
    pub fn word(&self, index: usize) -> Word<'_> {
        let entry = &self.words[index];
        let field =
            |at: usize| &self.strings[entry.bounds[at] as usize..entry.bounds[at + 1] as usize];
        let labels = ByTask::from_array(std::array::from_fn(|task| field(1 + task)));
        Word { form: field(0), labels, line: entry.line }
    }

    /// The words' heads, relations and XPOS tags.
    #[inline]
    pub fn syntax(&self) -> &SyntaxColumns {
        &self.syntax
    }

    /// The word indices of each sentence.
    pub fn sentences(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.sentence_ends.iter().map(|&end| end as usize);
        iter::once(0).chain(ends.clone()).zip(ends).map(|(start, end)| start..end)
    }

    /// The tokens over a range of words that starts and ends at token boundaries.
    pub fn tokens(&self, words: Range<usize>) -> impl Iterator<Item = Token<'_>> {
        let first = self.multiwords.partition_point(|entry| entry.words.start < words.start);
        let mut multiwords = self.multiwords[first..].iter().peekable();
        let mut next = words.start;
        iter::from_fn(move || {
            if next >= words.end {
                return None;
            }
            let token = match multiwords.next_if(|entry| entry.words.start == next) {
                Some(entry) => Token {
                    form: &self.strings[entry.form.clone()],
                    words: entry.words.clone(),
                    is_multiword: true,
                    line: entry.line,
                },
                None => {
                    let Word { form, line, .. } = self.word(next);
                    Token { form, words: next..next + 1, is_multiword: false, line }
                }
            };
            next = token.words.end;
            Some(token)
        })
    }

    /// All tokens, in order.
    pub fn all_tokens(&self) -> impl Iterator<Item = Token<'_>> {
        self.tokens(0..self.words.len())
    }

    /// Each word's label in one task.
    pub fn labels(&self, task: Task) -> impl Iterator<Item = &str> {
        self.words().map(move |word| word.label(task))
    }

    /// Whether any word has a label in this task.
    pub fn has_labels(&self, task: Task) -> bool {
        self.labels(task).any(|label| label != BLANK)
    }

    /// A copy of some sentences, each given by its word indices. Words keep their line numbers.
    pub fn excerpt(&self, sentences: &[Range<usize>]) -> Self {
        let mut copy = self.copy(sentences.iter().cloned(), |index| Some(self.word(index)));
        for (new, old) in sentences.iter().cloned().flatten().enumerate() {
            copy.syntax.push(new, self.syntax.get(old));
        }
        copy
    }

    /// A copy with only the words that are marked, and no trees. A token or a sentence without any
    /// such word is left out.
    pub fn filtered(&self, is_kept: &[bool]) -> Self {
        self.copy(self.sentences(), |index| is_kept[index].then(|| self.word(index)))
    }

    /// A copy without trees, in which `label` gives the label for each word index and task.
    pub fn relabelled<'a>(&'a self, label: impl Fn(usize, Task) -> &'a str) -> Self {
        self.copy(self.sentences(), |index| {
            Some(Word { labels: ByTask::from_fn(|task| label(index, task)), ..self.word(index) })
        })
    }

    /// Whether it has labels in any but these tasks.
    pub fn has_labels_beyond(&self, tasks: &[Task]) -> bool {
        Task::ALL.into_iter().any(|task| !tasks.contains(&task) && self.has_labels(task))
    }

    /// A copy with only its labels in some tasks, and no trees.
    pub fn only(&self, tasks: &[Task]) -> Self {
        self.relabelled(
            |index, task| if tasks.contains(&task) { self.word(index).label(task) } else { BLANK },
        )
    }

    /// The same, with the trees of a document that has the same words.
    pub fn with_trees_of(self, other: &Self) -> Self {
        Self { syntax: other.syntax.clone(), ..self }
    }

    /// A copy with its XPOS tags, but no heads or relations: what a parser is given.
    pub fn without_trees(&self) -> Self {
        let mut syntax = SyntaxColumns::default();
        for word in 0..self.words.len() {
            syntax.push(word, Syntax { xpos: self.syntax.xpos(word), ..Syntax::BLANK });
        }
        Self { syntax, ..self.clone() }
    }

    /// The same annotation under the multiword tokens of `text`, if that has the very same words.
    pub fn with_tokens_of(&self, text: &Self) -> Option<Self> {
        let has_same_words = self.sentences().eq(text.sentences())
            && self.words().zip(text.words()).all(|(ours, theirs)| ours.form == theirs.form);
        has_same_words.then(|| {
            let copy = text.copy(text.sentences(), |index| Some(self.word(index)));
            Self { name: self.name.clone(), ..copy }.with_trees_of(self)
        })
    }

    fn copy<'a>(
        &self,
        sentences: impl Iterator<Item = Range<usize>>,
        word: impl Fn(usize) -> Option<Word<'a>>,
    ) -> Self {
        let mut copy = Self::new(&self.name);
        copy.strings.reserve(self.strings.len());
        copy.words.reserve(self.words.len());
        for sentence in sentences {
            let words_before = copy.words.len();
            for token in self.tokens(sentence) {
                if token.is_multiword {
                    copy.push_multiword(token.form, token.words.len(), token.line);
                }
                token.words.filter_map(&word).for_each(|word| copy.push_word(word));
                if token.is_multiword {
                    copy.close_multiword();
                }
            }
            if copy.words.len() > words_before {
                copy.end_sentence();
            }
        }
        copy
    }

    #[inline]
    pub(super) fn push_word(&mut self, word: Word<'_>) {
        let mut bounds = [self.strings.len() as u32; Task::LENGTH + 2];
        let mut append = |field: &str| {
            self.strings.push_str(field);
            self.strings.len() as u32
        };
        bounds[1] = append(word.form);
        for (end, label) in bounds[2..].iter_mut().zip(word.labels.as_array()) {
            *end = append(label);
        }
        self.words.push(WordEntry { bounds, line: word.line });
    }

    /// Sets the syntax of the latest word.
    #[inline]
    pub(super) fn set_last_syntax(&mut self, syntax: Syntax<'_>) {
        self.syntax.push(self.words.len() - 1, syntax);
    }

    /// Declares that the next `words` words form one token.
    pub(super) fn push_multiword(&mut self, form: &str, words: usize, line: u32) {
        let start = self.strings.len();
        self.strings.push_str(form);
        self.multiwords.push(MultiwordEntry {
            form: start..self.strings.len(),
            words: self.words.len()..self.words.len() + words,
            line,
        });
    }

    /// Shortens the last multiword token to the words that it has so far.
    pub(super) fn close_multiword(&mut self) {
        if let Some(last) = self.multiwords.last_mut() {
            last.words.end = last.words.end.min(self.words.len());
        }
        self.multiwords.pop_if(|last| last.words.is_empty());
    }

    pub(super) fn end_sentence(&mut self) {
        self.sentence_ends.push(self.words.len() as u32);
    }
}

/// Whether a character is in Unicode's category Zs, which scoring ignores in forms.
pub(crate) fn is_space_separator(c: char) -> bool {
    c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}')
}
