//! Visits the files in an inbox, which nobody vouches for.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::storage::{
    At, FileError, Input, archive_stem, for_each_unpacked, is_litter, with_slashes,
};

/// What a file arrived in: its outermost archive, or else the folder or file at the top of the inbox.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Delivery {
    /// Its path within the inbox.
    pub(super) path: String,
}

impl Delivery {
    /// Its own name, less an archive's extension. That is often the name of the team.
    pub(super) fn stem(&self) -> &str {
        let name = file_name(&self.path);
        archive_stem(name).unwrap_or(name)
    }

    /// Whether its name has the team's as a word, as `alpha_final.zip` has `Alpha`.
    pub(super) fn is_named_after(&self, team: &str) -> bool {
        let stem = self.stem().to_lowercase();
        let team = team.to_lowercase();
        stem.match_indices(&team).any(|(at, _)| {
            !stem[..at].ends_with(char::is_alphanumeric)
                && !stem[at + team.len()..].starts_with(char::is_alphanumeric)
        })
    }
}

/// A file of a delivery.
pub(super) struct Arrival<'a> {
    pub(super) delivery: Delivery,
    /// Its path within the inbox, through any archives. The path of the inbox itself is left out,
    /// because teams get to read their problems.
    pub(super) path: String,
    /// Its bytes, or why it cannot be read.
    pub(super) contents: io::Result<Input<'a>>,
}

/// The last part of a path. Old Windows tools write backslashes into archives.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Calls `visit` with each file of each delivery, in the order of their names. It fails only if the
/// inbox itself cannot be listed.
pub(super) fn for_each_arrival(
    inbox: &Path,
    mut visit: impl FnMut(Arrival<'_>),
) -> Result<(), FileError> {
    let mut entries = Vec::new();
    for entry in inbox.read_dir().at(inbox)? {
        entries.push(entry.at(inbox)?.path());
    }
    entries.retain(|path| !is_litter(&path.file_name().unwrap_or_default().to_string_lossy()));
    entries.sort();
    for entry in entries {
        for_each_arrival_in(&entry, inbox, &mut visit);
    }
    Ok(())
}

/// Calls `report` with each file of one folder, archive or file. Their paths start from `base`.
///
/// `entry` itself may be a link, since the organiser made it. A link within it came from a team and
/// is not followed: it could lead to the gold, or to any file that a problem would then quote.
pub(super) fn for_each_arrival_in(entry: &Path, base: &Path, mut report: impl FnMut(Arrival<'_>)) {
    let relative =
        |path: &Path| with_slashes(path.strip_prefix(base).unwrap_or(path)).display().to_string();
    let top = Delivery { path: relative(entry) };
    // A delivery without any file must show in the status table like any other.
    let mut is_empty = true;
    let mut visit = |arrival: Arrival<'_>| {
        is_empty = false;
        report(arrival);
    };
    let is_visible =
        |found: &DirEntry| found.depth() == 0 || !is_litter(&found.file_name().to_string_lossy());
    for found in WalkDir::new(entry).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = relative(error.path().unwrap_or(entry));
                let kind = error.io_error().map_or(io::ErrorKind::Other, io::Error::kind);
                visit(Arrival { delivery: top.clone(), path, contents: Err(kind.into()) });
                continue;
            }
        };
        let path = relative(found.path());
        let is_followed = found.depth() == 0 || !found.path_is_symlink();
        if is_followed && found.path().is_file() {
            let is_archive = archive_stem(&path).is_some();
            let delivery = if is_archive { Delivery { path: path.clone() } } else { top.clone() };
            for_each_unpacked(found.path(), &path, |path, contents| {
                visit(Arrival { delivery: delivery.clone(), path: path.to_owned(), contents });
            });
        } else if !(is_followed && found.path().is_dir()) {
            let cause = io::Error::other("this is a link or a special file; send the file itself");
            visit(Arrival { delivery: top.clone(), path, contents: Err(cause) });
        }
    }
    if is_empty {
        let cause = io::Error::other("it holds no file; send it again");
        report(Arrival { path: top.path.clone(), delivery: top, contents: Err(cause) });
    }
}
