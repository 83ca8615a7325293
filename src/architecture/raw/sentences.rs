//! Cuts raw text into sentences by its stops alone. Stored vectors and word counts depend on its exact
//! output, so a change here needs a new revision of the corpus step.

use std::mem;

use super::tokens::tokens;
use crate::text::{Pieces, is_separator};

/// A text without full stops is cut after this many tokens. EvaLatin's longest sentence has 328.
const MAX_TOKENS: usize = 500;

const STOPS: [&str; 3] = [".", "?", "!"];
const CLOSERS: [&str; 9] = ["\"", "'", "”", "’", "»", "«", "“", ")", "]"];

/// The tokens of each sentence. A sentence ends at a full stop, a question or exclamation mark, or a
/// blank line. Reading stops early at data that is not running text, such as a megabyte without a space.
pub(crate) fn split_sentences(text: &str) -> Vec<Vec<String>> {
    let mut splitter = Splitter::default();
    let mut pieces = Pieces::new(text.as_bytes());
    let mut line_has_text = false;
    while let Ok(piece) = pieces.read() {
        let Some(piece) = piece else {
            splitter.end_sentence();
            break;
        };
        for stretch in piece.split(is_separator).filter(|stretch| !stretch.is_empty()) {
            line_has_text = true;
            splitter.add(stretch);
        }
        if piece.ends_with('\n') && !mem::take(&mut line_has_text) {
            splitter.end_sentence();
        }
    }
    splitter.sentences
}

#[derive(Default)]
struct Splitter {
    sentences: Vec<Vec<String>>,
    current: Vec<String>,
}

impl Splitter {
    /// Adds a stretch of text that has no white space.
    fn add(&mut self, stretch: &str) {
        let mut has_stopped = false;
        for token in tokens(stretch) {
            let is_stop = STOPS.contains(&token);
            let starts_another = has_stopped && !is_stop && !CLOSERS.contains(&token);
            if starts_another || self.current.len() == MAX_TOKENS {
                self.end_sentence();
            }
            has_stopped = is_stop || (has_stopped && !starts_another);
            self.current.push(token.to_owned());
        }
        if has_stopped {
            self.end_sentence();
        }
    }

    fn end_sentence(&mut self) {
        if !self.current.is_empty() {
            self.sentences.push(mem::take(&mut self.current));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sentences(text: &str) -> Vec<String> {
        split_sentences(text).iter().map(|tokens| tokens.join(" ")).collect()
    }

    #[test]
    fn stops_and_blank_lines_end_sentences_and_abbreviations_and_line_ends_do_not() {
        assert_eq!(
            sentences(
                "Liber I\r\n \r\nC. Iulius a. d. III Kal. Ian.\nuenit. \"Cur?!\" tacuit.Tum abiit"
            ),
            [
                "Liber I",
                "C. Iulius a. d. III Kal. Ian. uenit .",
                "\" Cur ? ! \"",
                "tacuit .",
                "Tum abiit"
            ]
        );
    }

    #[test]
    fn a_line_longer_than_a_piece_keeps_its_words_whole_and_is_cut_into_sentences() {
        let sentences = split_sentences(&"canō ".repeat(30_000));
        assert!(sentences.iter().all(|tokens| tokens.len() == MAX_TOKENS));
        assert_eq!(sentences.concat().iter().filter(|token| *token == "canō").count(), 30_000);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_tokens_hold_every_character_but_white_space(text in "[aC1ōλ\u{304}.,?\"<>— \n]{0,40}") {
            prop_assert_eq!(split_sentences(&text).concat().concat(), String::from_iter(text.split_whitespace()));
        }
    }
}
