//! Text without white space, which remembers where each of its parts stands in the file.

use std::ops::Range;

use super::origin::{Origin, Position};

/// Characters without a space between them. Markup, or a hyphen and a line break, may divide them
/// in the file.
#[derive(Debug, Default)]
pub(super) struct Stretch {
    text: String,
    /// The byte of `text` at which each part starts, and the part's origin.
    parts: Vec<(usize, Origin)>,
    /// The part in which the last located token ended.
    current_part: usize,
}

impl Stretch {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn push(&mut self, text: &str, origin: Origin) {
        self.parts.push((self.text.len(), origin));
        self.text.push_str(text);
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        while self.parts.pop_if(|(start, _)| *start >= length).is_some() {}
        self.current_part = 0;
    }

    /// Where some bytes of the text stand in the file. They must be asked for in ascending order,
    /// which keeps the time linear in a long stretch of many tokens.
    pub(super) fn locate(&mut self, bytes: Range<usize>) -> Range<Position> {
        let start = self.advance(bytes.start, bytes.start).start();
        let end = self.advance(bytes.end - 1, bytes.end).end();
        start..end
    }

    /// Moves to the part that holds the byte `inside`, and within that part to the byte `target`.
    fn advance(&mut self, inside: usize, target: usize) -> Origin {
        while self.parts.get(self.current_part + 1).is_some_and(|&(start, _)| start <= inside) {
            self.current_part += 1;
        }
        let (start, origin) = &mut self.parts[self.current_part];
        *origin = origin.after(&self.text[*start..target]);
        *start = target;
        *origin
    }
}
