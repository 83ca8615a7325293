//! One network's loss.

use evalatin::architecture::joint::{Batch, CANDIDATES, Targets};
use tch::{Kind, Tensor};

use super::network::Member;
use super::tensors::Input;
use crate::nn::{Mode, UploadBuffer, Uploaded};

/// A batch and its [`Targets`] on a device.
#[derive(Debug)]
pub(super) struct Labelled {
    input: Input,
    tags: Uploaded,
    slots: Uploaded,
    /// None if no word has features.
    features: Option<Features>,
}

#[derive(Debug)]
struct Features {
    words: Uploaded,
    cells: Uploaded,
    bundles: Uploaded,
    padding: Uploaded,
}

impl Labelled {
    pub(super) fn new((batch, targets): &(Batch, Targets), uploads: &UploadBuffer) -> Self {
        let features = &targets.features;
        Self {
            input: Input::new(batch, uploads),
            tags: uploads.list(&targets.tags),
            slots: uploads.matrix(&targets.slots),
            features: (!features.words.is_empty()).then(|| Features {
                words: uploads.list(&features.words),
                cells: uploads.list(&features.cells),
                bundles: uploads.matrix(&features.bundles),
                padding: uploads.matrix(&features.padding),
            }),
        }
    }

    /// The cross-entropy of the pair of lemma and tag, and of the features given that pair.
    pub(super) fn loss(&self, member: &Member, mode: Mode) -> Tensor {
        let output = member.forward(&self.input, mode);
        let tags = self.tags.view([-1, 1, 1]).expand([-1, CANDIDATES as i64, 1], false);
        let with_tag = output.log_probabilities.gather(2, &tags, false).squeeze_dim(2);
        let of_pairs = (with_tag + &*self.slots).logsumexp(1, false);
        let Some(layers) = &member.features else { return -of_pairs.mean(Kind::Float) };
        let mut sum = of_pairs.sum(Kind::Float);
        if let Some(Features { words, cells, bundles, padding }) = &self.features {
            let queries = layers.queries(&self.input, &output, [words, cells], mode);
            let right = layers.log_probabilities(&queries, mode).gather(1, bundles, false);
            sum += (right + &**padding).logsumexp(1, false).sum(Kind::Float);
        }
        sum / -(of_pairs.numel() as f64)
    }
}
