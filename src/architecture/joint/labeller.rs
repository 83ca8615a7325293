//! Takes text to the network in batches: [`Labeller::label`].

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use super::analysis::Analysis;
use super::batch::{Batch, CASINGS, IMPOSSIBLE, Whole, casing};
use super::decoding::{Decoder, Output};
use super::lexicon::Lexicon;
use super::marks;
use super::respelling::{Period, Spelling};
use crate::corpus::{BLANK, BlindText, Conventions, Labels, Scheme, Task};
use crate::submission::{Hypothesis, Predictions};
use crate::text::{Enclitic, fold};

/// A batch has about this many words.
const BATCH_WORDS: usize = 1500;
/// After this many forms, which take about 300 MB, the memory of analyses starts afresh.
const REMEMBERED_FORMS: usize = 60_000;
/// The most hypotheses of a model with features, each of which costs it a query.
const MAX_CHOICES: usize = 32;

/// Stands on both sides of the network: it makes batches of text, and hypotheses of probabilities.
/// Threads may share one.
#[derive(Debug)]
pub struct Labeller {
    /// What it knows of words.
    pub lexicon: Lexicon,
    /// By the form as it is typed.
    spellings: Memory<Spelling>,
    /// By the form as it is read.
    analyses: Memory<Analysis>,
}

/// What has been worked out for recent forms.
#[derive(Debug)]
struct Memory<T>(Mutex<HashMap<Box<str>, Arc<T>>>);

impl<T> Memory<T> {
    fn get(&self, form: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(form) {
            return Arc::clone(known);
        }
        // Other threads go on meanwhile.
        let made = Arc::new(make());
        let mut known = lock();
        if known.len() == REMEMBERED_FORMS {
            known.clear();
        }
        known.insert(form.into(), Arc::clone(&made));
        made
    }
}

/// The words of a sentence that the network labels.
struct Shown<'a> {
    /// Each with its index in the text.
    words: Vec<(usize, &'a str, Arc<Spelling>)>,
    period: Period,
    writes_v: bool,
}

impl Labeller {
    /// A labeller that has analysed nothing yet.
    pub fn new(lexicon: Lexicon) -> Self {
        Self { lexicon, spellings: Memory(Mutex::default()), analyses: Memory(Mutex::default()) }
    }

    /// Labels a text in some conventions, which need not be the lexicon's own.
    pub fn label<E>(
        &self,
        text: &BlindText,
        n_best: NonZeroUsize,
        conventions: Conventions,
        mut network: impl FnMut(Batch) -> Result<Output, E>,
    ) -> Result<Predictions, E> {
        let mut labels = Vec::new();
        let shown = text.sentences.iter().map(|forms| self.shown(forms, conventions, &mut labels));
        let mut sentences = Vec::from_iter(shown.filter(|shown| !shown.words.is_empty()));
        // Sentences of like length leave little padding.
        sentences.sort_by_key(|sentence| sentence.words.len());
        let mut rest = &sentences[..];
        while !rest.is_empty() {
            let fits = |(count, it): &(usize, &Shown)| count * it.words.len() <= BATCH_WORDS;
            let count = (1..).zip(rest).take_while(fits).count().max(1);
            let group = rest.split_off(..count).expect("so many are left");
            let (mut batch, analyses) = self.batch(group, self.corpus_for(conventions));
            batch.choices = n_best.get().min(MAX_CHOICES);
            let rows = batch.forms.clone();
            let output = &network(batch)?;
            let decoder = Decoder { lexicon: &self.lexicon, conventions, output, n_best };
            let words = group.iter().flat_map(|sentence| &sentence.words);
            for (word, ((index, form, _), row)) in words.zip(rows).enumerate() {
                labels[*index] = decoder.hypotheses(word, form, &analyses[row as usize]);
            }
        }
        Ok(Predictions(labels))
    }

    /// The analysis of a folded form.
    pub(super) fn analysis(&self, folded: &str) -> Arc<Analysis> {
        self.analyses.get(folded, || self.lexicon.analyse(folded))
    }

