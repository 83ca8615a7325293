//! Sentences that a program passes in memory. They are converted to CoNLL-U and then read, so the
//! same checks apply to them as to a file.

use std::fmt::Write;

use super::BLANK;

/// A word, with the labels that were given for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InMemoryWord {
    /// Its form.
    pub form: String,
    /// Its lemma.
    pub lemma: Option<String>,
    /// Its tag, which need not be one of UD's.
    pub upos: Option<String>,
    /// Its features, as the FEATS column has them.
    pub feats: Option<String>,
    /// The position of its head in the sentence, from 1, or 0 for the root.
    pub head: Option<u32>,
    /// Its dependency relation.
    pub relation: Option<String>,
}

/// Sentences of words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InMemoryText {
    /// What messages and tables call the text.
    pub name: String,
    /// The sentences.
    pub sentences: Vec<Vec<InMemoryWord>>,
}

/// Why sentences cannot be written as CoNLL-U.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum InMemoryError {
    #[error("{name}: sentence {sentence} has no words; leave it out")]
    NoWords { name: String, sentence: usize },
    #[error("{name}: sentence {sentence}, word {word}: the form is empty; leave the word out")]
    NoForm { name: String, sentence: usize, word: usize },
    #[error(
        "{name}: sentence {sentence}, word {word}: {field:?} has a tab or a line break; take it out"
    )]
    Separator { name: String, sentence: usize, word: usize, field: String },
}

impl InMemoryText {
    /// The sentences as CoNLL-U, without comment lines. An empty label is written as `_`.
    pub fn conllu(&self) -> Result<String, InMemoryError> {
        let name = || self.name.clone();
        let mut conllu = String::new();
        for (sentence, words) in (1..).zip(&self.sentences) {
            if words.is_empty() {
                return Err(InMemoryError::NoWords { name: name(), sentence });
            }
            for (word, InMemoryWord { form, lemma, upos, feats, head, relation }) in
                (1..).zip(words)
            {
                if form.trim().is_empty() {
                    return Err(InMemoryError::NoForm { name: name(), sentence, word });
                }
                let lemma = column(lemma.as_deref());
                let upos = column(upos.as_deref());
                let feats = column(feats.as_deref());
                let head = head.map_or(BLANK.to_owned(), |head| head.to_string());
                let relation = column(relation.as_deref());
                let breaks_the_line = |field: &&str| field.contains(['\t', '\n', '\r']);
                if let Some(field) =
                    [form.as_str(), lemma, upos, feats, relation].into_iter().find(breaks_the_line)
                {
                    let field = field.to_owned();
                    return Err(InMemoryError::Separator { name: name(), sentence, word, field });
                }
                writeln!(
                    conllu,
                    "{word}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_"
                )
                .expect("a string takes any write");
            }
            conllu.push('\n');
        }
        Ok(conllu)
    }
}

fn column(label: Option<&str>) -> &str {
    label.filter(|label| !label.trim().is_empty()).unwrap_or(BLANK)
}
