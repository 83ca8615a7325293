//! `evalatin table` and `evalatin cite`: rows, seeds, modality, marks and notes.

use evalatin::report::{Cell, OutputFormat, Table, merge_notes, render};
use serde_json::Value;

use crate::support::{Desk, perfect_run};

/// `good` has all 41 tags of the verse right, and `bad` 25.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("good/all", perfect_run()).write("bad/all", perfect_run().replace("VERB", "NOUN"));
    desk
}

fn rows(json: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(json).unwrap()[0]["rows"].as_array().unwrap().clone()
}

fn column(rows: &[Value], key: &str) -> String {
    let cells = rows.iter().map(|row| row[key].as_str().map_or(row[key].to_string(), String::from));
    cells.collect::<Vec<_>>().join(" ")
}

#[test]
fn runs_and_published_systems_stand_in_the_order_given_without_any_data() {
    let desk = Desk::new();
    let rows = rows(&desk.run("table udpipe2 sdsf sdsf@published --format json").succeeds().stdout);
    assert_eq!(column(&rows, "system"), "udpipe2 sdsf sdsf@published");
    assert_eq!(column(&rows, "modality"), "open closed closed");
    assert_eq!(rows[1]["title"], "Single decoder, student forcing");
    assert_eq!(rows[2]["title"], "Single decoder, student forcing (published)");
    assert_eq!(rows[2]["pos_cross-genre"], 87.92);
    assert!(!desk.path("cache").exists());

    let all = desk.run("table udpipe2 --all --format csv").succeeds().prints(&["\nttlab,"]).stdout;
    assert_eq!(all.matches("\nudpipe2,").count(), 1);

    desk.run("table udpipe").fails_saying(&["\"udpipe\"", "udpipe2", "sdc@published"]);
    // `compare` refuses published systems, so it does not offer them.
    let refusal = desk.run("compare udpipe lookup");
    assert!(!refusal.stderr.contains("udpipe2") && !refusal.stderr.contains("@published"));
    refusal.fails_saying(&["\"udpipe\"", "sdc"]);
    desk.run("table sdc --against udpipe2").fails_saying(&["only published figures"]);
    assert_eq!(desk.run("table sdc --runs").code, Some(2));
}

#[test]
fn without_arguments_rows_are_grouped_by_paper_and_ranked() {
    let table = Desk::new().run("table --all").succeeds().stdout;
    let landmarks = [
        "Closed modality: after Bacon 2020",
        " bacon ",
        " bacon-released ",
        "Closed modality: after Wu & Nicolai 2020",
        "Closed modality: other systems",
        " joint-closed ",
        " lookup ",
        " ttlab ",
        "Open modality: other systems",
        " joint-open ",
        "Open modality: published figures",
        " udpipe2 ",
    ];
    assert!(landmarks.map(|text| table.find(text).expect(text)).is_sorted(), "{table}");
}

#[test]
fn the_plain_commands_csv_keeps_its_columns() {
    let csv = Desk::new().run("table --format csv").succeeds().stdout;
    assert!(csv.starts_with("task,system,classical,classical_published,classical_difference,"));
}

#[test]
fn imports_under_several_seeds_are_pooled() {
    let desk = desk();
    desk.on_sample("import good --name mine --seed 7").succeeds().prints(&["mine+seed=7"]);
    desk.on_sample("import bad --name mine --seed 8 --title Mine").succeeds();
    desk.on_sample("import bad --name other --seed 9").succeeds();
    desk.on_sample("table mine").prints(&[" Mine ", "80.49 ± 27.59", "over 2 seeds (mine)"]);
    let shown = |arguments: &str| {
        column(
            &rows(&desk.on_sample(&format!("{arguments} --format json")).succeeds().stdout),
            "system",
        )
    };
    assert_eq!(shown("table mine other"), "mine other+seed=9");
    assert_eq!(shown("table mine --each-seed"), "mine+seed=7 mine+seed=8");
    assert_eq!(shown("table mine+seed=8"), "mine+seed=8");
    assert!(shown("compare").starts_with("mine other+seed=9 mine "));

    desk.write("worse/all", perfect_run().replace("NOUN", "X"));
    desk.on_sample("import worse --name mine --seed 7").fails_saying(&["mine+seed=7", "--replace"]);
    assert_eq!(desk.on_sample("import bad --name new --title=").says(&["--title"]).code, Some(2));
    desk.write("fair/all", perfect_run().replace("CCONJ", "ADV"));
    desk.on_sample("import fair --name mine+seed=8 --replace").succeeds();
    desk.on_sample("table mine").prints(&[" Mine ", "93.90 ± 8.62"]);
    desk.on_sample("reproduce lookup").succeeds();
    desk.on_sample("import good --name lookup --seed 2")
        .fails_saying(&["a stored run of a recipe"]);
}

