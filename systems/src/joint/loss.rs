//! One network's loss.

use evalatin::architecture::joint::{Batch, CANDIDATES, Targets};
use tch::{Kind, Tensor};

use super::network::Member;
use super::tensors::Input;
use crate::nn::{Mode, Parcel, Sent};

/// A batch and its [`Targets`] on a device.
#[derive(Debug)]
pub(super) struct Labelled {
    input: Input,
    tags: Sent,
    slots: Sent,
    weights: Sent,
    /// None if no word has features.
    features: Option<Features>,
}

#[derive(Debug)]
struct Features {
    words: Sent,
    cells: Sent,
    bundles: Sent,
    padding: Sent,
}

impl Labelled {
    pub(super) fn new((batch, targets): &(Batch, Targets), parcel: &Parcel) -> Self {
        let features = &targets.features;
        Self {
            input: Input::new(batch, parcel),
            tags: parcel.list(&targets.tags),
            slots: parcel.matrix(&targets.slots),
            weights: parcel.list(&targets.weights),
            features: (!features.words.is_empty()).then(|| Features {
                words: parcel.list(&features.words),
                cells: parcel.list(&features.cells),
                bundles: parcel.matrix(&features.bundles),
                padding: parcel.matrix(&features.padding),
            }),
        }
    }

    /// The cross-entropy of the pair of lemma and tag, and of the features given that pair.
    pub(super) fn loss(&self, member: &Member, mode: Mode) -> Tensor {
        let reading = member.forward(&self.input, mode);
        let tags = self.tags.view([-1, 1, 1]).expand([-1, CANDIDATES as i64, 1], false);
        let with_tag = reading.log_probabilities.gather(2, &tags, false).squeeze_dim(2);
        let of_pairs = (with_tag + &*self.slots).logsumexp(1, false);
        let Some(layers) = &member.features else { return -of_pairs.mean(Kind::Float) };
        let mut sum = of_pairs.dot(&self.weights);
        if let Some(Features { words, cells, bundles, padding }) = &self.features {
            let queries = layers.queries(&self.input, &reading, [words, cells], mode);
            let right = layers.log_probabilities(&queries, mode).gather(1, bundles, false);
            sum += (right + &**padding).logsumexp(1, false).sum(Kind::Float);
        }
        sum / -(of_pairs.numel() as f64)
    }
}
