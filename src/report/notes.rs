//! Says each thing once.

use std::collections::HashSet;

use super::Table;

/// A note names no more subjects than these, so that it stays a line or two.
const NAMED: usize = 3;

/// What several notes say, in words that are the same but for their decimal figures.
struct Merged<'a> {
    subjects: Vec<&'a str>,
    /// Each note's message, cut into figures and the text between them.
    messages: Vec<Vec<&'a str>>,
}

/// Joins the notes that say the same of several subjects: `a: loses 0.5` and `b: loses 1.5` become
/// `a, b: loses 0.5 to 1.5`.
pub fn merge_notes(notes: &[String]) -> Vec<String> {
    let mut merged = Vec::<Merged>::new();
    for note in notes {
        let (subject, message) = note.split_once(": ").unwrap_or(("", note));
        let pieces = pieces(message);
        let is_alike = |other: &&mut Merged| {
            let is_same = |(a, b): (&&str, &&str)| a == b || figure(a).and(figure(b)).is_some();
            other.messages[0].len() == pieces.len()
                && other.messages[0].iter().zip(&pieces).all(is_same)
        };
        match merged.iter_mut().find(is_alike) {
            Some(other) => {
                if !other.subjects.contains(&subject) {
                    other.subjects.push(subject);
                }
                other.messages.push(pieces);
            }
            None => merged.push(Merged { subjects: vec![subject], messages: vec![pieces] }),
        }
    }
    merged.iter().map(Merged::note).collect()
}

impl Merged<'_> {
    fn note(&self) -> String {
        let range = |index: usize| {
            let mut all: Vec<_> = self.messages.iter().map(|pieces| pieces[index]).collect();
            all.sort_by(|a, b| figure(a).unwrap_or(0.0).total_cmp(&figure(b).unwrap_or(0.0)));
            all.dedup();
            match all[..] {
                [lowest, .., highest] => format!("{lowest} to {highest}"),
                _ => all.concat(),
            }
        };
        let message: String = (0..self.messages[0].len()).map(range).collect();
        match self.subjects[..] {
            [""] => message,
            [first, ..] if self.subjects.len() > NAMED => {
                format!("{first} and {} more: {message}", self.subjects.len() - 1)
            }
            _ => format!("{}: {message}", self.subjects.join(", ")),
        }
    }
}

/// Cuts a message wherever digits and points begin or end.
fn pieces(mut message: &str) -> Vec<&str> {
    let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
    let mut pieces = Vec::new();
    while let Some(first) = message.chars().next() {
        let end = message.find(|c| is_numeral(c) != is_numeral(first)).unwrap_or(message.len());
        pieces.push(&message[..end]);
        message = &message[end..];
    }
    pieces
}

/// A whole number is no figure: it may be a line's, and a range of those would mislead.
fn figure(piece: &str) -> Option<f64> {
    piece.trim_matches('.').contains('.').then(|| piece.parse().ok())?
}

/// Each table, with those of its notes that no earlier table has.
pub(super) fn first_mentions(tables: &[Table]) -> impl Iterator<Item = (&Table, Vec<&str>)> {
    let mut said = HashSet::new();
    tables.iter().map(move |table| {
        (table, table.notes.iter().map(String::as_str).filter(|&note| said.insert(note)).collect())
    })
}
