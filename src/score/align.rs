//! Pairs the words of two tokenisations of one text, by the rules of the CoNLL 2018 shared task.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::ScoreError;
use super::surface::{Extent, MAX_MULTIWORD_SPAN, Span, Surface};

/// Calls `pair` with the gold and system index of each aligned word, in order.
pub(super) fn align(
    gold: &Surface,
    system: &Surface,
    mut pair: impl FnMut(usize, usize),
) -> Result<(), ScoreError> {
    let mut g = 0;
    let mut s = 0;
    while let (Some(gold_word), Some(system_word)) = (gold.words.get(g), system.words.get(s)) {
        if gold_word.in_multiword || system_word.in_multiword {
            let (golds, systems) = multiword_span(&gold.words, &system.words, g, s);
            if golds.len().max(systems.len()) > MAX_MULTIWORD_SPAN {
                let file = system.document.name().to_owned();
                let line = system.document.word(s).line;
                return Err(ScoreError::SpanTooLong { file, line });
            }
            let common =
                common_subsequence(&folded(gold, golds.clone()), &folded(system, systems.clone()));
            common.into_iter().for_each(|(g, s)| pair(golds.start + g, systems.start + s));
            g = golds.end;
            s = systems.end;
        } else if gold_word.span == system_word.span {
            pair(g, s);
            g += 1;
            s += 1;
        } else if gold_word.span.start <= system_word.span.start {
            g += 1;
        } else {
            s += 1;
        }
    }
    Ok(())
}

/// How many spans two ordered lists share.
pub(super) fn common_spans(
    gold: impl Iterator<Item = Span>,
    system: impl Iterator<Item = Span>,
) -> u64 {
    let mut system = system.peekable();
    let is_shared = |span: &Span| {
        while system.next_if(|other| other.start < span.start).is_some() {}
        system.peek() == Some(span)
    };
    gold.filter(is_shared).count() as u64
}

/// Grows a span from the multiword token at `g` or `s` until no multiword token sticks out of it.
fn multiword_span(
    gold: &[Extent],
    system: &[Extent],
    mut g: usize,
    mut s: usize,
) -> (Range<usize>, Range<usize>) {
    let starts_before =
        |word: Extent, seed: Extent| !word.in_multiword && word.span.start < seed.span.start;
    let mut end;
    if gold[g].in_multiword {
        end = gold[g].span.end;
        s += usize::from(starts_before(system[s], gold[g]));
    } else {
        end = system[s].span.end;
        g += usize::from(starts_before(gold[g], system[s]));
    }
    let first_gold = g;
    let first_system = s;
    let is_inside = |word: &Extent, end| {
        if word.in_multiword { word.span.start < end } else { word.span.end <= end }
    };
    while gold.get(g).into_iter().chain(system.get(s)).any(|word| is_inside(word, end)) {
        let gold_is_next = gold.get(g).is_some_and(|word| {
            system.get(s).is_none_or(|other| word.span.start <= other.span.start)
        });
        let (words, index) = if gold_is_next { (gold, &mut g) } else { (system, &mut s) };
        if words[*index].in_multiword {
            end = end.max(words[*index].span.end);
        }
        *index += 1;
    }
    (first_gold..g, first_system..s)
}

fn folded(surface: &Surface, words: Range<usize>) -> Vec<String> {
    let fold = |index: usize| {
        let form = match surface.words[index] {
            Extent { in_multiword: true, .. } => surface.document.word(index).form,
            Extent { span, .. } => &surface.characters[span.start as usize..span.end as usize],
        };
        form.to_lowercase().nfd().collect()
    };
    words.map(fold).collect()
}

/// The index pairs of a longest common subsequence. On a tie, the gold side gives way first.
fn common_subsequence(gold: &[String], system: &[String]) -> Vec<(usize, usize)> {
    // longest[g][s] is the answer's length for gold[g..] and system[s..].
    let mut longest = vec![vec![0_u16; system.len() + 1]; gold.len() + 1];
    for g in (0..gold.len()).rev() {
        for s in (0..system.len()).rev() {
            longest[g][s] = match gold[g] == system[s] {
                true => longest[g + 1][s + 1] + 1,
                false => longest[g + 1][s].max(longest[g][s + 1]),
            };
        }
    }
    let mut pairs = Vec::new();
    let mut g = 0;
    let mut s = 0;
    while g < gold.len() && s < system.len() {
        if gold[g] == system[s] {
            pairs.push((g, s));
            g += 1;
            s += 1;
        } else if longest[g][s] == longest[g + 1][s] {
            g += 1;
        } else {
            s += 1;
        }
    }
    pairs
}
