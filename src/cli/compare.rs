use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::analysis::{Entry, Method, Pairs, Ranking, Tally, Test, TestSet, cautions};
use crate::report::{self, OutputFormat};
use clap::Args;
use clap::builder::TypedValueParser;

use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Compare {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// How p-values are found
    #[arg(long, value_parser = choices::method(), default_value = "bootstrap")]
    method: Method,

    /// How many resamples are drawn, from 40 to a million
    #[arg(long, default_value_t = Test::default().resamples, value_parser = resamples())]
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
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

/// Under 40 resamples, none lies in a 2.5% tail, so they bound no 95% interval.
fn resamples() -> impl TypedValueParser<Value = NonZeroUsize> {
    let count = clap::value_parser!(u32).range(40..=1_000_000);
    count.try_map(|count| NonZeroUsize::try_from(count as usize))
}

impl Compare {
    pub fn run(self, context: &Context) -> Result {
        let systems = context.systems(&self.systems)?;
        let test = Test { method: self.method, resamples: self.resamples, seed: self.seed };
        test.check_size(systems.len())?;
        let dataset = context.dataset()?;
        let test_set = TestSet::load(&dataset)?;
        let mut runs = Vec::new();
        let mut gaps = Vec::new();
        for system in systems {
            let output = context.output(system, &test_set)?;
            if !self.systems.is_empty() {
                gaps.extend(context.gaps(&output));
            }
            runs.push(Tally::of(&output, &test_set));
        }
        context.note_all(gaps);
        self.tell_namesakes_apart(&mut runs);

        let entries = if self.each_seed { Entry::each(&runs) } else { Entry::by_recipe(&runs) };
        // Closed and open systems meet only where the user has named them together.
        let rank = if self.systems.is_empty() { Ranking::by_modality } else { Ranking::all };
        let table = if self.pairs {
            report::pairs(&rank(&entries, &test_set, test, Pairs::All), test)
        } else {
            report::leaderboard(&rank(&entries, &test_set, test, Pairs::WithLeader), test)
        };
        let records = runs.iter().filter_map(|run| Some((&*run.name, run.record.as_ref()?)));
        let table = table.with_cautions(cautions(&context.manifest, records));
        context.print_tables(&[table], self.format)
    }

    /// Two folders called `out` are shown by their paths.
    fn tell_namesakes_apart(&self, runs: &mut [Tally]) {
        let names: Vec<_> = runs.iter().map(|run| run.name.clone()).collect();
        for (run, path) in runs.iter_mut().zip(&self.systems) {
            if names.iter().filter(|name| **name == run.name).count() > 1 {
                run.name = path.display().to_string();
            }
        }
    }
}
