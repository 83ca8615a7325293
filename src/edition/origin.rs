//! Where in a file a piece of text comes from.

/// A place in a file's text, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) byte: u64,
    pub(super) character: u64,
}

impl Position {
    /// The place after a text that starts here.
    pub(super) fn after(self, text: &str) -> Self {
        let characters = if text.is_ascii() { text.len() } else { text.chars().count() };
        Self { byte: self.byte + text.len() as u64, character: self.character + characters as u64 }
    }
}

/// How a piece of text relates to the file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// The file has these very characters, from this place on.
    Literal(Position),
    /// The whole text replaces what the file has between two places, as `æ` replaces `&aelig;`.
    Replacement(Position, Position),
}

impl Origin {
    /// The origin of what remains of a text without its first characters.
    pub(super) fn after(self, skipped: &str) -> Self {
        match self {
            Self::Literal(position) => Self::Literal(position.after(skipped)),
            replacement => replacement,
        }
    }

    /// The origin of whatever replaces a text that has this origin.
    pub(super) fn replacing(self, text: &str) -> Self {
        Self::Replacement(self.start(), self.after(text).end())
    }

    /// Where a token starts that starts here.
    pub(super) fn start(self) -> Position {
        match self {
            Self::Literal(start) | Self::Replacement(start, _) => start,
        }
    }

    /// Where a token ends that ends here.
    pub(super) fn end(self) -> Position {
        match self {
            Self::Literal(end) | Self::Replacement(_, end) => end,
        }
    }
}
