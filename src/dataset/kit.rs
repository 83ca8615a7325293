//! Writes the kit that participants get: a task without its gold.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use toml::{Table, Value, toml};

use super::built_in::FILE;
use super::other_corpora::file_name;
use super::{DataError, Dataset};
use crate::storage::{At, Destination};

impl Dataset {
    /// Writes the training files, the blind test texts and a manifest into a new or empty folder.
    ///
    /// The manifest is made anew, and not edited from the organisers' own. So it has none of their
    /// comments, paths, URLs or checksums, any of which could lead to the gold.
    pub fn write_kit(&self, folder: &Path) -> Result<(), DataError> {
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            let refusal = "this folder is not empty, and all of it would go to the participants; name a new one";
            return Ok(Err(io::Error::other(refusal)).at(folder)?);
        }
        let mut files = BTreeMap::new();
        let training = self.add_training(&mut files)?;
        let splits = self.add_blind_texts(&mut files)?;
        files.insert(FILE.to_owned(), self.kit_manifest(training, splits).to_string().into_bytes());

        let mut destinations = Vec::new();
        for name in files.keys() {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).at(folder)?;
            destinations.push(Destination::claim(&path, "empty", |_| false)?);
        }
        let contents = files.values().map(Vec::as_slice);
        Ok(Destination::write_all(&Vec::from_iter(destinations.iter().zip(contents)))?)
    }

    /// Adds the training files as they are, and returns the manifest's entries for them.
    fn add_training(&self, files: &mut BTreeMap<String, Vec<u8>>) -> Result<Vec<Table>, DataError> {
        let source = self.source(&self.manifest.annotated)?;
        let mut entries = Vec::new();
        for (index, original) in self.manifest.training.iter().enumerate() {
            let name = file_name(original.file.as_ref());
            let mut file = format!("training/{name}");
            if files.contains_key(&file) {
                file = format!("training/{index}/{name}");
            }
            files.insert(file.clone(), source.read(&original.file)?.into_owned());
            let mut entry = toml! { file = file };
            if !original.errata.is_empty() {
                entry.insert("errata".into(), value(&original.errata));
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    /// Adds the test texts as systems get them, and returns the manifest's splits.
    fn add_blind_texts(
        &self,
        files: &mut BTreeMap<String, Vec<u8>>,
    ) -> Result<Vec<Table>, DataError> {
        let mut splits = Vec::new();
        for split in &self.manifest.splits {
            let mut texts = Vec::new();
            for text in &split.texts {
                let path = self.blind_path(text)?;
                let blind = format!("test/{}.conllu", text.name);
                files.insert(blind.clone(), fs::read(&path).at(&path)?);
                texts.push(toml! { name = (value(&text.name)) blind = blind });
            }
            splits.push(
                toml! { name = (value(&split.name)) title = (value(&split.title)) texts = texts },
            );
        }
        Ok(splits)
    }

    fn kit_manifest(&self, training: Vec<Table>, splits: Vec<Table>) -> Table {
        let manifest = &self.manifest;
        let source = &manifest.sources[&manifest.annotated];
        toml! {
            format = 1
            name = (value(&manifest.name))
            title = (value(&manifest.title))
            tasks = (value(&manifest.tasks))
            parsing = (value(&manifest.parsing))
            conventions = (value(&manifest.conventions))
            campaign = (value(&manifest.campaign.clone().unwrap_or_default()))
            annotated = "kit"
            training = training
            splits = splits

            [scoring]
            features = (value(&manifest.scoring.features))
            skipped_forms = (value(&manifest.scoring.skipped_forms))
            metric = (value(&manifest.scoring.formula))
            broken_trees = (value(&manifest.scoring.broken_trees))

            [sources.kit]
            credit = (value(&source.credit))
            licence = (value(&source.licence))
            from = { folder = "." }
        }
    }
}

fn value(part: &impl serde::Serialize) -> Value {
    Value::try_from(part).expect("it was read from TOML")
}
