//! The tables of `evalatin compare`.

use super::{Cell, Table};
use crate::analysis::{Estimate, Method, Pair, Ranking, Test, shown_p};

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
                Cell::text(ranking.task),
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
            rows.push(row);
        }
    }
    let seeds: &[_] = if has_seeds { &["Seeds", "SD"] } else { &[] };
    let headings =
        [&["Task", "Split", "Rank", "System", "Accuracy", "Low", "High"], seeds, &PAIR_HEADINGS]
            .concat();
    let table = with_method(Table::new("Ranking: mean accuracy over texts", &headings, rows), test);
    match has_seeds {
        true => table.with_note("Runs under several seeds show their mean and SD; intervals and tests cover the choice of sentences only."),
        false => table,
    }
}

/// Every pair of systems.
pub fn pairs(rankings: &[Ranking], test: Test) -> Table {
    let rows = rankings.iter().flat_map(|ranking| {
        ranking.pairs.iter().map(move |pair| {
            let system = Cell::text(&ranking.places[pair.places[1]].name);
            [Cell::text(ranking.task), Cell::text(&ranking.split), system]
                .into_iter()
                .chain(pair_cells(ranking, pair))
                .collect()
        })
    });
    with_method(
        Table::new(
            "All pairs: mean accuracy over texts",
            &[&["Task", "Split", "System"][..], &PAIR_HEADINGS].concat(),
            rows,
        ),
        test,
    )
}

fn pair_cells(ranking: &Ranking, pair: &Pair) -> [Cell; 6] {
    let Estimate { value, low, high } = pair.difference;
    let [value, low, high] = [value, low, high].map(Cell::Difference);
    let [uncorrected, p] = [pair.uncorrected, pair.p].map(|p| Cell::Precise(shown_p(p)));
    [Cell::text(&ranking.places[pair.places[0]].name), value, low, high, uncorrected, p]
}

fn with_method(table: Table, Test { method, resamples, seed }: Test) -> Table {
    let method = match method {
        Method::Bootstrap => "the paired bootstrap",
        Method::Randomisation => "approximate randomisation",
    };
    table
        .with_note(format!("Low and high bound 95% intervals, from {resamples} resamples of the sentences within each text (seed {seed})."))
        .with_note(format!("p is two-sided, by {method}, with Holm's correction over all pairs in a task and split."))
}
