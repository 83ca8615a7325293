use std::path::PathBuf;

use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Kit {
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Kit {
    pub fn run(self, context: &Context) -> Result {
        context.dataset()?.write_kit(&self.out)?;
        context.print(&format!("{}\n", self.out.display()))
    }
}
