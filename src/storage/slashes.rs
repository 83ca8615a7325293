//! Writes a relative path in the same way on every system.

use std::path::{Path, PathBuf};

/// The path with `/` between its parts, which is how lists of files and stored records spell it.
/// Windows reads that spelling too, while other systems take a backslash as part of a name.
pub fn with_slashes(relative: &Path) -> PathBuf {
    if cfg!(windows) {
        relative.to_string_lossy().replace('\\', "/").into()
    } else {
        relative.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_path_are_joined_by_slashes() {
        let joined = PathBuf::from_iter(["..", "output", "run.conllu"]);
        assert_eq!(with_slashes(&joined).as_os_str(), "../output/run.conllu");
    }
}
