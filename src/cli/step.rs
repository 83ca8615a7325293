use std::path::PathBuf;

use crate::pipeline::carry_out;
use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct RunStep {
    /// The list of steps that `--slurm` wrote
    orders: PathBuf,

    /// Which of those steps to run, counted from 0
    index: usize,
}

impl RunStep {
    pub fn run(self, context: &Context) -> Result {
        Ok(carry_out(&self.orders, self.index, &context.dataset()?)?)
    }
}
