//! The raw text that his vectors learn from.

use std::iter;
use std::path::Path;

use super::graphemes::{INVENTORY, key};
use crate::architecture::raw::Segmenter;
use crate::storage::FileError;

/// Bacon drops shorter sentences, most of which are headings.
const MIN_WORDS: usize = 5;

/// Praenomina and dates that are abbreviated to more than two letters.
const LONG_ABBREVIATIONS: [&str; 7] = ["App", "Kal", "Mam", "Non", "Ser", "Sex", "Tib"];

/// Gives each sentence as the keys of its words.
#[derive(Debug, Default)]
pub(super) struct Keys;

impl Segmenter for Keys {
    const KIND: &str = "corpus";
    const REVISION: u32 = 1;

    fn sentences(&mut self, text: &str) -> Vec<Vec<String>> {
        corpus_sentences(text).collect()
    }

    fn finish(self, _: &Path) -> Result<(), FileError> {
        Ok(())
    }
}

/// The sentences of running text that go into Bacon's corpus, each as the keys of its words.
fn corpus_sentences(text: &str) -> impl Iterator<Item = Vec<String>> {
    let mut tokens = text.split(|c: char| c.is_whitespace() || c == '—').peekable();
    let sentences = iter::from_fn(move || {
        tokens.peek()?;
        let mut keys = Vec::new();
        for token in tokens.by_ref() {
            let last_word = without_final_stop(token);
            keys.extend(Some(key(last_word.unwrap_or(token))).filter(|key| !key.is_empty()));
            if last_word.is_some() {
                break;
            }
        }
        Some(keys)
    });
    sentences.filter(|keys| {
        keys.len() >= MIN_WORDS && keys.iter().all(|key| key.chars().all(|c| INVENTORY.contains(c)))
    })
}

/// If the token ends a sentence, the token less the mark that says so.
fn without_final_stop(token: &str) -> Option<&str> {
    let token = token.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']']);
    token.strip_suffix(['?', '!']).or_else(|| {
        let word = token.strip_suffix('.')?;
        let letters = word.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_abbreviation = letters.len() == 1
            || (letters.len() == 2 && letters.starts_with(char::is_uppercase))
            || LONG_ABBREVIATIONS.contains(&letters);
        (!is_abbreviation && !word.ends_with('.')).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(text: &str) -> Vec<String> {
        corpus_sentences(text).map(|keys| keys.join(" ").replace(['^', '$'], "")).collect()
    }

    #[test]
    fn an_abbreviation_does_not_end_a_sentence_and_a_name_does() {
        assert_eq!(
            sentences("12 Tum Cn. Pompeius venit, ad Romam. \"Cur tu non es ibi?\""),
            ["tum 3 pompeius uenit ad romam", "cur tu non es ibi"]
        );
    }

    #[test]
    fn short_sentences_and_those_with_foreign_letters_are_dropped() {
        assert!(sentences("Liber primus. This page was typed by hand.").is_empty());
    }
}
