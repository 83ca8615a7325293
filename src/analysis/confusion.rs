//! The confusion matrix of tags.

use std::collections::{BTreeMap, BTreeSet};

use super::Judged;
use crate::corpus::Upos;
use crate::score::Accuracy;

/// The tags of Wu & Nicolai's Table 5, in its order. Their Table 6 has the others.
pub const OPEN_CLASSES: [Upos; 6] =
    [Upos::Noun, Upos::Verb, Upos::Adj, Upos::Propn, Upos::Adv, Upos::Aux];

/// How often each gold tag was given each tag. A word with no tag from the system has `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Confusion(BTreeMap<(Upos, Option<Upos>), u64>);

impl<'a> FromIterator<Judged<'a>> for Confusion {
    fn from_iter<I: IntoIterator<Item = Judged<'a>>>(words: I) -> Self {
        let mut counts = BTreeMap::new();
        for word in words {
            if let Some(gold) = Upos::from_name(word.gold.upos()) {
                *counts.entry((gold, word.hypotheses[0].labels.upos())).or_default() += 1;
            }
        }
        Self(counts)
    }
}

impl Confusion {
    /// The tags that occur on either side, in alphabetical order.
    pub fn tags(&self) -> Vec<Upos> {
        let tags = self.0.keys().flat_map(|&(gold, given)| [Some(gold), given]).flatten();
        Vec::from_iter(tags.collect::<BTreeSet<_>>())
    }

    /// One cell.
    pub fn count(&self, gold: Upos, given: Upos) -> u64 {
        self.sum(|g, s| (g, s) == (gold, Some(given)))
    }

    /// The sum of the cells whose gold and given tags are chosen.
    pub fn sum(&self, is_chosen: impl Fn(Upos, Option<Upos>) -> bool) -> u64 {
        self.0
            .iter()
            .filter(|&(&(gold, given), _)| is_chosen(gold, given))
            .map(|(_, count)| count)
            .sum()
    }

    /// How many of the words that were given a tag have it.
    pub fn precision(&self, tag: Upos) -> Accuracy {
        Accuracy { correct: self.count(tag, tag), total: self.sum(|_, given| given == Some(tag)) }
    }

    /// How many of the words that have a tag were given it.
    pub fn recall(&self, tag: Upos) -> Accuracy {
        Accuracy { correct: self.count(tag, tag), total: self.sum(|gold, _| gold == tag) }
    }
}
