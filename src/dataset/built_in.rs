//! The manifests that are built in, and what they share.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Deserializer};

use super::{Manifest, RawCorpus, Source, SystemEntry};
use crate::storage::Folder;
use crate::text::RawFormat;

static GOLD: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/gold");
static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample");

/// What a folder calls its manifest.
pub(super) const FILE: &str = "manifest.toml";

impl Manifest {
    /// The name of the EvaLatin 2020 manifest.
    pub const EVALATIN_2020: &str = "evalatin-2020";
    /// The name of the built-in sample's manifest.
    pub const SAMPLE: &str = "sample";
    /// The names of all built-in manifests.
    pub const BUILT_IN: [&str; 7] = [
        Self::EVALATIN_2020,
        "evalatin-2022",
        "evalatin-2024",
        "evalatin-2026",
        "ud-latin-perseus",
        "ud-latin-udante",
        Self::SAMPLE,
    ];
}

/// The folder and the file of the built-in manifest with this name.
pub(super) fn locate(name: &str) -> Option<(Folder, String)> {
    match name {
        Manifest::EVALATIN_2020 => Some((home(), FILE.to_owned())),
        Manifest::SAMPLE => Some((Folder::BuiltIn(&SAMPLE), FILE.to_owned())),
        _ => Manifest::BUILT_IN.contains(&name).then(|| (home(), format!("{name}.toml"))),
    }
}

/// The folder of the shared sources' lists of files.
pub(super) fn home() -> Folder {
    Folder::BuiltIn(&GOLD)
}

/// `gold/common.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Common {
    /// Any manifest can name these.
    pub(super) sources: BTreeMap<String, Source>,
    /// The formats of those that are raw text.
    raw: BTreeMap<String, RawFormat>,
    /// For the manifests beside the file.
    pub(super) systems: BTreeMap<String, SystemEntry>,
}

impl Common {
    pub(super) fn read() -> Self {
        toml::from_str(include_str!("../../gold/common.toml")).expect("every test reads it")
    }
}

/// Reads a manifest's `raw`, in which a built-in corpus needs only its name.
pub(super) fn raw_corpora<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<RawCorpus>, D::Error> {
    let formats = Common::read().raw;
    let corpus = |entry| match entry {
        toml::Value::String(source) => match formats.get(&source) {
            Some(&format) => Ok(RawCorpus { source, format }),
            None => Err(format!(
                "no built-in raw corpus is called {source:?}; name one of {}, or give a `source` and a `format`",
                Vec::from_iter(formats.keys().map(String::as_str)).join(", ")
            )),
        },
        table => RawCorpus::deserialize(table).map_err(|error| error.to_string()),
    };
    let corpora = Vec::deserialize(list)?.into_iter().map(corpus);
    corpora.collect::<Result<_, _>>().map_err(serde::de::Error::custom)
}
