use std::num::NonZeroUsize;

use crate::dataset::Dataset;
use crate::parallel;
use crate::pipeline::Runner;
use crate::recipe::{Override, Recipe, Size};
use crate::runtime::DeviceChoice;
use clap::Args;

use super::Result;

/// The options that `train`, `reproduce`, `sweep` and `export-model` share.
#[derive(Debug, Args)]
pub struct TrainingOptions {
    /// Train small networks briefly, to check that training works. The scores are not stored.
    #[arg(long)]
    pub quick: bool,

    /// Where to run neural networks: auto, cpu, cuda, cuda:N, or emulated (the GPU code on the CPU, for testing)
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,

    /// The random seed for training [default: the recipe's]
    #[arg(long, value_parser = clap::value_parser!(i64).range(0..))]
    seed: Option<i64>,

    /// Change a setting in each recipe that has it, such as network.hidden=100; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,

    /// How many training or prediction steps to run at once, each on one thread [default: the number of cores]
    #[arg(long, short)]
    pub jobs: Option<NonZeroUsize>,
}

impl TrainingOptions {
    pub fn find(&self, reference: &str) -> Result<Recipe> {
        Ok(Recipe::find(reference, if self.quick { Size::Quick } else { Size::Full })?)
    }

    pub fn overrides(&self) -> Vec<Override> {
        let seed = self.seed.map(|seed| Override { key: "seed".into(), value: seed.into() });
        self.overrides.iter().cloned().chain(seed).collect()
    }

    pub fn apply_to(&self, recipes: &[Recipe]) -> Result<Vec<Recipe>> {
        Ok(Recipe::with_overrides(recipes, &self.overrides())?)
    }

    pub fn runner<'a>(&self, dataset: &'a Dataset) -> Runner<'a> {
        let jobs = self.jobs.unwrap_or_else(parallel::cores);
        Runner { dataset, device: self.device, jobs, slurm: None }
    }
}
