use std::path::PathBuf;

use crate::submission::{Run, export};
use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Export {
    /// A stored system's name, or its folder
    system: PathBuf,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The team's name in the file names [default: the system's name]
    #[arg(long)]
    team: Option<String>,

    /// The number of the team's system in the file names
    #[arg(long, default_value_t = 1, value_name = "N")]
    system_id: u32,
}

impl Export {
    pub fn run(self, context: &Context) -> Result {
        let submission = context.submission(&self.system)?;
        let run =
            Run { team: self.team.unwrap_or(submission.name.clone()), number: self.system_id };
        let files = export(&submission, &context.dataset()?, &run, &self.out)?;
        context.print(&files.iter().map(|file| format!("{}\n", file.display())).collect::<String>())
    }
}
