//! A batch on a device.

use evalatin::architecture::transducer::{Batch, Words};

use crate::nn::{BothWalks, Parcel, Sent, Walk};

/// [`Words`], for the encoder.
#[derive(Debug)]
pub(super) struct WordInput {
    pub(super) symbols: Sent,
    pub(super) walks: BothWalks,
    pub(super) features: Sent,
    pub(super) count: i64,
}

impl WordInput {
    pub(super) fn new(parcel: &Parcel, words: &Words) -> Self {
        let wanted = |word: usize| words.skipped..words.skipped + words.spans[word].len();
        Self {
            symbols: parcel.indices(&words.symbols),
            walks: BothWalks::new(parcel, &words.sequences, wanted),
            features: parcel.indices(&words.features.values),
            count: words.spans.len() as i64,
        }
    }
}

/// The known paths of a [`Batch`], for the decoder.
#[derive(Debug)]
pub(super) struct PathInput {
    pub(super) states: Sent,
    pub(super) previous: Sent,
    /// The word of each previous action.
    pub(super) words: Sent,
    /// The example of each state, and of each previous action.
    pub(super) examples: [Sent; 2],
    pub(super) example_count: i64,
    pub(super) walk: Walk<2>,
    pub(super) steps: Sent,
    pub(super) at_end: Sent,
}

impl PathInput {
    pub(super) fn new(parcel: &Parcel, batch: &Batch) -> Self {
        let inputs = [&batch.states, &batch.previous];
        let [states, previous] =
            inputs.map(|pairs| parcel.indices(pairs.iter().map(|(_, row)| row)));
        let walk = Walk::new(parcel, &batch.sequences);
        Self {
            states,
            previous,
            words: parcel
                .indices(batch.previous.iter().map(|&(example, _)| batch.examples[example])),
            examples: inputs.map(|pairs| parcel.indices(pairs.iter().map(|(example, _)| example))),
            example_count: batch.examples.len() as i64,
            steps: walk.all_hidden(parcel),
            walk,
            at_end: parcel.indices(&batch.at_end),
        }
    }
}
