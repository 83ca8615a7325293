//! The runs over which claims pool the variance between seeds, for the tables that test the same systems.

use super::selection::Selection;
use super::{Claims, Evidence};
use crate::analysis::SeedPool;

impl Claims {
    /// For each paper, the runs of those of its `seed_spread` that are stored.
    pub fn seed_pools(&self, evidence: &Evidence) -> Vec<SeedPool> {
        let pool = |paper| {
            let selection = Selection { evidence, paper: Some(paper) };
            let stored = paper.seed_spread.iter().filter_map(|system| selection.runs(system).ok());
            let records = stored.map(|runs| runs.iter().map(|run| run.record().clone()).collect());
            SeedPool { systems: records.collect() }
        };
        self.papers.iter().map(pool).collect()
    }
}
