//! The network's input, as plain arrays.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;

use super::description::END;
use super::{Description, Pieces};
use crate::architecture::network::{Numbering, distinct, spans};
use crate::corpus::Sentence;

/// A training word.
#[derive(Debug, Serialize)]
pub struct Example {
    source: Vec<usize>,
    target: Vec<usize>,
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
    /// The distinct targets that they wrote last.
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
    /// The right target for each path of each step.
    pub targets: Vec<usize>,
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

    /// A step along paths that are each a source, a parent, and the targets so far.
    pub(super) fn moves<'a>(
        &self,
        paths: impl Iterator<Item = (usize, usize, &'a [usize])>,
    ) -> Moves {
        let paths: Vec<_> = paths.collect();
        let last = paths.iter().map(|(.., written)| written.last().copied().unwrap_or(END));
        let (targets, previous) = distinct(last);
        Moves {
            parents: paths.iter().map(|&(_, parent, _)| parent).collect(),
            spans: paths.iter().map(|&(source, ..)| self.spans[source].clone()).collect(),
            targets,
            previous,
        }
    }
}

impl Batch {
    /// For one or more examples.
    pub fn new(examples: &[&Example]) -> Self {
        // With the longest first, the paths that go on keep their rows.
        let mut examples = examples.to_vec();
        examples.sort_by_key(|example| Reverse(example.target.len()));
        let sources =
            Sources::new(&Vec::from_iter(examples.iter().map(|example| &example.source[..])));
        let mut steps = Vec::new();
        let mut targets = Vec::new();
        for time in 0..examples[0].target.len() {
            let going_on = || examples.iter().take_while(|example| time < example.target.len());
            let paths =
                going_on().enumerate().map(|(row, example)| (row, row, &example.target[..time]));
            steps.push(sources.moves(paths));
            targets.extend(going_on().map(|example| example.target[time]));
        }
        Self { sources, steps, targets }
    }
}

impl<P: Pieces> Description<P> {
    /// The words of a sentence.
    pub fn examples(&self, sentence: &Sentence) -> Vec<Example> {
        let sources = self.sources(sentence.iter().map(|word| &*word.form)).into_iter();
        sources
            .zip(sentence)
            .map(|(source, word)| Example { source, target: self.target(word) })
            .collect()
    }
}
