//! Lays tables out for a text width of 16 cm: A4 with margins of 2.5 cm at 11 pt, as ACL has it too.

use std::collections::HashMap;

use super::text::{escape, escape_breakable, width};
use crate::report::layout::{Ruler, Slot, spans};
use crate::report::notes::first_mentions;
use crate::report::{Cell, Table};

/// Each size, and the text width of 455 pt in hundredths of its em.
const SIZES: [(&str, usize); 3] = [("small", 4550), ("footnotesize", 4910), ("scriptsize", 5340)];

/// On each side of a column, in hundredths of an em.
const PADDING: usize = 35;

/// A page has room for 57 lines in `\small`. A table of more than these may break across pages.
const FLOAT_LINES: usize = 50;

pub(in crate::report) fn latex(tables: &[Table]) -> String {
    let mut text = "% Needs \\usepackage{booktabs,longtable}\n".to_owned();
    let mut labels = HashMap::<_, usize>::new();
    // Floats would drift past a long table, so one of those holds all in their places.
    let is_float = tables.iter().all(|table| {
        let (_, ruler, panels) = choose_size(table);
        panels.iter().all(|slots| Panel { table, slots, ruler: &ruler }.height() <= FLOAT_LINES)
    });
    for (table, notes) in first_mentions(tables) {
        // A float may be pasted alone, so it keeps its cautions.
        let repeated = table.cautions().filter(|caution| !notes.contains(caution));
        let notes: Vec<_> = repeated.chain(notes.iter().copied()).collect();
        let (size, ruler, panels) = choose_size(table);
        for (index, slots) in panels.iter().enumerate() {
            let mut label = label(&table.title);
            let uses = labels.entry(label.clone()).or_default();
            *uses += 1;
            if *uses > 1 {
                label += &format!(":{uses}");
            }
            let continued = if index > 0 { " (continued)" } else { "" };
            let title = escape_breakable(&table.title, ruler.width / 2);
            let caption = format!("\\caption{{{title}{continued}}}\\label{{{label}}}");
            let notes = if index + 1 == panels.len() { &notes[..] } else { &[] };
            text += &Panel { table, slots, ruler: &ruler }.write(size, is_float, &caption, notes);
        }
    }
    text
}

/// The largest size if no cell wraps in it, and else the next that needs only one panel.
fn choose_size(table: &Table) -> (&'static str, Ruler, Vec<Vec<Slot>>) {
    let lay_out = |(size, room)| {
        let ruler =
            Ruler { width: room, gap: 2 * PADDING, longest_word: 1100, text: width, number };
        let panels = ruler.fit(table);
        (size, ruler, panels)
    };
    let [large, middle, least] = SIZES.map(lay_out);
    if large.2.len() == 1 && !large.2[0].iter().any(Slot::wraps) {
        large
    } else if middle.2.len() <= least.2.len() {
        middle
    } else {
        least
    }
}

fn number(cell: &Cell) -> [usize; 2] {
    let own = width(&cell.shown_or_dash().replace('-', "+"));
    let Cell::Score(score) = cell else { return [own, 0] };
    let mark = if score.is_significant { 55 } else { 0 };
    // Bold is wider by a seventh, and a subscript narrower by a tenth at least.
    let deviation =
        score.deviation.map_or(0, |deviation| width(&format!("+{deviation:.2}")) * 9 / 10);
    [own * 8 / 7 + 2, mark.max(deviation)]
}

fn label(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("tab:{}", words.collect::<Vec<_>>().join("-").to_lowercase())
}

struct Panel<'a> {
    table: &'a Table,
    slots: &'a [Slot],
    ruler: &'a Ruler,
}

