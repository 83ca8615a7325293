use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::analysis::{
    GateError, Move, Origin, Scored, Snapshot, SnapshotFile, TestSet, Tolerance, cautions, family,
};
use crate::report::{self, OutputFormat};
use crate::submission::{FIRST_SEED, Submission, split_reference, split_seed, with_seed};
use clap::Args;

use super::selection::{Location, System};
use super::{Context, Result, choices};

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
    #[arg(long, conflicts_with_all = ["tolerance", "exact"])]
    update: bool,

    /// How to write the table
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

fn points(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=100.0).contains(points))
        .ok_or("expected points from 0 to 100")
}

/// The systems as they are now.
struct Present {
    snapshot: Snapshot,
    /// Those whose folder the command line gave.
    named_by_path: BTreeSet<String>,
    /// The snapshot's entries for seeds that a named system no longer has.
    lost_seeds: Vec<String>,
    cautions: Vec<String>,
}

impl Check {
    pub fn run(self, context: &Context) -> Result {
        let file = SnapshotFile::at(&self.snapshot)?;
        if self.update { self.write(&file, context) } else { self.compare(&file, context) }
    }

    fn write(&self, file: &SnapshotFile, context: &Context) -> Result {
        file.claim()?;
        let now = self.score(file, file.read()?.as_ref(), context)?;
        now.snapshot.check_complete(&context.manifest)?;
        let before =
            file.update(&now.snapshot, &now.lost_seeds)?.unwrap_or_else(|| now.snapshot.clone());
        for (name, present) in &now.snapshot.systems {
            let then = before.systems.get(name).and_then(|scored| scored.source.as_ref());
            if let Some((then, now)) = then.zip(present.source.as_ref()).filter(|(a, b)| a != b) {
                context.note(format!("{name} was {then}, and is now {now}"));
            }
        }
        for name in &now.lost_seeds {
            context.note(format!("{name} is no longer stored, so the snapshot drops it"));
        }
        let moves = moves(&before, &now.snapshot, context);
        context
            .print_findings(report::moves(&moves, None).with_cautions(now.cautions), self.format)?;
        context.progress.say(format!("wrote {}", self.snapshot.display()));
        Ok(())
    }

    fn compare(&self, file: &SnapshotFile, context: &Context) -> Result {
        let before = file.read()?.ok_or_else(|| GateError::NoSnapshot(self.snapshot.clone()))?;
        let now = self.score(file, Some(&before), context)?;
        if let Some(name) = now.lost_seeds.first() {
            return Err(GateError::LostSeed(name.clone()).into());
        }
        before.check_comparable(&now.snapshot, |name| now.named_by_path.contains(name))?;
        for (name, present) in &now.snapshot.systems {
            if let (None, Some(source)) = (&before.systems[name].source, &present.source) {
                context.note(format!(
                    "the snapshot is too old to say where {name} came from, so {source} is checked; --update records that"
                ));
            }
        }

        let moves = moves(&before, &now.snapshot, context);
        let tolerance = Tolerance { points: self.tolerance, gains_fail: self.exact };
        let table = report::moves(&moves, Some(tolerance)).with_cautions(now.cautions);
        context.print_findings(table, self.format)?;
        let path = self.snapshot.display();
        let failures = moves.iter().filter(|moved| !tolerance.allows(moved)).count();
        if failures > 0 {
            let remedy = "if that is intended, pass --update";
            return Err(format!(
                "failed against {path} (figures out of bounds: {failures}); {remedy}"
            )
            .into());
        }
        context
            .progress
            .say(format!("passed against {path} (figures that moved: {})", moves.len()));
        Ok(())
    }

