//! Takes a source's files out of its `.tar.gz`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::checksums::stays_inside;
use super::{Checksums, FetchError, Source};
use crate::storage::{At, Bounded, FileError, MAX_SOURCE_FILE_BYTES, with_slashes};

/// The most that an archive may hold, unpacked. LASLA's, the largest of the built-in task, has 385 MB.
const MAX_UNPACKED_BYTES: u64 = 8 << 30;

/// Copies the listed regular files into `folder`. Links are never created or followed. Messages call
/// the archive `origin`.
pub(super) fn unpack(
    archive: &Path,
    origin: &str,
    source: &Source,
    checksums: &Checksums,
    folder: &Path,
) -> Result<(), FetchError> {
    let damaged = |cause| FetchError::BadArchive { origin: origin.to_owned(), cause };
    let too_large = |limit| FetchError::TooLarge { origin: origin.to_owned(), limit };
    let unpacked = MultiGzDecoder::new(File::open(archive).at(archive)?);
    let mut archive = tar::Archive::new(Bounded::new(unpacked, MAX_UNPACKED_BYTES));
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let member = entry.path().map_err(damaged)?.into_owned();
        if !stays_inside(&member) {
            return Err(FetchError::Escapes { origin: origin.to_owned(), member });
        }
        // The header tells the size, so nothing is unpacked in vain.
        if entry.raw_file_position().saturating_add(entry.size()) > MAX_UNPACKED_BYTES {
            return Err(too_large(MAX_UNPACKED_BYTES));
        }
        let below_top: PathBuf = member.iter().skip_while(|part| *part == ".").skip(1).collect();
        let within = below_top.strip_prefix(&source.within).ok().map(with_slashes);
        if let Some(file) = within.as_deref().and_then(Path::to_str)
            && checksums.get(file).is_some()
            && entry.header().entry_type().is_file()
        {
            if entry.size() > MAX_SOURCE_FILE_BYTES {
                return Err(too_large(MAX_SOURCE_FILE_BYTES));
            }
            // Reading and writing are kept apart, so that a full disk is not blamed on the archive.
            let mut contents = Vec::new();
            entry.read_to_end(&mut contents).map_err(damaged)?;
            if (contents.len() as u64) < entry.size() {
                return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
            }
            let path = make_room(folder, file)?;
            fs::write(&path, contents).at(&path)?;
        }
    }
    Ok(())
}

/// The path of a file below `folder`, whose parents now exist.
pub(super) fn make_room(folder: &Path, file: &str) -> Result<PathBuf, FileError> {
    let path = folder.join(file);
    fs::create_dir_all(path.parent().unwrap_or(folder)).at(&path)?;
    Ok(path)
}
