//! The order in which an LSTM works through a batch of sequences.

use std::cmp::Reverse;
use std::ops::Range;

use evalatin::architecture::network::Numbering;

/// One node for each prefix of some sequences, level by level: first the prefixes of length one.
///
/// In each level the nodes of longer sequences come first, and so those that have children do.
#[derive(Clone, Debug)]
pub(super) struct Forest<const PARTS: usize> {
    pub(super) nodes: Vec<Node<PARTS>>,
    pub(super) levels: Vec<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node<const PARTS: usize> {
    /// The row that it reads from each of the input's tables.
    pub(super) rows: [usize; PARTS],
    /// The node before it, as an index into its level's `parents`; 0 in the first level.
    pub(super) parent: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Level {
    pub(super) nodes: Range<usize>,
    /// The nodes of the level before that have children.
    pub(super) parents: Range<usize>,
}

/// Whether sequences that start alike share nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Prefixes {
    Shared,
    /// The nodes then lie as in libtorch's packed sequences.
    Separate,
}

impl<const PARTS: usize> Forest<PARTS> {
    /// The forest, and the path of each sequence through its nodes.
    pub(super) fn new(
        sequences: &[Vec<[usize; PARTS]>],
        prefixes: Prefixes,
    ) -> (Self, Vec<Vec<usize>>) {
        assert!(sequences.iter().all(|items| !items.is_empty()), "a sequence cannot be empty");
        let mut longest_first: Vec<_> = (0..sequences.len()).collect();
        longest_first.sort_by_key(|&sequence| Reverse(sequences[sequence].len()));
        let mut paths = vec![Vec::new(); sequences.len()];
        let mut nodes = Vec::new();
        let mut levels = Vec::new();
        let mut start_above = 0;
        for time in 0..sequences[longest_first[0]].len() {
            let start = nodes.len();
            let mut level = Numbering::default();
            let mut parents = 0;
            for &sequence in &longest_first {
                let Some(&rows) = sequences[sequence].get(time) else { break };
                let parent = paths[sequence].last().map(|above| above - start_above);
                parents = parents.max(parent.map_or(0, |parent| parent + 1));
                let owner = (prefixes == Prefixes::Separate).then_some(sequence);
                let node = Node { rows, parent: parent.unwrap_or(0) };
                paths[sequence].push(start + level.number((node, owner)));
            }
            nodes.extend(level.items.into_iter().map(|(node, _)| node));
            let parents = start_above..start_above + parents;
            levels.push(Level { nodes: start..nodes.len(), parents });
            start_above = start;
        }
        (Self { nodes, levels }, paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_share_the_nodes_of_a_common_prefix() {
        let sequences = [vec![[5]], vec![[7], [8]], vec![[7], [8], [9]], vec![[7], [9]]];
        let (forest, paths) = Forest::new(&sequences, Prefixes::Shared);
        assert_eq!(paths, [vec![1], vec![0, 2], vec![0, 2, 4], vec![0, 3]]);
        let level = |nodes, parents| Level { nodes, parents };
        assert_eq!(forest.levels, [level(0..2, 0..0), level(2..4, 0..1), level(4..5, 2..3)]);
        assert_eq!(Forest::new(&sequences, Prefixes::Separate).0.nodes.len(), 8);
    }
}
