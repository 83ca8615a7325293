//! Normalises tokens for a system: writes out signs of abbreviation, and drops editors' brackets.

use super::token::{EditionToken, Sentence};
use crate::corpus::Upos;
use crate::text::{
    expansion, fold, is_apostrophe, is_bracket, is_invisible, is_roman_numeral, unelided,
    with_verb, without_reinforcement, without_signs, word_for_sign,
};

/// A system is shown this in place of any numeral, because some, such as `VI`, are also words.
const PLAIN_NUMERAL: &str = "XII";

/// A token as a system should see it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NormalForm {
    /// The word, with what an editor supplies and without what one deletes.
    pub word: String,
    /// The `est` or `es` that is joined to it.
    pub verb: Option<&'static str>,
    /// Its labels, if they follow from its spelling alone.
    pub fixed: Option<Fixed>,
}

/// Labels that need no system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixed {
    /// Those of a Roman numeral.
    Numeral,
    /// The folded lemma and the tag of an abbreviation.
    Abbreviation(&'static str, Upos),
}

impl Sentence {
    /// The normal form of each token.
    pub fn normal_forms(&self) -> impl Iterator<Item = NormalForm> {
        let has_lower_case =
            self.tokens.iter().any(|token| token.form.contains(char::is_lowercase));
        let first_word = self.tokens.iter().position(EditionToken::is_word);
        self.tokens.iter().enumerate().map(move |(index, EditionToken { form, .. })| {
            // An edition may set the first word of a sentence in capitals.
            let capitals_mark_numerals = has_lower_case && Some(index) != first_word;
            NormalForm::of(form, capitals_mark_numerals)
        })
    }
}

impl NormalForm {
    fn of(form: &str, capitals_mark_numerals: bool) -> Self {
        if is_numeral(form, capitals_mark_numerals) {
            return Self { fixed: Some(Fixed::Numeral), ..Self::plain(PLAIN_NUMERAL) };
        }
        if let Some((lemma, tag)) = form.strip_suffix('.').and_then(expansion) {
            let word = form.replace(is_apostrophe, "");
            return Self { word, verb: None, fixed: Some(Fixed::Abbreviation(lemma, tag)) };
        }
        if let Some(word) = word_for_sign(form) {
            return Self::plain(word);
        }
        match form {
            // In an edition a bare `que` is the medieval `quae`. Only treebanks write the enclitic so.
            "que" | "Que" => return Self::plain(&form.replace('e', "ae")),
            _ if !form.contains(char::is_alphabetic) => return Self::plain(form),
            _ => {}
        }
        let is_plain = form.bytes().all(|byte| byte.is_ascii_alphabetic());
        let word = if is_plain { form.to_owned() } else { restored(form) };
        if let Some((host, verb)) = with_verb(&word) {
            return match &*host {
                "" => Self::plain(verb),
                _ => Self { word: host, verb: Some(verb), fixed: None },
            };
        }
        match word.strip_suffix(is_apostrophe) {
            Some(elided) => Self::plain(&unelided(elided)),
            None => Self { word: without_reinforcement(word), verb: None, fixed: None },
        }
    }

    fn plain(word: &str) -> Self {
        Self { word: word.to_owned(), verb: None, fixed: None }
    }
}

/// A numeral between stops, or in capitals among lower-case words. A single letter with a stop may
/// be a praenomen, unless it is `I`, `V` or `X`.
fn is_numeral(form: &str, capitals_mark_numerals: bool) -> bool {
    let letters = form.trim_matches('.');
    let stands_out = capitals_mark_numerals
        && letters.bytes().all(|byte| byte.is_ascii_uppercase())
        && (letters.len() > 1 || matches!(letters, "I" | "V" | "X"));
    (stands_out || form.starts_with('.')) && !letters.is_empty() && is_roman_numeral(&fold(letters))
}

/// A word without its brackets, with the signs of manuscripts and early prints written out.
fn restored(form: &str) -> String {
    let mut word = String::with_capacity(form.len());
    let mut is_deleted = false;
    for character in form.chars() {
        match character {
            '{' | '}' => is_deleted = character == '{',
            _ if is_deleted || is_bracket(character) || is_invisible(character) => {}
            _ => word.push(character),
        }
    }
    let word = without_signs(&word);
    if word.is_empty() { form.to_owned() } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_read_as_the_word_that_it_stands_for() {
        let pairs = "Caes[ar]:Caesar Ma{g}gnus:Magnus ann(os):annos atq;:atque omnib;:omnibus &:et \
            cęlum:caelum cũ:cum nõ:non tãtũ:tantum opu'st:opus+est ausu's:ausus+es 'st:est \
            factumst:factum+est ubist:ubi+est post:post potest:potest viden':videsne egon':egone \
            omnibu':omnibus Nosmetipsos:Nos seipsum:se semetipsum:se que:quae VI:XII .xij.:XII C.:C.";
        for (form, expected) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            let NormalForm { word, verb, .. } = NormalForm::of(form, true);
            assert_eq!(verb.map_or(word.clone(), |verb| format!("{word}+{verb}")), expected);
        }
        assert_eq!(NormalForm::of("VI", false), NormalForm::plain("VI"));
    }
}
