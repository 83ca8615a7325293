//! `submission.json`: everything about a submission but its labels.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::Parses;
use crate::corpus::{BlindText, Task};
use crate::dataset::{Manifest, Modality, Removal, SharedText};
use crate::score::{ExtraWords, Scorecard, TextScores};
use crate::storage::{Digest, Formats};

/// What an imported submission has for a recipe.
pub(super) const IMPORTED: &str = "import";

/// A submission's counts, and how it came about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The version of the submission's format.
    pub format: Formats<3>,
    /// The name of the task's manifest.
    pub manifest: String,
    /// The digest of the gold files that the counts were taken against.
    pub gold: Digest,
    /// What the system was allowed to learn from.
    pub modality: Modality,
    /// The system whose published figures stand beside this one's.
    pub reproduces: Option<String>,
    /// The texts, in the order of the predictions files.
    pub texts: Vec<TextRecord>,
    /// The counts of each draw. The first draw is the submission's result; most systems have no other.
    pub draws: Vec<Scorecard>,
    /// The course of training.
    pub training: Training,
    /// What it takes to repeat the run.
    pub provenance: Provenance,
}

impl Record {
    /// The format of a submission: 3 if it has trees, and else 2 if its task has features.
    pub fn format_for(manifest: &Manifest, parses: &Parses) -> Formats<3> {
        if !parses.is_empty() {
            Formats::LAST
        } else if manifest.tasks.contains(&Task::Feats) {
            Formats::SECOND
        } else {
            Formats::FIRST
        }
    }

    /// The counts of the submission's result.
    pub fn scorecard(&self) -> &Scorecard {
        // The store refuses a record without draws.
        &self.draws[0]
    }

    /// The tasks whose labels it predicts.
    pub fn tasks(&self) -> Vec<Task> {
        Task::ALL.into_iter().filter(|&task| self.scorecard().attempts(task)).collect()
    }

    /// Whether its labels came from files, and not from a recipe.
    pub fn is_import(&self) -> bool {
        self.provenance.recipe == IMPORTED && self.provenance.steps.is_empty()
    }

    /// Whether it labels the text with this name. An imported submission may lack some.
    pub fn has_text(&self, name: &str) -> bool {
        self.texts.iter().any(|text| text.name == name)
    }

    /// How its tokenisation of a text differs, if that was recorded.
    pub fn extra_words(&self, text: &str) -> Option<&ExtraWords> {
        self.texts.iter().find(|other| other.name == text)?.extra_words.as_ref()
    }
}

/// A text that a submission labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRecord {
    /// Its name in the manifest.
    pub name: String,
    /// How many words it has.
    pub words: usize,
    /// The digest of its forms.
    pub forms: Digest,
    /// In a task that is scored by F1, how an outside system's tokenisation differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra_words: Option<ExtraWords>,
}

impl TextRecord {
    /// Describes a named text.
    pub fn of(name: &str, text: &BlindText, extra_words: Option<ExtraWords>) -> Self {
        Self {
            name: name.to_owned(),
            words: text.forms().count(),
            forms: text.digest(),
            extra_words,
        }
    }
}

/// The course of a training run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The learning curve. It is empty for a system that only counts.
    pub epochs: Vec<Epoch>,
    /// The epoch, from 1, whose weights were kept.
    pub best_epoch: Option<usize>,
    /// Whether patience ran out before the last allowed epoch.
    pub stopped_early: bool,
    /// The kept model's accuracy on the held-out sentences.
    pub validation: TextScores,
    /// Its accuracy on each group of withheld files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, TextScores>,
    /// In a system with a model for each task, the course of each. The system itself has no epochs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<Task, Training>,
}

impl Training {
    /// The training of a system with a model for each task.
    pub fn of_models(models: BTreeMap<Task, Self>) -> Self {
        let mut withheld = BTreeMap::<_, TextScores>::new();
        for (group, scores) in models.values().flat_map(|model| &model.withheld) {
            withheld.entry(group.clone()).or_default().extend(scores);
        }
        Self {
            withheld,
            stopped_early: models.values().any(|model| model.stopped_early),
            validation: models.values().flat_map(|model| model.validation.clone()).collect(),
            models,
            ..Self::default()
        }
    }

    /// The course of each model, with a name that starts with that of the system.
    pub fn by_model(&self, system: &str) -> Vec<(String, &Self)> {
        if self.models.is_empty() {
            return vec![(system.to_owned(), self)];
        }
        self.models.iter().map(|(task, model)| (format!("{system} ({task})"), model)).collect()
    }

    /// The wall-clock time of all epochs.
    pub fn seconds(&self) -> f64 {
        let own = self.epochs.iter().map(|epoch| epoch.seconds);
        own.chain(self.models.values().map(Self::seconds)).sum()
    }
}

/// One point of a learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// The mean loss of the epoch's batches.
    pub train_loss: f64,
    /// The loss on the held-out sentences after it.
    pub validation_loss: f64,
    /// The accuracy on the held-out sentences after it.
    pub validation: TextScores,
    /// Where it ran: `cpu` or `cuda:N`.
    pub device: String,
    /// Whether it multiplied matrices in bf16.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bf16: bool,
    /// Its wall-clock time.
    pub seconds: f64,
}

/// What it takes to repeat a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of the recipe.
    pub recipe: String,
    /// The recipe's `title`. An import has its title among the settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Every setting of the recipe, the seed among them, after overrides.
    pub settings: serde_json::Value,
    /// The digests of the training set and of each raw corpus that was used.
    pub data: BTreeMap<String, Digest>,
    /// The annotated inputs that lost sentences to the leak check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Removal>,
    /// Those that it could not check, since they hold lists of words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
    /// The test texts that the task's own training files overlap.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overlap: Vec<SharedText>,
    /// For an ensemble, the digest of each member's predictions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub members: BTreeMap<String, Digest>,
    /// What a reader of the scores must know, such as that an exported model has learnt a quotation
    /// from a test text. Every table repeats it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<String>,
    /// The steps that led to the predictions.
    pub steps: Vec<StepRecord>,
}

impl Provenance {
    /// That of a recipe that has not run yet.
    pub fn of(recipe: &str, settings: serde_json::Value) -> Self {
        Self { recipe: recipe.to_owned(), settings, ..Self::default() }
    }

    /// The title that its recipe or its import gave the system.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref().or(self.settings["title"].as_str())
    }

    /// The revision of the code that trained the model; 1 for a run that trained none.
    pub fn training_revision(&self) -> u32 {
        let training = self.steps.iter().find(|step| step.step == "training");
        training.and_then(|step| step.revision).unwrap_or(1)
    }

    /// The name of the schedule that trained the network, if there is one.
    pub fn schedule(&self) -> Option<&str> {
        self.settings["schedule"]["name"].as_str()
    }
}

/// How one step of a plan ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    /// What it made.
    pub step: String,
    /// The revision of its code, where that is not the first. Another revision gives another result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    /// The commit of the code that ran it, with `-dirty` if that had uncommitted changes.
    pub commit: String,
    /// Where it ran: `cpu` or `cuda:N`.
    pub device: String,
    /// Its wall-clock time on one thread, summed over resumptions.
    pub seconds: f64,
    /// For a corpus, its words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<usize>,
    /// For an outside command, its peak memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
}

impl StepRecord {
    /// That of a step that this process ran in so many seconds.
    pub fn of(step: &str, seconds: f64) -> Self {
        Self {
            step: step.to_owned(),
            commit: crate::COMMIT.to_owned(),
            device: "cpu".to_owned(),
            seconds: (seconds * 10.0).round() / 10.0,
            ..Self::default()
        }
    }
}
