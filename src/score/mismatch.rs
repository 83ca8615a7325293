//! Shows where two files stop holding the same text.

use std::fmt;

use super::surface::Surface;

/// How many tokens a message quotes from each file.
const QUOTED: usize = 4;

/// The first place where a system's text differs from the gold text.
#[derive(Debug, thiserror::Error)]
#[error(
    "the two files hold different text; the first difference is\n  gold:   {gold}\n  system: {system}\n\
     keep the test file's forms as they are, and fill in only LEMMA and UPOS"
)]
pub struct Mismatch {
    gold: Quotation,
    system: Quotation,
}

#[derive(Debug)]
struct Quotation {
    file: String,
    line: u32,
    /// The tokens from the difference on; none if the text ends before it.
    tokens: Vec<String>,
}

impl Mismatch {
    pub(super) fn between(gold: &Surface, system: &Surface) -> Option<Box<Self>> {
        (gold.characters != system.characters).then(|| {
            let pairs = gold.characters.bytes().zip(system.characters.bytes());
            let offset = pairs.take_while(|(a, b)| a == b).count();
            Box::new(Self {
                gold: Quotation::at(gold, offset),
                system: Quotation::at(system, offset),
            })
        })
    }
}

impl Quotation {
    fn at(surface: &Surface, offset: usize) -> Self {
        let document = surface.document;
        let first = surface.words.partition_point(|word| word.span.end as usize <= offset);
        let tokens: Vec<_> = document.tokens(first..surface.words.len()).take(QUOTED).collect();
        let last_line = || document.words().last().map_or(0, |word| word.line);
        Self {
            file: document.name().to_owned(),
            line: tokens.first().map_or_else(last_line, |token| token.line),
            tokens: tokens.iter().map(|token| token.form.chars().take(40).collect()).collect(),
        }
    }
}

impl fmt::Display for Quotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: ", self.file, self.line)?;
        match self.tokens.is_empty() {
            true => f.write_str("the text ends after this line"),
            false => write!(f, "{:?}", self.tokens.join(" ")),
        }
    }
}
