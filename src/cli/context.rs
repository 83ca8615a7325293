//! What every command shares: the task, the stored runs, and the way to stdout and stderr.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::analysis::{Output, family, find_system};
use crate::dataset::{Dataset, Fetcher, Manifest};
use crate::progress::Progress;
use crate::report::{OutputFormat, Results, Table, merge_notes, render, render_with_bold};
use crate::storage::Cache;
use crate::submission::{Store, Submission};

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

    /// Explains each figure that a run lacks.
    pub fn gaps(&self, output: &Output) -> Vec<String> {
        let gaps = output.scorecard.gaps(&self.manifest).into_iter();
        gaps.map(|gap| format!("{}: {gap}", output.name)).collect()
    }

    /// The stored runs, with all seeds of each reference that a run of the user's hides.
    pub fn stored_with_references(&self) -> Result<Vec<Submission>> {
        let mut runs = self.store.list()?;
        let mut hidden = BTreeSet::new();
        for run in &runs {
            hidden.extend(self.store.hidden_by(run)?.map(|reference| family(&reference.name)));
        }
        let gold = self.manifest.gold_digest()?;
        for system in hidden {
            // A reference for other gold files does not compare, and its owner cannot run it again.
            let references = find_system(&self.store, &system)?.runs.into_iter();
            runs.extend(references.filter(|run| run.record.gold == gold));
        }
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

    /// Prints tables. The cautions of CSV go to stderr too, since a program reads their column.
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
