use std::collections::BTreeSet;
use std::path::Path;

use evalatin::corpus::{LabelledWord, Sentence, Task, Upos};
use evalatin::recipe::NmtNetwork;
use evalatin::storage::{FileError, Format};
use serde::{Deserialize, Serialize};
use tch::Device;

use super::Pieces;
use super::network::Network;
use crate::nn::Parameters;

/// The target that ends a lemma. Its embedding also starts the decoder.
pub(super) const END: usize = 0;
/// The target for what training never showed. It counts in the validation loss, and is never chosen.
pub(super) const UNSEEN: usize = 1;
/// The first of the targets that stand for a piece or a tag.
pub(super) const FIRST_LABEL: usize = 2;

/// What a model writes. Each list is sorted.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Targets {
    /// The numbers of the pieces that the training lemmas use.
    Pieces(Vec<usize>),
    Tags(Vec<Upos>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Description {
    format: Format<1>,
    network: NmtNetwork,
    pub(super) targets: Targets,
    pub(super) pieces: Pieces,
}

/// The network for one task, with its pieces and its targets.
#[derive(Debug)]
pub struct Model {
    pub(super) description: Description,
    pub(super) parameters: Parameters,
    pub(super) network: Network,
}

impl Model {
    /// An untrained model, whose targets are those of `sentences`.
    pub fn new(
        settings: &NmtNetwork,
        task: Task,
        pieces: Pieces,
        sentences: &[Sentence],
        seed: u64,
        device: Device,
    ) -> Self {
        let words = sentences.iter().flatten();
        let targets = match task {
            Task::Lemma => Targets::Pieces(sorted(words.flat_map(|word| pieces.cut(&word.lemma)))),
            Task::Pos => Targets::Tags(sorted(words.map(|word| word.upos))),
        };
        tch::manual_seed(seed as i64);
        Self::assemble(
            Description { format: Format, network: settings.clone(), targets, pieces },
            device,
        )
    }

    /// Reads the model in a folder, whichever device trained it.
    pub fn load(folder: &Path, device: Device) -> Result<Self, FileError> {
        let model = Self::assemble(Parameters::description(folder)?, device);
        model.parameters.load(folder)?;
        Ok(model)
    }

    /// Writes the model into a folder.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        self.parameters.save(folder, &self.description)
    }

    /// The pieces of the word at `position` and of its neighbours. As in the paper, nothing marks
    /// which word is meant.
    pub(super) fn source(&self, forms: &[String], position: usize) -> Vec<usize> {
        let pieces = &self.description.pieces;
        let neighbour =
            |position: Option<usize>, boundary| match position.and_then(|at| forms.get(at)) {
                Some(form) => pieces.cut(form).collect(),
                None => vec![boundary],
            };
        let before = neighbour(position.checked_sub(1), pieces.count());
        let after = neighbour(Some(position + 1), pieces.count() + 1);
        before.into_iter().chain(pieces.cut(&forms[position])).chain(after).collect()
    }

    /// What the model should write for a word. A tag is one target, and so needs no [`END`].
    pub(super) fn target(&self, word: &LabelledWord) -> Vec<usize> {
        let number = |found: Result<usize, _>| found.map_or(UNSEEN, |index| FIRST_LABEL + index);
        match &self.description.targets {
            Targets::Pieces(known) => {
                let pieces = self.description.pieces.cut(&word.lemma);
                pieces.map(|piece| number(known.binary_search(&piece))).chain([END]).collect()
            }
            Targets::Tags(known) => vec![number(known.binary_search(&word.upos))],
        }
    }

    fn assemble(description: Description, device: Device) -> Self {
        let labels = match &description.targets {
            Targets::Pieces(pieces) => pieces.len(),
            Targets::Tags(tags) => tags.len(),
        };
        // After the pieces come the two ends of a sentence.
        let (sources, targets) = (description.pieces.count() + 2, FIRST_LABEL + labels);
        let mut parameters = Parameters::new(device);
        let network = Network::new(&mut parameters, &description.network, sources, targets);
        Self { description, parameters, network }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(BTreeSet::from_iter(items))
}
