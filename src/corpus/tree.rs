//! Checks that the heads of each sentence form a dependency tree.

use std::ops::Range;

use super::Document;

/// A sentence whose heads form no tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenTree {
    /// The indices of the sentence's words.
    pub words: Range<usize>,
    /// The line of the word that shows the fault.
    pub line: u32,
    /// The first fault that was found.
    pub fault: TreeFault,
}

/// Why a sentence's heads form no tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TreeFault {
    #[error("the HEAD of word {0} is neither a word's ID nor 0")]
    NoHead(usize),
    #[error("HEAD {head} is outside the sentence, whose last word is {last}")]
    HeadOutside { head: u32, last: usize },
    #[error("word {second} is a second root; word {first} has HEAD 0 too")]
    SecondRoot { first: usize, second: usize },
    #[error("word {0} is in a cycle: its chain of heads leads back to it")]
    Cycle(usize),
}

impl Document {
    /// The sentences whose heads form no tree, in order.
    pub fn broken_trees(&self) -> Vec<BrokenTree> {
        let mut checker = Checker::default();
        let check = |words: Range<usize>| {
            let heads = words.clone().map(|word| self.syntax().head(word));
            let (id, fault) = checker.check(heads).err()?;
            Some(BrokenTree { line: self.word(words.start + id - 1).line, words, fault })
        };
        self.sentences().filter_map(check).collect()
    }

    /// Whether two documents have the same sentences, heads and relations.
    pub fn has_same_trees(&self, other: &Self) -> bool {
        let ours = self.syntax();
        let theirs = other.syntax();
        let is_same = |word| {
            ours.head(word) == theirs.head(word) && ours.relation(word) == theirs.relation(word)
        };
        self.sentences().eq(other.sentences()) && (0..self.words().len()).all(is_same)
    }
}

/// Buffers that serve one sentence after another. Both are indexed by ID, and 0 is the root's head.
#[derive(Default)]
struct Checker {
    heads: Vec<usize>,
    /// The word from which each word was first reached by following heads, or 0.
    reached_from: Vec<usize>,
}

impl Checker {
    /// The error has the ID of the word that shows the fault.
    fn check(
        &mut self,
        heads: impl ExactSizeIterator<Item = Option<u32>>,
    ) -> Result<(), (usize, TreeFault)> {
        let last = heads.len();
        let mut root = None;
        self.heads.clear();
        self.heads.push(0);
        for (id, head) in (1..).zip(heads) {
            let head = head.ok_or((id, TreeFault::NoHead(id)))?;
            if head as usize > last {
                return Err((id, TreeFault::HeadOutside { head, last }));
            }
            if head == 0
                && let Some(first) = root.replace(id)
            {
                return Err((id, TreeFault::SecondRoot { first, second: id }));
            }
            self.heads.push(head as usize);
        }

        // A walk stops where an earlier one has been, so each word is visited once. A sentence
        // without a root must have a cycle, and needs no check of its own.
        self.reached_from.clear();
        self.reached_from.resize(last + 1, 0);
        for start in 1..=last {
            let mut word = start;
            while word != 0 && self.reached_from[word] == 0 {
                self.reached_from[word] = start;
                word = self.heads[word];
            }
            if self.reached_from[word] == start {
                return Err((word, TreeFault::Cycle(word)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn check(heads: &[u32]) -> Result<(), (usize, TreeFault)> {
        Checker::default().check(heads.iter().copied().map(Some))
    }

    #[test]
    fn each_fault_is_named_at_its_word() {
        assert_eq!(check(&[2, 0, 2]), Ok(()));
        assert_eq!(check(&[0, 3, 4, 3]), Err((3, TreeFault::Cycle(3))));
        assert_eq!(check(&[1]), Err((1, TreeFault::Cycle(1))));
        assert_eq!(check(&[0, 1, 0]), Err((3, TreeFault::SecondRoot { first: 1, second: 3 })));
        assert_eq!(check(&[0, 3]), Err((2, TreeFault::HeadOutside { head: 3, last: 2 })));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn heads_are_a_tree_if_all_words_reach_the_one_root(heads in proptest::collection::vec(0..5_u32, 1..5)) {
            let head_of = |&id: &u32| heads.get((id as usize).checked_sub(1)?).copied();
            let reaches_root = |id| std::iter::successors(Some(id), head_of).take(6).any(|id| id == 0);
            let has_one_root = heads.iter().filter(|&&head| head == 0).count() == 1;
            let is_tree = has_one_root && (1..=heads.len() as u32).all(reaches_root);
            prop_assert_eq!(check(&heads).is_ok(), is_tree);
        }
    }
}
