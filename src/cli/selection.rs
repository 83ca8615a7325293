//! Finds what a command's arguments name: stored systems with their seeds, files, and published figures.

use std::path::{Path, PathBuf};

use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{
    Line, Output, PUBLISHED, Run, SeedPool, TestSet, by_system, family, find_system, system_name,
};
use crate::dataset::{Manifest, Published};
use crate::storage::is_stdin;
use crate::submission::{StoreError, Submission};

use super::{Context, Result};

/// Where one run's labels are. They are not read yet.
pub enum Location {
    Files { name: String, path: PathBuf },
    Stored(Box<Submission>),
}

impl Location {
    /// CoNLL-U, which goes by the last part of its path.
    pub fn files(path: &Path) -> Self {
        // `.` and `..` have a name only once they are resolved.
        let resolved = path.canonicalize().unwrap_or_default();
        let name = path.file_name().or(resolved.file_name()).unwrap_or_default();
        Self::Files { name: name.to_string_lossy().into_owned(), path: path.to_owned() }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Files { name, .. } => name,
            Self::Stored(run) => &run.name,
        }
    }

    pub fn stored(&self) -> Option<&Submission> {
        match self {
            Self::Files { .. } => None,
            Self::Stored(run) => Some(run),
        }
    }

    /// Reads the labels. They take some 20 MB, so a command that may be given many systems drops
    /// each run's before it reads the next.
    pub fn read(self, test: &TestSet, context: &Context) -> Result<Output> {
        match self {
            Self::Stored(run) => Ok(Output::of_submission(*run, test)?),
            Self::Files { name, path } => {
                let mut notes = Vec::new();
                let output = Output::of_files(&name, &path, test, |note| notes.push(note));
                context.note_all(notes);
                Ok(output?)
            }
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Files { path: a, .. }, Self::Files { path: b, .. }) => {
                a == b || same_file::is_same_file(a, b).unwrap_or(false)
            }
            (Self::Stored(a), Self::Stored(b)) => a.name == b.name && a.record == b.record,
            _ => false,
        }
    }
}

/// The runs that one argument stands for, one for each seed. There is at least one.
pub struct System {
    pub runs: Vec<Location>,
}

impl System {
    /// Finds files, a stored run's folder, or a stored system.
    pub fn find(context: &Context, reference: &Path) -> Result<Self> {
        match Choice::find(context, reference)? {
            Choice::Runs(system) => Ok(system),
            Choice::Published(name, _) => Err(format!(
                "{name} has only published figures, and this needs its labels; name a stored system or a folder"
            )
            .into()),
        }
    }

    /// Finds each system; no references means all stored ones. Commands do this first, so that a
    /// slip in a name is reported before any download.
    pub fn find_all(context: &Context, references: &[PathBuf]) -> Result<Vec<Self>> {
        if references.is_empty() {
            return Ok(Self::of_runs(context.store.list()?));
        }
        let find = |reference: &PathBuf| {
            Ok(Self::find(context, reference)?.apart_from_namesakes(reference, references))
        };
        references.iter().map(find).collect()
    }

    pub fn name(&self) -> String {
        system_name(self.runs.iter().map(Location::name))
    }

    /// Whether two arguments mean the same labels.
    pub fn is(&self, other: &Self) -> bool {
        self.runs.len() == other.runs.len()
            && self.runs.iter().zip(&other.runs).all(|(a, b)| a.is(b))
    }

    /// A system for each of its runs.
    pub fn each_seed(self) -> impl Iterator<Item = Self> {
        self.runs.into_iter().map(|run| Self { runs: vec![run] })
    }

    /// Reads the labels of one run after another.
    pub fn read(self, test: &TestSet, context: &Context) -> impl Iterator<Item = Result<Output>> {
        self.runs.into_iter().map(|run| run.read(test, context))
    }

    /// Shows a folder by its path, `reference`, if another argument ends in the same name.
    pub fn apart_from_namesakes(mut self, reference: &Path, arguments: &[PathBuf]) -> Self {
        let is_namesake =
            |other: &PathBuf| other != reference && other.file_name() == reference.file_name();
        if reference.exists() && arguments.iter().any(is_namesake) {
            let path = reference.display().to_string();
            match &mut self.runs[0] {
                Location::Files { name, .. } => *name = path,
                Location::Stored(run) => run.name = path,
            }
        }
        self
    }

    fn of_runs(runs: Vec<Submission>) -> Vec<Self> {
        by_system(runs).into_iter().map(Self::of_seeds).collect()
    }

    fn of_seeds(runs: Vec<Submission>) -> Self {
        Self { runs: runs.into_iter().map(|run| Location::Stored(run.into())).collect() }
    }
}

