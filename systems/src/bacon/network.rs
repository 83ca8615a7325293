use evalatin::recipe::BaconNetwork;
use tch::{Kind, Tensor};

use crate::nn::{BiLstm, Linear, Lstm, Mode, Parameters, embedded};

/// Sentences as tensors. Each distinct word, or *type*, is looked up and spelt once.
#[derive(Debug)]
pub(super) struct Batch {
    /// `[types]`: the row in the word table; any row, for an unseen word.
    pub(super) rows: Tensor,
    /// `[unseen]` and `[unseen, d_w]`: the types outside the vocabulary, and their vectors.
    pub(super) unseen: Option<(Tensor, Tensor)>,
    /// Each type's rows in the grapheme table.
    pub(super) spellings: Vec<Vec<[usize; 1]>>,
    /// `[types, 1]`: 0 for a word that preprocessing emptied, and else 1.
    pub(super) is_spelt: Tensor,
    /// `[words]`: each word's type.
    pub(super) types: Tensor,
    /// The words in each sentence.
    pub(super) lengths: Vec<usize>,
}

/// Section 4.3 of the paper, with the depth and the dropout of the released code.
#[derive(Debug)]
pub(super) struct Network {
    words: Tensor,
    graphemes: Tensor,
    speller: Lstm,
    grapheme_dropout: f64,
    context: BiLstm,
    output: Linear,
}

impl Network {
    /// Starts from the tables `[vocabulary, d_w]` and `[inventory, d_g]`, which are trained further.
    pub(super) fn new(
        parameters: &mut Parameters,
        settings: &BaconNetwork,
        words: Tensor,
        graphemes: Tensor,
        tags: i64,
    ) -> Self {
        let (d_w, d_g, d_h) = (words.size()[1], graphemes.size()[1], settings.hidden.get() as i64);
        Self {
            words: parameters.add("words", words),
            graphemes: parameters.add("graphemes", graphemes),
            speller: Lstm::new(parameters, "speller", d_g, d_g),
            grapheme_dropout: settings.grapheme_dropout.get(),
            context: BiLstm::new(
                parameters,
                "context",
                [d_w + d_g, d_h],
                settings.layers.get(),
                settings.dropout.get(),
            ),
            output: Linear::new(parameters, "output", 2 * d_h, tags),
        }
    }

    /// The mean of the word table's rows: `[d_w]`.
    pub(super) fn mean_word(&self) -> Vec<f32> {
        let mean = self.words.detach().mean_dim(0, false, Kind::Float);
        Vec::try_from(mean).expect("it is a vector of floats")
    }

    /// The scores of the tags: `[words, tags]`.
    pub(super) fn forward(&self, batch: &Batch, mode: Mode) -> Tensor {
        let mut vectors = embedded(&self.words, &batch.rows);
        if let Some((types, replacements)) = &batch.unseen {
            vectors = vectors.index_copy(0, types, replacements); // [types, d_w]
        }
        let spellings = self.speller.read([&self.graphemes], &batch.spellings, mode).last_hidden();
        let spellings = (spellings * &batch.is_spelt).index_select(0, &batch.types); // [words, d_g]
        let spellings = mode.dropout(&spellings, self.grapheme_dropout);
        let words = Tensor::cat(&[vectors.index_select(0, &batch.types), spellings], 1); // [words, d_w + d_g]
        let states = self.context.forward(&words, &batch.lengths, mode); // [words, 2 d_h]
        self.output.forward(&states, mode)
    }
}
