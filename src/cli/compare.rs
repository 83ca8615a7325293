use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;
use evalatin::analysis::{Entry, Method, Ranking, Test};
use evalatin::report::{self, OutputFormat, render};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Compare {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// How p-values are found
    #[arg(long, value_enum, default_value_t)]
    method: Method,

    /// How many resamples are drawn, up to a million
    #[arg(long, default_value_t = Test::default().resamples, value_parser = clap::value_parser!(u32).range(1..=1_000_000).try_map(|count| NonZeroUsize::try_from(count as usize)))]
    resamples: NonZeroUsize,

    /// The seed of the resamples
    #[arg(long, default_value_t = Test::default().seed)]
    seed: u64,

    /// Print every pair, and not each system against the leader
    #[arg(long)]
    pairs: bool,

    /// Rank the runs of one recipe under several seeds apart, and not by their mean
    #[arg(long)]
    each_seed: bool,

    /// How to write the table
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let (test_set, mut outputs) = context.outputs(&dataset, &self.systems)?;
        // Two folders called `out` are told apart by their paths.
        let names: Vec<_> = outputs.iter().map(|output| output.name.clone()).collect();
        for (output, path) in outputs.iter_mut().zip(&self.systems) {
            if names.iter().filter(|name| **name == output.name).count() > 1 {
                output.name = path.display().to_string();
            }
            context.note_gaps(output);
        }
        let entries =
            if self.each_seed { Entry::each(&outputs) } else { Entry::by_recipe(&outputs) };
        let test = Test { method: self.method, resamples: self.resamples, seed: self.seed };
        let rankings = Ranking::all(&entries, &test_set, test);
        let table = if self.pairs {
            report::pairs(&rankings, test)
        } else {
            report::leaderboard(&rankings, test)
        };
        context.print(&render(&[table], self.format))
    }
}
