//! Cuts a stretch of text without spaces into words and punctuation.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::text::{
    BRACKETS, Enclitic, Kind, MUFI_SEMICOLON, fold, is_apostrophe, is_bracket, is_elided,
    is_invisible, is_letter, is_roman_numeral,
};

/// The most brackets that a word may start with, as in `[[Cae]]sar`.
const MAX_LEADING_BRACKETS: usize = 2;

/// Tokenises the stretches of a paragraph in order. A stretch is text without white space.
#[derive(Debug, Default)]
pub(super) struct Tokeniser {
    /// Whether a single quotation mark is open, so that the next one closes it and is not an apostrophe.
    pub(super) is_in_quotes: bool,
}

impl Tokeniser {
    /// The bytes of the token that starts at a place in a stretch.
    pub(super) fn token(&mut self, stretch: &str, start: usize) -> Range<usize> {
        let (before, rest) = stretch.split_at(start);
        let first = rest.chars().next().expect("the stretch goes on");
        let after = &rest[first.len_utf8()..];
        let follows_letter = before.ends_with(char::is_alphanumeric);
        let whole =
            |word: &str| after.strip_prefix(word).is_some_and(|it| !it.starts_with(is_letter));
        let length = match first {
            '.' if !follows_letter && let Some(length) = numeral_between_stops(after) => 1 + length,
            '.' => rest.len() - rest.trim_start_matches('.').len(),
            '&' if whole("c") => 2,
            // With a stroke over it, the Tironian `et` is `etiam`.
            '⁊' if after.starts_with(is_combining_mark) && letters(after).chars().count() == 1 => {
                first.len_utf8() + letters(after).len()
            }
            // The lower keraia marks the thousands of a Greek numeral.
            '\u{375}' => first.len_utf8() + self.word_length(after).unwrap_or(0),
            '-' if Enclitic::of(letters(after)).is_some() => 1 + letters(after).len(),
            _ if is_apostrophe(first) && !follows_letter && (whole("st") || whole("s")) => {
                first.len_utf8() + letters(after).len()
            }
            _ if is_apostrophe(first) || first == '‘' => {
                self.is_in_quotes = !follows_letter && after.starts_with(is_letter) && first != '’';
                first.len_utf8()
            }
            _ if first.is_numeric() => number_length(rest),
            _ => self.word_length(rest).unwrap_or(first.len_utf8()),
        };
        start..start + length
    }

    fn word_length(&self, text: &str) -> Option<usize> {
        let plain = letters(text).len();
        let is_plain = plain > 0 && !text[plain..].starts_with(may_be_in_word);
        let length = if is_plain { plain } else { bracketed_length(text)? };
        let (word, rest) = text.split_at(length);
        let sign = rest.chars().next().filter(|&next| match next {
            // Early printers abbreviate `-que` as `q;` and `-bus` as `b;`.
            ';' => word.ends_with('q') || (word.len() > 3 && word.ends_with("ib")),
            '3' => word.ends_with('q'),
            MUFI_SEMICOLON => true,
            // A keraia ends a Greek numeral, and a koronis an elided word. Editions use several look-alikes.
            '\u{384}' | '\u{1ffd}' | '´' | '′' | '\u{1fbd}' | '\u{1fbf}' => {
                Kind::of(word) == Kind::Greek
            }
            _ => {
                is_apostrophe(next) && is_elided(word, &rest[next.len_utf8()..], self.is_in_quotes)
            }
        });
        Some(length + sign.map_or(0, char::len_utf8))
    }
}

