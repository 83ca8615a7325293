//! Chooses a table's width and type size for the page of an ACL paper: A4 at 11 pt, with margins of
//! 2.5 cm and two columns of 7.7 cm.

use super::text::width;
use crate::report::layout::{Ruler, Slot};
use crate::report::{Cell, Table};

/// On each side of a column, in hundredths of an em.
pub(super) const PADDING: usize = 35;

/// The widths of one column and of the whole text, in points.
const COLUMN_POINTS: usize = 219;
const TEXT_POINTS: usize = 455;

/// A size of type: its command, and the width of the whole text in hundredths of its em.
type Size = (&'static str, usize);

const SMALL: Size = ("small", 4550);
const FOOTNOTE: Size = ("footnotesize", 4910);
const SCRIPT: Size = ("scriptsize", 5340);

/// How much of the page a table takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    Column,
    Page,
}

/// Where a score's standard deviation stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deviation {
    Subscript,
    Below,
}

/// One way to set a table.
pub(super) struct Shape {
    pub(super) span: Span,
    /// The name of the command that sets the size of type.
    pub(super) size: &'static str,
    pub(super) deviation: Deviation,
    pub(super) ruler: Ruler,
    pub(super) panels: Vec<Vec<Slot>>,
}

impl Shape {
    /// The first shape in which the table is one piece and easy to read, and else that with the
    /// fewest panels. `widths` has the spans to try, in order.
    pub(super) fn choose(table: &Table, widths: &[Span]) -> Self {
        use Deviation::{Below, Subscript};
        let mut shapes = Vec::new();
        for &span in widths {
            let largest = Self::new(table, span, SMALL, Subscript);
            // Smaller type is better than wrapped text.
            if largest.is_comfortable() && !largest.panels[0].iter().any(Slot::wraps) {
                return largest;
            }
            let smaller = match span {
                Span::Column => &[(FOOTNOTE, Subscript), (FOOTNOTE, Below)][..],
                Span::Page => &[
                    (FOOTNOTE, Subscript),
                    (SCRIPT, Subscript),
                    (FOOTNOTE, Below),
                    (SCRIPT, Below),
                ],
            };
            for &(size, deviation) in smaller {
                let shape = Self::new(table, span, size, deviation);
                if shape.is_comfortable() {
                    return shape;
                }
                shapes.extend((span == Span::Page).then_some(shape));
            }
        }
        shapes
            .into_iter()
            .min_by_key(|shape| shape.panels.len())
            .expect("the page's width is tried")
    }

    fn new(table: &Table, span: Span, (size, text_width): Size, deviation: Deviation) -> Self {
        let points = if span == Span::Column { COLUMN_POINTS } else { TEXT_POINTS };
        let ruler = Ruler {
            // The ruler counts padding on both sides of each column, and the outer two have none.
            width: text_width * points / TEXT_POINTS + 2 * PADDING,
            gap: 2 * PADDING,
            longest_word: 1100,
            text: width,
            number: match deviation {
                Deviation::Subscript => |cell| {
                    let [own, mark, deviation] = widths(cell);
                    [own, mark.max(deviation)]
                },
                Deviation::Below => |cell| {
                    let [own, mark, deviation] = widths(cell);
                    [own.max(deviation), mark]
                },
            },
        };
        Self { span, size, deviation, panels: ruler.fit(table), ruler }
    }

    fn is_comfortable(&self) -> bool {
        self.ruler.is_comfortable(&self.panels)
    }
}

/// The widths of a number, of its mark of significance, and of its standard deviation.
fn widths(cell: &Cell) -> [usize; 3] {
    let own = width(&cell.shown_or_dash().replace('-', "+"));
    let Cell::Score(score) = cell else { return [own, 0, 0] };
    let mark = if score.is_significant { 55 } else { 0 };
    // Bold is wider by a seventh, and a subscript narrower by a tenth at least.
    let own = if score.is_best { own * 8 / 7 + 2 } else { own };
    let deviation =
        score.deviation.map_or(0, |deviation| width(&format!("+{deviation:.2}")) * 9 / 10);
    [own, mark, deviation]
}
