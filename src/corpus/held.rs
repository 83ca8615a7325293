//! Words that a program holds in memory. They are read as CoNLL-U, so they are forgiven and refused
//! exactly what a file is.

use std::fmt::Write;

use super::BLANK;

/// A word, with the labels that were given for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeldWord {
    /// Its form.
    pub form: String,
    /// Its lemma.
    pub lemma: Option<String>,
    /// Its tag, which need not be one of UD's.
    pub upos: Option<String>,
    /// Its features, as the FEATS column has them.
    pub feats: Option<String>,
}

/// Sentences of words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldText {
    /// How messages and tables name it.
    pub name: String,
    /// The sentences.
    pub sentences: Vec<Vec<HeldWord>>,
}

/// Words that CoNLL-U has no way to write.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum HeldError {
    #[error("{name}: sentence {sentence} has no words; leave it out")]
    NoWords { name: String, sentence: usize },
    #[error("{name}: sentence {sentence}, word {word}: the form is empty; leave the word out")]
    NoForm { name: String, sentence: usize, word: usize },
    #[error(
        "{name}: sentence {sentence}, word {word}: {field:?} has a tab or a line break; take it out"
    )]
    Separator { name: String, sentence: usize, word: usize, field: String },
}

impl HeldText {
    /// A line for each word, and a blank one after each sentence. An empty label counts as none.
    pub fn conllu(&self) -> Result<String, HeldError> {
        let name = || self.name.clone();
        let mut conllu = String::new();
        for (sentence, words) in (1..).zip(&self.sentences) {
            if words.is_empty() {
                return Err(HeldError::NoWords { name: name(), sentence });
            }
            for (word, HeldWord { form, lemma, upos, feats }) in (1..).zip(words) {
                if form.trim().is_empty() {
                    return Err(HeldError::NoForm { name: name(), sentence, word });
                }
                let lemma = column(lemma.as_deref());
                let upos = column(upos.as_deref());
                let feats = column(feats.as_deref());
                let breaks_the_line = |field: &&str| field.contains(['\t', '\n', '\r']);
                if let Some(field) =
                    [form.as_str(), lemma, upos, feats].into_iter().find(breaks_the_line)
                {
                    let field = field.to_owned();
                    return Err(HeldError::Separator { name: name(), sentence, word, field });
                }
                writeln!(conllu, "{word}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_")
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
