//! One sentence on its way from an input to the output.

use std::sync::{Arc, LazyLock};

use crate::corpus::{BLANK, Columns, Line, Passage, Role};
use crate::edition::{Reading, Sentence, Token};
use crate::submission::Hypothesis;
use crate::text::Enclitic;

/// The keys in MISC, as other tools of Universal Dependencies have them.
pub(super) const CITATION: &str = "Ref=";
pub(super) const OFFSETS: &str = "TokenRange=";

#[derive(Debug)]
pub(super) struct Unit {
    /// The name of its input.
    pub(super) file: Arc<str>,
    pub(super) passage: Passage,
    /// For each word, if it comes from an edition and not from CoNLL-U.
    pub(super) readings: Option<Vec<Reading>>,
    /// For each word, once it is labelled.
    pub(super) words: Vec<Labelled>,
}

#[derive(Debug)]
pub(super) struct Labelled {
    /// The best first.
    pub(super) hypotheses: Vec<Hypothesis>,
    /// One that is still on it.
    pub(super) enclitic: Option<Enclitic>,
}

impl Unit {
    pub(super) fn of_passage(passage: Passage) -> Self {
        Self { file: Arc::default(), passage, readings: None, words: Vec::new() }
    }

    /// A sentence in the standard columns. `document` is the name of the one that it starts.
    pub(super) fn of_sentence(sentence: &Sentence, id: u64, document: Option<&str>) -> Self {
        static STANDARD: LazyLock<Columns> = LazyLock::new(Columns::standard);
        let tokens = || sentence.tokens.iter().enumerate();
        let space = |index| if sentence.is_joined(index) { "" } else { " " };
        let text: String =
            tokens().flat_map(|(index, token)| [&*token.form, space(index)]).collect();
        let comments = [
            document
                .map(|name| format!("# newdoc id = {}", name.replace(char::is_whitespace, "_"))),
            sentence.starts_paragraph.then(|| "# newpar".to_owned()),
            Some(format!("# sent_id = {id}")),
            Some(format!("# text = {}", text.trim_end())),
        ];
        let words = tokens().map(|(index, token)| {
            let mut fields = vec![BLANK.into(); STANDARD.names.len()];
            fields[0] = (index + 1).to_string().into();
            fields[STANDARD.form] = token.form.clone().into();
            fields[STANDARD.names.len() - 1] = misc(token, sentence.is_joined(index)).into();
            Line { role: Role::Word, fields }
        });
        let lines = comments.into_iter().flatten().map(Line::comment).chain(words).collect();
        let readings = Some(sentence.readings().collect());
        Self { readings, ..Self::of_passage(Passage { columns: STANDARD.clone(), lines }) }
    }
}

fn misc(Token { citation, offsets, .. }: &Token, is_joined: bool) -> String {
    let citation = citation.as_ref().map_or(String::new(), |citation| {
        format!(
            "{CITATION}{}|",
            Vec::from_iter(citation.split_whitespace()).join(" ").replace('|', "\\p")
        )
    });
    let space = if is_joined { "SpaceAfter=No|" } else { "" };
    format!("{citation}{space}{OFFSETS}{}:{}", offsets.start, offsets.end)
}
