use evalatin::recipe::{Architecture, Recipe, Size};

use crate::support::{Desk, Outcome};

fn names(recipes: &[&str], overrides: &[&str]) -> Vec<String> {
    let recipes: Vec<_> =
        recipes.iter().map(|name| Recipe::find(name, Size::Full).unwrap()).collect();
    let overrides: Vec<_> = overrides.iter().map(|change| change.parse().unwrap()).collect();
    Recipe::with_overrides(&recipes, &overrides)
        .unwrap()
        .into_iter()
        .map(|recipe| recipe.name)
        .collect()
}

#[test]
fn every_built_in_recipe_has_a_smaller_quick_form() {
    for name in Recipe::built_in() {
        let [full, quick] = [Size::Full, Size::Quick].map(|size| Recipe::find(name, size).unwrap());
        assert_eq!(quick.name, format!("{name}+quick"));
        let epochs = |recipe: &Recipe| recipe.settings.to_json()["schedule"]["max_epochs"].as_u64();
        let is_smaller = quick.settings.data.share.get() < full.settings.data.share.get()
            || epochs(&quick) < epochs(&full);
        let trains = !matches!(
            full.settings.architecture,
            Architecture::Ensemble(_) | Architecture::Onnx(_)
        );
        assert_eq!(is_smaller, trains, "{name}");
    }
}

#[test]
fn an_override_renames_only_the_recipes_that_it_changes() {
    assert_eq!(
        names(&["bacon", "lookup"], &["network.hidden=50"]),
        ["bacon+network.hidden=50", "lookup"]
    );
    assert_eq!(names(&["bacon"], &["seed=1", "data.share=1"]), ["bacon"]);
    assert_eq!(
        names(
            &["bacon"],
            &["word_vectors.ngrams=[3, 4]", "seed=7", "prediction.unseen=untrained-row", "seed=2"]
        ),
        ["bacon+prediction.unseen=untrained-row+seed=2+word_vectors.ngrams=3_4"]
    );
}

#[test]
fn a_recipe_extends_a_file_beside_it() {
    let desk = Desk::new();
    desk.write("mine/base.toml", "\u{feff}extends = \"lookup\"\r\ndata.validation = 0.5\r\n");
    desk.write("mine/v1.2.toml", "extends = \"base.toml\"\nseed = 5\n");
    let recipe = Recipe::find(desk.path("mine/v1.2.toml").to_str().unwrap(), Size::Full).unwrap();
    assert_eq!(
        (&*recipe.name, recipe.settings.seed, recipe.settings.data.validation.get()),
        ("v1.2", 5, 0.5)
    );
}

#[test]
fn the_papers_schedule_is_the_default_and_a_named_one_replaces_it_whole() {
    let desk = Desk::new();
    let schedule = |recipe: &str| {
        desk.write("mine.toml", recipe);
        let recipe = Recipe::find(desk.path("mine.toml").to_str().unwrap(), Size::Full).unwrap();
        recipe.settings.to_json()["schedule"].clone()
    };
    for name in ["sdnc", "sdc", "sdsf", "ddnc", "ddc", "ddsf"] {
        assert_eq!(schedule(&format!("extends = '{name}'"))["name"], "paper");
    }
    assert_eq!(schedule("extends = 'nmt'")["halving"]["start"], 50_000);
    assert!(schedule("extends = 'nmt'\nschedule = 'nmt-fast'")["halving"].is_null());

    let changed = schedule("extends = 'sdc'\nschedule = { extends = 'fast', max_epochs = 2 }");
    assert_eq!(changed["optimiser"], "adam");
    assert_eq!(changed["max_epochs"], 2);
}

