use std::path::PathBuf;

use crate::analysis::Tolerance;
use crate::api::{self, Checked};
use crate::report::OutputFormat;
use clap::Args;

use super::metric_options::MetricOptions;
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
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))
        .ok_or("expected points from 0 to 100")
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let Checked { moves, failures, table } = if self.update {
            api::update_snapshot(context, &self.snapshot, &self.systems)?
        } else {
            let tolerance = Tolerance { points: self.tolerance, gains_fail: self.exact };
            api::check(context, &self.snapshot, &self.systems, tolerance)?
        };
        context.print_findings(table, self.format)?;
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
            false => format!("passed against {path} (figures that moved: {})", moves.len()),
        });
        Ok(())
    }
}
