//! Several files under one name: a folder, a zip or a tar archive. [`for_each_input`] visits them.

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::limit::too_large;
use super::{At, FileError, Input, MAX_INPUT_BYTES, is_stdin, open_input, visible_files};

/// The most entries of an archive. A submission to EvaLatin has 18 files.
pub const MAX_ARCHIVE_ENTRIES: usize = 10_000;

/// A tar header has its mark at this offset (POSIX's ustar format).
const TAR_MARK_AT: usize = 257;
const TAR_MARK: &[u8] = b"ustar";

/// Whether bytes start as a zip does, with a member or, if it is empty, with its end record.
pub fn starts_as_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Whether an input was named itself, or found among others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The user named this very file.
    Alone,
    /// It lies in a folder or an archive, where a README or a log may lie too.
    InBundle,
}

/// Calls `visit` with each visible file of a folder, a zip or a tar archive, or else with the one
/// input that `path` names. An archive's files may hold [`MAX_INPUT_BYTES`] together.
pub fn for_each_input<E: From<FileError>>(
    path: &Path,
    mut visit: impl FnMut(Input<'_>, Found) -> Result<(), E>,
) -> Result<(), E> {
    if !is_stdin(path) && path.is_dir() {
        let files = visible_files(path)?;
        return files.iter().try_for_each(|file| visit(open_input(file)?, Found::InBundle));
    }
    let mut input = open_input(path)?;
    let name = input.name().to_owned();
    let start = input.peek(TAR_MARK_AT + TAR_MARK.len()).at(&name)?;
    let mut members = Members { archive: &name, entries: 0, left: MAX_INPUT_BYTES };
    if starts_as_zip(&start) {
        // A zip lists its members at its end, and a pipe cannot seek.
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).at(&name)?;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged).at(&name)?;
        for index in 0..zip.len() {
            let file = zip.by_index(index).map_err(damaged).at(&name)?;
            let member = file.name().map_err(damaged).at(&name)?.into_owned();
            if members.admit(&member, file.size())? && file.is_file() {
                visit(members.open(&member, file)?, Found::InBundle)?;
            }
        }
    } else if start.get(TAR_MARK_AT..) == Some(TAR_MARK) && start.contains(&0) {
        for entry in tar::Archive::new(input).entries().at(&name)? {
            let entry = entry.map_err(damaged).at(&name)?;
            let member = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if members.admit(&member, entry.size())? && entry.header().entry_type().is_file() {
                visit(members.open(&member, entry)?, Found::InBundle)?;
            }
        }
    } else {
        visit(input, Found::Alone)?;
    }
    Ok(())
}

/// Keeps an archive's members within the limits.
struct Members<'a> {
    archive: &'a str,
    entries: usize,
    /// How many more bytes they may hold.
    left: u64,
}

impl Members<'_> {
    /// Counts an entry, and tells whether it is visible. macOS packs a `__MACOSX` folder of metadata.
    fn admit(&mut self, member: &str, size: u64) -> Result<bool, FileError> {
        self.entries += 1;
        if self.entries > MAX_ARCHIVE_ENTRIES {
            let message = format!(
                "the archive is over the limit of {MAX_ARCHIVE_ENTRIES} entries; pack only the files to read"
            );
            return Err(io::Error::other(message)).at(self.archive);
        }
        if size > self.left {
            return Err(too_large(MAX_INPUT_BYTES)).at(self.archive);
        }
        // Old Windows tools write backslashes.
        let mut parts = member.split(['/', '\\']).filter(|part| !matches!(*part, "." | ".."));
        Ok(!parts.any(|part| part.starts_with('.') || part == "__MACOSX"))
    }

    /// Unpacks a member whole, since only then is its true size known and its checksum checked.
    fn open(&mut self, member: &str, reader: impl Read) -> Result<Input<'static>, FileError> {
        let name = format!("{}/{member}", self.archive);
        let mut bytes = Vec::new();
        let input = Input::new(&name, reader, 0, u64::MAX).map_err(damaged).at(&name)?;
        input.take(self.left + 1).read_to_end(&mut bytes).map_err(damaged).at(&name)?;
        let left = self.left.checked_sub(bytes.len() as u64);
        self.left = left.ok_or_else(|| too_large(MAX_INPUT_BYTES)).at(self.archive)?;
        Ok(Input::of_bytes(name, bytes))
    }
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!(
        "the archive cannot be read ({}); pack it again, with no password, or name the unpacked folder",
        cause.to_string()
    ))
}
