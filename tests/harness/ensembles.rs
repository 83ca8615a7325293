//! Ensembles of stored runs. No worker is within these commands' reach, since no runtime is.

use evalatin::corpus::Upos;
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::recipe::{Recipe, Size};
use evalatin::storage::Cache;
use evalatin::submission::{Hypothesis, Modality, Predictions, Probability, Store};

use crate::support::Desk;

fn store(desk: &Desk) -> Store {
    Store::new(desk.path("submissions/sample"), Manifest::SAMPLE)
}

/// Stores a system that gives every word of the sample one tag, with this probability.
fn store_tagger(desk: &Desk, name: &str, upos: Upos, probability: Option<u16>, modality: Modality) {
    desk.on_sample("reproduce lookup").succeeds();
    let mut record = store(desk).get("lookup").unwrap().record;
    record.modality = modality;
    let dataset = Dataset {
        manifest: Manifest::find(Manifest::SAMPLE.as_ref()).unwrap(),
        fetcher: Fetcher::from_env(Cache::at(desk.path("cache")), Progress::silent()),
    };
    let texts: Vec<_> = dataset.all_blind().unwrap().iter().map(|(_, text)| text.blind()).collect();
    let word = vec![Hypothesis {
        labels: upos.into(),
        probability: probability.map(Probability),
        doubts: None,
    }];
    let draw = texts.iter().map(|text| Predictions(vec![word.clone(); text.forms().count()]));
    store(desk)
        .save(name, &record, &texts, &[draw.collect()], &Default::default(), &|_| false)
        .unwrap();
}

fn write_ensemble(desk: &Desk, members: &str) {
    desk.write(
        "mine.toml",
        format!("format = 1\narchitecture = 'ensemble'\nensemble.members = {members}"),
    );
}

#[test]
fn an_ensemble_of_stored_runs_follows_the_surest_and_is_open_if_one_is() {
    let desk = Desk::new();
    store_tagger(&desk, "nouns", Upos::Noun, Some(6000), Modality::Closed);
    store_tagger(&desk, "verbs", Upos::Verb, Some(9000), Modality::Open);
    write_ensemble(&desk, "['nouns', 'verbs']");
    desk.on_sample("reproduce mine.toml --format csv").succeeds().prints(&["pos,mine,", ",39.02,"]);
    let record = store(&desk).get("mine").unwrap().record;
    assert_eq!(record.modality, Modality::Open);
    assert_eq!(Vec::from_iter(record.provenance.members.keys()), ["nouns", "verbs"]);

    // Under another seed it needs its members' runs with that seed.
    desk.on_sample("reproduce mine.toml --seed 2").fails_saying(&["needs a run of nouns+seed=2"]);
    desk.on_sample("reproduce mine.toml --quick").fails_saying(&["needs a run of nouns+quick"]);
}

#[test]
fn an_ensemble_that_cannot_be_built_is_refused_with_the_cause() {
    let desk = Desk::new();
    store_tagger(&desk, "sure", Upos::Noun, None, Modality::Closed);
    for (members, cause) in [
        ("[]", "names no system"),
        ("['sure']", "sure gives no probabilities"),
        ("['sure', 'sure']", "names a system twice"),
        ("['absent']", "needs a run of absent"),
        ("['mine']", "has the ensemble mine as a member"),
    ] {
        write_ensemble(&desk, members);
        desk.on_sample("reproduce mine.toml").fails_saying(&[cause]);
        assert!(!desk.path("submissions/sample/mine").exists());
    }
    desk.on_sample("train ensemble").fails_saying(&["an ensemble, which has nothing to train"]);
}

#[test]
fn members_must_be_distinct_runs_on_one_training_set() {
    let desk = Desk::new();
    store_tagger(&desk, "a", Upos::Noun, Some(6000), Modality::Closed);
    store_tagger(&desk, "a+seed=2", Upos::Verb, Some(6000), Modality::Closed);
    store_tagger(&desk, "copy", Upos::Noun, Some(6000), Modality::Closed);
    write_ensemble(&desk, "['a', 'copy']");
    desk.on_sample("reproduce mine.toml").fails_saying(&["one run as both a and copy"]);
    write_ensemble(&desk, "['a', 'a+seed=2']");
    desk.on_sample("reproduce mine.toml --seed 2")
        .fails_saying(&["one run as both a and a+seed=2"]);
    desk.on_sample("reproduce mine.toml").succeeds();

    let digest = store(&desk).get("a").unwrap().record.provenance.data["training"].to_string();
    let record = "submissions/sample/a/submission.json";
    desk.write(record, desk.read(record).replace(&digest, &"0".repeat(64)));
    desk.on_sample("reproduce mine.toml").fails_saying(&["different versions of the training set"]);
}

#[test]
fn a_change_to_a_member_in_the_same_command_renames_the_ensemble() {
    let recipes = ["ensemble", "sdc", "bacon"].map(|name| Recipe::find(name, Size::Full).unwrap());
    let changes = ["network.features=8", "network.layers=1"].map(|set| set.parse().unwrap());
    let recipes = Recipe::with_overrides(&recipes, &changes).unwrap();
    assert_eq!(recipes[0].name, "ensemble+network.features=8");
}
