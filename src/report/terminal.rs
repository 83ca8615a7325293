//! Tables for a terminal. comfy-table draws the cells. What it cannot do is here and in `layout`:
//! headings over several columns, sections, aligned decimal points, and panels for a wide table.

use std::mem;

use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, TableStyle, Width};
use unicode_width::UnicodeWidthStr;

use super::layout::{Ruler, Slot, spans};
use super::table::printable;
use super::{Cell, Table};

const WIDTH: usize = 120;

/// Stands before a best figure, since bold does not survive a pipe.
const BEST: &str = "▸";

const RULER: Ruler = Ruler {
    width: WIDTH,
    gap: 2,
    longest_word: 32,
    text: |text| printable(text).width(),
    number: |cell| [number(cell).width(), cell.suffix().width()],
};

/// For deviations that stand under their means.
const STACKED: Ruler = Ruler {
    number: |cell| {
        let deviation = cell.deviation().unwrap_or_default();
        [number(cell).width().max(deviation.width()), cell.mark().width()]
    },
    ..RULER
};

/// Whether the text may have a terminal's escape codes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    Bold,
}

pub(super) fn terminal(table: &Table, notes: &[&str], style: Style) -> String {
    let mut text = paragraph(&table.title);
    let beside = RULER.fit(table);
    // A second line for some rows reads better than a second panel for all.
    let stacked = (beside.len() > 1).then(|| STACKED.fit(table));
    let stacked = stacked.filter(|stacked| stacked.len() < beside.len());
    let is_stacked = stacked.is_some();
    for panel in stacked.unwrap_or(beside) {
        text += "\n";
        text += &group_headings(table, &panel);
        let mut headings = Some(headings(table, &panel));
        let mut rows = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            // A section's title runs across the columns, so each section is drawn by itself.
            if let Some(section) = table.sections.get(&index) {
                text += &draw(&panel, headings.take(), mem::take(&mut rows));
                text += if index == 0 { "" } else { "\n" };
                text += &paragraph(section);
            }
            let cells = panel.iter().map(|slot| content(&row[slot.column], slot, is_stacked));
            rows.push(cells.collect());
        }
        text += &draw(&panel, headings, rows);
    }
    if style == Style::Bold {
        text = emboldened(&text);
    }
    text += if notes.is_empty() { "" } else { "\n" };
    text.extend(notes.iter().map(|note| paragraph(note)));
    text
}

/// Names and flags have hyphens, so lines break only at spaces, or else within a word that is too long.
fn paragraph(text: &str) -> String {
    let options =
        textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

/// Draws some rows in a panel's columns. The only rule is the one under the headings, if there are any.
fn draw(panel: &[Slot], headings: Option<Vec<String>>, rows: Vec<Vec<String>>) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    if let Some(headings) = headings {
        grid.set_header(headings);
    }
    grid.add_rows(rows);
    for (column, slot) in grid.column_iter_mut().zip(panel) {
        let width = Width::Fixed((slot.width + RULER.gap) as u16);
        column.set_constraint(ColumnConstraint::Absolute(width));
        if slot.is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Makes each best figure bold. comfy-table's own styles would bring in a whole terminal library.
fn emboldened(text: &str) -> String {
    let word = |word: &str| match word.starts_with(BEST) {
        true => format!("\x1b[1m{}\x1b[0m{}", word.trim_end(), &word[word.trim_end().len()..]),
        false => word.to_owned(),
    };
    text.split_inclusive([' ', '\n']).map(word).collect()
}

/// The line above the columns' own headings, or nothing if no columns share one.
fn group_headings(table: &Table, panel: &[Slot]) -> String {
    let mut line = String::new();
    for (group, slots) in spans(table, panel) {
        let width = slots.iter().map(|slot| slot.width + RULER.gap).sum::<usize>() - RULER.gap;
        line += &match group {
            "" => format!(" {:width$} ", ""),
            _ if group.width() + 2 > width => format!(" {group:^width$} "),
            _ => format!(" {:─^width$} ", format!(" {group} ")),
        };
    }
    if line.is_empty() { line } else { line.trim_end().to_owned() + "\n" }
}

/// Each column's heading, with blank lines before it so that all end on the same line.
fn headings(table: &Table, panel: &[Slot]) -> Vec<String> {
    let lines = |slot: &Slot| {
        RULER.heading_lines(&printable(&table.columns[slot.column].heading), slot.width)
    };
    let all = Vec::from_iter(panel.iter().map(lines));
    let height = all.iter().map(Vec::len).max().unwrap_or(0);
    all.iter().map(|lines| "\n".repeat(height - lines.len()) + &lines.join("\n")).collect()
}

fn number(cell: &Cell) -> String {
    let mark = if cell.is_best() { BEST } else { "" };
    format!("{mark}{}", cell.shown_or_dash())
}

/// What a cell shows. Numbers are padded on the right, so that their decimal points align.
fn content(cell: &Cell, slot: &Slot, is_stacked: bool) -> String {
    if let Some(text) = cell.as_text() {
        return printable(text);
    }
    let line = |number: &str, suffix: &str| format!("{number}{suffix:0$}", slot.suffix);
    let suffix = if is_stacked { cell.mark().to_owned() } else { cell.suffix() };
    let first = line(&number(cell), &suffix);
    let deviation = cell.deviation().filter(|_| is_stacked).map(|deviation| line(&deviation, ""));
    Vec::from_iter([first].into_iter().chain(deviation).chain(cell.interval())).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::table::Score;

    #[test]
    fn deviations_go_under_their_means_before_a_table_is_cut_in_two() {
        let score = Cell::Score(Box::new(Score {
            value: 90.0,
            deviation: Some(0.5),
            interval: None,
            is_best: false,
            is_significant: true,
        }));
        let shown = |columns| {
            let table =
                Table::new("Scores", &vec!["Split"; columns], [vec![score.clone(); columns]]);
            terminal(&table, &[], Style::Plain)
        };
        assert!(shown(2).contains("90.00 ± 0.50*  90.00 ± 0.50*"));
        let wide = shown(10);
        let last: Vec<_> = wide.lines().rev().take(2).collect();
        assert_eq!(
            [last[1].matches("90.00*").count(), last[0].matches("± 0.50").count()],
            [10, 10]
        );
    }
}
