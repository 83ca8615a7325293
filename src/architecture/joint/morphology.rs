//! The features that a model can give, and their counts with the lexicon's words.
//!
//! A *bundle* is a word's whole FEATS column, and an *atom* one value of one feature. The bundles are
//! those of one corpus, the main corpus. Other corpora have other conventions, so a word of theirs only
//! says which bundles are nearest to its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter;

use serde::{Deserialize, Serialize};

use crate::architecture::network::Rows;
use crate::corpus::{LabelledWord, Task, TrainingData, Upos, features};

/// The commonest so many cover over 99.5% of LASLA, and a softmax over all its 3,000 is slow.
const MAX_BUNDLES: usize = 1536;
/// The most bundles that count as right for one word.
pub const NEAREST: usize = 16;
/// Bundles that differ from a word's in more atoms teach nothing of it.
const MAX_DISTANCE: u32 = 2;
/// A tag and a bundle that meet more rarely than once in so many words are a slip of the annotation.
const SLIP_WORDS: usize = 300_000;

/// A bit for each atom.
type Atoms = u128;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Morphology {
    /// The corpus whose bundles these are, as [`TrainingData::by_corpus`] counts.
    pub(super) main_corpus: usize,
    /// Names and values, sorted.
    atoms: Vec<(String, String)>,
    /// The commonest first.
    bundles: Vec<(String, Atoms)>,
    /// The bundles that go with each tag.
    by_tag: Vec<Vec<u16>>,
    /// For each corpus, the atoms of the features that it uses. It says nothing of the others.
    in_use: Vec<Atoms>,
    /// The count of each bundle, for each of the lexicon's pairs.
    of_pairs: Lists<(u16, u32)>,
    /// The count of each atom, and after them that of all words, for each of its lemmas.
    of_lemmas: Lists<(u8, u32)>,
}

/// Many short lists in one buffer, which loads much faster than a `Vec` for each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Lists<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    fn new(lists: impl IntoIterator<Item: IntoIterator<Item = T>>) -> Self {
        let mut all = Self { ends: Vec::new(), items: Vec::new() };
        for list in lists {
            all.items.extend(list);
            all.ends.push(all.items.len() as u32);
        }
        all
    }

    fn get(&self, index: Option<u32>) -> &[T] {
        let Some(index) = index.map(|index| index as usize) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[index] as usize]
    }
}

impl Morphology {
    /// The bundles of the task's own data, or else of the corpus with most features. None if no word
    /// has any. It has no counts yet.
    pub(super) fn new(data: &TrainingData) -> Option<Self> {
        let mut counts = vec![HashMap::<(Upos, &str), usize>::new(); 1 + data.corpora.len()];
        for (corpus, sentence) in data.by_corpus() {
            for word in sentence {
                if let Some(bundle) = word.labels.get(Task::Feats) {
                    *counts[corpus].entry((word.upos(), bundle)).or_default() += 1;
                }
            }
        }
        let words = |corpus: &usize| counts[*corpus].values().sum::<usize>();
        let is_scored = data.validation.iter().flatten().any(has_features);
        let main_corpus = if is_scored { 0 } else { (0..counts.len()).max_by_key(words)? };
        let of_main = Some(&counts[main_corpus]).filter(|counts| !counts.is_empty())?;

        let bundles = commonest(of_main.iter().map(|(&(_, it), &count)| (it, count)), MAX_BUNDLES);
        let atoms = bundles.iter().flat_map(|bundle| atoms_of(bundle)).map(|atom| (atom, 1));
        let atoms = BTreeSet::from_iter(commonest(atoms, Atoms::BITS as usize));
        let goes_with = |tag, bundle| {
            of_main
                .get(&(tag, bundle))
                .is_some_and(|count| count * SLIP_WORDS >= words(&main_corpus))
        };
        // Where `sum` is a VERB in one set of conventions, it is AUX in another.
        let of_tag = |tag| {
            let is_possible =
                |it| goes_with(tag, it) || (tag == Upos::Verb && goes_with(Upos::Aux, it));
            Vec::from_iter(
                (0..).zip(&bundles).filter(|(_, it)| is_possible(it)).map(|(index, _)| index),
            )
        };
        let in_use = counts.iter().map(|counts| {
            let all = counts.keys().flat_map(|(_, bundle)| atoms_of(bundle));
            let names = BTreeSet::from_iter(all.map(|(name, _)| name));
            (0..)
                .zip(&atoms)
                .filter(|(_, (name, _))| names.contains(name))
                .map(|(bit, _)| 1 << bit)
                .sum()
        });
        let mut morphology = Self {
            main_corpus,
            in_use: in_use.collect(),
            atoms: atoms.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
            bundles: Vec::new(),
            by_tag: Upos::ALL.map(of_tag).into(),
            of_pairs: Lists::default(),
            of_lemmas: Lists::default(),
        };
        morphology.bundles =
            bundles.iter().map(|&it| (it.to_owned(), morphology.bits(it))).collect();
        Some(morphology)
    }

    /// Takes, for each of the lexicon's pairs, the index of its lemma and the counts of its bundles.
    pub(super) fn set_counts(&mut self, pairs: &[(u32, BTreeMap<u16, u32>)], lemmas: usize) {
        let mut of_lemmas = vec![BTreeMap::<u8, u32>::new(); lemmas];
        for (lemma, counts) in pairs {
            for (&bundle, count) in counts {
                for atom in self.atoms_in(bundle).chain([self.atoms()]) {
                    *of_lemmas[*lemma as usize].entry(atom as u8).or_default() += count;
                }
            }
        }
        self.of_pairs = Lists::new(pairs.iter().map(|(_, counts)| counts.clone()));
        self.of_lemmas = Lists::new(of_lemmas);
    }

