//! Cuts raw text into sentences by its stops alone, in bounded memory. Word vectors and the search for
//! leaks need no more, and stored vectors depend on it. `edition` reads a text for tagging.

use std::collections::VecDeque;
use std::io::BufRead;
use std::mem;

use super::pieces::{Pieces, TextError};
use super::tokens::{Token, is_separator, tokens};

/// A text without full stops is cut after this many tokens. EvaLatin's longest sentence has 328.
const MAX_TOKENS: usize = 500;

const STOPS: [&str; 3] = [".", "?", "!"];
const CLOSERS: [&str; 9] = ["\"", "'", "”", "’", "»", "«", "“", ")", "]"];

/// The sentences of UTF-8 text. One ends at a full stop, a question or exclamation mark, or a blank line.
#[derive(Debug)]
pub struct Sentences<R> {
    pieces: Pieces<R>,
    line_has_text: bool,
    current: Vec<Token>,
    ready: VecDeque<Vec<Token>>,
}

impl<R: BufRead> Sentences<R> {
    /// Reads nothing yet.
    pub fn new(input: R) -> Self {
        Self {
            pieces: Pieces::new(input),
            line_has_text: false,
            current: Vec::new(),
            ready: VecDeque::new(),
        }
    }

    /// Returns whether there may be more.
    fn read_piece(&mut self) -> Result<bool, TextError> {
        let Some(text) = self.pieces.read()? else {
            self.end_sentence();
            return Ok(false);
        };
        for stretch in text.split(is_separator).filter(|stretch| !stretch.is_empty()) {
            self.line_has_text = true;
            self.add(stretch);
        }
        if text.ends_with('\n') && !mem::take(&mut self.line_has_text) {
            self.end_sentence();
        }
        Ok(true)
    }

    fn add(&mut self, stretch: &str) {
        let mut has_stopped = false;
        for token in tokens(stretch) {
            let is_stop = STOPS.contains(&&*token.form);
            let starts_another = has_stopped && !is_stop && !CLOSERS.contains(&&*token.form);
            if starts_another || self.current.len() == MAX_TOKENS {
                self.end_sentence();
            }
            has_stopped = is_stop || (has_stopped && !starts_another);
            self.current.push(token);
        }
        if has_stopped {
            self.end_sentence();
        }
    }

    fn end_sentence(&mut self) {
        if !self.current.is_empty() {
            self.ready.push_back(mem::take(&mut self.current));
        }
    }
}

impl<R: BufRead> Iterator for Sentences<R> {
    type Item = Result<Vec<Token>, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.read_piece() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str) -> Vec<Vec<Token>> {
        Sentences::new(text.as_bytes()).collect::<Result<_, _>>().unwrap()
    }

    fn sentences(text: &str) -> Vec<String> {
        let forms = |tokens: Vec<Token>| Vec::from_iter(tokens.into_iter().map(|token| token.form));
        read(text).into_iter().map(|tokens| forms(tokens).join(" ")).collect()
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
        let sentences = read(&"canō ".repeat(30_000));
        assert!(sentences.iter().all(|tokens| tokens.len() == MAX_TOKENS));
        assert_eq!(sentences.concat().iter().filter(|token| token.form == "canō").count(), 30_000);
    }

    #[test]
    fn what_is_no_text_is_refused_with_its_line() {
        let error = |bytes: &[u8]| Sentences::new(bytes).find_map(Result::err).unwrap();
        assert!(matches!(error(b"arma\nc\xe6lum"), TextError::NotUtf8(2)));
        assert!(matches!(error(b"a\0r\0"), TextError::NulBytes(1)));
        assert!(matches!(error(&vec![b'a'; 2 << 20]), TextError::NoSpaces(1)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn tokens_and_their_spaces_give_the_text_back(text in "[aC1ōλ\u{304}.,?\"<>— \n]{0,40}") {
            let typed = |token: Token| token.form + if token.is_joined { "" } else { " " };
            let rebuilt: String = read(&text).concat().into_iter().map(typed).collect();
            prop_assert_eq!(rebuilt.trim_end(), Vec::from_iter(text.split_whitespace()).join(" "));
        }
    }
}
