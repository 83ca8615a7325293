//! What the name of a file says: whose run it is part of, and for which tasks.

use std::collections::BTreeMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::CampaignTask;
use super::inbox::{Delivery, file_name};
use crate::dataset::file_name::{modality, run_number};
use crate::dataset::{FileNamePattern, Manifest, Modality, NameField};

/// Tells one run of a campaign from the others. A field is `None` if file names do not have it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId {
    /// The team's name.
    pub team: String,
    /// The number that the team gave the run.
    pub number: Option<u32>,
    /// What the team says that it learnt from.
    pub modality: Option<Modality>,
}

impl RunId {
    /// The run's name in a ranking, such as `THIVLVC_2`. Each modality has its own ranking.
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("{}_{number}", self.team),
            None => self.team.clone(),
        }
    }

    /// The name with the modality, such as `UDPipe_1_closed`.
    pub fn full_name(&self) -> String {
        match self.modality {
            Some(modality) => format!("{}_{modality}", self.name()),
            None => self.name(),
        }
    }
}

/// Reads the file names of one campaign.
pub(super) struct Naming<'a> {
    manifest: &'a Manifest,
    /// What teams are likely to call the texts: their names, and those of their blind files.
    text_names: Vec<&'a str>,
}

impl<'a> Naming<'a> {
    pub(super) fn of(manifest: &'a Manifest) -> Self {
        let blind_files = manifest.texts().filter_map(|text| text.blind.as_deref());
        let stems = blind_files.filter_map(|file| Path::new(file).file_stem()?.to_str());
        let text_names = manifest.texts().map(|text| text.name.as_str()).chain(stems).collect();
        Self { manifest, text_names }
    }

    /// The run that a file is part of, and the word that its name has for the task. `None` if the
    /// name does not follow the pattern.
    pub(super) fn read(&self, path: &str, delivery: &Delivery) -> Option<(RunId, Option<String>)> {
        // macOS takes accented letters apart in file names.
        let name: String = file_name(path).nfc().collect();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        let stem: String = delivery.stem().nfc().collect();

        // The names of both texts and teams may hold the separator, as in `Tacitus_Agricola_my_team`.
        // So one of the two is fixed first, if it can be. Texts are later recognised by their words.
        let splits = Vec::from_iter(self.manifest.splits.iter().map(|split| split.name.as_str()));
        let known_team = (NameField::Team, vec![stem.as_str()]);
        let known_text = (NameField::Text, self.text_names.clone());
        let attempts = [
            BTreeMap::from([known_team]),
            BTreeMap::from([(NameField::Split, splits), known_text]),
            BTreeMap::new(),
        ];
        let pattern = self.pattern(path);
        let fields = attempts.iter().find_map(|allowed| pattern.read(name, allowed))?;
        let run = RunId {
            team: fields[&NameField::Team].to_owned(),
            number: fields.get(&NameField::Run).and_then(|field| run_number(field)),
            modality: fields.get(&NameField::Modality).and_then(|field| modality(field)),
        };
        Some((run, fields.get(&NameField::Task).map(|word| word.to_lowercase())))
    }

    /// The tasks that a file may count in, given the word in its name. The error is for the team.
    pub(super) fn tasks(&self, word: Option<&str>) -> Result<Vec<CampaignTask>, String> {
        let all = CampaignTask::all(&self.manifest.scoring);
        let Some(word) = word else { return Ok(all) };
        match all.iter().find(|task| task.is_called(word)) {
            Some(&task) => Ok(vec![task]),
            None => {
                let known = Vec::from_iter(all.iter().map(CampaignTask::to_string)).join(", ");
                Err(format!("the name says {word:?}, which is no task here; they are: {known}"))
            }
        }
    }

    /// The problem of a file whose name does not follow the pattern.
    pub(super) fn misnamed(&self, path: &str) -> String {
        let split = &self.manifest.splits[0];
        let example = self.pattern(path).fill(|field| match field {
            NameField::Task => self.likely_task(path).to_string(),
            NameField::Split => split.name.clone(),
            NameField::Text => split.texts[0].name.clone(),
            NameField::Team => "TEAM".to_owned(),
            NameField::Run => "1".to_owned(),
            NameField::Modality => Modality::Closed.to_string(),
        });
        format!("the name does not follow the pattern; name each file like {example}")
    }

    /// A treebank has both kinds of task, and EvaLatin has a pattern for each kind.
    fn pattern(&self, path: &str) -> FileNamePattern {
        self.manifest.file_name_pattern(self.likely_task(path) == CampaignTask::Parsing)
    }

    /// The task that a file's name starts with, or else the first.
    fn likely_task(&self, path: &str) -> CampaignTask {
        let all = CampaignTask::all(&self.manifest.scoring);
        let first_word = file_name(path).split('_').next().unwrap_or_default().to_lowercase();
        all.iter().copied().find(|task| task.is_called(&first_word)).unwrap_or(all[0])
    }
}
