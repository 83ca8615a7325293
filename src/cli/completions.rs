use clap::{Args, CommandFactory};
use clap_complete::{Shell, generate};

use super::{Cli, Context, Result};

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell to print completions for
    shell: Shell,
}

impl Completions {
    pub fn run(self, context: &Context) -> Result {
        let mut script = Vec::new();
        generate(self.shell, &mut Cli::command(), "evalatin", &mut script);
        context.print(&String::from_utf8(script)?)
    }
}
