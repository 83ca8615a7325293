//! The tables in the docs are what the command prints.

use evalatin::analysis::claims::{Claims, Evidence};
use evalatin::analysis::{Line, Order, Run, Scoreboard, experiment_name, group_by_experiment};
use evalatin::dataset::Manifest;
use evalatin::report::{published_plot, search_plot};
use evalatin::submission::Store;

use crate::pages::{assert_blocks_current, assert_current, needs_data};
use crate::support::Desk;

#[test]
fn the_plot_in_the_docs_is_current() {
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    let mut stored = Store::new(Desk::new().path("none"), &manifest.name).list().unwrap();
    // Other schedules would crowd out the systems themselves.
    stored.retain(|run| !experiment_name(&run.name).contains('+'));
    let systems = group_by_experiment(&stored, |run| Some(&run.record));
    let lines = systems.into_iter().map(|seeds| {
        let runs = seeds.into_iter().map(|run| Run::Stored(run.clone().into()));
        Line::of_runs(&manifest, runs.collect())
    });
    let board = Scoreboard::new(&manifest, lines.collect(), Order::ByPaper);
    let plot = published_plot(&board, &Claims::of(&manifest).unwrap().tolerances());
    assert_current("docs/published.svg", &(plot.unwrap() + "\n"));
}

#[test]
fn the_plot_of_bacons_search_is_current() {
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    let store = Store::new(Desk::new().path("none"), &manifest.name);
    let evidence = Evidence::from_records(&manifest, &store).unwrap();
    let assessment = Claims::of(&manifest).unwrap().assess(&evidence).unwrap();
    assert_current("docs/search.svg", &(search_plot(&assessment.searches[0]).unwrap() + "\n"));
}

#[test]
fn tables_in_the_docs_are_current() {
    let run = |arguments: &str| Desk::new().run(arguments).succeeds().stdout;
    assert_blocks_current(|arguments| !needs_data(arguments), run);
}
