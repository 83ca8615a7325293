//! Finds the test texts in a file by their content.

use std::collections::HashSet;

use super::surface::Surface;
use crate::corpus::Document;

/// Cuts a file into the gold texts that it holds, each with its index.
///
/// From where the file stops matching any text, the rest is paired with the most similar one, so
/// that scoring the two reports their first difference.
pub(super) fn divide(document: &Document, gold: &[Surface]) -> Vec<(usize, Document)> {
    let surface = Surface::of(document);
    let spans: Vec<_> = surface.sentences().collect();
    let sentences: Vec<_> = document.sentences().collect();
    let mut parts = Vec::new();
    let mut first = 0;
    while let Some(span) = spans.get(first) {
        let rest = &surface.characters[span.start as usize..];
        let sentences_if_whole = |text: &Surface| {
            let end = span.start as usize + text.characters.len();
            let last = spans.binary_search_by_key(&end, |span| span.end as usize).ok()?;
            rest.starts_with(&text.characters).then_some(last + 1)
        };
        let whole = gold
            .iter()
            .enumerate()
            .filter_map(|(index, text)| Some((sentences_if_whole(text)?, index)));
        let (end, index) =
            whole.max().unwrap_or_else(|| match (most_similar(rest, gold), parts.last()) {
                (Some(index), _) => (spans.len(), index),
                // What follows a text and resembles none is an addition to that text.
                (None, Some(_)) => {
                    let (index, added_to, _) = parts.pop().expect("the list has a last part");
                    first = added_to;
                    (spans.len(), index)
                }
                (None, None) => (spans.len(), 0),
            });
        parts.push((index, first, end));
        first = end;
    }
    parts
        .into_iter()
        .map(|(index, first, end)| (index, document.excerpt(&sentences[first..end])))
        .collect()
}

/// The text that shares most runs of characters with the opening of `characters`, if any does.
fn most_similar(characters: &str, gold: &[Surface]) -> Option<usize> {
    /// About two words, which unrelated texts seldom share.
    const RUN: usize = 12;
    /// About a page, which outweighs a few changed forms.
    const OPENING: usize = 2000;
    let opening: HashSet<_> = characters.as_bytes().windows(RUN).take(OPENING).collect();
    let similarity = |text: &Surface| {
        let runs = text.characters.as_bytes().windows(RUN).filter(|run| opening.contains(run));
        let prefix = text.characters.bytes().zip(characters.bytes()).take_while(|(a, b)| a == b);
        runs.collect::<HashSet<_>>().len() + prefix.take(OPENING).count()
    };
    let (best, index) = gold.iter().map(similarity).zip(0..).max()?;
    (best > 0).then_some(index)
}
