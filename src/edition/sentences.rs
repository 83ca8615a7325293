//! Finds where sentences end.

use super::token::{EditionToken, Gap};
use crate::text::{fold, is_roman_numeral, precedes_name, starts_title};

/// Says whether a folded word is mostly written with a capital, if that is known.
pub type NameTest<'a> = &'a dyn Fn(&str) -> Option<bool>;

/// A sentence that reaches this many tokens ends at its last semicolon or colon.
const LONG_TOKENS: usize = 150;
/// A sentence without either ends at its last comma or line break before this many tokens, or else here.
/// EvaLatin's longest sentence has 328 words.
pub(super) const MAX_TOKENS: usize = 500;
/// A parenthesis that stays open for more tokens is taken to lack its closing bracket.
const PARENTHESIS_TOKENS: usize = 40;

/// Verbs of saying, which may follow a quotation within its sentence: `"Cur?" inquit`.
const SAYING: [&str; 8] = ["ait", "aio", "aiunt", "dixi", "dixit", "inquam", "inquit", "inquiunt"];

/// Where sentences end within a paragraph.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SentenceEnds {
    /// Only where the reader says, because the input has one sentence a line.
    Given,
    /// At every stop that is not part of an abbreviation. A search for leaks wants the shortest
    /// sentences, since the guard matches one of under eight words only as a whole.
    AtEveryStop,
    /// At a stop, unless the words around it show that the sentence goes on.
    ByContext,
}

impl SentenceEnds {
    /// The length of the first sentence among some tokens.
    pub(super) fn first_length(self, tokens: &[EditionToken], is_name: NameTest) -> usize {
        let longest = &tokens[..tokens.len().min(MAX_TOKENS)];
        let length = match self {
            Self::Given => None,
            Self::AtEveryStop => longest.iter().position(EditionToken::is_stop).map(|at| at + 1),
            Self::ByContext => length_by_context(tokens, is_name),
        };
        length.unwrap_or(longest.len())
    }
}

/// The length of the first sentence among some tokens, or none if it goes on to their end.
fn length_by_context(tokens: &[EditionToken], is_name: NameTest) -> Option<usize> {
    let mut first_word = None;
    let mut parenthesis = None;
    for (index, token) in tokens.iter().enumerate() {
        let after = |is_it: &dyn Fn(&EditionToken) -> bool| {
            tokens[..index].iter().rposition(is_it).map(|last| last + 1)
        };
        if index >= LONG_TOKENS
            && (index == LONG_TOKENS || is_clause_end(&tokens[index - 1]))
            && let Some(length) = after(&is_clause_end)
        {
            return Some(length);
        }
        if index == MAX_TOKENS {
            let line =
                || tokens[..index].iter().rposition(|it| it.gap == Gap::Line).filter(|&at| at > 0);
            return after(&|token| token.form == ",").or_else(line).or(Some(index));
        }
        match &*token.form {
            "(" if first_word.is_some() => parenthesis = Some(index),
            ")" => parenthesis = None,
            _ if token.is_word() || token.is_number() => _ = first_word.get_or_insert(token),
            _ => {}
        }
        let Some(first_word) = first_word else { continue };
        let is_abbreviation = token.form.ends_with('.') && token.is_word();
        if !token.is_stop() && !is_abbreviation {
            continue;
        }
        let length = index + 1 + tokens[index + 1..].iter().take_while(|it| closes(it)).count();
        let ending = &tokens[index..length];
        let later = &tokens[length..];
        let next =
            later.iter().find(|token| token.is_word() || token.is_number() || is_pause(token));
        let next = next?;
        let is_aside = parenthesis.is_some_and(|start| index - start < PARENTHESIS_TOKENS);
        let has = |form: &str| ending.iter().any(|token| token.form == form);
        let ends = if is_pause(next) || (is_aside && !(has(")") && next.has_capital())) {
            false
        } else if is_abbreviation {
            let is_common =
                || is_name(&fold(&next.form)) == Some(false) && !next.form.ends_with('.');
            let is_in_title = index > 0 && starts_title(&tokens[index - 1].form);
            let is_leading = is_in_title || precedes_name(token.form.trim_end_matches('.'));
            next.has_capital() && !is_leading && is_common()
        } else if index == 1 && token.form == "." && is_label(first_word) {
            false
        } else if ending.iter().filter(|token| token.form == ".").count() > 2 {
            next.has_capital()
        } else if next.is_lower_case() {
            let is_quoted = ending.iter().any(|token| !token.is_stop());
            let reports = SAYING.contains(&&*fold(&next.form)) && (is_quoted || token.form != ".");
            !(reports || (is_quoted && token.form != "." && first_word.has_capital()))
        } else {
            true
        };
        // Of several stops in a row, the first decides.
        if ends && !(index > 0 && tokens[index - 1].is_stop()) {
            return Some(length);
        }
    }
    None
}

/// Whether a token is a number that may label a section, and so is no sentence by itself.
fn is_label(token: &EditionToken) -> bool {
    let is_in_capitals = token.form.bytes().all(|byte| byte.is_ascii_uppercase());
    token.is_number() || (is_in_capitals && is_roman_numeral(&fold(&token.form)))
}

fn is_clause_end(token: &EditionToken) -> bool {
    matches!(&*token.form, ";" | ":")
}

fn is_pause(token: &EditionToken) -> bool {
    is_clause_end(token) || token.form == ","
}

/// Whether a token after a stop still belongs to its sentence.
fn closes(token: &EditionToken) -> bool {
    match &*token.form {
        "\"" | "'" | "’" | "«" | "“" | "»" | ">" => token.gap == Gap::None,
        "”" | ")" | "]" => true,
        _ => token.is_stop(),
    }
}
