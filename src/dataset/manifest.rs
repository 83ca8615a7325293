//! The manifest of a task. [`Manifest::find`] reads and checks one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::built_in::{self, Common, FILE};
use super::source::split_member;
use super::{
    CampaignRules, Checksums, Origin, Paper, Published, Scoring, Source, SystemEntry, Work,
    is_plain_name, treebank,
};
use crate::corpus::{Conventions, Task};
use crate::metric::{Metric, TreeMetric};
use crate::storage::{Digest, FileError, Folder, Format};
use crate::text::RawFormat;

/// The largest built-in manifest has 18 kB.
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// Enough for 100,000 files. The longest built-in list has 2,141.
const MAX_CHECKSUM_LIST_BYTES: u64 = 16 << 20;

/// Everything about a shared task except its data. `docs/manifests.md` describes the file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of the file's format.
    pub format: Format<1>,
    /// The name that submissions record.
    pub name: String,
    /// The name that tables show.
    pub title: String,
    /// The labels that are scored.
    #[serde(default = "lemmas_and_tags")]
    pub tasks: Vec<Task>,
    /// The metrics of dependency parsing that tables show. Without any, trees are not scored.
    #[serde(default)]
    pub parsing: Vec<TreeMetric>,
    /// The metrics that the user chose in place of those.
    #[serde(skip)]
    pub(super) chosen_metrics: Option<Vec<Metric>>,
    /// The names of the splits that the user chose. If there are none, tables show all.
    #[serde(skip)]
    pub(super) chosen_splits: Vec<String>,
    /// The task whose validation split this is, if it is one.
    #[serde(skip)]
    pub(super) whole_task: Option<Box<Manifest>>,
    /// Which words and features count.
    #[serde(default)]
    pub scoring: Scoring,
    /// How it writes its labels.
    #[serde(default)]
    pub conventions: Conventions,
    /// The source of the training and test files.
    pub annotated: String,
    /// Where files come from, by name. The built-in sources are added to the file's own.
    #[serde(default)]
    pub sources: BTreeMap<String, Source>,
    /// The training set. A task need not have one.
    #[serde(default)]
    pub training: Vec<TrainingFile>,
    /// What a campaign asks of the teams, if the manifest says.
    pub campaign: Option<CampaignRules>,
    /// The test set.
    pub splits: Vec<Split>,
    /// Unlabelled text for training vectors.
    #[serde(default, deserialize_with = "built_in::raw_corpora")]
    pub raw: Vec<RawCorpus>,
    /// Published accuracies.
    #[serde(default)]
    pub published: Vec<Published>,
    /// The layouts of papers' tables.
    #[serde(default)]
    pub papers: Vec<Paper>,
    /// Systems' titles and explanations, by name.
    #[serde(default)]
    pub systems: BTreeMap<String, SystemEntry>,
    /// Publications, by key.
    #[serde(default)]
    pub works: BTreeMap<String, Work>,
    /// The keys of the works that describe the task itself.
    #[serde(default)]
    pub cite: Vec<String>,
    /// The file of the papers' claims, relative to the manifest.
    pub claims: Option<String>,
    /// The folder of the treebank that it was made from, if it has no file.
    #[serde(skip)]
    pub treebank: Option<PathBuf>,
    /// The folder that the manifest's own paths start from.
    #[serde(skip, default = "unplaced")]
    home: Folder,
}

fn lemmas_and_tags() -> Vec<Task> {
    Task::BASIC.into()
}

fn unplaced() -> Folder {
    Folder::Disk(PathBuf::new())
}

/// A file of the training set.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainingFile {
    /// Its path in the annotated source.
    pub file: String,
    /// Repairs made as it is read.
    #[serde(default)]
    pub errata: Vec<Erratum>,
}

/// A declared repair of one line.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Erratum {
    /// The line, from 1.
    pub line: usize,
    /// Text that the line must hold.
    pub replace: String,
    /// What takes the place of its first occurrence.
    pub with: String,
}

/// A group of test texts that gets one figure.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Split {
    /// The name in CSV, JSON and file names.
    pub name: String,
    /// The heading in tables.
    pub title: String,
    /// Its texts.
    pub texts: Vec<Text>,
}

/// A test text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Text {
    /// The name in tables and file names.
    pub name: String,
    /// The path of its annotated file in the annotated source. A participant's kit has none.
    pub gold: Option<String>,
    /// The path of its blind file. Without one, systems get the forms of the gold file.
    pub blind: Option<String>,
}

