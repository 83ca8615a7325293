//! A batch on a device.

use evalatin::architecture::transducer::{Batch, Words};

use crate::nn::{BothWalks, UploadBuffer, Uploaded, Walk};

/// [`Words`], for the encoder.
#[derive(Debug)]
pub(super) struct WordInput {
    pub(super) symbols: Uploaded,
    pub(super) walks: BothWalks,
    pub(super) features: Uploaded,
    pub(super) count: i64,
}

impl WordInput {
    pub(super) fn new(uploads: &UploadBuffer, words: &Words) -> Self {
        let wanted = |word: usize| words.skipped..words.skipped + words.spans[word].len();
        Self {
            symbols: uploads.indices(&words.symbols),
            walks: BothWalks::new(uploads, &words.sequences, wanted),
            features: uploads.indices(&words.features.values),
            count: words.spans.len() as i64,
        }
    }
}

/// The known paths of a [`Batch`], for the decoder.
#[derive(Debug)]
pub(super) struct PathInput {
    pub(super) states: Uploaded,
    pub(super) previous: Uploaded,
    /// The word of each previous action.
    pub(super) words: Uploaded,
    /// The example of each state, and of each previous action.
    pub(super) examples: [Uploaded; 2],
    pub(super) example_count: i64,
    pub(super) walk: Walk<2>,
    pub(super) steps: Uploaded,
    pub(super) at_end: Uploaded,
}

impl PathInput {
    pub(super) fn new(uploads: &UploadBuffer, batch: &Batch) -> Self {
        let inputs = [&batch.states, &batch.previous];
        let [states, previous] =
            inputs.map(|pairs| uploads.indices(pairs.iter().map(|(_, row)| row)));
        let walk = Walk::new(uploads, &batch.sequences);
        Self {
            states,
            previous,
            words: uploads
                .indices(batch.previous.iter().map(|&(example, _)| batch.examples[example])),
            examples: inputs.map(|pairs| uploads.indices(pairs.iter().map(|(example, _)| example))),
            example_count: batch.examples.len() as i64,
            steps: walk.all_hidden(uploads),
            walk,
            at_end: uploads.indices(&batch.at_end),
        }
    }
}
