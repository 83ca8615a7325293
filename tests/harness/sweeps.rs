use std::{fs, mem};

use evalatin::recipe::{Recipe, Size};
use evalatin::storage::Digest;
use evalatin::submission::{Store, SweepRecord};

use crate::support::{Desk, Outcome};

const SWEEP: &str = "extends = 'lookup'\n[sweep]\nfolds = 3\nscreen = 2\nseeds = [4, 5]\ngrid.data.share = [0.3, 1]";

#[test]
fn a_sweep_ranks_settings_stores_them_and_gives_a_recipe_for_the_best() {
    let desk = Desk::new();
    desk.write("mine.toml", SWEEP);
    desk.on_sample("sweep mine.toml --dry-run")
        .succeeds()
        .prints(&["16 of 16 jobs", "1 more fold"]);
    assert!(!desk.path("cache/steps").exists());

    let first = desk.on_sample("sweep mine.toml --format csv").succeeds();
    let first = first.prints(&[
        ",1,0.3,4,56.99,2.57,",
        ",2,1,4,50.09,",
        "on all 3 folds,1,0.3,6,52.34,",
        ",data.share,-0.8918",
    ]);
    assert_eq!(desk.on_sample("table --sweep mine --format csv").stdout, first.stdout);
    desk.on_sample("sweep mine.toml --dry-run").prints(&["0 of 16 jobs"]);
    let again = desk.on_sample("sweep mine.toml --format csv").succeeds();
    assert!(again.stdout == first.stdout && !again.stderr.contains("done in"));

    let best = desk.path("submissions/sample/mine-best.toml");
    let [mut best, lookup] = [best.to_str().unwrap(), "lookup"]
        .map(|name| Recipe::find(name, Size::Full).unwrap().settings);
    assert_eq!(mem::replace(&mut best.data.share, lookup.data.share).get(), 0.3);
    assert_eq!(best, lookup);
    desk.on_sample("table").succeeds();
}

/// How many steps the cache holds.
fn cached_steps(desk: &Desk) -> usize {
    desk.path("cache/steps").read_dir().unwrap().count()
}

#[test]
fn a_sweep_goes_on_from_its_stored_results_without_the_cache() {
    let desk = Desk::new();
    let file = "submissions/sample/mine.sweep.json";
    let whole = desk.write("mine.toml", SWEEP).on_sample("sweep mine.toml --format csv").succeeds();
    let mut part: SweepRecord = serde_json::from_str(&desk.read(file)).unwrap();
    part.trials.truncate(5);
    desk.write(file, serde_json::to_string(&part).unwrap());
    fs::remove_dir_all(desk.path("cache/steps")).unwrap();

    desk.on_sample("table --sweep mine").succeeds().prints(&["5 of 10 trials finished"]);
    desk.on_sample("sweep mine.toml --dry-run").prints(&["6 of 16 jobs"]);
    let resumed = desk.on_sample("sweep mine.toml --format csv").succeeds();
    assert_eq!(resumed.stdout, whole.stdout);
    // Five trials are left, each with its training and its prediction.
    assert_eq!(resumed.stderr.matches("done in").count(), 10, "{}", resumed.stderr);

    // Results from other data are not taken over.
    part.data.insert("training".to_owned(), Digest::of("other sentences"));
    desk.write(file, serde_json::to_string(&part).unwrap());
    let anew = desk.on_sample("sweep mine.toml").succeeds();
    assert_eq!(anew.stderr.matches("done in").count(), 20, "{}", anew.stderr);
}

#[test]
fn a_sweep_deletes_its_own_models_and_no_others() {
    let desk = Desk::new();
    desk.on_sample("train lookup").succeeds();
    desk.on_sample("sweep lookup --grid data.share=0.5,1").succeeds();
    assert_eq!(cached_steps(&desk), 1);
    desk.on_sample("train lookup").succeeds().says(&["reused"]);

    desk.on_sample("sweep lookup --grid data.share=0.6 --keep-models").succeeds();
    assert_eq!(cached_steps(&desk), 3);
    // `reproduce` has a use for the models of plain seeds.
    desk.on_sample("sweep lookup --seeds 2").succeeds();
    desk.on_sample("reproduce lookup --seed 2")
        .succeeds()
        .says(&["training lookup+seed=2: reused"]);
}

