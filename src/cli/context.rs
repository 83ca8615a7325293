//! What every command shares: the task, the stored runs, and the way to stdout and stderr.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::analysis::{Output, TestSet};
use crate::dataset::{Dataset, Fetcher, Manifest};
use crate::progress::Progress;
use crate::report::{OutputFormat, Results, Table, merge_notes, render, render_with_bold};
use crate::storage::{Cache, is_stdin};
use crate::submission::{REFERENCE, Store, Submission};

use super::Result;
use super::answer::Answer;

/// What the global options and the environment give every command.
pub struct Context {
    pub manifest: Manifest,
    /// The value of `--manifest`, or its default.
    pub manifest_reference: PathBuf,
    is_task_named: bool,
    pub store: Store,
    pub progress: Progress,
    /// If there is one, it takes the tables and notes, and they are not printed.
    pub answer: Option<RefCell<Answer>>,
    /// Whether notes are left out.
    pub is_quiet: bool,
}

/// A system that an argument names. Its labels are not read yet.
pub enum System {
    Files(PathBuf),
    Stored(Box<Submission>),
}

impl System {
    /// The path of its CoNLL-U, unless it is stored.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Files(path) => Some(path),
            Self::Stored(_) => None,
        }
    }

    /// Whether two arguments mean the same labels.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Files(a), Self::Files(b)) => {
                a == b || same_file::is_same_file(a, b).unwrap_or(false)
            }
            (Self::Stored(a), Self::Stored(b)) => a.name == b.name && a.record == b.record,
            _ => false,
        }
    }
}

impl Context {
    pub fn new(task: Option<PathBuf>, submissions: Option<PathBuf>) -> Result<Self> {
        let is_task_named = task.is_some();
        let manifest_reference = task.unwrap_or(Manifest::EVALATIN_2020.into());
        let manifest = Manifest::find(&manifest_reference)?;
        let folder = submissions.unwrap_or_else(|| match manifest.name.as_str() {
            Manifest::EVALATIN_2020 => "submissions".into(),
            other => Path::new("submissions").join(other),
        });
        let store = Store::new(folder, &manifest.name);
        Ok(Self {
            manifest,
            manifest_reference,
            is_task_named,
            store,
            progress: Progress::stderr(),
            answer: None,
            is_quiet: false,
        })
    }

    /// The manifest, unless it is only the default.
    pub fn named_task(&self) -> Option<&Manifest> {
        self.is_task_named.then_some(&self.manifest)
    }

    pub fn take_answer(&self) -> Answer {
        self.answer.as_ref().map(RefCell::take).unwrap_or_default()
    }

    pub fn dataset(&self) -> Result<Dataset> {
        let fetcher = Fetcher::from_env(Cache::from_env()?, self.progress.clone());
        Ok(Dataset { manifest: self.manifest.clone(), fetcher })
    }

    /// The stored submission in the folder `reference`, or else the one with that name.
    pub fn submission(&self, reference: &Path) -> Result<Submission> {
        if Submission::is_in(reference) {
            return Ok(Submission::open(reference)?);
        }
        Ok(self.store.get(&reference.to_string_lossy())?)
    }

    /// Finds a stored system's name, a stored submission's folder, or CoNLL-U files.
    pub fn system(&self, reference: &Path) -> Result<System> {
        let is_files = is_stdin(reference) || (reference.exists() && !Submission::is_in(reference));
        if !is_files {
            return Ok(System::Stored(self.submission(reference)?.into()));
        }
        if let Ok(Some(_)) = self.store.find(&reference.to_string_lossy()) {
            self.note(format!(
                "reading the files in ./{}, not the stored system of that name",
                reference.display()
            ));
        }
        Ok(System::Files(reference.to_owned()))
    }

    /// Finds each system; no references means all stored ones. Commands do this first, so that a
    /// slip in a name is reported before any download.
    pub fn systems(&self, references: &[PathBuf]) -> Result<Vec<System>> {
        if references.is_empty() {
            let stored = self.store.list()?.into_iter();
            return Ok(stored.map(|run| System::Stored(run.into())).collect());
        }
        references.iter().map(|reference| self.system(reference)).collect()
    }

