//! Takes text to the network in batches: [`Labeller::label`].

use std::num::NonZeroUsize;
use std::slice;
use std::sync::Arc;

use foldhash::HashMap;

use super::analysis::Analysis;
use super::batch::{Batch, CASINGS, casing};
use super::capitals::{Capital, Capitalised};
use super::decoding::{Decoder, Output, Typed};
use super::group::{Form, Group};
use super::lexicon::{Lexicon, TAGS};
use super::memory::{Memory, Recalled};
use super::respelling::{Spelling, readings};
use crate::corpus::{AllowedLemmas, BLANK, BlindText, Conventions, Labels, Scheme, Task};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};
use crate::text::{
    Compound, Enclitic, acclamation, fold, has_clues, is_immo, is_set_off, only_lemma, shows_v,
};

/// On a CPU, a batch has about this many words.
pub(super) const BATCH_WORDS: usize = 1500;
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
    casing: usize,
    /// Set if `reading` is only the first part of a compound.
    compound: Option<Compound>,
    /// Whether commas suggest that it is a vocative.
    is_set_off: bool,
}

/// The analyses of a text's words.
struct Analyses<'a> {
    /// By reading.
    known: Recalled<'a, Analysis>,
    /// By form and reading, those that replace them because the user's lexicon lists the form.
    listed: HashMap<(&'a str, &'a str), Option<Analysis>>,
    /// By reading, those that replace them in a word with a capital.
    capitalised: HashMap<(&'a str, Capital), Option<Capitalised>>,
}

impl<'a> Analyses<'a> {
    fn of(&self, word: &Word<'a>) -> &Analysis {
        let listed = self.listed.get(&(word.form, word.reading)).and_then(Option::as_ref);
        let capitalised = || Some(&self.by_capital(word)?.analysis);
        // The user's own lemmas for a form go before the rule for capitals.
        listed.or_else(capitalised).unwrap_or_else(|| &self.known[word.reading])
    }

