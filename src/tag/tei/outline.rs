//! The tags and the text of an XML document as one flat list, in which a token's bytes can be looked up.

use std::ops::Range;

use crate::text::{Node, Nodes, Syntax};

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// How an element relates to a `w` around it or in it. This follows the content model of `w` in TEI
/// P5, so that a valid document stays valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// `w`.
    Word,
    /// `pc`, which may stand in a `w`.
    Punctuation,
    /// It may stand in a `w`, and holds letters of the word.
    Letters,
    /// As [`Letters`](Self::Letters), but it describes a word's spelling, and most such elements may
    /// not hold a `w`. So a `w` goes around one that it fills.
    Spelling,
    /// It may stand in a `w`, but holds no letters of the word.
    Aside,
    /// As [`Aside`](Self::Aside), but the letters in it may be read, as those of an erasure are. They
    /// then belong to the `w` around it.
    Deletion,
    /// `gap`, which ends a word. A `w` leaves it outside, since the lost text may be other words.
    Gap,
    /// It may stand in a `w`, and holds alternatives. No `w` may be its child.
    Alternatives,
    /// A group of readings in an `app`. It may neither stand in a `w`, nor have one as its child.
    ReadingGroup,
    /// It may not stand in a `w`.
    Other,
}

impl Role {
    fn of(name: &str) -> Self {
        match name {
            "w" => Self::Word,
            "pc" => Self::Punctuation,
            "add" | "corr" | "damage" | "hi" | "mod" | "orig" | "redo" | "reg" | "restore"
            | "retrace" | "rhyme" | "secl" | "seg" | "sic" | "supplied" | "unclear" | "undo" => {
                Self::Letters
            }
            "abbr" | "c" | "ex" | "expan" | "g" | "m" => Self::Spelling,
            "am" | "del" | "surplus" => Self::Deletion,
            "certainty" | "figure" | "fw" | "index" | "metamark" | "note" | "space"
            | "witdetail" => Self::Aside,
            "app" | "choice" | "subst" => Self::Alternatives,
            "gap" => Self::Gap,
            "rdggrp" => Self::ReadingGroup,
            _ => Self::Other,
        }
    }

    pub(super) fn is_beside_word(self) -> bool {
        matches!(self, Self::Aside | Self::Deletion)
    }

    pub(super) fn may_be_in_word(self) -> bool {
        !matches!(self, Self::Word | Self::Gap | Self::ReadingGroup | Self::Other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Characters, between which a tag can be put.
    Text,
    /// An entity reference or a CDATA section, into which no tag can be put.
    Sealed,
    /// A start tag, with the index of its end tag.
    Start { role: Role, end: usize },
    /// An end tag, with the index of its start tag.
    End { start: usize },
    /// An element without content, such as `<lb/>`.
    Empty { role: Role },
}

/// A tag, a reference or a run of text. Comments and processing instructions lie between the pieces.
#[derive(Debug)]
pub(super) struct Piece {
    pub(super) bytes: Range<usize>,
    pub(super) kind: Kind,
    /// The start tag of the element that holds it. An element's own tags belong to its parent.
    pub(super) parent: Option<usize>,
    /// The start tag of the `w` or `pc` that it is a part of.
    pub(super) token_element: Option<usize>,
}

/// A document's pieces, in their order.
pub(super) struct Outline<'a> {
    pub(super) document: &'a str,
    pub(super) pieces: Vec<Piece>,
}

impl<'a> Outline<'a> {
    /// None if the document is not well-formed.
    pub(super) fn of(document: &'a str) -> Option<Self> {
        let mut outline = Self { document, pieces: Vec::new() };
        let mut nodes = Nodes::new(document, Syntax::Xml);
        let mut parent: Option<usize> = None;
        while let Some((node, mut bytes)) = nodes.read().ok()? {
            let index = outline.pieces.len();
            let kind = match node {
                Node::Open(element) if element.is_empty => {
                    Kind::Empty { role: Role::of(&element.name) }
                }
                // The index of its end tag is filled in when that comes.
                Node::Open(element) => Kind::Start { role: Role::of(&element.name), end: index },
                Node::Close(_) => {
                    let start = parent?;
                    parent = outline.pieces[start].parent;
                    outline.pieces[start].kind =
                        Kind::Start { role: outline.role(start), end: index };
                    Kind::End { start }
                }
                Node::Text(_) if document[..bytes.start].ends_with(CDATA_START) => {
                    bytes = bytes.start - CDATA_START.len()..bytes.end + CDATA_END.len();
                    Kind::Sealed
                }
                Node::Text(_) => Kind::Text,
                Node::Entity(..) => Kind::Sealed,
            };
            let token_element = parent.and_then(|parent| outline.token_element_within(parent));
            outline.pieces.push(Piece { bytes, kind, parent, token_element });
            if matches!(kind, Kind::Start { .. }) {
                parent = Some(index);
            }
        }
        parent.is_none().then_some(outline)
    }

    /// The `w` or `pc` that the content of an element is a part of.
    fn token_element_within(&self, start: usize) -> Option<usize> {
        let outer = self.pieces[start].token_element;
        match self.role(start) {
            Role::Word => Some(start),
            // A `pc` in a `w`, such as the stop of an abbreviation, is a part of the word.
            Role::Punctuation => outer.or(Some(start)),
            Role::Aside => None,
            _ => outer,
        }
    }

    /// The role of the element that starts at a piece.
    pub(super) fn role(&self, start: usize) -> Role {
        match self.pieces[start].kind {
            Kind::Start { role, .. } => role,
            _ => Role::Other,
        }
    }

    /// The first and the last piece of the element that a tag belongs to. Any other piece is both.
    pub(super) fn extent(&self, index: usize) -> (usize, usize) {
        match self.pieces[index].kind {
            Kind::Start { end, .. } => (index, end),
            Kind::End { start } => (start, index),
            _ => (index, index),
        }
    }

    /// Whether a piece is one of several alternatives, between which no `w` may stand.
    pub(super) fn is_alternative(&self, index: usize) -> bool {
        let role = self.pieces[index].parent.map(|parent| self.role(parent));
        matches!(role, Some(Role::Alternatives | Role::ReadingGroup))
    }

    /// The index of the piece that holds a byte of a tag or of text.
    pub(super) fn piece_at(&self, byte: usize) -> usize {
        let later = self.pieces.partition_point(|piece| piece.bytes.start <= byte);
        later.saturating_sub(1)
    }

    /// The pieces of text from one piece to another, without those in notes, deletions and the like.
    pub(super) fn text_between(&self, first: usize, last: usize) -> impl Iterator<Item = &Piece> {
        let next = |&index: &usize| match self.pieces.get(index)?.kind {
            Kind::Start { role, end } if role.is_beside_word() => Some(end + 1),
            _ => Some(index + 1),
        };
        let indices = std::iter::successors(Some(first), next).take_while(move |&it| it <= last);
        let pieces = indices.map(|index| &self.pieces[index]);
        pieces.filter(|piece| matches!(piece.kind, Kind::Text | Kind::Sealed))
    }

    /// The prefix of the root element with its colon, as in `tei:`. Most documents have none.
    pub(super) fn prefix(&self) -> &'a str {
        let root = self.pieces.iter().find(|piece| matches!(piece.kind, Kind::Start { .. }));
        let tag = root.map_or("", |root| &self.document[root.bytes.start + 1..root.bytes.end]);
        let name = tag.split([' ', '\t', '\r', '\n', '>']).next().unwrap_or_default();
        name.find(':').map_or("", |colon| &name[..=colon])
    }
}
