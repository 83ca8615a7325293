//! A system's labels beside the gold ones, word by word. All analysis starts from here.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::slice;

use crate::corpus::{BlindText, Document, Task, Word};
use crate::dataset::{DataError, Dataset, Scoring, Split};
use crate::metric::{Formula, Metric, MetricScore};
use crate::score::{ExtraWords, ScoreError, Scorecard, ScoredFiles, score_document, score_files};
use crate::submission::{Hypothesis, Predictions, Record, ScoredParse, ScoringError, Submission};

/// How many words a context shows on each side.
const CONTEXT: usize = 4;

/// The gold test texts.
#[derive(Debug)]
pub struct TestSet<'a> {
    /// Where they come from.
    pub dataset: &'a Dataset,
    /// Each text's name, and its document with only the words and the features that count.
    pub gold: Vec<(&'a str, Document)>,
    /// The same with all words, as systems label them.
    whole: Vec<(&'a str, Document)>,
    /// The forms of each of those, from which stored lemmas are rebuilt.
    pub(super) forms: Vec<BlindText>,
}

/// Some of the test texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// The name of the split or the text, or `all`.
    pub name: String,
    /// The names of the texts.
    pub texts: Vec<String>,
}

/// A name that is neither a split's nor a text's.
#[derive(Debug, thiserror::Error)]
#[error("no split or text is called {name:?}; they are: {}", known.join(", "))]
pub struct UnknownScope {
    name: String,
    known: Vec<String>,
}

impl Scope {
    /// One text.
    pub fn text(name: &str) -> Self {
        Self { name: name.to_owned(), texts: vec![name.to_owned()] }
    }
}

impl From<&Split> for Scope {
    fn from(split: &Split) -> Self {
        Self {
            name: split.name.clone(),
            texts: split.texts.iter().map(|text| text.name.clone()).collect(),
        }
    }
}

impl<'a> TestSet<'a> {
    /// Reads the gold files.
    pub fn load(dataset: &'a Dataset) -> Result<Self, DataError> {
        let whole = dataset.all_gold()?;
        let reduced =
            |(name, text): &(&'a str, Document)| (*name, dataset.manifest.scoring.reduced(text));
        let forms = whole.iter().map(|(_, text)| text.blind()).collect();
        Ok(Self { dataset, gold: whole.iter().map(reduced).collect(), whole, forms })
    }

    /// Cuts the predictions for a whole text down to the words and the features that count.
    fn reduced(&self, whole: &Document, mut predictions: Predictions) -> Predictions {
        let scoring = &self.dataset.manifest.scoring;
        if !scoring.skipped_forms.is_empty() {
            let mut is_kept = scoring.kept_words(whole).into_iter();
            predictions.0.retain(|_| is_kept.next() == Some(true));
        }
        predictions.counted(scoring)
    }

    /// All texts.
    pub fn all(&self) -> Scope {
        Scope {
            name: "all".to_owned(),
            texts: self.gold.iter().map(|(name, _)| name.to_string()).collect(),
        }
    }

    /// Each split that tables show.
    pub fn splits(&self) -> Vec<Scope> {
        self.dataset.manifest.shown_splits().map(Scope::from).collect()
    }

    /// The split or the text with this name.
    pub fn scope(&self, name: &str) -> Result<Scope, UnknownScope> {
        let texts = self.gold.iter().map(|(text, _)| Scope::text(text));
        let scopes: Vec<_> = self.splits().into_iter().chain(texts).collect();
        let known = || scopes.iter().map(|scope| scope.name.clone()).collect();
        scopes
            .iter()
            .find(|scope| scope.name == name)
            .cloned()
            .ok_or_else(|| UnknownScope { name: name.to_owned(), known: known() })
    }

    /// The names and documents of a scope's texts.
    pub fn texts<'s>(&'s self, scope: &'s Scope) -> impl Iterator<Item = (&'s str, &'s Document)> {
        let chosen =
            self.gold.iter().filter(|(name, _)| scope.texts.iter().any(|text| text == name));
        chosen.map(|(name, document)| (*name, document))
    }
}

