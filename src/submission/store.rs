//! Where stored runs are found and saved.
//!
//! A name is looked up among the reruns, then in the store's folder, then in the binary. The runs
//! in the binary are the references, which `NAME@reference` always reaches.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::Dir;

use super::contents::{PARSES, RECORD, carry_over_litter, holds_only_a_run, labels_file};
use super::{Parses, Predictions, Record, StoreError, Submission, labels};
use crate::corpus::BlindText;
use crate::dataset::{Manifest, is_plain_name};
use crate::progress::Progress;
use crate::storage::{At, Folder, Lock, check_writable, publish_folder, staging_folder};

#[cfg(feature = "stored-runs")]
pub(super) static BUILT_IN: Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/submissions");
#[cfg(not(feature = "stored-runs"))]
pub(super) static BUILT_IN: Dir<'_> = Dir::new("", &[]);

/// After a name, it means the built-in run. No stored name can hold an `@`.
pub const REFERENCE: &str = "@reference";

/// The submissions of one task: those in a folder, over those built into the binary.
#[derive(Clone, Debug)]
pub struct Store {
    pub(super) folder: PathBuf,
    pub(super) manifest: String,
    replaces_references: bool,
    progress: Progress,
}

impl Store {
    /// The submissions in `folder` to the task with this manifest name, and the built-in ones.
    pub fn new(folder: impl Into<PathBuf>, manifest: &str) -> Self {
        Self {
            folder: folder.into(),
            manifest: manifest.to_owned(),
            replaces_references: false,
            progress: Progress::stderr(),
        }
    }

    /// The same store for a maintainer: a saved run takes the place of the reference of its name.
    pub fn replacing_references(self) -> Self {
        Self { replaces_references: true, ..self }
    }

    /// All submissions, sorted by name.
    pub fn list(&self) -> Result<Vec<Submission>, StoreError> {
        self.names()?.iter().filter_map(|name| self.find(name).transpose()).collect()
    }

    /// Every name that may be a submission's. No record is read, so [`find`](Self::find) may know
    /// only some of them.
    pub fn names(&self) -> Result<BTreeSet<String>, StoreError> {
        let built_in = self.references().into_iter().flat_map(Dir::dirs);
        let mut paths: Vec<_> = built_in.map(|entry| entry.path().to_owned()).collect();
        for folder in [&self.reruns(), &self.folder].into_iter().filter(|folder| folder.is_dir()) {
            for entry in fs::read_dir(folder).at(folder)? {
                paths.push(entry.at(folder)?.path());
            }
        }
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        Ok(names.filter(|name| is_plain_name(name)).map(String::from).collect())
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
        let plain = name.strip_suffix(REFERENCE).unwrap_or(name);
        if !is_plain_name(plain) {
            return Ok(None);
        }
        let on_disk = [self.reruns().join(plain), self.folder.join(plain)];
        let on_disk = on_disk.into_iter().filter(|run| name == plain && Submission::is_in(run));
        let built_in = self.references().and_then(|all| all.get_dir(all.path().join(plain)));
        let built_in =
            built_in.filter(|run| run.contains(run.path().join(RECORD))).map(Folder::BuiltIn);
        for folder in on_disk.map(Folder::Disk).chain(built_in) {
            let submission = Submission::load(name, folder)?;
            if submission.record.manifest == self.manifest {
                return Ok(Some(submission));
            }
        }
        Ok(None)
    }

    /// The built-in run of this name, if there is one. It is called `NAME@reference`.
    pub fn reference(&self, name: &str) -> Result<Option<Submission>, StoreError> {
        self.find(&format!("{name}{REFERENCE}"))
    }

    /// The built-in run that `run` hides by having its name, if it does.
    pub fn hidden_by(&self, run: &Submission) -> Result<Option<Submission>, StoreError> {
        Ok(self.reference(&run.name)?.filter(|reference| reference.record != run.record))
    }

    /// Fails if a run of this name cannot be written, or would replace anything but a submission to
    /// this task that `may_replace` accepts.
    pub fn check_vacant(
        &self,
        name: &str,
        may_replace: &dyn Fn(&Record) -> bool,
    ) -> Result<(), StoreError> {
        check_name(name)?;
        let folder = self.destination(name)?;
        check_writable(folder.parent().unwrap_or(&folder))?;
        if self.replaces_references {
            let is_reference = self.holds_reference(name)?;
            self.check_replaceable(&folder, &|record| is_reference || may_replace(record))?;
            // It would hide the new reference, so it is replaced too.
            self.check_replaceable(&self.reruns().join(name), may_replace)
        } else {
            self.check_replaceable(&folder, may_replace)
        }
    }

