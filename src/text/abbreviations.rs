//! Latin abbreviations. Every function takes a word without its stop.

use super::characters::is_apostrophe;
use super::spelling::fold;
use crate::corpus::Upos::{self, Adj, Adv, Noun, Propn, Verb, X};

/// Abbreviations that have one meaning, with its lemma and tag. An entry with a capital matches only
/// that spelling, because `sex`, `id` and `non` are words.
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

/// The books of the Bible, and works that are often cited. Those that are also words have a capital.
/// Others, such as `Matth.`, need no entry, since no whole word ends as they do.
const TITLES: [&str; 44] = [
    "Act", "aen", "Cant", "col", "Cor", "dan", "deut", "doctr", "eccl", "eccli", "Eth", "ez",
    "gal", "gen", "hebr", "hier", "iac", "ier", "ioan", "luc", "Mat", "matt", "met", "metaphys",
    "mt", "nat", "Num", "Orat", "Paral", "petr", "phil", "phys", "prou", "psal", "rhet", "rom",
    "Sam", "Sent", "thess", "tim", "tit", "tract", "trin", "trinit",
];

/// These stand before a name or a date, so that a capital after them starts no sentence.
const LEADING: [&str; 6] = ["cf", "Id", "imp", "kal", "Non", "prid"];

/// The endings of the few whole words that do not end in a vowel or in `m`, `r`, `s`, `t` or `x`.
const RARE_ENDINGS: [&str; 22] = [
    "ab", "ob", "ub", "ac", "ec", "ic", "nc", "oc", "uc", "ad", "ed", "id", "od", "ud", "al", "el",
    "il", "ol", "ul", "en", "in", "on",
];

/// The lemma and the tag of an abbreviation, which is given without its stop.
pub(crate) fn expansion(word: &str) -> Option<(&'static str, Upos)> {
    let is_it = is_spelt(word);
    EXPANSIONS.iter().find(|(short, ..)| is_it(short)).map(|&(_, lemma, tag)| (lemma, tag))
}

/// Whether a word is an initial or a listed abbreviation.
pub(crate) fn is_abbreviation(word: &str) -> bool {
    let expanded = EXPANSIONS.iter().map(|&(short, ..)| short);
    is_initial(word) || expanded.chain(AMBIGUOUS).chain(TITLES).any(is_spelt(word))
}

/// Whether an abbreviation stands before a name or a date, so that no sentence ends with it.
pub(crate) fn precedes_name(word: &str) -> bool {
    is_initial(word)
        || matches!(expansion(word), Some((_, Propn)))
        || LEADING.into_iter().any(is_spelt(word))
}

/// Whether a preposition often starts the title of a work, as in `de civ. Dei` and `contra Faust.`
pub(crate) fn starts_title(word: &str) -> bool {
    ["de", "contra", "super"].iter().any(|preposition| preposition.eq_ignore_ascii_case(word))
}

/// Whether a word ends as a whole Latin word can. If not, it is probably an abbreviation.
/// A name that ends in `-an` is one, as `Ioan.` is.
pub(crate) fn has_whole_ending(word: &str, has_capital: bool) -> bool {
    // A lower-case `v` is a consonant, though it folds to a vowel.
    if word.ends_with('v') {
        return false;
    }
    let folded = fold(word);
    folded.ends_with(['a', 'e', 'i', 'o', 'u', 'y', 'm', 'r', 's', 't', 'x'])
        || !folded.ends_with(|last: char| last.is_ascii_alphabetic())
        || RARE_ENDINGS.iter().any(|ending| folded.ends_with(ending))
        || folded.ends_with("an") && !has_capital
}

/// A test of whether an entry of the lists matches this word.
fn is_spelt(word: &str) -> impl Fn(&str) -> bool {
    let folded = fold(word).replace(is_apostrophe, "'");
    move |entry| entry == word || entry == folded
}

/// A single letter is an initial, except for `I`, `V` and `X`, which are more often numerals.
fn is_initial(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic() && !b"IVX".contains(letter))
}
