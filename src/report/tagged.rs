//! The start of a tagged text, for a look at it.

use super::{Cell, Table};
use crate::corpus::BLANK;
use crate::tag::{Detail, TaggedWord};

/// About a screen.
const SHOWN_WORDS: usize = 50;

/// The first words of some sentences, with a note if there are more.
pub fn tagged(name: &str, sentences: &[Vec<TaggedWord>], detail: Detail) -> Table {
    let has_alternatives = detail.alternatives > 0;
    let mut headings = vec!["Sentence", "ID", "Form", "Lemma", "UPOS"];
    let has_features = sentences.iter().flatten().any(|word| word.feats != BLANK);
    headings.extend(has_features.then_some("Features"));
    headings.extend(detail.confidence.then_some("Confidence"));
    headings.extend(has_alternatives.then_some("Alternatives"));
    let row = |sentence, id, word: &TaggedWord| {
        let mut row = vec![Cell::Count(sentence), Cell::Count(id)];
        row.extend([&word.form, &word.lemma, &word.upos].map(Cell::text));
        row.extend(has_features.then(|| Cell::text(&word.feats)));
        row.extend(word.confidence.map(Cell::Precise));
        let others = word.alternatives.iter().map(|(lemma, upos, p)| format!("{lemma}/{upos}/{p}"));
        row.extend(has_alternatives.then(|| Cell::text(Vec::from_iter(others).join(", "))));
        row
    };
    let rows = (1..).zip(sentences).flat_map(|(sentence, words)| {
        (1..).zip(words).map(move |(id, word)| row(sentence, id, word))
    });
    let table = Table::new(format!("Lemmas and tags of {name}"), &headings, rows.take(SHOWN_WORDS));
    match sentences.iter().map(Vec::len).sum() {
        0..=SHOWN_WORDS => table,
        words => table.with_note(format!("These are the first {SHOWN_WORDS} of {words} words.")),
    }
}
