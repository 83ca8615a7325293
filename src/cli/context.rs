//! What every command receives: the library's context, and the means to print results.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::Deref;
use std::path::PathBuf;

use crate::api;
use crate::dataset::{Manifest, MetricChoice};
use crate::progress::Progress;
use crate::report::{OutputFormat, Table, render, render_with_bold};

use super::Result;

/// An [`api::Context`] that reports on stderr, with the global flags.
pub struct Context {
    library: api::Context,
    /// The value of `--manifest`, or its default.
    pub manifest_reference: PathBuf,
    is_task_named: bool,
    is_quiet: bool,
}

impl Deref for Context {
    type Target = api::Context;

    fn deref(&self) -> &api::Context {
        &self.library
    }
}

impl Context {
    pub fn new(
        task: Option<PathBuf>,
        submissions: Option<PathBuf>,
        metrics: &MetricChoice,
        is_quiet: bool,
    ) -> Result<Self> {
        let is_task_named = task.is_some();
        let manifest_reference = task.unwrap_or(Manifest::EVALATIN_2020.into());
        let mut library = api::Context::open(&manifest_reference, submissions)?;
        library.manifest.choose(metrics)?;
        library.progress = Progress::stderr();
        if !is_quiet {
            let progress = library.progress.clone();
            library = library.with_notes(move |note| progress.say(format!("note: {note}")));
        }
        Ok(Self { library, manifest_reference, is_task_named, is_quiet })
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
        let has_styles = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none();
        self.print(&match format {
            OutputFormat::Table if has_styles => render_with_bold(tables),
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
