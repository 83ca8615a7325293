//! The tables of `evalatin compare`.

use super::{Cell, Column, Table};
use crate::analysis::{Estimate, Method, Pair, Ranking, Test, shown_p};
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
            row.push(Cell::text(place.modality));
            rows.push(row);
        }
    }
    let seeds: &[_] = if has_seeds { &["Seeds", "SD"] } else { &[] };
    let headings =
        [&["Task", "Split", "Rank", "System", "Accuracy", "Low", "High"], seeds, &PAIR_HEADINGS]
            .concat();
    let table = Table::new("Ranking: mean accuracy over texts", &headings, rows);
    let mut table = in_sections(table, rankings, |ranking| ranking.places.len());
    // People see the leader in the first row.
    table
        .columns
        .iter_mut()
        .filter(|column| column.key == "against")
        .for_each(|column| column.is_shown = false);
    let table =
        with_method(table.with_note("Diff. and p are against the first of each ranking."), test);
    match has_seeds {
        true => table.with_note("Runs under several seeds show their mean and SD; intervals and tests cover the choice of sentences only."),
        false => table,
    }
}

/// Every pair of systems.
pub fn pairs(rankings: &[Ranking], test: Test) -> Table {
    let rows = rankings.iter().flat_map(|ranking| {
        ranking.pairs.iter().map(move |pair| {
            let place = &ranking.places[pair.places[1]];
            [Cell::text(ranking.task), Cell::text(&ranking.split), Cell::text(&place.name)]
                .into_iter()
                .chain(pair_cells(ranking, pair))
                .chain([Cell::text(place.modality)])
                .collect()
        })
    });
    let headings = [&["Task", "Split", "System"][..], &PAIR_HEADINGS].concat();
    let table = Table::new("All pairs: mean accuracy over texts", &headings, rows);
    with_method(in_sections(table, rankings, |ranking| ranking.pairs.len()), test)
}

/// Gives each ranking a heading, and names the last column, which is the modality. With the task
/// and the split in the headings, the other columns fit a page.
fn in_sections(mut table: Table, rankings: &[Ranking], rows: fn(&Ranking) -> usize) -> Table {
    let is_mixed = rankings.iter().any(|ranking| common_modality(ranking).is_none());
    table.columns.push(Column::new("Modality").shown_if(is_mixed));
    for column in &mut table.columns {
        match column.key.as_str() {
            "task" | "split" => column.is_shown = false,
            "difference" => column.heading = "Diff.".to_owned(),
            "difference_low" => column.heading = "Low".to_owned(),
            "difference_high" => column.heading = "High".to_owned(),
            "p_uncorrected" => column.heading = "p alone".to_owned(),
            _ => {}
        }
    }
    table.divide(rankings.iter().flat_map(|ranking| {
        let modality = common_modality(ranking).map_or("Both modalities", Modality::heading);
        vec![format!("{modality}: {}, {}", ranking.task, ranking.split); rows(ranking)]
    }));
    table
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

fn with_method(table: Table, Test { method, resamples, seed }: Test) -> Table {
    let method = match method {
        Method::Bootstrap => "the paired bootstrap",
        Method::Randomisation => "approximate randomisation",
    };
    table
        .with_note(format!("Low and high bound 95% intervals, from {resamples} resamples of the sentences within each text (seed {seed})."))
        .with_note(format!("p is two-sided, by {method}, with Holm's correction over all pairs in a ranking."))
}
