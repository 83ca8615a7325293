use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use evalatin::progress::Progress;
use evalatin::report::Results;
use evalatin::storage::Cache;
use evalatin::submission::{Store, Submission};
use evalatin::task::{Dataset, Fetcher, Manifest};

use super::Result;

/// What the global options and the environment give every command.
pub struct Context {
    pub manifest: Manifest,
    pub store: Store,
    pub progress: Progress,
}

impl Context {
    pub fn new(manifest: Manifest, submissions: Option<PathBuf>) -> Self {
        let folder = submissions.unwrap_or_else(|| match manifest.name.as_str() {
            Manifest::EVALATIN_2020 => "submissions".into(),
            other => Path::new("submissions").join(other),
        });
        Self { store: Store::new(folder, &manifest.name), manifest, progress: Progress::stderr() }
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

    pub fn stored_results(&self) -> Result<Results<'_>> {
        let runs = self.store.list()?.into_iter().map(|stored| (stored.name, stored.record));
        Ok(Results::new(&self.manifest, self.manifest.gold_digest()?, runs.collect())?)
    }

    pub fn note(&self, line: impl AsRef<str>) {
        self.progress.say(format!("note: {}", line.as_ref()));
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
