//! The figures that claims are about. Shares are in percent.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use serde::Deserialize;

use super::comparison;
use super::finding::Lacking;
use super::selection::Selection;
use super::words::{self, OfWords};
use crate::analysis::{Judged, SeedEstimate};
use crate::corpus::{Task, Upos};
use crate::score::Accuracy;

/// What a measure comes to, by the kind of chance that is in it.
pub(super) enum Figure<'a> {
    /// A fact of the data, which has none.
    Fixed(f64),
    /// A difference between two systems, with its error.
    Effect(SeedEstimate),
    /// A figure that each run of `system` has for itself.
    OfRuns { system: &'a str, measure: OfWords<'a> },
}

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

    /// Whether it looks at a system's single words, and not only at its counts.
    pub(super) fn is_of_words(&self) -> bool {
        !self.is_of_corpus() && !matches!(self, Self::ErrorReduction { .. })
    }

    pub(super) fn figure(&self, selection: &Selection) -> Result<Figure<'_>, Lacking> {
        let data = || selection.evidence.data();
        let sentences = || data().map(|data| &data.training);
        let tokens = || sentences().map(|sentences| sentences.iter().flatten());
        let counts = || data().map(|data| data.lexicon.counts().map(|(_, count)| count));
        let characters = || tokens().map(|words| words.flat_map(|word| word.form.chars()));
        let latin = || characters().map(|all| all.filter(char::is_ascii_alphabetic));
        let count = |count: usize| Figure::Fixed(count as f64);
        Ok(match self {
            Self::Sentences => count(sentences()?.len()),
            Self::Tokens => count(tokens()?.count()),
            Self::Forms => count(counts()?.count()),
            Self::Hapaxes => count(counts()?.filter(|&count| count == 1).count()),
            Self::Characters => count(characters()?.collect::<BTreeSet<_>>().len()),
            Self::LatinLetters => count(latin()?.collect::<BTreeSet<_>>().len()),
            Self::LowerCaseShare => share(latin()?.map(|letter| letter.is_ascii_lowercase()))?,
            Self::MeanSentenceLength => {
                Figure::Fixed(tokens()?.count() as f64 / sentences()?.len() as f64)
            }
            Self::ShareOfFormsUpTo(most) => share(counts()?.map(|count| count <= *most))?,
            Self::ShareOfSentencesUpTo(most) => {
                share(sentences()?.iter().map(|sentence| sentence.len() <= *most))?
            }
            Self::ShareOfTag(tag) => share(tokens()?.map(|word| word.upos() == *tag))?,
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
                Figure::Effect(comparison::error_reduction(selection, systems, on, *task)?)
            }
            Self::TopAccuracy { system, on, n } => {
                per_run(system, on, Task::Pos, |all| words::top_accuracy(all, *n))
            }
            Self::ShareOfTagErrors { system, on, confusions, among } => {
                per_run(system, on, Task::Pos, |all| {
                    words::share_of_tag_errors(all, confusions, among.as_deref())
                })
            }
            Self::ShareOfLemmaErrors { system, on, tags, beside } => {
                per_run(system, on, Task::Lemma, |all| {
                    words::share_of_lemma_errors(all, tags, beside)
                })
            }
            Self::MatrixGap { system, on, columns, rows } => {
                per_run(system, on, Task::Pos, |all| words::matrix_gap(all, columns, rows))
            }
            Self::LemmaRate { system, on, form, lemma, gold } => {
                per_run(system, on, Task::Lemma, |all| {
                    words::lemma_rate(all, form, lemma, gold.as_deref())
                })
            }
        })
    }
}

fn share(verdicts: impl Iterator<Item = bool>) -> Result<Figure<'static>, Lacking> {
    let part: Accuracy = verdicts.collect();
    part.checked_percent().map(Figure::Fixed).ok_or_else(|| Lacking::because("no such words"))
}

fn per_run<'a>(
    system: &'a str,
    on: &'a str,
    task: Task,
    compute: impl Fn(Vec<Judged>) -> Result<f64, String> + 'a,
) -> Figure<'a> {
    Figure::OfRuns { system, measure: OfWords { on, task, compute: Box::new(compute) } }
}
