use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::analysis::{
    Compared, Entry, Method, Pairs, Ranking, Tally, Test, TestSet, Testing, cautions,
};
use crate::report::{self, OutputFormat};
use clap::Args;
use clap::builder::TypedValueParser;

use super::selection::{System, seed_pools};
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Compare {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// How p-values are found, unless both sides have several seeds [default: bootstrap]
    #[arg(long, value_parser = choices::method())]
    method: Option<Method>,

    /// How many resamples are drawn, from 40 to a million
    #[arg(long, default_value_t = Test::default().resamples, value_parser = resamples())]
    resamples: NonZeroUsize,

    /// The seed of the resamples
    #[arg(long, default_value_t = Test::default().seed)]
    seed: u64,

    /// Print every pair, and not each system against the leader
    #[arg(long)]
    pairs: bool,

    /// Rank the seeds of a system apart, and not by their mean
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
        let mut systems = System::find_all(context, &self.systems)?;
        if self.each_seed {
            systems = systems.into_iter().flat_map(System::each_seed).collect();
        }
        let method = self.method.unwrap_or_default();
        let test = Test { method, resamples: self.resamples, seed: self.seed };
        test.check_size(systems.len())?;
        let dataset = context.dataset()?;
        let test_set = TestSet::load(&dataset)?;
        let mut entries = Vec::new();
        let mut gaps = Vec::new();
        for system in systems {
            let mut runs = Vec::new();
            for output in system.read(&test_set, context) {
                let output = output?;
                if !self.systems.is_empty() {
                    gaps.extend(context.gaps(&output));
                }
                runs.push(Tally::of(&output, &test_set));
            }
            entries.push(Entry::of(runs));
        }
        context.note_all(gaps);

        // Closed and open systems meet only where the user has named them together.
        let rank = if self.systems.is_empty() { Ranking::by_modality } else { Ranking::all };
        let shown = if self.pairs { Pairs::All } else { Pairs::WithLeader };
        let pools = seed_pools(context, entries.iter().map(|entry| entry.runs.len()))?;
        let rankings = rank(&entries, Testing { test_set: &test_set, test, pools: &pools }, shown);
        let tests = rankings.iter().flat_map(|ranking| &ranking.pairs).map(|pair| pair.compared);
        if self.method.is_some() && tests.min() == Some(Compared::Systems) {
            return Err("--method is for tests between runs, and these systems are tested over their seeds; leave it out, or give --each-seed".into());
        }
        let table = if self.pairs {
            report::pairs(&rankings, test)
        } else {
            report::leaderboard(&rankings, test)
        };
        let runs = entries.iter().flat_map(|entry| &entry.runs);
        let records = runs.filter_map(|run| Some((&*run.name, run.record.as_ref()?)));
        let table = table.with_cautions(cautions(&context.manifest, records));
        context.print_tables(&[table], self.format)
    }
}
