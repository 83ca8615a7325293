//! Morphological features, one at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::Judged;
use crate::corpus::{BLANK, features};
use crate::score::Accuracy;

/// For each feature, how often each gold value was given each value. `_` stands for none, and a
/// word that has the feature on neither side is not counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FeatureConfusion<'a>(BTreeMap<&'a str, BTreeMap<(&'a str, &'a str), u64>>);

impl<'a> FromIterator<Judged<'a>> for FeatureConfusion<'a> {
    fn from_iter<I: IntoIterator<Item = Judged<'a>>>(words: I) -> Self {
        let mut counts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for word in words {
            let sides = [word.expected(), word.given()];
            let items = sides.into_iter().flat_map(features::items);
            for name in BTreeSet::from_iter(items.map(|item| features::split(item).0)) {
                let [gold, given] = sides.map(|side| features::value(side, name).unwrap_or(BLANK));
                *counts.entry(name).or_default().entry((gold, given)).or_default() += 1;
            }
        }
        Self(counts)
    }
}

impl<'a> FeatureConfusion<'a> {
    /// The features that occur on either side, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }

    /// Each pair of a gold value and a given one, with its count.
    pub fn cells(&self, name: &str) -> impl Iterator<Item = (&'a str, &'a str, u64)> {
        self.0.get(name).into_iter().flatten().map(|(&(gold, given), &count)| (gold, given, count))
    }

    /// How many of the words that have a feature in the gold were given its value.
    pub fn accuracy(&self, name: &str) -> Accuracy {
        let annotated = self.cells(name).filter(|&(gold, ..)| gold != BLANK);
        let of_cell = |(gold, given, total)| Accuracy {
            correct: if gold == given { total } else { 0 },
            total,
        };
        annotated.map(of_cell).sum()
    }

    /// How many words were given a feature that they do not have.
    pub fn spurious(&self, name: &str) -> u64 {
        self.cells(name).filter(|&(gold, ..)| gold == BLANK).map(|(.., count)| count).sum()
    }
}