impl Text {
    /// The path of its gold file.
    pub fn gold_file(&self) -> Result<&String, ManifestError> {
        self.gold.as_ref().ok_or_else(|| ManifestError::NoGold(self.name.clone()))
    }

    /// The path of the file from which systems get its words.
    pub(super) fn input_file(&self) -> Result<&String, ManifestError> {
        self.blind.as_ref().map_or_else(|| self.gold_file(), Ok)
    }
}

/// A source whose every file is unlabelled text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawCorpus {
    /// The source.
    pub source: String,
    /// The markup of its files.
    pub format: RawFormat,
}

/// A manifest that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ManifestError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {cause}", path.display())]
    Invalid { path: PathBuf, cause: String },
    #[error(
        "no built-in task, manifest or folder is called {0:?}; the built-in tasks are: {tasks}",
        tasks = Manifest::BUILT_IN.join(", ")
    )]
    Unknown(PathBuf),
    #[error(
        "the manifest has no gold for {0}, so it is a participant's kit and nothing can be scored; `evalatin validate` checks a submission with it"
    )]
    NoGold(String),
}

impl Manifest {
    /// A built-in manifest by name, or else a manifest file, the folder that holds `manifest.toml`,
    /// or that of a treebank.
    pub fn find(name_or_path: &Path) -> Result<Self, ManifestError> {
        if let Some((home, file)) = name_or_path.to_str().and_then(built_in::locate) {
            let mut manifest = Self::load(home, &file)?;
            if manifest.name != Self::SAMPLE {
                manifest.systems.extend(Common::read().systems);
            }
            return Ok(manifest);
        }
        if matches!(name_or_path.try_exists(), Ok(false)) {
            return Err(ManifestError::Unknown(name_or_path.to_owned()));
        }
        if !name_or_path.is_dir() {
            return Self::load(
                Folder::Disk(name_or_path.parent().unwrap_or(name_or_path).into()),
                &name_or_path.file_name().unwrap_or_default().to_string_lossy(),
            );
        }
        let home = Folder::Disk(name_or_path.into());
        if name_or_path.join(FILE).exists() {
            return Self::load(home, FILE);
        }
        let manifest =
            Self::settle(treebank::manifest(name_or_path)?.try_into(), home, name_or_path)?;
        Ok(Self { treebank: Some(name_or_path.to_owned()), ..manifest })
    }

    fn load(home: Folder, file: &str) -> Result<Self, ManifestError> {
        let path = home.path(file);
        Self::settle(toml::from_str(&home.read_text_within(file, MAX_MANIFEST_BYTES)?), home, &path)
    }

    /// Fills in what a manifest may leave unsaid, and checks it. Messages name `path`.
    fn settle(
        parsed: Result<Self, toml::de::Error>,
        home: Folder,
        path: &Path,
    ) -> Result<Self, ManifestError> {
        let invalid = |cause: String| ManifestError::Invalid { path: path.to_owned(), cause };
        let mut manifest = Self { home, ..parsed.map_err(|error| invalid(error.to_string()))? };
        for (name, source) in Common::read().sources {
            manifest.sources.entry(name).or_insert(Source { is_common: true, ..source });
        }
        manifest.settle_scoring().map_err(invalid)?;
        manifest.check().map_err(invalid)?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), String> {
        if self.splits.is_empty() || self.splits.iter().any(|split| split.texts.is_empty()) {
            return Err("a task needs a split, and each split needs a text".into());
        }
        if let Some(text) = self.texts().find(|text| text.input_file().is_err()) {
            return Err(format!(
                "the text {:?} needs a `gold` file, a `blind` one, or both",
                text.name
            ));
        }
        self.check_campaign()?;
        let mut places = BTreeSet::new();
        let splits = self.splits.iter().map(|split| &split.name);
        if let Some(name) =
            splits.chain(self.texts().map(|text| &text.name)).find(|&name| !places.insert(name))
        {
            return Err(format!("{name:?} names more than one split or text"));
        }
        let mut names = places.iter().copied().chain(self.sources.keys()).chain([&self.name]);
        if let Some(name) = names.find(|name| !is_plain_name(name)) {
            return Err(format!(
                "the name {name:?} goes into file names; use letters, digits and `-_.`"
            ));
        }
        let mut used = self.raw.iter().map(|raw| &raw.source).chain([&self.annotated]);
        if let Some(name) = used.find(|&name| !self.sources.contains_key(name)) {
            return Err(format!("no source is called {name:?}"));
        }
        for (name, source) in &self.sources {
            let in_place = matches!(source.from, Origin::Folder(_)) && *name == self.annotated;
            if source.checksums.is_none() && !in_place {
                return Err(format!("source {name:?} needs `checksums`, the list of its files"));
            }
        }
        let figures = self.published.iter().flat_map(|row| row.figures.values());
        let mut cited = figures.flat_map(BTreeMap::keys);
        if let Some(name) = cited.find(|name| !places.contains(name)) {
            return Err(format!("a published figure is for {name:?}, which is no split or text"));
        }
        let mut works = self.systems.values().flat_map(|system| &system.work).chain(&self.cite);
        if let Some(key) = works.find(|&key| !self.works.contains_key(key)) {
            return Err(format!("no work is called {key:?}; add it to `works`"));
        }
        for table in self.papers.iter().flat_map(|paper| &paper.tables) {
            let complete = table.rows.iter().all(|row| {
                row.labels.len() == table.headings.len()
                    && table.columns.iter().all(|column| table.locate(row, column).is_some())
            });
            if !complete {
                return Err(format!(
                    "in {:?}, each row needs a label per heading, and each cell a system, a task and `on`",
                    table.title
                ));
            }
        }
        Ok(())
    }

