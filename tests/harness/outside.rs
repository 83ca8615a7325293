//! Systems from elsewhere: imported files and commands.

use crate::support::{Desk, Outcome, perfect_run, sample_text};

#[test]
fn an_import_scores_as_its_files_do_and_holds_no_path() {
    let desk = Desk::new();
    let retokenised = sample_text("catullus")
        .replace("3\tamo\tamo\tVERB", "3\ta\ta\tX\n4\tmo\tmo\tX")
        .replace("\tADV", "\tRB");
    desk.write("private/mine/a", retokenised + &sample_text("john"));
    desk.on_sample("import private/mine --name mine").succeeds().says(&["Nepos is missing"]);
    let [files, stored] = ["private/mine", "mine"]
        .map(|system| desk.on_sample(&format!("score {system} --format csv")).succeeds());
    assert_eq!(
        files
            .prints(&["lemma,sample-verse,Catullus,40,41", "pos,sample-verse,Catullus,36,41"])
            .stdout,
        stored.stdout
    );
    let record = desk.read("submissions/sample/mine/submission.json");
    assert!(record.contains("\"modality\": \"open\"") && !record.contains("private"));
    desk.on_sample("export mine --out out").succeeds();
}

#[test]
fn an_import_replaces_only_an_import_and_only_when_asked() {
    let desk = Desk::new();
    desk.write("a", perfect_run()).write("b", perfect_run().replace("VERB", "AUX"));
    desk.on_sample("import a --name mine").succeeds();
    desk.on_sample("import a --name mine --modality closed").succeeds();
    desk.on_sample("import b --name mine").fails_saying(&["--replace"]);
    desk.on_sample("import b --name mine --replace").succeeds();
    desk.on_sample("reproduce lookup").succeeds();
    desk.on_sample("import a --name lookup --replace").fails_saying(&["stored run of a recipe"]);
    desk.on_sample("import a --name ../mine").fails_saying(&["cannot name a submission"]);
}

fn reproduce(desk: &Desk, arguments: &str, timeout: u32) -> Outcome {
    desk.write("tool/mine.toml", format!("format = 1\narchitecture = 'command'\n[command]\narguments = {arguments}\ntimeout = {timeout}"));
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    Outcome::of(
        command
            .env("PATH", "/usr/bin:/bin")
            .args("reproduce tool/mine.toml --manifest sample --format csv".split(' ')),
    )
}

#[test]
fn a_command_labels_blind_text_and_is_never_run_by_scoring() {
    for arguments in [
        r#"["sh", "tag.sh", "$(touch pwned); x"]"#,
        r#"["sh", "-c", "sh tag.sh 'x' < $0 > $1; echo noise", "{input}", "{output}"]"#,
    ] {
        let desk = Desk::new();
        desk.write(
            "tool/tag.sh",
            "echo \"$1\" >> runs\ntee -a seen | sed 's/\t_\t_\t/\t_\tVERB\t/'",
        );
        reproduce(&desk, arguments, 60).succeeds().prints(&["pos,mine,", ",39.02,"]);
        assert!(!desk.read("tool/seen").contains("NOUN") && !desk.path("tool/pwned").exists());
        let record: serde_json::Value =
            serde_json::from_str(&desk.read("submissions/sample/mine/submission.json")).unwrap();
        let step = &record["provenance"]["steps"][0];
        assert!(step["seconds"].is_f64() && step["peak_bytes"].as_u64().unwrap() > 100_000);

        for command in ["score mine", "compare", "errors mine", "table", "report --out page.html"] {
            desk.on_sample(command).succeeds();
        }
        assert_eq!(desk.read("tool/runs").lines().count(), 3);
        reproduce(&desk, arguments, 60).succeeds();
        assert_eq!(desk.read("tool/runs").lines().count(), 6, "a command's result is not reused");
    }
}

#[test]
fn a_command_that_misbehaves_stores_nothing() {
    for (arguments, timeout, phrases) in [
        (r#"["sh", "-c", "sleep 600 & wait"]"#, 1, &["more than 1 s"][..]),
        (r#"["sh", "-c", "echo no model >&2; exit 3"]"#, 60, &["exit status: 3", "no model"]),
        (r#"["sed", "s/uerbum/verbum/"]"#, 60, &["first difference", "the output of sed:6"]),
        (r#"["true"]"#, 60, &["nothing was found"]),
        (r#"["cat"]"#, 60, &["without any label"]),
        (r#"["no such program"]"#, 60, &["cannot run"]),
        ("[]", 60, &["is empty"]),
    ] {
        let desk = Desk::new();
        reproduce(&desk, arguments, timeout).fails_saying(phrases);
        assert!(!desk.path("submissions/sample/mine").exists());
    }
}

#[test]
fn a_command_gets_the_seed() {
    let desk = Desk::new();
    let arguments = r#"["sh", "-c", "echo $0 > seed; sed 's/\t_\t_\t/\t_\tX\t/'", "s{seed}"]"#;
    desk.write("mine.toml", format!("format = 1\narchitecture = 'command'\ncommand = {{ arguments = {arguments}, timeout = 60 }}"));
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    command
        .env("PATH", "/usr/bin:/bin")
        .args("reproduce mine.toml --manifest sample --seed 7".split(' '));
    Outcome::of(&mut command).succeeds();
    assert_eq!(desk.read("seed"), "s7\n");
}

#[test]
fn a_command_and_its_children_end_with_the_harness() {
    let desk = Desk::new();
    let arguments = r#"["sh", "-c", "(sleep 1; touch survived) & kill -TERM $PPID; wait"]"#;
    assert_eq!(reproduce(&desk, arguments, 60).code, None);
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(!desk.path("tool/survived").exists());
}

#[test]
fn another_tagset_is_imported_with_its_lemmas() {
    let desk = Desk::new();
    let retagged = |line: &str| match Vec::from_iter(line.split('\t'))[..] {
        [id, form, lemma, tag, ..] => format!("{id}\t{form}\t{lemma}\t{}-\n", &tag[..1]),
        _ => format!("{line}\n"),
    };
    desk.write("run", perfect_run().lines().map(retagged).collect::<String>());
    desk.on_sample("import run --name mine").succeeds().says(&["another tagset"]);
    desk.on_sample("score mine --format csv")
        .prints(&["Catullus,41,41,100.00", "pos,sample-verse,mean,,,\n"]);
}