#[test]
fn a_faulty_recipe_is_refused_with_the_cause() {
    for (recipe, cause) in [
        ("extends = 'bacon'\nnetwork.hiden = 5", "unknown field `hiden`"),
        ("extends = 'lookup'\nsead = 5", "unknown field `sead`"),
        ("extends = 'lookup'\nquick.data.shar = 0.1", "unknown field `shar`"),
        ("extends = 'bacon'\nnetwork.hidden = 0", "network.hidden"),
        ("extends = 'bacon'\nword_vectors.width = 99999999999", "at most 4096"),
        ("extends = 'bacon'\nnetwork.dropout = 1.5", "not between 0 and 1"),
        ("extends = 'bacon'\nprediction.draws = 2", "nothing else is random"),
        ("extends = 'lookup'\narchitecture = 'bert'", "bert"),
        ("extends = 'lookup'\nformat = 2", "upgrade evalatin"),
        ("extends = 'lookup'\ndata.share = 0", "no training sentences"),
        ("extends = 'mine.toml'", "leads back to itself"),
        ("seed = ", "line 1"),
        ("extends = 'sdc'\nnetwork.hidden = 1000000", "`network.hidden` is at most 4096"),
        ("extends = 'nmt'\nnetwork = { hidden = 4096, layers = 16 }", "million weights"),
        ("extends = 'sdc'\nprediction.beam = 10000000", "`prediction.beam` is at most 100"),
        ("extends = 'bacon'\nword_vectors.ngrams = [3, 99]", "is at most 16"),
        ("extends = 'sdc'\nschedule.clip = 0", "`schedule.clip` must be a number above 0"),
        ("extends = 'sdc'\nschedule.clip = nan", "`schedule.clip` must be a number above 0"),
        ("extends = 'sdc'\nschedule.learning_rate = 0", "must be above 0"),
        ("extends = 'sdc'\nnetwork.dropout = 1", "must be below 1"),
    ] {
        Desk::new()
            .write("mine.toml", recipe)
            .run("train mine.toml --manifest sample")
            .fails_saying(&[cause]);
    }
    let desk = Desk::new();
    desk.run("train bakon").fails_saying(&["no recipe is called \"bakon\"", "bacon, bacon-mean"]);
    desk.run("sweep lookup --folds 100000000").fails_saying(&["at most 100 folds"]);
    let values = Vec::from_iter((1..200).map(|value| value.to_string())).join(",");
    desk.run(&format!("sweep sdc --grid network.hidden={values} --grid network.actions={values}"))
        .fails_saying(&["at most 20000 trials"]);
    desk.run("reproduce joint-shipped --seed 2")
        .fails_saying(&["another seed would give the same run"]);
    desk.run("train bacon --set hidden=5")
        .fails_saying(&["no setting \"hidden\"", "network.hidden"]);
}

#[test]
fn a_missing_worker_or_runtime_names_the_command_that_installs_it() {
    let desk = Desk::new();
    // A link, because a file that one thread has just written cannot be run while another forks.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = folder.path().join("evalatin");
    std::fs::hard_link(env!("CARGO_BIN_EXE_evalatin"), &alone).unwrap();
    let train = |arguments: &[&str]| {
        Outcome::of(desk.command(&alone).args(["train", "--manifest", "sample"]).args(arguments))
    };

    train(&["bacon"]).fails_saying(&["evalatin-worker", "cargo install"]);
    assert!(!desk.path("cache/steps").exists(), "no step starts before the check");
    train(&["lookup", "--device", "cuda"]).fails_saying(&["evalatin-worker"]);
    train(&["lookup"]).succeeds().prints(&["Validation of lookup"]);

    std::fs::write(folder.path().join("evalatin-worker"), "").unwrap();
    train(&["bacon"]).fails_saying(&["runtime is not installed", "evalatin setup"]);
}

#[test]
fn a_key_of_a_schedule_is_set_after_the_schedule_is_replaced_or_else_refused() {
    let set = |overrides: [&str; 2]| {
        let overrides = overrides.map(|assignment| assignment.parse().unwrap());
        Recipe::with_overrides(&[Recipe::find("nmt", Size::Full).unwrap()], &overrides)
    };
    let recipe = set(["schedule.precision=bf16", "schedule=nmt-fast"]).unwrap().remove(0);
    assert_eq!(recipe.name, "nmt+schedule=nmt-fast+schedule.precision=bf16");
    assert_eq!(recipe.settings.to_json()["schedule"]["precision"], "bf16");

    let error = set(["schedule=nmt-fast", "schedule.halving.start=5"]).unwrap_err();
    assert!(error.to_string().contains("no setting \"schedule.halving.start\""), "{error}");
}
