//! The tables of `evalatin compare`.

use std::collections::BTreeSet;

use super::table::{Fitting, capitalised};
use super::{Cell, Column, Table};
use crate::analysis::{Compared, Estimate, Method, Pair, Ranking, Test, shown_p};
use crate::dataset::Modality;

const PAIR_HEADINGS: [&str; 6] =
    ["Against", "Difference", "Difference low", "Difference high", "p uncorrected", "p"];

/// Each system with its interval, and tested against the leader.
pub fn leaderboard(rankings: &[Ranking], test: Test) -> Table {
    let has_seeds =
        rankings.iter().flat_map(|ranking| &ranking.places).any(|place| place.seeds.count > 1);
    let mut rows = Vec::new();
    for ranking in rankings {
        for (index, place) in ranking.places.iter().enumerate() {
            let Estimate { value, low, high } = place.accuracy;
            let rank = 1 + ranking
                .places
                .iter()
                .filter(|other| other.seeds.mean > place.seeds.mean)
                .count();
            let mut row = vec![
                Cell::text(ranking.metric),
                Cell::text(&ranking.split),
                Cell::Count(rank as u64),
                Cell::text(&place.name),
            ];
            row.extend([value, low, high].map(Cell::Figure));
            if has_seeds {
                row.extend([
                    Cell::Count(place.seeds.count as u64),
                    Cell::figure(place.seeds.deviation),
                ]);
            }
            let with_leader = ranking.pairs.iter().find(|pair| pair.places == [0, index]);
            row.extend(
                with_leader.map_or([const { Cell::Missing }; 6], |pair| pair_cells(ranking, pair)),
            );
            row.push(Cell::text(place.modality));
            row.push(with_leader.map_or(Cell::Missing, |pair| Cell::text(pair.compared)));
            rows.push(row);
        }
    }
    let seeds: &[_] = if has_seeds { &["Seeds", "SD"] } else { &[] };
    let headings =
        [&["Task", "Split", "Rank", "System", "Accuracy", "Low", "High"], seeds, &PAIR_HEADINGS]
            .concat();
    let table =
        Table::new(format!("Ranking: mean {} over texts", formula(rankings)), &headings, rows);
    let mut table = in_sections(table, rankings, |ranking| ranking.places.len());
    // People see the leader in the first row.
    table
        .columns
        .iter_mut()
        .filter(|column| column.key == "against")
        .for_each(|column| column.is_shown = false);
    let Test { resamples, seed, .. } = test;
    table.notes.push(format!(
        "Low and High bound the 95% confidence interval of the column before them. That of a score comes from {resamples} resamples of the sentences within each text (seed {seed})."
    ));
    table.notes.extend(has_seeds.then(|| {
        "A system with several seeds shows their mean and standard deviation (SD).".into()
    }));
    with_method(
        table.with_note("Diff. and p compare each system with the best one of its ranking."),
        rankings,
        test,
    )
}

/// Every pair of systems.
pub fn pairs(rankings: &[Ranking], test: Test) -> Table {
    let rows = rankings.iter().flat_map(|ranking| {
        ranking.pairs.iter().map(move |pair| {
            let place = &ranking.places[pair.places[1]];
            [Cell::text(ranking.metric), Cell::text(&ranking.split), Cell::text(&place.name)]
                .into_iter()
                .chain(pair_cells(ranking, pair))
                .chain([Cell::text(place.modality), Cell::text(pair.compared)])
                .collect()
        })
    });
    let headings = [&["Task", "Split", "System"][..], &PAIR_HEADINGS].concat();
    let table =
        Table::new(format!("All pairs: mean {} over texts", formula(rankings)), &headings, rows);
    with_method(in_sections(table, rankings, |ranking| ranking.pairs.len()), rankings, test)
}

