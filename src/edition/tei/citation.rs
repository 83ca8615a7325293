//! The place in a work, from the numbers and identifiers in its markup.

use super::header::{Level, MAX_LEVELS};
use crate::edition::xml::is_among;
use crate::text::{Element, TeiClass};

/// The usual units of milestones, the largest first.
const USUAL_UNITS: [&str; 7] =
    ["book", "letter", "poem", "chapter", "paragraph", "section", "verse"];

/// Units of milestones that follow a book's layout, or Perseus's screens, and not the work.
const LAYOUT_UNITS: &str = "card carte col column fol folio line mspage page pagina para volume";

/// Divisions through which the numbers of lines run on, as in a play.
const RUNNING_DIVISIONS: &str = "act card scene";

/// Follows the elements of a text, and tells the citation at each point.
#[derive(Debug, Default)]
pub(super) struct Citation {
    /// One for each open element.
    open: Vec<Scope>,
    /// The milestones since the last division started, the largest first.
    milestones: Vec<Milestone>,
    line: Option<Line>,
    /// The last line's number, from which those without one are counted.
    counted_lines: u64,
    page: Option<String>,
    /// Whether the citation may differ from the one that was last asked for.
    has_changed: bool,
}

#[derive(Debug, Default)]
struct Scope {
    role: Role,
    number: Option<String>,
    /// Its `xml:id`, which serves where no division has a number.
    id: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Role {
    #[default]
    Other,
    /// A whole text, whose number or identifier is cited only if there is nothing else.
    Whole,
    Group,
    Division,
    RunningDivision,
    Quotation,
    Verse,
}

#[derive(Debug)]
struct Milestone {
    unit: String,
    number: String,
    /// Whether any text has come since it was passed.
    has_text: bool,
}

#[derive(Debug)]
struct Line {
    number: String,
    /// Whether it is a line of the source's page, and not a verse.
    is_physical: bool,
}

impl Citation {
    /// Takes the start of an element. `levels` are those that the header declares.
    pub(super) fn open(&mut self, element: &Element, class: TeiClass, levels: &[Level]) {
        let name = &*element.name;
        let mut scope = Scope::default();
        let id = || element.attribute("id").map(String::from);
        match name {
            "text" if self.open.last().is_some_and(|parent| parent.role == Role::Group) => {
                scope = self.open_division(element, Role::Division);
            }
            "tei" | "tei.2" if !self.open.is_empty() => {
                scope = self.open_division(element, Role::Division);
            }
            "text" => scope = Scope { role: Role::Whole, number: number_of(element), id: id() },
            "group" => scope.role = Role::Group,
            "cit" | "quote" => scope.role = Role::Quotation,
            _ if class == TeiClass::Division => {
                let kind = element.attribute("subtype").or(element.attribute("type"));
                let is_running =
                    is_among(RUNNING_DIVISIONS, &kind.unwrap_or_default().to_lowercase());
                let role = if is_running { Role::RunningDivision } else { Role::Division };
                scope = self.open_division(element, role);
                if element.attribute("type").is_some_and(|kind| kind == "edition") {
                    scope.role = Role::Whole;
                }
            }
            "pb" => {
                self.page = number_of(element).or(self.page.take());
                self.has_changed = true;
            }
            // Verse that is quoted in prose keeps the citation of the prose.
            "l" | "lb" | "milestone" | "p"
                if self.counted_lines == 0 && self.is_within(Role::Quotation) => {}
            "l" => scope = self.open_verse(element),
            "lb" => self.pass_line_break(number_of(element)),
            "milestone" => {
                let unit = element.attribute("unit").unwrap_or_default().to_lowercase();
                if let Some(number) = number_of(element).filter(|_| is_cited(&unit, levels)) {
                    self.pass_milestone(unit, number, levels);
                }
            }
            _ if matches!(name, "p" | "ab") || levels.iter().any(|level| level.element == name) => {
                match number_of(element) {
                    Some(number) => self.pass_milestone(name.to_owned(), number, levels),
                    None => scope.id = id(),
                }
            }
            "lg" | "sp" | "item" | "entry" => scope.id = id(),
            _ => {}
        }
        self.has_changed |= scope.number.is_some() || scope.id.is_some();
        self.open.push(scope);
    }

    /// Takes the end of the element that was opened last.
    pub(super) fn close(&mut self) {
        let Some(scope) = self.open.pop() else { return };
        self.has_changed |= scope.number.is_some() || scope.id.is_some();
        if scope.role == Role::Division && scope.number.is_some() {
            self.milestones.clear();
            self.line = None;
        }
    }