    /// Stores a submission atomically, and returns its folder.
    ///
    /// `draws` holds, for each draw, the predictions for each of `texts`. A run of that name on other
    /// gold files is moved aside, and stderr says so.
    pub fn save(
        &self,
        name: &str,
        record: &Record,
        texts: &[BlindText],
        draws: &[Vec<Predictions>],
        parses: &Parses,
        may_replace: &dyn Fn(&Record) -> bool,
    ) -> Result<PathBuf, StoreError> {
        check_name(name)?;
        let folder = self.destination(name)?;
        let _lock = Lock::acquire(&folder, || ())?;
        self.check_vacant(name, may_replace)?;
        let staged = staging_folder(&folder)?;
        let json = serde_json::to_string_pretty(record).at(&folder)? + "\n";
        fs::write(staged.path().join(RECORD), json).at(&folder)?;
        for (draw, predictions) in draws.iter().enumerate() {
            write_labels(&staged.path().join(labels_file(draw)), texts, predictions).at(&folder)?;
        }
        if !parses.is_empty() {
            write_parses(&staged.path().join(PARSES), parses).at(&folder)?;
        }
        self.keep_if_of_other_gold(&folder, record)?;
        if folder.exists() {
            carry_over_litter(&folder, staged.path())?;
        }
        publish_folder(staged, &folder)?;

        let rerun = self.reruns().join(name);
        if self.replaces_references && rerun.exists() {
            fs::remove_dir_all(&rerun).at(&rerun)?;
        }
        Ok(folder)
    }

    /// The gold may have changed by mistake, and then the earlier run is the right one.
    fn keep_if_of_other_gold(&self, folder: &Path, new: &Record) -> Result<(), StoreError> {
        if !Submission::is_in(folder) {
            return Ok(());
        }
        let Submission { name, record: old, .. } = Submission::open(folder)?;
        if old.gold == new.gold {
            return Ok(());
        }
        let superseded = self.beside("-superseded");
        fs::create_dir_all(&superseded).at(&superseded)?;
        let kept = superseded.join(format!("{name}-{}", old.gold.short()));
        if kept.exists() {
            fs::remove_dir_all(&kept).at(&kept)?;
        }
        fs::rename(folder, &kept).at(&kept)?;
        self.progress.say(format!(
            "the gold files have changed since {name} was stored ({}, now {}), so its figures do not compare; that run is kept in {}",
            old.gold.short(),
            new.gold.short(),
            kept.display()
        ));
        Ok(())
    }

    /// The built-in runs of its task. Those of 2020 are at the top, and each other task has a folder.
    fn references(&self) -> Option<&'static Dir<'static>> {
        match &*self.manifest {
            Manifest::EVALATIN_2020 => Some(&BUILT_IN),
            task => BUILT_IN.get_dir(task),
        }
    }

    /// Where runs go whose names the references have taken. It lies beside the store's folder,
    /// because all that is inside a checkout's is compiled into the next binary.
    fn reruns(&self) -> PathBuf {
        self.beside("-reruns")
    }

    /// The folder whose name is that of the store's folder with a suffix.
    fn beside(&self, suffix: &str) -> PathBuf {
        // `.` and `..` have a name only once they are resolved.
        let folder = match self.folder.file_name() {
            Some(_) => self.folder.clone(),
            None => self.folder.canonicalize().unwrap_or_default(),
        };
        let mut name = folder.file_name().unwrap_or_default().to_owned();
        name.push(suffix);
        folder.with_file_name(name)
    }

    fn destination(&self, name: &str) -> Result<PathBuf, StoreError> {
        let rerun = self.reruns().join(name);
        let is_rerun = !self.replaces_references
            && (Submission::is_in(&rerun) || self.holds_reference(name)?);
        Ok(if is_rerun { rerun } else { self.folder.join(name) })
    }

    /// Whether the folder of this name is a checkout's copy of a reference run.
    fn holds_reference(&self, name: &str) -> Result<bool, StoreError> {
        let reference = self.reference(name)?.filter(|run| !run.record.is_import());
        let is_as_built_in = |file: &Path| {
            let built_in = self.references().and_then(|all| all.get_file(all.path().join(file)));
            let built_in = built_in.map(|file| file.contents());
            fs::read(self.folder.join(file)).is_ok_and(|bytes| Some(&*bytes) == built_in)
        };
        // The README marks a checkout even where its runs are newer or older than this binary's.
        Ok(reference.is_some()
            && Submission::is_in(&self.folder.join(name))
            && (is_as_built_in(&Path::new(name).join(RECORD))
                || is_as_built_in("README.md".as_ref())))
    }

    fn check_replaceable(
        &self,
        folder: &Path,
        may_replace: &dyn Fn(&Record) -> bool,
    ) -> Result<(), StoreError> {
        if !folder.exists() {
            return Ok(());
        }
        if Submission::is_in(folder) {
            let record = Submission::open(folder)?.record;
            if holds_only_a_run(folder, record.draws.len())?
                && record.manifest == self.manifest
                && may_replace(&record)
            {
                return Ok(());
            }
        }
        Err(StoreError::Occupied(folder.to_owned()))
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), StoreError> {
    if is_plain_name(name) { Ok(()) } else { Err(StoreError::BadName(name.to_owned())) }
}

fn write_parses(path: &Path, parses: &Parses) -> io::Result<()> {
    let mut out = GzEncoder::new(File::create(path)?, Compression::default());
    out.write_all(&serde_json::to_vec(parses)?)?;
    out.finish()?.sync_all()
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
