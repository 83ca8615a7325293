use std::path::PathBuf;

use crate::analysis::{SnapshotFile, Tolerance};
use crate::api;
use crate::report::{self, OutputFormat};
use clap::Args;

use super::metric_options::{MetricOptions, SplitOption};
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Check {
    /// Folders of CoNLL-U output, or names of stored systems [default: those in the snapshot; for a new snapshot, every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The file of recorded scores. Write it with --update, and commit it.
    #[arg(long, value_name = "FILE", default_value = "evalatin-scores.json")]
    snapshot: PathBuf,

    /// How many percentage points a score may drop without failing the check
    #[arg(long, value_name = "POINTS", default_value_t = 0.0, value_parser = points)]
    tolerance: f64,

    /// Also fail if a score rises by more than the tolerance
    #[arg(long)]
    exact: bool,

    /// Record the current scores in the snapshot
    #[arg(long, conflicts_with_all = ["tolerance", "exact", "metric", "subtypes"])]
    update: bool,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,

    #[command(flatten)]
    pub splits: SplitOption,
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))
        .ok_or("expected points from 0 to 100")
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let is_part =
            |task: &api::Context| task.manifest.shown_splits().count() < task.manifest.splits.len();
        if self.update && context.tasks().iter().any(is_part) {
            return Err("--update records every split of the test set; leave out --split".into());
        }
        // A bare `check` covers the whole file, so that no task in it goes unchecked by oversight.
        let recorded = SnapshotFile::at(&self.snapshot)?.tasks()?;
        let is_bare = self.systems.is_empty()
            && self.splits.split.is_empty()
            && context.named_task().is_none();
        let of_file = recorded.iter().filter(|_| is_bare).map(|name| context.built_in_task(name));
        let of_file = of_file.collect::<Result<Vec<_>>>()?;
        let tasks = if of_file.is_empty() { context.tasks() } else { &of_file };

        let tolerance = Tolerance { points: self.tolerance, gains_fail: self.exact };
        let mut moves = 0;
        let mut failures = 0;
        let mut tables = Vec::new();
        for task in tasks {
            let checked = match self.update {
                true => api::update_snapshot(task, &self.snapshot, &self.systems)?,
                false => api::check(task, &self.snapshot, &self.systems, tolerance)?,
            };
            moves += checked.moves.len();
            failures += checked.failures;
            tables.push((&task.manifest, checked.table));
        }
        context.print_findings(report::stack(tables), self.format)?;
        for name in recorded.iter().filter(|_| !self.update) {
            if tasks.iter().all(|task| task.manifest.name != *name) {
                context.note(format!("the snapshot's scores on {name} were not checked"));
            }
        }
        let path = self.snapshot.display();
        if failures > 0 {
            let remedy = "if that is intended, pass --update";
            return Err(format!(
                "failed against {path} (figures out of bounds: {failures}); {remedy}"
            )
            .into());
        }
        context.progress.say(match self.update {
            true => format!("wrote {path}"),
            false => format!("passed against {path} (figures that moved: {})", moves),
        });
        Ok(())
    }
}
