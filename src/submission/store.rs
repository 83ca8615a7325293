use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::slice;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};

use super::{Predictions, Record, labels};
use crate::corpus::BlindText;
use crate::dataset::is_plain_name;
use crate::storage::{At, FileError, Folder, Lock, publish_folder, staging_folder};

pub(super) static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/submissions");

const RECORD: &str = "submission.json";

/// A submission that cannot be found, read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum StoreError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("no stored system or folder is called {name:?}; the stored systems are: {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("{0:?} cannot name a submission; use letters, digits and `-_.+=`")]
    BadName(String),
    #[error("{}: the file is damaged ({cause}); restore it, or run the system again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{system} holds no predictions for this text: it was run on other forms; run it again")]
    OtherText { system: String },
    #[error("{} holds something other than a run of this recipe on this task; move it away, or store the run elsewhere with --submissions", .0.display())]
    Occupied(PathBuf),
}

/// The submissions of one task: those in a folder, over those built into the binary.
#[derive(Clone, Debug)]
pub struct Store {
    pub(super) folder: PathBuf,
    pub(super) manifest: String,
}

impl Store {
    /// The submissions in `folder` to the task with this manifest name, and the built-in ones.
    pub fn new(folder: impl Into<PathBuf>, manifest: &str) -> Self {
        Self { folder: folder.into(), manifest: manifest.to_owned() }
    }

    /// All submissions, sorted by name.
    pub fn list(&self) -> Result<Vec<Submission>, StoreError> {
        let mut paths: Vec<_> = BUILT_IN.dirs().map(|entry| entry.path().to_owned()).collect();
        if self.folder.is_dir() {
            for entry in fs::read_dir(&self.folder).at(&self.folder)? {
                paths.push(entry.at(&self.folder)?.path());
            }
        }
        let names: BTreeSet<_> =
            paths.iter().filter_map(|path| path.file_name()?.to_str()).collect();
        names.into_iter().filter_map(|name| self.find(name).transpose()).collect()
    }

    /// The submission with this name. The error for an unknown one lists the known ones.
    pub fn get(&self, name: &str) -> Result<Submission, StoreError> {
        match self.find(name)? {
            Some(submission) => Ok(submission),
            None => {
                let known = self.list()?.into_iter().map(|submission| submission.name).collect();
                Err(StoreError::Unknown { name: name.to_owned(), known })
            }
        }
    }

    /// The submission with this name, if there is one.
    pub fn find(&self, name: &str) -> Result<Option<Submission>, StoreError> {
        if !is_plain_name(name) {
            return Ok(None);
        }
        let on_disk = Some(self.folder.join(name)).filter(|folder| Submission::is_in(folder));
        let built_in = BUILT_IN.get_dir(name);
        for folder in on_disk.map(Folder::Disk).into_iter().chain(built_in.map(Folder::BuiltIn)) {
            let submission = Submission::load(name, folder)?;
            if submission.record.manifest == self.manifest {
                return Ok(Some(submission));
            }
        }
        Ok(None)
    }

    /// Fails if saving under this name would replace anything but a submission to this task that
    /// `may_replace` accepts.
    pub fn check_vacant(
        &self,
        name: &str,
        may_replace: &dyn Fn(&Record) -> bool,
    ) -> Result<(), StoreError> {
        check_name(name)?;
        let folder = self.folder.join(name);
        if !folder.exists() {
            return Ok(());
        }
        if Submission::is_in(&folder) {
            let record = Submission::open(&folder)?.record;
            let only_ours = fs::read_dir(&folder).at(&folder)?.count() <= 1 + record.draws.len();
            if only_ours && record.manifest == self.manifest && may_replace(&record) {
                return Ok(());
            }
        }
        Err(StoreError::Occupied(folder))
    }

