//! A document as CoNLL-U.

use std::fmt;

use super::{BLANK, Document, Syntax, Task, Word};

/// Writes clean CoNLL-U: ten columns, with `sent_id` and `text` comments and a final blank line.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, sentence) in (1..).zip(self.sentences()) {
            let forms: Vec<_> = self.tokens(sentence.clone()).map(|token| token.form).collect();
            writeln!(f, "# sent_id = {number}\n# text = {}", forms.join(" "))?;
            let id = |index: usize| index - sentence.start + 1;
            for token in self.tokens(sentence.clone()) {
                if token.is_multiword {
                    let first = id(token.words.start);
                    let last = id(token.words.end - 1);
                    write!(f, "{first}-{last}")?;
                    finish_line(f, Word::blind(token.form, token.line), Syntax::BLANK)?;
                }
                for index in token.words {
                    write!(f, "{}", id(index))?;
                    finish_line(f, self.word(index), self.syntax().get(index))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Writes the columns that follow the ID.
fn finish_line(f: &mut fmt::Formatter<'_>, word: Word, syntax: Syntax) -> fmt::Result {
    let [lemma, upos, feats] = Task::ALL.map(|task| word.label(task));
    let Syntax { xpos, head, relation } = syntax;
    write!(f, "\t{}\t{lemma}\t{upos}\t{xpos}\t{feats}\t", word.form)?;
    match head {
        Some(head) => write!(f, "{head}")?,
        None => f.write_str(BLANK)?,
    }
    writeln!(f, "\t{relation}\t{BLANK}\t{BLANK}")
}
