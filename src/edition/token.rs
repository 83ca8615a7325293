//! The tokens and sentences of an edition.

use std::ops::Range;
use std::sync::Arc;

/// What stands between two tokens, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    /// A tab, or several spaces.
    Wide,
    Line,
}

/// A word or a punctuation mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditionToken {
    /// As it was typed, without a hyphen at a line's end, and in NFC.
    pub form: String,
    /// Its characters in the file, counted from 0.
    pub offsets: Range<u64>,
    /// The same range in bytes of the UTF-8 that was read. It runs from the token's first character
    /// to its last, and so includes any markup between them. A token from an entity, or from an
    /// attribute such as `expan`, covers all that it replaces. Several tokens may then share a range.
    pub bytes: Range<u64>,
    /// The place of its first letter in the work, if the file says.
    pub citation: Option<Arc<str>>,
    /// What stands before it.
    pub(super) gap: Gap,
    /// Whether it is passed over if its paragraph turns out to be in another language.
    pub(super) is_language_doubtful: bool,
}

impl EditionToken {
    pub(super) fn is_word(&self) -> bool {
        self.form.contains(char::is_alphabetic)
    }

    /// Whether it starts with a digit, and has no letter but perhaps one at its end, as in `12a`.
    pub(super) fn is_number(&self) -> bool {
        let digits = self.form.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(&self.form);
        digits.starts_with(char::is_numeric) && !digits.contains(char::is_alphabetic)
    }

    pub(super) fn is_stop(&self) -> bool {
        matches!(&*self.form, "." | "?" | "!")
    }

    pub(super) fn has_capital(&self) -> bool {
        self.form.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_uppercase)
    }

    pub(super) fn is_lower_case(&self) -> bool {
        self.is_word() && !self.has_capital()
    }
}

/// The tokens of a sentence. One of them is a word or a number, unless the whole input has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// Its tokens.
    pub tokens: Vec<EditionToken>,
    /// Whether it is the first of a paragraph.
    pub starts_paragraph: bool,
}

impl Sentence {
    /// Whether another token follows the one at an index without a space.
    pub fn is_joined(&self, index: usize) -> bool {
        self.tokens.get(index + 1).is_some_and(|next| next.gap == Gap::None)
    }
}
