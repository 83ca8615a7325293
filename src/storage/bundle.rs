//! Several files under one name: a folder, a zip or a tar archive. [`for_each_input`] visits them.

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::limit::too_large;
use super::{At, FileError, Input, MAX_INPUT_BYTES, is_stdin, open_input, visible_files};

/// The most entries of an archive. A submission to EvaLatin has 18 files.
pub const MAX_ARCHIVE_ENTRIES: usize = 10_000;

/// The most archives within each other. Organisers may pack a team's zip of its runs' zips once more.
const MAX_ARCHIVE_DEPTH: usize = 3;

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
    match Packing::of(&mut input)? {
        Some(packing) => {
            let mut allowance = Allowance::of(input.name());
            packing.for_each_member(input, &mut allowance, &mut |member, _| {
                visit(member, Found::InBundle)
            })
        }
        None => visit(input, Found::Alone),
    }
}

/// Calls `visit` with the name and the contents of a file, or if it is named as an archive is, of
/// each visible file in it and in the archives within it. Messages call the file `name`.
///
/// What cannot be read is handed to `visit` as an error. The limits of one archive hold for all the
/// nested ones together. Nothing is written to disk, so a member's path cannot lead anywhere.
pub fn for_each_unpacked(
    path: &Path,
    name: &str,
    mut visit: impl FnMut(&str, io::Result<Input<'_>>),
) {
    let unpacked = open_input(path)
        .and_then(|input| unpack(input.named(name), 0, &mut Allowance::of(name), &mut visit));
    if let Err(error) = unpacked {
        visit(name, Err(error.cause));
    }
}

/// `depth` is the number of archives around the input.
fn unpack(
    mut input: Input<'_>,
    depth: usize,
    allowance: &mut Allowance,
    visit: &mut dyn FnMut(&str, io::Result<Input<'_>>),
) -> Result<(), FileError> {
    let name = input.name().to_owned();
    // The name decides, because a report in .docx is a zip too.
    if archive_stem(&name).is_none() {
        visit(&name, Ok(input));
        return Ok(());
    }
    if depth == MAX_ARCHIVE_DEPTH {
        let message = format!(
            "archives are nested over the limit of {MAX_ARCHIVE_DEPTH} deep; pack the files in one archive"
        );
        return Err(io::Error::other(message)).at(name);
    }
    let packing = Packing::of(&mut input)?;
    let packing = packing.ok_or_else(|| damaged("it is no zip or tar archive")).at(&name)?;
    packing.for_each_member(input, allowance, &mut |member, allowance| {
        let member_name = member.name().to_owned();
        match unpack(member, depth + 1, allowance, visit) {
            Err(error) if !allowance.is_exceeded => visit(&member_name, Err(error.cause)),
            unpacked => return unpacked,
        }
        Ok(())
    })
}

/// A file's name without its extension, if that is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    [".zip", ".tar", ".tar.gz", ".tgz"].into_iter().find_map(|extension| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    })
}

/// Whether a file or folder with this name is hidden, or is the metadata that macOS packs.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// A kind of archive.
#[derive(Clone, Copy)]
enum Packing {
    Zip,
    Tar,
}

impl Packing {
    /// What kind of archive an input is by its first bytes, if it is one.
    fn of(input: &mut Input<'_>) -> Result<Option<Self>, FileError> {
        let start = input.peek(TAR_MARK_AT + TAR_MARK.len()).at(input.name())?;
        let is_tar = start.get(TAR_MARK_AT..) == Some(TAR_MARK) && start.contains(&0);
        Ok(if starts_as_zip(&start) { Some(Self::Zip) } else { is_tar.then_some(Self::Tar) })
    }

    /// Calls `visit` with each visible file of an archive, and with what is left of the allowance.
    fn for_each_member<E: From<FileError>>(
        self,
        mut archive: Input<'_>,
        allowance: &mut Allowance,
        visit: &mut dyn FnMut(Input<'static>, &mut Allowance) -> Result<(), E>,
    ) -> Result<(), E> {
        let name = archive.name().to_owned();
        match self {
            Self::Zip => {
                // A zip lists its members at its end, and a pipe cannot seek.
                let mut bytes = Vec::new();
                archive.read_to_end(&mut bytes).at(&name)?;
                let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged).at(&name)?;
                for index in 0..zip.len() {
                    let file = zip.by_index(index).map_err(damaged).at(&name)?;
                    let member = file.name().map_err(damaged).at(&name)?.into_owned();
                    if allowance.admit(&member, file.size())? && file.is_file() {
                        visit(allowance.open(format!("{name}/{member}"), file)?, allowance)?;
                    }
                }
            }
            Self::Tar => {
                for entry in tar::Archive::new(archive).entries().at(&name)? {
                    let entry = entry.map_err(damaged).at(&name)?;
                    let member = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                    let is_file = entry.header().entry_type().is_file();
                    if allowance.admit(&member, entry.size())? && is_file {
                        visit(allowance.open(format!("{name}/{member}"), entry)?, allowance)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Keeps an archive's members within the limits.
struct Allowance {
    /// The name of the outermost archive.
    archive: String,
    entries: usize,
    /// How many more bytes the members may hold.
    bytes_left: u64,
    /// Whether a limit was passed, after which nothing more is read.
    is_exceeded: bool,
}

impl Allowance {
    fn of(archive: &str) -> Self {
        let archive = archive.to_owned();
        Self { archive, entries: 0, bytes_left: MAX_INPUT_BYTES, is_exceeded: false }
    }

    /// Counts an entry, and tells whether it is visible.
    fn admit(&mut self, member: &str, size: u64) -> Result<bool, FileError> {
        self.entries += 1;
        if self.entries > MAX_ARCHIVE_ENTRIES {
            return self.refuse(io::Error::other(format!(
                "the archive is over the limit of {MAX_ARCHIVE_ENTRIES} entries; pack only the files to read"
            )));
        }
        if size > self.bytes_left {
            return self.refuse(too_large(MAX_INPUT_BYTES));
        }
        // Old Windows tools write backslashes.
        let mut parts = member.split(['/', '\\']).filter(|part| !matches!(*part, "." | ".."));
        Ok(!parts.any(is_litter))
    }

    /// Unpacks a member whole, since only then is its true size known and its checksum checked.
    fn open(&mut self, name: String, reader: impl Read) -> Result<Input<'static>, FileError> {
        let mut bytes = Vec::new();
        let input = Input::new(&name, reader, 0, u64::MAX).map_err(damaged).at(&name)?;
        let read = input.take(self.bytes_left + 1).read_to_end(&mut bytes);
        // A damaged member counts too, or nested archives could each unpack a huge one.
        match self.bytes_left.checked_sub(bytes.len() as u64) {
            Some(bytes_left) => self.bytes_left = bytes_left,
            None => return self.refuse(too_large(MAX_INPUT_BYTES)),
        }
        read.map_err(damaged).at(&name)?;
        Ok(Input::of_bytes(name, bytes))
    }

    fn refuse<T>(&mut self, cause: io::Error) -> Result<T, FileError> {
        self.is_exceeded = true;
        Err(cause).at(&self.archive)
    }
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!(
        "the archive cannot be read ({}); pack it again, with no password, or name the unpacked folder",
        cause.to_string()
    ))
}
