//! Writes tables as floats, or as long tables if one of them does not fit a page.

use std::collections::HashMap;

use super::caption::{caption, comments, label, printed_cautions};
use super::shape::{Deviation, PADDING, Shape, Span};
use super::text::{escape, escape_breakable, width};
use crate::report::layout::{Slot, spans};
use crate::report::{Cell, Table};

/// A page has room for 57 lines in `\small`. A table of more than these may break across pages.
const FLOAT_LINES: usize = 50;

pub(in crate::report) fn latex(tables: &[Table]) -> String {
    let shapes_within =
        |widths: &[Span]| Vec::from_iter(tables.iter().map(|table| Shape::choose(table, widths)));
    let is_float = |table: &Table, shape: &Shape| {
        shape.panels.iter().all(|slots| Panel { table, slots, shape }.height() <= FLOAT_LINES)
    };
    let mut shapes = shapes_within(&[Span::Column, Span::Page]);
    // Floats would drift past a long table, so one of those holds all in their places.
    let are_floats = tables.iter().zip(&shapes).all(|(table, shape)| is_float(table, shape));
    if !are_floats {
        shapes = shapes_within(&[Span::Page]);
    }

    let packages = if are_floats { "booktabs" } else { "booktabs,longtable" };
    let mut text = format!("% Needs \\usepackage{{{packages}}}\n");
    let mut uses_of_labels = HashMap::<_, usize>::new();
    for (table, shape) in tables.iter().zip(&shapes) {
        text += "\n";
        text += &comments(table);
        for (index, slots) in shape.panels.iter().enumerate() {
            let mut label = label(table);
            let uses = uses_of_labels.entry(label.clone()).or_default();
            *uses += 1;
            if *uses > 1 {
                label += &format!(":{uses}");
            }
            let room = shape.ruler.width / 2;
            let caption = match index {
                0 => caption(table, room),
                _ => escape_breakable(&table.title, room) + " (continued)",
            };
            let caption = format!("\\caption{{{caption}}}\\label{{{label}}}");
            text += &Panel { table, slots, shape }.write(are_floats, &caption);
        }
    }
    text
}

struct Panel<'a> {
    table: &'a Table,
    slots: &'a [Slot],
    shape: &'a Shape,
}

impl Panel<'_> {
    fn write(&self, is_float: bool, caption: &str) -> String {
        let Shape { span, size, ruler, .. } = self.shape;
        let setup = format!("\\{size}\\setlength{{\\tabcolsep}}{{0.{PADDING}em}}");
        let columns: String = self.slots.iter().map(|slot| self.column(slot)).collect();
        let columns = format!("@{{}}{columns}@{{}}");
        let head = self.head();
        let body = self.body();
        // A float may be pasted alone, so each one has the cautions.
        let paragraph = |caution| escape_breakable(caution, ruler.width / 2) + "\\par\n";
        let mut cautions = String::from_iter(printed_cautions(self.table).map(paragraph));
        if !cautions.is_empty() {
            cautions = format!("\\smallskip{{\\footnotesize\\raggedright\n{cautions}}}\n");
        }
        let lines = if is_float {
            let environment = if *span == Span::Column { "table" } else { "table*" };
            vec![
                format!("\\begin{{{environment}}}[tbp]"),
                format!("\\centering{setup}"),
                format!("\\begin{{tabular}}{{{columns}}}"),
                format!("{head}{body}\\bottomrule"),
                r"\end{tabular}".to_owned(),
                caption.to_owned(),
                format!("{cautions}\\end{{{environment}}}"),
            ]
        } else {
            vec![
                format!("\\begingroup{setup}"),
                format!("\\begin{{longtable}}{{{columns}}}"),
                format!("{caption}\\\\"),
                format!("{head}\\endfirsthead\n{head}\\endhead\n\\bottomrule\n\\endfoot"),
                format!("{body}\\end{{longtable}}"),
                format!("{cautions}\\endgroup"),
            ]
        };
        lines.join("\n") + "\n"
    }

    /// In lines, at most.
    fn height(&self) -> usize {
        // Ragged lines are a quarter empty at worst.
        let lines = |text: &str, room: usize| (width(text) * 4 / 3).div_ceil(room.max(1));
        let of_cell = |cell: &Cell, slot: &Slot| match cell.as_text() {
            Some(text) if width(text) > slot.width => lines(text, slot.width),
            _ => {
                let is_below = self.shape.deviation == Deviation::Below;
                1 + usize::from(cell.interval().is_some())
                    + usize::from(is_below && cell.deviation().is_some())
            }
        };
        let of_row =
            |row: &Vec<Cell>| self.slots.iter().map(|slot| of_cell(&row[slot.column], slot)).max();
        let rows: usize = self.table.rows.iter().filter_map(of_row).sum();
        let legend = self.table.legend.iter().map(String::as_str);
        let notes = legend.chain(printed_cautions(self.table));
        let notes: usize = notes.map(|note| lines(note, self.shape.ruler.width)).sum();
        rows + self.table.sections.len() * 3 / 2 + notes
    }

    fn column(&self, slot: &Slot) -> String {
        if slot.wraps() {
            format!("p{{{:.2}em}}", slot.width as f64 / 100.0)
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
            let heading = &self.table.columns[slot.column].heading;
            let lines = self.shape.ruler.heading_lines(heading, slot.width);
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
                    "\\multicolumn{{{count}}}{{@{{}}l}}{{\\emph{{{}}}}} \\\\*\n",
                    escape(section)
                );
            }
            let cells: Vec<_> = self
                .slots
                .iter()
                .map(|slot| cell(&row[slot.column], slot, self.shape.deviation))
                .collect();
            body += &format!("{} {end}\n", cells.join(" & "));
        }
        body
    }
}

fn cell(cell: &Cell, slot: &Slot, place: Deviation) -> String {
    if let Some(text) = cell.as_text() {
        return match slot.wraps() {
            true => format!("\\raggedright {}", escape_breakable(text, slot.width)),
            false => escape(text),
        };
    }
    let signed = |number: String| number.replace('-', "$-$").replace('+', "$+$");
    let mut number = cell.shown().map_or("--".to_owned(), signed);
    if cell.is_best() {
        number = format!("\\textbf{{{number}}}");
    }
    let score = if let Cell::Score(score) = cell { Some(score) } else { None };
    let mark = if score.is_some_and(|score| score.is_significant) { "^{*}" } else { "" };
    let deviation = score.and_then(|score| score.deviation);
    let deviation = deviation.map(|deviation| format!("\\pm{deviation:.2}"));
    // Every number of a column leaves the same room after it, so that the decimal points align.
    let followed_by = |text: &str, scripts: &str| match (slot.suffix as f64 / 100.0, scripts) {
        (0.0, _) => text.to_owned(),
        (room, "") => format!("{text}\\makebox[{room:.2}em]{{}}"),
        (room, _) => format!("{text}\\makebox[{room:.2}em][l]{{${scripts}$}}"),
    };
    let mut lines = match (deviation, place) {
        (None, _) => vec![followed_by(&number, mark)],
        (Some(deviation), Deviation::Subscript) => {
            vec![followed_by(&number, &format!("{mark}_{{{deviation}}}"))]
        }
        (Some(deviation), Deviation::Below) => {
            vec![followed_by(&number, mark), followed_by(&format!("$^{{{deviation}}}$"), "")]
        }
    };
    lines.extend(cell.interval().map(|interval| format!("{{\\scriptsize{interval}}}")));
    match &lines[..] {
        [only] => only.clone(),
        _ => format!("\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{}\\end{{tabular}}", lines.join(r"\\")),
    }
}
