//! Writes a file for each input into the folder of `--out`, and replaces nothing that could be missed.
//!
//! Only an earlier output of the same input is replaced, and only if nobody has changed it since:
//! users correct labels by hand. A file's contents cannot show that, so the cache keeps a receipt
//! for each output. Without its receipt, a file is left alone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::out_names::{Location, output_names};
use super::{InputFile, TagFormat};
use crate::storage::{At, Cache, Destination, Digest, FileError, check_writable};

/// What a file must be for an output to replace it, in the words of an error message.
const REPLACEABLE: &str = "an unchanged earlier output of the same input";

/// The file that one input's result goes to.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// The absolute path of its input.
    input: PathBuf,
    /// Whether `path` is itself one of the inputs.
    is_an_input: bool,
    receipts: Arc<Receipts>,
}

/// The receipts of one folder's outputs. Each is the digest of an input's path and its output's bytes.
#[derive(Debug)]
struct Receipts {
    /// The file in the cache that lists them, one a line.
    list: PathBuf,
    /// Those that the list had when this run started.
    earlier: HashSet<Digest>,
}

/// Makes `folder` if need be, and gives each input its output there. An input that has already
/// come, as when a file is named beside its folder, gets none.
pub fn plan_outputs(
    folder: &Path,
    inputs: &[&InputFile],
    format: TagFormat,
    cache: &Cache,
) -> Result<Vec<Option<OutputFile>>, FileError> {
    check_writable(folder)?;
    fs::create_dir_all(folder).at(folder)?;
    let receipts = Arc::new(Receipts::of(folder, cache)?);

    let mut seen = HashSet::new();
    let mut is_new = Vec::new();
    let mut locations = Vec::new();
    for input in inputs {
        let absolute = absolute_path(input)?;
        let is_first_mention = seen.insert(absolute.clone());
        is_new.push(is_first_mention);
        if is_first_mention {
            locations.push(Location { relative: &input.relative, absolute });
        }
    }
    // Links are followed, so that no spelling of a path lets an output replace an input.
    let input_targets: HashSet<_> =
        inputs.iter().filter_map(|input| input.path.canonicalize().ok()).collect();
    let names = output_names(&locations, format.extension());
    let mut outputs = names.into_iter().zip(locations).map(|(name, location)| {
        let path = folder.join(name);
        let is_an_input = path.canonicalize().is_ok_and(|path| input_targets.contains(&path));
        OutputFile { path, input: location.absolute, is_an_input, receipts: Arc::clone(&receipts) }
    });
    Ok(is_new.into_iter().map(|is_new| if is_new { outputs.next() } else { None }).collect())
}

/// An input's path without `..`. Links among the files keep their own names.
fn absolute_path(input: &InputFile) -> Result<PathBuf, FileError> {
    let path = path::absolute(&input.path).at(&input.path)?;
    let depth = input.relative.components().count();
    let named_folder = path.ancestors().nth(depth).unwrap_or(&path);
    Ok(named_folder.canonicalize().at(&input.path)?.join(&input.relative))
}

impl OutputFile {
    /// Where it goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if a file is there that must not be replaced. This spares tagging its input in vain.
    pub(super) fn check(&self) -> Result<(), FileError> {
        if self.path.exists() { self.claim().map(drop) } else { Ok(()) }
    }

    /// A hidden file to write the result into. It is deleted unless it is handed to `publish`.
    pub(super) fn stage(&self) -> Result<BufWriter<NamedTempFile>, FileError> {
        let folder = self.path.parent().expect("an output lies in its folder");
        fs::create_dir_all(folder).at(folder)?;
        Ok(BufWriter::new(self.claim()?.stage()?))
    }

    /// Moves the whole result into place.
    pub(super) fn publish(&self, staged: BufWriter<NamedTempFile>) -> Result<(), FileError> {
        let staged = staged.into_inner().map_err(io::IntoInnerError::into_error).at(&self.path)?;
        // The receipt comes first, so that a killed run leaves no output without one.
        self.receipts.add(&self.receipt(staged.path()).at(&self.path)?);
        self.claim()?.publish(staged)
    }

    fn claim(&self) -> Result<Destination<'_>, FileError> {
        if self.is_an_input {
            let message = "this is an input, and would be overwritten; give --out another folder";
            return Err(io::Error::other(message)).at(&self.path);
        }
        Destination::claim(&self.path, REPLACEABLE, |path| self.has_receipt(path))
    }

    fn has_receipt(&self, file: &Path) -> bool {
        self.receipt(file).is_ok_and(|receipt| self.receipts.earlier.contains(&receipt))
    }

    fn receipt(&self, file: &Path) -> io::Result<Digest> {
        let contents = Digest::of_file(file)?.to_string();
        Ok(Digest::of([contents.as_bytes(), self.input.as_os_str().as_encoded_bytes()].concat()))
    }
}

impl Receipts {
    fn of(folder: &Path, cache: &Cache) -> Result<Self, FileError> {
        let folder = folder.canonicalize().at(folder)?;
        let name = Digest::of(folder.as_os_str().as_encoded_bytes());
        let list = cache.tag_receipts().join(name.short());
        let lines = fs::read_to_string(&list).unwrap_or_default();
        let earlier = lines.lines().filter_map(|line| line.parse().ok()).collect();
        Ok(Self { list, earlier })
    }

    fn add(&self, receipt: &Digest) {
        let append = || {
            fs::create_dir_all(self.list.parent().expect("the list lies in the cache"))?;
            let mut list = File::options().create(true).append(true).open(&self.list)?;
            // One write, so that the lines of two runs do not mix.
            list.write_all(format!("{receipt}\n").as_bytes())
        };
        if !self.earlier.contains(receipt) {
            // A read-only cache must not stop the tagging. A later run then leaves this output alone.
            let _: io::Result<()> = append();
        }
    }
}
