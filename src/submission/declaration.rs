//! What a user says of imported files, and whether that agrees with the files' names and with the
//! system's other seeds.

use std::collections::BTreeMap;
use std::path::Path;

use super::{FIRST_SEED, Modality, StoreError, Submission, check_name, split_seed, with_seed};
use crate::dataset::Manifest;

/// What a user says of the files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declaration<'a> {
    /// The system's name. It may have a `+seed=N`, as the stored name does.
    pub name: &'a str,
    /// The title of all its seeds in tables. Without one, that of an earlier import stays.
    pub title: Option<&'a str>,
    /// The seed of this run. Imports of one system under several seeds are pooled.
    pub seed: Option<u64>,
    /// What it was trained on. Without it, the files' names decide, then the system's earlier
    /// imports, and else it is open.
    pub modality: Option<Modality>,
}

/// A declaration that contradicts itself, the files, or what is stored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum DeclarationError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0} has a seed that is not one whole number; write it as in NAME+seed=2")]
    BadSeed(String),
    #[error("the name {name} has another seed than --seed {seed}; give only one of them")]
    TwoSeeds { name: String, seed: u64 },
    #[error(
        "{0} names a published or built-in system, whose title and citation tables would give to these files; choose another name"
    )]
    NamesAKnownSystem(String),
    #[error(
        "the name of {file} says that it is {named}, but --modality says {declared}; leave out the flag, or rename the files"
    )]
    AgainstFileName { file: String, named: Modality, declared: Modality },
    #[error(
        "this run is {modality}, but {sibling} is {other}, and a system's seeds share one modality; choose another name, or delete the other seeds' folders and import them again"
    )]
    AgainstSibling { modality: Modality, sibling: String, other: Modality },
}

impl Declaration<'_> {
    /// The name that the run is stored under.
    pub fn stored_name(&self) -> String {
        match self.system_and_seed() {
            (system, FIRST_SEED) => system,
            (system, seed) => with_seed(&system, seed),
        }
    }

    pub(super) fn system_and_seed(&self) -> (String, u64) {
        let (system, in_name) = split_seed(self.name);
        (system, self.seed.or(in_name).unwrap_or(FIRST_SEED))
    }

    /// The name without any `+` part. Tables look up a title and a citation by it.
    pub(super) fn base_name(&self) -> &str {
        self.name.split('+').next().unwrap_or(self.name)
    }

    /// Checks the name and the seed.
    pub(super) fn check(&self, manifest: &Manifest) -> Result<(), DeclarationError> {
        check_name(self.name)?;
        let (system, in_name) = split_seed(self.name);
        if system.contains("+seed=") {
            return Err(DeclarationError::BadSeed(self.name.to_owned()));
        }
        if let Some(seed) = self.seed.filter(|&seed| in_name.is_some_and(|other| other != seed)) {
            return Err(DeclarationError::TwoSeeds { name: self.name.to_owned(), seed });
        }
        // A user's own manifest may give a title to a system that is to be imported, or figures for
        // its claims. With both, it describes somebody's published system.
        let base = self.base_name();
        let is_taken =
            Manifest::BUILT_IN.contains(&&*manifest.name) || manifest.published_for(base).is_some();
        if is_taken && manifest.systems.contains_key(base) {
            return Err(DeclarationError::NamesAKnownSystem(base.to_owned()));
        }
        Ok(())
    }

    /// The run's modality. `earlier` is the import that it replaces, and `siblings` are the system's
    /// other seeds. `note` is told where a modality that was not declared comes from.
    pub(super) fn settle_modality<'a>(
        &self,
        files: impl Iterator<Item = &'a str>,
        earlier: Option<&Submission>,
        siblings: &[Submission],
        mut note: impl FnMut(String),
    ) -> Result<Modality, DeclarationError> {
        let named = BTreeMap::from_iter(files.filter_map(|file| Some((modality_of(file)?, file))));
        // One open file makes the whole run open, and `Open` sorts last.
        let named = named.into_iter().next_back();
        let modality = match (self.modality, named, siblings.first().or(earlier)) {
            (Some(declared), Some((named, file)), _) if declared != named => {
                let file = file.to_owned();
                return Err(DeclarationError::AgainstFileName { file, named, declared });
            }
            (Some(declared), ..) => declared,
            (None, Some((named, _)), _) => {
                note(format!("the run is {named}, as the names of its files say"));
                named
            }
            (None, None, Some(Submission { name, record, .. })) => {
                note(format!("the run is {}, as the stored {name} is", record.modality));
                record.modality
            }
            (None, None, None) => Modality::default(),
        };
        match siblings.iter().find(|sibling| sibling.record.modality != modality) {
            Some(Submission { name, record, .. }) => Err(DeclarationError::AgainstSibling {
                modality,
                sibling: with_seed(name, FIRST_SEED),
                other: record.modality,
            }),
            None => Ok(modality),
        }
    }
}

/// The modality in a file's name, which by the organisers' convention ends in `_closed.conllu` or
/// `_open.conllu`.
fn modality_of(file: &str) -> Option<Modality> {
    let name = Path::new(file).file_name()?.to_string_lossy().to_lowercase();
    let (_, last) = name.rsplit_once('_')?;
    let word = last.split('.').next()?;
    Modality::ALL.into_iter().find(|modality| modality.to_string() == word)
}
