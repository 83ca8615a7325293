//! Records the commit for provenance, and rebuilds when a built-in folder changes.

use std::path::Path;
use std::process::Command;

/// What decides a run's result, beside the recipe that its provenance holds.
const CODE: [&str; 7] =
    ["src", "systems", "gold", "models", "build.rs", "Cargo.toml", "Cargo.lock"];

fn main() {
    let head_log = git(&["rev-parse", "--git-path", "logs/HEAD"]);
    let watched =
        CODE.into_iter().chain(["recipes", "sample", "submissions"]).chain(head_log.as_deref());
    for path in watched.filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let changes = git(&[&["status", "--porcelain", "--"], &CODE[..]].concat());
    let commit = match (git(&["rev-parse", "HEAD"]), changes.as_deref()) {
        (Some(commit), Some("")) => commit,
        (Some(commit), _) => format!("{commit}-dirty"),
        (None, _) => "unknown".to_owned(),
    };
    println!("cargo::rustc-env=EVALATIN_COMMIT={commit}");
}

fn git(arguments: &[&str]) -> Option<String> {
    // Without this, an unpacked copy inside another repository would claim that one's commit.
    Path::new(".git").exists().then_some(())?;
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
