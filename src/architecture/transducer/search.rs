//! From a network's scores to lemmas and tags.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;

use super::batch::{FIRST_ACTION, Moves, Words};
use super::edits::{Action, Tape};
use super::inventory::Query;
use super::{Description, Inventory};
use crate::architecture::network::beam::{self, Extension, Path, lemma_or_form, words_per_search};
use crate::architecture::network::distinct;
use crate::corpus::{BlindText, Labels, Upos};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};

/// The last of this many actions must end the word, with whatever has been written. It is the limit
/// of Makarov & Clematide's system.
const MAX_ACTIONS: usize = 150;

/// A trained network, as the search uses it.
pub trait Scorer {
    /// The code that runs it.
    fn backend(&self) -> Backend;

    /// Runs the encoder.
    fn encode(&self, words: &Words) -> impl Search;
}

/// A network that has encoded some words.
pub trait Search {
    /// In a dual model, the log-probabilities `[words, tags]`.
    fn tags(&self) -> Option<Vec<f32>>;

    /// The log-probabilities `[moves, actions]`. Each move goes on from the one that `parents` gives
    /// of the last call, or in the first call from the start of that word.
    fn advance(&mut self, parents: &[usize], moves: &Moves) -> Vec<f32>;
}

/// A lemma and a tag for one word.
#[derive(Clone, Debug)]
struct Analysis {
    lemma: String,
    upos: Upos,
    probability: f64,
    /// That of the lemma alone, which settles a tie.
    of_lemma: f64,
}

impl Description {
    /// Labels a text.
    pub fn label(
        &self,
        network: &impl Scorer,
        text: &BlindText,
        beam: NonZeroUsize,
        n_best: NonZeroUsize,
    ) -> Predictions {
        let hypotheses = |analyses: Vec<Analysis>| {
            let hypothesis = |Analysis { lemma, upos, probability, .. }| {
                Hypothesis::new(Labels::new(lemma, upos), probability)
            };
            Hypothesis::pruned(analyses.into_iter().map(hypothesis), n_best)
        };
        Predictions(
            self.analyse_text(network, text, beam).into_iter().flatten().map(hypotheses).collect(),
        )
    }

    /// The best tag of each word of each sentence.
    pub fn tags(
        &self,
        network: &impl Scorer,
        text: &BlindText,
        beam: NonZeroUsize,
    ) -> Vec<Vec<Upos>> {
        let best = |words: Vec<Vec<Analysis>>| words.iter().map(|ranked| ranked[0].upos).collect();
        self.analyse_text(network, text, beam).into_iter().map(best).collect()
    }

    /// The analyses of each word of each sentence.
    ///
    /// Each word's best tag is context for the next two, so the sentences advance together, in rounds.
    /// A form that recurs in one context is searched once. A CPU takes one new word of each sentence
    /// in a round. A GPU takes all, in the contexts that it can guess, and again where it guessed wrong.
    fn analyse_text(
        &self,
        network: &impl Scorer,
        text: &BlindText,
        beam: NonZeroUsize,
    ) -> Vec<Vec<Vec<Analysis>>> {
        let backend = network.backend();
        let mut known = HashMap::<Query, Vec<Analysis>>::new();
        // The tag that each form got last.
        let mut guesses = HashMap::<Vec<char>, Upos>::new();
        let mut tags = vec![Vec::new(); text.sentences.len()];
        let mut analyses = vec![Vec::new(); text.sentences.len()];
        loop {
            let mut queries = Vec::new();
            for ((forms, tags), analyses) in text.sentences.iter().zip(&mut tags).zip(&mut analyses)
            {
                for form in &forms[analyses.len()..] {
                    let query = self.query(form, tags);
                    if let Some(ranked) = known.get(&query) {
                        if analyses.len() == tags.len() {
                            analyses.push(ranked.clone());
                        }
                        tags.push(ranked[0].upos);
                        continue;
                    }
                    tags.push(guesses.get(&query.form).copied().unwrap_or(self.inventory.tags[0]));
                    queries.push(query);
                    if backend == Backend::Cpu {
                        break;
                    }
                }
                tags.truncate(analyses.len());
            }
            let (mut new, _) = distinct(queries.iter());
            if new.is_empty() {
                return analyses;
            }
            new.sort_by_key(|query| query.form.len());
            for batch in new.chunks(words_per_search(beam, backend)) {
                for (&query, ranked) in batch.iter().zip(self.analyse(network, batch, beam)) {
                    guesses.insert(query.form.clone(), ranked[0].upos);
                    known.insert(query.clone(), ranked);
                }
            }
        }
    }

