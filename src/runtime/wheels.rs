//! Installs Python wheels for the native libraries in them.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use super::RuntimeError;
use crate::progress::Progress;
use crate::storage::{Lock, publish_folder, staging_folder};

/// On Windows, `python3` is often only a link that opens the Microsoft Store.
pub(super) const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Only the wheels' native libraries are used, so pip is asked for the wheels of one fixed Python
/// version that has them all, whichever version runs pip.
const ANY_PYTHON: [&str; 4] =
    ["--python-version=3.12", "--implementation=cp", "--abi=cp312", "--ignore-requires-python"];

/// Has pip fill `folder`, unless `find` finds the library there. `name` is what messages call it.
pub(super) fn install<T>(
    name: &str,
    folder: &Path,
    pip_arguments: &[&str],
    progress: &Progress,
    find: impl Fn() -> Option<T>,
) -> Result<T, RuntimeError> {
    let _lock = Lock::acquire(folder, || {
        progress.say(format!("waiting for another run that is installing {name}"))
    })?;
    if let Some(found) = find() {
        return Ok(found);
    }
    progress.say(format!("installing {name} into {}", folder.display()));
    let failed = |cause: String| RuntimeError::Pip { name: name.to_owned(), cause };
    let staged = staging_folder(folder)?;
    let mut pip = Command::new(PYTHON);
    // A user's settings for where packages go do not concern this folder. Those for the index do.
    pip.env("PIP_REQUIRE_VIRTUALENV", "false").env("PIP_REQUIRE_VENV", "false");
    pip.args(["-m", "pip", "install", "--no-user", "--prefix="]).args(ANY_PYTHON);
    // pip first installs into a temporary folder, so the root must be that of its drive.
    pip.arg("--root").arg(env::temp_dir().ancestors().last().unwrap_or(Path::new("/")));
    pip.args(["--only-binary=:all:", "--no-compile", "--target"]);
    // Our stdout is kept for the library's path.
    let status = pip
        .arg(staged.path())
        .args(pip_arguments)
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status();
    match status.map_err(|cause| failed(cause.to_string()))? {
        status if status.success() => publish_folder(staged, folder)?,
        status => return Err(failed(status.to_string())),
    }
    find().ok_or_else(|| failed("the wheel lacks the library".into()))
}
