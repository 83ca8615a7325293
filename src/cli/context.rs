//! What every command receives: the library's context, and the means to print results.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, ErrorKind, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use crate::api;
use crate::dataset::{Manifest, MetricChoice, VALIDATION};
use crate::progress::Progress;
use crate::report::{OutputFormat, Table, Terminal, render, render_for_terminal};

use super::Result;

/// In a narrower terminal no table is readable anyway, so its lines may wrap.
const MIN_WIDTH: usize = 40;

/// An [`api::Context`] that reports on stderr, with the global flags.
pub struct Context {
    /// One for each `--manifest`, and at least one. Most commands take only one.
    tasks: Vec<api::Context>,
    /// The first value of `--manifest`, or its default.
    pub manifest_reference: PathBuf,
    submissions: Option<PathBuf>,
    choice: MetricChoice,
    is_task_named: bool,
    is_quiet: bool,
}

impl Deref for Context {
    type Target = api::Context;

    fn deref(&self) -> &api::Context {
        &self.tasks[0]
    }
}

impl Context {
    pub fn new(
        mut references: Vec<PathBuf>,
        submissions: Option<PathBuf>,
        choice: MetricChoice,
        is_quiet: bool,
    ) -> Result<Self> {
        let is_task_named = !references.is_empty();
        references.extend((!is_task_named).then(|| Manifest::EVALATIN_2020.into()));
        let manifest_reference = references[0].clone();
        let tasks = Vec::new();
        let mut context =
            Self { tasks, manifest_reference, submissions, choice, is_task_named, is_quiet };
        for reference in &references {
            let task = context.open(reference, &context.choice)?;
            let name = &task.manifest.name;
            if context.tasks.iter().any(|other| other.manifest.name == *name) {
                return Err(format!("--manifest names the task {name} twice").into());
            }
            context.tasks.push(task);
        }
        Ok(context)
    }

    fn open(&self, reference: &Path, choice: &MetricChoice) -> Result<api::Context> {
        let mut task = api::Context::open_with(reference, self.submissions.clone(), choice)?;
        task.progress = self.tasks.first().map_or_else(Progress::stderr, |it| it.progress.clone());
        if !self.is_quiet {
            let progress = task.progress.clone();
            task = task.with_notes(move |note| progress.say(format!("note: {note}")));
        }
        Ok(task)
    }

    /// The task of each `--manifest`.
    pub fn tasks(&self) -> &[api::Context] {
        &self.tasks
    }

    /// The built-in task, or the validation split of one, that a snapshot knows by this name.
    pub fn built_in_task(&self, name: &str) -> Result<api::Context> {
        let whole = Manifest::whole_task_name(name);
        let reference = whole.unwrap_or(name);
        if !Manifest::BUILT_IN.contains(&reference) {
            let remedy = "pass its --manifest, or another --snapshot";
            return Err(format!("the snapshot has scores on the task {name}; {remedy}").into());
        }
        let splits = Vec::from_iter(whole.map(|_| VALIDATION.to_owned()));
        self.open(reference.as_ref(), &MetricChoice { splits, ..self.choice.clone() })
    }

    /// Whether the user gave `--quiet`.
    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    /// The manifest, if the user gave `--manifest`.
    pub fn named_task(&self) -> Option<&Manifest> {
        self.is_task_named.then_some(&self.manifest)
    }

    /// Prints tables. With CSV, cautions also go to stderr, because nobody may look at their column.
    pub fn print_tables(&self, tables: &[Table], format: OutputFormat) -> Result {
        if format == OutputFormat::Csv {
            self.say_cautions(tables);
        }
        let without_notes = self.is_quiet.then(|| {
            let mut tables = tables.to_vec();
            tables.iter_mut().for_each(Table::drop_notes);
            tables
        });
        let tables = without_notes.as_deref().unwrap_or(tables);
        self.print(&match format {
            OutputFormat::Table => render_for_terminal(tables, terminal()),
            _ => render(tables, format),
        })
    }

    /// Prints a table of problems. An empty one is printed only as CSV or JSON, which scripts parse.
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

    /// Writes to stdout. It is not an error if the reader stops early, as `head` does.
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

/// The terminal of stdout. `COLUMNS` overrides its width, and also gives one to a pipe or a file.
pub fn terminal() -> Terminal {
    let asked = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let stdout = console::Term::stdout();
    let measured = || Some(usize::from(stdout.size_checked()?.1));
    let width = asked.or_else(measured).unwrap_or(Terminal::MAX_WIDTH);
    Terminal {
        width: width.clamp(MIN_WIDTH, Terminal::MAX_WIDTH),
        // This heeds `NO_COLOR`, and tells a Windows console to read escape codes.
        has_bold: stdout.features().colors_supported(),
    }
}