/// What one system made of the test texts, whether it is stored or a folder of files.
#[derive(Clone, Debug)]
pub struct Output {
    /// The system's name.
    pub name: String,
    /// Its counts against the present gold files.
    pub scorecard: Scorecard,
    /// Its record, if it is stored.
    pub record: Option<Record>,
    /// By text, for the gold words.
    predictions: BTreeMap<String, Predictions>,
    /// By text, where the task is scored by F1 and the system had its own tokenisation.
    extra_words: BTreeMap<String, ExtraWords>,
    /// By text, where it is scored as a parser.
    pub(super) parses: BTreeMap<String, ScoredParse>,
}

impl Output {
    /// The first draw of a stored submission, with each word's best `n_best` hypotheses.
    pub fn of_submission(
        submission: Submission,
        test: &TestSet,
        n_best: NonZeroUsize,
    ) -> Result<Self, ScoringError> {
        let scoring = &test.dataset.manifest.scoring;
        let all_texts = test.whole.iter().zip(&test.forms);
        let (texts, forms): (Vec<_>, Vec<_>) =
            all_texts.filter(|((text, _), _)| submission.record.has_text(text)).unzip();
        let mut scorecard = Scorecard::default();
        let mut predictions = BTreeMap::new();
        let mut extra_words = BTreeMap::new();
        let mut parses = BTreeMap::new();
        let stored_parses = submission.parses()?;
        for ((text, gold), labels) in
            texts.into_iter().zip(submission.best_predictions(0, forms, n_best)?)
        {
            let extra = submission.record.extra_words(text);
            let mut scores = labels.score(gold, extra, scoring)?;
            if let Some(parse) = stored_parses.score(text, gold, scoring)? {
                scores.extend(parse.scores.clone());
                parses.insert(text.to_string(), parse);
            }
            scorecard.0.insert(text.to_string(), scores);
            extra_words.extend(extra.map(|extra| (text.to_string(), extra.clone())));
            predictions.insert(text.to_string(), test.reduced(gold, labels));
        }
        Ok(Self {
            name: submission.name,
            scorecard,
            record: Some(submission.record),
            predictions,
            extra_words,
            parses,
        })
    }

    /// A folder of CoNLL-U, or one file. `note` gets what a user should know about the files.
    pub fn of_files(
        name: &str,
        path: &Path,
        test: &TestSet,
        note: impl FnMut(String),
    ) -> Result<Self, ScoreError> {
        let scoring = &test.dataset.manifest.scoring;
        Self::of_scored(name, score_files(path, &test.whole, scoring, note)?, scoring, test)
    }

    /// A document that is known to hold just the test text with this name.
    pub(crate) fn of_text(
        text: &str,
        document: &Document,
        scoring: &Scoring,
        test: &TestSet,
    ) -> Result<Self, ScoreError> {
        let gold = test.whole.iter().find(|(name, _)| *name == text).expect("it is a test text");
        let scored = score_document(document, slice::from_ref(gold), scoring, drop)?;
        Self::of_scored(document.name(), scored, scoring, test)
    }

    fn of_scored(
        name: &str,
        mut scored: ScoredFiles,
        scoring: &Scoring,
        test: &TestSet,
    ) -> Result<Self, ScoreError> {
        let mut parses = BTreeMap::new();
        let mut extra_words = BTreeMap::new();
        let mut predictions = BTreeMap::new();
        for (text, gold) in &test.whole {
            if let Some((text, document)) = scored.parses.remove_entry(*text) {
                parses
                    .extend(ScoredParse::new(gold, document, scoring)?.map(|parse| (text, parse)));
            }
            if let Some(parts) = scored.parts.get(*text) {
                let parts = || parts.iter().map(|(&task, part)| (task, part));
                let labels = Predictions::from_documents(gold, parts())?;
                let extra = ExtraWords::count(gold, parts(), scoring);
                extra_words.extend(extra.map(|extra| (text.to_string(), extra)));
                predictions.insert(text.to_string(), test.reduced(gold, labels));
            }
        }
        Ok(Self {
            name: name.to_owned(),
            scorecard: scored.scorecard,
            record: None,
            predictions,
            extra_words,
            parses,
        })
    }