/// Gives each ranking a heading, and names the last two columns. With the task and the split in the
/// headings, the other columns fit a page.
fn in_sections(mut table: Table, rankings: &[Ranking], rows: fn(&Ranking) -> usize) -> Table {
    let is_mixed = rankings.iter().any(|ranking| common_modality(ranking).is_none());
    table.columns.push(Column::new("Modality").shown_if(is_mixed));
    table.columns.push(Column::new("Compares").shown_if(kinds_of_test(rankings).len() > 1));
    for column in &mut table.columns {
        column.fitting = match column.key.as_str() {
            "low" | "high" | "seeds" | "p_uncorrected" => Fitting::Optional,
            "sd" | "difference_low" | "difference_high" | "p" => Fitting::WithPrevious,
            _ => Fitting::Independent,
        };
        match column.key.as_str() {
            "task" | "split" => column.is_shown = false,
            "accuracy" => column.heading = capitalised(formula(rankings)),
            "difference" => column.heading = "Diff.".to_owned(),
            "difference_low" => column.heading = "Low".to_owned(),
            "difference_high" => column.heading = "High".to_owned(),
            "p_uncorrected" => column.heading = "Raw p".to_owned(),
            _ => {}
        }
    }
    table.divide(rankings.iter().flat_map(|ranking| {
        let modality = common_modality(ranking).map_or("Both modalities", Modality::heading);
        vec![format!("{modality}: {}, {}", ranking.metric, ranking.split); rows(ranking)]
    }));
    table
}

fn formula(rankings: &[Ranking]) -> &'static str {
    rankings.first().map(|ranking| ranking.formula).unwrap_or_default().title()
}

fn common_modality(ranking: &Ranking) -> Option<Modality> {
    let has_all =
        |&modality: &Modality| ranking.places.iter().all(|place| place.modality == modality);
    Modality::ALL.into_iter().find(has_all)
}

fn pair_cells(ranking: &Ranking, pair: &Pair) -> [Cell; 6] {
    let Estimate { value, low, high } = pair.difference;
    let [value, low, high] = [value, low, high].map(Cell::Difference);
    let [uncorrected, p] = [pair.uncorrected, pair.p].map(|p| Cell::Precise(shown_p(p)));
    [Cell::text(&ranking.places[pair.places[0]].name), value, low, high, uncorrected, p]
}

fn kinds_of_test(rankings: &[Ranking]) -> BTreeSet<Compared> {
    rankings.iter().flat_map(|ranking| &ranking.pairs).map(|pair| pair.compared).collect()
}

fn with_method(mut table: Table, rankings: &[Ranking], test: Test) -> Table {
    let Test { method, resamples, seed } = test;
    let method = match method {
        Method::Bootstrap => "the paired bootstrap",
        Method::Randomisation => "approximate randomisation",
    };
    let kinds = kinds_of_test(rankings);
    let explain = |compared: &Compared| {
        match (compared, kinds.len()) {
        (Compared::Systems, 1) => "The tests compare systems: p and the difference's 95% interval come from a t-test over the seeds of both systems.".to_owned(),
        (Compared::Systems, _) => "Where both systems have several seeds, the test compares systems: p and the difference's 95% interval come from a t-test over the seeds.".to_owned(),
        (Compared::Runs, count) => format!(
            "{} compare runs, not systems, so another training seed could change the result: p comes from {method}, and the difference's 95% interval from the bootstrap, with {resamples} resamples of the sentences (seed {seed}). To compare systems, run both with several seeds.",
            if count == 1 { "The tests" } else { "The other tests" }
        ),
    }
    };
    table.notes.extend(kinds.iter().rev().map(explain));
    let name = |compared: &Compared| match compared {
        Compared::Systems => "a t-test over seeds",
        Compared::Runs => method,
    };
    table.legend.push("Low and High bound the 95% interval of the column before them".to_owned());
    if !kinds.is_empty() {
        let tests = Vec::from_iter(kinds.iter().map(name)).join(" or ");
        table.legend.push(format!("p comes from {tests}, with Holm's correction"));
    }
    table.with_note("p is two-sided, with Holm's correction over all pairs in a ranking. Raw p is the value before that correction.")
}
