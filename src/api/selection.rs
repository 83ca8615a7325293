//! Resolves the name of a system to stored runs, files or published scores.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::{Context, Error, Result};
use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{
    Line, Output, PUBLISHED, Run, SeedPool, TestSet, by_system, family, find_system, system_name,
};
use crate::dataset::{Manifest, Published};
use crate::parallel;
use crate::storage::is_stdin;
use crate::submission::{StoreError, Submission};

/// Where the labels of one run are, before they are read.
#[derive(Clone)]
pub enum Location {
    Files { name: String, path: PathBuf },
    Stored(Box<Submission>),
}

impl Location {
    /// A file or folder of CoNLL-U. Its name is the last component of its path.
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

    /// Reads the labels, with each word's best `n_best` hypotheses. It also returns the notes on the files.
    fn read(self, test: &TestSet, n_best: NonZeroUsize) -> (Result<Output>, Vec<String>) {
        let mut notes = Vec::new();
        let output = match self {
            Self::Stored(run) => Output::of_submission(*run, test, n_best).map_err(Error::from),
            Self::Files { name, path } => {
                Output::of_files(&name, &path, test, |note| notes.push(note)).map_err(Error::from)
            }
        };
        (output, notes)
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

/// The runs of one system: one for each seed, and at least one.
pub struct System {
    pub runs: Vec<Location>,
}

impl System {
    /// Finds files, a stored run's folder, or a stored system.
    pub fn find(context: &Context, reference: &Path) -> Result<Self> {
        match Choice::look_up(context, reference)? {
            Some(Choice::Runs(system)) => Ok(system),
            Some(Choice::Published(name, _)) => Err(Error::OnlyPublished(name)),
            // The published systems would be refused here, so they are not offered.
            None => Err(unknown(context, reference, &[])?),
        }
    }

    /// Finds each system; an empty list means every stored system. Call this first, so that a
    /// misspelt name is reported before any download.
    pub fn find_all(context: &Context, references: &[PathBuf]) -> Result<Vec<Self>> {
        if references.is_empty() {
            return Ok(Self::of_runs(context.store.list()?));
        }
        let find = |reference: &PathBuf| {
            Ok(Self::find(context, reference)?.with_distinct_name(reference, references))
        };
        references.iter().map(find).collect()
    }

    pub fn name(&self) -> String {
        system_name(self.runs.iter().map(Location::name))
    }

    /// Whether both systems consist of the same stored runs or files.
    pub fn is(&self, other: &Self) -> bool {
        self.runs.len() == other.runs.len()
            && self.runs.iter().zip(&other.runs).all(|(a, b)| a.is(b))
    }

    /// Makes each run a system of its own.
    pub fn each_seed(self) -> impl Iterator<Item = Self> {
        self.runs.into_iter().map(|run| Self { runs: vec![run] })
    }

    /// Names a folder by its whole path, `reference`, if another argument has the same last component.
    pub fn with_distinct_name(mut self, reference: &Path, arguments: &[PathBuf]) -> Self {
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

/// Reads runs on all cores, and returns what `summarise` makes of each, in the order of the runs.
/// A run's labels take about 20 MB, so a caller with many runs should keep less than those.
///
/// Each word of a stored run keeps its best `n_best` hypotheses. Scores need only one.
pub fn read_runs<T: Send>(
    runs: Vec<Location>,
    n_best: NonZeroUsize,
    (test, context): (&TestSet, &Context),
    summarise: impl Fn(Output) -> T + Sync,
) -> Result<Vec<T>> {
    let read = |run: Location| {
        let (output, notes) = run.read(test, n_best);
        (output.map(&summarise), notes)
    };
    let report = |(summary, notes)| {
        context.note_all(notes);
        summary
    };
    parallel::map(runs, read).into_iter().map(report).collect()
}

/// As [`read_runs`], for the runs of several systems. Each system gets a list of its own.
pub fn read_systems<T: Send>(
    systems: Vec<System>,
    n_best: NonZeroUsize,
    data: (&TestSet, &Context),
    summarise: impl Fn(Output) -> T + Sync,
) -> Result<Vec<Vec<T>>> {
    let seeds = Vec::from_iter(systems.iter().map(|system| system.runs.len()));
    let runs = systems.into_iter().flat_map(|system| system.runs).collect();
    let mut summaries = read_runs(runs, n_best, data, summarise)?.into_iter();
    Ok(seeds.into_iter().map(|count| summaries.by_ref().take(count).collect()).collect())
}

/// The source of one row of a table.
pub enum Choice<'a> {
    Runs(System),
    /// A system's name, and its published scores.
    Published(String, &'a Published),
}

impl<'a> Choice<'a> {
    /// Finds files, a stored run's folder, a stored system or a published system.
    pub fn find(context: &'a Context, reference: &Path) -> Result<Self> {
        match Self::look_up(context, reference)? {
            Some(choice) => Ok(choice),
            None => Err(unknown(context, reference, &context.manifest.published)?),
        }
    }

    /// Tries `reference` as a path, then as a stored system, and then as a published system.
    fn look_up(context: &'a Context, reference: &Path) -> Result<Option<Self>> {
        let name = reference.to_string_lossy();
        if Submission::is_in(reference) {
            return Ok(Some(Self::Runs(System::of_seeds(vec![Submission::open(reference)?]))));
        }
        let found = find_system(&context.store, &name);
        if reference.exists() || is_stdin(reference) {
            if found.is_ok_and(|found| !found.runs.is_empty()) {
                context.note(format!(
                    "reading the files in ./{name}, not the stored system of that name"
                ));
            }
            return Ok(Some(Self::Runs(System { runs: vec![Location::files(reference)] })));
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
            return Ok(Some(Self::Runs(System::of_seeds(found.runs))));
        }
        let published = context.manifest.published_for(name.trim_end_matches(PUBLISHED));
        Ok(published.map(|published| Self::Published(name.into_owned(), published)))
    }

    /// Finds a row for each of `references`. An empty list means every stored system, including
    /// hidden reference runs. `arguments` has all systems that the caller named, to tell them apart.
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
                Self::Runs(system) => Self::Runs(system.with_distinct_name(reference, arguments)),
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

    /// Splits a system's row into a row for each run.
    pub fn each_seed(self) -> Vec<Self> {
        match self {
            Self::Runs(system) => system.each_seed().map(Self::Runs).collect(),
            published => vec![published],
        }
    }

    /// The row's name.
    pub fn name(&self) -> String {
        match self {
            Self::Runs(system) => system.name(),
            Self::Published(name, _) => name.clone(),
        }
    }

    /// The row's runs. A row of published scores has none.
    pub fn runs(&self) -> &[Location] {
        match self {
            Self::Runs(system) => &system.runs,
            Self::Published(..) => &[],
        }
    }

    /// The row's runs that are stored.
    pub fn stored_mut(&mut self) -> impl Iterator<Item = &mut Submission> {
        let runs = match self {
            Self::Runs(system) => system.runs.as_mut_slice(),
            Self::Published(..) => &mut [],
        };
        runs.iter_mut().filter_map(|run| match run {
            Location::Stored(run) => Some(&mut **run),
            Location::Files { .. } => None,
        })
    }

    /// The row's scores. `read` gives the counts of each run.
    pub fn line<E>(
        self,
        manifest: &Manifest,
        read: impl FnMut(Location) -> Result<Run, E>,
    ) -> Result<Line<'a>, E> {
        Ok(match self {
            Self::Runs(System { runs }) => {
                Line::of_runs(manifest, runs.into_iter().map(read).collect::<Result<_, E>>()?)
            }
            Self::Published(name, published) => Line::of_published(manifest, &name, published),
        })
    }
}

/// For each task, those of `systems` that it has. Each system must be in one task at least, and each
/// task must have one of them. With a single task, or with no systems, the lists are `systems` itself.
pub fn systems_by_task(tasks: &[Context], systems: &[PathBuf]) -> Result<Vec<Vec<PathBuf>>> {
    if tasks.len() == 1 || systems.is_empty() {
        return Ok(vec![systems.to_vec(); tasks.len()]);
    }
    let mut by_task = vec![Vec::new(); tasks.len()];
    for system in systems {
        let mut lacking = None;
        for (task, found) in tasks.iter().zip(&mut by_task) {
            let Some(choice) = Choice::look_up(task, system)? else {
                lacking.get_or_insert(task);
                continue;
            };
            match choice.runs() {
                [Location::Files { .. }] => return Err(Error::FilesOfOneTask(system.clone())),
                // A stored run's folder is found whatever the task.
                [Location::Stored(run)] if run.record.manifest != task.manifest.name => {}
                _ => found.push(system.clone()),
            }
        }
        if !by_task.iter().flatten().any(|found| found == system) {
            return Err(match lacking {
                Some(task) => unknown(task, system, &task.manifest.published)?,
                None => Error::RunOfOtherTask(system.clone()),
            });
        }
    }
    match tasks.iter().zip(&by_task).find(|(_, found)| found.is_empty()) {
        Some((task, _)) => Err(Error::NoSystemOfTask(task.manifest.title.clone())),
        None => Ok(by_task),
    }
}

/// The groups of runs from which the task's claims estimate the variance between seeds. `seeds` has
/// each tested system's number of runs. The groups are needed only if two systems have several.
pub fn seed_pools(context: &Context, seeds: impl Iterator<Item = usize>) -> Result<Vec<SeedPool>> {
    if context.manifest.claims.is_none() || seeds.filter(|&count| count > 1).count() < 2 {
        return Ok(Vec::new());
    }
    let evidence = Evidence::from_records(&context.manifest, &context.store)?;
    Ok(Claims::of(&context.manifest)?.seed_pools(&evidence))
}

/// The error for an unknown system. It offers the stored systems and those of `published`.
fn unknown(context: &Context, reference: &Path, published: &[Published]) -> Result<Error> {
    let name = reference.to_string_lossy().into_owned();
    let mut known = Vec::new();
    for system in System::of_runs(context.store.list()?) {
        known.push(system.name());
        // If only the seed is wrong, list the system's seeds too.
        if system.runs.len() > 1 && system.name() == family(&name) {
            known.extend(system.runs.iter().map(|run| run.name().to_owned()));
        }
    }
    for Published { system, .. } in published {
        let suffix = if known.contains(system) { PUBLISHED } else { "" };
        known.push(format!("{system}{suffix}"));
    }
    Ok(StoreError::Unknown { name, known }.into())
}
