use std::path::Path;

use evalatin::corpus::TrainingData;
use evalatin::recipe::TransducerNetwork;
use evalatin::storage::{FileError, Format};
use serde::{Deserialize, Serialize};
use tch::Device;

use super::edits::Action;
use super::inventory::Inventory;
use super::network::Network;
use crate::nn::Parameters;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Description {
    format: Format<1>,
    pub(super) network: TransducerNetwork,
    pub(super) inventory: Inventory,
}

/// A transducer's network, with its characters, actions and tags.
#[derive(Debug)]
pub struct Model {
    pub(super) description: Description,
    /// By their numbers.
    pub(super) actions: Vec<Action>,
    pub(super) parameters: Parameters,
    pub(super) network: Network,
}

impl Model {
    /// An untrained model.
    pub fn new(
        settings: &TransducerNetwork,
        data: &TrainingData,
        seed: u64,
        device: Device,
    ) -> Self {
        let inventory = Inventory::of(data, settings.decoders);
        tch::manual_seed(seed as i64);
        Self::assemble(Description { format: Format, network: settings.clone(), inventory }, device)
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

    fn assemble(description: Description, device: Device) -> Self {
        let mut parameters = Parameters::new(device);
        let network = Network::new(&mut parameters, &description.network, &description.inventory);
        Self { actions: description.inventory.actions(), description, parameters, network }
    }
}
