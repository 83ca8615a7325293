//! The same output gets the same figures, whichever commands it passes through.

use std::fs;

use crate::{TASKS, printed};

pub fn the_built_in_model_gets_one_figure_by_every_route() {
    for task in TASKS {
        let home = tempfile::tempdir().unwrap();
        let run = |arguments: &str| printed(home.path(), &format!("{arguments} --manifest {task}"));
        // The gold files are tagged, so that a label which `tag` left in place would raise a figure.
        let gold = Vec::from_iter(run("fetch").lines().map(String::from)).join(" ");
        fs::write(home.path().join("tagged"), run(&format!("tag {gold}"))).unwrap();
        run("import tagged --name imported");
        run("reproduce joint-shipped");

        // The first column is the system's name, and only a stored run has a last one with cautions.
        let counts = |system| {
            let figures = |row: &str| Vec::from_iter(row.split(',').skip(1).take(6)).join(",");
            Vec::from_iter(run(&format!("score {system} --format csv")).lines().map(figures))
        };
        assert_eq!(counts("tagged"), counts("joint-shipped"), "{task}");
        assert_eq!(counts("imported"), counts("joint-shipped"), "{task}");

        let table = run("table tagged imported joint-shipped --format json");
        let table: serde_json::Value = table.parse().unwrap();
        let figures = |row: usize| {
            let cells = table[0]["rows"][row].as_object().unwrap().values();
            Vec::from_iter(cells.filter(|cell| cell.is_f64()))
        };
        assert!(figures(2).len() >= 3, "{table}");
        assert_eq!([figures(0), figures(1)], [figures(2), figures(2)], "{task}");
    }
}
