use std::path::Path;

use evalatin::architecture::joint::{JointNetwork, Labeller, Lexicon, LexiconFile};
use evalatin::storage::{FileError, Format, read_binary, write_binary};
use serde::{Deserialize, Serialize};

use super::network::Member;
use crate::model::{ModelFiles, Network};
use crate::nn::Parameters;

/// The networks whose probabilities are averaged.
#[derive(Debug)]
pub struct JointLayers(pub(super) Vec<Member>);

/// What they are built from.
#[derive(Debug)]
pub struct Description {
    sizes: Sizes,
    /// Makes their batches.
    pub labeller: Labeller,
}

#[derive(Debug, Serialize, Deserialize)]
struct Sizes {
    format: Format<1>,
    network: JointNetwork,
}

impl Description {
    /// That of networks over a lexicon.
    pub fn new(network: &JointNetwork, lexicon: Lexicon) -> Self {
        Self {
            sizes: Sizes { format: Format, network: network.clone() },
            labeller: Labeller::new(lexicon),
        }
    }
}

/// The lexicon is too large for JSON, and has a file of its own.
impl ModelFiles for Description {
    fn read(folder: &Path) -> Result<Self, FileError> {
        let LexiconFile(lexicon) = read_binary(&folder.join(Lexicon::FILE))?;
        Ok(Self { sizes: Sizes::read(folder)?, labeller: Labeller::new(lexicon) })
    }

    fn write(&self, folder: &Path) -> Result<(), FileError> {
        write_binary(&folder.join(Lexicon::FILE), &LexiconFile(&self.labeller.lexicon))?;
        self.sizes.write(folder)
    }
}

impl Network for JointLayers {
    type Description = Description;

    fn new(description: &Description, parameters: &mut Parameters) -> Self {
        let settings = &description.sizes.network;
        let shape = description.labeller.lexicon.shape();
        let memberships = description.labeller.lexicon.memberships();
        let member = |index| Member::new(parameters, index, settings, shape, memberships.as_ref());
        Self((0..settings.members.get()).map(member).collect())
    }
}