    /// Whether [`at_text`](Self::at_text) may give something new.
    pub(super) fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// The citation of the text that comes now, such as `1.9`. None if the markup gives nothing.
    pub(super) fn at_text(&mut self, levels: &[Level]) -> Option<String> {
        self.has_changed = false;
        self.milestones.iter_mut().for_each(|milestone| milestone.has_text = true);
        let parts = || self.open.iter().filter(|scope| scope.role != Role::Whole);
        let mut numbers = Vec::from_iter(parts().filter_map(|scope| scope.number.as_deref()));
        let is_numbered = !numbers.is_empty();
        if !is_numbered {
            numbers.extend(parts().filter_map(|scope| scope.id.as_deref()).next_back());
        }
        numbers.extend(self.milestones.iter().map(|milestone| &*milestone.number));
        if let Some(line) = &self.line {
            // The lines of a manuscript are counted anew on each page.
            if line.is_physical && !is_numbered && !self.is_within(Role::RunningDivision) {
                numbers.extend(self.page.as_deref());
            }
            numbers.push(&line.number);
        }
        let Some((last, earlier)) = numbers.split_last() else { return self.last_resort() };
        let mut text = String::new();
        for (index, number) in earlier.iter().enumerate() {
            let delimiter = levels.get(index).and_then(|level| level.delimiter.as_deref());
            text.extend([number, delimiter.filter(|it| !it.is_empty()).unwrap_or(".")]);
        }
        Some(text + last)
    }

    /// The page, or else the name of the whole text.
    fn last_resort(&self) -> Option<String> {
        let name = |scope: &Scope| scope.number.clone().or(scope.id.clone());
        let page = self.page.as_ref().map(|page| format!("p. {page}"));
        page.or_else(|| self.open.iter().find_map(name))
    }

    fn is_within(&self, role: Role) -> bool {
        self.open.iter().any(|scope| scope.role == role)
    }

    fn open_division(&mut self, element: &Element, role: Role) -> Scope {
        self.milestones.clear();
        self.line = None;
        self.has_changed = true;
        if role == Role::RunningDivision {
            return Scope { role, ..Scope::default() };
        }
        self.counted_lines = 0;
        Scope { role, number: number_of(element), id: element.attribute("id").map(String::from) }
    }

    fn open_verse(&mut self, element: &Element) -> Scope {
        let mut scope = Scope { role: Role::Verse, ..Scope::default() };
        let number = number_of(element);
        let is_later_part = element.attribute("part").is_some_and(|part| is_among("M F", &part));
        if number.is_none()
            && self.counted_lines == 0
            && self.open.iter().all(|it| it.number.is_none())
        {
            scope.id = element.attribute("id").map(String::from);
        }
        if scope.id.is_none() && (number.is_some() || !is_later_part) {
            self.start_line(number, false);
        }
        scope
    }

    fn pass_line_break(&mut self, number: Option<String>) {
        // Where there are sections, these are the lines of a printed page. The parts of an inscription
        // are `ab` elements, and their lines do count.
        let has_sections = self.milestones.iter().any(|milestone| milestone.unit != "ab");
        let is_counted = self.counted_lines > 0 && !self.is_within(Role::Verse);
        if !has_sections && (number.is_some() || is_counted) {
            self.start_line(number, true);
        }
    }

    fn start_line(&mut self, number: Option<String>, is_physical: bool) {
        self.counted_lines = match &number {
            Some(number) => {
                number.trim_end_matches(char::is_alphabetic).parse().unwrap_or(self.counted_lines)
            }
            None => self.counted_lines.saturating_add(1),
        };
        let number = number.unwrap_or_else(|| self.counted_lines.to_string());
        self.line = Some(Line { number, is_physical });
        self.has_changed = true;
    }

    /// A new book resets the chapter and section numbers below it, except those that start at the
    /// same place. Units rank as the header or custom has them, and else by their first appearance.
    fn pass_milestone(&mut self, unit: String, number: String, levels: &[Level]) {
        let is_replaced =
            |other: &Milestone| other.unit == unit || is_larger(&unit, &other.unit, levels);
        let place = self.milestones.iter().position(is_replaced).unwrap_or(self.milestones.len());
        let below = self.milestones.split_off(place);
        let simultaneous =
            Vec::from_iter(below.into_iter().filter(|it| !it.has_text && it.unit != unit));
        self.milestones.push(Milestone { unit, number, has_text: false });
        self.milestones.extend(simultaneous);
        self.milestones.truncate(MAX_LEVELS);
        self.has_changed = true;
    }
}

/// An element's `n`. That of a whole work is often its URN, which is no part of a citation.
fn number_of(element: &Element) -> Option<String> {
    let number = element.attribute("n")?;
    (!number.trim().is_empty() && !number.starts_with("urn:")).then(|| number.into_owned())
}

/// Whether milestones of a unit are part of citations. Where the header declares its units, another
/// one counts only if it is a usual unit that subdivides them.
fn is_cited(unit: &str, levels: &[Level]) -> bool {
    if unit.split(' ').any(|word| is_among(LAYOUT_UNITS, word)) || unit.starts_with("alt") {
        return false;
    }
    let is_usual = USUAL_UNITS.contains(&unit);
    levels.is_empty()
        || levels.iter().any(|level| level.unit == unit)
        || (is_usual && !levels.iter().any(|level| is_larger(unit, &level.unit, &[])))
}

/// Whether one unit is known to contain another.
fn is_larger(unit: &str, other: &str, levels: &[Level]) -> bool {
    let declared =
        |unit| levels.iter().position(|level| level.unit == unit || level.element == unit);
    let usual = |unit| USUAL_UNITS.iter().position(|&usual| usual == unit);
    let ranks = declared(unit).zip(declared(other)).or(usual(unit).zip(usual(other)));
    ranks.is_some_and(|(rank, other_rank)| rank < other_rank)
}
