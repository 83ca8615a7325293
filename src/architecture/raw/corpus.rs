use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::markup::plain_text;
use crate::architecture::PlanError;
use crate::dataset::{Dataset, Fraction, RawCorpus};
use crate::plan::{Key, Measured, Plan, Site, Step, StepError};
use crate::storage::{At, Digest, FileError};

/// The text that vectors learn from: a sentence a line.
pub(super) const FILE: &str = "corpus.txt";

/// The words in EvaLatin's raw corpora, which stand in until a corpus has been counted.
const USUAL_WORDS: f64 = 23e6;

/// The speed of this step, as measured on those corpora.
const WORDS_PER_SECOND: f64 = 1e6;

/// How an architecture cuts running text into the words that its vectors learn from.
pub(crate) trait Segmenter: Debug + Default + Send + Sync {
    /// See [`Key::kind`].
    const KIND: &str;
    /// See [`Key::revision`].
    const REVISION: u32;

    /// A segmenter with the same settings that has read nothing yet.
    fn fresh(&self) -> Self {
        Self::default()
    }

    /// The sentences of one file.
    fn sentences(&mut self, text: &str) -> Vec<Vec<String>>;

    /// Writes to the corpus's folder anything else that it has gathered, such as word counts.
    fn finish(self, folder: &Path) -> Result<(), FileError>;
}

/// Writes the manifest's raw corpora as one file.
#[derive(Debug)]
pub(crate) struct CorpusStep<S> {
    sources: Vec<RawCorpus>,
    digests: BTreeMap<String, Digest>,
    share: Fraction,
    settings: Value,
    segmenter: S,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}; correct the file, or the corpus's `format` in the manifest", path.display())]
struct MarkupError {
    path: PathBuf,
    cause: quick_xml::Error,
}

impl<S: Segmenter> CorpusStep<S> {
    /// For a share of the files of all corpora `except` some. `settings` are those for its key.
    pub(crate) fn new(
        dataset: &Dataset,
        share: Fraction,
        except: &[String],
        settings: Value,
    ) -> Result<Self, PlanError> {
        // A misspelt name would let in the very corpus that it should keep out.
        dataset.source_digests(except)?;
        let mut sources = dataset.manifest.raw.clone();
        sources.retain(|raw| !except.contains(&raw.source));
        if sources.is_empty() {
            return Err(PlanError::no_raw_text(&dataset.manifest));
        }
        let digests = dataset.source_digests(sources.iter().map(|raw| &raw.source))?;
        Ok(Self { sources, digests, share, settings, segmenter: S::default() })
    }

    /// The same step with a segmenter that has settings. `settings` replace those for its key.
    pub(crate) fn cut_by(self, segmenter: S, settings: Value) -> Self {
        Self { segmenter, settings, ..self }
    }

    /// An estimate of the number of words in the corpus.
    pub(crate) fn words(&self) -> f64 {
        USUAL_WORDS * self.share.get()
    }
}

impl<S: Segmenter> Step for CorpusStep<S> {
    fn key(&self) -> Key {
        let formats: Vec<_> = self.sources.iter().map(|raw| (&raw.source, raw.format)).collect();
        let settings = json!([formats, self.settings]);
        Key { kind: S::KIND, revision: S::REVISION, data: self.digests.clone(), settings }
    }

    fn label(&self) -> String {
        S::KIND.to_owned()
    }

    fn seconds(&self, _: &Plan) -> f64 {
        self.words() / WORDS_PER_SECOND
    }

    fn check(&self, dataset: &Dataset) -> Result<(), StepError> {
        Ok(self.sources.iter().try_for_each(|raw| dataset.source(&raw.source).map(drop))?)
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let path = &site.folder.join(FILE);
        let mut out = BufWriter::new(File::create(path).at(path)?);
        let mut segmenter = self.segmenter.fresh();
        let mut words = 0;
        for raw in &self.sources {
            let source = site.dataset.source(&raw.source)?;
            // Files at even intervals, so that a small share still spans the authors.
            let quota = |files: usize| (files as f64 * self.share.get()).ceil();
            let is_chosen = |&(index, _): &(usize, &str)| quota(index + 1) > quota(index);
            let total = source.files().count() as u64;
            for (index, file) in source.files().enumerate().filter(is_chosen) {
                site.bar.set(&raw.source, index as u64, total);
                let contents = io::read_to_string(&*source.read(file)?).at(source.path(file))?;
                let text = plain_text(&contents, raw.format)
                    .map_err(|cause| MarkupError { path: source.path(file), cause })?;
                for sentence in segmenter.sentences(&text) {
                    words += sentence.len();
                    writeln!(out, "{}", sentence.join(" ")).at(path)?;
                }
            }
        }
        out.into_inner().at(path)?.sync_all().at(path)?;
        segmenter.finish(site.folder)?;
        Ok(Measured { words: Some(words), ..Measured::default() })
    }
}
