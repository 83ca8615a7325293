//! Tagged words as values, which every format but CoNLL-U is written from.

use std::borrow::Cow;
use std::mem;

use super::Detail;
use super::sentence::{Annotation, InputSentence, Source};
use crate::corpus::{BLANK, Line, Passage, Role, Task, features};
use crate::submission::{Hypothesis, Probability};

// The keys in MISC, as other tools of Universal Dependencies write them.
pub(super) const CITATION: &str = "Ref=";
pub(super) const OFFSETS: &str = "TokenRange=";

/// A bar separates the items of MISC, so UD writes one inside a value like this.
const ESCAPED_BAR: &str = "\\p";

/// A word with its best labels, as they are written.
#[derive(Clone, Debug, PartialEq)]
pub struct TaggedWord {
    /// Its form.
    pub form: String,
    /// Its lemma.
    pub lemma: String,
    /// Its tag.
    pub upos: String,
    /// Its features, or `_`.
    pub feats: String,
    /// The probability of its lemma and tag together, if [`Detail::confidence`] asks for it.
    pub confidence: Option<f64>,
    /// The lemma, tag and probability of each other analysis, the likeliest first.
    pub alternatives: Vec<(String, String, f64)>,
    /// The probability of its features given that lemma and tag, if [`Detail::confidence`] asks for it.
    pub feats_confidence: Option<f64>,
    /// Other features for that lemma and tag, each with its probability given them, the likeliest first.
    pub feats_alternatives: Vec<(String, f64)>,
    /// Whether the model made its lemma up, since none of the model's sources has it.
    pub is_guessed: bool,
    /// Its place in the work, such as `1.9`, if the input gives one.
    pub citation: Option<String>,
    /// Where its token starts and ends in the input, in characters. The end is exclusive.
    pub offsets: Option<(u64, u64)>,
    /// The enclitic that it ends in.
    pub enclitic: Option<&'static str>,
}

/// A word as the input has it.
struct InputWord<'a> {
    form: &'a str,
    citation: Option<Cow<'a, str>>,
    offsets: Option<(u64, u64)>,
}

impl InputSentence {
    /// The words of a labelled sentence. Both words of a split token have its citation and offsets.
    pub(super) fn tagged_words(&self, detail: Detail) -> Vec<TaggedWord> {
        let input = match &self.source {
            Source::Edition { sentence, .. } => {
                Vec::from_iter(sentence.tokens.iter().map(|token| InputWord {
                    form: &token.form,
                    citation: token.citation.as_deref().map(Cow::Borrowed),
                    offsets: Some((token.offsets.start, token.offsets.end)),
                }))
            }
            Source::Conllu(passage) => conllu_words(passage),
        };
        let mut words = Vec::with_capacity(input.len());
        for (word, annotation) in input.iter().zip(&self.annotations) {
            let tagged = |form: &str, annotation: &Annotation| TaggedWord {
                form: form.to_owned(),
                lemma: annotation.label(Task::Lemma).to_owned(),
                upos: annotation.label(Task::Pos).to_owned(),
                feats: annotation.label(Task::Feats).to_owned(),
                confidence: detail.confidence.then(|| probability(&annotation.hypotheses[0])),
                alternatives: alternatives(&annotation.hypotheses),
                feats_confidence: annotation.feats_confidence().filter(|_| detail.confidence),
                feats_alternatives: annotation.feats_alternatives(detail.alternatives),
                is_guessed: annotation.is_guessed(),
                citation: word.citation.as_deref().map(String::from),
                offsets: word.offsets,
                enclitic: annotation.enclitic.map(|enclitic| enclitic.spelling()),
            };
            match &annotation.split {
                Some(split) => words.extend([
                    tagged(&split.host, annotation),
                    tagged(&split.enclitic, &split.of_enclitic),
                ]),
                None => words.push(tagged(word.form, annotation)),
            }
        }
        words
    }
}

/// The words of a CoNLL-U input, with the citations and offsets that its MISC column gives.
fn conllu_words(passage: &Passage) -> Vec<InputWord<'_>> {
    let mut words = Vec::with_capacity(passage.lines.len());
    // The line of a multiword token holds the citation and the offsets for all its words.
    let mut token: Option<&Line> = None;
    let mut is_token_new = false;
    for line in passage.lines.iter().filter(|line| !line.is_comment()) {
        if line.role == Role::Other {
            token = line.fields[0].contains('-').then_some(line);
            is_token_new = true;
            continue;
        }
        if !mem::take(&mut is_token_new) && line.role == Role::Word {
            token = None;
        }
        let misc = |key| {
            let column = passage.columns.misc?;
            let lines = [Some(line), token].into_iter().flatten();
            let mut items = lines.flat_map(|line| line.fields[column].split('|'));
            items.find_map(|item| item.strip_prefix(key))
        };
        words.push(InputWord {
            form: &line.fields[passage.columns.form],
            citation: misc(CITATION).map(|citation| citation.replace(ESCAPED_BAR, "|").into()),
            offsets: misc(OFFSETS).and_then(parse_offsets),
        });
    }
    words
}

fn parse_offsets(range: &str) -> Option<(u64, u64)> {
    let (start, end) = range.split_once(':')?;
    start.parse().ok().zip(end.parse().ok())
}

/// A value as MISC can hold it.
pub(super) fn escape_bars(value: &str) -> String {
    value.replace('|', ESCAPED_BAR)
}

/// The lemma, tag and probability of each hypothesis after the best.
pub(super) fn alternatives(hypotheses: &[Hypothesis]) -> Vec<(String, String, f64)> {
    let values = |one: &Hypothesis| {
        (one.label(Task::Lemma).to_owned(), one.label(Task::Pos).to_owned(), probability(one))
    };
    hypotheses[1..].iter().map(values).collect()
}

/// Alternatives as one field: `sum/AUX/0.24,edo/VERB/0.01`.
pub(super) fn listed(alternatives: &[(String, String, f64)]) -> String {
    let one = |(lemma, upos, probability): &(String, String, f64)| {
        format!("{lemma}/{upos}/{probability}")
    };
    Vec::from_iter(alternatives.iter().map(one)).join(",")
}

/// Other features as one field, each by how it differs from the best: `Case:Dat/0.31,Case:Nom+Number:Plur/0.02`.
/// A feature that it lacks has the value `_`. MISC has no place for `=` and `|` inside a value.
pub(super) fn listed_features(best: &str, alternatives: &[(String, f64)]) -> String {
    let one = |(other, probability): &(String, f64)| {
        let changed =
            features::items(other).filter(|&item| features::items(best).all(|it| it != item));
        let names = features::items(best).map(|item| features::split(item).0);
        let lacking = names.filter(|name| features::value(other, name).is_none());
        let differences = changed.map(features::split).chain(lacking.map(|name| (name, BLANK)));
        let differences =
            differences.map(|(name, value)| format!("{name}:{}", value.replace(',', ";")));
        format!("{}/{probability}", Vec::from_iter(differences).join("+"))
    };
    Vec::from_iter(alternatives.iter().map(one)).join(",")
}

pub(super) fn probability(hypothesis: &Hypothesis) -> f64 {
    hypothesis.probability.unwrap_or(Probability::CERTAIN).get()
}
