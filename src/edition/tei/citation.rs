//! The place in a work, from the numbers and identifiers in its markup.

use super::header::{Level, MAX_LEVELS};
use super::lines::{Line, Lines};
use crate::edition::xml::is_among;
use crate::text::{Element, TeiClass};

/// The usual units of milestones, the largest first.
const USUAL_UNITS: [&str; 7] =
    ["book", "letter", "poem", "chapter", "paragraph", "section", "verse"];

/// Units of milestones that follow a book's layout, or Perseus's screens, and not the work.
const LAYOUT_UNITS: &str = "card carte col column fol folio line mspage page pagina para volume";

/// Units whose lines are cited, and counted from their start. `ab` is a part of an inscription.
const UNITS_WITH_LINES: &str = "ab book poem";

/// Divisions through which the numbers of lines run on, as in a play.
const RUNNING_DIVISIONS: &str = "act card scene";

/// Follows the elements of a text, and tells the citation at each point.
#[derive(Debug, Default)]
pub(super) struct Citation {
    /// One for each open element.
    open: Vec<Scope>,
    /// The milestones since the last division started, the largest first.
    milestones: Vec<Milestone>,
    lines: Lines,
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
            "l" => scope = self.open_verse(element),
            "lb" => self.pass_line_break(number_of(element), levels),
            "p" if self.is_within(Role::Quotation) => {}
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
        match scope.role {
            Role::Division if scope.number.is_some() => {
                self.milestones.clear();
                self.lines = Lines::default();
            }
            Role::Verse => {
                self.lines.end_verse();
                self.has_changed = true;
            }
            _ => {}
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
        let is_in_play = self.is_within(Role::RunningDivision);
        let parts = || self.open.iter().filter(|scope| scope.role != Role::Whole);
        let mut numbers = Vec::from_iter(parts().filter_map(|scope| scope.number.as_deref()));
        let is_numbered = !numbers.is_empty();
        if !is_numbered {
            numbers.extend(parts().filter_map(|scope| scope.id.as_deref()).next_back());
        }
        numbers.extend(self.milestones.iter().map(|milestone| &*milestone.number));
        match self.lines.at_text(is_in_play) {
            // The lines of a manuscript are counted anew on each page.
            Some(Line::Physical(line)) if !is_numbered => {
                numbers.extend(self.page.as_deref().into_iter().chain([line]));
            }
            Some(Line::Physical(line) | Line::Verse(line)) => numbers.push(line),
            None => {}
        }
        let Some((last, earlier)) = numbers.split_last() else { return self.last_resort() };
        let mut text = String::new();
        for (index, number) in earlier.iter().enumerate() {
            let delimiter = levels.get(index).and_then(|level| level.delimiter.as_deref());
            // An abbreviated title has its own stop, as in `Am. 1.2`.
            let usual = if number.ends_with('.') { " " } else { "." };
            text.extend([number, delimiter.filter(|it| !matches!(*it, "" | ".")).unwrap_or(usual)]);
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
        self.has_changed = true;
        if role == Role::RunningDivision {
            return Scope { role, ..Scope::default() };
        }
        self.lines = Lines::default();
        Scope { role, number: number_of(element), id: element.attribute("id").map(String::from) }
    }

    fn open_verse(&mut self, element: &Element) -> Scope {
        let number = number_of(element);
        // Verse that is quoted in prose keeps the citation of the prose.
        let is_quoted =
            self.is_within(Role::Quotation) || (number.is_none() && self.has_sections());
        if is_quoted && !self.lines.has_verses() {
            return Scope::default();
        }
        let has_numbers = self.open.iter().any(|scope| scope.number.is_some());
        if number.is_none()
            && !has_numbers
            && !self.lines.has_verses()
            && let Some(id) = element.attribute("id")
        {
            return Scope { id: Some(id.into_owned()), ..Scope::default() };
        }
        let is_later_part = element.attribute("part").is_some_and(|part| is_among("M F", &part));
        self.lines.start_verse(number, is_later_part);
        self.has_changed = true;
        Scope { role: Role::Verse, ..Scope::default() }
    }

    fn pass_line_break(&mut self, number: Option<String>, levels: &[Level]) {
        // An edition that cites by lines, and has no `l`, may number only every fifth break.
        let is_counted = self.lines.has_breaks()
            || (levels.iter().any(|level| level.unit == "line")
                && !self.is_within(Role::RunningDivision));
        // Where there are sections, these are the lines of a printed page.
        if !self.has_sections() && (number.is_some() || is_counted) {
            self.lines.pass_break(number);
            self.has_changed = true;
        }
    }

    /// Whether milestones divide the text as prose is divided.
    fn has_sections(&self) -> bool {
        self.milestones.iter().any(|milestone| !is_among(UNITS_WITH_LINES, &milestone.unit))
    }

    /// A new book resets the chapter and section numbers below it, except those that start at the
    /// same place. Units rank as the header or custom has them, and else by their first appearance.
    fn pass_milestone(&mut self, unit: String, number: String, levels: &[Level]) {
        if is_among(UNITS_WITH_LINES, &unit) {
            self.lines = Lines::default();
        }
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
