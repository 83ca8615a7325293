//! Decides whether a full stop belongs to an abbreviation or a numeral, or is a token of its own.

use super::token::{EditionToken, Gap};
use crate::text::{fold, has_whole_ending, is_abbreviation, is_roman_numeral, starts_title};

/// Joins each stop that does not end a sentence to the word before it.
pub(super) fn attach_stops(tokens: &mut Vec<EditionToken>) {
    let mut is_attached = vec![false; tokens.len()];
    let mut starts_with_capital = None;
    for index in 0..tokens.len() {
        let token = &tokens[index];
        if token.is_word() {
            starts_with_capital.get_or_insert_with(|| token.has_capital());
        }
        let [word, stop, later @ ..] = &tokens[index..] else { break };
        if stop.form == "." && stop.gap == Gap::None && word.is_word() && !word.form.ends_with('.')
        {
            let is_in_title = index > 0 && starts_title(&tokens[index - 1].form);
            is_attached[index + 1] = keeps_stop(word, later, starts_with_capital == Some(true))
                || (is_in_title && !has_whole_ending(&word.form, word.has_capital()));
        }
        if token.is_stop() && !is_attached[index] {
            starts_with_capital = None;
        }
    }
    let mut is_attached = is_attached.into_iter().skip(1);
    tokens.dedup_by(|stop, word| {
        let is_attached = is_attached.next() == Some(true);
        if is_attached {
            word.form.push('.');
            word.offsets.end = stop.offsets.end;
            word.bytes.end = stop.bytes.end;
        }
        is_attached
    });
}

/// Whether the stop after `word` is part of it. Lower case after the stop is evidence for that only if
/// the edition starts its sentences with capitals.
fn keeps_stop(word: &EditionToken, later: &[EditionToken], starts_with_capital: bool) -> bool {
    let form = &*word.form;
    if is_abbreviation(form) {
        return true;
    }
    let Some(next) = later.first() else { return false };
    let goes_on =
        (next.is_lower_case() && starts_with_capital) || matches!(&*next.form, "," | ";" | ":");
    if form.bytes().all(|byte| byte.is_ascii_uppercase()) && is_roman_numeral(&fold(form)) {
        return goes_on;
    }
    let is_whole = has_whole_ending(form, word.has_capital());
    // A number before a capital starts a section. Before anything else it is a citation: `Luc. 7 et`.
    let after_number = later.iter().skip(1).find(|token| token.form != ".");
    let is_cited = next.is_number()
        && word.has_capital()
        && !after_number.is_some_and(EditionToken::has_capital);
    is_cited || (!is_whole && (goes_on || next.is_number()))
}
