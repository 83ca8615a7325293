use crate::runtime::{Flavour, OnnxRuntime, Runtime, RuntimeError};
use crate::storage::Cache;
use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Setup {
    /// Install libtorch with CUDA's libraries, to train on a GPU (about 5 GB)
    #[arg(long)]
    gpu: bool,

    /// Install only ONNX Runtime (24 MB), which is all that `tag` needs
    #[arg(long, conflicts_with = "gpu")]
    onnx: bool,
}

impl Setup {
    pub fn run(self, context: &Context) -> Result {
        let cache = Cache::from_env()?;
        if self.onnx {
            let runtime = OnnxRuntime::find(&cache)
                .or_else(|_| OnnxRuntime::install(&cache, &context.progress))?;
            // `ORT_DYLIB_PATH` may name a file that is missing or too old, which `tag` would refuse.
            runtime.load()?;
            return context.print(&format!("{}\n", runtime.path().display()));
        }
        let runtime = match Runtime::find(&cache) {
            _ if self.gpu => Runtime::install(&cache, Flavour::Gpu, &context.progress),
            Err(RuntimeError::Missing) => Runtime::install(&cache, Flavour::Cpu, &context.progress),
            found => found,
        }?;
        context.print(&format!("{}\n", runtime.root().display()))
    }
}
