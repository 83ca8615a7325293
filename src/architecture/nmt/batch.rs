//! The network's input, as plain arrays.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;

use super::Description;
use super::description::END;
use crate::architecture::network::{Numbering, distinct, spans};
use crate::corpus::Sentence;
use crate::runtime::Backend;

/// A training word.
#[derive(Debug, Serialize)]
pub struct Example {
    source: Vec<usize>,
    target: Vec<usize>,
}

impl Example {
    /// The pieces of its source, and of its target.
    pub fn lengths(&self) -> [usize; 2] {
        [self.source.len(), self.target.len()]
    }
}

/// Some sources, for the encoder.
#[derive(Debug)]
pub struct Sources {
    /// The rows that they use of the source table.
    pub pieces: Vec<usize>,
    /// Each source, as indices into `pieces`.
    pub sequences: Vec<Vec<[usize; 1]>>,
    /// Each source's rows among the encoder's states.
    pub spans: Vec<Range<usize>>,
}

/// One step of the decoder along some paths.
#[derive(Debug)]
pub struct Moves {
    /// The row of the decoder's state that each path goes on from.
    pub parents: Vec<usize>,
    /// The encoder's states that each attends to.
    pub spans: Vec<Range<usize>>,
}

/// What some paths wrote last.
#[derive(Debug)]
pub struct Written {
    /// The distinct targets.
    pub targets: Vec<usize>,
    /// Each path's index into those.
    pub previous: Vec<usize>,
}

/// Training words, with what should be written for them.
#[derive(Debug)]
pub struct Batch {
    /// The words.
    pub sources: Sources,
    /// The decoder's steps.
    pub steps: Vec<Moves>,
    /// What each path of each step wrote last.
    pub written: Written,
    /// The right target for each of those; none for one that is padding.
    pub targets: Vec<Option<usize>>,
}

impl Sources {
    pub(super) fn new(sources: &[&[usize]]) -> Self {
        let mut pieces = Numbering::default();
        let sequence =
            |source: &&[usize]| source.iter().map(|&piece| [pieces.number(piece)]).collect();
        let sequences = sources.iter().map(sequence).collect();
        Self {
            pieces: pieces.items,
            sequences,
            spans: spans(sources.iter().map(|source| source.len())),
        }
    }

    /// A step along paths that are each a source and a parent.
    pub(super) fn moves(&self, paths: impl Iterator<Item = (usize, usize)>) -> Moves {
        let (spans, parents) =
            paths.map(|(source, parent)| (self.spans[source].clone(), parent)).unzip();
        Moves { parents, spans }
    }
}

impl Written {
    /// From each path's targets so far.
    pub(super) fn new<'a>(paths: impl Iterator<Item = &'a [usize]>) -> Self {
        let (targets, previous) =
            distinct(paths.map(|written| written.last().copied().unwrap_or(END)));
        Self { targets, previous }
    }
}

impl Batch {
    /// For one or more examples. A CPU drops each path as it ends. For a GPU they are padded to the
    /// longest, since choosing rows at each step costs it more than computing them.
    pub fn new(examples: &[&Example], backend: Backend) -> Self {
        // With the longest first, the paths that go on keep their rows.
        let mut examples = examples.to_vec();
        examples.sort_by_key(|example| Reverse(example.target.len()));
        let sources =
            Sources::new(&Vec::from_iter(examples.iter().map(|example| &example.source[..])));
        let mut steps = Vec::new();
        let mut written = Vec::new();
        let mut targets = Vec::new();
        for time in 0..examples[0].target.len() {
            let goes_on =
                |example: &&Example| time < example.target.len() || backend != Backend::Cpu;
            let paths = &examples[..examples.partition_point(goes_on)];
            steps.push(sources.moves((0..paths.len()).map(|row| (row, row))));
            written
                .extend(paths.iter().map(|example| example.target.get(..time).unwrap_or_default()));
            targets.extend(paths.iter().map(|example| example.target.get(time).copied()));
        }
        Self { sources, steps, written: Written::new(written.into_iter()), targets }
    }
}

impl Description {
    /// The words of a sentence.
    pub fn examples(&self, sentence: &Sentence) -> Vec<Example> {
        let sources = self.sources(sentence.iter().map(|word| &*word.form)).into_iter();
        sources
            .zip(sentence)
            .map(|(source, word)| Example { source, target: self.target(word) })
            .collect()
    }
}
