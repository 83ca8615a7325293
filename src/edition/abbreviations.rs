//! Gives an abbreviation or a numeral its stop.

use super::token::{Gap, Token};
use super::words::is_apostrophe;
use crate::corpus::Upos::{self, Adj, Adv, Noun, Propn, Verb, X};
use crate::text::{fold, is_roman_numeral};

/// Abbreviations with one meaning, and its lemma. One with a capital is a word in any other case.
const EXPANSIONS: [(&str, &str, Upos); 49] = [
    ("ap", "appius", Propn),
    ("app", "appius", Propn),
    ("cn", "gnaeus", Propn),
    ("m'", "manius", Propn),
    ("mam", "mamercus", Propn),
    ("ser", "seruius", Propn),
    ("Sex", "sextus", Propn),
    ("sp", "spurius", Propn),
    ("ti", "tiberius", Propn),
    ("tib", "tiberius", Propn),
    ("k", "kalendae", Noun),
    ("kal", "kalendae", Noun),
    ("kalend", "kalendae", Noun),
    ("Id", "idus", Noun),
    ("Non", "nonae", Noun),
    ("prid", "pridie", Adv),
    ("postrid", "postridie", Adv),
    ("ian", "ianuarius", Adj),
    ("feb", "februarius", Adj),
    ("febr", "februarius", Adj),
    ("mart", "martius", Adj),
    ("apr", "aprilis", Adj),
    ("mai", "maius", Adj),
    ("iun", "iunius", Adj),
    ("iul", "iulius", Adj),
    ("quinct", "quintilis", Adj),
    ("sept", "september", Adj),
    ("oct", "october", Adj),
    ("nou", "nouember", Adj),
    ("dec", "december", Adj),
    ("aed", "aedilis", Noun),
    ("cos", "consul", Noun),
    ("coss", "consul", Noun),
    ("imp", "imperator", Noun),
    ("pont", "pontifex", Noun),
    ("procos", "proconsul", Noun),
    ("propr", "propraetor", Noun),
    ("tr", "tribunus", Noun),
    ("trib", "tribunus", Noun),
    ("pl", "plebs", Noun),
    ("cap", "caput", Noun),
    ("lib", "liber", Noun),
    ("pag", "pagina", Noun),
    ("art", "articulus", Noun),
    ("cf", "confero", Verb),
    ("ibid", "ibidem", Adv),
    ("scil", "scilicet", Adv),
    ("etc", "etc.", X),
    ("&c", "etc.", X),
];

/// Abbreviations whose meaning depends on the sentence.
const AMBIGUOUS: [&str; 17] = [
    "aug", "des", "dist", "ep", "epist", "fol", "leg", "max", "mil", "pr", "praef", "ps", "quaest",
    "quint", "sc", "sext", "uol",
];

/// These stand before a name or a date, so that a capital after them starts no sentence.
const LEADING: [&str; 6] = ["cf", "Id", "imp", "kal", "Non", "prid"];

/// How words end that do not end in a vowel or in `m`, `r`, `s`, `t` or `x`.
const RARE_ENDINGS: [&str; 22] = [
    "ab", "ob", "ub", "ac", "ec", "ic", "nc", "oc", "uc", "ad", "ed", "id", "od", "ud", "al", "el",
    "il", "ol", "ul", "en", "in", "on",
];

/// The lemma and the tag of an abbreviation, which is given without its stop.
pub(super) fn expansion(word: &str) -> Option<(&'static str, Upos)> {
    let is_it = is_spelt(word);
    EXPANSIONS.iter().find(|(short, ..)| is_it(short)).map(|&(_, lemma, tag)| (lemma, tag))
}

/// Whether a token that ends in a stop is one that no sentence ends with.
pub(super) fn leads_on(token: &Token) -> bool {
    let word = token.form.trim_end_matches('.');
    let is_it = is_spelt(word);
    is_initial(word)
        || matches!(expansion(word), Some((_, Propn)))
        || LEADING.iter().any(|it| is_it(it))
}

/// A test of whether an entry of the lists is this word.
fn is_spelt(word: &str) -> impl Fn(&str) -> bool {
    let folded = fold(word).replace(is_apostrophe, "'");
    move |entry| entry == word || entry == folded
}

/// `I`, `V` and `X` are numerals more often.
fn is_initial(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic() && !b"IVX".contains(letter))
}

/// Joins each stop that is no end of a sentence to the word before it.
pub(super) fn attach_stops(tokens: &mut Vec<Token>) {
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
            is_attached[index + 1] = keeps_stop(word, later, starts_with_capital == Some(true));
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
        }
        is_attached
    });
}

/// Lower case after a stop tells only in an edition that starts its sentences with capitals.
fn keeps_stop(word: &Token, later: &[Token], starts_with_capital: bool) -> bool {
    let form = &*word.form;
    let is_it = is_spelt(form);
    if is_initial(form) || expansion(form).is_some() || AMBIGUOUS.iter().any(|it| is_it(it)) {
        return true;
    }
    let Some(next) = later.first() else { return false };
    let goes_on =
        (next.is_lower_case() && starts_with_capital) || matches!(&*next.form, "," | ";" | ":");
    let folded = fold(form);
    if form.bytes().all(|byte| byte.is_ascii_uppercase()) && is_roman_numeral(&folded) {
        return goes_on;
    }
    let is_whole = folded.ends_with(['a', 'e', 'i', 'o', 'u', 'y', 'm', 'r', 's', 't', 'x'])
        || !folded.ends_with(|last: char| last.is_ascii_alphabetic())
        || RARE_ENDINGS.iter().any(|ending| folded.ends_with(ending))
        || folded.ends_with("an") && !word.has_capital();
    // A number before a capital is that of a section, and one before anything else that of a citation.
    let after_number = later.iter().skip(1).find(|token| token.form != ".");
    let is_cited =
        next.is_number() && word.has_capital() && !after_number.is_some_and(Token::has_capital);
    is_cited || (!is_whole && (goes_on || next.is_number()))
}
