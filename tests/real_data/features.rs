//! EvaLatin 2022 against its organisers' scorer, and against the task of 2020.

use std::fs;

use evalatin::analysis::find_leaks;
use evalatin::corpus::Document;
use evalatin::score::evaluate_with;

use crate::conformance::{rows, unpacked};
use crate::{dataset, dataset_of, printed, reference};

const TASK: &str = "evalatin-2022";

pub fn counts_and_output_are_those_of_the_scorer_of_2022() {
    let folder = unpacked();
    let dataset = dataset_of(TASK);
    let official = rows::<(String, String, u64, u64, u64)>("official-counts-2022.csv");
    let mut ours = Vec::new();
    for text in dataset.manifest.texts() {
        let output = folder.path().join(format!("udpipe1-2022/{}.conllu", text.name));
        let output = Document::open(&output).unwrap().0;
        let gold = dataset.gold(text).unwrap();
        for (metric, it) in evaluate_with(&gold, &output, &dataset.manifest.scoring)
            .unwrap()
            .rows(Default::default())
        {
            ours.push((text.name.clone(), metric.to_owned(), it.correct, it.gold, it.predicted));
        }
    }
    assert_eq!(ours, official);

    let gold = printed(folder.path(), &format!("fetch --manifest {TASK}"));
    let livy = gold.lines().next().unwrap();
    fs::copy(livy, folder.path().join("gold.conllu")).unwrap();
    let command =
        format!("score gold.conllu udpipe1-2022/Livius_AbVrbeCondita.conllu --manifest {TASK}");
    let expected = fs::read_to_string(reference().join("official-output-2022-livy.txt")).unwrap();
    assert_eq!(printed(folder.path(), &command), expected);
}

pub fn the_data_of_2022_has_its_published_size() {
    let dataset = dataset_of(TASK);
    let sentences = dataset.training().unwrap().concat();
    assert_eq!((sentences.len(), sentences.iter().flatten().count()), (15_785, 320_355));
    let words = |(_, text): &(&str, Document)| text.words().len();
    assert!(dataset.all_gold().unwrap().iter().map(words).eq([13_248, 10_723, 11_363, 9_174]));
}

pub fn leaks_are_found_across_tasks() {
    let home = tempfile::tempdir().unwrap();
    let files = printed(home.path(), &format!("fetch --training --manifest {TASK}"));
    let files = Vec::from_iter(files.lines().map(Into::into));
    let earlier = dataset();
    let leaks = find_leaks(&earlier.all_blind().unwrap(), &files).unwrap();
    let leaked = leaks.iter().filter(|leak| leak.covered.percent() > 90.0).map(|leak| &leak.text);
    assert!(leaked.eq(earlier.manifest.splits[0].texts.iter().map(|text| &text.name)));
}
