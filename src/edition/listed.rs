//! Keeps a form that the user has listed in one token, as `Aug.` or `s.p.q.r.`.

use super::token::{EditionToken, Gap};
use crate::text::is_bracket;

/// Says whether the user has listed a form, as it is typed.
pub type FormTest<'a> = &'a dyn Fn(&str) -> bool;

/// The most tokens that one listed form may join. An abbreviation of eight initials has this many.
const MAX_JOINED: usize = 16;

/// Joins each run of tokens that has no space in it and spells a listed form. The longest form wins.
pub(super) fn join_listed(tokens: &mut Vec<EditionToken>, is_listed: FormTest) {
    let mut rest = std::mem::take(tokens).into_iter();
    while rest.len() > 0 {
        let length = listed_length(rest.as_slice(), is_listed);
        let mut run = rest.by_ref().take(length);
        let mut first = run.next().expect("a token is left");
        for token in run {
            first.form.push_str(&token.form);
            first.offsets.end = token.offsets.end;
            first.bytes.end = token.bytes.end;
        }
        tokens.push(first);
    }
}

/// How many tokens from the first on spell a listed form, or else 1.
fn listed_length(tokens: &[EditionToken], is_listed: FormTest) -> usize {
    let mut form = String::new();
    let mut length = 1;
    for (index, token) in tokens.iter().take(MAX_JOINED).enumerate() {
        // Forms are compared without their brackets, so `[et]` would pass for the listed `et`.
        if (index > 0 && token.gap != Gap::None) || token.form.chars().all(is_bracket) {
            break;
        }
        form.push_str(&token.form);
        if index > 0 && is_listed(&form) {
            length = index + 1;
        }
    }
    length
}
