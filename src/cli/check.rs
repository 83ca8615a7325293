use std::fs;
use std::path::PathBuf;

use clap::Args;
use evalatin::analysis::{Snapshot, Tolerance};
use evalatin::report::{self, OutputFormat};
use evalatin::storage::{read_json, write_atomically};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Check {
    /// Stored systems' names or folders of CoNLL-U [default: the snapshot's; for a new one, every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The snapshot, to be committed
    #[arg(long, value_name = "FILE", default_value = "evalatin-scores.json")]
    snapshot: PathBuf,

    /// The points that a figure may move without failing
    #[arg(long, value_name = "POINTS", default_value_t = 0.0, value_parser = points)]
    tolerance: f64,

    /// Fail on a gain too
    #[arg(long)]
    exact: bool,

    /// Write the present scores into the snapshot
    #[arg(long)]
    update: bool,

    /// How to write the table
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))
        .ok_or("expected points from 0 to 100")
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let (manifest, file) = (&context.manifest, self.snapshot.display());
        let old: Option<Snapshot> =
            self.snapshot.exists().then(|| read_json(&self.snapshot)).transpose()?;
        if old.is_none() && !self.update {
            return Err(
                format!("{file} does not exist; write it with --update, and commit it").into()
            );
        }
        let references = match &old {
            Some(old) if self.systems.is_empty() => old.systems.keys().map(PathBuf::from).collect(),
            _ => self.systems.clone(),
        };
        let outputs = context.outputs(&context.dataset()?, &references)?.1;
        let now = Snapshot::of(&outputs, manifest, manifest.gold_digest()?)?;
        let old = old.unwrap_or_else(|| now.clone());
        let moves = old.moves(&now, manifest);
        if self.update {
            let json = serde_json::to_string_pretty(&old.updated(now)?)? + "\n";
            write_atomically(&self.snapshot, |partial| fs::write(partial, json))?;
            context.print_findings(report::moves(&moves, None), self.format)?;
            context.progress.say(format!("wrote {file}"));
            return Ok(());
        }

        old.check_comparable(&now)?;
        let tolerance = Tolerance { points: self.tolerance, gains_fail: self.exact };
        context.print_findings(report::moves(&moves, Some(tolerance)), self.format)?;
        match moves.iter().filter(|moved| !tolerance.allows(moved)).count() {
            0 => context.progress.say(format!("passed against {file} (figures that moved: {})", moves.len())),
            failures => return Err(format!("failed against {file} (figures out of bounds: {failures}); if that is intended, pass --update").into()),
        }
        Ok(())
    }
}
