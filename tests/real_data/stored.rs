//! The stored submissions against the gold files.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use evalatin::architecture::lookup::Lookup;
use evalatin::corpus::{Document, Task};
use evalatin::dataset::Manifest;
use evalatin::pipeline::Runner;
use evalatin::recipe::{Recipe, Size};
use evalatin::runtime::DeviceChoice;
use evalatin::submission::{Run, Store, Submission, export};
use evalatin::system::predict;

use crate::{TASKS, dataset, dataset_of};

/// The runs in `submissions/` as they were built in, without a developer's reruns.
pub fn store() -> Store {
    store_of(Manifest::EVALATIN_2020)
}

pub fn store_of(task: &str) -> Store {
    Store::new(Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-runs"), task)
}

pub fn the_data_has_its_published_size() {
    let dataset = dataset();
    let sentences = dataset.training().unwrap().concat();
    let tags: BTreeSet<_> = sentences.iter().flatten().map(|word| word.upos()).collect();
    assert_eq!(
        (sentences.len(), sentences.iter().flatten().count(), tags.len()),
        (14_399, 259_645, 15)
    );

    let words = |text| {
        let blind = dataset.blind(text).unwrap().blind();
        assert_eq!(blind, dataset.gold(text).unwrap().blind());
        blind.forms().count()
    };
    let sizes: Vec<usize> =
        dataset.manifest.splits.iter().map(|split| split.texts.iter().map(words).sum()).collect();
    assert_eq!(sizes, [56_927, 13_290, 11_556]);
}

pub fn scores_recomputed_from_predictions_are_pinned() {
    TASKS.into_iter().for_each(assert_pinned);
}

fn assert_pinned(task: &str) {
    let dataset = dataset_of(task);
    let prefix = if task == Manifest::EVALATIN_2020 { String::new() } else { format!("{task}.") };
    let submissions = store_of(task).list().unwrap();
    assert!(!submissions.is_empty());
    for submission in submissions {
        let mut pinned = format!("gold {}\n", dataset.manifest.gold_digest().unwrap());
        for (draw, stored) in submission.record.draws.iter().enumerate() {
            let scorecard = submission.rescore(draw, &dataset).unwrap();
            assert_eq!(
                &scorecard, stored,
                "{}: the stored counts are not those of the predictions",
                submission.name
            );
            for (text, scores) in &scorecard.0 {
                for (task, score) in scores {
                    writeln!(
                        pinned,
                        "draw {} {text} {task} {}/{}",
                        draw + 1,
                        score.correct,
                        score.total
                    )
                    .unwrap();
                }
            }
        }
        insta::assert_snapshot!(prefix.clone() + &submission.name, pinned);
    }
}

/// Unlike a network, `lookup` gives the same result on every machine, so it also pins the validation split.
pub fn lookup_trains_to_its_stored_predictions() {
    let dataset = dataset();
    let stored = store().get("lookup").unwrap();
    let settings = Recipe::find("lookup", Size::Full).unwrap().settings.data;
    let data = settings.divide(dataset.training().unwrap());
    let mut lookup = Lookup::train(&data.train);
    for text in dataset.manifest.texts() {
        let blind = dataset.blind(text).unwrap().blind();
        assert!(
            predict(&mut lookup, &blind, NonZeroUsize::MIN).unwrap()
                == stored.predictions(0, &blind).unwrap()
        );
    }
}

pub fn ensembles_are_rebuilt_exactly_from_their_members() {
    let dataset = &dataset();
    let folder = tempfile::tempdir().unwrap();
    let texts: Vec<_> = dataset.all_blind().unwrap().iter().map(|(_, text)| text.blind()).collect();
    let runner =
        Runner { dataset, device: DeviceChoice::Cpu, jobs: NonZeroUsize::MIN, slurm: None };
    let elsewhere = Store::new(folder.path(), Manifest::EVALATIN_2020);
    let mut ensembles = store().list().unwrap();
    ensembles.retain(|run| !run.record.provenance.members.is_empty());
    assert!(!ensembles.is_empty());
    for name in ensembles.iter().map(|run| run.name.as_str()) {
        runner.reproduce(&[Recipe::find(name, Size::Full).unwrap()], Some(&elsewhere)).unwrap();
        let runs =
            [Submission::open(&folder.path().join(name)).unwrap(), store().get(name).unwrap()];
        let [rebuilt, stored] = runs
            .map(|run| (run.predictions_for(0, &texts).unwrap(), run.record.provenance.members));
        assert!(rebuilt == stored, "{name} is out of date; run `evalatin reproduce {name}`");
    }
}

pub fn sweeps_are_complete_and_of_todays_recipes() {
    for (name, trials) in
        [("bacon-grid-part", 12 * 2 + 3), ("joint-ablation", 4), ("joint-open-ablation", 2)]
    {
        let recipe = Recipe::find(name, Size::Full).unwrap();
        let record = store().find_sweep(name).unwrap().unwrap();
        assert_eq!(record.design.settings, recipe.settings.to_json(), "{name}");
        assert_eq!(record.trials.iter().flat_map(|trial| &trial.result).count(), trials, "{name}");
    }
    // `sweep` goes on from this one's results only while its design is that of the recipe.
    let recipe = Recipe::find("bacon-grid-released", Size::Full).unwrap();
    let design = store().find_sweep(&recipe.name).unwrap().unwrap().design;
    assert_eq!(design.settings, recipe.settings.to_json());
    assert_eq!((design.folds, design.screen), (10, recipe.sweep.screened_folds()));
}

/// Pliny X is not in NFC, and the organisers' scorer refuses a file that normalises it.
pub fn exports_keep_the_forms_byte_for_byte() {
    let dataset = dataset();
    let out = tempfile::tempdir().unwrap();
    let files = export(
        &[&store().get("lookup").unwrap()],
        &dataset,
        &Run { team: "team".into(), number: 1 },
        out.path(),
    )
    .unwrap();
    assert_eq!(files.len(), 18);
    for (text, files) in dataset.manifest.texts().zip(files.chunks(2)) {
        for (file, task) in files.iter().zip(Task::BASIC) {
            let (document, quirks) = Document::read("export", &*fs::read(file).unwrap()).unwrap();
            assert!(quirks.is_empty() && document.blind() == dataset.gold(text).unwrap().blind());
            assert_eq!(
                Task::BASIC.map(|column| document.has_labels(column)),
                Task::BASIC.map(|column| column == task)
            );
        }
    }
}
