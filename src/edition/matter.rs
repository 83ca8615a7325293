//! The kinds of text that an edition has beside the author's, and which of them are read.

use enum_map::{Enum, EnumMap};

/// A kind of text that can be read or passed over as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Matter {
    /// The header of TEI, the head of a web page, and the metadata of ALTO and PAGE.
    Header,
    /// Prefaces, summaries, epigraphs and appendices. It is the one kind that is read by default.
    FrontMatter,
    /// Titles, headings, labels and running heads.
    Headings,
    /// The names of speakers, stage directions and lists of roles.
    Speakers,
    /// The numbers of verses, sections, pages and notes.
    Numbering,
    /// Notes, captions, an encoder's descriptions, and the commentary beside an edition.
    Notes,
    /// Bibliographic references.
    Bibliography,
    /// Every reading but the editor's, and lists of witnesses.
    Apparatus,
    /// What a scribe or an editor has struck out.
    Deletions,
    /// Text in another language than Latin, including translations.
    OtherLanguages,
    /// A second edition of the same text, such as a diplomatic or a lemmatised one.
    OtherEditions,
    /// A website's navigation, and the licence of Project Gutenberg.
    Boilerplate,
}

impl Matter {
    /// Every kind.
    pub const ALL: [Self; Self::LENGTH] = [
        Self::Header,
        Self::FrontMatter,
        Self::Headings,
        Self::Speakers,
        Self::Numbering,
        Self::Notes,
        Self::Bibliography,
        Self::Apparatus,
        Self::Deletions,
        Self::OtherLanguages,
        Self::OtherEditions,
        Self::Boilerplate,
    ];

    /// Its name in notes and options.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Header => "header",
            Self::FrontMatter => "front-matter",
            Self::Headings => "headings",
            Self::Speakers => "speakers",
            Self::Numbering => "numbering",
            Self::Notes => "notes",
            Self::Bibliography => "bibliography",
            Self::Apparatus => "apparatus",
            Self::Deletions => "deletions",
            Self::OtherLanguages => "other-languages",
            Self::OtherEditions => "other-editions",
            Self::Boilerplate => "boilerplate",
        }
    }

    /// Whether it may interrupt a sentence of which it is no part. If such matter is read, it gets
    /// sentences of its own, so that those of the author stay the same.
    pub(super) fn is_aside(self) -> bool {
        !matches!(
            self,
            Self::FrontMatter | Self::Deletions | Self::OtherLanguages | Self::OtherEditions
        )
    }
}

/// The kinds of [`Matter`] that are read beside the main text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection(EnumMap<Matter, bool>);

impl Default for Selection {
    fn default() -> Self {
        Self(EnumMap::from_fn(|matter| matter == Matter::FrontMatter))
    }
}

impl Selection {
    /// Reads these kinds too.
    pub fn including(mut self, kinds: impl IntoIterator<Item = Matter>) -> Self {
        kinds.into_iter().for_each(|matter| self.0[matter] = true);
        self
    }

    /// Passes over these kinds.
    pub fn excluding(mut self, kinds: impl IntoIterator<Item = Matter>) -> Self {
        kinds.into_iter().for_each(|matter| self.0[matter] = false);
        self
    }

    /// Whether a kind is read.
    pub fn has(self, matter: Matter) -> bool {
        self.0[matter]
    }
}
