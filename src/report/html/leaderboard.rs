//! The table of systems, which the page's script sorts and filters.

use maud::{Markup, html};

use super::palette::Palette;
use super::sections::notes;
use crate::analysis::Scoreboard;
use crate::dataset::Modality;
use crate::report::{Cell, Table};

/// `table` is the board's, with a row for each of its lines. Each modality has a body of its own,
/// so that no sorting mixes them.
pub(super) fn leaderboard(board: &Scoreboard, table: &Table, palette: &Palette) -> Markup {
    let figures: Vec<_> =
        table.shown_columns().filter(|&column| table.columns[column].group.is_some()).collect();
    let group = |column: &usize| table.columns[*column].group.as_deref().unwrap_or_default();
    let rows = |modality| {
        board.lines.iter().zip(&table.rows).filter(move |(line, _)| line.modality == modality)
    };
    let modalities: Vec<_> =
        Modality::ALL.into_iter().filter(|&modality| rows(modality).next().is_some()).collect();
    let tasks = Vec::from_iter(figures.chunk_by(|a, b| group(a) == group(b)));
    html! {
        p {
            label { "Find " input #find type="search" placeholder="decoder"; }
            label { "Modality " select #modality { option value="" { "both" } @for modality in &modalities { option { (modality) } } } }
            // A phone has room for one task's columns. The script reveals this control.
            @if tasks.len() > 1 {
                label #one-task hidden { "Show " select #shown-task { @for columns in &tasks { option { (group(&columns[0])) } } } }
            }
        }
        .scroll { table #board {
            thead {
                tr { td {} @for columns in &tasks { th .span data-task=(group(&columns[0])) colspan=(columns.len()) { (group(&columns[0])) } } }
                tr {
                    th { button { "System" } }
                    @for &column in &figures { th .number data-task=(group(&column)) { button title={ "Sort by " (table.columns[column].full_heading()) } { (table.columns[column].heading) } } }
                }
            }
            @for &modality in &modalities { tbody data-modality=(modality) {
                tr .section { th colspan=(figures.len() + 1) { span { (modality.heading()) } } }
                @for (line, row) in rows(modality) { tr .system {
                    @let description = &line.description;
                    @let work = description.work.as_ref().and_then(|key| board.manifest.works.get(key));
                    th scope="row" data-key=(description.title) {
                        details {
                            summary {
                                (palette.swatch(&line.name)) (description.title)
                                @if description.title != line.name { " " code { (line.name) } }
                            }
                            p .note {
                                (description.about.as_deref().unwrap_or("The manifest does not describe it."))
                                @if let Some(work) = work { " See " (work.label) "." }
                            }
                        }
                    }
                    @for &column in &figures { (figure(&row[column], group(&column))) }
                } }
            } }
        } }
        p .note { "Choose a heading to sort by it, or a system to read what it is." }
        (notes(table))
    }
}

fn figure(cell: &Cell, task: &str) -> Markup {
    html! {
        td .number .best[cell.is_best()] data-task=(task) data-key=[cell.shown()] {
            (cell.shown_or_dash())
            @if !cell.suffix().is_empty() { small { (cell.suffix()) } }
        }
    }
}
