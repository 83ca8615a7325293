//! `evalatin rank` and the participants' kit, on the sample's texts.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Desk, gzip, perfect_run, relabelled, sample_text, tar, zip};

/// A task in the folder `task` with the sample's texts, and these lines under `[campaign]`.
fn campaign(rules: &str) -> Desk {
    let desk = Desk::new();
    for text in ["john", "nepos", "catullus", "prose"] {
        desk.write(&format!("task/data/{text}.conllu"), sample_text(text));
    }
    let manifest = r#"
        format = 1
        name = "mine"
        title = "My campaign"
        annotated = "texts"
        training = [{ file = "prose.conllu" }]
        sources.texts = { credit = "Us", licence = "CC0", from.folder = "data" }

        [[splits]]
        name = "prose"
        title = "Prose"
        texts = [{ name = "St_John", gold = "john.conllu" }, { name = "Nepos", gold = "nepos.conllu" }]

        [[splits]]
        name = "verse"
        title = "Verse"
        texts = [{ name = "Catullus", gold = "catullus.conllu" }]
    "#;
    desk.write("task/manifest.toml", format!("{manifest}\n[campaign]\n{rules}"));
    desk
}

/// One file holds a whole run.
const SHORT_NAMES: &str = "file_name = '{team}_{run}.conllu'\n";

/// A text in which the lemma and the tag of every `nth` word are wrong.
fn spoilt(text: &str, nth: usize) -> Vec<u8> {
    let mut words = 0;
    let spoil = |columns: &mut [String]| {
        words += 1;
        if words % nth == 0 {
            columns[2] = "erratum".into();
            columns[3] = "SYM".into();
        }
    };
    relabelled(text, spoil).into()
}

fn run(nth: usize) -> Vec<u8> {
    spoilt(&perfect_run(), nth)
}

/// Some columns of one of `rank`'s tables, with a line for each row.
#[track_caller]
fn rows(desk: &Desk, table: &str, columns: &str) -> Vec<String> {
    let printed = desk.run(&format!("rank inbox --manifest task --format json --only {table}"));
    let tables: Value = printed.succeeds().stdout.parse().unwrap();
    let show = |cell: &Value| cell.as_str().map_or(cell.to_string(), String::from);
    let line =
        |row: &Value| Vec::from_iter(columns.split(' ').map(|key| show(&row[key]))).join(" ");
    tables[0]["rows"].as_array().into_iter().flatten().map(line).collect()
}

#[test]
fn the_names_of_2020_give_team_run_modality_and_task() {
    let desk = campaign("");
    let mut members = Vec::new();
    for (text, name) in [("john", "prose_St_John"), ("nepos", "prose_Nepos")] {
        let gold = sample_text(text);
        members.push((format!("lemma_{name}_my_team_1_closed.conllu"), spoilt(&gold, 2)));
        // The lemmas in this file are better, but it is sent for its tags.
        members.push((format!("POS_{name}_My_Team_01_CLOSED.conllu"), spoilt(&gold, 5)));
        members.push((format!("pos_{name}_my_team_1_open.conllu.gz"), gzip(spoilt(&gold, 3))));
    }
    desk.write("inbox/final.zip", zip(&members));
    assert_eq!(
        rows(&desk, "ranking", "task split modality name score"),
        [
            "lemma prose closed my_team_1 50.41",
            "pos prose closed my_team_1 81.34",
            "pos prose open my_team_1 67.43"
        ]
    );
    assert_eq!(
        rows(&desk, "status", "tasks status errors"),
        ["lemma pos ranked 0", "pos ranked 0"]
    );
}

#[test]
fn an_exported_run_is_ranked_with_the_figures_of_score() {
    let desk = campaign("");
    desk.run("reproduce lookup --manifest task").succeeds();
    desk.run("export lookup --manifest task --out inbox --team ours").succeeds();
    let scores = desk.run("score lookup --manifest task --format csv").succeeds().stdout;
    let means = scores.lines().filter_map(|line| line.split_once(",mean,,,"));
    let means = Vec::from_iter(means.map(|(_, mean)| mean.parse::<f64>().unwrap()));
    let ranked = rows(&desk, "ranking", "score");
    assert_eq!(Vec::from_iter(ranked.iter().map(|it| it.parse::<f64>().unwrap())), means);
    assert_eq!(means.len(), 4);
}

