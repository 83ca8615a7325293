//! From a network's scores to lemmas and tags.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use super::description::{END, FIRST_LABEL, Targets, UNSEEN};
use super::{Description, Moves, Sources, Written};
use crate::architecture::network::Rows;
use crate::architecture::network::beam::{self, Extension, Path, lemma_or_form, words_per_search};
use crate::corpus::{BlindText, Labels, Task};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};

/// A lemma ends after this many pieces, as in OpenNMT.
const MAX_PIECES: usize = 100;

/// A trained network, as the search uses it.
pub trait Scorer {
    /// The code that runs it.
    fn backend(&self) -> Backend;

    /// Runs the encoder.
    fn encode(&self, sources: &Sources) -> impl Search;
}

/// A network that has encoded some sources.
pub trait Search {
    /// For each path, up to `count` of its likeliest targets, with their log-probabilities.
    fn advance(&mut self, moves: &Moves, written: &Written, count: usize) -> Rows<(usize, f32)>;
}

/// A lemma or a tag, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    labels: Labels,
    probability: f64,
}

impl Description {
    /// The translations of each word of a text, the likeliest first.
    pub fn translate(
        &self,
        network: &impl Scorer,
        text: &BlindText,
        beam: NonZeroUsize,
    ) -> Vec<Vec<Translation>> {
        let of_sentence = |forms: &Vec<String>| self.sources(forms.iter().map(String::as_str));
        let sources: Vec<_> = text.sentences.iter().flat_map(of_sentence).collect();
        let paths = sources.chunks(words_per_search(beam, network.backend())).flat_map(|batch| {
            let sources = &Sources::new(&Vec::from_iter(batch.iter().map(Vec::as_slice)));
            let is_tag = matches!(self.targets, Targets::Tags(_));
            let mut decoder = Decoder { sources, is_tag, beam, search: network.encode(sources) };
            beam::search(&mut decoder, batch.len(), beam)
        });
        text.forms().zip(paths).map(|(form, paths)| self.read_off(form, &paths)).collect()
    }

    fn read_off(&self, form: &str, paths: &[Path]) -> Vec<Translation> {
        // Several paths can spell one lemma. The map's order also settles ties.
        let mut sums = BTreeMap::<_, f64>::new();
        for Path { symbols, log_probability, .. } in paths {
            let mut written = symbols.iter().filter_map(|symbol| symbol.checked_sub(FIRST_LABEL));
            let labels = match &self.targets {
                Targets::Pieces(known) => {
                    let lemma =
                        self.pieces.join(&Vec::from_iter(written.map(|index| known[index])));
                    Labels::default().with(Task::Lemma, &lemma_or_form(lemma, || form.to_owned()))
                }
                Targets::Tags(known) => {
                    written.next().map(|index| known[index].into()).unwrap_or_default()
                }
            };
            *sums.entry(labels).or_default() += log_probability.exp();
        }
        ranked(sums.into_iter().map(|(labels, probability)| Translation { labels, probability }))
    }
}

/// The hypotheses of one or more models together, from each one's translations of a text. A lemma and
/// a tag have the product of their probabilities, and a tie goes to the first model's likelier label.
pub fn label(models: Vec<Vec<Vec<Translation>>>, n_best: NonZeroUsize) -> Predictions {
    let joined = models.into_iter().reduce(|firsts, seconds| {
        firsts.iter().zip(&seconds).map(|(first, second)| pairs(first, second)).collect()
    });
    let hypothesis = |Translation { labels, probability }| Hypothesis::new(labels, probability);
    let of_word = |ranked: Vec<_>| Hypothesis::pruned(ranked.into_iter().map(hypothesis), n_best);
    Predictions(joined.into_iter().flatten().map(of_word).collect())
}

fn pairs(firsts: &[Translation], seconds: &[Translation]) -> Vec<Translation> {
    ranked(firsts.iter().flat_map(|first| {
        seconds.iter().map(|second| Translation {
            labels: first.labels.clone().or(&second.labels),
            probability: first.probability * second.probability,
        })
    }))
}

fn ranked(translations: impl Iterator<Item = Translation>) -> Vec<Translation> {
    let mut ranked = Vec::from_iter(translations);
    ranked.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    ranked
}

struct Decoder<'a, S> {
    sources: &'a Sources,
    is_tag: bool,
    beam: NonZeroUsize,
    search: S,
}

impl<S: Search> beam::Decoder for Decoder<'_, S> {
    const PRUNES: bool = true;

    fn extend(&mut self, open: &[Path]) -> Vec<Extension> {
        let moves = self.sources.moves(open.iter().map(|path| (path.word, path.parent)));
        let written = Written::new(open.iter().map(|path| &path.symbols[..]));
        // Two of the likeliest may be targets that cannot be chosen.
        let likeliest = self.search.advance(&moves, &written, self.beam.get() + 2);
        let all = (0..open.len()).flat_map(|path| {
            let extension =
                move |&(symbol, log_probability)| Extension { path, symbol, log_probability };
            likeliest.row(path).iter().map(extension)
        });
        all.filter(|one| one.symbol != UNSEEN && !(self.is_tag && one.symbol == END)).collect()
    }

    fn is_finished(&self, symbols: &[usize]) -> bool {
        self.is_tag || symbols.last() == Some(&END) || symbols.len() == MAX_PIECES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Upos;

    #[test]
    fn a_pair_has_the_product_of_its_probabilities() {
        let lemmas = [("lex", 0.5), ("lego", 0.25)].map(|(lemma, probability)| Translation {
            labels: Labels::default().with(Task::Lemma, lemma),
            probability,
        });
        let tags = [(Upos::Noun, 0.5), (Upos::Verb, 0.25)]
            .map(|(upos, probability)| Translation { labels: upos.into(), probability });
        let pairs =
            label(vec![vec![lemmas.into()], vec![tags.into()]], NonZeroUsize::MAX).0.remove(0);
        let shown = pairs.iter().map(|pair| {
            format!(
                "{} {} {}",
                pair.label(Task::Lemma),
                pair.label(Task::Pos),
                pair.probability.unwrap().0
            )
        });
        assert!(shown.eq(["lex NOUN 2500", "lex VERB 1250", "lego NOUN 1250", "lego VERB 625"]));
    }
}
