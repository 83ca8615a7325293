//! What `export`, `export-model` and `fetch` hand out, and what they leave alone.

use std::fs;

use evalatin::corpus::{Document, Task};
use evalatin::onnx::{ModelFile, SHIPPED};

use crate::support::{Desk, Outcome, perfect_run, repository_file};

#[test]
fn an_export_that_runs_out_of_room_leaves_nothing_in_the_way() {
    let desk = Desk::new();
    desk.write("run", perfect_run()).on_sample("import run --name mine").succeeds();
    // A limit on a file's size fails a write part-way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" export mine --out out --manifest sample";
    Outcome::of(desk.command("/bin/sh").args(["-c", script, env!("CARGO_BIN_EXE_evalatin")]))
        .fails_saying(&["File too large"]);
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 0);
    desk.on_sample("export mine --out out").succeeds();
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 6);
    assert_eq!(fs::read_dir(desk.path("submissions/sample")).unwrap().count(), 1);
}

#[test]
fn a_model_is_replaced_only_by_its_like_or_when_asked() {
    let desk = Desk::new();
    desk.write("full.onnx", SHIPPED.unwrap()).write("notes", "mine");
    let export = |arguments| desk.on_sample(&format!("export-model {arguments}"));
    export("joint-small --quick --out full.onnx").fails_saying(&["full.onnx", "--replace"]);
    export("joint-small --replace --out notes").fails_saying(&["is not a model"]);
    export("joint-small --out absent/new.onnx").fails_saying(&["cannot write into"]);
    assert!(!desk.path("cache/steps").exists());
    // With the flag, the command gets as far as the recipe.
    export("lookup --replace --out full.onnx").fails_saying(&["cannot be exported"]);
    export("joint-shipped --out full.onnx").succeeds();
}

#[test]
fn blind_files_have_no_labels_whatever_the_manifest_gives() {
    let desk = Desk::new();
    let manifest = "format = 1\nname = 'mine'\ntitle = 'Mine'\nannotated = 'here'\ntraining = []\n\
        sources.here = { credit = 'Us', licence = 'CC0', from.folder = '.' }\n\
        [[splits]]\nname = 'all'\ntitle = 'All'\n\
        texts = [{ name = 'a', gold = 'gold' }, { name = 'b', gold = 'gold', blind = 'gold' }]";
    desk.write("manifest.toml", manifest).write("gold", perfect_run());
    let gold = Document::open(&desk.path("gold")).unwrap().0;
    let paths = desk.run("fetch --blind --manifest .").succeeds().stdout;
    assert_eq!(paths.lines().count(), 2);
    for path in paths.lines() {
        let blind = Document::open(&desk.path(path)).unwrap().0;
        assert_eq!(blind.blind(), gold.blind());
        assert!(!Task::ALL.iter().any(|&task| blind.has_labels(task)));
    }
    let built_in = desk.on_sample("fetch").succeeds().stdout;
    assert_eq!(built_in.lines().map(|path| desk.read(path)).collect::<String>(), perfect_run());
}

#[test]
fn a_model_over_the_limit_is_refused_unread() {
    let desk = Desk::new();
    fs::File::create(desk.path("huge.onnx")).unwrap().set_len((1 << 30) + 1).unwrap();
    desk.write("mine.toml", "format = 1\narchitecture = 'onnx'\nonnx.model = 'huge.onnx'");
    desk.on_sample("reproduce mine.toml").fails_saying(&["huge.onnx", "limit of 1024 MiB"]);
}

#[test]
fn the_version_gives_the_licence_that_the_built_in_model_states() {
    let stated = ModelFile::shipped().unwrap().card.licence.unwrap().replace(' ', "-");
    assert!(repository_file("models/Cargo.toml").contains(&format!("license = \"{stated}\"")));
    Desk::new().run("--version").prints(&["MIT OR Apache-2.0", &stated]);
}
