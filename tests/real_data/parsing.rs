//! The parsing tasks of 2024 and 2026 against their organisers' scorers and rankings.

use std::collections::BTreeMap;
use std::fs;

use evalatin::corpus::Document;
use evalatin::metric::{Metric, TreeMetric};
use evalatin::score::{OfficialLayout, evaluate_with};
use serde::Deserialize;

use crate::conformance::{rows, unpacked};
use crate::{dataset_of, printed, reference};

#[derive(Debug, Deserialize)]
struct OfficialCounts {
    year: u32,
    system: String,
    text: String,
    subtypes: String,
    metric: String,
    correct: u64,
    gold: u64,
    predicted: u64,
    aligned: Option<u64>,
}

#[derive(Debug, Deserialize)]
struct PublishedFigure {
    year: u32,
    system: String,
    text: String,
    subtypes: String,
    metric: String,
    f1: f64,
}

pub fn counts_are_those_of_the_organisers_scorers() {
    let folder = unpacked();
    let official = rows::<OfficialCounts>("official-counts-parsing.csv");
    let tables = official.chunk_by(|_, next| next.metric != "Tokens");
    for table in tables {
        let OfficialCounts { year, system, text, subtypes, .. } = &table[0];
        let dataset = dataset_of(&format!("evalatin-{year}"));
        let split = dataset.manifest.splits.iter().find(|split| split.name == *text).unwrap();
        let gold = dataset.gold(&split.texts[0]).unwrap();
        let output = folder.path().join(format!("{year}/{system}/{text}_pred.conllu"));
        let output = Document::open(&output).unwrap().0;
        let evaluation = evaluate_with(&gold, &output, &dataset.manifest.scoring).unwrap();
        let layout = OfficialLayout { subtypes: subtypes == "yes", ..OfficialLayout::default() };
        let ours = evaluation.rows(layout).into_iter();
        let ours = ours.map(|(name, it)| (name, it.correct, it.gold, it.predicted, it.aligned));
        let theirs = table.iter().map(|row| {
            let aligned = row.aligned.filter(|_| row.metric != "Words");
            (row.metric.as_str(), row.correct, row.gold, row.predicted, aligned)
        });
        assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs), "{:?}", table[0]);
    }
}

pub fn output_is_that_of_the_scorer_of_2024_byte_for_byte() {
    let folder = unpacked();
    let paths = printed(folder.path(), "fetch --manifest evalatin-2024");
    fs::copy(paths.lines().next().unwrap(), folder.path().join("gold")).unwrap();
    let command = "score gold 2024/latinpipe/poetry_pred.conllu --manifest evalatin-2024";
    for (flag, suffix) in [("", ""), (" -v", "-verbose")] {
        let expected = format!("official-output-2024-latinpipe-poetry{suffix}.txt");
        let expected = fs::read_to_string(reference().join(expected)).unwrap();
        assert_eq!(printed(folder.path(), &format!("{command}{flag}")), expected);
    }
}

pub fn published_figures_are_those_of_the_rankings() {
    let mut expected = BTreeMap::new();
    for row in rows::<PublishedFigure>("published-parsing.csv") {
        let suffix = if row.subtypes == "yes" { "-subtypes" } else { "" };
        let metric: Metric = format!("{}{suffix}", row.metric).parse().unwrap();
        let system = row.system.replace("BASELINE", "organisers-baseline");
        expected.insert((row.year, system, metric, row.text), row.f1);
    }
    let mut built_in = BTreeMap::new();
    for year in [2024, 2026] {
        for row in dataset_of(&format!("evalatin-{year}")).manifest.published {
            for (metric, figures) in row.figures {
                let key = |split| (year, row.system.clone(), metric, split);
                built_in.extend(figures.into_iter().map(|(split, f1)| (key(split), f1)));
            }
        }
    }
    assert_eq!(built_in, expected);
}

/// The files, their import and its export all get the eight figures of the ranking, and those of
/// the organisers' corrected scorer.
pub fn a_run_of_2026_gets_its_official_figures_by_every_route() {
    let folder = unpacked();
    let run =
        |command: &str| printed(folder.path(), &format!("{command} --manifest evalatin-2026"));
    run("import 2026/thivlvc-2 --name stored");
    run("export stored --out exported");
    let manifest = dataset_of("evalatin-2026").manifest;
    let mut expected = manifest.published_for("THIVLVC_2").unwrap().figures.clone();
    let corrected = [("poetry".to_owned(), 70.42), ("prose".to_owned(), 78.65)];
    expected.insert(TreeMetric::ClasSubtypesCorrected.into(), corrected.into());
    for system in ["2026/thivlvc-2", "stored", "exported"] {
        let scores = run(&format!("score {system} --format csv"));
        for (metric, figures) in &expected {
            for (split, f1) in figures {
                let row = format!(",{metric},{split},mean,,,{f1:.2},");
                assert!(scores.contains(&row), "{system} lacks {row}:\n{scores}");
            }
        }
    }
}

pub fn parsers_are_given_the_labels_and_no_trees() {
    for task in ["evalatin-2024", "evalatin-2026"] {
        let dataset = dataset_of(task);
        for text in dataset.manifest.texts() {
            let file = Document::open(&dataset.blind_path(text).unwrap()).unwrap().0;
            for given in [file, dataset.system_input(text).unwrap()] {
                assert!(given.has_labels_beyond(&[]));
                assert!(!given.syntax().has_heads() && !given.syntax().has_relations());
            }
        }
    }
}
