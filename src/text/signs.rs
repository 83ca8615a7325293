//! Writes out the signs of abbreviation that manuscripts and early prints use. Where a sign has
//! several meanings, it gets the commonest for its place in the word.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::spelling::fold;

const TILDE: char = '\u{303}';
const MACRON: char = '\u{304}';
const OVERLINE: char = '\u{305}';

/// No letter bears more marks. The limit keeps the time linear in a word that is nothing but marks.
const MAX_MARKS: usize = 4;

/// The sign like a semicolon in the private use area of the Medieval Unicode Font Initiative.
pub(crate) const MUFI_SEMICOLON: char = '\u{f1ac}';

/// Words that are contracted as a whole under a stroke, in folded spelling.
const CONTRACTIONS: &str = "e:est ee:esse eet:esset n:non s:sunt st:sunt q:quae qd:quod qm:quoniam \
    qn:quando tn:tamen tm:tantum dr:dicitur ul:uel ds:deus dm:deum ihs:iesus ihc:iesus ihu:iesu \
    ihm:iesum xpc:christus sps:spiritus spc:spiritus spu:spiritu spm:spiritum nr:noster ur:uester \
    pr:pater mr:mater fr:frater ho:homo oms:omnes pp:propter scdm:secundum sic:sicut aut:autem \
    isrl:israel ierlm:ierusalem";

/// Contracted stems, which keep their ending: `dñi`, `sc̃orum`, `ecclĩam`.
const STEMS: &str = "dn:domin sc:sanct xp:christ ep:episcop apl:apostol ppl:popul nr:nostr \
    ur:uestr gr:grati gl:glori eccl:ecclesi eccli:ecclesi ai:anim mi:misericordi \
    scl:saecul fr:fratr pr:patr hoi:homini oi:omni";

/// The endings that may follow one of the [`STEMS`].
const ENDINGS: &str = "a ae am arum as bus e em es i ibus is m o orum os s um";

/// The word that a sign stands for when it is a token of its own.
pub(crate) fn word_for_sign(token: &str) -> Option<&'static str> {
    let mut characters = token.chars();
    match (characters.next()?, characters.next()) {
        ('&' | '⁊' | '⹒', None) => Some("et"),
        ('⁊', Some(TILDE | MACRON | OVERLINE)) => Some("etiam"),
        ('÷' | '∻', None) => Some("est"),
        _ => None,
    }
}

/// A word with its signs written out, in NFC. Accents and the marks of long vowels stay.
pub(crate) fn without_signs(word: &str) -> String {
    let characters = Vec::from_iter(word.nfd());
    let expanded = contraction(&characters).unwrap_or_else(|| letter_by_letter(&characters));
    let mut letters = expanded.nfc();
    match letters.next() {
        Some(first) if word.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        first => first.into_iter().chain(letters).collect(),
    }
}

/// Whether a mark over a letter is a stroke of abbreviation. A macron over a vowel marks its length.
fn is_stroke(letter: char, mark: char) -> bool {
    matches!(mark, TILDE | OVERLINE) || (mark == MACRON && is_consonant(letter))
}

fn is_consonant(letter: char) -> bool {
    letter.is_ascii_alphabetic() && !"aeiouyv".contains(letter.to_ascii_lowercase())
}

/// The word that some letters under a stroke or a raised vowel stand for as a whole.
fn contraction(characters: &[char]) -> Option<String> {
    if let [letter, mark] = *characters {
        match (letter.to_ascii_lowercase(), raised_vowel(mark)) {
            ('m', Some('i')) => return Some("mihi".to_owned()),
            ('t', Some('i')) => return Some("tibi".to_owned()),
            ('s', Some('i')) => return Some("sibi".to_owned()),
            ('g', Some('o')) => return Some("ergo".to_owned()),
            ('m', Some('o')) => return Some("modo".to_owned()),
            ('u', Some('o')) => return Some("uero".to_owned()),
            _ => {}
        }
    }
    let has_stroke = characters.windows(2).any(|pair| is_stroke(pair[0], pair[1]))
        || characters.iter().any(|letter| matches!(letter, 'ł' | 'ꝉ' | 'ħ' | 'đ'));
    if !has_stroke {
        return None;
    }
    let letters = fold(&String::from_iter(characters))
        .replace(['ł', 'ꝉ'], "l")
        .replace('ħ', "h")
        .replace('đ', "d");
    let pairs = |list: &'static str| list.split(' ').filter_map(|pair| pair.split_once(':'));
    if let Some((_, word)) = pairs(CONTRACTIONS).find(|(short, _)| *short == letters) {
        return Some(word.to_owned());
    }
    pairs(STEMS).find_map(|(short, stem)| {
        let ending = letters.strip_prefix(short)?;
        let ending = ENDINGS.split(' ').find(|known| *known == ending)?;
        Some(match (stem.strip_suffix('i'), ending) {
            (None, "s" | "m") => format!("{stem}u{ending}"),
            (Some(stem), "m") => format!("{stem}em"),
            _ => format!("{stem}{ending}"),
        })
    })
}

