//! The regression gate: compares systems' scores with a snapshot file, or updates that file.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::selection::{Location, System, read_runs};
use super::{Context, Result};
use crate::analysis::{
    GateError, Move, Origin, Output, Scored, Snapshot, SnapshotFile, TestSet, Tolerance, cautions,
    family,
};
use crate::report::{self, Table};
use crate::submission::{FIRST_SEED, Submission, split_reference, split_seed, with_seed};

/// How the current scores differ from a snapshot.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The scores that changed.
    pub moves: Vec<Move>,
    /// How many of them changed by more than the tolerance. The check passes if none did.
    pub failures: usize,
    /// The table of `evalatin check`.
    pub table: Table,
}

/// Compares scores with the snapshot at `path`. An empty `systems` means those in the snapshot.
/// A regression is not an `Err`: see [`Checked::failures`].
pub fn check(
    context: &Context,
    path: &Path,
    systems: &[PathBuf],
    tolerance: Tolerance,
) -> Result<Checked> {
    let file = SnapshotFile::at(path)?;
    let task = context.manifest.name.clone();
    let Some(before) = file.read(&task)? else {
        return Err(match file.tasks()? {
            known if known.is_empty() => GateError::NoSnapshot(path.to_owned()).into(),
            known => GateError::OtherTask { task, known }.into(),
        });
    };
    let now = Current::score(context, systems, &file, Some(&before))?;
    if let Some(name) = now.lost_seeds.first() {
        return Err(GateError::LostSeed(name.clone()).into());
    }
    before.check_comparable(&now.snapshot, |name| now.named_by_path.contains(name))?;
    for (name, current) in &now.snapshot.systems {
        if let (None, Some(source)) = (&before.systems[name].source, &current.source) {
            context.note(format!(
                "the snapshot is too old to say where {name} came from, so {source} is checked; --update records that"
            ));
        }
    }
    Ok(now.against(&before, Some(tolerance), context))
}

/// Writes the current scores into the snapshot at `path`, and returns what changed. An empty
/// `systems` means those in the snapshot, or for a new snapshot every stored system. The
/// scores on other tasks stay in the file.
pub fn update_snapshot(context: &Context, path: &Path, systems: &[PathBuf]) -> Result<Checked> {
    let file = SnapshotFile::at(path)?;
    file.claim()?;
    let now = Current::score(context, systems, &file, file.read(&context.manifest.name)?.as_ref())?;
    now.snapshot.check_complete(&context.manifest)?;
    let before =
        file.update(&now.snapshot, &now.lost_seeds)?.unwrap_or_else(|| now.snapshot.clone());
    for (name, current) in &now.snapshot.systems {
        let then = before.systems.get(name).and_then(|scored| scored.source.as_ref());
        if let Some((then, now)) = then.zip(current.source.as_ref()).filter(|(a, b)| a != b) {
            context.note(format!("{name} was {then}, and is now {now}"));
        }
    }
    for name in &now.lost_seeds {
        context.note(format!("{name} is no longer stored, so the snapshot drops it"));
    }
    Ok(now.against(&before, None, context))
}

/// The systems' current scores.
struct Current {
    snapshot: Snapshot,
    /// The runs that the caller gave as a path, and not by a stored system's name.
    named_by_path: BTreeSet<String>,
    /// The snapshot's entries for seeds that a named system no longer has.
    lost_seeds: Vec<String>,
    cautions: Vec<String>,
}

impl Current {
    fn score(
        context: &Context,
        systems: &[PathBuf],
        file: &SnapshotFile,
        before: Option<&Snapshot>,
    ) -> Result<Self> {
        let manifest = &context.manifest;
        let mut snapshot = Snapshot::empty(manifest, manifest.gold_digest()?);
        let mut named_by_path = BTreeSet::new();
        let mut whole_systems = BTreeSet::new();
        // Each run, with the name of its entry in the snapshot.
        let mut runs = Vec::new();
        match before {
            _ if !systems.is_empty() => {
                for argument in systems {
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
        let sources =
            runs.iter().map(|(_, run)| source_of(run, file)).collect::<Result<Vec<_>>>()?;
        let (entries, runs): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        let summarise = |output: Output| (output.name, output.scorecard, output.record);
        let summaries = read_runs(runs, NonZeroUsize::MIN, (&test, context), summarise)?;
        for ((entry, source), (name, scorecard, record)) in
            entries.iter().zip(sources).zip(summaries)
        {
            snapshot.add(entry, source, scorecard)?;
            records.extend(record.map(|record| (name, record)));
        }
        let is_lost = |name: &&String| {
            whole_systems.contains(&split_seed(name).0) && !snapshot.systems.contains_key(*name)
        };
        let entries = before.iter().flat_map(|before| before.systems.keys());
        let lost_seeds = entries.filter(is_lost).cloned().collect();
        let cautions = cautions(manifest, records.iter().map(|(name, record)| (&**name, record)));
        Ok(Self { snapshot, named_by_path, lost_seeds, cautions })
    }

    fn against(
        self,
        before: &Snapshot,
        tolerance: Option<Tolerance>,
        context: &Context,
    ) -> Checked {
        let mut moves = before.moves(&self.snapshot, &context.manifest);
        // The first seed is stored under the system's bare name. Show its seed if there are others.
        for Move { system, .. } in &mut moves {
            if before.systems.keys().any(|other| other != system && family(other) == *system) {
                *system = with_seed(system, FIRST_SEED);
            }
        }
        let fails = |moved: &&Move| tolerance.is_some_and(|tolerance| !tolerance.allows(moved));
        let failures = moves.iter().filter(fails).count();
        let table = report::moves(&moves, tolerance).with_cautions(self.cautions);
        Checked { moves, failures, table }
    }
}

/// A run's key in a snapshot. It is the folder's name, which does not change when seeds are added.
fn entry_name(run: &Location) -> String {
    match run.stored() {
        Some(run) => run.stored_name() + split_reference(&run.name).1,
        None => run.name().to_owned(),
    }
}

/// Finds the run or files that a snapshot's entry was taken from, and never others of the same name.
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
    // A reference run never changes, so checking it would say nothing about a newer run of its system.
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