/// What makes one row of a table.
pub enum Choice<'a> {
    Runs(System),
    /// A name, and the figures that it stands for.
    Published(String, &'a Published),
}

impl<'a> Choice<'a> {
    /// A path comes first, then a stored system, and then a published one.
    pub fn find(context: &'a Context, reference: &Path) -> Result<Self> {
        let name = reference.to_string_lossy();
        if Submission::is_in(reference) {
            return Ok(Self::Runs(System::of_seeds(vec![Submission::open(reference)?])));
        }
        let found = find_system(&context.store, &name);
        if reference.exists() || is_stdin(reference) {
            if found.is_ok_and(|found| !found.runs.is_empty()) {
                context.note(format!(
                    "reading the files in ./{name}, not the stored system of that name"
                ));
            }
            return Ok(Self::Runs(System { runs: vec![Location::files(reference)] }));
        }
        let found = found?;
        if !found.left_out.is_empty() {
            context.progress.say(format!(
                "Caution: {name} leaves out {}, of other settings, data or modality than {}; store all seeds alike to pool them",
                found.left_out.join(", "),
                found.runs[0].name
            ));
        }
        if !found.runs.is_empty() {
            return Ok(Self::Runs(System::of_seeds(found.runs)));
        }
        match context.manifest.published_for(name.trim_end_matches(PUBLISHED)) {
            Some(published) => Ok(Self::Published(name.into_owned(), published)),
            None => Err(unknown(context, &name)?.into()),
        }
    }

    /// Finds each of some rows. No references means every stored system, and the references that
    /// the user's runs hide. `arguments` has all systems that the command was given.
    pub fn find_all(
        context: &'a Context,
        references: &[PathBuf],
        arguments: &[PathBuf],
    ) -> Result<Vec<Self>> {
        if references.is_empty() {
            let systems = System::of_runs(context.stored_with_references()?);
            return Ok(systems.into_iter().map(Self::Runs).collect());
        }
        let find = |reference: &PathBuf| {
            Ok(match Self::find(context, reference)? {
                Self::Runs(system) => Self::Runs(system.apart_from_namesakes(reference, arguments)),
                published => published,
            })
        };
        references.iter().map(find).collect()
    }

    /// The published systems that have no stored run.
    pub fn only_published(context: &'a Context) -> Result<Vec<Self>> {
        let mut choices = Vec::new();
        for published in &context.manifest.published {
            if find_system(&context.store, &published.system)?.runs.is_empty() {
                choices.push(Self::Published(published.system.clone(), published));
            }
        }
        Ok(choices)
    }

    /// The same, with a row for each run.
    pub fn each_seed(self) -> Vec<Self> {
        match self {
            Self::Runs(system) => system.each_seed().map(Self::Runs).collect(),
            published => vec![published],
        }
    }

    /// Its runs. Published figures have none.
    pub fn runs(&self) -> &[Location] {
        match self {
            Self::Runs(system) => &system.runs,
            Self::Published(..) => &[],
        }
    }

    /// Its figures, from what `read` makes of each run.
    pub fn line(
        self,
        manifest: &Manifest,
        read: impl FnMut(Location) -> Result<Run>,
    ) -> Result<Line<'a>> {
        Ok(match self {
            Self::Runs(System { runs }) => {
                Line::of_runs(manifest, runs.into_iter().map(read).collect::<Result<_>>()?)
            }
            Self::Published(name, published) => Line::of_published(manifest, &name, published),
        })
    }
}

/// The pools of the task's claims. `seeds` has the number of runs of each system that is to be
/// tested; nothing is read unless two of them have several.
pub fn seed_pools(context: &Context, seeds: impl Iterator<Item = usize>) -> Result<Vec<SeedPool>> {
    if context.manifest.claims.is_none() || seeds.filter(|&count| count > 1).count() < 2 {
        return Ok(Vec::new());
    }
    let evidence = Evidence::from_records(&context.manifest, &context.store)?;
    Ok(Claims::of(&context.manifest)?.seed_pools(&evidence))
}

/// The error for a name that means nothing, with those that do.
fn unknown(context: &Context, name: &str) -> Result<StoreError> {
    let mut known = Vec::new();
    for system in System::of_runs(context.store.list()?) {
        known.push(system.name());
        // A slip in a seed is answered with the seeds that there are.
        if system.runs.len() > 1 && system.name() == family(name) {
            known.extend(system.runs.iter().map(|run| run.name().to_owned()));
        }
    }
    for Published { system, .. } in &context.manifest.published {
        let suffix = if known.contains(system) { PUBLISHED } else { "" };
        known.push(format!("{system}{suffix}"));
    }
    Ok(StoreError::Unknown { name: name.to_owned(), known })
}
