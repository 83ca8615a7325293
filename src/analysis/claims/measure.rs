//! The figures that claims are about. Shares are in percent.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::judge::{Evidence, Lacking};
use crate::analysis::{Confusion, Judged};
use crate::corpus::{Task, Upos};
use crate::score::Accuracy;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Measure {
    // Of the training set.
    Sentences,
    Tokens,
    Forms,
    Hapaxes,
    Characters,
    LatinLetters,
    LowerCaseShare,
    MeanSentenceLength,
    ShareOfFormsUpTo(usize),
    ShareOfSentencesUpTo(usize),
    ShareOfTag(Upos),
    /// The words of the raw corpus behind a system's vectors.
    RawWords(String),
    // Of a split or a text.
    GoldCount {
        on: String,
        tag: Upos,
    },
    /// How often the gold tag is among a system's best `n`.
    TopAccuracy {
        system: String,
        on: String,
        n: usize,
    },
    /// The share of these (gold, given) confusions in all errors, or in those `among` some tags.
    ShareOfTagErrors {
        system: String,
        on: String,
        confusions: Vec<[Upos; 2]>,
        among: Option<Vec<Upos>>,
    },
    /// The share of these gold tags in the lemma errors, after leaving out those with the tags `beside`.
    ShareOfLemmaErrors {
        system: String,
        on: String,
        tags: Vec<Upos>,
        beside: Vec<Upos>,
    },
    /// The share of its errors that the first system loses to the second.
    ErrorReduction {
        systems: [String; 2],
        on: String,
        task: Task,
    },
    /// How far the errors are from a published matrix: the summed gaps, as a share of its errors.
    MatrixGap {
        system: String,
        on: String,
        columns: Vec<Upos>,
        rows: BTreeMap<Upos, Vec<u64>>,
    },
    /// How often a form gets a lemma: of all its words, or of those with the `gold` lemma.
    LemmaRate {
        system: String,
        on: String,
        form: String,
        lemma: String,
        gold: Option<String>,
    },
}

fn share(verdicts: impl Iterator<Item = bool>) -> Result<f64, Lacking> {
    ratio(verdicts.collect())
}

fn ratio(part: Accuracy) -> Result<f64, Lacking> {
    if part.total == 0 { Err(Lacking("no such words".into())) } else { Ok(part.percent()) }
}

impl Measure {
    pub(super) fn compute(&self, evidence: &Evidence) -> Result<f64, Lacking> {
        let Evidence { training, lexicon, test, .. } = evidence;
        let words = || training.iter().flatten();
        let characters = || words().flat_map(|word| word.form.chars());
        let latin = || characters().filter(char::is_ascii_alphabetic);
        let count = |count: usize| Ok(count as f64);
        let has_tag =
            |word: &Judged, tags: &[Upos]| tags.iter().any(|tag| tag.name() == word.gold.upos);
        match self {
            Self::Sentences => count(training.len()),
            Self::Tokens => count(words().count()),
            Self::Forms => count(lexicon.counts().count()),
            Self::Hapaxes => count(lexicon.counts().filter(|&(_, count)| count == 1).count()),
            Self::Characters => count(characters().collect::<BTreeSet<_>>().len()),
            Self::LatinLetters => count(latin().collect::<BTreeSet<_>>().len()),
            Self::LowerCaseShare => share(latin().map(|letter| letter.is_ascii_lowercase())),
            Self::MeanSentenceLength => Ok(words().count() as f64 / training.len() as f64),
            Self::ShareOfFormsUpTo(most) => {
                share(lexicon.counts().map(|(_, count)| count <= *most))
            }
            Self::ShareOfSentencesUpTo(most) => {
                share(training.iter().map(|sentence| sentence.len() <= *most))
            }
            Self::ShareOfTag(tag) => share(words().map(|word| word.upos == *tag)),
            Self::RawWords(system) => {
                let steps =
                    evidence.run(system)?.record.iter().flat_map(|record| &record.provenance.steps);
                count(
                    steps
                        .filter_map(|step| step.words)
                        .next()
                        .ok_or(Lacking(format!("{system} has no raw corpus")))?,
                )
            }
            Self::GoldCount { on, tag } => {
                let scope = test.scope(on)?;
                count(
                    test.texts(&scope)
                        .flat_map(|(_, gold)| gold.labels(Task::Pos))
                        .filter(|&gold| gold == tag.name())
                        .count(),
                )
            }
            Self::TopAccuracy { system, on, n } => {
                evidence.with_words(system, on, Task::Pos, |words| {
                    if words.iter().all(|word| word.hypotheses.len() < *n) {
                        return Err(Lacking(format!("{system} stores fewer than {n} tags a word")));
                    }
                    share(words.iter().map(|word| {
                        word.hypotheses.iter().take(*n).any(|hypothesis| word.accepts(hypothesis))
                    }))
                })
            }
            Self::ShareOfTagErrors { system, on, confusions, among } => {
                evidence.with_words(system, on, Task::Pos, |words| {
                    let matrix = Confusion::from_iter(words);
                    let counts = |tag: Option<Upos>| {
                        among
                            .as_ref()
                            .is_none_or(|among| tag.is_some_and(|tag| among.contains(&tag)))
                    };
                    ratio(Accuracy {
                        correct: confusions
                            .iter()
                            .map(|&[gold, given]| matrix.count(gold, given))
                            .sum(),
                        total: matrix.sum(|gold, given| {
                            Some(gold) != given && counts(Some(gold)) && counts(given)
                        }),
                    })
                })
            }
            Self::ShareOfLemmaErrors { system, on, tags, beside } => {
                evidence.with_words(system, on, Task::Lemma, |words| {
                    let errors =
                        words.iter().filter(|word| !word.is_right() && !has_tag(word, beside));
                    share(errors.map(|word| has_tag(word, tags)))
                })
            }
            Self::ErrorReduction { systems: [from, to], on, task } => {
                let errors =
                    |system| evidence.accuracy(system, on, *task).map(|accuracy| 100.0 - accuracy);
                Ok(100.0 * (1.0 - errors(to)? / errors(from)?))
            }
            Self::MatrixGap { system, on, columns, rows } => {
                evidence.with_words(system, on, Task::Pos, |words| {
                    let matrix = Confusion::from_iter(words);
                    let cells = rows.iter().flat_map(|(&gold, row)| {
                        columns
                            .iter()
                            .zip(row)
                            .map(move |(&given, &published)| (gold, given, published))
                    });
                    let gap = |(gold, given, published): (_, _, u64)| Accuracy {
                        correct: published.abs_diff(matrix.count(gold, given)),
                        total: published,
                    };
                    ratio(cells.filter(|(gold, given, _)| gold != given).map(gap).sum())
                })
            }
            Self::LemmaRate { system, on, form, lemma, gold } => {
                evidence.with_words(system, on, Task::Lemma, |words| {
                    let is_chosen = |word: &&Judged| {
                        word.gold.form == form
                            && gold.as_ref().is_none_or(|gold| gold == word.expected())
                    };
                    share(words.iter().filter(is_chosen).map(|word| word.given() == lemma))
                })
            }
        }
    }
}
