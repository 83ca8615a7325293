//! A document as CoNLL-U.

use std::fmt;

use super::layout::STANDARD;
use super::{BLANK, Document, Task, Word};

/// Writes clean CoNLL-U: ten columns, with `sent_id` and `text` comments and a final blank line.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task_of = |column| Task::ALL.into_iter().find(|task| task.column() == column);
        let later_columns: Vec<_> = STANDARD.split(' ').skip(2).map(task_of).collect();
        // Ends a line, from the form on.
        let finish = |f: &mut fmt::Formatter<'_>, word: Word| {
            write!(f, "\t{}", word.form)?;
            for task in &later_columns {
                write!(f, "\t{}", task.map_or(BLANK, |task| word.label(task)))?;
            }
            writeln!(f)
        };
        for (number, sentence) in (1..).zip(self.sentences()) {
            let forms: Vec<_> = self.tokens(sentence.clone()).map(|token| token.form).collect();
            writeln!(f, "# sent_id = {number}\n# text = {}", forms.join(" "))?;
            let id = |index: usize| index - sentence.start + 1;
            for token in self.tokens(sentence.clone()) {
                if token.is_multiword {
                    let first = id(token.words.start);
                    let last = id(token.words.end - 1);
                    write!(f, "{first}-{last}")?;
                    finish(f, Word::blind(token.form, token.line))?;
                }
                for index in token.words {
                    write!(f, "{}", id(index))?;
                    finish(f, self.word(index))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