#[test]
fn equal_scores_share_a_rank_and_close_ones_a_letter() {
    let desk = campaign(&format!("{SHORT_NAMES}metrics = ['pos']"));
    for (name, nth) in [("a_1", 20), ("a_2", 20), ("b_1", 15), ("c_1", 2)] {
        desk.write(&format!("inbox/{name}.conllu"), run(nth));
    }
    desk.write("theirs/all.conllu", run(17));
    let ranking = rows(&desk, "ranking --baseline theirs", "split rank name groups");
    assert_eq!(ranking.len(), 10);
    assert_eq!(
        ranking[..5],
        [
            "prose 1 a_1 a",
            "prose 1 a_2 a",
            "prose null theirs (baseline) a",
            "prose 3 b_1 a",
            "prose 4 c_1 b"
        ]
    );
    assert!(rows(&desk, "copies", "name").is_empty(), "a team may send the same labels twice");
}

#[test]
fn a_missing_or_broken_text_costs_only_its_split() {
    let desk = campaign("file_name = '{text}_{team}.conllu'\nmetrics = ['pos']");
    for team in ["broken", "short"] {
        desk.write(
            &format!("inbox/{team}/Catullus_{team}.conllu"),
            spoilt(&sample_text("catullus"), 3),
        );
        desk.write(&format!("inbox/{team}/Nepos_{team}.conllu"), spoilt(&sample_text("nepos"), 3));
    }
    desk.write("inbox/broken/St_John_broken.conllu", sample_text("john").replace('\t', " "));
    desk.write("inbox/Catullus_poet.conllu", spoilt(&sample_text("catullus"), 4));
    assert_eq!(
        rows(&desk, "status", "team status"),
        ["broken partly ranked", "poet ranked", "short partly ranked"]
    );
    assert_eq!(rows(&desk, "ranking", "split name"), ["verse poet", "verse broken", "verse short"]);
}

/// The sample's texts as trees in which each word hangs on the one before it, or on the first.
fn parse(is_flat: bool) -> String {
    relabelled(&perfect_run(), |columns| {
        let previous = columns[0].parse::<usize>().unwrap() - 1;
        columns[6] = if is_flat { previous.min(1) } else { previous }.to_string();
        columns[7] = if previous == 0 { "root" } else { "nmod" }.into();
    })
}

#[test]
fn on_a_treebank_parsers_and_taggers_have_the_names_of_their_years() {
    let desk = Desk::new();
    desk.write("task/la_mine-ud-test.conllu", parse(false));
    let cycle = parse(true).replacen("\t1\tnmod", "\t2\tnmod", 1);
    desk.write("inbox/parsing_test_flat_1.conllu", parse(true));
    desk.write("inbox/parsing_test_leak_1.conllu", parse(false));
    desk.write("inbox/parsing_test_llm_1.conllu", &cycle);
    desk.write("inbox/pos_test_test_tagger_1_open.conllu", spoilt(&cycle, 4));
    assert_eq!(
        rows(&desk, "status", "team tasks status"),
        ["flat parsing ranked", "leak parsing ranked", "llm  not ranked", "tagger pos ranked"]
    );
    assert_eq!(rows(&desk, "copies", "name equals"), ["leak_1 the gold"]);
    assert_eq!(
        rows(&desk, "ranking --metric pos,las --allow-broken-trees", "task modality rank name"),
        ["pos open 1 tagger_1", "las null 1 leak_1", "las null 2 flat_1", "las null 3 llm_1"]
    );
    desk.run("rank inbox --manifest task --only ranking").says(&["errors keep some"]);

    desk.run("kit --manifest task --out kit").succeeds();
    assert!(!desk.read("kit/test/la_mine-ud-test.conllu").contains("nmod"));
    desk.run("validate inbox/parsing_test_flat_1.conllu --manifest kit").succeeds();
    desk.run("validate inbox/parsing_test_llm_1.conllu --manifest kit").fails();
    desk.run("kit --manifest task --out kit").fails_saying(&["not empty"]);
}

