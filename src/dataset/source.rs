//! A manifest's sources, and the paths and URLs of their files.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

/// In a file's path, all is escaped but the slashes and RFC 3986's unreserved characters.
const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A manifest's own URL keeps its escapes and its query. A download has no use for a fragment, so a
/// `#` is part of a name.
const IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'"').add(b'<').add(b'>').add(b'`');

/// A pinned set of files.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Who made the data.
    pub credit: String,
    /// The data's licence.
    pub licence: String,
    /// The page that a citation points to.
    pub homepage: Option<String>,
    /// What its BibTeX entry says. Without it, `credit` stands for the author.
    pub citation: Option<Citation>,
    /// Where the files come from.
    pub from: Origin,
    /// The `sha256sum` list of its files, beside the manifest. Only a folder can do without.
    pub checksums: Option<String>,
    /// Its archive's file name in `EVALATIN_MIRROR`.
    pub mirror: Option<String>,
    /// The folder of the repository that paths start from.
    #[serde(default)]
    pub within: String,
    /// Whether it is one of those that any manifest can name, whose `checksums` are built in.
    #[serde(skip)]
    pub(super) is_common: bool,
}

/// The fields of a source's BibTeX entry.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    /// Each author: a person as `Family, Given`, or without a comma an institution.
    pub authors: Vec<String>,
    /// The title of the data.
    pub title: String,
    /// The year of its release. A repository that has no releases has none.
    pub year: Option<u16>,
}

/// Where a source's files come from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The URL of a `.tar.gz` with one top folder.
    Archive(String),
    /// A URL under which each file has its own.
    Files(String),
    /// A folder, relative to the manifest, that is read in place.
    Folder(String),
}

impl Source {
    /// The git commit that its URL pins, if it does.
    pub fn commit(&self) -> Option<&str> {
        let (Origin::Archive(url) | Origin::Files(url)) = &self.from else { return None };
        url.split('/').find(|part| part.len() == 40 && part.bytes().all(|c| c.is_ascii_hexdigit()))
    }

    /// The path of one of the source's files, given that of the repository's top.
    pub(super) fn inside(&self, top: &str, file: &str) -> String {
        let parts = [top, &self.within, file].map(|part| part.trim_end_matches('/'));
        parts.into_iter().filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
    }

    /// The URL of one of the source's files, given that of the repository's top.
    pub(super) fn url_of(&self, top: &str, file: &str) -> String {
        let path = self.inside("", file);
        format!("{}/{}", escaped(top.trim_end_matches('/')), utf8_percent_encode(&path, IN_PATH))
    }
}

/// A URL from a manifest, as a request needs it.
pub(super) fn escaped(url: &str) -> String {
    utf8_percent_encode(url, IN_URL).to_string()
}

/// Cuts a path such as `training.zip/a.conllu` into the source's file, and the member of that zip.
pub(super) fn split_member(path: &str) -> (&str, Option<&str>) {
    match path.find(".zip/").map(|at| path.split_at(at + ".zip".len())) {
        Some((archive, member)) => (archive, Some(&member[1..])),
        None => (path, None),
    }
}
