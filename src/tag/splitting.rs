//! Makes a multiword token of a word with an enclitic.

use std::mem;

use super::unit::Labelled;
use crate::corpus::{BLANK, Line, Passage, Role};
use crate::submission::Hypothesis;
use crate::text::Enclitic;

/// The two words of a token.
#[derive(Debug)]
pub(super) struct Split {
    pub(super) enclitic: Enclitic,
    pub(super) forms: [String; 2],
    /// Those of the second.
    pub(super) hypotheses: Vec<Hypothesis>,
}

/// Whether a sentence has a dependency tree or empty nodes, which refer to its words by their IDs.
pub(super) fn refers_to_ids(passage: &Passage) -> bool {
    let rows = || passage.lines.iter().filter(|line| !line.is_comment());
    let has_heads = |head: usize| passage.words().any(|line| line.fields[head] != BLANK);
    let has_empty_nodes = |id: usize| rows().any(|line| line.fields[id].contains('.'));
    column(passage, "HEAD").is_some_and(has_heads)
        || column(passage, "ID").is_some_and(has_empty_nodes)
}

fn column(passage: &Passage, name: &str) -> Option<usize> {
    passage.columns.names.iter().position(|other| other == name)
}

/// Splits each word that has a [`Split`], and numbers the lines anew. Nothing in the sentence may
/// [refer to the old IDs](refers_to_ids).
pub(super) fn split_enclitics(
    passage: &mut Passage,
    words: &mut Vec<Labelled>,
    splits: Vec<Option<Split>>,
) {
    let Some(id) = column(passage, "ID").filter(|_| splits.iter().any(Option::is_some)) else {
        return;
    };
    let columns = &passage.columns;
    let mut old_words = mem::take(words).into_iter().zip(splits);
    for mut line in mem::take(&mut passage.lines) {
        let number = words.len() + 1;
        if line.role == Role::Other {
            let range = line
                .fields
                .get(id)
                .and_then(|range| range.split_once('-'))
                .filter(|_| !line.is_comment());
            if let Some([Ok(first), Ok(last)]) =
                range.map(|(a, b)| [a, b].map(|it| it.trim().parse::<usize>()))
            {
                line.fields[id] = format!("{number}-{}", number + last - first).into();
            }
            passage.lines.push(line);
            continue;
        }
        let (word, split) = old_words.next().expect("each word has labels");
        line.fields[id] = number.to_string().into();
        let Some(Split { forms: [host, enclitic], hypotheses, .. }) = split else {
            passage.lines.push(line);
            words.push(word);
            continue;
        };
        let blank = |role, number: String, form| {
            let mut fields = vec![BLANK.into(); line.fields.len()];
            fields[id] = number.into();
            fields[columns.form] = form;
            Line { role, fields }
        };
        let second = blank(Role::Attached, (number + 1).to_string(), enclitic.into());
        let mut token = blank(Role::Other, format!("{number}-{}", number + 1), host.into());
        // The token takes the form, and what MISC says of its place.
        for column in [Some(columns.form), columns.misc].into_iter().flatten() {
            mem::swap(&mut token.fields[column], &mut line.fields[column]);
        }
        passage.lines.extend([token, line, second]);
        words.extend(
            [word.hypotheses, hypotheses].map(|hypotheses| Labelled { hypotheses, enclitic: None }),
        );
    }
}