    /// Whether its texts are Latin. Only a treebank's name can say that they are not.
    pub fn is_latin(&self) -> bool {
        self.treebank.is_none() || treebank::is_latin(&self.name)
    }

    /// Whether it is a participant's kit, which lacks the gold.
    pub fn is_kit(&self) -> bool {
        self.texts().any(|text| text.gold.is_none())
    }

    /// All test texts, split by split.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.splits.iter().flat_map(|split| &split.texts)
    }

    /// The published figures of a system.
    pub fn published_for(&self, system: &str) -> Option<&Published> {
        self.published.iter().find(|row| row.system == system)
    }

    /// The folder that the manifest's own paths start from.
    pub(crate) fn home(&self) -> &Folder {
        &self.home
    }

    /// The list of a source's files, if it has one.
    pub fn checksums(&self, source: &str) -> Result<Option<Checksums>, ManifestError> {
        let source = &self.sources[source];
        let Some(list) = &source.checksums else { return Ok(None) };
        let home = if source.is_common { &built_in::home() } else { &self.home };
        let invalid = |cause| ManifestError::Invalid { path: home.path(list), cause };
        home.read_text_within(list, MAX_CHECKSUM_LIST_BYTES)?.parse().map(Some).map_err(invalid)
    }

    /// Identifies the gold test files, and what counts in them. Counts compare only under one such digest.
    pub fn gold_digest(&self) -> Result<Digest, ManifestError> {
        if self.is_validation() {
            return Ok(Digest::of_json(&(&self.name, self.training_digest()?, &self.scoring)));
        }
        let gold_files = self.texts().map(Text::gold_file).collect::<Result<Vec<_>, _>>()?;
        let digests = self.annotated_digests(gold_files.into_iter())?;
        let names = self.texts().map(|text| &text.name);
        let files = Digest::of_json(&names.zip(digests).collect::<BTreeMap<_, _>>());
        Ok(if self.scoring.is_plain() { files } else { Digest::of_json(&(files, &self.scoring)) })
    }

    /// Identifies the training files and their errata.
    pub fn training_digest(&self) -> Result<Digest, ManifestError> {
        let digests = self.annotated_digests(self.training.iter().map(|entry| &entry.file))?;
        let errata = self.training.iter().map(|entry| &entry.errata);
        Ok(Digest::of_json(&digests.iter().zip(errata).collect::<Vec<_>>()))
    }

    /// Needs no download: a listed source gives the digests, and any other lies beside the manifest.
    fn annotated_digests<'a>(
        &self,
        files: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<Digest>, ManifestError> {
        let source = &self.sources[&self.annotated];
        let checksums = self.checksums(&self.annotated)?;
        let of_file = |file: &str| match (&checksums, &source.from) {
            (None, Origin::Folder(folder)) => {
                Ok(Digest::of(self.home.read(&source.inside(folder, file))?))
            }
            _ => checksums.as_ref().and_then(|list| list.get(file)).cloned().ok_or_else(|| {
                ManifestError::Invalid {
                    path: self.home.path(source.checksums.as_deref().unwrap_or(FILE)),
                    cause: format!("{file:?} has no checksum"),
                }
            }),
        };
        let digest = |path: &String| match split_member(path) {
            (archive, Some(member)) => Ok(Digest::of_json(&(of_file(archive)?, member))),
            (file, None) => of_file(file),
        };
        files.map(digest).collect()
    }
}
