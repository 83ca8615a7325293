//! Finds out whether a model that was trained elsewhere has learnt the texts that it is to be scored on.

use std::path::Path;

use serde::Deserialize;

use super::system::annotated_forms;
use crate::architecture::Planner;
use crate::corpus::{BlindText, Document, Sentence};
use crate::dataset::guard::{Fingerprint, Guard, SAME_WORK, TestVocabulary, Words};
use crate::dataset::{DataSettings, Dataset, Manifest, SharedText, TrainingSetError, other_files};
use crate::onnx::{Card, ModelFile};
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

/// What a reader of a model's scores must be told.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    pub(super) cautions: Vec<String>,
    /// The overlap of the task's own training files, if it explains some of what the model knows.
    pub(super) overlap: Option<Vec<SharedText>>,
}

/// Refuses a model that has learnt a test text. The words that the task's own training files share
/// with the text do not count, since any system of the task may learn those.
///
/// Paths in the model's recipe are tried from `folder`.
pub(super) fn check(
    file: &ModelFile,
    documents: &[(&str, Document)],
    planner: &mut Planner,
    folder: &Path,
) -> Result<Findings, Learnt> {
    let texts: Vec<_> =
        documents.iter().map(|(name, text)| (*name, Words::of_document(text))).collect();
    let mut findings = Findings::default();
    let is_whole = |fingerprint: &Fingerprint| fingerprint.accounts_for(own_words(&file.card));
    let fingerprint = file.fingerprint.clone().filter(is_whole).unwrap_or_else(|| {
        let mut sources = Sources::new(&file.card.provenance, planner.dataset, &texts);
        sources.read(folder);
        findings.cautions.extend(sources.unread.iter().map(|source| {
            format!("the model may have learnt a test text from {source}, which could not be read")
        }));
        // The model's own vocabulary is a list, which tells even where the sources are gone.
        let forms = annotated_forms(file).into_iter().flatten().map(|form| vec![form]);
        Fingerprint::of(&Words::of(
            BlindText::of(&sources.sentences).sentences.into_iter().chain(forms),
        ))
    });

    let vocabulary = TestVocabulary::of(documents);
    let mut known = known_words(&fingerprint, &texts, &vocabulary);
    let tally = |words: &[bool]| Accuracy::from_iter(words.iter().copied());
    let is_learnt = |known: Accuracy| known.percent() > 100.0 * SAME_WORK;
    let is_notable = |known: Accuracy| is_learnt(known) || known.correct > FORMULA_WORDS;
    // Training files that cannot be read, or that hold a whole test text, excuse nothing.
    if known.iter().any(|words| is_notable(tally(words)))
        && let Ok(own) = planner.own_documents()
    {
        let own_words = own.words();
        let in_own = known_words(&Fingerprint::of(&own_words), &texts, &vocabulary);
        let mut guard = Guard::default();
        guard.protect(&own_words);
        for (((_, words), known), in_own) in texts.iter().zip(&mut known).zip(in_own) {
            // The model's blocks may be cut at other places than those of this fingerprint.
            let in_passages = guard.search(words).covered;
            for (word, known) in known.iter_mut().enumerate() {
                *known &= !in_own[word] && !in_passages[word];
            }
        }
        findings.overlap = Some(own.overlap.clone());
    }
    for ((name, _), known) in texts.iter().zip(&known) {
        let known = tally(known);
        if is_learnt(known) {
            return Err(Learnt { text: name.to_string(), known });
        } else if is_notable(known) {
            let Accuracy { correct, total } = known;
            findings.cautions.push(format!(
                "the model has learnt about {correct} of the {total} words of {name}"
            ));
        }
    }
    Ok(findings)
}

/// For each word of each text, whether a fingerprint has it in a passage, or in a list that was
/// drawn from that text.
fn known_words(
    fingerprint: &Fingerprint,
    texts: &[(&str, Words)],
    vocabulary: &TestVocabulary,
) -> Vec<Vec<bool>> {
    let lists = fingerprint.vocabularies();
    let sources = lists.each_ref().map(|list| vocabulary.sources_of(list));
    let of_text = |(name, words): &(&str, Words)| {
        let mut known = fingerprint.search(words);
        for (list, _) in lists.iter().zip(&sources).filter(|(_, sources)| sources.contains(name)) {
            known.iter_mut().zip(words.found_in(list)).for_each(|(known, listed)| *known |= listed);
        }
        known
    };
    texts.iter().map(of_text).collect()
}

/// About how many words of its own task a model has learnt, by the share that it was validated on.
fn own_words(card: &Card) -> f64 {
    let settings = DataSettings::deserialize(&card.provenance.settings["data"]).unwrap_or_default();
    let validated = card.training.validation.values().map(|accuracy| accuracy.total).max();
    validated.map_or(0.0, |words| words as f64 / settings.validation.get())
}

/// The annotated text of a model whose file has no whole fingerprint, from the sources that it names.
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
