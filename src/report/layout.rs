//! Fits a table into a width. Headings wrap first, and then text. If even that is too wide, the
//! table is cut into panels, between one group of columns and the next. Each panel repeats the
//! columns that name the rows.

use super::table::Fitting;
use super::{Cell, Table};

/// How a medium measures, in whole units of its own.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    /// The room for a table.
    pub(super) width: usize,
    /// The space that goes with each column.
    pub(super) gap: usize,
    /// A longer word may be broken.
    pub(super) longest_word: usize,
    pub(super) text: fn(&str) -> usize,
    /// The width of a number, and of what follows it.
    pub(super) number: fn(&Cell) -> [usize; 2],
}

/// A column's place in a panel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    /// Its index in the table.
    pub(super) column: usize,
    pub(super) is_numeric: bool,
    pub(super) width: usize,
    /// The part of the width that is kept for what follows numbers, so that their points align.
    pub(super) suffix: usize,
    /// The width at which no cell wraps.
    cells: usize,
    least: usize,
}

impl Slot {
    pub(super) fn wraps(&self) -> bool {
        self.width < self.cells
    }

    /// Whether some cell is likely to need more than two lines. Wrapped lines are seldom full.
    pub(super) fn is_cramped(&self) -> bool {
        self.width * 9 < self.cells * 5
    }
}

impl Ruler {
    /// The panels of the columns that people see.
    pub(super) fn fit(&self, table: &Table) -> Vec<Vec<Slot>> {
        self.fit_columns(table, table.shown_columns())
    }

    /// The panels of these columns.
    pub(super) fn fit_columns(
        &self,
        table: &Table,
        columns: impl Iterator<Item = usize>,
    ) -> Vec<Vec<Slot>> {
        let slots = Vec::from_iter(columns.map(|column| self.measure(table, column)));
        let (leading, figures) = slots.split_at(naming_columns(&slots));
        let is_repeated = |slot: &&Slot| table.columns[slot.column].fitting != Fitting::Optional;
        let names = Vec::from_iter(leading.iter().filter(is_repeated).copied());
        let fits = |panel: &[Slot], more: &[Slot]| {
            self.total(panel.iter().chain(more).map(|slot| slot.least)) <= self.width
        };
        let belong_together = |left: &Slot, right: &Slot| {
            let [left, right] = [left, right].map(|slot| &table.columns[slot.column]);
            right.fitting != Fitting::Independent
                || (right.group.is_some() && right.group == left.group)
        };

        let mut panels = Vec::new();
        let mut panel = leading.to_vec();
        let mut has_figures = false;
        for group in figures.chunk_by(belong_together) {
            // Only a group that no panel could hold is cut within itself.
            let piece_length = if fits(&names, group) { group.len() } else { 1 };
            for piece in group.chunks(piece_length) {
                if has_figures && !fits(&panel, piece) {
                    panels.push(panel);
                    panel = names.clone();
                }
                panel.extend(piece);
                has_figures = true;
            }
        }
        panels.push(panel);
        panels.iter_mut().for_each(|panel| self.narrow(panel));
        panels
    }

    /// Whether a layout is one panel that stays within the width, with no cell over two lines.
    pub(super) fn is_comfortable(&self, panels: &[Vec<Slot>]) -> bool {
        let [panel] = panels else { return false };
        self.total(panel.iter().map(|slot| slot.width)) <= self.width
            && !panel.iter().any(Slot::is_cramped)
    }

    /// Breaks a heading into lines, between its pieces.
    pub(super) fn heading_lines(&self, heading: &str, width: usize) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for piece in self.pieces(heading) {
            match lines.last_mut() {
                Some(line) if (self.text)(format!("{line}{piece}").trim_end()) <= width => {
                    *line += piece
                }
                _ => lines.push(piece.to_owned()),
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }

    /// The parts between which a heading may break.
    fn pieces<'a>(&self, heading: &'a str) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        for mut word in heading.split_inclusive([' ', '-', '_', '.']) {
            while let Some((end, _)) = word
                .char_indices()
                .skip(1)
                .find(|&(at, c)| (self.text)(&word[..at + c.len_utf8()]) > self.longest_word)
            {
                pieces.push(&word[..end]);
                word = &word[end..];
            }
            pieces.push(word);
        }
        pieces
    }

    fn measure(&self, table: &Table, column: usize) -> Slot {
        let heading = &table.columns[column].heading;
        let pieces = self.pieces(heading).into_iter().map(|piece| (self.text)(piece.trim_end()));
        let mut least = pieces.max().unwrap_or(0);
        let mut cells = least;
        let mut number = 0;
        let mut suffix = 0;
        for cell in table.rows.iter().map(|row| &row[column]) {
            if let Some(text) = cell.as_text() {
                let word = text.split(' ').map(self.text).max().unwrap_or(0);
                least = least.max(word.min(self.longest_word));
                cells = cells.max((self.text)(text));
            } else {
                let [own, after] = (self.number)(cell);
                number = number.max(own);
                suffix = suffix.max(after);
                least = least.max(cell.interval().map_or(0, |interval| (self.text)(&interval)));
            }
        }
        least = least.max(number + suffix);
        cells = cells.max(least);
        let width = cells.max((self.text)(heading));
        Slot { column, is_numeric: table.is_numeric(column), width, suffix, cells, least }
    }

    fn narrow(&self, panel: &mut [Slot]) {
        if self.total(panel.iter().map(|slot| slot.width)) <= self.width {
            return;
        }
        // The widest columns give way first, down to a common level.
        let at = |level: usize, slot: &Slot| level.clamp(slot.least, slot.cells);
        let fits =
            |&level: &usize| self.total(panel.iter().map(|slot| at(level, slot))) <= self.width;
        let level = (0..=self.width).rev().find(fits).unwrap_or(0);
        panel.iter_mut().for_each(|slot| slot.width = at(level, slot));
    }

    fn total(&self, widths: impl Iterator<Item = usize>) -> usize {
        widths.map(|width| width + self.gap).sum()
    }
}

/// How many of the first columns name the rows: those of text before the figures, such as a task and
/// a system, with a rank if one stands before them. In any other table it is the first column alone.
fn naming_columns(slots: &[Slot]) -> usize {
    let figures = slots.iter().skip(1).position(|slot| slot.is_numeric);
    figures.map_or(slots.len().min(1), |after_first| after_first + 1)
}

/// The runs of a panel's columns that stand under one heading. Empty if none has such a heading.
pub(super) fn spans<'a>(table: &'a Table, panel: &'a [Slot]) -> Vec<(&'a str, &'a [Slot])> {
    let group = |slot: &Slot| table.columns[slot.column].group.as_deref().unwrap_or_default();
    if panel.iter().all(|slot| group(slot).is_empty()) {
        return Vec::new();
    }
    panel.chunk_by(|a, b| group(a) == group(b)).map(|slots| (group(&slots[0]), slots)).collect()
}
