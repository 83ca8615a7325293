//! What a token is to be read as, where that is not how it is written.

use unicode_normalization::UnicodeNormalization;

use super::abbreviations::expansion;
use super::words::{is_apostrophe, is_bracket, is_invisible};
use super::{Sentence, Token};
use crate::corpus::Upos;
use crate::text::{Enclitic, fold, is_roman_numeral};

/// What a system is shown in place of a numeral that is also a word.
const PLAIN_NUMERAL: &str = "XII";

/// Before `n'`, these have lost an `s` as well: `uiden'` is `uidesne`.
const VERBS_BEFORE_NE: [&str; 9] =
    ["ai", "audi", "abi", "cense", "iube", "sati", "sci", "ui", "uide"];

/// Words that end in `n` of their own.
const WITH_FINAL_N: [&str; 9] =
    ["an", "dein", "en", "forsan", "forsitan", "in", "non", "quin", "sin"];

/// Words that `-met`, `-pte` or a form of `ipse` is joined to.
const PRONOUNS: [&str; 13] = [
    "ego", "mihi", "michi", "me", "tibi", "te", "tu", "sibi", "se", "nobis", "nos", "uobis", "uos",
];

/// A token as a system should see it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The word, with what an editor supplies and without what one deletes.
    pub word: String,
    /// The `est` or `es` that is joined to it.
    pub verb: Option<&'static str>,
    /// Its labels, where its spelling settles them.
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
    /// The reading of each token.
    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        let has_lower_case =
            self.tokens.iter().any(|token| token.form.contains(char::is_lowercase));
        let first_word = self.tokens.iter().position(Token::is_word);
        self.tokens.iter().enumerate().map(move |(index, Token { form, .. })| {
            // An edition may set the first word of a sentence in capitals.
            let capitals_tell = has_lower_case && Some(index) != first_word;
            Reading::of(form, capitals_tell)
        })
    }
}

impl Reading {
    fn of(form: &str, capitals_tell: bool) -> Self {
        if is_numeral(form, capitals_tell) {
            return Self { fixed: Some(Fixed::Numeral), ..Self::plain(PLAIN_NUMERAL) };
        }
        if let Some((lemma, tag)) = form.strip_suffix('.').and_then(expansion) {
            let word = form.replace(is_apostrophe, "");
            return Self { word, verb: None, fixed: Some(Fixed::Abbreviation(lemma, tag)) };
        }
        match form {
            "&" | "⁊" => return Self::plain("et"),
            // Only a treebank writes the enclitic apart without a hyphen.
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
fn is_numeral(form: &str, capitals_tell: bool) -> bool {
    let letters = form.trim_matches('.');
    let stands_out = capitals_tell
        && letters.bytes().all(|byte| byte.is_ascii_uppercase())
        && (letters.len() > 1 || matches!(letters, "I" | "V" | "X"));
    (stands_out || form.starts_with('.')) && !letters.is_empty() && is_roman_numeral(&fold(letters))
}

/// A word less its brackets, with the signs of manuscripts and early prints written out.
fn restored(form: &str) -> String {
    let mut word = String::with_capacity(form.len());
    let mut is_deleted = false;
    let mut characters = form.nfd().peekable();
    while let Some(character) = characters.next() {
        match character {
            '{' | '}' => is_deleted = character == '{',
            _ if is_deleted || is_bracket(character) || is_invisible(character) => {}
            ';' | '3' | 'ꝫ' if word.ends_with('q') => word.push_str("ue"),
            ';' | 'ꝫ' | 'ꝰ' => word.push_str("us"),
            // The ogonek of `ę`, or a cedilla in its place.
            '\u{328}' | '\u{327}' if word.ends_with(['e', 'E']) => {
                let diphthong = if word.pop() == Some('E') { "Ae" } else { "ae" };
                word.push_str(diphthong);
            }
            // A tilde stands for a nasal.
            '\u{303}' => word.push(match characters.peek() {
                None | Some('b' | 'm' | 'p' | 'q') if word != "no" => 'm',
                _ => 'n',
            }),
            _ => word.push(character),
        }
    }
    if word.is_empty() { form.to_owned() } else { word.nfc().collect() }
}

/// The host and the verb of `factumst`, `opu'st` and `ausu's`.
fn with_verb(word: &str) -> Option<(String, &'static str)> {
    /// `post`, `ast` and `potest` are no longer, or end otherwise.
    const MIN_HOST: usize = 3;
    let marked = |ending| word.strip_suffix(ending)?.strip_suffix(is_apostrophe);
    let unmarked = || {
        let host =
            word.strip_suffix(Enclitic::St.spelling()).filter(|host| host.len() >= MIN_HOST)?;
        let is_host = host.ends_with(['m', 'a', 'i', 'o', 'u']) || host.ends_with("ae");
        (is_host && !["Chri", "Augu", "compo"].contains(&host)).then_some(host)
    };
    let (host, verb) = match marked("s") {
        Some(host) => (host, "es"),
        None => (marked("st").or_else(unmarked)?, "est"),
    };
    let has_lost_s = host.ends_with('u') && !["tu", "diu"].contains(&&*fold(host));
    Some((if has_lost_s { format!("{host}s") } else { host.to_owned() }, verb))
}

/// Whether an apostrophe between a word and `rest` stands for lost letters, or for those of Manius.
pub(super) fn is_elided(word: &str, rest: &str, is_in_quotes: bool) -> bool {
    let word = fold(word);
    match word.strip_suffix('n') {
        Some(host) if VERBS_BEFORE_NE.contains(&host) => true,
        Some(_) => !is_in_quotes && !word.ends_with("men") && !WITH_FINAL_N.contains(&&*word),
        None if word == "m" => rest.starts_with('.') || !is_in_quotes,
        None => !is_in_quotes && word.len() > 3 && word.ends_with('u'),
    }
}

fn unelided(word: &str) -> String {
    match word.strip_suffix('n') {
        Some(host) if VERBS_BEFORE_NE.contains(&&*fold(host)) => format!("{host}sne"),
        Some(host) => format!("{host}ne"),
        None if word == "M" => "Manius".to_owned(),
        None => format!("{word}s"),
    }
}

/// `nosmetipsos` and `meipsum` are forms of `nos` and `ego`.
fn without_reinforcement(mut word: String) -> String {
    if !word.contains("ips") {
        return word;
    }
    let folded = fold(&word);
    let is_reinforced = |pronoun: &&&str| {
        let rest = folded.strip_prefix(**pronoun);
        rest.is_some_and(|rest| rest.strip_prefix("met").unwrap_or(rest).starts_with("ips"))
    };
    if let Some(pronoun) = PRONOUNS.iter().find(is_reinforced).filter(|_| word.is_ascii()) {
        word.truncate(pronoun.len());
    }
    word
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
            let Reading { word, verb, .. } = Reading::of(form, true);
            assert_eq!(verb.map_or(word.clone(), |verb| format!("{word}+{verb}")), expected);
        }
        assert_eq!(Reading::of("VI", false), Reading::plain("VI"));
    }
}
