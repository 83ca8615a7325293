//! Reads running text a sentence at a time, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::mem;

use super::tokens::{Token, is_separator, tokens};
use crate::corpus::MAX_LINE_BYTES;

/// A text without full stops is cut after this many tokens. EvaLatin's longest sentence has 328.
const MAX_TOKENS: usize = 500;

/// A long line is read in pieces of this size.
const PIECE_BYTES: u64 = 1 << 16;

const STOPS: [&str; 3] = [".", "?", "!"];
const CLOSERS: [&str; 9] = ["\"", "'", "”", "’", "»", "«", "“", ")", "]"];

/// Text that cannot be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TextError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0} is not UTF-8; save the file as UTF-8")]
    NotUtf8(u64),
    #[error(
        "line {0} holds NUL bytes, as binary files and unmarked UTF-16 do; save the file as plain text in UTF-8"
    )]
    NulBytes(u64),
    #[error("line {0} goes on for over {limit} MiB without a space; this is no running text", limit = MAX_LINE_BYTES >> 20)]
    NoSpaces(u64),
}

/// The sentences of UTF-8 text. One ends at a full stop, a question or exclamation mark, or a blank line.
#[derive(Debug)]
pub struct Sentences<R> {
    input: R,
    /// What has been read of a token that the last piece cut.
    unfinished: Vec<u8>,
    line: u64,
    line_has_text: bool,
    current: Vec<Token>,
    ready: VecDeque<Vec<Token>>,
}

impl<R: BufRead> Sentences<R> {
    /// Reads nothing yet.
    pub fn new(input: R) -> Self {
        Self {
            input,
            unfinished: Vec::new(),
            line: 1,
            line_has_text: false,
            current: Vec::new(),
            ready: VecDeque::new(),
        }
    }

    /// Returns whether there may be more.
    fn read_piece(&mut self) -> Result<bool, TextError> {
        let mut piece = mem::take(&mut self.unfinished);
        let is_last = self.input.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut piece)? == 0;
        if piece.contains(&0) {
            return Err(TextError::NulBytes(self.line));
        }
        if !is_last {
            let end = piece.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
            self.unfinished = piece.split_off(end);
        }
        if self.unfinished.len() as u64 > MAX_LINE_BYTES {
            return Err(TextError::NoSpaces(self.line));
        }
        let text = str::from_utf8(&piece).map_err(|_| TextError::NotUtf8(self.line))?;
        for stretch in text.split(is_separator).filter(|stretch| !stretch.is_empty()) {
            self.line_has_text = true;
            self.add(stretch);
        }
        let ends_line = text.ends_with('\n');
        if is_last || (ends_line && !mem::take(&mut self.line_has_text)) {
            self.end_sentence();
        }
        self.line += u64::from(ends_line);
        Ok(!is_last)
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