#[test]
fn runs_over_the_limit_are_those_with_the_highest_numbers() {
    let desk = campaign(&format!("{SHORT_NAMES}max_runs = 2"));
    desk.write("inbox/a.zip", zip(&[("a_10.conllu", run(30)), ("a_2.conllu", run(3))]));
    desk.write("inbox/a_9.conllu", run(2));
    assert_eq!(rows(&desk, "status", "run status"), ["2 ranked", "9 ranked", "10 not ranked"]);
}

#[test]
fn an_archive_cannot_spoil_another_teams_run() {
    let desk = campaign(SHORT_NAMES);
    desk.write("inbox/good.zip", zip(&[("good_1.conllu", run(9))]));
    desk.write("inbox/evil.zip", zip(&[("evil_1.conllu", run(3)), ("good_1.conllu", run(2))]));
    desk.write("inbox/late.tar", tar(&[("c_1.conllu", run(4)), ("d_1.conllu", run(5))]));
    assert_eq!(
        rows(&desk, "status", "team status errors"),
        ["c ranked 0", "d ranked 0", "evil ranked 0", "evil skipped 1", "good ranked 0"]
    );
}

#[test]
fn odd_archives_stop_no_other_team_and_write_nothing() {
    let desk = campaign(SHORT_NAMES);
    let members = [
        ("../../odd_1.conllu", run(2)),
        ("/tmp/odd_2.conllu", run(3)),
        ("C:\\runs\\odd_3.conllu", run(4)),
        ("report.docx", zip(&[("word/odd_4.conllu", run(5))])),
        ("cut.zip", zip(&[("odd_5.conllu", run(5))])[..50].to_vec()),
        ("inner.ZIP", zip(&[("odd_6.conllu", run(6))])),
    ];
    desk.write("inbox/odd.zip", zip(&members));
    let deep = (0..4).fold(run(7), |inner, _| zip(&[("again.zip", inner)]));
    desk.write("inbox/deep.zip", deep);
    let mut header = tar::Header::new_gnu();
    header.set_path("huge_1.conllu").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    desk.write("inbox/huge.tar", header.as_bytes());
    let comment = format!("#{}\n", "a".repeat(1 << 19));
    desk.write("inbox/long_1.conllu.gz", gzip(comment).repeat(40));
    desk.write("inbox/packed.rar", b"Rar!\x1a\x07\x00").write("inbox/.DS_Store", "");
    desk.write("inbox/__MACOSX/odd_7.conllu", run(8));

    let status = rows(&desk, "status", "team run status problem");
    let expected = [
        "deep null not ranked error: archives are nested over the limit of 3 deep",
        "huge null not ranked error: the contents are over the limit of 512 MiB",
        "long 1 not ranked error: the contents are over the limit of 16 MiB",
        "odd 1 ranked null",
        "odd 2 ranked null",
        "odd 3 ranked null",
        "odd 6 ranked null",
        "odd null skipped error: the archive cannot be read",
        "packed.rar null not ranked error: no run was found",
    ];
    assert_eq!(status.len(), expected.len(), "{status:#?}");
    for (row, start) in status.iter().zip(expected) {
        assert!(row.starts_with(start), "{row}");
    }
    let written = fs::read_dir(desk.path(".")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(
        BTreeSet::from_iter(written),
        ["inbox", "inbox-history.json", "task"].map(Into::into).into()
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_a_teams_folder_is_not_followed() {
    use std::os::unix::fs::symlink;

    let desk = campaign(SHORT_NAMES);
    desk.write("elsewhere/a_1.conllu", run(2)).write("secret.txt", "a private line\n");
    fs::create_dir_all(desk.path("inbox/b")).unwrap();
    symlink("../elsewhere", desk.path("inbox/a")).unwrap();
    symlink("../../secret.txt", desk.path("inbox/b/b_1.conllu")).unwrap();
    symlink("..", desk.path("inbox/b/loop")).unwrap();
    assert_eq!(
        rows(&desk, "status --problems out", "team status")[..2],
        ["a ranked", "b not ranked"]
    );
    let problems = desk.read("out/b.txt");
    assert!(problems.contains("is a link") && !problems.contains("private"), "{problems}");
}

#[test]
fn teams_names_stay_text() {
    let desk = campaign(SHORT_NAMES);
    let teams = ["<img src=x onerror=f()>", "=1+1", "a|b\x1b[2J", "a:b"];
    let members = (2..).zip(teams).map(|(nth, team)| (format!("{team}_1.conllu"), run(nth)));
    desk.write("inbox/all.zip", zip(&Vec::from_iter(members)));
    let command = "rank inbox --manifest task --problems out --page page.html";
    assert!(!desk.run(command).succeeds().stdout.contains('\x1b'));
    let page = desk.read("page.html");
    assert!(page.contains("&lt;img src=x") && !page.contains("<img"));
    let csv = desk.run(&format!("{command} --format csv")).succeeds().stdout;
    assert!(csv.contains(",'=1+1") && !csv.contains(",=1+1"));
    let files = Vec::from_iter(fs::read_dir(desk.path("out")).unwrap().map(Result::unwrap));
    assert_eq!(files.len(), teams.len());
    for file in files {
        let name = file.file_name().into_string().unwrap();
        assert!(name.chars().all(|c| c.is_alphanumeric() || "~.".contains(c)), "{name}");
        assert!(!fs::read_to_string(file.path()).unwrap().contains('\x1b'));
    }
}

#[test]
fn copies_are_flagged_text_by_text_and_after_a_correction() {
    let desk = campaign(&format!("{SHORT_NAMES}metrics = ['pos']"));
    let prose = sample_text("john") + &sample_text("nepos");
    desk.write("inbox/leak_1.conllu", [spoilt(&prose, 4), sample_text("catullus").into()].concat());
    desk.write("inbox/a_1.conllu", run(3));
    let disguised =
        String::from_utf8(run(3)).unwrap().replace("# text", "# ours").replace('\n', "\r\n");
    desk.write("inbox/b_1.conllu", disguised);
    assert_eq!(
        rows(&desk, "copies", "name equals texts"),
        [
            "a_1 b_1 lemma: every text; pos: every text",
            "b_1 a_1 lemma: every text; pos: every text",
            "leak_1 the gold lemma: Catullus; pos: Catullus"
        ]
    );
    desk.run("rank inbox --manifest task --only ranking").says(&["may be copies"]);

    desk.write("task/data/catullus.conllu", sample_text("catullus").replacen("VERB", "X", 1));
    assert_eq!(
        rows(&desk, "copies --exclude B", "name equals"),
        ["leak_1 the gold", "leak_1 the gold before a correction"]
    );
    desk.run("rank inbox --manifest task --exclude c").fails_saying(&["\"c\"", "a_1, b_1, leak_1"]);
}

#[test]
fn a_correction_to_the_gold_names_the_ranks_that_changed() {
    let desk = campaign(&format!("{SHORT_NAMES}metrics = ['pos']"));
    let catullus = sample_text("catullus");
    let corrected = catullus.replacen("VERB", "X", 1);
    let prose = spoilt(&(sample_text("john") + &sample_text("nepos")), 4);
    desk.write("inbox/old_1.conllu", [prose.clone(), spoilt(&catullus, 40)].concat());
    desk.write("inbox/new_1.conllu", [prose, spoilt(&corrected, 40)].concat());
    desk.write("inbox/last_1.conllu", run(2));
    assert!(rows(&desk, "changes", "name").is_empty());

    desk.write("task/data/catullus.conllu", &corrected);
    let columns = "split name rank_before rank score_before score";
    let changes = ["verse new_1 2 1 95.12 97.56", "verse old_1 1 2 97.56 95.12"];
    assert_eq!(rows(&desk, "changes", columns), changes);
    // A run under the wrong manifest ranks nothing, and so forgets nothing.
    desk.on_sample("rank inbox").fails().says(&["no run could be ranked"]);
    assert_eq!(rows(&desk, "changes", columns), changes);

    fs::remove_file(desk.path("inbox/last_1.conllu")).unwrap();
    desk.run("rank inbox --manifest task").succeeds().prints(&["The runs have changed too"]);
    assert!(rows(&desk, "changes", "name rank").contains(&"last_1 null".to_owned()));
}

#[test]
fn a_stored_import_is_rescored_after_a_correction() {
    let desk = campaign("");
    desk.write("theirs.conllu", run(5));
    desk.run("import theirs.conllu --name stored --manifest task").succeeds();
    let record = desk.read("submissions/mine/stored/submission.json");
    let figures = |system: &str| {
        let table = desk.run(&format!("table {system} --manifest task --format json")).succeeds();
        let row = table.stdout.parse::<Value>().unwrap()[0]["rows"][0].clone();
        Vec::from_iter(row.as_object().unwrap().values().filter(|it| it.is_f64()).cloned())
    };
    let before = figures("stored");
    desk.write("task/data/john.conllu", sample_text("john").replace("VERB", "AUX"));
    assert_ne!(figures("stored"), before);
    assert_eq!(figures("stored"), figures("theirs.conllu"));
    desk.run("table --published --manifest task").succeeds().says(&["stored", "scored anew"]);
    assert_eq!(desk.read("submissions/mine/stored/submission.json"), record);
}

#[test]
fn only_its_own_files_are_replaced_and_none_in_the_inbox() {
    let desk = campaign(SHORT_NAMES);
    desk.write("inbox/a_1.conllu", "1 arma\n").write("inbox/b_1.conllu", run(2));
    let rank = |flags: &str| desk.run(&format!("rank inbox --manifest task {flags}"));
    rank("--problems out --page page.html").succeeds();
    assert!(desk.read("out/a.txt").contains("error: a_1.conllu:1: columns need tabs"));
    desk.write("inbox/a_1.conllu", run(3));
    rank("--problems out --page page.html").succeeds();
    assert!(desk.read("out/a.txt").contains("No problem was found"));

    desk.write("out/a.txt", "Dear team");
    for flags in ["--problems out", "--page out/a.txt", "--history out/a.txt"] {
        rank(flags).fails_saying(&["out/a.txt: this exists and is not"]);
    }
    for flags in ["--problems inbox/out", "--page out/../inbox/a.html", "--history inbox/a.json"] {
        rank(flags).fails_saying(&["is inside the inbox"]);
    }
    rank("--submissions out").fails_saying(&["leave out --submissions"]);
    desk.run("rank inbox/b_1.conllu --manifest task").fails_saying(&["is a file"]);
}

#[test]
fn a_kit_validates_as_the_organisers_will_and_scores_nothing() {
    let desk = campaign(&format!("{SHORT_NAMES}max_runs = 2"));
    desk.run("kit --manifest task --out kit").succeeds();
    fs::remove_dir_all(desk.path("task")).unwrap();
    assert!(!desk.read("kit/manifest.toml").contains("gold ="));

    let validate = |members: &[(&str, Vec<u8>)]| {
        desk.write("ours.zip", zip(members)).run("validate ours.zip --manifest kit --format csv")
    };
    let runs = [("a_1.conllu", run(2)), ("a_2.conllu", run(3)), ("a_3.conllu", run(4))];
    validate(&runs[..2]).succeeds().says(&["is valid (warnings: 0)"]);
    validate(&runs).fails().prints(&["the limit is 2"]);
    validate(&[("a.conllu", run(2))]).fails().prints(&["name each file like TEAM_1.conllu"]);
    let changed = perfect_run().replacen("\tuerbum", "\tverbum", 1);
    validate(&[("a_1.conllu", changed.into())]).fails().prints(&["keep the test file's forms"]);
    validate(&[]).fails();

    desk.write("inbox/a_1.conllu", run(2));
    for command in ["score inbox", "rank inbox", "import inbox --name a", "table", "fetch"] {
        desk.run(&format!("{command} --manifest kit")).fails_saying(&["has no gold"]);
    }
    desk.run("fetch --blind --manifest kit").succeeds().prints(&["kit/test/Nepos.conllu"]);
}

#[test]
fn any_manifest_without_gold_serves_validate() {
    let desk = campaign("");
    desk.write(
        "task/manifest.toml",
        desk.read("task/manifest.toml").replace("gold =", "blind =").replace("[campaign]", ""),
    );
    desk.write("ours/any-name.conllu", run(2));
    desk.run("validate ours --manifest task").succeeds();
    let manifest = desk.read("task/manifest.toml").replace(", blind = \"nepos.conllu\"", "");
    desk.write("task/manifest.toml", manifest);
    desk.run("validate ours --manifest task").fails_saying(&["\"Nepos\" needs a `gold` file"]);
}
