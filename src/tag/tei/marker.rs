//! Decides which element each word gets, and with which attributes.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::edits::{Edits, attribute_value};
use super::outline::{Outline, Role};
use super::placement::Span;
use super::word::{ATTRIBUTES, Word, WordLabels};
use crate::corpus::{BLANK, ByTask, Task};

/// Stands between the labels of words that share a `w`, as in `lemma="populus+que"`.
const JOINER: &str = "+";

/// An entity or a CDATA section has no room for tags, so its words share a `w`. One with more words
/// than this is a passage and no word, and gets none.
const MAX_SHARING_WORDS: usize = 4;

/// What a user should know of the labels that were written into a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TeiReport {
    /// How many words got no `w`, because they stand in an entity or a CDATA section.
    pub unmarked_words: u64,
    /// How many `w` elements had a label that differs from the system's, and kept it.
    pub kept_elements: u64,
}

/// Turns the words of a document into changes to it.
pub(super) struct Marker<'a> {
    pub(super) outline: &'a Outline<'a>,
    pub(super) labels: &'a IndexSet<WordLabels>,
    pub(super) keeps: ByTask<bool>,
    pub(super) takes_unicode: bool,
}

/// The words that get one new element. All but a few elements are for one word.
struct Group<'a> {
    span: Span,
    words: Vec<&'a Word>,
}

impl Marker<'_> {
    pub(super) fn edits(&self, words: &[Word], report: &mut TeiReport) -> Edits {
        let mut edits = Edits::default();
        // For each `w` that the document has, the first `w` of the word that it is a part of.
        let mut first_parts = BTreeMap::<usize, usize>::new();
        let mut words_by_first_part = BTreeMap::<usize, Vec<&Word>>::new();
        // The groups that a later word may still join. Each lies within the one before it.
        let mut open = Vec::<Group>::new();
        for word in words {
            let span = self.outline.span_of(word.bytes.clone());
            if let Some(elements) = self.elements_of(word, &span) {
                let Some(&first) = elements.first() else { continue };
                let first = *first_parts.get(&first).unwrap_or(&first);
                first_parts.extend(elements.into_iter().map(|element| (element, first)));
                words_by_first_part.entry(first).or_default().push(word);
                continue;
            }
            while let Some(group) = open.pop_if(|it| it.span.bytes.end <= span.bytes.start) {
                self.wrap(group, &mut edits, report);
            }
            match open.last_mut().filter(|group| !group.span.surrounds(&span)) {
                Some(group) => {
                    group.span.join(&span);
                    group.words.push(word);
                }
                None => open.push(Group { span, words: vec![word] }),
            }
        }
        open.into_iter().for_each(|group| self.wrap(group, &mut edits, report));
        for (element, first) in first_parts {
            self.label_element(element, &words_by_first_part[&first], &mut edits, report);
        }
        edits
    }

    /// The `w` elements that the document has for a word: none if it has a `pc`, and several if it
    /// has the word in parts. None if the word needs a new element.
    fn elements_of(&self, word: &Word, span: &Span) -> Option<Vec<usize>> {
        let at_edges = [span.first, span.last].map(|it| self.outline.pieces[it].token_element);
        let is_w = |element: &usize| self.outline.role(*element) == Role::Word;
        if at_edges.iter().flatten().any(is_w) {
            let texts = self.outline.text_between(span.first, span.last);
            let within = texts.map(|piece| piece.token_element);
            let mut elements =
                Vec::from_iter(at_edges.into_iter().chain(within).flatten().filter(is_w));
            elements.sort_unstable();
            elements.dedup();
            return Some(elements);
        }
        // A word may take in a `pc`, such as the stop of an abbreviation.
        let is_marked = match self.labels[word.labels].is_punctuation {
            true => at_edges.iter().any(Option::is_some),
            false => at_edges[0].is_some() && at_edges[0] == at_edges[1],
        };
        is_marked.then(Vec::new)
    }

    fn wrap(&self, Group { span, words }: Group, edits: &mut Edits, report: &mut TeiReport) {
        let count = words.iter().filter(|word| !self.labels[word.labels].is_punctuation).count();
        if count > MAX_SHARING_WORDS {
            report.unmarked_words += count as u64;
            return;
        }
        let forms = String::from_iter(words.iter().filter_map(|word| word.form.as_deref()));
        let parts = self.outline.parts_of(span, &forms);
        if parts.is_empty() {
            report.unmarked_words += count as u64;
        } else if count == 0 {
            edits.wrap(parts, "pc", String::new());
        } else {
            let values = self.values(&words).map(|(_, name, value)| attribute(name, &value));
            edits.wrap(parts, "w", values.collect());
        }
    }

    /// Gives the `w` that starts at a piece the labels of its words.
    fn label_element(
        &self,
        start: usize,
        words: &[&Word],
        edits: &mut Edits,
        report: &mut TeiReport,
    ) {
        let bytes = &self.outline.pieces[start].bytes;
        let tag = &self.outline.document[bytes.clone()];
        let mut added = String::new();
        let mut keeps_other_label = false;
        for (task, name, value) in self.values(words) {
            match attribute_value(tag, name) {
                None => added += &attribute(name, &value),
                Some(own) if self.keeps[task] && !own.is_empty() => {
                    keeps_other_label |= tag[own] != value;
                }
                Some(own) => edits.replace(bytes.start + own.start..bytes.start + own.end, value),
            }
        }
        let before_bracket = bytes.end - 1;
        edits.replace(before_bracket..before_bracket, added);
        report.kept_elements += u64::from(keeps_other_label);
    }

    /// The task, the name and the escaped value of each attribute for some words. Punctuation among
    /// words is left out.
    fn values(&self, words: &[&Word]) -> impl Iterator<Item = (Task, &'static str, String)> {
        let mut all = Vec::from_iter(words.iter().map(|word| &self.labels[word.labels]));
        if !all.iter().all(|labels| labels.is_punctuation) {
            all.retain(|labels| !labels.is_punctuation);
        }
        ATTRIBUTES.into_iter().enumerate().filter_map(move |(index, (task, name))| {
            let labels = || all.iter().map(|word| word.labels[index].as_deref());
            labels().flatten().next()?;
            let joined = Vec::from_iter(labels().map(|it| it.unwrap_or(BLANK))).join(JOINER);
            Some((task, name, self.escaped(&joined)))
        })
    }

    fn escaped(&self, value: &str) -> String {
        let escaped = quick_xml::escape::escape(value);
        if self.takes_unicode || escaped.is_ascii() {
            return escaped.into_owned();
        }
        let reference = |character: char| match character.is_ascii() {
            true => character.to_string(),
            false => format!("&#x{:X};", u32::from(character)),
        };
        escaped.chars().map(reference).collect()
    }
}

fn attribute(name: &str, escaped_value: &str) -> String {
    format!(" {name}=\"{escaped_value}\"")
}
