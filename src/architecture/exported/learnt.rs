//! Finds out whether a model that was trained elsewhere has learnt the texts that it is to be scored on.

use std::path::Path;

use serde::Deserialize;

use crate::corpus::{Document, Sentence};
use crate::dataset::guard::{Fingerprint, Guard, SAME_WORK, Words};
use crate::dataset::{DataSettings, Dataset, Manifest, TrainingSetError, other_files};
use crate::onnx::ModelFile;
use crate::score::Accuracy;
use crate::submission::Provenance;

/// So many words of a text may be known from formulas alone. Of the texts of 2020, which the guard
/// kept from it, the built-in model knows up to 40 each.
const FORMULA_WORDS: u64 = 50;

/// A test text that is in a model's training data.
#[derive(Debug, thiserror::Error)]
#[error(
    "the model was trained on {text}, or on {:.0}% of it, so a score would mean nothing; take that text out of the manifest, or train without it",
    known.percent()
)]
pub(super) struct Learnt {
    text: String,
    known: Accuracy,
}

/// Refuses a model that has learnt a test text. Returns what a reader of its scores must be told.
///
/// Paths in the model's recipe are tried from `folder`.
pub(super) fn check(
    file: &ModelFile,
    texts: &[(&str, Document)],
    dataset: &Dataset,
    folder: &Path,
) -> Result<Vec<String>, Learnt> {
    let texts: Vec<_> =
        texts.iter().map(|(name, text)| (*name, Words::of_document(text))).collect();
    let mut cautions = Vec::new();
    let fingerprint = file.fingerprint.clone().unwrap_or_else(|| {
        let mut sources = Sources::new(&file.card.provenance, dataset, &texts);
        sources.read(folder);
        cautions.extend(sources.unread.iter().map(|source| {
            format!("the model may have learnt a test text from {source}, which could not be read")
        }));
        Fingerprint::of(&Words::of_sentences(&sources.sentences))
    });
    for (name, words) in &texts {
        let known = Accuracy::from_iter(fingerprint.search(words));
        if known.percent() > 100.0 * SAME_WORK {
            return Err(Learnt { text: name.to_string(), known });
        } else if known.correct > FORMULA_WORDS {
            let Accuracy { correct, total } = known;
            cautions.push(format!(
                "the model has learnt about {correct} of the {total} words of {name}"
            ));
        }
    }
    Ok(cautions)
}

/// The annotated text of a model whose file has no fingerprint, from the sources that it names.
struct Sources<'a> {
    provenance: &'a Provenance,
    settings: DataSettings,
    /// The tasks that it may have been trained on.
    tasks: Vec<Dataset>,
    guard: Guard,
    sentences: Vec<Sentence>,
    unread: Vec<String>,
}

impl<'a> Sources<'a> {
    fn new(provenance: &'a Provenance, dataset: &Dataset, texts: &[(&str, Words)]) -> Self {
        let built_in = Manifest::BUILT_IN.into_iter();
        let manifests = built_in.flat_map(|name| Manifest::find(name.as_ref()));
        let others =
            manifests.map(|manifest| Dataset { manifest, fetcher: dataset.fetcher.clone() });
        let mut guard = Guard::default();
        texts.iter().for_each(|(_, words)| guard.protect(words));
        Self {
            provenance,
            settings: DataSettings::deserialize(&provenance.settings["data"]).unwrap_or_default(),
            tasks: [dataset.clone()].into_iter().chain(others).collect(),
            guard,
            sentences: Vec::new(),
            unread: Vec::new(),
        }
    }

    fn read(&mut self, folder: &Path) {
        let digests = &self.provenance.data;
        self.add("its task's training set", |task| {
            let manifest = &task.manifest;
            let is_same = digests.get("training") == Some(&manifest.training_digest()?);
            let names = manifest.training.iter().map(|entry| entry.file.clone());
            is_same.then(|| Ok(names.zip(task.training()?).collect())).transpose()
        });
        let files = |settings: &DataSettings, task: &Dataset| {
            let files = other_files(settings, folder, task)?.into_iter();
            Ok(files.map(|file| (file.name, file.sentences)).collect())
        };
        for name in self.settings.corpora.clone() {
            let settings = DataSettings { corpora: vec![name.clone()], ..DataSettings::default() };
            self.add(&name, |task| {
                let is_same = task.source_digests([&name])?.get(&name) == digests.get(&name);
                is_same.then(|| files(&settings, task)).transpose()
            });
        }
        for path in self.settings.extra.clone() {
            let settings = DataSettings { extra: vec![path.clone()], ..DataSettings::default() };
            self.add(&path.to_string_lossy(), |task| files(&settings, task).map(Some));
        }
    }

    /// Adds the named files that `read` finds with the first task that has the source.
    fn add(
        &mut self,
        source: &str,
        read: impl Fn(&Dataset) -> Result<Option<Vec<(String, Vec<Sentence>)>>, TrainingSetError>,
    ) {
        let Some(files) = self.tasks.iter().find_map(|task| read(task).ok().flatten()) else {
            return self.unread.push(source.to_owned());
        };
        for (name, sentences) in files {
            let removal = self.provenance.removed.iter().find(|removal| removal.file == name);
            let is_withheld = self.settings.withheld.iter().any(|group| name.contains(group));
            if is_withheld || removal.is_some_and(|removal| removal.removed == removal.of) {
                continue;
            }
            // The provenance says how many sentences were left out, but not which. So many of those
            // that overlap a test text get the benefit of the doubt.
            let mut excused = removal.map_or(0, |removal| removal.removed);
            let overlaps = self.guard.overlapping(&Words::of_sentences(&sentences));
            for (sentence, overlaps) in sentences.into_iter().zip(overlaps) {
                if overlaps && excused > 0 {
                    excused -= 1;
                } else {
                    self.sentences.push(sentence);
                }
            }
        }
    }
}
