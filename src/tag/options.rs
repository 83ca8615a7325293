//! What a user chooses of the output.

use crate::corpus::{ByTask, Conventions};

/// The most other analyses of a word that can be asked for. None under 0.001 is given, which leaves
/// a word far fewer.
pub const MAX_ALTERNATIVES: usize = 100;

/// How tagged text is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TagFormat {
    /// CoNLL-U. Details go into the MISC column.
    #[default]
    Conllu,
    /// A header, and a row for each word.
    Csv,
    /// A JSON object for each sentence, one a line.
    Jsonl,
    /// CSV of each lemma with each of its tags and their count, the commonest first.
    Lemmas,
    /// The input's own TEI, with `<w>` and `<pc>` around its tokens. Other input is refused.
    Tei,
    /// For people to read: a line for each word, with its lemma and its parse in the terms of grammar.
    Text,
}

impl TagFormat {
    /// The extension of the files that `--out` writes.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Conllu => "conllu",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Lemmas => "lemmas.csv",
            Self::Tei => "xml",
            Self::Text => "parsed.txt",
        }
    }
}

/// What is written beside a word's best labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// Whether their probability is.
    pub confidence: bool,
    /// The most other analyses that are, up to [`MAX_ALTERNATIVES`].
    pub alternatives: usize,
}

/// What the words and their labels are like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Those that the system labels in. The labels that rules give follow them too.
    pub conventions: Conventions,
    /// Which words with an enclitic become multiword tokens.
    pub enclitics: Enclitics,
    /// For each task, whether the labels that CoNLL-U, or the `<w>` of TEI, already has are kept.
    pub keeps: ByTask<bool>,
}

/// Where a word with an enclitic, such as `populusque`, becomes a multiword token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Enclitics {
    /// Nowhere.
    #[default]
    Keep,
    /// In running text. CoNLL-U keeps its words, so that they still align with those of its gold file.
    SplitInEditions,
    /// In CoNLL-U too. A sentence with a dependency tree is then refused.
    Split,
}