    /// Stores a submission atomically, and returns its folder.
    ///
    /// `draws` holds, for each draw, the predictions for each of `texts`.
    pub fn save(
        &self,
        name: &str,
        record: &Record,
        texts: &[BlindText],
        draws: &[Vec<Predictions>],
        may_replace: &dyn Fn(&Record) -> bool,
    ) -> Result<PathBuf, StoreError> {
        check_name(name)?;
        let folder = self.folder.join(name);
        let _lock = Lock::acquire(&folder, || ())?;
        self.check_vacant(name, may_replace)?;
        let staged = staging_folder(&folder)?;
        let json = serde_json::to_string_pretty(record).at(&folder)? + "\n";
        fs::write(staged.path().join(RECORD), json).at(&folder)?;
        for (draw, predictions) in draws.iter().enumerate() {
            write_labels(&staged.path().join(labels_file(draw)), texts, predictions).at(&folder)?;
        }
        publish_folder(staged, &folder)?;
        Ok(folder)
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), StoreError> {
    if is_plain_name(name) { Ok(()) } else { Err(StoreError::BadName(name.to_owned())) }
}

fn labels_file(draw: usize) -> String {
    if draw == 0 { "predictions.tsv.gz".to_owned() } else { format!("draw-{:02}.tsv.gz", draw + 1) }
}

fn write_labels(path: &Path, texts: &[BlindText], predictions: &[Predictions]) -> io::Result<()> {
    let mut out = BufWriter::new(GzEncoder::new(File::create(path)?, Compression::best()));
    for (text, predictions) in texts.iter().zip(predictions) {
        for (form, hypotheses) in text.forms().zip(&predictions.0) {
            writeln!(out, "{}", labels::encode(form, hypotheses))?;
        }
    }
    out.into_inner()?.finish()?.sync_all()
}

/// A stored run of a system. Its labels are read on demand.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The system's name.
    pub name: String,
    /// The counts and the provenance.
    pub record: Record,
    folder: Folder,
}

impl Submission {
    /// Whether a folder holds a stored submission, as opposed to CoNLL-U files.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(RECORD).is_file()
    }

    /// The submission in a folder, named after it.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
        Self::load(&name, Folder::Disk(folder.to_owned()))
    }

    fn load(name: &str, folder: Folder) -> Result<Self, StoreError> {
        let path = folder.path(RECORD);
        let record: Record = serde_json::from_str(&folder.read_text(RECORD)?).at(&path)?;
        if record.draws.is_empty() {
            return Err(StoreError::Damaged { path, cause: "it has no counts".into() });
        }
        Ok(Self { name: name.to_owned(), record, folder })
    }

    /// The predictions of one draw, from 0, for a text that the submission was run on.
    pub fn predictions(&self, draw: usize, text: &BlindText) -> Result<Predictions, StoreError> {
        Ok(self.predictions_for(draw, slice::from_ref(text))?.remove(0))
    }

    /// As [`predictions`](Self::predictions), for several texts at one reading.
    pub fn predictions_for(
        &self,
        draw: usize,
        texts: &[BlindText],
    ) -> Result<Vec<Predictions>, StoreError> {
        let file = labels_file(draw);
        let damaged = |cause: String| StoreError::Damaged { path: self.folder.path(&file), cause };
        let contents = io::read_to_string(GzDecoder::new(&*self.folder.read(&file)?));
        let contents = contents.map_err(|cause| damaged(cause.to_string()))?;
        let lines: Vec<_> = contents.split_terminator('\n').collect();

        let of_text = |text: &BlindText| {
            let (stored, forms) = (&self.record.texts, text.digest());
            let position = stored.iter().position(|stored| stored.forms == forms);
            let position =
                position.ok_or_else(|| StoreError::OtherText { system: self.name.clone() })?;
            let first = stored[..position]
                .iter()
                .fold(0, |sum: usize, stored| sum.saturating_add(stored.words));
            let mut lines = lines.iter().enumerate().skip(first);
            let decode = |form| {
                let (index, line) = lines.next().ok_or_else(|| damaged("it ends early".into()))?;
                labels::decode(form, line)
                    .ok_or_else(|| damaged(format!("line {} is malformed", index + 1)))
            };
            text.forms().map(decode).collect::<Result<_, _>>().map(Predictions)
        };
        texts.iter().map(of_text).collect()
    }
}