    /// For each word, at most `beam` analyses, the likeliest first.
    fn analyse(
        &self,
        network: &impl Scorer,
        queries: &[&Query],
        beam: NonZeroUsize,
    ) -> Vec<Vec<Analysis>> {
        let words = &self.words(queries);
        let search = network.encode(words);
        let tag_scores = search.tags();
        let mut decoder = Decoder { inventory: &self.inventory, queries, words, search };
        let analyses = |(word, paths): (usize, Vec<Path>)| {
            let tags = self.inventory.tags.len();
            let tag_scores = tag_scores.as_ref().map(|scores| &scores[word * tags..][..tags]);
            let mut analyses = self.read_off(&queries[word].form, &paths, tag_scores);
            analyses.truncate(beam.get());
            analyses
        };
        beam::search(&mut decoder, queries.len(), beam)
            .into_iter()
            .enumerate()
            .map(analyses)
            .collect()
    }

    /// The analyses of one word, the likeliest first.
    fn read_off(&self, form: &[char], paths: &[Path], tag_scores: Option<&[f32]>) -> Vec<Analysis> {
        // Several paths can write one lemma. The map's order also settles the last ties.
        let mut outputs = BTreeMap::<_, f64>::new();
        for path in paths {
            let actions = || path.symbols.iter().map(|&number| self.inventory.action(number));
            let lemma =
                lemma_or_form(Tape::after(actions(), form).written, || form.iter().collect());
            if let Some(Action::End(end)) = actions().next_back() {
                *outputs.entry((lemma, end)).or_default() += path.log_probability.exp();
            }
        }
        let mut analyses = Vec::new();
        for ((lemma, end), of_lemma) in outputs {
            let analysis = |tag: usize, probability| Analysis {
                lemma: lemma.clone(),
                upos: self.inventory.tags[tag],
                probability,
                of_lemma,
            };
            match tag_scores {
                None => analyses.push(analysis(end, of_lemma)),
                Some(scores) => analyses.extend(
                    (0..scores.len())
                        .map(|tag| analysis(tag, of_lemma * f64::from(scores[tag]).exp())),
                ),
            }
        }
        analyses.sort_by(|a, b| {
            b.probability.total_cmp(&a.probability).then(b.of_lemma.total_cmp(&a.of_lemma))
        });
        analyses
    }
}

struct Decoder<'a, S> {
    inventory: &'a Inventory,
    queries: &'a [&'a Query],
    words: &'a Words,
    search: S,
}

impl<S: Search> beam::Decoder for Decoder<'_, S> {
    const PRUNES: bool = false;

    fn extend(&mut self, open: &[Path]) -> Vec<Extension> {
        let must_end = open[0].symbols.len() + 1 == MAX_ACTIONS;
        let mut moves = Moves::default();
        for Path { word, symbols, .. } in open {
            let advances = |&&number: &&usize| self.inventory.action(number).advances();
            let pointer = symbols.iter().filter(advances).count();
            moves.words.push(*word);
            moves.states.push(self.words.pointed_at(*word, pointer));
            moves.previous.push(symbols.last().copied().unwrap_or(FIRST_ACTION));
            moves.at_end.push(usize::from(must_end || pointer == self.queries[*word].form.len()));
        }
        let parents: Vec<_> = open.iter().map(|path| path.parent).collect();
        let scores = self.search.advance(&parents, &moves);

        let mut extensions = Vec::new();
        for (path, scores) in scores.chunks(self.inventory.action_count()).enumerate() {
            for (symbol, &log_probability) in scores.iter().enumerate() {
                let action = self.inventory.action(symbol);
                if action.is_valid(moves.at_end[path] == 1) && (!must_end || action.is_end()) {
                    extensions.push(Extension { path, symbol, log_probability });
                }
            }
        }
        extensions
    }

    fn is_finished(&self, symbols: &[usize]) -> bool {
        symbols.last().is_some_and(|&last| self.inventory.action(last).is_end())
    }
}