    /// Whether the system has a score under a metric on all texts of a scope.
    pub fn covers(&self, scope: &Scope, metric: impl Into<Metric>) -> bool {
        let metric = metric.into();
        scope.texts.iter().all(|text| self.scorecard.text(text, metric).is_some())
    }

    /// The counts on each sentence of a text, if the system has a score under the metric there.
    pub(super) fn by_sentence(
        &self,
        text: &str,
        gold: &Document,
        metric: Metric,
    ) -> Option<Vec<MetricScore>> {
        self.scorecard.text(text, metric)?;
        let task = match metric {
            Metric::Label(task) => task,
            Metric::Tree(metric) => {
                return Some(self.parses[text].trees.by_sentence(metric).collect());
            }
        };
        let predictions = &self.predictions[text].0;
        let extra_words = self.extra_words.get(text);
        let is_right =
            |&word: &usize| predictions[word][0].is_right(task, gold.word(word).label(task));
        let score = |(sentence, words): (usize, Range<usize>)| {
            let total = words.len() as u64;
            // Extra words are recorded only under F1. Without any, F1 is accuracy.
            let extra = extra_words.map_or(0, |extra| extra.in_sentence(task, sentence));
            let predicted = total.saturating_add_signed(extra.into());
            Formula::F1.score(words.filter(is_right).count() as u64, total, predicted)
        };
        Some(gold.sentences().enumerate().map(score).collect())
    }

    /// The words of a scope's texts, less those of texts on which the task was not attempted.
    pub fn words<'s>(
        &'s self,
        test: &'s TestSet,
        scope: &'s Scope,
        task: Task,
    ) -> impl Iterator<Item = Judged<'s>> {
        let attempted =
            test.texts(scope).filter(move |(text, _)| self.scorecard.text(text, task).is_some());
        attempted.flat_map(move |(text, document)| {
            let predictions = &self.predictions[text].0;
            let word = move |sentence: Range<usize>, index| Judged {
                task,
                text,
                gold: document.word(index),
                hypotheses: &predictions[index],
                document,
                sentence,
                index,
            };
            document.sentences().flat_map(move |sentence| {
                sentence.clone().map(move |index| word(sentence.clone(), index))
            })
        })
    }
}

/// A gold word, and what a system made of it in one task.
#[derive(Clone, Debug)]
pub struct Judged<'a> {
    /// The task.
    pub task: Task,
    /// The name of the text.
    pub text: &'a str,
    /// The gold word.
    pub gold: Word<'a>,
    /// The system's hypotheses, the best first. There is at least one.
    pub hypotheses: &'a [Hypothesis],
    document: &'a Document,
    sentence: Range<usize>,
    index: usize,
}

impl<'a> Judged<'a> {
    /// The gold label.
    pub fn expected(&self) -> &'a str {
        self.gold.label(self.task)
    }

    /// The system's label, or `_` if it gave none or the word did not align.
    pub fn given(&self) -> &'a str {
        self.hypotheses[0].label(self.task)
    }

    /// Whether the system's label is the gold one.
    pub fn is_right(&self) -> bool {
        self.accepts(&self.hypotheses[0])
    }

    /// Whether a hypothesis has the gold label.
    pub fn accepts(&self, hypothesis: &Hypothesis) -> bool {
        hypothesis.is_right(self.task, self.expected())
    }

    /// The word in brackets, among its neighbours in the sentence.
    pub fn context(&self) -> String {
        in_context(self.document, self.sentence.clone(), self.index)
    }
}

/// The word at an index in brackets, among its neighbours in the sentence.
pub(super) fn in_context(document: &Document, sentence: Range<usize>, word: usize) -> String {
    let shown =
        sentence.start.max(word.saturating_sub(CONTEXT))..sentence.end.min(word + CONTEXT + 1);
    let show = |index| match document.word(index).form {
        form if index == word => format!("[{form}]"),
        form => form.to_owned(),
    };
    shown.map(show).collect::<Vec<_>>().join(" ")
}
