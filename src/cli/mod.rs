//! The command line: one file a command. Results go to stdout, and everything else to stderr.

mod context;
mod export;
mod fetch;
mod reproduce;
mod score;
mod setup;
mod table;
mod train;
mod training_options;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use evalatin::task::Manifest;

use context::Context;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ENVIRONMENT: &str = "\
Environment:
  EVALATIN_CACHE   The folder for data, the runtime, vectors and checkpoints
  EVALATIN_MIRROR  A folder of the sources' archives, read in place of the network
  LIBTORCH         A PyTorch 2.11.0 to use in place of the one that `setup` installs";

/// Train, score and compare Latin lemmatisers and taggers on EvaLatin 2020
#[derive(Debug, Parser)]
#[command(version, after_help = ENVIRONMENT)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The task: `evalatin-2020`, `sample`, or the path of a manifest
    #[arg(long, global = true, value_name = "TASK", default_value = Manifest::EVALATIN_2020, display_order = 100)]
    manifest: PathBuf,

    /// The folder of stored runs [default: submissions, or submissions/TASK for another task]
    #[arg(long, global = true, value_name = "DIR", display_order = 101)]
    submissions: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Score a submission, or one file against one gold file
    Score(score::Score),
    /// Print stored results beside the published ones
    Table(table::Table),
    /// Train systems, label the test texts, and store and score the results
    Reproduce(reproduce::Reproduce),
    /// Train one system and report on validation data; the test texts are not read
    Train(train::Train),
    /// Write a stored system's predictions as CoNLL-U, named by the organisers' convention
    Export(export::Export),
    /// Download and verify the task's data now, and print the paths of the gold files
    Fetch(fetch::Fetch),
    /// Install libtorch for the neural systems, and print its folder
    Setup(setup::Setup),
}

impl Cli {
    pub fn run(self) -> Result {
        let context = Context::new(Manifest::find(&self.manifest)?, self.submissions);
        match self.command {
            Command::Score(command) => command.run(&context),
            Command::Table(command) => command.run(&context),
            Command::Reproduce(command) => command.run(&context),
            Command::Train(command) => command.run(&context),
            Command::Export(command) => command.run(&context),
            Command::Fetch(command) => command.run(&context),
            Command::Setup(command) => command.run(&context),
        }
    }
}
