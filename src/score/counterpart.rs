//! Carries labels over from one tokenisation of a text to another.

use super::align::align;
use super::surface::{Span, Surface};
use super::{Mismatch, ScoreError};
use crate::corpus::Document;
use crate::text::Enclitic;

/// The word of a system's file that answers to a word of the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    /// The aligned word, by its index.
    Word(usize),
    /// No word aligns, because the system split an enclitic off the word at this index.
    Host(usize),
}

/// For each word of `reference`, its counterpart in another tokenisation of the same text.
pub fn counterparts(
    reference: &Document,
    system: &Document,
) -> Result<Vec<Option<Counterpart>>, ScoreError> {
    let ours = Surface::of(reference);
    let theirs = Surface::of(system);
    if let Some(mismatch) = Mismatch::between(&ours, &theirs) {
        return Err(mismatch.into());
    }
    let host = |span: Span| {
        let host = theirs.words.partition_point(|word| word.span.start < span.start);
        let [first, second] = theirs.words.get(host..)?.first_chunk()?;
        let is_enclitic = || Enclitic::of(system.word(host + 1).form).is_some();
        (first.span.start == span.start && second.span.end == span.end && is_enclitic())
            .then_some(Counterpart::Host(host))
    };
    let mut counterparts: Vec<_> = ours.words.iter().map(|word| host(word.span)).collect();
    align(&ours, &theirs, |word, aligned| counterparts[word] = Some(Counterpart::Word(aligned)))?;
    Ok(counterparts)
}
