//! What the reader forgives, and notes.

use std::collections::BTreeMap;
use std::fmt;

/// A harmless departure from clean CoNLL-U, which the organisers' scorer would not forgive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`description` documents the variants")]
pub enum Quirk {
    ByteOrderMark,
    ColumnLayout,
    CommentInSentence,
    SpacesOnBlankLine,
    MissingBlankLine,
    NoFinalBlankLine,
    ExtraBlankLine,
    PaddedLabel,
    TagCase,
}

impl Quirk {
    fn description(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "a byte-order mark",
            Self::ColumnLayout => "other than the ten standard columns",
            Self::CommentInSentence => "a comment inside a sentence",
            Self::SpacesOnBlankLine => "spaces on a blank line",
            Self::MissingBlankLine => "no blank line between two sentences",
            Self::NoFinalBlankLine => "no final blank line",
            Self::ExtraBlankLine => "an extra blank line",
            Self::PaddedLabel => "space around a label",
            Self::TagCase => "a tag in lower case",
        }
    }

    /// Whether the organisers' scorer stops at it, rather than miscounting.
    fn stops_the_organisers(self) -> bool {
        !matches!(self, Self::ExtraBlankLine | Self::PaddedLabel | Self::TagCase)
    }
}

/// The quirks of one file, each with the first line that shows it. Displays as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quirks(BTreeMap<Quirk, u32>);

impl Quirks {
    pub(super) fn record(&mut self, quirk: Quirk, line: u32) {
        self.0.entry(quirk).or_insert(line);
    }

    /// Whether the file is clean.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the organisers' scorer stops at one of them, rather than miscounting.
    pub fn stop_the_organisers(&self) -> bool {
        self.iter().any(|(quirk, _)| quirk.stops_the_organisers())
    }

    /// The quirks in words, each with its line.
    pub fn list(&self) -> String {
        let describe =
            |(quirk, line): (Quirk, u32)| format!("{} (line {line})", quirk.description());
        Vec::from_iter(self.iter().map(describe)).join(", ")
    }

    /// The quirks, and the first line of each.
    pub fn iter(&self) -> impl Iterator<Item = (Quirk, u32)> {
        self.0.iter().map(|(&quirk, &line)| (quirk, line))
    }
}

impl fmt::Display for Quirks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.stop_the_organisers() {
            "refuse this file"
        } else {
            "count this file differently"
        };
        write!(f, "it has {}; the organisers' scorer would {verdict}", self.list())
    }
}