#[test]
fn closed_and_open_systems_meet_only_where_both_are_named() {
    let desk = desk();
    desk.write("fair/all", perfect_run().replace("CCONJ", "ADV"));
    for import in
        ["good --name a", "fair --name b --modality closed", "bad --name c --modality closed"]
    {
        desk.on_sample(&format!("import {import}")).succeeds();
    }
    desk.on_sample("table --format markdown").prints(&["**87.80** |\n| c", "| 100.00 |\n"]);
    desk.on_sample("table b a --format markdown").prints(&["| closed |", "| 87.80 |\n| a"]);
    desk.on_sample("compare --format csv")
        .prints(&["pos,sample-verse,1,b,", "pos,sample-verse,1,a,"]);
    desk.on_sample("compare a b --format csv").prints(&["pos,sample-verse,2,b,"]);

    let rows = rows(&desk.on_sample("table --against b --format json").stdout);
    assert_eq!(column(&rows, "system"), "b c a");
    assert_eq!(column(&rows, "lemma_sample-verse_p"), "null 1.0 null");
}

#[test]
fn marks_and_intervals_are_those_of_compare() {
    let desk = desk();
    let table = rows(&desk.on_sample("table bad --against good --format json").succeeds().stdout);
    assert_eq!(column(&table, "system"), "good bad");
    let compared = rows(&desk.on_sample("compare good bad --format json").stdout).pop().unwrap();
    for key in ["low", "high", "p"] {
        assert_eq!(table[1][format!("pos_sample-verse_{key}")], compared[key]);
    }
    let marked = desk.on_sample("table good bad --against ./good").prints(&["60.98*", "▸100.00"]);
    assert!(!marked.stdout.contains("100.00*") && !marked.stdout.contains('['));
    desk.on_sample("table good bad --intervals").prints(&["[100.0, 100.0]"]);
    desk.on_sample("table good bad --caption Tags --format latex")
        .prints(&[r"\textbf{100.00}", r"\caption{Tags. Bold is best.}\label{tab:tags}"]);
}

#[test]
fn a_papers_table_and_its_notes_go_by_titles() {
    let latex = Desk::new().run("table sdsf udpipe2 --format latex").succeeds().stdout;
    assert!(!latex.contains("sdsf") && !latex.contains("udpipe2"), "{latex}");
    assert_eq!(latex.matches("UDPipe 2 (published)").count(), 2, "{latex}");
}

#[test]
fn folders_of_one_name_are_shown_by_their_paths() {
    let desk = desk();
    let table = desk.on_sample("table good/all bad/all --against bad/all --format json");
    assert_eq!(column(&rows(&table.succeeds().stdout), "system"), "good/all bad/all");
}

#[test]
fn terminal_tables_fit_120_columns() {
    let desk = Desk::new();
    let views =
        ["--all", "--published --all", "--runs", "--paper wu-nicolai", "--sweep bacon-grid-part"];
    let mut text = views.map(|view| desk.run(&format!("table {view}")).succeeds().stdout).concat();
    let long = "x".repeat(300);
    let row = [vec![Cell::text(&long)], (1000..1040).map(Cell::Count).collect()].concat();
    text += &render(
        &[Table::new(&long, &["Heading"; 41], [row]).with_note(&long)],
        OutputFormat::Table,
    );
    assert!(text.lines().all(|line| line.chars().count() <= 120), "{text}");
    assert!((1000..1040).all(|count| text.contains(&count.to_string())));
}

#[test]
fn notes_are_given_once_and_quiet_leaves_only_cautions() {
    let tables = Desk::new().run("table --paper wu-nicolai").succeeds().stdout;
    assert_eq!(tables.matches("Signature").count(), 1);
    let notes = ["a: empty", "b: long", "c: empty", "a: empty", "plain", "plain"].map(String::from);
    assert_eq!(merge_notes(&notes), ["a, c: empty", "b: long", "plain"]);
    let notes =
        ["a: 10.5 lost", "b: 9.0 lost", "c: 9.5 lost", "d: 9.0 lost", "a: line 1", "b: line 2"];
    assert_eq!(
        merge_notes(&notes.map(String::from)),
        ["a and 3 more: 9.0 to 10.5 lost", "a: line 1", "b: line 2"]
    );

    let desk = desk();
    let verse = crate::support::sample_text("catullus");
    desk.write("one", &verse).write("two", &verse);
    desk.on_sample("table one two")
        .says(&["note: one, two: John is missing"])
        .prints(&["Signature"]);
    let quiet = desk.on_sample("table one two --quiet").succeeds();
    assert!(quiet.stderr.is_empty() && !quiet.stdout.contains("Signature"), "{quiet:?}");
    let mut table = Table::new("", &["A"], []).with_note("aside").with_cautions(["leak"]);
    table.drop_notes();
    assert_eq!(table.notes, ["Caution: leak"]);
}

#[test]
fn cite_gives_the_task_and_what_the_named_systems_rest_on() {
    let desk = Desk::new();
    let keys = |systems: &str| {
        let entries = desk.run(&format!("cite {systems}")).succeeds().stdout;
        let heads = entries.lines().filter_map(|line| line.strip_prefix('@')?.split_once('{'));
        heads.map(|(_, key)| key).collect::<String>()
    };
    assert_eq!(
        keys("sdc sdnc"),
        "sprugnoli-etal-2020-overview,wu-nicolai-2020-jhubc,data-lt4hala,"
    );
    assert!(keys("udpipe2").contains("straka") && keys("joint-open").contains("data-lasla"));
    desk.run("cite absent").fails_saying(&["\"absent\""]);
}
