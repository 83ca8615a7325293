//! The generated blocks of the docs. The tests that need the task's data share this file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

const PAGES: [&str; 2] = ["README.md", "REPRODUCE.md"];
const START: &str = "<!-- evalatin ";
const END: &str = "<!-- end -->";

/// Whether a block's command reads the task's data.
pub fn needs_data(arguments: &str) -> bool {
    !arguments.starts_with("table")
}

/// Checks that each chosen `<!-- evalatin ARGUMENTS -->` is followed by what `run` prints for them.
#[track_caller]
pub fn assert_blocks_current(is_chosen: impl Fn(&str) -> bool, run: impl Fn(&str) -> String) {
    for name in PAGES {
        let page = fs::read_to_string(in_repository(name)).unwrap();
        let mut blocks = page.split(START);
        let mut new = blocks.next().unwrap().to_owned();
        let mut chosen = 0;
        for block in blocks {
            let (arguments, _) = block.split_once(" -->").unwrap();
            let (_, prose) = block.split_once(END).unwrap();
            if is_chosen(arguments) {
                let table = run(&format!("{arguments} --format markdown"));
                new += &format!("{START}{arguments} -->\n{table}{END}{prose}");
                chosen += 1;
            } else {
                new += &format!("{START}{block}");
            }
        }
        assert!(chosen > 0, "{name} has lost its tables");
        assert_current(name, &new);
    }
}

/// Checks a file of the repository. With `UPDATE_TABLES` set, it is written first.
#[track_caller]
pub fn assert_current(name: &str, contents: &str) {
    let path = in_repository(name);
    if env::var_os("UPDATE_TABLES").is_some() {
        fs::write(&path, contents).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == contents,
        "{name} is out of date; run `make tables`"
    );
}

/// Has `bash` run a page's `sh` blocks in order, and looks for each line of its `text` blocks in
/// their output.
#[track_caller]
pub fn run_walkthrough(name: &str, mut bash: Command) {
    let page = fs::read_to_string(in_repository(name)).unwrap();
    let blocks = |kind: &str| {
        let all = page.split("```").skip(1).step_by(2);
        all.filter_map(|block| block.strip_prefix(kind)).collect::<String>()
    };
    let programs = Path::new(env!("CARGO_BIN_EXE_evalatin")).parent().unwrap().to_owned();
    let system_path = env::var_os("PATH").unwrap();
    let path = env::join_paths(iter::once(programs).chain(env::split_paths(&system_path))).unwrap();
    let output = bash.args(["-euc", &blocks("sh\n")]).env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let stdout = String::from_utf8(output.stdout).unwrap();
    let shown = blocks("text\n");
    assert!(shown.lines().count() > 10, "{name} shows too little of:\n{stdout}");
    for line in shown.lines() {
        assert!(stdout.lines().any(|printed| printed == line), "{line:?} is not in:\n{stdout}");
    }
}

fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
