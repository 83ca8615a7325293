//! A document as CoNLL-U.

use std::fmt;

use super::Document;

/// Writes clean CoNLL-U: ten columns, with `sent_id` and `text` comments and a final blank line.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNUSED: &str = "\t_\t_\t_\t_\t_\t_";
        for (number, sentence) in (1..).zip(self.sentences()) {
            let forms: Vec<_> = self.tokens(sentence.clone()).map(|token| token.form).collect();
            writeln!(f, "# sent_id = {number}\n# text = {}", forms.join(" "))?;
            let id = |index: usize| index - sentence.start + 1;
            for token in self.tokens(sentence.clone()) {
                if token.is_multiword {
                    let first = id(token.words.start);
                    let last = id(token.words.end - 1);
                    writeln!(f, "{first}-{last}\t{}\t_\t_{UNUSED}", token.form)?;
                }
                for index in token.words {
                    let word = self.word(index);
                    writeln!(
                        f,
                        "{}\t{}\t{}\t{}{UNUSED}",
                        id(index),
                        word.form,
                        word.lemma,
                        word.upos
                    )?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
