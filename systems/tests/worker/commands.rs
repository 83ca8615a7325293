//! `evalatin` and its worker together. Both must be built, as `cargo test --workspace` sees to.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Output};

use evalatin::recipe::{Recipe, Size};
use evalatin::submission::{Modality, Store};

use crate::support::{evalatin, sample, steps, succeeded};

/// Long enough that a kill after the first epoch comes before the last.
const TRAIN: &str = "train bacon --quick --set data.share=1 --set schedule.max_epochs=60 --set schedule.patience=60 --set network.hidden=8";

fn weights(home: &Path) -> Vec<u8> {
    fs::read(steps(home, "training")[0].join("model.safetensors")).unwrap()
}

fn started_until_an_epoch_ends(home: &Path) -> Child {
    let mut run = evalatin(home, TRAIN).process_group(0).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("validation loss")));
    run
}

#[test]
fn a_killed_run_resumes_to_the_weights_of_an_unbroken_one() {
    let [unbroken, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [curve, _] = succeeded(evalatin(unbroken.path(), TRAIN).output());

    // First the harness alone, which leaves its worker an orphan; then both.
    let mut run = started_until_an_epoch_ends(broken.path());
    run.kill().unwrap();
    run.wait().unwrap();
    let mut run = started_until_an_epoch_ends(broken.path());
    succeeded(Command::new("bash").args(["-c", &format!("kill -KILL -- -{}", run.id())]).output());
    run.wait().unwrap();
    fs::write(
        steps(broken.path(), "training")[0].join("checkpoint.safetensors.partial"),
        "cut off",
    )
    .unwrap();

    let [resumed_curve, log] = succeeded(evalatin(broken.path(), TRAIN).output());
    assert!(log.contains("resuming after epoch") && log.contains("epoch 60 in"), "{log}");
    assert_eq!(resumed_curve, curve);
    assert!(weights(broken.path()) == weights(unbroken.path()));
}

#[test]
fn two_runs_at_once_do_each_step_once() {
    let home = tempfile::tempdir().unwrap();
    let runs = [(); 2].map(|()| evalatin(home.path(), "train bacon --quick").spawn().unwrap());
    let [[first, first_log], [second, second_log]] =
        runs.map(|run| succeeded(run.wait_with_output()));
    let log = first_log + &second_log;
    assert_eq!((log.matches("done in").count(), log.matches("reused").count()), (4, 4), "{log}");
    assert_eq!(first, second);
}

#[test]
fn recipes_share_the_steps_whose_inputs_are_equal() {
    let home = tempfile::tempdir().unwrap();
    let count = || {
        ["corpus", "word-vectors", "training", "prediction"]
            .map(|kind| steps(home.path(), kind).len())
    };
    let tiny = "--set word_vectors.width=8 --set network.hidden=8 --set schedule.max_epochs=1 --set schedule.precision=bf16";
    succeeded(evalatin(home.path(), &format!("reproduce bacon bacon-released {tiny}")).output());
    assert_eq!(count(), [1, 1, 1, 2]);
    let [draws, _] = succeeded(evalatin(home.path(), "table --draws --format csv").output());
    assert!(draws.contains(",pos,sample-verse,10,"), "{draws}");

    succeeded(evalatin(home.path(), &format!("train bacon {tiny} --seed 2")).output());
    assert_eq!(count(), [1, 1, 2, 2]);
    let models: Vec<_> = steps(home.path(), "training")
        .iter()
        .map(|step| fs::read(step.join("model.safetensors")).unwrap())
        .collect();
    assert!(models[0] != models[1], "the seed matters");
}

#[test]
fn every_closed_recipe_runs_quick_and_stores_nothing() {
    let home = tempfile::tempdir().unwrap();
    let [table, _] = succeeded(evalatin(home.path(), "reproduce --quick --format csv").output());
    for recipe in Recipe::built_in() {
        let modality = Recipe::find(recipe, Size::Quick).unwrap().settings.modality();
        assert_eq!(
            table.contains(&format!("pos,{recipe}+quick,")),
            modality == Modality::Closed,
            "{table}"
        );
    }
    assert!(!home.path().join("submissions").exists());
}

#[test]
fn the_first_run_ends_in_at_most_50_lines() {
    let home = tempfile::tempdir().unwrap();
    for width in [80, 120] {
        let arguments = "reproduce --quick --manifest evalatin-2020";
        let mut command = evalatin(home.path(), arguments);
        // Nothing listens on port 1, so the sample stands in for the task's data.
        command.env_remove("EVALATIN_MIRROR").env("ALL_PROXY", "http://127.0.0.1:1");
        let [text, _] = succeeded(command.env("COLUMNS", width.to_string()).output());
        assert!(text.lines().count() <= 50, "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        let parts =
            ["Quick runs", "\n sdnc ", "Do the papers reproduce?", " within tolerance", "Next:"];
        assert!(parts.map(|part| text.find(part).expect(part)).is_sorted(), "{text}");
        assert!(text.contains("data is not available") && !text.contains("+quick"), "{text}");
    }
}

#[test]
fn a_quick_ensemble_runs_its_members_too() {
    let home = tempfile::tempdir().unwrap();
    let recipe = "extends = 'ensemble'\nensemble.members = ['sdnc', 'nmt']";
    fs::write(home.path().join("mine.toml"), recipe).unwrap();
    let arguments = "reproduce mine.toml --quick --set schedule.max_epochs=1 --format csv";
    let [table, _] = succeeded(evalatin(home.path(), arguments).output());
    for system in ["mine", "sdnc", "nmt"] {
        assert!(table.contains(&format!("lemma,{system}+quick+schedule.max_epochs=1,")), "{table}");
    }
}

#[test]
fn each_seeds_ensemble_is_made_of_its_members_under_that_seed() {
    let home = tempfile::tempdir().unwrap();
    let recipe = "extends = 'ensemble'\nensemble.members = ['sdnc', 'ddnc']";
    fs::write(home.path().join("mine.toml"), recipe).unwrap();
    let tiny = "--set network.hidden=4 --set schedule.max_epochs=1";
    succeeded(
        evalatin(home.path(), &format!("reproduce sdnc ddnc mine.toml --seeds 1,2 {tiny}"))
            .output(),
    );

    let store = Store::new(home.path().join("submissions/sample"), "sample");
    for seed in ["", "+seed=2"] {
        let name = |recipe| format!("{recipe}+network.hidden=4+schedule.max_epochs=1{seed}");
        let members = store.get(&name("mine")).unwrap().record.provenance.members;
        assert_eq!(Vec::from_iter(members.into_keys()), ["ddnc", "sdnc"].map(name));
    }
}

#[test]
fn the_nmt_models_repeat_and_each_has_a_row_among_the_runs() {
    let arguments = "reproduce nmt --set schedule=nmt-fast --set tags.epoch_share=0.5 --set network.hidden=8 --set network.embeddings=8 --set schedule.precision=bf16";
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [first, second] = homes.each_ref().map(|home| {
        succeeded(evalatin(home.path(), arguments).output());
        fs::read(steps(home.path(), "models")[0].join("lemma/model.safetensors")).unwrap()
    });
    assert!(first == second);
    let [runs, _] = succeeded(evalatin(homes[0].path(), "table --runs --format csv").output());
    let rows: Vec<_> = runs.lines().filter(|row| row.contains("\"cpu, bf16\"")).collect();
    assert!(rows[0].contains(" (lemma),") && rows[0].contains(",nmt-fast,10,"), "{runs}");
    assert!(rows[1].contains(" (pos),") && rows[1].contains(",nmt-fast,5,"), "{runs}");
}

#[test]
fn a_failed_trial_stops_no_other_and_alone_runs_again() {
    let home = tempfile::tempdir().unwrap();
    let sweep =
        "sweep sdnc --quick --set schedule.max_epochs=1 --format csv --grid network.hidden=";
    let run = |sizes: &str| evalatin(home.path(), &format!("{sweep}{sizes}")).output();
    // A folder in the place of its log stops the trial of this size.
    succeeded(run("2"));
    let folder = &steps(home.path(), "training")[0];
    for file in ["done.json", "worker.log"] {
        fs::remove_file(folder.join(file)).unwrap();
    }
    fs::create_dir(folder.join("worker.log")).unwrap();

    let [first, second] = [(); 2].map(|()| run("2,4").unwrap());
    assert_eq!((first.status.code(), &first.stdout), (Some(1), &second.stdout));
    let [table, log] =
        [second.stdout, second.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(table.contains(",1,4,1,") && table.ends_with(",2,,,,,1,1\n"), "{table}");
    assert!(log.contains("worker.log") && log.contains("1 of 2 trials failed"), "{log}");
    assert!(log.matches("reused").count() == 2 && !log.contains("done in"), "{log}");
}

#[test]
fn asking_for_cuda_without_it_is_an_error() {
    let home = tempfile::tempdir().unwrap();
    let Output { status, stderr, .. } =
        evalatin(home.path(), "train bacon --device cuda").output().unwrap();
    assert_eq!(status.code(), Some(1));
    assert!(String::from_utf8(stderr).unwrap().contains("CUDA device 0 cannot be used: "));
}

#[test]
fn an_exported_model_gives_the_trained_ones_lists_and_keeps_its_history() {
    let home = tempfile::tempdir().unwrap();
    let run = |arguments: &str| succeeded(evalatin(home.path(), arguments).output());
    let dataset = sample(home.path());
    let texts: Vec<_> = dataset.all_blind().unwrap().iter().map(|(_, text)| text.blind()).collect();
    let store = Store::new(home.path().join("submissions/sample"), "sample");
    for (name, changes) in [
        ("joint-closed", "vectors.width = 8\nnetwork = { hidden = 8, members = 2 }"),
        ("bacon", "word_vectors.width = 8\nnetwork.hidden = 8"),
    ] {
        let recipes = [
            format!(
                "extends = '{name}'\n{changes}\nschedule.max_epochs = 3\nschedule.learning_rate = 0.02"
            ),
            format!(
                "format = 1\narchitecture = 'onnx'\nonnx = {{ model = '{name}.onnx', n_best = 3 }}"
            ),
        ];
        let names = ["trained", "exported"].map(|state| format!("{state}-{name}"));
        names.iter().zip(recipes).for_each(|(name, recipe)| {
            fs::write(home.path().join(format!("{name}.toml")), recipe).unwrap()
        });
        run(&format!("export-model trained-{name}.toml --out {name}.onnx"));
        run(&format!("reproduce trained-{name}.toml exported-{name}.toml"));

        let [trained, exported] = names.map(|name| store.get(&name).unwrap());
        assert_eq!(
            (exported.record.modality, &exported.record.training),
            (Modality::Closed, &trained.record.training)
        );
        let [trained, exported] = [trained, exported]
            .map(|run| run.predictions_for(0, &texts).unwrap().into_iter().flat_map(|text| text.0));
        for (trained, exported) in trained.zip(exported) {
            // Two hypotheses that are nearly as likely may swap places.
            let same = trained.iter().find(|one| one.labels == exported[0].labels);
            for other in [&trained[0], same.unwrap()] {
                let gap = other.probability.unwrap().0.abs_diff(exported[0].probability.unwrap().0);
                assert!(gap <= 20, "{name}: {trained:?} {exported:?}");
            }
        }
        fs::write(home.path().join("text.txt"), "Fiat lux, 7.").unwrap();
        let [table, _] = run(&format!("tag text.txt --model {name}.onnx --format csv"));
        assert_eq!(
            (table.lines().count(), table.lines().last()),
            (
                6,
                Some(if name == "bacon" {
                    "text.txt,1,5,.,_,PUNCT,_,,11,12,,"
                } else {
                    "text.txt,1,5,.,.,PUNCT,_,,11,12,,"
                })
            )
        );
    }
}
