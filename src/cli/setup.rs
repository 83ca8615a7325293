use clap::Args;
use evalatin::run::{Flavour, Runtime, RuntimeError};
use evalatin::storage::Cache;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Setup {
    /// Install CUDA's libraries too (about 5 GB)
    #[arg(long)]
    gpu: bool,
}

impl Setup {
    pub fn run(self, context: &Context) -> Result {
        let cache = Cache::from_env()?;
        let runtime = match Runtime::find(&cache) {
            _ if self.gpu => Runtime::install(&cache, Flavour::Gpu, &context.progress),
            Err(RuntimeError::Missing) => Runtime::install(&cache, Flavour::Cpu, &context.progress),
            found => found,
        }?;
        context.print(&format!("{}\n", runtime.root().display()))
    }
}
