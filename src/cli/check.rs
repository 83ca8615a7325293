use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::analysis::{
    GateError, Origin, Scored, Snapshot, SnapshotFile, TestSet, Tolerance, cautions,
};
use crate::report::{self, OutputFormat};
use crate::submission::{REFERENCE, Submission};
use clap::Args;

use super::context::System;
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
    #[arg(long)]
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
        let before = file.update(&now.snapshot)?.unwrap_or_else(|| now.snapshot.clone());
        for (name, present) in &now.snapshot.systems {
            let then = before.systems.get(name).and_then(|scored| scored.source.as_ref());
            if let Some((then, now)) = then.zip(present.source.as_ref()).filter(|(a, b)| a != b) {
                context.note(format!("{name} was {then}, and is now {now}"));
            }
        }
        let moves = before.moves(&now.snapshot, &context.manifest);
        context
            .print_findings(report::moves(&moves, None).with_cautions(now.cautions), self.format)?;
        context.progress.say(format!("wrote {}", self.snapshot.display()));
        Ok(())
    }

    fn compare(&self, file: &SnapshotFile, context: &Context) -> Result {
        let before = file.read()?.ok_or_else(|| GateError::NoSnapshot(self.snapshot.clone()))?;
        let now = self.score(file, Some(&before), context)?;
        before.check_comparable(&now.snapshot, |name| now.named_by_path.contains(name))?;
        for (name, present) in &now.snapshot.systems {
            if let (None, Some(source)) = (&before.systems[name].source, &present.source) {
                context.note(format!(
                    "the snapshot is too old to say where {name} came from, so {source} is checked; --update records that"
                ));
            }
        }

        let moves = before.moves(&now.snapshot, &context.manifest);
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
        // Each system, with the name that the snapshot has for it if that is how it was found.
        let mut systems = Vec::new();
        match before.filter(|_| self.systems.is_empty()) {
            Some(before) => {
                for (name, scored) in &before.systems {
                    systems.push((Some(name), snapshotted(name, scored, file, context)?));
                }
            }
            None => systems.extend(context.systems(&self.systems)?.into_iter().map(|s| (None, s))),
        }
        if systems.is_empty() {
            return Err(GateError::NoSystems.into());
        }

        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        let mut named_by_path = BTreeSet::new();
        let mut records = Vec::new();
        for (index, (name, system)) in systems.into_iter().enumerate() {
            let source = source_of(&system, file)?;
            let output = context.output(system, &test)?;
            let name = name.cloned().unwrap_or(output.name);
            snapshot.add(&name, source, output.scorecard)?;
            if self.systems.get(index).is_some_and(|argument| argument.exists()) {
                named_by_path.insert(name.clone());
            }
            records.extend(output.record.map(|record| (name, record)));
        }
        let cautions = cautions(manifest, records.iter().map(|(name, record)| (&**name, record)));
        Ok(Present { snapshot, named_by_path, cautions })
    }
}

/// Finds exactly what a snapshot's entry was taken from. Nothing else of its name stands in.
fn snapshotted(
    name: &str,
    scored: &Scored,
    file: &SnapshotFile,
    context: &Context,
) -> Result<System> {
    let Some(source) = &scored.source else { return context.system(name.as_ref()) };
    let gone = || GateError::Gone { system: name.to_owned(), then: source.clone() };
    let run = match source {
        Origin::Files(path) => {
            let path = file.resolve(path);
            Submission::check_unambiguous(&path)?;
            let is_there = path.exists() && !Submission::is_in(&path);
            return Ok(is_there.then_some(System::Files(path)).ok_or_else(gone)?);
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
    Ok(System::Stored(run.into()))
}

fn source_of(system: &System, file: &SnapshotFile) -> Result<Origin> {
    Ok(match system {
        System::Files(path) => Origin::Files(file.relative(path)?),
        System::Stored(run) => match run.folder() {
            Some(folder) => Origin::StoredRun(file.relative(folder)?),
            None => Origin::BuiltInRun(run.name.trim_end_matches(REFERENCE).to_owned()),
        },
    })
}