/// The length of a word that may have brackets. One at its edge belongs to it if its partner is
/// inside: `Caes[ar]`, but not `[et]`.
fn bracketed_length(text: &str) -> Option<usize> {
    let mut open = Vec::<(char, usize)>::new();
    let mut leading = 0;
    // The end of the last letter, or of the last bracket that belongs to the word.
    let mut end = 0;
    let mut last_letter = 0;
    // Where the last bracket that stands before the word was closed.
    let mut leading_closed_at = 0;
    for (at, character) in text.char_indices() {
        let next = at + character.len_utf8();
        if is_letter(character) {
            end = next;
            last_letter = at;
        } else if let Some(&(_, closer)) = BRACKETS.iter().find(|(opener, _)| *opener == character)
        {
            leading += usize::from(end == 0);
            if leading > MAX_LEADING_BRACKETS {
                return None;
            }
            open.push((closer, end));
        } else if let Some((_, opened_at)) = open.pop_if(|(closer, _)| *closer == character) {
            match opened_at {
                0 => leading_closed_at = at,
                _ if end > opened_at => end = next,
                _ => {}
            }
        } else if !(end > 0 && joins(character, &text[next..])) {
            break;
        }
    }
    // A parenthesis that stays open is punctuation, even with no space before it.
    let unclosed = open.iter().find(|(closer, at)| *at > 0 && matches!(closer, ')' | '}'));
    let end = unclosed.map_or(end, |&(_, at)| at);
    let has_leading = leading == 0 || (1..last_letter.min(end)).contains(&leading_closed_at);
    (end > 0 && has_leading).then_some(end)
}

/// Whether a character that is not a letter lets a word go on into `rest`.
fn joins(character: char, rest: &str) -> bool {
    match character {
        ')' | '}' => false,
        _ if is_apostrophe(character) => rest.starts_with(is_letter),
        _ => may_be_in_word(character),
    }
}

fn may_be_in_word(character: char) -> bool {
    is_bracket(character) || is_invisible(character) || is_apostrophe(character)
}

fn number_length(text: &str) -> usize {
    /// A number keeps an ending as short as that of `12a` or `2um`.
    const MAX_ENDING: usize = 2;
    let mut rest = text.trim_start_matches(char::is_numeric);
    while let Some(after) =
        rest.strip_prefix(['.', ',']).filter(|it| it.starts_with(char::is_numeric))
    {
        rest = after.trim_start_matches(char::is_numeric);
    }
    let ending = letters(rest);
    let is_kept = ending.len() <= MAX_ENDING
        && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        && !["et", "in", "ad", "ut", "at", "ac", "si", "ne", "ab", "de", "ex", "id"]
            .contains(&ending);
    text.len() - rest.len() + if is_kept { ending.len() } else { 0 }
}

/// The length of `xii.` in `.xii.`. Manuscripts write a numeral between two stops.
fn numeral_between_stops(text: &str) -> Option<usize> {
    let numeral = letters(text);
    (text[numeral.len()..].starts_with('.') && is_roman_numeral(&fold(numeral)))
        .then_some(numeral.len() + 1)
}

/// The letters that a text starts with.
fn letters(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_letter).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> String {
        let mut tokeniser = Tokeniser::default();
        let mut tokens = Vec::new();
        for stretch in text.split(' ') {
            let mut start = 0;
            while start < stretch.len() {
                let token = tokeniser.token(stretch, start);
                start = token.end;
                tokens.push(&stretch[token]);
            }
        }
        tokens.join(" ")
    }

    #[test]
    fn brackets_and_apostrophes_are_in_a_word_only_if_they_belong_to_it() {
        let whole = "Caes[ar] [Cae]sar a<d>est Vix(it) (h)abet Ma{g}gnus Cae[sar ue]nit [[Ner]]o \
                     opu'st 'st viden' omnibu' populusq; -que .xii. &c 3,5 12a ρν΄ ͵αφ´ ⁊̃";
        assert_eq!(cut(whole), whole);
        for (text, tokens) in [
            ("[et] (Cn.)", "[ et ] ( Cn . )"),
            ("frater(quis ait)et", "frater ( quis ait ) et"),
            ("'uenit tamen' ait", "' uenit tamen ' ait"),
            ("partes[2] tres² 3Quarum", "partes [ 2 ] tres ² 3 Quarum"),
            ("cano\u{304}... res-publica", "cano\u{304} ... res - publica"),
        ] {
            assert_eq!(cut(text), tokens);
        }
    }
}
