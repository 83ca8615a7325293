//! Finds the files that a user means by a list of files and folders.

use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::storage::{At, FileError, is_stdin, walk_visible};

/// Files and folders that Windows and macOS leave among a user's own without hiding them by a dot.
const SYSTEM_FILES: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

/// A file to tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    /// Its path, which starts with the argument that led to it. `-` is stdin.
    pub path: PathBuf,
    /// Its path within the folder that the user named, or its file name if the user named the file.
    pub relative: PathBuf,
    /// Its size in bytes. None for a stream, such as stdin or a pipe.
    pub size: Option<u64>,
}

/// The files that `arguments` name, in their order. A folder stands for all files in and below it,
/// sorted by name, except hidden ones, those in `out_folder`, and one that stdout is redirected to.
///
/// A path that cannot be read gives an error in its place, so that the others can still be tagged.
pub fn find_inputs(
    arguments: &[PathBuf],
    out_folder: Option<&Path>,
) -> Vec<Result<InputFile, FileError>> {
    let mut inputs = Vec::new();
    for argument in arguments {
        if is_stdin(argument) {
            inputs.push(Ok(InputFile { path: "-".into(), relative: "-".into(), size: None }));
        } else if argument.is_dir() {
            inputs.extend(files_in(argument, out_folder));
        } else {
            let name = argument.file_name().unwrap_or_default();
            inputs.push(input_file(argument, Path::new(name)));
        }
    }
    inputs
}

fn files_in(folder: &Path, out_folder: Option<&Path>) -> Vec<Result<InputFile, FileError>> {
    let is_left_out = |path: &Path| {
        let is_system_file = SYSTEM_FILES.iter().any(|name| path.ends_with(name));
        // Otherwise a second run would tag the outputs of the first.
        let is_out_folder = |out| same_file::is_same_file(path, out).unwrap_or(false);
        is_system_file
            || receives_output(path)
            || (path.is_dir() && out_folder.is_some_and(is_out_folder))
    };
    let found = walk_visible(folder, is_left_out).map(|path| {
        let path = path?;
        input_file(&path, path.strip_prefix(folder).expect("the walk stays in its folder"))
    });
    let mut files = Vec::from_iter(found);
    if files.is_empty() {
        files.push(Err(io::Error::other("this folder holds no files to tag")).at(folder));
    }
    files
}

/// Whether stdout or stderr goes to this file, as after `tag . > all.conllu`. Tagging it would read
/// each sentence again as soon as it is written, and never end.
fn receives_output(path: &Path) -> bool {
    // Opening a pipe could block.
    let Some(file) = path.is_file().then(|| Handle::from_path(path).ok()).flatten() else {
        return false;
    };
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|stream| stream == file)
}

fn input_file(path: &Path, relative: &Path) -> Result<InputFile, FileError> {
    let metadata = path.metadata().at(path)?;
    if receives_output(path) {
        let message = "the output is redirected to this input; send it to another file";
        return Err(io::Error::other(message)).at(path);
    }
    let size = metadata.is_file().then_some(metadata.len());
    Ok(InputFile { path: path.to_owned(), relative: relative.to_owned(), size })
}
