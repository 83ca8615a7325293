//! The number of the current line, where an edition numbers only some lines or none.

/// Counts the verses (`l`) and the physical lines (`lb`) of one division.
#[derive(Debug, Default)]
pub(super) struct Lines {
    verses: Counter,
    breaks: Counter,
    is_in_verse: bool,
    /// Whether a numbered break has come and no text since, so that a verse without a number is that line.
    has_fresh_break: bool,
}

#[derive(Debug, Default)]
struct Counter {
    /// As it is cited, such as `12a`.
    label: Option<String>,
    /// The last number, from which lines without one are counted.
    count: u64,
}

impl Counter {
    fn advance(&mut self, number: Option<String>) {
        self.count = match &number {
            Some(number) => {
                number.trim_end_matches(char::is_alphabetic).parse().unwrap_or(self.count)
            }
            None => self.count.saturating_add(1),
        };
        self.label = Some(number.unwrap_or_else(|| self.count.to_string()));
    }
}

impl Lines {
    pub(super) fn has_verses(&self) -> bool {
        self.verses.label.is_some()
    }

    pub(super) fn has_breaks(&self) -> bool {
        self.breaks.label.is_some()
    }

    /// Starts a verse. `is_later_part` says that it continues the last one, as when a speaker changes.
    pub(super) fn start_verse(&mut self, number: Option<String>, is_later_part: bool) {
        let is_at_break = std::mem::take(&mut self.has_fresh_break);
        let number =
            if number.is_none() && is_at_break { self.breaks.label.clone() } else { number };
        if number.is_some() || !is_later_part {
            self.verses.advance(number);
        }
        self.is_in_verse = true;
    }

    pub(super) fn end_verse(&mut self) {
        self.is_in_verse = false;
    }

    pub(super) fn pass_break(&mut self, number: Option<String>) {
        // Within a verse, a break without a number only shows where the printer ran out of room.
        if number.is_some() || !self.is_in_verse {
            self.has_fresh_break = number.is_some();
            self.breaks.advance(number);
        }
    }

    /// The line of the text that comes now. In a play the breaks are preferred, because Perseus numbers
    /// them through the whole play, and the verses anew in each scene.
    pub(super) fn at_text(&mut self, is_in_play: bool) -> Option<Line<'_>> {
        self.has_fresh_break = false;
        let verse = self.verses.label.as_deref().filter(|_| self.is_in_verse).map(Line::Verse);
        let line_break = self.breaks.label.as_deref();
        match is_in_play {
            true => line_break.map(Line::Verse).or(verse),
            false => verse.or(line_break.map(Line::Physical)),
        }
    }
}

/// The number of a line.
pub(super) enum Line<'a> {
    Verse(&'a str),
    /// A line of the source's page.
    Physical(&'a str),
}
