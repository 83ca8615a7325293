//! The library's `bacon/onnx.rs` writes the same network as a graph, so a change here needs one there.

use evalatin::architecture::bacon::graphemes::INVENTORY;
use evalatin::architecture::bacon::{Batch, Description};
use evalatin::runtime::Backend;
use tch::{Device, Kind, Tensor};

use crate::Network;
use crate::nn::{BiLstm, BothWalks, Linear, Lstm, Mode, Parameters, UploadBuffer, Walk, embedded};

/// Section 4.3 of the paper, with the depth and the dropout of the released code.
#[derive(Debug)]
pub struct BaconLayers {
    /// `[vocabulary, d_w]`
    pub(super) words: Tensor,
    /// `[inventory, d_g]`, with a last row for any other symbol.
    pub(super) graphemes: Tensor,
    speller: Lstm,
    grapheme_dropout: f64,
    context: BiLstm,
    output: Linear,
    backend: Backend,
}

impl Network for BaconLayers {
    type Description = Description;

    /// The two tables start at zero, to be filled with pretrained vectors.
    fn new(description: &Description, parameters: &mut Parameters) -> Self {
        let Description { network: settings, inventory, .. } = description;
        let d_w = description.word_width as i64;
        let d_g = description.grapheme_width as i64;
        let d_h = settings.hidden.get() as i64;
        let zeros =
            |rows: usize, width| Tensor::zeros([rows as i64, width], (Kind::Float, Device::Cpu));
        Self {
            words: parameters.add("words", zeros(inventory.vocabulary.len(), d_w)),
            graphemes: parameters.add("graphemes", zeros(INVENTORY.len() + 1, d_g)),
            speller: Lstm::new(parameters, "speller", d_g, d_g),
            grapheme_dropout: settings.grapheme_dropout.get(),
            context: BiLstm::new(
                parameters,
                "context",
                [d_w + d_g, d_h],
                settings.layers.get(),
                settings.dropout.get(),
            ),
            output: Linear::new(parameters, "output", 2 * d_h, inventory.tags.len() as i64),
            backend: parameters.backend,
        }
    }
}

impl BaconLayers {
    /// The logits of the tags: `[words, tags]`. The batch joins what the buffer already holds.
    pub(super) fn forward(&self, batch: &Batch, uploads: &UploadBuffer, mode: Mode) -> Tensor {
        let types = uploads.indices(&batch.types);
        let rows = uploads.indices(&batch.rows);
        let unseen = uploads.indices(&batch.unseen);
        let unseen_vectors = uploads.list(&batch.unseen_vectors);
        let letters = Walk::new(uploads, &batch.spellings);
        let last_letters = letters.last_hidden(uploads);
        let is_spelt = uploads.matrix(&batch.is_spelt);
        let sentences = BothWalks::over(uploads, &batch.lengths);

        let mut vectors = embedded(&self.words, &rows, self.backend); // [types, d_w]
        if !batch.unseen.is_empty() {
            let own = unseen_vectors.view([batch.unseen.len() as i64, -1]);
            vectors = vectors.index_copy(0, &unseen, &own);
        }
        let spellings = self.speller.read([&self.graphemes], &letters, mode).hidden(&last_letters);
        let spellings = spellings * &*is_spelt; // [types, d_g]
        let spellings = mode.dropout(&spellings.index_select(0, &types), self.grapheme_dropout);
        let words = Tensor::cat(&[vectors.index_select(0, &types), spellings], 1); // [words, d_w + d_g]
        let states = self.context.forward(&words, &sentences, mode); // [words, 2 d_h]
        self.output.forward(&states, mode)
    }
}
