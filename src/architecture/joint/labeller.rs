//! Takes text to the network in batches: [`Labeller::label`].

use std::num::NonZeroUsize;
use std::sync::Arc;

use foldhash::HashMap;

use super::analysis::Analysis;
use super::batch::{Batch, CASINGS, Whole, casing};
use super::decoding::{Decoder, Output};
use super::lexicon::Lexicon;
use super::marks;
use super::memory::{Memory, Recalled};
use super::respelling::{Spelling, readings};
use crate::corpus::{BLANK, BlindText, Conventions, Labels, Scheme, Task};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};
use crate::text::{Enclitic, fold};

/// On a CPU, a batch has about this many words.
const BATCH_WORDS: usize = 1500;
/// What a lemma's score loses, in nats, if the form's marks speak against it.
const RULED_OUT: f32 = 10.0;
/// What it loses if neither the annotated text nor the lemma list has it.
const NON_WORD: f32 = 0.5;
/// A model for editions is not shown guesses that promise so much less than the best, to save time.
const REACH: f32 = 8.0;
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
    /// Those that training learns from, which keep all their guesses.
    lessons: Memory<Analysis>,
}

/// The words of a sentence that the network labels.
struct Shown<'a> {
    words: Vec<Word<'a>>,
    writes_v: bool,
}

struct Word<'a> {
    /// Its place in the text.
    index: usize,
    form: &'a str,
    /// Folded, and in classical spelling.
    reading: &'a str,
}

impl Labeller {
    /// A labeller that has analysed nothing yet.
    pub fn new(lexicon: Lexicon) -> Self {
        Self { lexicon, spellings: Memory::new(), analyses: Memory::new(), lessons: Memory::new() }
    }

    /// Labels a text in some conventions, which need not be the lexicon's own.
    pub fn label<E>(
        &self,
        text: &BlindText,
        n_best: NonZeroUsize,
        conventions: Conventions,
        backend: Backend,
        mut network: impl FnMut(Batch) -> Result<Output, E>,
    ) -> Result<Predictions, E> {
        let mut labels = Vec::new();
        let spellings = self.spellings.get_all(text.forms(), |form| self.spelling(form));
        let shown = |forms| self.shown(forms, &spellings, conventions, &mut labels);
        let mut sentences = Vec::from_iter(text.sentences.iter().map(Vec::as_slice).map(shown));
        sentences.retain(|shown| !shown.words.is_empty());
        // Sentences of like length leave little padding.
        sentences.sort_by_key(|sentence| sentence.words.len());
        let forms = sentences.iter().flat_map(|it| &it.words).map(|word| word.reading);
        let reach = if self.lexicon.respells() { REACH } else { f32::INFINITY };
        let known = self.analyses.get_all(forms, |form| self.lexicon.analyse_within(form, reach));
        let mut rest = &sentences[..];
        while !rest.is_empty() {
            let fits = |(count, it): &(usize, &Shown)| {
                count * it.words.len() <= BATCH_WORDS * backend.breadth()
            };
            let count = (1..).zip(rest).take_while(fits).count().max(1);
            let group = rest.split_off(..count).expect("so many are left");
            let (mut batch, analyses) = self.batch(group, &known, self.corpus_for(conventions));
            batch.choices = n_best.get().min(MAX_CHOICES);
            let rows = batch.forms.clone();
            let output = &network(batch)?;
            let decoder = Decoder::new(&self.lexicon, conventions, output, n_best);
            let words = group.iter().flat_map(|sentence| &sentence.words);
            for (word, (Word { index, form, .. }, row)) in words.zip(rows).enumerate() {
                labels[*index] = decoder.hypotheses(word, form, analyses[row as usize]);
            }
        }
        Ok(Predictions(labels))
    }

    /// The analysis of a folded form, for training.
    pub(super) fn analysis(&self, folded: &str) -> Arc<Analysis> {
        self.lessons.get(folded, |form| self.lexicon.analyse(form))
    }

    /// Adds a sentence's words to `labels`, and labels those that a rule does.
    fn shown<'a>(
        &self,
        forms: &'a [String],
        spellings: &'a Recalled<Spelling>,
        conventions: Conventions,
        labels: &mut Vec<Vec<Hypothesis>>,
    ) -> Shown<'a> {
        let certain = |labels: Labels| {
            vec![Hypothesis::certain(labels.with(Task::Feats, BLANK).only(self.lexicon.tasks()))]
        };
        let mut unruled = Vec::new();
        for form in forms {
            let spelling = &*spellings[&**form];
            let by_rule = self.lexicon.by_rule(form, conventions.scheme);
            let ruled = by_rule.map(|(lemma, tag)| Labels::new(lemma, tag)).or_else(|| {
                marks::acclamation(&spelling.folded).filter(|_| self.lexicon.respells())
            });
            unruled.extend(ruled.is_none().then_some(((labels.len(), &**form), spelling)));
            labels.push(ruled.map_or(Vec::new(), certain));
        }
        let (places, spellings): (Vec<_>, Vec<_>) = unruled.into_iter().unzip();
        let (period, readings) = readings(&spellings);
        let mut words = Vec::with_capacity(places.len());
        let mut before: Option<&str> = None;
        for ((index, form), reading) in places.into_iter().zip(readings) {
            let is_host = |host: &&str| form != "que" || self.lexicon.takes_que(host, period);
            let host = before.replace(reading).filter(|_| self.has_no_enclitics()).filter(is_host);
            match host.and_then(|host| Enclitic::split_off(host, form)?.labels()) {
                Some(ruled) => labels[index] = certain(ruled),
                None => words.push(Word { index, form, reading }),
            }
        }
        Shown { writes_v: words.iter().any(|word| marks::shows_v(word.form)), words }
    }

    /// Whether it reads editions, and has never seen an enclitic as a word.
    fn has_no_enclitics(&self) -> bool {
        self.lexicon.respells() && self.lexicon.conventions().scheme == Scheme::Evalatin2020
    }

    fn spelling(&self, form: &str) -> Spelling {
        match self.lexicon.respells() {
            true => self.lexicon.spelling(fold(form), form.starts_with(char::is_uppercase)),
            false => Spelling::fixed(self.lexicon.without_unknown_enclitic(fold(form))),
        }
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
    fn batch<'a>(
        &self,
        sentences: &[Shown],
        known: &'a Recalled<Analysis>,
        corpus: usize,
    ) -> (Batch, Vec<&'a Analysis>) {
        let lexicon = &self.lexicon;
        let mut batch = Batch::new(lexicon);
        batch.reserve(sentences.iter().map(|sentence| sentence.words.len()).sum());
        let mut analyses = Vec::new();
        let mut rows = HashMap::default();
        for Shown { words, writes_v } in sentences {
            batch.lengths.push(words.len());
            for (position, &Word { form, reading, .. }) in words.iter().enumerate() {
                let marked =
                    (lexicon.respells() && marks::may_decide(form)).then_some((form, *writes_v));
                let row = *rows.entry((reading, marked)).or_insert_with(|| {
                    let analysis = *analyses.push_mut(&*known[reading]);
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
            for (score, is_out) in scores.iter_mut().zip(marks::ruled_out(form, writes_v, analysis))
            {
                *score -= RULED_OUT * f32::from(is_out);
            }
        }
        if self.lexicon.respells() {
            for (score, candidate) in scores.iter_mut().zip(&analysis.candidates) {
                *score -= NON_WORD * f32::from(!candidate.is_word);
            }
        }
    }
}
