//! Finds the markers that an edition adds to the author's text where no markup shows them: the numbers
//! of verses, sections and notes, and the names of speakers. In doubt, a token is the author's.

use std::mem;

use super::matter::Matter;
use super::sentences::{MAX_TOKENS, NameTest};
use super::token::{EditionToken, Gap};
use crate::text::{expansion, fold, has_whole_ending, is_roman_numeral};

/// Editions number every fifth verse.
const VERSE_STEP: u32 = 5;

/// The number of a section may be greater than the last by this much, since editions skip some.
const MAX_SECTION_STEP: u32 = 5;

/// The links that end each page of the Latin Library.
const FOOTERS: [[&str; 3]; 2] = [["The", "Latin", "Library"], ["The", "Classics", "Page"]];

/// Words of under four letters that may be a sentence by themselves. Others so short are abbreviations.
const SHORT_WORDS: [&str; 20] = [
    "age", "aue", "cur", "dic", "ego", "est", "fac", "heu", "hic", "io", "ita", "lex", "lux",
    "non", "pax", "rex", "sic", "sum", "tu", "uae",
];

/// Follows the numbering and the speakers of one text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Numbering {
    /// Whether the file has no markup for its numbering, so that any number may be a marker.
    is_unmarked: bool,
    has_had_a_word: bool,
    /// Whether a speaker has been found, so that the text is a dialogue.
    has_had_a_speaker: bool,
    last_verse: u32,
    /// The last number that has started a line.
    last_in_margin: u32,
    last_section: u32,
}

impl Numbering {
    pub(super) fn new(is_unmarked: bool) -> Self {
        Self { is_unmarked, ..Self::default() }
    }

    /// Offers each marker among tokens that start a sentence to `is_dropped`, and drops it if that says
    /// so. `is_whole` says that a paragraph ends with them; otherwise the last few are judged again later.
    pub(super) fn drop_from(
        &mut self,
        tokens: &mut Vec<EditionToken>,
        is_whole: bool,
        is_name: NameTest,
        mut is_dropped: impl FnMut(Matter, &[EditionToken]) -> bool,
    ) {
        let mut kept = Vec::with_capacity(tokens.len());
        let mut rest = mem::take(tokens).into_iter();
        let mut gap = Gap::None;
        while !rest.as_slice().is_empty() {
            let place = Place { before: kept.last(), rest: rest.as_slice(), gap, is_whole };
            let length = match self.marker(&place, is_name) {
                Some((matter, length)) if is_dropped(matter, &place.rest[..length]) => {
                    gap = rest.by_ref().take(length).map(|token| token.gap).fold(gap, Gap::max);
                    continue;
                }
                Some((_, length)) => length,
                None => 1,
            };
            for token in rest.by_ref().take(length) {
                self.has_had_a_word |= token.is_word();
                kept.push(EditionToken { gap: token.gap.max(mem::take(&mut gap)), ..token });
            }
        }
        *tokens = kept;
    }

    /// The kind and the length of the marker that starts at a place.
    fn marker(&mut self, place: &Place, is_name: NameTest) -> Option<(Matter, usize)> {
        if place.starts_line() && FOOTERS.contains(&[0, 1, 2].map(|index| place.form(index))) {
            return Some((Matter::Boilerplate, 3));
        }
        if let Some(length) = self.speaker_length(place, is_name) {
            self.has_had_a_speaker = true;
            return Some((Matter::Speakers, length));
        }
        let is_number = place.rest.get(1).is_some_and(EditionToken::is_number);
        let is_opening_numeral =
            |index| place.starts_sentence() && is_section_numeral(place.form(index));
        let length = match place.form(0) {
            "[" if place.form(2) == "]" && (is_number || is_opening_numeral(1)) => 3,
            "(" if place.form(2) == ")" && is_number && place.starts_sentence() => 3,
            _ if place.rest[0].is_number() => self.number_length(place),
            _ if self.is_unmarked && place.form(1) == "." && is_opening_numeral(0) => {
                // A numeral may also be a paragraph by itself, as the heading of a poem.
                let is_alone = place.is_whole && place.before.is_none();
                if place.rest.get(2).map_or(is_alone, EditionToken::has_capital) { 2 } else { 0 }
            }
            _ => 0,
        };
        (length > 0).then_some((Matter::Numbering, length))
    }