fn letter_by_letter(characters: &[char]) -> String {
    let mut word = String::with_capacity(2 * characters.len());
    for (index, &character) in characters.iter().enumerate() {
        let rest = &characters[index + 1..];
        let next = rest.iter().take(MAX_MARKS + 1).copied().find(|&next| !is_combining_mark(next));
        let last = word.chars().next_back().map(|last| last.to_ascii_lowercase());
        // The ogonek of `ę`, or a cedilla in its place.
        if matches!(character, '\u{328}' | '\u{327}') && last == Some('e') {
            let diphthong = if word.pop() == Some('E') { "Ae" } else { "ae" };
            word.push_str(diphthong);
        } else if let Some(letter) = last.filter(|&last| is_stroke(last, character)) {
            word.push_str(after_stroke(&word, letter, next));
        } else if let Some(vowel) = raised_vowel(character) {
            // A raised vowel also stands for the `u` after `q`, or for an `r` after another consonant.
            match last {
                Some('q') => word.push('u'),
                Some('b' | 'c' | 'd' | 'f' | 'g' | 'p' | 't') => word.push('r'),
                _ => {}
            }
            word.push(vowel);
        } else if let Some(letters) = letters_for(character, &word, rest) {
            word.push_str(letters);
        } else {
            word.push(character);
        }
    }
    word
}

/// The letters that a stroke over the last letter of `word` adds.
fn after_stroke(word: &str, letter: char, next: Option<char>) -> &'static str {
    match (letter, next) {
        ('p', _) => "rae",
        ('q', None) => "ue",
        ('q', _) => "uae",
        ('r', None) => "unt",
        ('b', None) => "is",
        ('b' | 't', _) => "er",
        ('m', _) => "en",
        ('c', Some(_)) => "on",
        ('d', _) => "e",
        _ if is_consonant(letter) && letter != 'n' => "",
        _ if word.eq_ignore_ascii_case("no") => "n",
        ('n', None) => "",
        (_, None | Some('b' | 'm' | 'p' | 'q')) => "m",
        _ => "n",
    }
}

fn raised_vowel(mark: char) -> Option<char> {
    let index = ('\u{363}'..='\u{367}').position(|other| other == mark)?;
    "aeiou".chars().nth(index)
}

/// The letters for a sign between the start of a word and its remaining characters.
fn letters_for(sign: char, before: &str, rest: &[char]) -> Option<&'static str> {
    let follows = |ending: &str| {
        let start = before.len().saturating_sub(ending.len());
        before.get(start..).is_some_and(|last| last.eq_ignore_ascii_case(ending))
    };
    Some(match sign.to_lowercase().next()? {
        'ꝑ' if (follows("tem") || follows("cor")) && !rest.is_empty() => "por",
        'ꝑ' if before.is_empty() && matches!(rest, ['t', 'e', ..] | ['t', 'i', 'b' | 's', ..]) => {
            "par"
        }
        'ꝑ' => "per",
        'ꝓ' => "pro",
        'ꝕ' => "prae",
        'ꝗ' => "qui",
        'ꝙ' => "quod",
        'ꝝ' | 'ꝵ' => "rum",
        'ꝭ' => "is",
        'ꝟ' => "ver",
        'ẜ' => "ser",
        'ꝉ' | 'ł' if before.is_empty() && rest.is_empty() => "vel",
        'ꝉ' | 'ł' => "l",
        'đ' => "de",
        'ħ' => "h",
        'ꝯ' | 'ↄ' if before.is_empty() || !rest.is_empty() => match rest.first() {
            None => "cum",
            Some('b' | 'm' | 'p') => "com",
            Some(_) => "con",
        },
        'ꝰ' if before.eq_ignore_ascii_case("p") => "ost",
        'ꝯ' | 'ꝰ' | '\u{1dd2}' => "us",
        '\u{1dd1}' | '\u{1de3}' => "ur",
        '\u{35b}' | '\u{33e}' => "er",
        ';' | '3' | 'ꝫ' | 'ȝ' | MUFI_SEMICOLON => match before.chars().next_back()? {
            'q' | 'Q' => "ue",
            'b' | 'B' => "us",
            's' | 'S' if before.len() == 1 => "ed",
            last if is_consonant(last) => "et",
            _ => "m",
        },
        // Other shapes of ordinary letters.
        'ꝛ' => "r",
        'ꝺ' => "d",
        'ꞇ' => "t",
        'ı' => "i",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_written_out() {
        let pairs = "ꝑ:per suꝑ:super ꝑtem:partem ꝑtinet:pertinet temꝑe:tempore Ꝓpter:Propter \
            eoꝝ:eorum ꝯtra:contra ꝯmunis:communis eiꝰ:eius pꝰ:post ꝙ:quod ꝗa:quia atqꝫ:atque \
            omnibꝫ:omnibus sꝫ:sed licꝫ:licet eaꝫ:eam qͥa:quia pͥmo:primo gͣtia:gratia tͥ:tibi gͦ:ergo \
            dicit᷑:dicitur int̾:inter p̄dictus:praedictus p̃ter:praeter dixer̃:dixerunt ẽ:est ñ:non \
            Dñs:Dominus dñi:domini sc̃orum:sanctorum eccłiam:ecclesiam gr̃a:gratia oĩa:omnia \
            hoĩm:hominem nr̃i:nostri ꝉ:vel uł:uel tãtũ:tantum año:anno ē:ē scīs:scīs aër:aër";
        for (written, word) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(without_signs(written), word);
        }
    }
}
