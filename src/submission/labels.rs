//! The lines of a predictions file; `docs/submissions.md` describes them.
//!
//! A lemma is stored as an edit of its form. That keeps the texts out of the repository, and most
//! words take one of a few edits, which compress well.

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
    let encode_one = |Hypothesis { labels, probability }: &Hypothesis| {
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

/// None if the line is malformed, or does not fit the form.
pub(super) fn decode(form: &str, line: &str) -> Option<Vec<Hypothesis>> {
    fn optional<T>(field: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Option<T>> {
        if field == BLANK { Some(None) } else { parse(field).map(Some) }
    }
    let decode_one = |hypothesis: &str| {
        let mut fields = hypothesis.splitn(3, ' ');
        let mut tag = fields.next()?.splitn(2, WITH_FEATURES);
        let upos = optional(tag.next()?, Upos::from_name)?;
        let features =
            tag.next().map(|all| percent_decode_str(all).decode_utf8()).transpose().ok()?;
        let probability = optional(fields.next()?, |digits| digits.parse().ok().map(Probability))?;
        let lemma = optional(fields.next()?, |edit| apply(form, edit))?;
        Some(Hypothesis { labels: labels(lemma, upos, features.as_deref()), probability })
    };
    line.split('\t').map(decode_one).collect()
}

fn labels(lemma: Option<String>, upos: Option<Upos>, features: Option<&str>) -> Labels {
    let mut labels = match (lemma, upos) {
        (Some(lemma), Some(upos)) => Labels::new(lemma, upos),
        (Some(lemma), None) => Labels::default().with(Task::Lemma, &lemma),
        (None, upos) => upos.map(Labels::from).unwrap_or_default(),
    };
    labels.set(Task::Feats, features);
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
    let (cut, marked) = edit.split_at(edit.find([AS_WRITTEN, LOWERED])?);
    let kept = form.chars().count().checked_sub(cut.parse().ok()?)?;
    let stem =
        if marked.starts_with(LOWERED) { form.to_ascii_lowercase() } else { form.to_owned() };
    Some(stem.chars().take(kept).chain(marked.chars().skip(1)).collect())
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
        };
        let hypotheses =
            [hypothesis("lego", Upos::Verb, 9000), hypothesis("Legit", Upos::Propn, 12)];
        assert_eq!(encode("Legit", &hypotheses), "VERB 9000 2-o\tPROPN 12 0+");
    }

    #[test]
    fn an_edit_that_cuts_more_than_the_form_is_refused() {
        assert_eq!(decode("et", "CCONJ _ 3+"), None);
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
        });
        proptest::collection::vec(one, 1..4)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn edits_rebuild_every_lemma(form in "[aAbéÉ_ +-]{1,6}", hypotheses in hypotheses()) {
            prop_assert_eq!(decode(&form, &encode(&form, &hypotheses)), Some(hypotheses));
        }
    }
}
