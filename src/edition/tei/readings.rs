//! Chooses the editor's text among the readings of an `app`, a `choice` or a `subst`.

use super::lookahead::children;
use crate::edition::xml::{StartTag, is_among};

/// The children of a `choice` that give the source as it stands, and not as the editor reads it.
const UNEDITED: &str = "abbr am orig sic";

/// The readings of one element, as they go by.
#[derive(Debug)]
pub(super) struct Readings {
    container: Container,
    /// The index of the reading that is the text. None if the text is elsewhere.
    chosen: Option<usize>,
    seen: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Container {
    App,
    Choice,
    Subst,
}

impl Readings {
    /// The readings of an element, if it is one that has some. `is_text_outside` says that the header
    /// declares an apparatus which only refers to a complete text.
    pub(super) fn of(tag: &StartTag, is_text_outside: bool) -> Option<Self> {
        let container = match &*tag.element.name {
            "app" => Container::App,
            "choice" => Container::Choice,
            "subst" => Container::Subst,
            _ => return None,
        };
        let names = children(tag.content).map(|(child, _)| child.name);
        let mut names = names.filter(|name| container.has_reading(name));
        let chosen = match container {
            Container::Choice => names.position(|name| !is_among(UNEDITED, &name)).or(Some(0)),
            Container::App if points_to_its_text(tag) => None,
            Container::App => {
                let mut count = 0;
                let lemma = names.inspect(|_| count += 1).position(|name| name == "lem");
                // Several readings without a lemma are parallel, and the text needs one of them. A
                // single reading, or one at a named location, is a variant of the text beside it.
                let is_located = is_text_outside || tag.element.attribute("loc").is_some();
                lemma.or((count > 1 && !is_located).then_some(0))
            }
            Container::Subst => None,
        };
        Some(Self { container, chosen, seen: 0 })
    }

    /// Whether the next child is the text. None if a child of this name is no reading, as a note is not.
    pub(super) fn is_text(&mut self, name: &str) -> Option<bool> {
        self.container.has_reading(name).then(|| {
            self.seen += 1;
            self.chosen == Some(self.seen - 1)
        })
    }
}

impl Container {
    /// A `subst` has only its deletions as readings to leave out, since all its additions are text.
    fn has_reading(self, name: &str) -> bool {
        match self {
            Self::App => matches!(name, "lem" | "rdg"),
            Self::Choice => !is_among("certainty desc note precision lb pb", name),
            Self::Subst => matches!(name, "del" | "surplus"),
        }
    }
}

/// Whether an `app` is attached to words that stand outside it, which its lemma then only repeats.
fn points_to_its_text(tag: &StartTag) -> bool {
    ["from", "to"].into_iter().any(|name| tag.element.attribute(name).is_some())
}