    /// Adds a sentence's words to `labels`, and labels those that a rule does.
    fn shown<'a>(
        &self,
        forms: &'a [String],
        conventions: Conventions,
        labels: &mut Vec<Vec<Hypothesis>>,
    ) -> Shown<'a> {
        let certain = |labels: Labels| {
            vec![Hypothesis::certain(labels.with(Task::Feats, BLANK).only(self.lexicon.tasks()))]
        };
        let mut words = Vec::new();
        for form in forms {
            match self.lexicon.by_rule(form, conventions.scheme) {
                Some((lemma, tag)) => labels.push(certain(Labels::new(lemma, tag))),
                None => {
                    words.push((labels.len(), &**form, self.spelling(form)));
                    labels.push(Vec::new());
                }
            }
        }
        let period = Period::of(words.iter().map(|(.., spelling)| spelling.sign));
        let mut host: Option<&str> = None;
        words.retain(|&(index, form, _)| {
            let host = host.replace(form).filter(|_| self.has_no_enclitics());
            let enclitic = host.and_then(|host| Enclitic::split_off(host, form));
            let enclitic = enclitic.filter(|_| period != Period::Medieval || form.len() == 1);
            enclitic
                .and_then(Enclitic::labels)
                .map(|ruled| labels[index] = certain(ruled))
                .is_none()
        });
        let writes_v = words.iter().any(|(_, form, _)| marks::shows_v(form));
        Shown { words, period, writes_v }
    }

    /// Whether it reads editions, and has never seen an enclitic as a word.
    fn has_no_enclitics(&self) -> bool {
        self.lexicon.respells() && self.lexicon.conventions().scheme == Scheme::Evalatin2020
    }

    fn spelling(&self, form: &str) -> Arc<Spelling> {
        self.spellings.get(form, || match self.lexicon.respells() {
            true => self.lexicon.spelling(fold(form), form.starts_with(char::is_uppercase)),
            false => Spelling::fixed(self.lexicon.without_unknown_enclitic(fold(form))),
        })
    }

    /// The corpus in whose style the network labels. Those beside the task's own follow UD.
    fn corpus_for(&self, conventions: Conventions) -> usize {
        let lexicon = &self.lexicon;
        match (lexicon.conventions().scheme, conventions.scheme) {
            (Scheme::Evalatin2020, Scheme::Ud) => {
                lexicon.morphology().map_or(lexicon.corpora.min(1), |morphology| morphology.lead)
            }
            _ => 0,
        }
    }

    /// Also returns the analysis of each of the batch's forms.
    fn batch(&self, sentences: &[Shown], corpus: usize) -> (Batch, Vec<Arc<Analysis>>) {
        let lexicon = &self.lexicon;
        let mut batch = Batch::new(lexicon);
        let mut analyses = Vec::new();
        let mut rows = HashMap::new();
        for Shown { words, period, writes_v } in sentences {
            batch.lengths.push(words.len());
            for (position, (_, form, spelling)) in words.iter().enumerate() {
                let reading = spelling.reading(*period);
                let marked =
                    (lexicon.respells() && marks::may_decide(form)).then_some((*form, *writes_v));
                let row = *rows.entry((reading, marked)).or_insert_with(|| {
                    let analysis = analyses.push_mut(self.analysis(reading));
                    let row = batch.add_form(lexicon, analysis, &mut Whole);
                    self.weigh(analysis, marked, batch.last_padding());
                    row
                });
                batch.forms.push(row);
                batch.styles.push((corpus * CASINGS + casing(form, position)) as i64);
            }
        }
        (batch, analyses)
    }

    /// Adds to the scores of a form's candidates what the network cannot know.
    fn weigh(&self, analysis: &Analysis, marked: Option<(&str, bool)>, scores: &mut [f32]) {
        if let Some((form, writes_v)) = marked {
            let ruled_out = marks::ruled_out(form, writes_v, analysis);
            scores
                .iter_mut()
                .zip(ruled_out)
                .filter(|(_, is_out)| *is_out)
                .for_each(|(score, _)| *score += IMPOSSIBLE / 1000.0);
        }
        if self.lexicon.respells() {
            for (score, candidate) in scores.iter_mut().zip(&analysis.candidates) {
                *score -= if candidate.is_word { 0.0 } else { 1.0 };
            }
        }
    }
}
