use std::ffi::OsString;
use std::num::NonZeroUsize;

use crate::pipeline::Slurm;
use crate::runtime::Host;
use clap::Args;

use super::{Context, Result};

/// The options that `reproduce` and `sweep` share.
#[derive(Debug, Args)]
#[command(next_help_heading = "Slurm")]
pub struct SlurmOptions {
    /// Run the training as Slurm jobs, and wait for them. The nodes must share the cache and the working folder.
    #[arg(long)]
    slurm: bool,

    /// The partition to submit to
    #[arg(long, requires = "slurm", value_name = "NAME")]
    partition: Option<String>,

    /// The GPU to request for each job with a neural network, as for sbatch: 1, or a100:1
    #[arg(long, requires = "slurm", value_name = "[TYPE:]N")]
    gpus: Option<String>,

    /// Each job's time limit, as for sbatch: 90, or 2:00:00
    #[arg(long, requires = "slurm", value_name = "LIMIT")]
    time: Option<String>,
}

impl SlurmOptions {
    pub fn slurm(&self, context: &Context, jobs: Option<NonZeroUsize>) -> Result<Option<Slurm>> {
        if !self.slurm {
            return Ok(None);
        }
        let mut manifest = OsString::from("--manifest=");
        manifest.push(&context.manifest_reference);
        Ok(Some(Slurm {
            command: vec![Host::command()?.into(), "step".into(), manifest],
            partition: self.partition.clone(),
            gpus: self.gpus.clone(),
            time: self.time.clone(),
            jobs,
        }))
    }
}
