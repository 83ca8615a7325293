use evalatin::report::{Cell, Column, OutputFormat, Table, render};

const HOSTILE: &str = "=1+1 | <b>\"x\", \\y_%& [z]\n\u{1b}[2J";

fn table(title: &str, system: &str) -> Table {
    Table {
        title: title.to_owned(),
        columns: ["System", "Words", "Accuracy", "Change"].map(Column::new).into(),
        rows: vec![
            vec![
                Cell::text(system),
                Cell::Count(3),
                Cell::Figure(200.0 / 3.0),
                Cell::Difference(-1.5),
            ],
            vec![Cell::text("plain"), Cell::Missing, Cell::Missing, Cell::Difference(2.0)],
        ],
        notes: vec![title.to_owned()],
        ..Table::default()
    }
}

#[test]
fn each_format_keeps_a_users_text_as_text() {
    use OutputFormat::{Csv, Json, Latex, Markdown, Table};
    for format in [Table, Markdown, Csv, Json, Latex] {
        let text = render(&[table("a_b <i>", HOSTILE)], format);
        // CSV is not for terminals, and quotes control characters as they are.
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), text.replace('\u{1b}', "␛"));
    }
}

#[test]
fn json_gives_back_the_text_and_rounded_numbers() {
    let json: serde_json::Value =
        serde_json::from_str(&render(&[table("t", HOSTILE)], OutputFormat::Json)).unwrap();
    let expected =
        serde_json::json!({ "system": HOSTILE, "words": 3, "accuracy": 66.67, "change": -1.5 });
    assert_eq!(json[0]["rows"][0], expected);
}

#[test]
fn several_tables_make_one_csv() {
    let csv = render(&[table("first", "a"), table("second", "b")], OutputFormat::Csv);
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows[..2], ["table,system,words,accuracy,change", "first,a,3,66.67,-1.50"]);
    assert_eq!(rows[3..], ["second,b,3,66.67,-1.50", "second,plain,,,2.00"]);
}
