//! A campaign's ranking by one metric, in one split and modality.

use std::collections::{BTreeMap, BTreeSet};

use super::groups::{SIGNIFICANCE_LEVEL, letters};
use super::{RunId, TeamRun};
use crate::analysis::{Entry, Estimate, Pairs, Ranking, Testing};
use crate::dataset::Modality;
use crate::metric::Metric;

/// Means that are this close are equal. Sums of different terms can differ by their rounding alone.
const TIE: f64 = 1e-9;

/// The runs that labelled every text of a split for one metric and modality, the best first.
#[derive(Clone, Debug)]
pub struct Leaderboard {
    /// The metric.
    pub metric: Metric,
    /// The name of the split.
    pub split: String,
    /// The modality, if the campaign has modalities.
    pub modality: Option<Modality>,
    /// The runs and the baselines.
    pub rows: Vec<LeaderboardRow>,
}

/// One run's result.
#[derive(Clone, Debug)]
pub struct LeaderboardRow {
    /// Whose result it is.
    pub contestant: Contestant,
    /// From 1. Runs with equal scores share a rank, and a baseline has none.
    pub rank: Option<usize>,
    /// The mean over the split's texts, in percent, with its 95% interval.
    pub score: Estimate,
    /// The letters of its groups. Two rows that share a letter cannot be told apart.
    pub groups: Vec<String>,
}

/// Who has a row in a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contestant {
    /// A team's run.
    Run(RunId),
    /// A system of the organisers, with this name.
    Baseline(String),
}

impl Leaderboard {
    /// A leaderboard for each metric, split and modality that some run covers. The baselines are in
    /// those of every modality.
    pub fn all(runs: &[&TeamRun], baselines: &[Entry], testing: Testing) -> Vec<Self> {
        let modalities = BTreeSet::from_iter(runs.iter().map(|run| run.id.modality));
        let mut leaderboards = Vec::new();
        for modality in modalities {
            let rivals = runs.iter().filter(|run| run.id.modality == modality);
            let rivals =
                rivals.map(|run| (Contestant::Run(run.id.clone()), vec![run.tally.clone()]));
            let baselines = baselines
                .iter()
                .map(|entry| (Contestant::Baseline(entry.name.clone()), entry.runs.clone()));

            // A team may be called like a baseline, so the entries are known by their numbers.
            let mut contestants = BTreeMap::new();
            let mut entries = Vec::new();
            for (number, (contestant, runs)) in rivals.chain(baselines).enumerate() {
                contestants.insert(number.to_string(), contestant);
                entries.push(Entry { name: number.to_string(), runs });
            }
            for ranking in Ranking::all(&entries, testing, Pairs::All) {
                leaderboards.push(Self::of(&ranking, modality, &contestants));
            }
        }
        let manifest = &testing.test_set.dataset.manifest;
        let has_runs = |board: &Self| board.rows.iter().any(|row| row.rank.is_some());
        leaderboards.retain(|board| manifest.ranks_by(board.metric) && has_runs(board));
        let splits = &manifest.splits;
        leaderboards.sort_by_key(|board| {
            (
                board.metric,
                splits.iter().position(|split| split.name == board.split),
                board.modality,
            )
        });
        leaderboards
    }

    fn of(
        ranking: &Ranking,
        modality: Option<Modality>,
        contestants: &BTreeMap<String, Contestant>,
    ) -> Self {
        let alike_pairs = ranking.pairs.iter().filter(|pair| pair.p >= SIGNIFICANCE_LEVEL);
        let alike = BTreeSet::from_iter(alike_pairs.map(|pair| pair.places));
        let groups = letters(ranking.places.len(), |a, b| alike.contains(&[a, b]));

        let is_run = |name: &String| matches!(contestants[name], Contestant::Run(_));
        let runs = || ranking.places.iter().filter(|place| is_run(&place.name));
        let mut rows = Vec::new();
        for (place, groups) in ranking.places.iter().zip(groups) {
            let ahead = runs().filter(|other| other.seeds.mean > place.seeds.mean + TIE).count();
            rows.push(LeaderboardRow {
                contestant: contestants[&place.name].clone(),
                rank: is_run(&place.name).then_some(1 + ahead),
                score: place.accuracy,
                groups,
            });
        }
        Self { metric: ranking.metric, split: ranking.split.clone(), modality, rows }
    }
}