#[test]
fn a_sweep_of_another_design_replaces_nothing() {
    let desk = Desk::new();
    desk.write("mine.toml", SWEEP).on_sample("sweep mine.toml").succeeds();
    let stored = desk.read("submissions/sample/mine.sweep.json");
    desk.on_sample("sweep mine.toml --grid data.share=0.5,0.6").succeeds().prints(&["mine+sweep="]);
    desk.write("mine.toml", SWEEP.replace("0.3", "0.4"));
    desk.on_sample("sweep mine.toml").fails_saying(&["mine.sweep.json holds something other"]);
    assert_eq!(desk.read("submissions/sample/mine.sweep.json"), stored);
}

#[test]
fn a_repeat_with_failures_does_not_replace_fuller_results() {
    let desk = Desk::new();
    desk.write("mine.toml", SWEEP).on_sample("sweep mine.toml").succeeds();
    let store = Store::new(desk.path("submissions/sample"), "sample");
    let whole = store.find_sweep("mine").unwrap().unwrap();
    let mut repeat = whole.clone();
    repeat.trials[0].result = None;
    assert_eq!(store.save_sweep(&repeat, "").unwrap(), None);
    assert_eq!(store.find_sweep("mine").unwrap(), Some(whole));
}

#[test]
fn a_faulty_sweep_is_refused_before_anything_runs() {
    let desk = Desk::new();
    desk.write("scalar.toml", "extends = 'lookup'\nsweep.grid.data.share = 1");
    for (arguments, cause) in [
        ("scalar.toml", "`data.share` needs a list"),
        ("lookup --grid data.shar=1", "no setting \"data.shar\""),
        ("lookup --grid data.share=1,2", "2 is not between 0 and 1"),
        ("lookup --grid data.share=", "one or more values"),
        ("lookup --grid data.share=1,1", "each once"),
        ("lookup --grid seed=1,2", "cannot be in a grid"),
        ("lookup --seeds 1,1", "given twice"),
        ("lookup --folds 1", "two or more"),
        ("lookup --folds 100", "no validation sentences"),
        ("lookup --folds 101", "at most 100 folds"),
        ("lookup --set data.fold=11", "is over 1"),
        ("ensemble", "nothing to train"),
        ("lookup --slurm", "needs Slurm's commands"),
    ] {
        let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
        command.env("PATH", desk.path("none")).args(["--manifest", "sample", "sweep"]);
        Outcome::of(command.args(arguments.split(' '))).fails_saying(&[cause]);
        assert!(!desk.path("cache/steps").exists());
    }
}

#[test]
fn bacons_grids_have_his_sizes() {
    let trials = |name| {
        let sweep = Recipe::find(name, Size::Full).unwrap().sweep;
        (sweep.points().len(), sweep.screened_folds())
    };
    let names = ["bacon-grid", "bacon-grid-released", "bacon-grid-part"];
    assert_eq!(names.map(trials), [(144, 5), (144, 3), (12, 2)]);
    Desk::new().on_sample("sweep bacon-grid --dry-run").prints(&["1450 of 1450 jobs"]);
}

#[test]
fn an_edited_recipe_for_the_best_stays_and_the_new_one_goes_beside_it() {
    let desk = Desk::new();
    let best = "submissions/sample/mine-best.toml";
    desk.write("mine.toml", SWEEP).on_sample("sweep mine.toml").succeeds();
    let written = desk.read(best);
    let edited = written.replace("0.3", "0.5");
    desk.write(best, &edited);
    for _ in 0..2 {
        desk.on_sample("sweep mine.toml").succeeds().says(&["mine-best-2.toml"]);
    }
    assert_eq!(desk.read(best), edited);
    assert_eq!(desk.read("submissions/sample/mine-best-2.toml"), written);
    assert_eq!(desk.path("submissions/sample").read_dir().unwrap().count(), 3);
}

#[test]
fn a_folder_that_cannot_take_the_results_fails_before_the_training() {
    let desk = Desk::new();
    desk.write("mine.toml", SWEEP).write("file", "");
    desk.on_sample("sweep mine.toml --submissions file/runs").fails_saying(&["cannot write into"]);
    assert!(!desk.path("cache/steps").exists());
}
