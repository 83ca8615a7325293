use std::path::Path;

use evalatin::joint::{Labeller, Lexicon};
use evalatin::recipe::JointNetwork;
use evalatin::storage::{FileError, Format, read_binary, write_binary};
use serde::{Deserialize, Serialize};
use tch::Device;

use super::network::Network;
use crate::nn::Parameters;

#[derive(Debug, Serialize, Deserialize)]
struct Description {
    format: Format<1>,
    network: JointNetwork,
}

/// One or more networks, and the lexicon that they share.
#[derive(Debug)]
pub struct Model {
    description: Description,
    /// Makes the networks' batches.
    pub labeller: Labeller,
    pub(super) parameters: Parameters,
    pub(super) members: Vec<Network>,
}

impl Model {
    /// An untrained model.
    pub fn new(settings: &JointNetwork, lexicon: Lexicon, seed: u64, device: Device) -> Self {
        tch::manual_seed(seed as i64);
        Self::assemble(Description { format: Format, network: settings.clone() }, lexicon, device)
    }

    /// Reads the model in a folder, whichever device trained it.
    pub fn load(folder: &Path, device: Device) -> Result<Self, FileError> {
        let (description, lexicon) =
            (Parameters::description(folder)?, read_binary(&folder.join(Lexicon::FILE))?);
        let model = Self::assemble(description, lexicon, device);
        model.parameters.load(folder)?;
        Ok(model)
    }

    /// Writes the model into a folder.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        write_binary(&folder.join(Lexicon::FILE), &self.labeller.lexicon)?;
        self.parameters.save(folder, &self.description)
    }

    fn assemble(description: Description, lexicon: Lexicon, device: Device) -> Self {
        let (mut parameters, settings) = (Parameters::new(device), &description.network);
        let member = |index| Network::new(&mut parameters, index, settings, lexicon.shape());
        let members = (0..settings.members.get()).map(member).collect();
        Self { description, labeller: Labeller::new(lexicon), parameters, members }
    }
}
