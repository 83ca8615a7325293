//! The command line: one file for each command. Results go to stdout, and everything else to stderr.
//!
//! The executable and the Python package's script both call [`main`]. For results as values, use
//! [`api`].

mod caption_options;
mod check;
mod choices;
mod cite;
mod claims;
mod compare;
mod completions;
mod context;
mod errors;
mod export;
mod export_model;
mod fetch;
mod import;
mod kit;
mod leaks;
mod metric_options;
mod rank;
mod report;
mod reproduce;
mod score;
mod setup;
mod slurm_options;
mod step;
mod sweep;
mod table;
mod tag;
mod train;
mod training_options;
mod validate;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::api;
use crate::dataset::MetricChoice;
use context::Context;

/// The result of a command. An error's message is shown to the user.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ENVIRONMENT: &str = "\
Environment:
  EVALATIN_CACHE   The folder for downloaded data, runtimes and trained models [default: ~/.cache/evalatin]
  EVALATIN_MIRROR  A folder of the data's archives, for working offline
  LIBTORCH         The `torch` folder of a PyTorch 2.11.0, in place of the libtorch that `setup` installs
  ORT_DYLIB_PATH   The library of an ONNX Runtime 1.23 or later, in place of the one that `setup` installs";

const LONG_VERSION: &str = if cfg!(feature = "built-in-model") {
    concat!(
        env!("CARGO_PKG_VERSION"),
        "\nCode: ",
        env!("CARGO_PKG_LICENSE"),
        "\nBuilt-in model: CC-BY-NC-SA-4.0, not for commercial use"
    )
} else {
    concat!(
        env!("CARGO_PKG_VERSION"),
        "\nCode: ",
        env!("CARGO_PKG_LICENSE"),
        "\nBuilt-in model: none"
    )
};

/// Train, score and compare Latin lemmatisers and taggers on EvaLatin and Universal Dependencies
#[derive(Debug, Parser)]
#[command(name = "evalatin", version, long_version = LONG_VERSION, after_help = ENVIRONMENT)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The data to train and score on: `evalatin-2020`, `evalatin-2022`, `evalatin-2024`, `evalatin-2026`, `ud-latin-perseus`, `ud-latin-udante`, `sample`, a manifest's path or a UD treebank's folder. `table`, `cite` and `check` take it more than once. [default: evalatin-2020; for `tag`, the model's own]
    #[arg(long, global = true, value_name = "TASK", display_order = 100)]
    manifest: Vec<PathBuf>,

    /// The folder where `import`, `reproduce` and `sweep` store results, and other commands look for them [default: submissions, or submissions/TASK for another task]
    #[arg(long, global = true, value_name = "DIR", display_order = 101)]
    submissions: Option<PathBuf>,

    /// Leave out the notes under tables and on stderr, but not cautions about the results
    #[arg(long, short, global = true, display_order = 102)]
    quiet: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Lemmatise and tag Latin in plain text, TEI, Tesserae, HTML or CoNLL-U
    Tag(tag::Tag),
    /// Score a system's output on the test texts, or one file against one gold file
    Score(score::Score),
    /// Print a table of systems' scores, for the terminal or for a paper
    Table(table::Table),
    /// Print BibTeX for the task, the data and the systems in a table
    Cite(cite::Cite),
    /// Rank systems, with confidence intervals and significance tests
    Compare(compare::Compare),
    /// Analyse a system's errors, or compare them with another system's
    Errors(errors::Errors),
    /// Check whether the results of the reimplemented papers reproduce
    Claims(claims::Claims),
    /// Write one self-contained HTML page of results, plots and errors
    Report(report::Report),
    /// Fail if scores have dropped since they were recorded, for use in CI
    Check(check::Check),
    /// Check a system's output for format errors, without the gold labels
    Validate(validate::Validate),
    /// Store your system's output under a name, so that tables can show it
    Import(import::Import),
    /// Run a campaign: check, score and rank all that the teams have sent
    Rank(rank::Rank),
    /// Write a campaign's kit for participants: the task's data without the gold
    Kit(kit::Kit),
    /// Check how much of each test text a corpus contains
    Leaks(leaks::Leaks),
    /// Train systems, label the test texts, and store and score the results
    Reproduce(reproduce::Reproduce),
    /// Train one system and report on validation data, without scoring the test texts
    Train(train::Train),
    /// Search a grid of hyperparameters, and rank the settings on validation data
    Sweep(sweep::Sweep),
    /// Run one job of `--slurm`
    #[command(hide = true)]
    Step(step::RunStep),
    /// Write a stored system's predictions as CoNLL-U files, named as the organisers ask
    Export(export::Export),
    /// Write a trained model as an ONNX file, which runs without libtorch
    ExportModel(export_model::ExportModel),
    /// Download and verify the task's data, and print the paths of the gold files
    Fetch(fetch::Fetch),
    /// Install libtorch for training, or ONNX Runtime for tagging, and print where it is
    Setup(setup::Setup),
    /// Print completions for a shell
    Completions(completions::Completions),
}

