//! Ranks systems, with confidence intervals and paired significance tests.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::selection::{System, read_systems, seed_pools};
use super::{Context, Error, Result};
use crate::analysis::{
    Compared, Entry, Method, Pairs, Ranking, Tally, Test, TestSet, Testing, cautions,
};
use crate::report::{self, Table};

/// The allowed numbers of resamples. With fewer than 40, a 2.5% tail would hold none, so there
/// would be no 95% interval.
pub const RESAMPLES: RangeInclusive<i64> = 40..=1_000_000;

/// The options of [`compare`]. An option that is `None` has its value in [`Test::default`].
#[derive(Clone, Copy, Debug, Default)]
pub struct CompareOptions {
    /// How p-values are computed, unless both systems of a pair have several seeds.
    pub method: Option<Method>,
    /// How many resamples are drawn, within [`RESAMPLES`].
    pub resamples: Option<usize>,
    /// The random seed of the resamples.
    pub seed: Option<u64>,
    /// Whether to give every pair of systems, and not only each system against the best.
    pub pairs: bool,
    /// Whether to rank each seed of a system separately, and not their mean.
    pub each_seed: bool,
}

/// The result of [`compare`].
#[derive(Clone, Debug)]
pub struct Comparison {
    /// A ranking for each task and split.
    pub rankings: Vec<Ranking>,
    /// The table of `evalatin compare`.
    pub table: Table,
}

/// Ranks stored systems, folders or files. An empty `systems` means every stored system.
pub fn compare(
    context: &Context,
    systems: &[PathBuf],
    options: CompareOptions,
) -> Result<Comparison> {
    let test = options.test()?;
    let are_named = !systems.is_empty();
    let mut systems = System::find_all(context, systems)?;
    if options.each_seed {
        systems = systems.into_iter().flat_map(System::each_seed).collect();
    }
    test.check_size(systems.len())?;
    let dataset = context.dataset()?;
    let test_set = TestSet::load(&dataset)?;
    let tally = |output| Tally::of(&output, &test_set);
    let tallies = read_systems(systems, NonZeroUsize::MIN, (&test_set, context), tally)?;
    if are_named {
        let gaps = tallies.iter().flatten().flat_map(|run| context.gaps(&run.name, &run.scorecard));
        context.note_all(gaps.collect());
    }
    let entries = Vec::from_iter(tallies.into_iter().map(Entry::of));

    // Closed and open systems are ranked together only if the caller named them.
    let rank = if are_named { Ranking::all } else { Ranking::by_modality };
    let shown = if options.pairs { Pairs::All } else { Pairs::WithLeader };
    let pools = seed_pools(context, entries.iter().map(|entry| entry.runs.len()))?;
    let rankings = rank(&entries, Testing { test_set: &test_set, test, pools: &pools }, shown);
    let tests = rankings.iter().flat_map(|ranking| &ranking.pairs).map(|pair| pair.compared);
    if options.method.is_some() && tests.min() == Some(Compared::Systems) {
        return Err(Error::UnusedMethod);
    }
    let tabulate = if options.pairs { report::pairs } else { report::leaderboard };
    let runs = entries.iter().flat_map(|entry| &entry.runs);
    let records = runs.filter_map(|run| Some((&*run.name, run.record.as_ref()?)));
    let table = tabulate(&rankings, test).with_cautions(cautions(&context.manifest, records));
    Ok(Comparison { rankings, table })
}

impl CompareOptions {
    fn test(self) -> Result<Test> {
        let default = Test::default();
        let count = self.resamples.unwrap_or(default.resamples.get());
        let allowed = NonZeroUsize::new(count).filter(|_| RESAMPLES.contains(&(count as i64)));
        Ok(Test {
            method: self.method.unwrap_or(default.method),
            resamples: allowed.ok_or(Error::Resamples(count))?,
            seed: self.seed.unwrap_or(default.seed),
        })
    }
}
