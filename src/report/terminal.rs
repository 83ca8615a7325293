//! Aligned columns that fit a terminal.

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
        text += &headings(table, &panel);
        for (index, row) in table.rows.iter().enumerate() {
            if let Some(section) = table.sections.get(&index) {
                text += if index == 0 { "" } else { "\n" };
                text += &paragraph(section);
            }
            let cells =
                panel.iter().map(|slot| cell_lines(&row[slot.column], slot, style, is_stacked));
            text += &side_by_side(&panel, &cells.collect::<Vec<_>>());
        }
    }
    text += if notes.is_empty() { "" } else { "\n" };
    text.extend(notes.iter().map(|note| paragraph(note)));
    text
}

fn paragraph(text: &str) -> String {
    wrapped(text, WIDTH).join("\n") + "\n"
}

/// Names and flags have hyphens, so lines break only at spaces, or else within a word that is too long.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    if text.width() <= width {
        return vec![text];
    }
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

fn headings(table: &Table, panel: &[Slot]) -> String {
    let width_of = |slots: &[Slot]| slots.iter().map(|slot| slot.width + RULER.gap).sum::<usize>();
    let mut text = String::new();
    for (group, slots) in spans(table, panel) {
        let width = width_of(slots) - RULER.gap;
        text += &match group {
            "" => format!(" {:width$} ", ""),
            _ if group.width() + 2 > width => format!(" {group:^width$} "),
            _ => format!(" {:─^width$} ", format!(" {group} ")),
        };
    }
    if !text.is_empty() {
        text = text.trim_end().to_owned() + "\n";
    }

    let lines = |slot: &Slot| RULER.heading_lines(&table.columns[slot.column].heading, slot.width);
    let height = panel.iter().map(|slot| lines(slot).len()).max().unwrap_or(0);
    let at_the_bottom = |slot: &Slot| {
        let lines = lines(slot);
        let above = vec![String::new(); height - lines.len()];
        above.iter().chain(&lines).map(|line| padded(&printable(line), slot)).collect()
    };
    text += &side_by_side(panel, &panel.iter().map(at_the_bottom).collect::<Vec<_>>());
    text + &"─".repeat(width_of(panel)) + "\n"
}

fn number(cell: &Cell) -> String {
    let mark = if cell.is_best() { BEST } else { "" };
    format!("{mark}{}", cell.shown_or_dash())
}

/// Each is as wide as the slot.
fn cell_lines(cell: &Cell, slot: &Slot, style: Style, is_stacked: bool) -> Vec<String> {
    if let Some(text) = cell.as_text() {
        return wrapped(text, slot.width).iter().map(|line| padded(line, slot)).collect();
    }
    let line =
        |number: &str, suffix: &str| padded(&format!("{number}{suffix:0$}", slot.suffix), slot);
    let suffix = if is_stacked { cell.mark().to_owned() } else { cell.suffix() };
    let mut first = line(&number(cell), &suffix);
    if cell.is_best() && style == Style::Bold {
        first = format!("\x1b[1m{first}\x1b[0m");
    }
    let deviation = cell.deviation().filter(|_| is_stacked).map(|deviation| line(&deviation, ""));
    let interval = cell.interval().map(|interval| padded(&interval, slot));
    [first].into_iter().chain(deviation).chain(interval).collect()
}

fn padded(text: &str, slot: &Slot) -> String {
    let padding = " ".repeat(slot.width.saturating_sub(text.width()));
    if slot.is_numeric { padding + text } else { text.to_owned() + &padding }
}

fn side_by_side(panel: &[Slot], cells: &[Vec<String>]) -> String {
    let line = |index: usize| {
        let parts = panel.iter().zip(cells).map(|(slot, lines)| match lines.get(index) {
            Some(line) => format!(" {line} "),
            None => " ".repeat(slot.width + RULER.gap),
        });
        parts.collect::<String>().trim_end().to_owned() + "\n"
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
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