    pub(super) fn atoms(&self) -> usize {
        self.atoms.len()
    }

    /// For each bundle, 1 for each of its atoms.
    pub(super) fn memberships(&self) -> Rows<f32> {
        let width = self.atoms();
        let row = |&(_, atoms): &(_, Atoms)| (0..width).map(move |bit| (atoms >> bit & 1) as f32);
        Rows { width, values: self.bundles.iter().flat_map(row).collect() }
    }

    /// The bundles that are right for a word of a corpus, the commonest first. There are none if it
    /// says nothing of them.
    pub(super) fn nearest(&self, corpus: usize, word: &LabelledWord) -> Vec<u16> {
        let Some(atoms) = word.labels.get(Task::Feats).map(|bundle| self.bits(bundle)) else {
            return Vec::new();
        };
        let distance = |bundle: &u16| {
            ((self.bundles[usize::from(*bundle)].1 ^ atoms) & self.in_use[corpus]).count_ones()
        };
        let possible = self.by_tag[word.upos() as usize].iter().copied();
        let least = possible.clone().map(|it| distance(&it)).fold(MAX_DISTANCE, u32::min);
        possible.filter(|bundle| distance(bundle) == least).take(NEAREST).collect()
    }

    /// The count of each bundle with one of the lexicon's pairs.
    pub(super) fn counts(&self, pair: Option<u32>) -> &[(u16, u32)] {
        self.of_pairs.get(pair)
    }

    /// Fills `shares` with how often a lemma has each atom, in all its pairs but one. An inflection
    /// class and a gender show in this, also for a new form.
    pub(super) fn shares(&self, lemma: Option<u32>, except: Option<u32>, shares: &mut [f32]) {
        let Some((&(_, mut words), counts)) = self.of_lemmas.get(lemma).split_last() else {
            return;
        };
        counts.iter().for_each(|&(atom, count)| shares[usize::from(atom)] = count as f32);
        for &(bundle, count) in self.counts(except) {
            self.atoms_in(bundle).for_each(|atom| shares[atom] -= count as f32);
            words -= count;
        }
        shares.iter_mut().for_each(|share| *share /= words.max(1) as f32);
    }

    pub(super) fn atoms_in(&self, bundle: u16) -> impl Iterator<Item = usize> + use<> {
        let without_lowest = |atoms: &Atoms| Some(atoms & atoms.wrapping_sub(1));
        let left = iter::successors(Some(self.bundles[usize::from(bundle)].1), without_lowest);
        left.take_while(|&atoms| atoms != 0).map(|atoms| atoms.trailing_zeros() as usize)
    }

    /// The bundles that go with a tag, the commonest first.
    pub(super) fn of_tag(&self, tag: Upos) -> &[u16] {
        &self.by_tag[tag as usize]
    }

    /// A bundle as CoNLL-U writes it.
    pub(super) fn text(&self, bundle: u16) -> &str {
        &self.bundles[usize::from(bundle)].0
    }

    fn bits(&self, bundle: &str) -> Atoms {
        let position = |atom: (&str, &str)| {
            self.atoms.binary_search_by(|(name, value)| (&**name, &**value).cmp(&atom)).ok()
        };
        atoms_of(bundle).filter_map(position).fold(0, |atoms, bit| atoms | 1 << bit)
    }
}

fn has_features(word: &LabelledWord) -> bool {
    word.labels.get(Task::Feats).is_some()
}

/// `Gender=Masc,Neut` has two.
fn atoms_of(bundle: &str) -> impl Iterator<Item = (&str, &str)> {
    let items = features::items(bundle).map(features::split);
    items.flat_map(|(name, values)| values.split(',').map(move |value| (name, value)))
}

/// The items with the highest sums, in that order.
fn commonest<T: Ord>(counts: impl Iterator<Item = (T, usize)>, most: usize) -> Vec<T> {
    let mut sums = BTreeMap::<T, usize>::new();
    counts.for_each(|(item, count)| *sums.entry(item).or_default() += count);
    let mut ranked = Vec::from_iter(sums);
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked.into_iter().take(most).map(|(item, _)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noun(features: &str) -> LabelledWord {
        let mut word = LabelledWord::new("form", "lemma", Upos::Noun);
        word.labels.set(Task::Feats, Some(features));
        word
    }

    #[test]
    fn a_corpus_teaches_only_the_features_that_it_uses() {
        let main_corpus = ["Case=Nom|InflClass=A", "Case=Nom|InflClass=O", "Case=Gen|InflClass=O"];
        let data = TrainingData {
            train: vec![main_corpus.map(noun).into(), vec![noun("Case=Nom|Gender=Fem")]],
            validation: vec![vec![noun("_")]],
            corpora: vec![1],
            ..TrainingData::default()
        };
        let morphology = Morphology::new(&data).unwrap();
        let nearest = |corpus, features| {
            let bundles = morphology.nearest(corpus, &noun(features)).into_iter();
            Vec::from_iter(bundles.map(|bundle| &*morphology.bundles[usize::from(bundle)].0))
        };
        assert_eq!(nearest(0, main_corpus[1]), [main_corpus[1]]);
        assert_eq!(nearest(1, "Case=Nom|Gender=Fem"), main_corpus[..2]);
        assert!(morphology.nearest(0, &LabelledWord::new("a", "a", Upos::Noun)).is_empty());
    }
}
