//! What the folder of a stored run holds: its own files, litter, and what does not belong there.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use crate::storage::{At, FileError, visible_files};

pub(super) const RECORD: &str = "submission.json";

/// The file of a parser's output, which only format 3 has.
pub(super) const PARSES: &str = "parses.json.gz";

/// Enough of a file to get past its opening comments.
const SNIFFED_BYTES: u64 = 1 << 16;

/// The file of a draw's predictions. Draws count from 0.
pub(super) fn labels_file(draw: usize) -> String {
    if draw == 0 { "predictions.tsv.gz".to_owned() } else { format!("draw-{:02}.tsv.gz", draw + 1) }
}

/// What file managers and editors leave in a folder unasked.
fn is_litter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "Thumbs.db" || name == "desktop.ini"
}

/// Whether a folder holds nothing but a run of this many draws, and litter.
pub(super) fn holds_only_a_run(folder: &Path, draws: usize) -> Result<bool, FileError> {
    for entry in fs::read_dir(folder).at(folder)? {
        let name = entry.at(folder)?.file_name();
        let is_own =
            name == RECORD || name == PARSES || (0..draws).any(|draw| name == *labels_file(draw));
        if !is_own && !is_litter(&name) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Copies a folder's litter to its replacement, since a hidden file may also be a user's own.
pub(super) fn carry_over_litter(from: &Path, to: &Path) -> Result<(), FileError> {
    let entries = WalkDir::new(from).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() > 1 || is_litter(entry.file_name())) {
        let entry = entry.at(from)?;
        let copy = to.join(entry.path().strip_prefix(from).expect("the walk starts there"));
        if entry.file_type().is_dir() {
            fs::create_dir(&copy).at(&copy)?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), &copy).at(&copy)?;
        }
    }
    Ok(())
}

/// The first file in or below a folder that a command would score as CoNLL-U.
pub(super) fn find_conllu(folder: &Path) -> Result<Option<PathBuf>, FileError> {
    Ok(visible_files(folder)?.into_iter().find(|file| looks_like_conllu(file)))
}

fn looks_like_conllu(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name.contains(".conll") || name.ends_with(".zip") {
        return true;
    }
    let Ok(opened) = File::open(file) else { return false };
    let reader: Box<dyn Read> =
        if name.ends_with(".gz") { Box::new(GzDecoder::new(opened)) } else { Box::new(opened) };
    let mut opening = Vec::new();
    // A damaged file is judged by as much as could be read.
    let _ = reader.take(SNIFFED_BYTES).read_to_end(&mut opening);
    // What remains of UTF-16 or of a byte-order mark then reads like plain UTF-8.
    opening.retain(|&byte| byte.is_ascii() && byte != 0);
    let opening = String::from_utf8_lossy(&opening);
    let first_word = opening.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first_word.is_some_and(|line| {
        line.starts_with(|c: char| c.is_ascii_digit()) && line.split_whitespace().count() >= 4
    })
}