    fn score(
        &self,
        file: &SnapshotFile,
        before: Option<&Snapshot>,
        context: &Context,
    ) -> Result<Present> {
        let manifest = &context.manifest;
        let mut snapshot = Snapshot::empty(manifest, manifest.gold_digest()?);
        before.map(|before| before.check_task(&snapshot)).transpose()?;
        let mut named_by_path = BTreeSet::new();
        let mut whole_systems = BTreeSet::new();
        // Each run, with the name of its entry in the snapshot.
        let mut runs = Vec::new();
        match before {
            _ if !self.systems.is_empty() => {
                for argument in &self.systems {
                    let system = System::find(context, argument)?;
                    let name = argument.to_string_lossy();
                    if argument.exists() {
                        named_by_path.extend(system.runs.iter().map(entry_name));
                    } else if split_seed(&name).1.is_none() {
                        whole_systems.insert(name.into_owned());
                    }
                    runs.extend(system.runs.into_iter().map(|run| (entry_name(&run), run)));
                }
            }
            Some(before) => {
                for (name, scored) in &before.systems {
                    runs.push((name.clone(), snapshotted(name, scored, file, context)?));
                }
            }
            None => {
                let stored = System::find_all(context, &[])?.into_iter().flat_map(|it| it.runs);
                runs.extend(stored.map(|run| (entry_name(&run), run)));
            }
        }
        if runs.is_empty() {
            return Err(GateError::NoSystems.into());
        }

        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        let mut records = Vec::new();
        for (name, run) in runs {
            let source = source_of(&run, file)?;
            let output = run.read(&test, context)?;
            snapshot.add(&name, source, output.scorecard)?;
            records.extend(output.record.map(|record| (output.name, record)));
        }
        let is_lost = |name: &&String| {
            whole_systems.contains(&split_seed(name).0) && !snapshot.systems.contains_key(*name)
        };
        let entries = before.iter().flat_map(|before| before.systems.keys());
        let lost_seeds = entries.filter(is_lost).cloned().collect();
        let cautions = cautions(manifest, records.iter().map(|(name, record)| (&**name, record)));
        Ok(Present { snapshot, named_by_path, lost_seeds, cautions })
    }
}

/// A snapshot knows a run by the name of its folder, which stays when further seeds are stored.
fn entry_name(run: &Location) -> String {
    match run.stored() {
        Some(run) => run.stored_name() + split_reference(&run.name).1,
        None => run.name().to_owned(),
    }
}

/// The figures that have moved. Where a system has several seeds, each run's name shows its seed.
fn moves(before: &Snapshot, now: &Snapshot, context: &Context) -> Vec<Move> {
    let mut moves = before.moves(now, &context.manifest);
    for Move { system, .. } in &mut moves {
        if before.systems.keys().any(|other| other != system && family(other) == *system) {
            *system = with_seed(system, FIRST_SEED);
        }
    }
    moves
}

/// Finds exactly what a snapshot's entry was taken from. Nothing else of its name stands in.
fn snapshotted(
    name: &str,
    scored: &Scored,
    file: &SnapshotFile,
    context: &Context,
) -> Result<Location> {
    let Some(source) = &scored.source else {
        let mut runs = System::find(context, name.as_ref())?.runs.into_iter();
        let run = runs.find(|run| entry_name(run) == name);
        return Ok(run.ok_or_else(|| GateError::LostSeed(name.to_owned()))?);
    };
    let gone = || GateError::Gone { system: name.to_owned(), then: source.clone() };
    let run = match source {
        Origin::Files(path) => {
            let path = file.resolve(path);
            Submission::check_unambiguous(&path)?;
            let is_there = path.exists() && !Submission::is_in(&path);
            return Ok(is_there.then(|| Location::files(&path)).ok_or_else(gone)?);
        }
        Origin::StoredRun(path) => {
            let folder = Some(file.resolve(path)).filter(|folder| Submission::is_in(folder));
            Submission::open(&folder.ok_or_else(gone)?)?
        }
        Origin::BuiltInRun(built_in) => context.store.reference(built_in)?.ok_or_else(gone)?,
    };
    // A reference never changes, so checking it after its system was run again would prove nothing.
    let is_reference =
        context.store.reference(name)?.is_some_and(|other| other.record == run.record);
    let rerun = if is_reference { context.store.find(name)? } else { None };
    if let Some(folder) =
        rerun.as_ref().filter(|new| new.record != run.record).and_then(Submission::folder)
    {
        return Err(GateError::Superseded { system: name.to_owned(), rerun: folder.into() }.into());
    }
    Ok(Location::Stored(run.into()))
}

fn source_of(run: &Location, file: &SnapshotFile) -> Result<Origin> {
    Ok(match run {
        Location::Files { path, .. } => Origin::Files(file.relative(path)?),
        Location::Stored(run) => match run.folder() {
            Some(folder) => Origin::StoredRun(file.relative(folder)?),
            None => Origin::BuiltInRun(run.stored_name()),
        },
    })
}
