//! The figures that claims are about. Shares are in percent.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use serde::Deserialize;

use super::comparison;
use super::finding::Lacking;
use super::selection::Selection;
use crate::analysis::{Confusion, Judged};
use crate::corpus::{Task, Upos};
use crate::score::{Accuracy, Spread};

/// A figure of one run's words.
type OfWords<'a> = &'a dyn Fn(Vec<Judged>) -> Result<f64, Lacking>;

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

impl Measure {
    /// The systems whose runs it needs.
    pub(super) fn systems(&self) -> &[String] {
        match self {
            Self::RawWords(system)
            | Self::TopAccuracy { system, .. }
            | Self::ShareOfTagErrors { system, .. }
            | Self::ShareOfLemmaErrors { system, .. }
            | Self::MatrixGap { system, .. }
            | Self::LemmaRate { system, .. } => slice::from_ref(system),
            Self::ErrorReduction { systems, .. } => systems,
            _ => &[],
        }
    }

    /// Whether it describes data, and not what a system made of it.
    pub(super) fn is_of_corpus(&self) -> bool {
        self.systems().is_empty() || matches!(self, Self::RawWords(_))
    }

    /// Its figure, or for a system's labels one for each seed. `stand_in` takes that system's place.
    pub(super) fn compute(
        &self,
        selection: &Selection,
        stand_in: Option<&str>,
    ) -> Result<Spread, Lacking> {
        let data = || selection.evidence.data();
        let sentences = || data().map(|data| &data.training);
        let words = || sentences().map(|sentences| sentences.iter().flatten());
        let counts = || data().map(|data| data.lexicon.counts().map(|(_, count)| count));
        let characters = || words().map(|words| words.flat_map(|word| word.form.chars()));
        let latin = || characters().map(|all| all.filter(char::is_ascii_alphabetic));
        let count = |count: usize| Ok(count as f64);
        let over_seeds = |system: &str, on: &str, task, measure: OfWords| {
            selection.over_seeds(stand_in.unwrap_or(system), on, task, measure)
        };
        let figure = match self {
            Self::Sentences => count(sentences()?.len()),
            Self::Tokens => count(words()?.count()),
            Self::Forms => count(counts()?.count()),
            Self::Hapaxes => count(counts()?.filter(|&count| count == 1).count()),
            Self::Characters => count(characters()?.collect::<BTreeSet<_>>().len()),
            Self::LatinLetters => count(latin()?.collect::<BTreeSet<_>>().len()),
            Self::LowerCaseShare => share(latin()?.map(|letter| letter.is_ascii_lowercase())),
            Self::MeanSentenceLength => Ok(words()?.count() as f64 / sentences()?.len() as f64),
            Self::ShareOfFormsUpTo(most) => share(counts()?.map(|count| count <= *most)),
            Self::ShareOfSentencesUpTo(most) => {
                share(sentences()?.iter().map(|sentence| sentence.len() <= *most))
            }
            Self::ShareOfTag(tag) => share(words()?.map(|word| word.upos() == *tag)),
            Self::RawWords(system) => {
                let steps = &selection.runs(system)?[0].record().provenance.steps;
                let words = steps.iter().find_map(|step| step.words);
                count(words.ok_or_else(|| Lacking::because(format!("{system} has no raw corpus")))?)
            }
            Self::GoldCount { on, tag } => {
                let test = data()?.test;
                let scope = test.scope(on)?;
                let tags = test.texts(&scope).flat_map(|(_, gold)| gold.labels(Task::Pos));
                count(tags.filter(|&gold| gold == tag.name()).count())
            }
            Self::ErrorReduction { systems, on, task } => {
                comparison::error_reduction(selection, systems, on, *task).map(|share| share.value)
            }
            Self::TopAccuracy { system, on, n } => {
                let measured = stand_in.unwrap_or(system);
                return over_seeds(system, on, Task::Pos, &|words| {
                    top_accuracy(measured, words, *n)
                });
            }
            Self::ShareOfTagErrors { system, on, confusions, among } => {
                return over_seeds(system, on, Task::Pos, &|words| {
                    share_of_tag_errors(&Confusion::from_iter(words), confusions, among.as_deref())
                });
            }
            Self::ShareOfLemmaErrors { system, on, tags, beside } => {
                return over_seeds(system, on, Task::Lemma, &|words| {
                    let errors =
                        words.iter().filter(|word| !word.is_right() && !has_tag(word, beside));
                    share(errors.map(|word| has_tag(word, tags)))
                });
            }
            Self::MatrixGap { system, on, columns, rows } => {
                return over_seeds(system, on, Task::Pos, &|words| {
                    matrix_gap(&Confusion::from_iter(words), columns, rows)
                });
            }
            Self::LemmaRate { system, on, form, lemma, gold } => {
                return over_seeds(system, on, Task::Lemma, &|words| {
                    let is_chosen = |word: &&Judged| {
                        word.gold.form == form
                            && gold.as_ref().is_none_or(|gold| gold == word.expected())
                    };
                    share(words.iter().filter(is_chosen).map(|word| word.given() == lemma))
                });
            }
        };
        Ok(Spread::of(&[figure?]).expect("there is a figure"))
    }
}

fn share(verdicts: impl Iterator<Item = bool>) -> Result<f64, Lacking> {
    ratio(verdicts.collect())
}

fn ratio(part: Accuracy) -> Result<f64, Lacking> {
    if part.total == 0 { Err(Lacking::because("no such words")) } else { Ok(part.percent()) }
}

fn has_tag(word: &Judged, tags: &[Upos]) -> bool {
    tags.iter().any(|tag| tag.name() == word.gold.upos())
}

fn top_accuracy(system: &str, words: Vec<Judged>, n: usize) -> Result<f64, Lacking> {
    if words.iter().all(|word| word.hypotheses.len() < n) {
        return Err(Lacking::because(format!("{system} stores fewer than {n} tags a word")));
    }
    share(words.iter().map(|word| word.hypotheses.iter().take(n).any(|one| word.accepts(one))))
}

fn share_of_tag_errors(
    matrix: &Confusion,
    confusions: &[[Upos; 2]],
    among: Option<&[Upos]>,
) -> Result<f64, Lacking> {
    let counts =
        |tag: Option<Upos>| among.is_none_or(|among| tag.is_some_and(|tag| among.contains(&tag)));
    ratio(Accuracy {
        correct: confusions.iter().map(|&[gold, given]| matrix.count(gold, given)).sum(),
        total: matrix.sum(|gold, given| Some(gold) != given && counts(Some(gold)) && counts(given)),
    })
}

fn matrix_gap(
    matrix: &Confusion,
    columns: &[Upos],
    rows: &BTreeMap<Upos, Vec<u64>>,
) -> Result<f64, Lacking> {
    let mut gap = Accuracy::default();
    for (&gold, row) in rows {
        for (&given, &published) in columns.iter().zip(row).filter(|(given, _)| **given != gold) {
            gap.correct = gap.correct.saturating_add(published.abs_diff(matrix.count(gold, given)));
            gap.total = gap.total.saturating_add(published);
        }
    }
    ratio(gap)
}
