//! The features that a model can give, and their counts with the lexicon's words.
//!
//! A *bundle* is a word's whole FEATS column, and an *atom* one value of one feature. The bundles are
//! those of one corpus, the main corpus. That is the task's own if it has features. Otherwise the
//! features are *borrowed* from the other corpus that has the most.

use std::collections::BTreeMap;
use std::iter;

use serde::{Deserialize, Serialize};

use crate::architecture::network::Rows;
use crate::corpus::{Upos, features};

/// A bit for each atom.
pub(super) type Atoms = u128;

/// The features that change from one form of a lemma to another. The others, such as `PronType`,
/// describe the lemma.
pub(super) const INFLECTIONAL: [&str; 10] = [
    "Aspect", "Case", "Degree", "Gender", "Mood", "Number", "Person", "Tense", "VerbForm", "Voice",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Morphology {
    /// The corpus whose bundles these are, as `TrainingData::by_corpus` counts.
    pub(super) main_corpus: usize,
    /// Names and values, sorted.
    pub(super) atoms: Vec<(String, String)>,
    /// The commonest first.
    pub(super) bundles: Vec<(String, Atoms)>,
    /// The bundles that go with each tag.
    pub(super) by_tag: Vec<Vec<u16>>,
    /// For each corpus, the atoms of the features that it uses. It says nothing of the others.
    pub(super) in_use: Vec<Atoms>,
    /// The count of each bundle, for each of the lexicon's pairs.
    pub(super) of_pairs: Lists<(u16, u32)>,
    /// The count of each atom, and after them that of all words, for each of its lemmas.
    pub(super) of_lemmas: Lists<(u8, u32)>,
    /// Lexicon files hold it from format 4 on. Older models treat borrowed features like their own.
    #[serde(skip)]
    pub(super) borrowed: Option<Borrowed>,
}

/// What a model knows of features that it borrows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Borrowed {
    /// The network scores only the first so many bundles. The rest have several genders or cases,
    /// and serve only to count the words for which the corpus leaves that open.
    pub(super) scored: usize,
    /// For each of the lexicon's lemmas, the count of each tag and bundle in the main corpus.
    pub(super) of_lemmas: Lists<(Upos, u16, u32)>,
}

/// Many short lists in one buffer, which loads much faster than a `Vec` for each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lists<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Lists<T> {
    fn new(lists: impl IntoIterator<Item: IntoIterator<Item = T>>) -> Self {
        let mut all = Self::default();
        for list in lists {
            all.items.extend(list);
            all.ends.push(all.items.len() as u32);
        }
        all
    }

    pub(super) fn get(&self, index: Option<u32>) -> &[T] {
        let Some(index) = index.map(|index| index as usize) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[index] as usize]
    }
}

/// How often a form with a lemma has each bundle.
#[derive(Default)]
pub(super) struct BundleCounts {
    /// In all corpora.
    pub(super) all: BTreeMap<u16, u32>,
    /// In the main corpus, with each tag.
    pub(super) main: BTreeMap<(Upos, u16), u32>,
}

impl Morphology {
    /// Takes, for each of the lexicon's pairs, the index of its lemma and the counts of its bundles.
    pub(super) fn set_counts(&mut self, pairs: &[(u32, &BundleCounts)], lemmas: usize) {
        let mut atoms_of_lemmas = vec![BTreeMap::<u8, u32>::new(); lemmas];
        let mut bundles_of_lemmas = vec![BTreeMap::<(Upos, u16), u32>::new(); lemmas];
        for &(lemma, counts) in pairs {
            for (&bundle, count) in &counts.all {
                for atom in self.atoms_in(bundle).chain([self.atoms()]) {
                    *atoms_of_lemmas[lemma as usize].entry(atom as u8).or_default() += count;
                }
            }
            for (&key, count) in &counts.main {
                *bundles_of_lemmas[lemma as usize].entry(key).or_default() += count;
            }
        }
        self.of_pairs = Lists::new(pairs.iter().map(|(_, counts)| counts.all.clone()));
        self.of_lemmas = Lists::new(atoms_of_lemmas);
        if let Some(borrowed) = &mut self.borrowed {
            let flat = |((tag, bundle), count)| (tag, bundle, count);
            let lists = bundles_of_lemmas.into_iter().map(|counts| counts.into_iter().map(flat));
            borrowed.of_lemmas = Lists::new(lists);
        }
    }

    pub(super) fn atoms(&self) -> usize {
        self.atoms.len()
    }

    /// How many bundles have a row in the network's table.
    pub(super) fn scored(&self) -> usize {
        self.borrowed.as_ref().map_or(self.bundles.len(), |borrowed| borrowed.scored)
    }

    /// For each bundle that the network scores, 1 for each of its atoms.
    pub(super) fn memberships(&self) -> Rows<f32> {
        let width = self.atoms();
        let row = |&(_, atoms): &(_, Atoms)| (0..width).map(move |bit| (atoms >> bit & 1) as f32);
        Rows { width, values: self.bundles[..self.scored()].iter().flat_map(row).collect() }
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

    /// The atoms of a bundle.
    pub(super) fn bits_of(&self, bundle: u16) -> Atoms {
        self.bundles[usize::from(bundle)].1
    }

    /// The same, as indices.
    pub(super) fn atoms_in(&self, bundle: u16) -> impl Iterator<Item = usize> + use<> {
        indices(self.bits_of(bundle))
    }

    /// The bundles that go with a tag, the commonest first.
    pub(super) fn of_tag(&self, tag: Upos) -> &[u16] {
        &self.by_tag[tag as usize]
    }

    /// A bundle as CoNLL-U writes it.
    pub(super) fn text(&self, bundle: u16) -> &str {
        &self.bundles[usize::from(bundle)].0
    }

    /// Atoms as CoNLL-U writes them. No two may be values of one feature.
    pub(super) fn text_of(&self, atoms: Atoms) -> String {
        let items =
            indices(atoms).map(|atom| format!("{}={}", self.atoms[atom].0, self.atoms[atom].1));
        features::joined(Vec::from_iter(items).iter().map(String::as_str))
    }

    /// The atoms of a FEATS column, without those that the model lacks.
    pub(super) fn bits(&self, bundle: &str) -> Atoms {
        let position = |atom: (&str, &str)| {
            self.atoms.binary_search_by(|(name, value)| (&**name, &**value).cmp(&atom)).ok()
        };
        atoms_of(bundle).filter_map(position).fold(0, |atoms, bit| atoms | 1 << bit)
    }

    /// The atoms of the features whose names pass a test.
    pub(super) fn bits_named(&self, is_wanted: impl Fn(&str) -> bool) -> Atoms {
        let wanted = (0..).zip(&self.atoms).filter(|(_, (name, _))| is_wanted(name));
        wanted.map(|(bit, _)| 1 << bit).sum()
    }
}

/// The positions of the bits that are set.
pub(super) fn indices(atoms: Atoms) -> impl Iterator<Item = usize> {
    let without_lowest = |atoms: &Atoms| Some(atoms & atoms.wrapping_sub(1));
    let left = iter::successors(Some(atoms), without_lowest);
    left.take_while(|&atoms| atoms != 0).map(|atoms| atoms.trailing_zeros() as usize)
}

/// The name and the value of each atom. `Gender=Masc,Neut` has two.
pub(super) fn atoms_of(bundle: &str) -> impl Iterator<Item = (&str, &str)> {
    let items = features::items(bundle).map(features::split);
    items.flat_map(|(name, values)| values.split(',').map(move |value| (name, value)))
}
