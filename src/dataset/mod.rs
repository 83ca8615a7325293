//! A shared task: its manifest, its published figures, and getting its data.

mod built_in;
mod campaign_rules;
mod catalogue;
mod checksums;
mod conversion;
mod data_settings;
mod download;
mod fetch;
pub(crate) mod file_name;
mod files;
pub mod guard;
mod handout;
mod kit;
mod manifest;
mod metrics;
mod modality;
mod other_corpora;
mod own_training;
mod published;
mod retry;
mod scoring;
mod screening;
mod source;
mod training_set;
mod treebank;
mod unpack;
mod validation;

pub use campaign_rules::CampaignRules;
pub use catalogue::{SystemEntry, Work};
pub use checksums::Checksums;
pub use data_settings::{DataSettings, Fraction};
pub use download::DownloadError;
pub use fetch::{FetchError, Fetcher};
pub use file_name::{FileNamePattern, NameField, NameFields};
pub use files::{DataError, Dataset, SourceFiles};
pub use manifest::{Erratum, Manifest, ManifestError, RawCorpus, Split, Text, TrainingFile};
pub use metrics::{MetricChoice, MetricChoiceError};
pub use modality::Modality;
pub use other_corpora::TrainingSetError;
pub use own_training::{GuardedDocuments, SharedText};
pub use published::{Coordinates, Paper, PaperColumn, PaperRow, PaperTable, Published};
pub use retry::Patience;
pub use scoring::{BrokenTrees, Scoring};
pub use screening::Removal;
pub use source::{Citation, Origin, Source};
pub use training_set::TrainingSet;
pub use validation::VALIDATION;

pub(crate) use other_corpora::other_files;

/// Whether a name can serve as a file name on any platform, and so cannot lead out of a folder.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.len() <= 200
        && name.chars().all(|c| c.is_alphanumeric() || "-_.+=".contains(c))
}
