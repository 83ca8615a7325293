//! Tells swapped lemma and tag columns, which are refused, from another tagset, which is read.

use super::fault::opening;
use super::{BLANK, Document, Upos, Word};

/// A lemma shares this many first letters with its form, as a rule. A tag does so only by chance.
const STEM_LETTERS: usize = 2;

/// What the column of tags has held so far.
#[derive(Default)]
pub(super) struct TagColumn {
    labelled: usize,
    /// The words whose lemma and tag seem to have changed places.
    swapped: usize,
    /// The line of the first of them, and its supposed tag.
    first_swapped: Option<(u32, String)>,
}

impl TagColumn {
    #[inline]
    pub(super) fn count_ud_tag(&mut self) {
        self.labelled += 1;
    }

    /// Counts a word whose tag is not one of UD's.
    pub(super) fn count_other(&mut self, word: Word<'_>) {
        self.labelled += 1;
        let shared_letters = |label: &str| {
            let pairs = word.form.chars().zip(label.chars());
            pairs.take_while(|(a, b)| a.to_lowercase().eq(b.to_lowercase())).count()
        };
        let in_tag = shared_letters(word.upos());
        let tag_is_a_lemma = in_tag >= STEM_LETTERS && in_tag > shared_letters(word.lemma());
        let lemma_is_a_tag = Upos::from_name(&word.lemma().to_ascii_uppercase()).is_some();
        if tag_is_a_lemma || lemma_is_a_tag {
            self.swapped += 1;
            self.first_swapped.get_or_insert_with(|| (word.line, opening(word.upos())));
        }
    }

    /// The first line that shows swapped columns, and what it has for a tag. A majority decides,
    /// because a few Latin lemmas (`num`, `X`) look like tags.
    pub(super) fn swap(&self) -> Option<&(u32, String)> {
        self.first_swapped.as_ref().filter(|_| 2 * self.swapped > self.labelled)
    }
}

impl Document {
    /// Whether most of its tags are not those of Universal Dependencies.
    pub fn has_other_tagset(&self) -> bool {
        let tags = || self.words().map(|word| word.upos()).filter(|&tag| tag != BLANK);
        2 * tags().filter(|tag| Upos::from_name(tag).is_none()).count() > tags().count()
    }
}
