//! The list of a source's files, with their digests.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::str::FromStr;

use crate::storage::Digest;

/// The files of a source and their digests, parsed from the output of `sha256sum`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checksums(BTreeMap<String, Digest>);

impl Checksums {
    /// The digest of one file.
    pub fn get(&self, file: &str) -> Option<&Digest> {
        self.0.get(file)
    }

    /// The files, sorted by path.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files and their digests, sorted by path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Digest)> {
        self.files().zip(self.0.values())
    }

    /// One digest for all the files.
    pub fn digest(&self) -> Digest {
        Digest::of_json(&self.0)
    }
}

impl FromStr for Checksums {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let entry = |line: &str| {
            let (digest, file) = line.split_once(' ').ok_or("expected a digest and a path")?;
            let file = file.trim_start_matches([' ', '*']).trim_start_matches("./");
            if !stays_inside(Path::new(file)) {
                return Err(format!("the path {file:?} leads out of its folder"));
            }
            Ok((file.to_owned(), digest.parse()?))
        };
        (1..)
            .zip(list.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| entry(line).map_err(|cause| format!("line {number}: {cause}")))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// Whether joining a folder with this path gives a place in that folder.
pub(super) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
