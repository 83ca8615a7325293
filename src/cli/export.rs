use std::path::PathBuf;

use crate::api::selection::{Location, System};
use crate::submission::{Run, export};
use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Export {
    /// The name or the folder of a stored system
    system: PathBuf,

    /// The folder to write to. A system with several seeds gets a subfolder for each.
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
        let system = System::find(context, &self.system)?;
        let seeds: Option<Vec<_>> = system.runs.iter().map(Location::stored).collect();
        let seeds = seeds.ok_or_else(|| {
            format!("{} holds files and no stored run; import them first", self.system.display())
        })?;
        let run = Run { team: self.team.unwrap_or_else(|| system.name()), number: self.system_id };
        let files = export(&seeds, &context.dataset()?, &run, &self.out)?;
        context.print(&files.iter().map(|file| format!("{}\n", file.display())).collect::<String>())
    }
}
