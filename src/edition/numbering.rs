//! Drops the markers that an edition adds to the author's text: the numbers of verses, sections and
//! notes, and the names of speakers.

use super::token::{EditionToken, Gap};
use crate::text::{expansion, fold, is_roman_numeral};

/// Editions number every fifth verse.
const VERSE_STEP: u32 = 5;

/// The links that end each page of the Latin Library.
const FOOTERS: [[&str; 3]; 2] = [["The", "Latin", "Library"], ["The", "Classics", "Page"]];

/// Follows the numbering of one text.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// Whether the file has no markup for its numbering, so that any number may be a marker.
    is_unmarked: bool,
    has_had_a_word: bool,
    last_verse: u32,
    last_section: u32,
}

impl Numbering {
    pub(super) fn new(is_unmarked: bool) -> Self {
        Self { is_unmarked, ..Self::default() }
    }

    /// Drops the markers among tokens that start a sentence. `is_whole` says that a paragraph ends
    /// with them; otherwise the last few are judged again later.
    pub(super) fn drop_from(&mut self, tokens: &mut Vec<EditionToken>, is_whole: bool) {
        let mut kept = Vec::with_capacity(tokens.len());
        let mut rest = std::mem::take(tokens).into_iter();
        let mut gap = Gap::None;
        while !rest.as_slice().is_empty() {
            let length = self.marker_length(kept.last(), rest.as_slice(), gap, is_whole);
            gap = rest.by_ref().take(length).map(|token| token.gap).fold(gap, Gap::max);
            if length == 0 {
                let token = rest.next().expect("one is left");
                self.has_had_a_word |= token.is_word();
                kept.push(EditionToken { gap: token.gap.max(std::mem::take(&mut gap)), ..token });
            }
        }
        *tokens = kept;
    }

    /// How many of the tokens in `rest` make a marker. `gap` is that of any just before them.
    fn marker_length(
        &mut self,
        before: Option<&EditionToken>,
        rest: &[EditionToken],
        gap: Gap,
        is_whole: bool,
    ) -> usize {
        let first = &rest[0];
        let starts_line = first.gap.max(gap) == Gap::Line;
        let starts_sentence =
            before.is_none_or(|token| token.is_stop() || matches!(&*token.form, "\"" | "”" | "'"));
        let form = |index: usize| rest.get(index).map_or("", |token| &token.form);
        let is_number = |index: usize| rest.get(index).is_some_and(EditionToken::is_number);
        let is_numeral = |index| is_section_numeral(form(index));
        match form(0) {
            "[" if form(2) == "]" && (is_number(1) || (starts_sentence && is_numeral(1))) => {
                return 3;
            }
            "(" if form(2) == ")" && is_number(1) && starts_sentence => return 3,
            "The" if starts_line && FOOTERS.contains(&[0, 1, 2].map(form)) => return 3,
            _ if first.is_number() => {}
            _ if self.is_unmarked
                && (starts_line || starts_sentence)
                && let Some(length) = speaker_length(rest) =>
            {
                return length;
            }
            _ if self.is_unmarked
                && starts_line
                && starts_sentence
                && form(1) == "."
                && is_numeral(0) =>
            {
                return if rest.get(2).is_some_and(EditionToken::has_capital) { 2 } else { 0 };
            }
            _ => return 0,
        }
        let is_raised = !first.form.starts_with(|first: char| first.is_ascii_digit());
        let is_on_word = first.gap == Gap::None
            && before.is_some_and(|token| token.is_word() || (is_raised && !token.is_number()));
        let is_before_word =
            rest.get(1).is_some_and(|next| next.gap == Gap::None && next.is_word());
        if is_on_word || is_before_word {
            return 1;
        }
        // What follows an abbreviation is a citation.
        let is_cited = !starts_line
            && before.is_some_and(|token| token.is_word() && token.form.ends_with('.'));
        if !self.is_unmarked || is_cited {
            return 0;
        }

        let length = match form(1) {
            ":" if is_number(2) && rest[2].gap == Gap::None => 3,
            "." | ")" if starts_sentence || starts_line => 2,
            _ => 1,
        };
        let next = rest.get(length);
        let number = first.form.parse::<u32>().ok();
        let ends_line = next.map_or(is_whole, |next| next.gap == Gap::Line);
        let is_next_verse =
            number.is_some_and(|it| [VERSE_STEP, self.last_verse + VERSE_STEP].contains(&it));
        if !starts_line && ends_line && length == 1 && (first.gap == Gap::Wide || is_next_verse) {
            self.last_verse = number.unwrap_or(0).min(u32::MAX - VERSE_STEP);
            return 1;
        }
        let is_set_off = starts_line
            && (next.is_some_and(|next| next.gap == Gap::Wide)
                || length == 3
                || (ends_line && self.has_had_a_word));
        let opens_sentence =
            starts_sentence && next.is_some_and(|next| next.has_capital() || next.form == "\"");
        let is_next_section = next.is_some_and(EditionToken::is_word)
            && number.is_some_and(|it| {
                (it == 1 && starts_line) || (it > 1 && it - 1 == self.last_section)
            });
        if is_set_off || opens_sentence || is_next_section {
            self.last_section = number.unwrap_or(0);
            return length;
        }
        0
    }
}

/// The tokens of a name such as `SOS.` before words that are not in capitals.
fn speaker_length(tokens: &[EditionToken]) -> Option<usize> {
    let (name, length) = match tokens {
        [name, stop, ..] if stop.form == "." && stop.gap == Gap::None => (&*name.form, 2),
        _ => (tokens[0].form.strip_suffix('.')?, 1),
    };
    let is_name = name.len() > 1
        && name.bytes().all(|byte| byte.is_ascii_uppercase())
        && expansion(name).is_none()
        && !is_roman_numeral(&fold(name));
    if !is_name {
        return None;
    }
    let speech = tokens[length..].iter().take_while(|it| it.gap != Gap::Line);
    let mut words = speech.filter(|token| token.is_word()).take(2);
    words.any(|word| word.form.contains(char::is_lowercase)).then_some(length)
}

/// `C`, `D`, `L` and `M` alone are praenomina.
fn is_section_numeral(form: &str) -> bool {
    form.bytes().all(|byte| byte.is_ascii_uppercase())
        && !matches!(form, "C" | "D" | "L" | "M")
        && is_roman_numeral(&fold(form))
}
