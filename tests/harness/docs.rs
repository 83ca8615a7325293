//! The tables in the docs are what the command prints.

use std::path::Path;
use std::{env, fs};

use evalatin::dataset::Manifest;
use evalatin::report::published_plot;
use evalatin::submission::Store;

use crate::support::{Desk, repository_file};

const START: &str = "<!-- evalatin ";
const END: &str = "<!-- end -->";

/// The page with the output of each `<!-- evalatin ARGUMENTS -->` between that line and its end mark.
fn regenerated(page: &str) -> String {
    let mut blocks = page.split(START);
    let mut new = blocks.next().unwrap().to_owned();
    for block in blocks {
        let (arguments, _) = block.split_once(" -->").unwrap();
        let (_, prose) = block.split_once(END).unwrap();
        let table = Desk::new().run(&format!("{arguments} --format markdown")).succeeds().stdout;
        new += &format!("{START}{arguments} -->\n{table}{END}{prose}");
    }
    new
}

#[track_caller]
fn assert_current(name: &str, contents: &str) {
    if env::var_os("UPDATE_TABLES").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(name), contents).unwrap();
    }
    assert!(repository_file(name) == contents, "{name} is out of date; run `make tables`");
}

#[test]
fn the_plot_in_the_readme_is_current() {
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    let stored = Store::new(Desk::new().path("none"), &manifest.name).list().unwrap();
    let plot = published_plot(&manifest, stored.iter().map(|run| (run.name.as_str(), &run.record)));
    assert_current("docs/published.svg", &(plot.unwrap() + "\n"));
}

#[test]
fn tables_in_the_docs_are_current() {
    for name in ["README.md", "REPRODUCE.md"] {
        let page = repository_file(name);
        assert!(page.contains("<!-- evalatin table -->"), "{name} has lost its table");
        assert_current(name, &regenerated(&page));
    }
}
