//! The lines of a predictions file; `docs/submissions.md` describes them.
//!
//! A lemma is stored as an edit of its form. That keeps the texts out of the repository, and most
//! words take one of a few edits, which compress well.

use std::num::NonZeroUsize;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Hypothesis, Probability};
use crate::corpus::{BLANK, Labels, Task, Upos};

/// Marks an edit of the form as it is written.
const AS_WRITTEN: char = '+';
/// Marks an edit of the form with A to Z in lower case. Unicode's case tables change; ASCII's do not.
const LOWERED: char = '-';

/// Stands between a tag and its features, which only format 2 has.
const WITH_FEATURES: char = ':';
const IN_FEATURES: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

pub(super) fn encode(form: &str, hypotheses: &[Hypothesis]) -> String {
    let encode_one = |Hypothesis { labels, probability, .. }: &Hypothesis| {
        // No format has a place for another task, so one that is added does not compile here.
        let [lemma, upos, features] = Task::ALL.map(|task| labels.get(task));
        let features = features.map(|all| utf8_percent_encode(all, IN_FEATURES));
        format!(
            "{}{} {} {}",
            upos.unwrap_or(BLANK),
            features.map(|all| format!("{WITH_FEATURES}{all}")).unwrap_or_default(),
            probability.map_or(BLANK.to_owned(), |probability| probability.0.to_string()),
            lemma.map_or(BLANK.to_owned(), |lemma| edit(form, lemma)),
        )
    };
    hypotheses.iter().map(encode_one).collect::<Vec<_>>().join("\t")
}

/// The first `n_best` hypotheses. None if one of those is malformed, or does not fit the form.
pub(super) fn decode(form: &str, line: &str, n_best: NonZeroUsize) -> Option<Vec<Hypothesis>> {
    let (first, mut rest) = cut(line, b'\t');
    let mut hypotheses = vec![decode_one(form, first)?];
    while let Some(others) = rest.filter(|_| hypotheses.len() < n_best.get()) {
        let (next, after) = cut(others, b'\t');
        hypotheses.push(decode_one(form, next)?);
        rest = after;
    }
    Some(hypotheses)
}

fn decode_one(form: &str, hypothesis: &str) -> Option<Hypothesis> {
    fn optional<T>(field: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Option<T>> {
        if field == BLANK { Some(None) } else { parse(field).map(Some) }
    }
    let (tag, rest) = cut(hypothesis, b' ');
    let (probability, lemma) = cut(rest?, b' ');
    let (upos, features) = cut(tag, WITH_FEATURES as u8);
    let upos = optional(upos, Upos::from_name)?;
    let features = features.map(|all| percent_decode_str(all).decode_utf8()).transpose().ok()?;
    let probability = optional(probability, |digits| digits.parse().ok().map(Probability))?;
    let lemma = optional(lemma?, |edit| apply(form, edit))?;
    Some(Hypothesis { labels: labels(lemma, upos, features.as_deref()), probability, doubts: None })
}

/// The text before the first `separator`, which is ASCII, and that after it. Fields are a few bytes
/// long, so `str::split_once` would spend most of its time setting up its search.
#[inline]
fn cut(text: &str, separator: u8) -> (&str, Option<&str>) {
    match text.bytes().position(|byte| byte == separator) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

fn labels(lemma: Option<String>, upos: Option<Upos>, features: Option<&str>) -> Labels {
    let mut labels = match (lemma, upos) {
        (Some(lemma), Some(upos)) => Labels::new(lemma, upos),
        (Some(lemma), None) => Labels::default().with(Task::Lemma, &lemma),
        (None, upos) => upos.map(Labels::from).unwrap_or_default(),
    };
    if features.is_some() {
        labels.set(Task::Feats, features);
    }
    labels
}

fn edit(form: &str, lemma: &str) -> String {
    let shared = |stem: &str| stem.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).count();
    let as_written = shared(form);
    let lowered = shared(&form.to_ascii_lowercase());
    let (mark, kept) =
        if lowered > as_written { (LOWERED, lowered) } else { (AS_WRITTEN, as_written) };
    let ending: String = lemma.chars().skip(kept).collect();
    format!("{}{mark}{ending}", form.chars().count() - kept)
}

fn apply(form: &str, edit: &str) -> Option<String> {
    let mark = edit.bytes().position(|byte| !byte.is_ascii_digit())?;
    let (cut, marked) = edit.split_at(mark);
    let ending = marked.strip_prefix([AS_WRITTEN, LOWERED])?;
    let mut stem = form.chars();
    for _ in 0..cut.parse::<usize>().ok()? {
        stem.next_back()?;
    }
    let mut lemma = String::with_capacity(stem.as_str().len() + ending.len());
    lemma.push_str(stem.as_str());
    if marked.starts_with(LOWERED) {
        lemma.make_ascii_lowercase();
    }
    lemma.push_str(ending);
    Some(lemma)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_line_holds_no_more_of_the_lemma_than_the_form_lacks() {
        let hypothesis = |lemma: &str, upos, probability| Hypothesis {
            labels: Labels::new(lemma, upos),
            probability: Some(Probability(probability)),
            doubts: None,
        };
        let hypotheses =
            [hypothesis("lego", Upos::Verb, 9000), hypothesis("Legit", Upos::Propn, 12)];
        assert_eq!(encode("Legit", &hypotheses), "VERB 9000 2-o\tPROPN 12 0+");
    }

    #[test]
    fn an_edit_that_cuts_more_than_the_form_is_refused() {
        assert_eq!(decode("et", "CCONJ _ 3+", NonZeroUsize::MAX), None);
    }

    fn hypotheses() -> impl Strategy<Value = Vec<Hypothesis>> {
        use proptest::option::of;
        let parts = (
            of("[aAbé_ +-]{1,5}"),
            of(proptest::sample::select(&Upos::ALL[..])),
            of(0..=10_000_u16),
            of("[C=|:% é_]{1,6}"),
        );
        let one = parts.prop_map(|(lemma, upos, p, features)| Hypothesis {
            labels: labels(lemma, upos, features.as_deref()),
            probability: p.map(Probability),
            doubts: None,
        });
        proptest::collection::vec(one, 1..4)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn edits_rebuild_every_lemma(form in "[aAbéÉ_ +-]{1,6}", hypotheses in hypotheses()) {
            let line = encode(&form, &hypotheses);
            prop_assert_eq!(&decode(&form, &line, NonZeroUsize::MIN).unwrap()[..], &hypotheses[..1]);
            prop_assert_eq!(decode(&form, &line, NonZeroUsize::MAX), Some(hypotheses));
        }
    }
}
