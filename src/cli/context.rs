use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use evalatin::analysis::{Output, TestSet};
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::report::{OutputFormat, Results, Table, render};
use evalatin::storage::Cache;
use evalatin::submission::{Store, Submission};

use super::Result;

/// What the global options and the environment give every command.
pub struct Context {
    pub manifest: Manifest,
    /// The value of `--manifest`.
    pub manifest_reference: PathBuf,
    pub store: Store,
    pub progress: Progress,
}

impl Context {
    pub fn new(manifest_reference: PathBuf, submissions: Option<PathBuf>) -> Result<Self> {
        let manifest = Manifest::find(&manifest_reference)?;
        let folder = submissions.unwrap_or_else(|| match manifest.name.as_str() {
            Manifest::EVALATIN_2020 => "submissions".into(),
            other => Path::new("submissions").join(other),
        });
        let store = Store::new(folder, &manifest.name);
        Ok(Self { manifest, manifest_reference, store, progress: Progress::stderr() })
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

    /// The gold texts, and what each system made of them. A reference is a stored system's name, a
    /// stored submission's folder, or CoNLL-U files. No references means all stored systems.
    pub fn outputs<'a>(
        &self,
        dataset: &'a Dataset,
        references: &[PathBuf],
    ) -> Result<(TestSet<'a>, Vec<Output>)> {
        // Names are looked up first, so that a slip in one is reported before any download.
        let is_files = |path: &Path| path.exists() && !Submission::is_in(path);
        let find = |path: &PathBuf| (!is_files(path)).then(|| self.submission(path)).transpose();
        let stored = references.iter().map(find).collect::<Result<Vec<_>>>()?;
        let test = TestSet::load(dataset)?;
        let mut outputs =
            if references.is_empty() { self.stored_outputs(&test)? } else { Vec::new() };
        for (index, submission) in stored.into_iter().enumerate() {
            outputs.push(match submission {
                Some(submission) => Output::of_submission(submission, &test)?,
                None => self.files(&references[index], &test)?,
            });
        }
        Ok((test, outputs))
    }

    /// What each stored system made of the gold texts.
    pub fn stored_outputs(&self, test: &TestSet) -> Result<Vec<Output>> {
        self.store.list()?.into_iter().map(|run| Ok(Output::of_submission(run, test)?)).collect()
    }

    fn files(&self, path: &Path, test: &TestSet) -> Result<Output> {
        if let Ok(Some(_)) = self.store.find(&path.to_string_lossy()) {
            self.note(format!(
                "reading the files in ./{}, not the stored system of that name",
                path.display()
            ));
        }
        // `.` and `..` have a name only once they are resolved.
        let resolved = path.canonicalize().unwrap_or_default();
        let name = path.file_name().or(resolved.file_name()).unwrap_or_default().to_string_lossy();
        Ok(Output::of_files(&name, path, test, |note| self.note(note))?)
    }

    /// Explains each figure that a system lacks.
    pub fn note_gaps(&self, output: &Output) {
        for gap in output.scorecard.gaps(&self.manifest) {
            self.note(format!("{}: {gap}", output.name));
        }
    }

    pub fn stored_results(&self) -> Result<Results<'_>> {
        let runs = self.store.list()?.into_iter().map(|stored| (stored.name, stored.record));
        Ok(Results::new(&self.manifest, self.manifest.gold_digest()?, runs.collect())?)
    }

    pub fn note(&self, line: impl AsRef<str>) {
        self.progress.say(format!("note: {}", line.as_ref()));
    }

    /// Prints a table of things that are wrong. If it is empty, only a program needs to see it.
    pub fn print_findings(&self, table: Table, format: OutputFormat) -> Result {
        let is_wanted =
            !table.rows.is_empty() || matches!(format, OutputFormat::Csv | OutputFormat::Json);
        if is_wanted { self.print(&render(&[table], format)) } else { Ok(()) }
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