impl Panel<'_> {
    fn write(&self, size: &str, is_float: bool, caption: &str, notes: &[&str]) -> String {
        let setup = format!("\\{size}\\setlength{{\\tabcolsep}}{{0.{PADDING}em}}");
        let columns: String = self.slots.iter().map(|slot| self.column(slot)).collect();
        let head = self.head();
        let body = self.body();
        let note = |note: &&str| escape_breakable(note, self.ruler.width / 2) + "\\par\n";
        let notes = match notes {
            [] => String::new(),
            _ => format!(
                "{{\\footnotesize\\raggedright\n{}}}\n",
                String::from_iter(notes.iter().map(note))
            ),
        };
        let lines = if is_float {
            [
                r"\begin{table*}",
                &format!("\\centering{setup}"),
                &format!("\\begin{{tabular}}{{{columns}}}"),
                &format!("{head}{body}\\bottomrule"),
                r"\end{tabular}",
                caption,
                &format!("\\smallskip\n{notes}\\end{{table*}}"),
            ]
            .join("\n")
        } else {
            [
                &format!("\\begingroup{setup}"),
                &format!("\\begin{{longtable}}{{{columns}}}"),
                &format!("{caption}\\\\"),
                &format!("{head}\\endfirsthead\n{head}\\endhead\n\\bottomrule\n\\endfoot"),
                &format!("{body}\\end{{longtable}}"),
                &format!("{notes}\\endgroup"),
            ]
            .map(String::as_str)
            .join("\n")
        };
        format!("\n{lines}\n")
    }

    /// In lines, at most.
    fn height(&self) -> usize {
        // Ragged lines are a quarter empty at worst.
        let lines = |text: &str, room: usize| (width(text) * 4 / 3).div_ceil(room.max(1));
        let of_cell = |cell: &Cell, slot: &Slot| match cell.as_text() {
            Some(text) if width(text) > slot.width => lines(text, slot.width),
            _ => 1 + usize::from(cell.interval().is_some()),
        };
        let of_row =
            |row: &Vec<Cell>| self.slots.iter().map(|slot| of_cell(&row[slot.column], slot)).max();
        let rows: usize = self.table.rows.iter().filter_map(of_row).sum();
        let notes: usize = self.table.notes.iter().map(|note| lines(note, self.ruler.width)).sum();
        rows + self.table.sections.len() * 3 / 2 + notes
    }

    fn column(&self, slot: &Slot) -> String {
        if slot.wraps() {
            // Rounded down, so that the shares never add up to more than the whole.
            format!("p{{0.{:03}\\textwidth}}", slot.width * 999 / self.ruler.width)
        } else {
            if slot.is_numeric { "r" } else { "l" }.to_owned()
        }
    }

    fn head(&self) -> String {
        let mut groups = Vec::new();
        let mut rules = String::new();
        let mut start = 1;
        for (group, slots) in spans(self.table, self.slots) {
            groups.push(format!("\\multicolumn{{{}}}{{c}}{{{}}}", slots.len(), escape(group)));
            if !group.is_empty() {
                rules += &format!("\\cmidrule(lr){{{start}-{}}}", start + slots.len() - 1);
            }
            start += slots.len();
        }
        let groups = if groups.is_empty() {
            rules
        } else {
            format!("{} \\\\\n{rules}\n", groups.join(" & "))
        };
        let heading = |slot: &Slot| {
            let lines =
                self.ruler.heading_lines(&self.table.columns[slot.column].heading, slot.width);
            let text = lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join(r"\\");
            let side = match slot.is_numeric {
                true if slot.suffix > 0 => 'c',
                true => 'r',
                false => 'l',
            };
            let text = match lines.len() {
                0 | 1 => text,
                _ => format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\\end{{tabular}}"),
            };
            if side == 'c' { format!("\\multicolumn{{1}}{{c}}{{{text}}}") } else { text }
        };
        let headings: Vec<_> = self.slots.iter().map(heading).collect();
        format!("\\toprule\n{groups}{} \\\\\n\\midrule\n", headings.join(" & "))
    }

    fn body(&self) -> String {
        // `\raggedright` gives `\\` another meaning in the last cell.
        let end =
            if self.slots.last().is_some_and(Slot::wraps) { r"\tabularnewline" } else { r"\\" };
        let mut body = String::new();
        for (index, row) in self.table.rows.iter().enumerate() {
            if let Some(section) = self.table.sections.get(&index) {
                body += if index == 0 { "" } else { "\\addlinespace\n" };
                let count = self.slots.len();
                body += &format!(
                    "\\multicolumn{{{count}}}{{l}}{{\\emph{{{}}}}} \\\\*\n",
                    escape(section)
                );
            }
            let cells: Vec<_> =
                self.slots.iter().map(|slot| cell(&row[slot.column], slot)).collect();
            body += &format!("{} {end}\n", cells.join(" & "));
        }
        body
    }
}

fn cell(cell: &Cell, slot: &Slot) -> String {
    if let Some(text) = cell.as_text() {
        return match slot.wraps() {
            true => format!("\\raggedright {}", escape_breakable(text, slot.width)),
            false => escape(text),
        };
    }
    let mut text = cell.shown().map_or("--".to_owned(), |number| number.replace('-', "$-$"));
    if cell.is_best() {
        text = format!("\\textbf{{{text}}}");
    }
    if slot.suffix > 0 {
        let mut scripts = String::new();
        if let Cell::Score(score) = cell {
            scripts += if score.is_significant { "^{*}" } else { "" };
            scripts.extend(score.deviation.map(|deviation| format!("_{{\\pm{deviation:.2}}}")));
        }
        let scripts = if scripts.is_empty() { scripts } else { format!("${scripts}$") };
        text += &format!("\\makebox[{:.2}em][l]{{{scripts}}}", slot.suffix as f64 / 100.0);
    }
    match cell.interval() {
        Some(interval) => format!(
            "\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\\\{{\\scriptsize{interval}}}\\end{{tabular}}"
        ),
        None => text,
    }
}