/// Runs a command line, whose first word is the program's name, and returns the exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = Cli::parse_from(arguments).run();
    // When Python calls this function, nothing flushes Rust's stdout at exit.
    let _ = io::stdout().flush();
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            1
        }
    }
}

impl Cli {
    fn run(self) -> Result {
        let takes_several =
            matches!(self.command, Command::Table(_) | Command::Cite(_) | Command::Check(_));
        if self.manifest.len() > 1 && !takes_several {
            return Err("this command works on one task; give --manifest once".into());
        }
        if !self.manifest.is_empty() && !self.command.uses_task() {
            return Err("this command is the same for every task; leave out --manifest".into());
        }
        if self.submissions.is_some() && !self.command.uses_store() {
            return Err(api::Error::UnusedStore.into());
        }
        let absent = self.submissions.clone().filter(|folder| !folder.exists());
        let context = Context::new(
            self.manifest,
            self.submissions,
            self.command.metric_choice(),
            self.quiet,
        )?;
        let stores = matches!(
            self.command,
            Command::Import(_) | Command::Train(_) | Command::Reproduce(_) | Command::Sweep(_)
        );
        if let Some(folder) = absent.filter(|_| !stores) {
            context.note(format!("{} does not exist, so it holds no runs", folder.display()));
        }
        self.command.run(&context)
    }
}

impl Command {
    /// Whether `--manifest` has an effect. Commands refuse a global flag that would have no effect.
    fn uses_task(&self) -> bool {
        !matches!(self, Command::Setup(_) | Command::Completions(_))
    }

    /// How the command's flags change what is scored.
    fn metric_choice(&self) -> MetricChoice {
        match self {
            Command::Score(command) => command.splits.added_to(command.scoring.choice()),
            Command::Table(command) => command.splits.added_to(command.scoring.choice()),
            Command::Compare(command) => command.splits.added_to(command.scoring.choice()),
            Command::Errors(command) => command.choice(),
            Command::Fetch(command) => command.splits.added_to(MetricChoice::default()),
            Command::Train(command) => command.splits.added_to(MetricChoice::default()),
            Command::Report(command) => command.scoring.choice(),
            Command::Check(command) => command.splits.added_to(command.scoring.choice()),
            Command::Validate(command) => command.splits.added_to(command.scoring.choice()),
            Command::Import(command) => command.splits.added_to(command.scoring.choice()),
            Command::Reproduce(command) => command.scoring.choice(),
            Command::Rank(command) => command.scoring.choice(),
            _ => MetricChoice::default(),
        }
    }

    /// Whether `--submissions` has an effect.
    fn uses_store(&self) -> bool {
        match self {
            Command::Score(command) => command.uses_store(),
            Command::Sweep(command) => command.uses_store(),
            Command::Train(command) => command.splits.split.is_some(),
            Command::Rank(command) => command.uses_store(),
            Command::Table(_)
            | Command::Cite(_)
            | Command::Compare(_)
            | Command::Errors(_)
            | Command::Claims(_)
            | Command::Report(_)
            | Command::Check(_)
            | Command::Import(_)
            | Command::Reproduce(_)
            | Command::Export(_) => true,
            Command::Tag(_)
            | Command::Validate(_)
            | Command::Kit(_)
            | Command::Leaks(_)
            | Command::Step(_)
            | Command::ExportModel(_)
            | Command::Fetch(_)
            | Command::Setup(_)
            | Command::Completions(_) => false,
        }
    }

    fn run(self, context: &Context) -> Result {
        match self {
            Command::Score(command) => command.run(context),
            Command::Table(command) => command.run(context),
            Command::Cite(command) => command.run(context),
            Command::Compare(command) => command.run(context),
            Command::Errors(command) => command.run(context),
            Command::Claims(command) => command.run(context),
            Command::Report(command) => command.run(context),
            Command::Check(command) => command.run(context),
            Command::Validate(command) => command.run(context),
            Command::Import(command) => command.run(context),
            Command::Rank(command) => command.run(context),
            Command::Kit(command) => command.run(context),
            Command::Leaks(command) => command.run(context),
            Command::Completions(command) => command.run(context),
            Command::Reproduce(command) => command.run(context),
            Command::Train(command) => command.run(context),
            Command::Sweep(command) => command.run(context),
            Command::Step(command) => command.run(context),
            Command::Export(command) => command.run(context),
            Command::Tag(command) => command.run(context),
            Command::ExportModel(command) => command.run(context),
            Command::Fetch(command) => command.run(context),
            Command::Setup(command) => command.run(context),
        }
    }
}
