//! The place in a work, from the numbers in its markup.

/// The longest citation. Each word is written with its citation, so a long one would multiply the
/// size of the output. A CTS URN with its passage has under 100 bytes.
pub const MAX_CITATION_BYTES: usize = 200;

/// The numbers of the open divisions, of the milestones since the last of them, and of the line.
#[derive(Debug, Default)]
pub(super) struct Citation {
    divisions: Vec<Option<String>>,
    /// Units and their numbers, the largest first.
    milestones: Vec<(String, String)>,
    line: Option<String>,
    /// The last line's number, from which those without one are counted.
    counted: u64,
}

impl Citation {
    /// `keeps_lines` is for a play, whose line numbers run on through its acts and scenes.
    pub(super) fn open_division(&mut self, number: Option<String>, keeps_lines: bool) {
        if !keeps_lines {
            self.counted = 0;
        }
        self.divisions.push(number);
        self.milestones.clear();
        self.line = None;
    }

    pub(super) fn close_division(&mut self) {
        self.divisions.pop();
    }

    /// A new book resets the chapter and section numbers below it. Units rank by first appearance.
    pub(super) fn pass_milestone(&mut self, unit: &str, number: String) {
        if let Some(level) = self.milestones.iter().position(|(other, _)| other == unit) {
            self.milestones.truncate(level);
        }
        self.milestones.push((unit.to_owned(), number));
    }

    pub(super) fn has_milestones(&self) -> bool {
        !self.milestones.is_empty()
    }

    pub(super) fn has_lines(&self) -> bool {
        self.counted > 0
    }

    pub(super) fn start_line(&mut self, number: Option<String>) {
        self.counted = match &number {
            Some(number) => {
                number.trim_end_matches(char::is_alphabetic).parse().unwrap_or(self.counted)
            }
            None => self.counted.saturating_add(1),
        };
        self.line = Some(number.unwrap_or_else(|| self.counted.to_string()));
    }

    /// Such as `1.9`; none before any number.
    pub(super) fn text(&self) -> Option<String> {
        let milestones = self.milestones.iter().map(|(_, number)| number);
        let numbers = self.divisions.iter().flatten().chain(milestones).chain(&self.line);
        Some(Vec::from_iter(numbers.map(String::as_str)).join(".")).filter(|text| !text.is_empty())
    }
}