    /// How many tokens the marker has that starts with a number. It has none if the number is the author's.
    fn number_length(&mut self, place: &Place) -> usize {
        let &Place { before, rest, is_whole, .. } = place;
        let first = &rest[0];
        let starts_line = place.starts_line();
        let starts_sentence = place.starts_sentence();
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

        let length = match place.form(1) {
            ":" if rest.get(2).is_some_and(EditionToken::is_number) && rest[2].gap == Gap::None => {
                3
            }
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
        // Some editions have the number of every fifth or tenth verse before it.
        let mut is_verse_in_margin = false;
        if let Some(number) = number.filter(|_| starts_line) {
            let last = mem::replace(&mut self.last_in_margin, number);
            let step = number.wrapping_sub(last);
            is_verse_in_margin = last > 0
                && number % VERSE_STEP == 0
                && [VERSE_STEP, 2 * VERSE_STEP].contains(&step);
        }
        let is_set_off = starts_line
            && (is_verse_in_margin
                || next.is_some_and(|next| next.gap == Gap::Wide)
                || length == 3
                || (ends_line && self.has_had_a_word));
        let follows = |earlier: u32, step: u32| {
            number.is_some_and(|it| earlier > 0 && it > earlier && it - earlier <= step)
        };
        let is_next_section = next.is_some_and(EditionToken::is_word)
            && ((number == Some(1) && starts_line) || follows(self.last_section, 1));
        let opens_sentence =
            starts_sentence && next.is_some_and(|next| next.has_capital() || next.form == "\"");
        // `300 Fabii` opens a sentence too. So a bare number is a section's only as one of a series.
        let is_in_series = || {
            let successor = number.map(|number| (u64::from(number) + 1).to_string());
            successor.is_none_or(|it| rest.iter().take(MAX_TOKENS).any(|later| later.form == it))
                // The first section often has no number.
                || matches!(number, Some(1 | 2))
                || follows(self.last_section, MAX_SECTION_STEP)
        };
        let is_marker =
            is_set_off || is_next_section || (opens_sentence && (length > 1 || is_in_series()));
        if is_marker || opens_sentence {
            self.last_section = number.unwrap_or(0);
        }
        if is_marker { length } else { 0 }
    }

    /// The tokens of a name such as `SOS.` before words that are not in capitals.
    fn speaker_length(&self, place: &Place, is_name: NameTest) -> Option<usize> {
        let (name, length) = match place.rest {
            _ if !self.is_unmarked => return None,
            [name, stop, ..] if stop.form == "." && stop.gap == Gap::None => (&*name.form, 2),
            _ => (place.form(0).strip_suffix('.')?, 1),
        };
        if name.len() < 2 || !name.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return None;
        }
        let folded = fold(name);
        let speech = place.rest[length..].iter().take_while(|it| it.gap != Gap::Line);
        let mut words = speech.filter(|token| token.is_word()).take(2);
        if expansion(name).is_some()
            || is_roman_numeral(&folded)
            || !words.any(|word| word.form.contains(char::is_lowercase))
        {
            return None;
        }
        // `AMEN.` and `VALE.` are words. An abbreviation or a name at the start of a line is a speaker.
        let may_be_word = match name.len() {
            ..4 => SHORT_WORDS.contains(&&*folded),
            _ => has_whole_ending(name, true) && is_name(&folded) != Some(true),
        };
        let is_speaker = match may_be_word {
            true => self.has_had_a_speaker && place.starts_line(),
            false => place.starts_line() || (self.has_had_a_speaker && place.starts_sentence()),
        };
        is_speaker.then_some(length)
    }
}

/// A place among the tokens of a paragraph, at which a marker may start.
struct Place<'a> {
    /// The last token that was kept.
    before: Option<&'a EditionToken>,
    /// The tokens from here on, of which there is at least one.
    rest: &'a [EditionToken],
    /// The widest gap before any markers that were dropped just here.
    gap: Gap,
    /// Whether the paragraph ends with `rest`.
    is_whole: bool,
}

impl Place<'_> {
    fn form(&self, index: usize) -> &str {
        self.rest.get(index).map_or("", |token| &token.form)
    }

    fn starts_line(&self) -> bool {
        self.rest[0].gap.max(self.gap) == Gap::Line
    }

    fn starts_sentence(&self) -> bool {
        self.before.is_none_or(|token| token.is_stop() || matches!(&*token.form, "\"" | "”" | "'"))
    }
}

/// `C`, `D`, `L` and `M` alone are praenomina.
fn is_section_numeral(form: &str) -> bool {
    form.bytes().all(|byte| byte.is_ascii_uppercase())
        && !matches!(form, "C" | "D" | "L" | "M")
        && is_roman_numeral(&fold(form))
}