    /// Reads a system's labels. They take some 20 MB, so a command that may be given many systems
    /// drops each before it reads the next.
    pub fn output(&self, system: System, test: &TestSet) -> Result<Output> {
        match system {
            System::Stored(submission) => Ok(Output::of_submission(*submission, test)?),
            System::Files(path) => {
                // `.` and `..` have a name only once they are resolved.
                let resolved = path.canonicalize().unwrap_or_default();
                let name = path.file_name().or(resolved.file_name()).unwrap_or_default();
                let mut notes = Vec::new();
                let output =
                    Output::of_files(&name.to_string_lossy(), &path, test, |note| notes.push(note));
                self.note_all(notes);
                Ok(output?)
            }
        }
    }

    /// The gold texts, and what each of a few systems made of them.
    pub fn outputs<'a>(
        &self,
        dataset: &'a Dataset,
        references: &[PathBuf],
    ) -> Result<(TestSet<'a>, Vec<Output>)> {
        let systems = self.systems(references)?;
        let test = TestSet::load(dataset)?;
        let outputs = systems.into_iter().map(|system| self.output(system, &test));
        let outputs = outputs.collect::<Result<_>>()?;
        Ok((test, outputs))
    }

    /// Explains each figure that a system lacks.
    pub fn note_gaps(&self, output: &Output) {
        self.note_all(self.gaps(output));
    }

    /// Those explanations, for a command that merges the notes on several systems.
    pub fn gaps(&self, output: &Output) -> Vec<String> {
        let gaps = output.scorecard.gaps(&self.manifest).into_iter();
        gaps.map(|gap| format!("{}: {gap}", output.name)).collect()
    }

    /// The stored runs, with the references that runs of the user's hide.
    pub fn stored_with_references(&self) -> Result<Vec<Submission>> {
        let mut runs = Vec::new();
        for run in self.store.list()? {
            let hidden = self.store.hidden_by(&run)?;
            runs.extend([Some(run), hidden].into_iter().flatten());
        }
        let gold = self.manifest.gold_digest()?;
        // A reference for other gold files does not compare, and its owner cannot run it again.
        runs.retain(|run| run.record.gold == gold || !run.name.ends_with(REFERENCE));
        Ok(runs)
    }

    /// The counts of those runs.
    pub fn stored_results(&self) -> Result<Results<'_>> {
        let runs = self.stored_with_references()?.into_iter().map(|run| (run.name, run.record));
        Ok(Results::new(&self.manifest, self.manifest.gold_digest()?, runs.collect())?)
    }

    pub fn note(&self, line: impl AsRef<str>) {
        if let Some(answer) = &self.answer {
            return answer.borrow_mut().notes.push(line.as_ref().to_owned());
        }
        if !self.is_quiet {
            self.progress.say(format!("note: {}", line.as_ref()));
        }
    }

    /// Gives notes, and those that say the same of several subjects as one.
    pub fn note_all(&self, lines: Vec<String>) {
        merge_notes(&lines).into_iter().for_each(|line| self.note(line));
    }

    /// Prints tables. CSV has no place for their cautions, so those go to stderr.
    pub fn print_tables(&self, tables: &[Table], format: OutputFormat) -> Result {
        if let Some(answer) = &self.answer {
            answer.borrow_mut().tables.extend_from_slice(tables);
            return Ok(());
        }
        if format == OutputFormat::Csv {
            self.say_cautions(tables);
        }
        let without_notes = self.is_quiet.then(|| {
            let mut tables = tables.to_vec();
            tables.iter_mut().for_each(Table::drop_notes);
            tables
        });
        let tables = without_notes.as_deref().unwrap_or(tables);
        let has_styles = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none();
        self.print(&match format {
            OutputFormat::Table if has_styles => render_with_bold(tables),
            _ => render(tables, format),
        })
    }

    /// Prints a table of things that are wrong. If it is empty, only a program needs to see it.
    pub fn print_findings(&self, table: Table, format: OutputFormat) -> Result {
        if table.rows.is_empty() && !matches!(format, OutputFormat::Csv | OutputFormat::Json) {
            self.say_cautions(&[table]);
            return Ok(());
        }
        self.print_tables(&[table], format)
    }

    fn say_cautions(&self, tables: &[Table]) {
        let distinct: BTreeSet<_> = tables.iter().flat_map(Table::cautions).collect();
        distinct.into_iter().for_each(|caution| self.progress.say(caution));
    }

    /// Writes a result. A reader that stops early, as `head` does, is no error.
    pub fn print(&self, text: &str) -> Result {
        let mut stdout = io::stdout();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("stdout: {error}").into())
            }
            _ => Ok(()),
        }
    }
}
