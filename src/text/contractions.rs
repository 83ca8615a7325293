//! Words that have lost letters, or have fused with the next word.

use super::characters::is_apostrophe;
use super::enclitic::Enclitic;
use super::spelling::fold;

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

/// The host and the form of `sum` in a word with prodelision: `factumst`, `opu'st` or `ausu's`.
pub(crate) fn with_verb(word: &str) -> Option<(String, &'static str)> {
    /// A shorter host would make `post` and `ast` into two words each.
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
pub(crate) fn is_elided(word: &str, rest: &str, is_in_quotes: bool) -> bool {
    let word = fold(word);
    match word.strip_suffix('n') {
        Some(host) if VERBS_BEFORE_NE.contains(&host) => true,
        Some(_) => !is_in_quotes && !word.ends_with("men") && !WITH_FINAL_N.contains(&&*word),
        None if word == "m" => rest.starts_with('.') || !is_in_quotes,
        None => !is_in_quotes && word.len() > 3 && word.ends_with('u'),
    }
}

/// The full form of a word that was written with a final apostrophe, and is given without it.
pub(crate) fn unelided(word: &str) -> String {
    match word.strip_suffix('n') {
        Some(host) if VERBS_BEFORE_NE.contains(&&*fold(host)) => format!("{host}sne"),
        Some(host) => format!("{host}ne"),
        None if word == "M" => "Manius".to_owned(),
        None => format!("{word}s"),
    }
}

/// The pronoun alone, for a word such as `nosmetipsos` or `meipsum`. Other words are unchanged.
pub(crate) fn without_reinforcement(mut word: String) -> String {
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
