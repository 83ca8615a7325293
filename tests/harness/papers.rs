//! Tables that go into a paper unedited: chosen columns, differences, several tasks, and LaTeX.

use serde_json::Value;

use crate::support::{Desk, perfect_run};

const BOTH_YEARS: &str = "--manifest evalatin-2020 --manifest evalatin-2022";

/// `good` has all 41 tags of the verse right, and `bad` 25.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("good/all", perfect_run()).write("bad/all", perfect_run().replace("VERB", "NOUN"));
    desk
}

fn label(latex: &str) -> &str {
    latex.split_once(r"\label{").unwrap().1.split_once('}').unwrap().0
}

#[test]
fn task_and_split_choose_the_columns() {
    let desk = desk();
    let csv = |flags: &str| desk.on_sample(&format!("{flags} --format csv")).succeeds().stdout;
    let chosen = csv("table good bad --task pos --split sample-verse");
    assert!(chosen.starts_with("system,title,modality,seeds,pos_sample-verse,pos_sample-verse_sd"));
    assert_eq!(chosen, csv("table good bad --metric pos --split sample-verse"));
    for command in ["score bad", "compare good bad", "errors bad --only forms"] {
        let rows = csv(&format!("{command} --split sample-verse"));
        assert!(rows.contains("sample-verse") && !rows.contains("sample-prose"), "{rows}");
    }
    desk.on_sample("table good --split verse").fails_saying(&["sample-verse, validation"]);
    desk.on_sample("check good --update --split sample-verse").fails_saying(&["--split"]);
    desk.on_sample("check good --update").succeeds();
    desk.write("good/all", perfect_run().replacen("amo\tamo", "amo\tamor", 1));
    desk.on_sample("check good --split sample-prose").succeeds();
    desk.on_sample("check good --split sample-verse").fails();
}

#[test]
fn delta_shows_people_differences_and_gives_programs_both() {
    let desk = desk();
    let table = desk.on_sample("table bad --delta good --task pos --split sample-verse").succeeds();
    assert!(!table.prints(&[" 100.00\n", " -39.02\n"]).stdout.contains("60.98"));
    let json = desk.on_sample("table good bad --delta bad --format json").succeeds().stdout;
    let rows = &serde_json::from_str::<Value>(&json).unwrap()[0]["rows"];
    assert_eq!(rows[0]["pos_sample-verse"], 100.0);
    assert_eq!(rows[0]["pos_sample-verse_delta"], 39.02);
    assert_eq!(rows[1]["pos_sample-verse_delta"], 0.0);
    desk.run("table sdsf --delta sdsf@published").succeeds().prints(&["87.92"]);
}

#[test]
fn default_labels_differ_between_tables_and_survive_new_scores() {
    let desk = desk();
    let latex =
        |command: &str| desk.on_sample(&format!("{command} --format latex")).succeeds().stdout;
    let commands = [
        "table good",
        "table good bad",
        "table bad good",
        "table good bad --task pos",
        "table good bad --delta good",
        "table good bad --against good",
        "table good bad --intervals",
    ];
    let mut labels = Vec::from(commands.map(|command| label(&latex(command)).to_owned()));
    desk.write("bad/all", perfect_run().replace("CCONJ", "ADV"));
    assert_eq!(label(&latex("table good bad")), labels[1]);
    labels.sort();
    labels.dedup();
    assert_eq!(labels.len(), commands.len());

    assert_eq!(label(&latex("errors bad --only forms --label tab:errors")), "tab:errors");
    desk.on_sample("table good --label tab:x").fails_saying(&["--format latex"]);
    desk.on_sample("errors bad --caption All").fails_saying(&["--caption names one table"]);
    assert_eq!(desk.on_sample("table good --format latex --label a}b").code, Some(2));
}

#[test]
fn a_narrow_table_takes_one_column_and_its_notes_are_comments() {
    let desk = desk();
    let latex = desk.on_sample("table good bad --against good --task pos --format latex");
    insta::assert_snapshot!(latex.succeeds().stdout);
    let wide = desk.run("table joint-closed joint-open --manifest evalatin-2022 --format latex");
    let wide = wide.succeeds().stdout;
    assert_eq!(
        (wide.matches(r"\begin{table*}").count(), wide.matches(r"\caption").count()),
        (1, 1)
    );
}

#[test]
fn two_years_share_a_table_and_a_bibliography() {
    let desk = Desk::new();
    let json = desk.run(&format!("table lookup udpipe2 {BOTH_YEARS} --format json")).succeeds();
    let table = &serde_json::from_str::<Value>(&json.stdout).unwrap()[0];
    let alone = desk.run("table lookup --manifest evalatin-2022 --format json").succeeds();
    let alone = &serde_json::from_str::<Value>(&alone.stdout).unwrap()[0]["rows"][0];
    let rows = table["rows"].as_array().unwrap();
    let names =
        Vec::from_iter(rows.iter().map(|row| format!("{} {}", row["manifest"], row["system"])));
    assert_eq!(
        names.join(", ").replace('"', ""),
        "evalatin-2020 lookup, evalatin-2020 udpipe2, evalatin-2022 lookup"
    );
    assert!(rows[0]["feats_classical"].is_null());
    assert!(alone.as_object().unwrap().iter().all(|(key, value)| rows[2][key] == *value));
    assert_eq!(table["notes"].to_string().matches("Signature").count(), 2);

    let entries = desk.run(&format!("cite joint-open {BOTH_YEARS}")).succeeds().stdout;
    assert_eq!(entries.matches("@misc{data-lasla,").count(), 1);
    assert!(entries.contains("-2020-overview,") && entries.contains("-2022-overview,"));

    desk.write("out/all", perfect_run());
    desk.run(&format!("table out {BOTH_YEARS}")).fails_saying(&["import"]);
    desk.run(&format!("table absent {BOTH_YEARS}")).fails_saying(&["\"absent\""]);
    desk.run(&format!("table udpipe2 {BOTH_YEARS}")).fails_saying(&["EvaLatin 2022"]);
    desk.run(&format!("table --runs {BOTH_YEARS}")).fails_saying(&["--manifest once"]);
    desk.run(&format!("score lookup {BOTH_YEARS}")).fails_saying(&["--manifest once"]);
}

#[test]
fn a_recipes_title_names_its_row_and_retrains_nothing() {
    let desk = Desk::new();
    desk.write("mine.toml", "extends = 'lookup'").on_sample("reproduce mine.toml").succeeds();
    desk.write("mine.toml", "extends = 'lookup'\ntitle = 'Our baseline'");
    desk.on_sample("reproduce mine.toml").succeeds().says(&["reused"]);
    desk.write("half.toml", "extends = 'mine.toml'\ndata.share = 0.5");
    desk.on_sample("reproduce half.toml").succeeds();
    desk.on_sample("table mine half --format csv")
        .prints(&["\nmine,Our baseline,", "\nhalf,half,"]);
    desk.write("bad.toml", "extends = 'lookup'\ntitle = 1");
    desk.on_sample("reproduce bad.toml").fails_saying(&["`title`"]);
}
