//! Takes text to the network in batches: [`Labeller::label`].

use std::num::NonZeroUsize;
use std::sync::Arc;

use foldhash::HashMap;

use super::analysis::Analysis;
use super::batch::{Batch, CASINGS, Whole, casing};
use super::decoding::{Decoder, Output};
use super::lexicon::Lexicon;
use super::memory::{Memory, Recalled};
use super::respelling::{Spelling, readings};
use crate::corpus::{BLANK, BlindText, Conventions, Labels, Scheme, Task};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};
use crate::text::{Enclitic, acclamation, fold, has_clues, lemmas_ruled_out_by, shows_v};

/// On a CPU, a batch has about this many words.
const BATCH_WORDS: usize = 1500;
/// The penalty, in nats, for a lemma that a `v`, a macron or the shape of a name rules out.
const RULED_OUT: f32 = 10.0;
/// The most hypotheses of a model with features, each of which costs it a query.
const MAX_CHOICES: usize = 32;

/// Turns text into the network's batches, and the network's probabilities into hypotheses.
/// Threads may share one.
#[derive(Debug)]
pub struct Labeller {
    /// What it knows of words.
    pub lexicon: Lexicon,
    /// The spelling of each form as it is typed.
    spellings: Memory<Spelling>,
    /// The analysis of each form in its classical spelling.
    analyses: Memory<Analysis>,
    /// The analyses that training uses. No candidate is pruned from these.
    training_cache: Memory<Analysis>,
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
        Self {
            lexicon,
            spellings: Memory::new(),
            analyses: Memory::new(),
            training_cache: Memory::new(),
        }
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
        // Sentences of similar length leave little padding.
        sentences.sort_by_key(|sentence| sentence.words.len());
        let forms = sentences.iter().flat_map(|it| &it.words).map(|word| word.reading);
        let margin = self.lexicon.heuristics().pruning_margin;
        let known = self.analyses.get_all(forms, |form| self.lexicon.analyse_within(form, margin));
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
        self.training_cache.get(folded, |form| self.lexicon.analyse(form))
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
        let heuristics = self.lexicon.heuristics();
        // A model of the conventions of 2020 has never seen an enclitic as a word.
        let labels_enclitics = heuristics.labels_bare_enclitics
            && self.lexicon.conventions().scheme == Scheme::Evalatin2020;
        let mut unruled = Vec::new();
        for form in forms {
            let spelling = &*spellings[&**form];
            let by_rule = self.lexicon.by_rule(form, conventions.scheme);
            let ruled = by_rule.map(|(lemma, tag)| Labels::new(lemma, tag)).or_else(|| {
                acclamation(&spelling.folded).filter(|_| heuristics.labels_acclamations)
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
            let host = before.replace(reading).filter(|_| labels_enclitics).filter(is_host);
            match host.and_then(|host| Enclitic::split_off(host, form)?.labels()) {
                Some(ruled) => labels[index] = certain(ruled),
                None => words.push(Word { index, form, reading }),
            }
        }
        Shown { writes_v: words.iter().any(|word| shows_v(word.form)), words }
    }

    fn spelling(&self, form: &str) -> Spelling {
        match self.lexicon.heuristics().respells {
            true => self.lexicon.spelling(fold(form), form.starts_with(char::is_uppercase)),
            false => Spelling::fixed(self.lexicon.without_unknown_enclitic(fold(form))),
        }
    }

    /// The corpus whose style of annotation the network imitates. All but the task's own follow UD.
    fn corpus_for(&self, conventions: Conventions) -> usize {
        let lexicon = &self.lexicon;
        match (lexicon.conventions().scheme, conventions.scheme) {
            (Scheme::Evalatin2020, Scheme::Ud) => lexicon
                .morphology()
                .map_or(lexicon.corpora.min(1), |morphology| morphology.main_corpus),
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
                let clues = (lexicon.heuristics().heeds_clues && has_clues(form))
                    .then_some((form, *writes_v));
                let row = *rows.entry((reading, clues)).or_insert_with(|| {
                    let analysis = *analyses.push_mut(&*known[reading]);
                    let row = batch.add_form(lexicon, analysis, &mut Whole);
                    self.penalise(analysis, clues, batch.last_padding());
                    row
                });
                batch.forms.push(row);
                batch.styles.push((corpus * CASINGS + casing(form, position)) as i64);
            }
        }
        (batch, analyses)
    }

    /// Lowers the scores of a form's candidates by the evidence that the network does not see. `clues`
    /// is the form as it was typed and whether its sentence writes `v`, if those may matter.
    fn penalise(&self, analysis: &Analysis, clues: Option<(&str, bool)>, scores: &mut [f32]) {
        let candidates = &analysis.candidates;
        if let Some((form, writes_v)) = clues {
            let is_new = candidates.iter().all(|candidate| candidate.own.is_empty());
            let is_ruled_out = lemmas_ruled_out_by(form, writes_v, is_new);
            let verdicts = Vec::from_iter(candidates.iter().map(|it| is_ruled_out(&it.lemma)));
            // Clues that rule out every candidate are mistaken, and are ignored.
            if verdicts.contains(&false) {
                for (score, is_out) in scores.iter_mut().zip(verdicts) {
                    *score -= RULED_OUT * f32::from(is_out);
                }
            }
        }
        let penalty = self.lexicon.heuristics().non_word_penalty;
        for (score, candidate) in scores.iter_mut().zip(candidates) {
            *score -= penalty * f32::from(!candidate.is_word);
        }
    }
}
