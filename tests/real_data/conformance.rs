//! Our scorer against the organisers'.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use evalatin::corpus::{Document, Task};
use evalatin::metric::MetricScore;
use evalatin::score::{Counts, evaluate, score_files};
use flate2::read::GzDecoder;
use serde::Deserialize;
use tempfile::TempDir;

use crate::{dataset, reference};

#[derive(Debug, Deserialize)]
struct OfficialRow {
    set: String,
    case: String,
    metric: String,
    correct: u64,
    gold: u64,
    predicted: u64,
    aligned: Option<u64>,
}

pub fn rows<T: serde::de::DeserializeOwned>(file: &str) -> Vec<T> {
    let rows: Vec<T> = csv::Reader::from_path(reference().join(file))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect();
    assert!(!rows.is_empty());
    rows
}

pub fn unpacked() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for set in ["retokenised", "udpipe1-a", "udpipe1-b", "udpipe1-2022", "parsers"] {
        let archive = File::open(reference().join(format!("{set}.tar.gz"))).unwrap();
        tar::Archive::new(GzDecoder::new(archive)).unpack(&folder).unwrap();
    }
    folder
}

fn retokenised(folder: &Path, case: &str) -> [PathBuf; 2] {
    ["gold", "system"].map(|side| folder.join(format!("retokenised/{case}.{side}.conllu")))
}

pub fn output_is_the_organisers_byte_for_byte() {
    let folder = unpacked();
    for (options, expected) in
        [(&[][..], "official-output-01.txt"), (&["--counts"], "official-output-01-counts.txt")]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evalatin"));
        let output = command
            .arg("score")
            .args(retokenised(folder.path(), "01"))
            .args(options)
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            fs::read_to_string(reference().join(expected)).unwrap()
        );
    }
}

pub fn counts_are_the_organisers() {
    let folder = unpacked();
    let dataset = dataset();
    let open = |path: PathBuf| Document::open(&path).unwrap().0;
    for case in rows::<OfficialRow>("official-counts.csv")
        .chunk_by(|a, b| (&a.set, &a.case) == (&b.set, &b.case))
    {
        let OfficialRow { set, case: name, .. } = &case[0];
        let [gold, system] = match dataset.manifest.texts().find(|text| text.name == *name) {
            Some(text) => [
                dataset.gold(text).unwrap(),
                open(folder.path().join(format!("{set}/{name}.conllu"))),
            ],
            None => retokenised(folder.path(), name).map(open),
        };
        let expected = case.iter().map(|row| {
            // Their Words row repeats `correct` under Aligned.
            let aligned = row.aligned.filter(|_| row.metric != "Words");
            (
                &*row.metric,
                Counts { correct: row.correct, gold: row.gold, predicted: row.predicted, aligned },
            )
        });
        assert_eq!(
            evaluate(&gold, &system).unwrap().rows(Default::default())[..],
            expected.collect::<Vec<_>>(),
            "{set} {name}"
        );
    }
}

pub fn a_folder_gets_the_organisers_counts() {
    let folder = unpacked();
    let dataset = dataset();
    let gold: Vec<_> =
        dataset.manifest.texts().map(|text| (&*text.name, dataset.gold(text).unwrap())).collect();
    let scorecard =
        score_files(&folder.path().join("udpipe1-a"), &gold, &dataset.manifest.scoring, drop)
            .unwrap()
            .scorecard;
    let official = rows::<OfficialRow>("official-counts.csv");
    for (text, _) in gold {
        for (task, metric) in [(Task::Lemma, "Lemmas"), (Task::Pos, "UPOS")] {
            let row = official
                .iter()
                .find(|row| (&*row.set, &*row.case, &*row.metric) == ("udpipe1-a", text, metric))
                .unwrap();
            assert_eq!(
                scorecard.text(text, task),
                Some(MetricScore { correct: row.correct, total: row.gold, predicted: None })
            );
        }
    }
}

pub fn published_figures_are_the_reference_ones() {
    let manifest = dataset().manifest;
    for (system, task, split, text, accuracy, _source) in
        rows::<(String, Task, String, String, f64, String)>("published.csv")
    {
        let on = if text == "mean" { split } else { text };
        assert_eq!(
            manifest.published_for(&system).unwrap().of(task)[&on],
            accuracy,
            "{system} {task} {on}"
        );
    }
}
