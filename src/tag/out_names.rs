//! Names the output of each input within the folder of `--out`, so that no two get the same name.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// The extensions that the output's replaces. Any other may be part of a title, as in `caes.gall`.
const REPLACED_EXTENSIONS: [&str; 10] =
    ["conllu", "conllup", "htm", "html", "tei", "tess", "tesserae", "txt", "xhtml", "xml"];

/// Where an input lies.
pub(super) struct Location<'a> {
    /// Its path within the folder that the user named, or else its file name.
    pub(super) relative: &'a Path,
    /// Its path from the root of the file system. No two inputs have the same.
    pub(super) absolute: PathBuf,
}

/// The path of each input's output, relative to the folder. `aeneid.xml` gives `aeneid.conllu`.
///
/// Inputs that differ only in their extensions keep those, as in `aeneid.xml.conllu`. If two have
/// the same name in different folders, all outputs get the folders that tell the inputs apart.
pub(super) fn output_names(inputs: &[Location], extension: &str) -> Vec<PathBuf> {
    let distinct = HashSet::<_>::from_iter(inputs.iter().map(|input| input.relative));
    let paths: Vec<PathBuf> = if distinct.len() == inputs.len() {
        inputs.iter().map(|input| input.relative.to_owned()).collect()
    } else {
        let shared = shared_folders(inputs);
        let below_shared = |input: &Location| {
            input.absolute.components().skip(shared).filter_map(as_plain_name).collect()
        };
        inputs.iter().map(below_shared).collect()
    };
    let short_name = |path: &PathBuf| without_extension(path).with_added_extension(extension);
    let mut names = Vec::from_iter(paths.iter().map(short_name));
    // The long name of one input can equal the short name of another, so this may take several
    // rounds. It ends because the long names are all different.
    loop {
        let mut uses = HashMap::<PathBuf, usize>::new();
        names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        if uses.len() == names.len() {
            return names;
        }
        for (name, path) in names.iter_mut().zip(&paths) {
            if uses[name] > 1 {
                *name = path.with_added_extension(extension);
            }
        }
    }
}

/// How many folders, counted from the root, all inputs have in common.
fn shared_folders(inputs: &[Location]) -> usize {
    fn folders<'a>(input: &'a Location) -> impl Iterator<Item = Component<'a>> {
        input.absolute.parent().into_iter().flat_map(Path::components)
    }
    let shared_with_first =
        |input| folders(input).zip(folders(&inputs[0])).take_while(|(a, b)| a == b).count();
    inputs.iter().map(shared_with_first).min().unwrap_or(0)
}

/// On Windows, inputs on two drives have no folder in common. A drive's letter then becomes a
/// folder's name, since joining an absolute path would put the output beside its input.
fn as_plain_name(part: Component) -> Option<OsString> {
    match part {
        Component::Normal(name) => Some(name.to_owned()),
        Component::Prefix(drive) => {
            let drive = drive.as_os_str().to_string_lossy();
            Some(drive.replace(|letter: char| !letter.is_alphanumeric(), "").into())
        }
        Component::RootDir | Component::CurDir | Component::ParentDir => None,
    }
}

fn without_extension(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for extensions in [&["gz"][..], &REPLACED_EXTENSIONS] {
        let own = path.extension().unwrap_or_default();
        if extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)) {
            path.set_extension("");
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::with_slashes;

    /// Each input is the folder that the user named and a path in it, with a colon between them.
    fn names(inputs: &str) -> String {
        let location = |input| {
            let (folder, relative) = str::rsplit_once(input, ':').unwrap();
            Location { relative: Path::new(relative), absolute: Path::new(folder).join(relative) }
        };
        let names = output_names(&Vec::from_iter(inputs.split(' ').map(location)), "csv");
        Vec::from_iter(names.iter().map(|name| with_slashes(name).display().to_string())).join(" ")
    }

    #[test]
    fn an_output_is_named_after_its_input() {
        assert_eq!(
            names("/a:one.XML /b:poets/two.tess.gz /b:caes.gall /b:README"),
            "one.csv poets/two.csv caes.gall.csv README.csv"
        );
    }

    #[test]
    fn no_two_inputs_share_an_output() {
        assert_eq!(names("/a:x.txt /a:x.xml /a:y.xml"), "x.txt.csv x.xml.csv y.csv");
        assert_eq!(names("/a:x.txt /a:x /a:x.txt.xml"), "x.txt.csv x.csv x.txt.xml.csv");
        assert_eq!(names("/t/a:x.txt /t/b/c:x.txt /t:y.txt"), "a/x.csv b/c/x.csv y.csv");
    }

    #[cfg(windows)]
    #[test]
    fn outputs_of_two_drives_stay_in_the_folder() {
        assert_eq!(names(r"\\?\C:\a:x.txt \\?\D:\a:x.txt"), "C/a/x.csv D/a/x.csv");
    }
}
