//! Tables for a terminal. comfy-table draws the cells. What it cannot do is here and in `layout`:
//! headings over several columns, sections, aligned decimal points, and panels for a wide table.

use std::mem;

use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, TableStyle, Width};
use unicode_width::UnicodeWidthStr;

use super::layout::{Ruler, Slot, spans};
use super::table::{Fitting, printable};
use super::{Cell, Table};

/// The terminal that tables are drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminal {
    /// How many characters a line may have.
    pub width: usize,
    /// Whether the text may have the escape codes that make the best figures bold.
    pub has_bold: bool,
}

impl Terminal {
    /// The longest line. Notes would be hard to read in longer ones.
    pub const MAX_WIDTH: usize = 120;
}

impl Default for Terminal {
    fn default() -> Self {
        Self { width: Self::MAX_WIDTH, has_bold: false }
    }
}

/// Stands before a best figure, since bold does not survive a pipe.
const BEST: &str = "▸";

const RULER: Ruler = Ruler {
    width: Terminal::MAX_WIDTH,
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

/// The panels of a table, and whether deviations stand under their means.
fn lay_out(table: &Table, width: usize) -> (Vec<Vec<Slot>>, bool) {
    let mut layouts = Vec::new();
    // In order of preference. A second line for some rows reads better than a second panel for all.
    for has_optional in [true, false] {
        for (ruler, is_stacked) in [(RULER, false), (STACKED, true)] {
            let ruler = Ruler { width, ..ruler };
            let is_kept = |&column: &usize| {
                has_optional || table.columns[column].fitting != Fitting::Optional
            };
            let panels = ruler.fit_columns(table, table.shown_columns().filter(is_kept));
            let is_cramped = panels.iter().flatten().any(Slot::is_cramped);
            layouts.push(((panels.len(), is_cramped), panels, is_stacked));
        }
    }
    let best = layouts.into_iter().min_by_key(|(cost, ..)| *cost);
    let (_, panels, is_stacked) = best.expect("there are four layouts");
    (panels, is_stacked)
}

pub(super) fn terminal(table: &Table, notes: &[&str], terminal: Terminal) -> String {
    let paragraph = |text: &str| paragraph(text, terminal.width);
    let mut text = paragraph(&table.title);
    let (panels, is_stacked) = lay_out(table, terminal.width);
    let is_drawn = |column: &usize| panels.iter().flatten().any(|slot| slot.column == *column);
    let left_out = table.shown_columns().filter(|column| !is_drawn(column));
    let left_out = Vec::from_iter(left_out.map(|column| table.columns[column].full_heading()));
    for panel in panels {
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
    if terminal.has_bold {
        text = emboldened(&text);
    }
    text += if notes.is_empty() && left_out.is_empty() { "" } else { "\n" };
    if !left_out.is_empty() {
        let columns = left_out.join(", ");
        text += &paragraph(&format!("No room for {columns}; `--format markdown` has all columns."));
    }
    text.extend(notes.iter().map(|note| paragraph(note)));
    text
}

/// Names and flags have hyphens, so lines break only at spaces, or else within a word that is too long.
pub(super) fn paragraph(text: &str, width: usize) -> String {
    indented(text, width, ["", ""])
}

/// A paragraph whose first line and later lines start with these texts.
pub(super) fn indented(text: &str, width: usize, [first, later]: [&str; 2]) -> String {
    let options = textwrap::Options::new(width)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(first)
        .subsequent_indent(later);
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
            difference: None,
            deviation: Some(0.5),
            interval: None,
            is_best: false,
            is_significant: true,
        }));
        let shown = |columns| {
            let table =
                Table::new("Scores", &vec!["Split"; columns], [vec![score.clone(); columns]]);
            terminal(&table, &[], Terminal::default())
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
