//! The last ranking under each version of the gold, from which a correction's effect is told.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Contestant, Leaderboard, TeamRun};
use crate::dataset::Modality;
use crate::metric::Metric;
use crate::storage::{Digest, FileError, Format, read_json};

/// The file in which `rank` remembers an inbox's rankings. It holds no label.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct History {
    format: Format<1>,
    /// One for each task's manifest and version of its gold, the latest last.
    rankings: Vec<RecordedRanking>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RecordedRanking {
    manifest: String,
    gold: Digest,
    /// The digest of the runs' names and labels, which tells whether the inbox has changed.
    runs: Digest,
    /// The digests of the teams' labels that equalled this gold.
    copies_of_gold: BTreeSet<Digest>,
    ranks: Vec<RecordedRank>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RecordedRank {
    metric: Metric,
    split: String,
    modality: Option<Modality>,
    run: String,
    rank: usize,
    score: f64,
}

/// What a correction to the gold did to the ranking.
#[derive(Clone, Debug)]
pub struct Correction {
    /// The digest of the gold before it.
    pub earlier_gold: Digest,
    /// Whether runs were also added, removed or replaced, which moves ranks too.
    pub have_runs_changed: bool,
    /// The runs whose rank is no longer the same.
    pub changes: Vec<RankChange>,
}

/// A run whose rank has changed in one leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub struct RankChange {
    /// The metric.
    pub metric: Metric,
    /// The name of the split.
    pub split: String,
    /// The modality, if the campaign has modalities.
    pub modality: Option<Modality>,
    /// The run's name.
    pub run: String,
    /// Its earlier rank and score, if it was ranked.
    pub before: Option<(usize, f64)>,
    /// Its present rank and score, if it is ranked.
    pub after: Option<(usize, f64)>,
}

impl History {
    /// Reads a history. It is empty if the file does not exist yet, or holds nothing.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(Self::default());
        }
        read_json(path)
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the keys are strings") + "\n"
    }

    /// The digests of the labels that have equalled some version of the gold. A copy of the gold
    /// stops scoring 100 when the gold is corrected, and would otherwise lose its flag.
    pub fn copies_of_gold(&self) -> BTreeSet<&Digest> {
        self.rankings.iter().flat_map(|ranking| &ranking.copies_of_gold).collect()
    }

    /// Records a ranking, and compares it with the last one under another gold, if there is one. So
    /// the same changes are reported until the next correction, however often the command is run.
    pub fn record(
        &mut self,
        manifest: &str,
        gold: &Digest,
        runs: &[&TeamRun],
        leaderboards: &[Leaderboard],
    ) -> Option<Correction> {
        let labels =
            runs.iter().map(|run| (run.id.full_name(), Vec::from_iter(run.labels.values())));
        let copies = runs.iter().flat_map(|run| run.labels_equal_to_gold());
        let mut latest = RecordedRanking {
            manifest: manifest.to_owned(),
            gold: gold.clone(),
            runs: Digest::of_json(&Vec::from_iter(labels)),
            copies_of_gold: copies.cloned().collect(),
            ranks: leaderboards.iter().flat_map(ranks).collect(),
        };
        let is_replaced = |old: &mut RecordedRanking| old.manifest == manifest && old.gold == *gold;
        let replaced = self.rankings.extract_if(.., is_replaced).last();
        let earlier = self.rankings.iter().rfind(|ranking| ranking.manifest == manifest);
        let correction = earlier.map(|earlier| Correction {
            earlier_gold: earlier.gold.clone(),
            have_runs_changed: earlier.runs != latest.runs,
            changes: changes(&earlier.ranks, &latest.ranks),
        });
        if let Some(replaced) = replaced {
            latest.copies_of_gold.extend(replaced.copies_of_gold);
            // A look at some metrics must not make it forget the ranks by the others.
            let metrics = metrics(&latest.ranks);
            latest
                .ranks
                .extend(replaced.ranks.into_iter().filter(|it| !metrics.contains(&it.metric)));
        }
        self.rankings.push(latest);
        correction
    }
}

fn ranks(leaderboard: &Leaderboard) -> impl Iterator<Item = RecordedRank> {
    leaderboard.rows.iter().filter_map(|row| {
        let Contestant::Run(run) = &row.contestant else { return None };
        Some(RecordedRank {
            metric: leaderboard.metric,
            split: leaderboard.split.clone(),
            modality: leaderboard.modality,
            run: run.name(),
            rank: row.rank?,
            score: row.score.value,
        })
    })
}

impl RecordedRank {
    /// What is the same for one run in one leaderboard, before and after a correction.
    fn key(&self) -> (Metric, &str, Option<Modality>, &str) {
        (self.metric, &self.split, self.modality, &self.run)
    }

    fn change(&self, before: Option<&Self>, after: Option<&Self>) -> RankChange {
        RankChange {
            metric: self.metric,
            split: self.split.clone(),
            modality: self.modality,
            run: self.run.clone(),
            before: before.map(|old| (old.rank, old.score)),
            after: after.map(|new| (new.rank, new.score)),
        }
    }
}

/// The changes in the order of the present ranking, and then the runs that are no longer ranked.
fn changes(earlier: &[RecordedRank], latest: &[RecordedRank]) -> Vec<RankChange> {
    let mut unmatched = BTreeMap::from_iter(earlier.iter().map(|old| (old.key(), old)));
    let mut changes = Vec::new();
    for new in latest {
        let old = unmatched.remove(&new.key());
        if old.is_none_or(|old| old.rank != new.rank) {
            changes.push(new.change(old, Some(new)));
        }
    }
    changes.extend(unmatched.into_values().map(|old| old.change(Some(old), None)));
    let ranked_both_times = &metrics(earlier) & &metrics(latest);
    changes.retain(|change| ranked_both_times.contains(&change.metric));
    changes
}

fn metrics(ranks: &[RecordedRank]) -> BTreeSet<Metric> {
    ranks.iter().map(|rank| rank.metric).collect()
}