    /// The word's reading, if its capital decides it.
    fn by_capital(&self, word: &Word<'a>) -> Option<&Capitalised> {
        let capital = Capital::of(word.casing)?;
        self.capitalised.get(&(word.reading, capital))?.as_ref()
    }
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
        let batch_words = BATCH_WORDS * backend.breadth();
        let network = |group: &Group| network(group.batch(&self.lexicon));
        self.label_among(text, &AllowedLemmas::new(), n_best, conventions, batch_words, network)
    }

    /// As [`label`](Self::label), but the forms in `allowed` get one of their lemmas there.
    pub(super) fn label_among<E>(
        &self,
        text: &BlindText,
        allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
        conventions: Conventions,
        batch_words: usize,
        mut network: impl FnMut(&Group) -> Result<Output, E>,
    ) -> Result<Predictions, E> {
        let mut labels = Vec::new();
        let spellings = self.spellings.get_all(text.forms(), |form| self.spelling(form));
        let shown = |forms| self.shown(forms, &spellings, conventions, &mut labels);
        let mut sentences = Vec::from_iter(text.sentences.iter().map(Vec::as_slice).map(shown));
        sentences.retain(|shown| !shown.words.is_empty());
        // Sentences of similar length leave little padding.
        sentences.sort_by_key(|sentence| sentence.words.len());
        let analyses = self.analyses_of(&sentences, allowed);
        let mut rest = &sentences[..];
        while !rest.is_empty() {
            let fits = |(count, it): &(usize, &Shown)| count * it.words.len() <= batch_words;
            let count = (1..).zip(rest).take_while(fits).count().max(1);
            let taken = rest.split_off(..count).expect("so many are left");
            let mut group = self.group(taken, &analyses, self.corpus_for(conventions));
            let words = || taken.iter().flat_map(|sentence| &sentence.words);
            // The tag that the user wants may be one that the network thinks unlikely.
            let has_tag = |word: &Word| {
                allowed.get(word.form).is_some_and(|all| all.iter().any(|it| it.upos.is_some()))
            };
            let choices = if words().any(has_tag) { TAGS.max(n_best.get()) } else { n_best.get() };
            group.choices = choices.min(MAX_CHOICES);
            let output = &mut network(&group)?;
            for (position, word) in words().enumerate() {
                let listed = allowed.get(word.form).map(Vec::as_slice);
                let by_capital = || Some(slice::from_ref(&analyses.by_capital(word)?.allowed));
                if let Some(lemmas) = listed.or_else(by_capital) {
                    output.restrict(position, group.analysis(position), lemmas);
                }
            }
            let decoder = Decoder::new(&self.lexicon, conventions, output, n_best);
            for (position, word) in words().enumerate() {
                let Word { index, form, compound, is_set_off, .. } = *word;
                let typed = Typed { form, compound, is_set_off };
                labels[index] = decoder.hypotheses(position, typed, group.analysis(position));
            }
        }
        Ok(Predictions(labels))
    }

    fn analyses_of<'a>(&self, sentences: &[Shown<'a>], allowed: &AllowedLemmas) -> Analyses<'a> {
        let lexicon = &self.lexicon;
        let heuristics = lexicon.heuristics();
        let words = || sentences.iter().flat_map(|sentence| &sentence.words);
        let analyse = |form: &str| match only_lemma(form).filter(|_| heuristics.reads_variants) {
            Some(lemma) => lexicon.analyse_among(form, &[lemma]),
            None => lexicon.analyse_within(form, heuristics.pruning_margin),
        };
        let known = self.analyses.get_all(words().map(|word| word.reading), analyse);
        let mut listed = HashMap::default();
        let mut capitalised = HashMap::default();
        for &Word { form, reading, casing, .. } in words() {
            if let Some(lemmas) = allowed.get(form) {
                let analyse = || lexicon.analyse_allowed(reading, lemmas);
                listed.entry((form, reading)).or_insert_with(analyse);
            }
            if let Some(capital) = Capital::of(casing).filter(|_| heuristics.heeds_capitals) {
                let analyse = || lexicon.analyse_capitalised(&known[reading], capital);
                capitalised.entry((reading, capital)).or_insert_with(analyse);
            }
        }
        Analyses { known, listed, capitalised }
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
        let heeds_commas = self.lexicon.heeds_commas();
        let first_index = labels.len();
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
        let (period, mut readings) = readings(&spellings);
        for at in (0..readings.len()).filter(|_| heuristics.reads_variants) {
            if is_immo(&readings, at) {
                readings[at] = "immo";
            }
        }
        let mut words = Vec::with_capacity(places.len());
        let mut before: Option<&str> = None;
        for (((index, form), reading), spelling) in places.into_iter().zip(readings).zip(spellings)
        {
            let is_host = |host: &&str| form != "que" || self.lexicon.takes_que(host, period);
            let host = before.replace(reading).filter(|_| labels_enclitics).filter(is_host);
            match host.and_then(|host| Enclitic::split_off(host, form)?.labels()) {
                Some(ruled) => labels[index] = certain(ruled),
                None => {
                    let is_set_off = heeds_commas && is_set_off(forms, index - first_index);
                    let compound = spelling.compound;
                    let casing = casing(form, words.len());
                    words.push(Word { index, form, reading, casing, compound, is_set_off });
                }
            }
        }
        Shown { writes_v: words.iter().any(|word| shows_v(word.form)), words }
    }

    fn spelling(&self, form: &str) -> Spelling {
        let heuristics = self.lexicon.heuristics();
        let folded = fold(form);
        if let Some(compound) = heuristics.reads_variants.then(|| Compound::of(&folded)).flatten() {
            return Spelling::of_compound(compound);
        }
        match heuristics.respells {
            true => self.lexicon.spelling(folded, form.starts_with(char::is_uppercase)),
            false => Spelling::fixed(self.lexicon.without_unknown_enclitic(folded)),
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

    /// Some sentences as the network is to see them, in the style of a corpus.
    fn group<'a>(
        &self,
        sentences: &'a [Shown],
        analyses: &'a Analyses,
        corpus: usize,
    ) -> Group<'a> {
        let heeds_clues = self.lexicon.heuristics().heeds_clues;
        let mut group = Group::default();
        let mut rows = HashMap::default();
        for Shown { words, writes_v } in sentences {
            group.lengths.push(words.len());
            for word in words {
                let clues = (heeds_clues && has_clues(word.form)).then_some((word.form, *writes_v));
                let analysis = analyses.of(word);
                let row = rows.entry((analysis.serial, clues)).or_insert_with(|| {
                    group.distinct.push(Form::new(analysis, clues));
                    group.distinct.len() as i64 - 1
                });
                group.forms.push(*row);
                group.styles.push((corpus * CASINGS + word.casing) as i64);
            }
        }
        group
    }
}
