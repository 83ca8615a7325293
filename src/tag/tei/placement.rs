//! Decides where the tags of a `w` or `pc` go, so that the elements nest properly.
//!
//! A token may start in one element and end in another. Its `w` then takes in the whole of such an
//! element if it can: `<w><hi>C</hi>aesar</w>`. If not, the token gets a `w` for each of its parts.

use std::ops::Range;

use super::outline::{Kind, Outline, Piece, Role};
use crate::text::fold;

/// A range of bytes, with the pieces in which it starts and ends.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) bytes: Range<usize>,
    pub(super) first: usize,
    pub(super) last: usize,
}

impl Span {
    /// Whether it has bytes both before and after another, as a word has around a note within it.
    pub(super) fn surrounds(&self, other: &Self) -> bool {
        self.bytes.start < other.bytes.start && other.bytes.end < self.bytes.end
    }

    /// Grows to hold another span too.
    pub(super) fn join(&mut self, other: &Self) {
        self.bytes = self.bytes.start.min(other.bytes.start)..self.bytes.end.max(other.bytes.end);
        self.first = self.first.min(other.first);
        self.last = self.last.max(other.last);
    }
}

impl Outline<'_> {
    /// The smallest span that holds some bytes, and starts and ends where a tag can be put.
    pub(super) fn span_of(&self, bytes: Range<usize>) -> Span {
        let first = self.piece_at(bytes.start);
        let last = self.piece_at(bytes.end - 1);
        let mut span = Span { bytes, first, last };
        // A token that an attribute gives, such as `expan`, stands for the attribute's element.
        for index in [first, last].into_iter().filter(|&it| self.pieces[it].kind != Kind::Text) {
            let (start, end) = self.extent(index);
            self.take_in(&mut span, start, end);
        }
        span
    }

    /// The ranges to put into elements: one for most tokens, and else one for each part. `form` is
    /// what was read from the span.
    pub(super) fn parts_of(&self, mut span: Span, form: &str) -> Vec<Range<usize>> {
        self.widen(&mut span);
        let mut parts = self.runs(&span);
        // Between the halves of a hyphenated word there may be text that is no part of it, such as a
        // heading. So a part in the middle counts only if the word has its letters.
        if parts.len() > 2 {
            let letters = letters_of(form);
            let last = parts.pop();
            let middle = parts.split_off(1).into_iter();
            parts.extend(middle.filter(|part| is_within(&self.letters_in(part), &letters)));
            parts.extend(last);
        }
        parts.into_iter().map(|part| part.bytes).collect()
    }

    fn take_in(&self, span: &mut Span, first: usize, last: usize) {
        let bytes = self.pieces[first].bytes.start..self.pieces[last].bytes.end;
        span.join(&Span { bytes, first, last });
    }

    /// Takes in the elements at the span's edges that hold no other text, and may stand in a `w`.
    fn widen(&self, span: &mut Span) {
        let starts_in = Vec::from_iter(self.elements_started_by(span));
        let ends_in = Vec::from_iter(self.elements_ended_by(span));
        let mut widened = span.clone();
        for &start in starts_in.iter().chain(&ends_in) {
            let (_, end) = self.extent(start);
            let holds_all = start < span.first && span.last < end;
            let is_taken = match holds_all {
                false => self.role(start).may_be_in_word(),
                true => {
                    self.role(start) == Role::Spelling
                        && starts_in.contains(&start)
                        && ends_in.contains(&start)
                }
            };
            if is_taken && !self.is_alternative(start) {
                self.take_in(&mut widened, start, end);
            }
        }
        *span = widened;
    }

    /// The elements around the span's start in which no text stands before it, the innermost first.
    fn elements_started_by(&self, span: &Span) -> impl Iterator<Item = usize> {
        let before = &self.document[self.pieces[span.first].bytes.start..span.bytes.start];
        let parent_if_first = move |&child: &usize| {
            let parent = self.parent_within_aside(child)?;
            let previous = |&sibling: &usize| Some(self.extent(sibling.checked_sub(1)?).0);
            let siblings = std::iter::successors(previous(&child), previous);
            siblings.take_while(|&it| it > parent).all(|it| self.is_blank(it)).then_some(parent)
        };
        let innermost = Some(span.first).filter(|_| before.trim_end().is_empty());
        std::iter::successors(innermost, parent_if_first).skip(1)
    }

    /// The elements around the span's end in which no text stands after it, the innermost first.
    fn elements_ended_by(&self, span: &Span) -> impl Iterator<Item = usize> {
        let after = &self.document[span.bytes.end..self.pieces[span.last].bytes.end];
        let parent_if_last = move |&child: &usize| {
            let parent = self.parent_within_aside(child)?;
            let (_, end) = self.extent(parent);
            let next = |&sibling: &usize| (sibling < end).then(|| self.extent(sibling).1 + 1);
            let siblings = std::iter::successors(next(&child), next);
            siblings.take_while(|&it| it < end).all(|it| self.is_blank(it)).then_some(parent)
        };
        let innermost = Some(span.last).filter(|_| after.trim_start().is_empty());
        std::iter::successors(innermost, parent_if_last).skip(1)
    }

    /// A piece's parent, unless the piece is a note or the like. A word of a note belongs to nothing
    /// outside it, and looking through all the notes beside it would take quadratic time.
    fn parent_within_aside(&self, child: usize) -> Option<usize> {
        self.pieces[child].parent.filter(|_| !self.role(child).is_beside_word())
    }

    /// Whether a piece, with the element that it starts, adds nothing to the text that is read.
    fn is_blank(&self, index: usize) -> bool {
        let piece = &self.pieces[index];
        match piece.kind {
            Kind::Text => self.document[piece.bytes.clone()].trim_start().is_empty(),
            Kind::Start { role, .. } => role.is_beside_word() || self.is_alternative(index),
            Kind::Empty { role } => role != Role::Gap,
            Kind::Sealed | Kind::End { .. } => false,
        }
    }

    /// Cuts a span at each tag that a `w` cannot hold. Each run starts and ends with text.
    fn runs(&self, span: &Span) -> Vec<Span> {
        let mut runs = Vec::new();
        let mut run: Option<Span> = None;
        let mut index = span.first;
        while index <= span.last {
            let piece = &self.pieces[index];
            let (_, last) = self.extent(index);
            let fits = |role: Role| {
                role.may_be_in_word() && last <= span.last && !self.is_alternative(index)
            };
            let is_at_edge = index == span.first || last == span.last;
            let whole = piece.bytes.start..self.pieces[last].bytes.end;
            let bytes = match piece.kind {
                Kind::Text => self.trimmed(&piece.bytes, &span.bytes),
                Kind::Start { role, .. }
                    if fits(role) && (!role.is_beside_word() || is_at_edge) =>
                {
                    whole
                }
                Kind::Sealed => whole,
                Kind::Empty { .. } if is_at_edge => whole,
                // These get into a run only if more of its text follows.
                Kind::Start { role, .. } if fits(role) => 0..0,
                Kind::Empty { .. } => 0..0,
                Kind::Start { .. } | Kind::End { .. } => {
                    runs.extend(run.take());
                    // The word starts or ends in one alternative, and has no part in the others.
                    let is_other_reading = self.is_alternative(index) && last < span.last;
                    index = if is_other_reading && !is_at_edge { last + 1 } else { index + 1 };
                    continue;
                }
            };
            if !bytes.is_empty() {
                let run = run.get_or_insert(Span { bytes: bytes.clone(), first: index, last });
                run.bytes.end = bytes.end;
                run.last = last;
            }
            index = last + 1;
        }
        runs.extend(run);
        runs
    }

    /// The bytes of a text that lie within a range, without the white space around them.
    fn trimmed(&self, text: &Range<usize>, within: &Range<usize>) -> Range<usize> {
        let start = text.start.max(within.start);
        let end = text.end.min(within.end);
        let rest = self.document[start..end].trim_start();
        let start = end - rest.len();
        start..start + rest.trim_end().len()
    }

    /// The letters and digits of a run. Those of entities and alternatives are left out, since only
    /// the reader knows what it has made of them.
    fn letters_in(&self, run: &Span) -> String {
        let is_certain = |piece: &&Piece| {
            let ancestors = std::iter::successors(piece.parent, |&it| self.pieces[it].parent);
            let mut within_run = ancestors.take_while(|&it| it >= run.first);
            piece.kind == Kind::Text && !within_run.any(|it| self.role(it) == Role::Alternatives)
        };
        let pieces = self.text_between(run.first, run.last).filter(is_certain);
        letters_of(&String::from_iter(pieces.map(|piece| &self.document[piece.bytes.clone()])))
    }
}

fn letters_of(text: &str) -> String {
    fold(&text.replace(|character: char| !character.is_alphanumeric(), ""))
}

/// Whether a word has these letters in this order.
fn is_within(letters: &str, word: &str) -> bool {
    let mut rest = word.chars();
    letters.chars().all(|letter| rest.any(|other| other == letter))
}
