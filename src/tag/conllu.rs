//! Makes the lines of CoNLL-U for a labelled sentence.

use std::borrow::Cow;
use std::mem;
use std::sync::LazyLock;

use super::Detail;
use super::sentence::{Annotation, Split};
use super::words::{
    CITATION, OFFSETS, alternatives, escape_bars, listed, listed_features, probability,
};
use crate::corpus::{BLANK, Columns, Line, Passage, Role, Task};
use crate::edition::{EditionToken, Sentence};

const CONFIDENCE: &str = "Confidence=";
const ALTERNATIVES: &str = "Alternatives=";
const FEATS_CONFIDENCE: &str = "FeatsConfidence=";
const FEATS_ALTERNATIVES: &str = "FeatsAlternatives=";
const GUESSED: &str = "GuessedLemma=Yes";
const ENCLITIC: &str = "Enclitic=";

/// An edition's sentence in the standard columns, as yet without labels. `document` is the name of
/// the document that it starts, if it starts one.
pub(super) fn passage_of(sentence: &Sentence, id: u64, document: Option<&str>) -> Passage {
    static STANDARD: LazyLock<Columns> = LazyLock::new(Columns::standard);
    let tokens = || sentence.tokens.iter().enumerate();
    let space = |index| if sentence.is_joined(index) { "" } else { " " };
    let text: String = tokens().flat_map(|(index, token)| [&*token.form, space(index)]).collect();
    let comments = [
        document.map(|name| format!("# newdoc id = {}", name.replace(char::is_whitespace, "_"))),
        sentence.starts_paragraph.then(|| "# newpar".to_owned()),
        Some(format!("# sent_id = {id}")),
        Some(format!("# text = {}", text.trim_end())),
    ];
    let words = tokens().map(|(index, token)| {
        let mut fields = vec![BLANK.into(); STANDARD.names.len()];
        fields[0] = (index + 1).to_string().into();
        fields[STANDARD.form] = token.form.clone().into();
        fields[STANDARD.names.len() - 1] = misc_of(token, sentence.is_joined(index)).into();
        Line { role: Role::Word, fields }
    });
    let lines = comments.into_iter().flatten().map(Line::comment).chain(words).collect();
    Passage { columns: STANDARD.clone(), lines }
}

fn misc_of(EditionToken { citation, offsets, .. }: &EditionToken, is_joined: bool) -> String {
    let citation = citation
        .as_ref()
        .map_or(String::new(), |citation| format!("{CITATION}{}|", escape_bars(citation)));
    let space = if is_joined { "SpaceAfter=No|" } else { "" };
    format!("{citation}{space}{OFFSETS}{}:{}", offsets.start, offsets.end)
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

/// Writes each word's annotation into its line. A word that is split becomes a multiword token, and
/// the lines are numbered again, so nothing in such a sentence may [refer to IDs](refers_to_ids).
pub(super) fn annotate(passage: &mut Passage, annotations: Vec<Annotation>, detail: Detail) {
    let id = column(passage, "ID").expect("CoNLL-U has a column of IDs");
    let renumbers = annotations.iter().any(|annotation| annotation.split.is_some());
    let columns = &passage.columns;
    let mut annotations = annotations.into_iter();
    let mut number = 1;
    let mut lines = Vec::with_capacity(passage.lines.len());
    for mut line in mem::take(&mut passage.lines) {
        if line.role == Role::Other {
            if renumbers && !line.is_comment() {
                move_range(&mut line.fields[id], number);
            }
            lines.push(line);
            continue;
        }
        let mut annotation = annotations.next().expect("each word has labels");
        if renumbers {
            line.fields[id] = number.to_string().into();
        }
        number += 1;
        let second = annotation.split.take().map(|split| {
            let Split { host, enclitic, of_enclitic } = *split;
            let new_line = |role, id_field: String, form: String| {
                let mut fields = vec![BLANK.into(); line.fields.len()];
                fields[id] = id_field.into();
                fields[columns.form] = form.into();
                Line { role, fields }
            };
            let mut second = new_line(Role::Attached, number.to_string(), enclitic);
            let mut token = new_line(Role::Other, format!("{}-{number}", number - 1), host);
            // The multiword token takes the whole form, and the citation and offsets in MISC.
            for column in [Some(columns.form), columns.misc].into_iter().flatten() {
                mem::swap(&mut token.fields[column], &mut line.fields[column]);
            }
            lines.push(token);
            number += 1;
            fill_in(&mut second, columns, &of_enclitic, detail);
            second
        });
        fill_in(&mut line, columns, &annotation, detail);
        lines.push(line);
        lines.extend(second);
    }
    passage.lines = lines;
}

/// Shifts the ID of a multiword token, such as `2-3`, so that it starts at `number`.
fn move_range(range: &mut Cow<str>, number: usize) {
    let ends = range.split_once('-').map(|(a, b)| [a, b].map(|end| end.trim().parse::<usize>()));
    if let Some([Ok(first), Ok(last)]) = ends {
        *range = format!("{number}-{}", number + last - first).into();
    }
}

/// Replaces every label of a word, and adds to its MISC the details that are asked for.
fn fill_in(line: &mut Line, columns: &Columns, annotation: &Annotation, detail: Detail) {
    let Annotation { hypotheses, enclitic, .. } = annotation;
    for (task, column) in columns.labels {
        let Some(column) = column else { continue };
        line.fields[column] = match annotation.label(task) {
            BLANK => BLANK.into(),
            label => label.to_owned().into(),
        };
    }
    let has_details = enclitic.is_some() || annotation.is_guessed() || detail != Detail::default();
    let Some(misc) = columns.misc.filter(|_| has_details) else { return };
    // An input that was tagged before may have the details of that run.
    let is_kept = |item: &&str| {
        let details = [CONFIDENCE, ALTERNATIVES, FEATS_CONFIDENCE, FEATS_ALTERNATIVES, GUESSED];
        *item != BLANK && !details.iter().any(|detail| item.starts_with(detail))
    };
    let mut items = Vec::from_iter(line.fields[misc].split('|').filter(is_kept).map(String::from));
    items.extend(enclitic.map(|enclitic| format!("{ENCLITIC}{}", enclitic.spelling())));
    items.extend(annotation.is_guessed().then(|| GUESSED.to_owned()));
    if detail.confidence {
        items.push(format!("{CONFIDENCE}{}", probability(&hypotheses[0])));
    }
    if hypotheses.len() > 1 {
        items.push(format!("{ALTERNATIVES}{}", escape_bars(&listed(&alternatives(hypotheses)))));
    }
    if let Some(confidence) = annotation.feats_confidence().filter(|_| detail.confidence) {
        items.push(format!("{FEATS_CONFIDENCE}{confidence}"));
    }
    let other_features = annotation.feats_alternatives(detail.alternatives);
    if !other_features.is_empty() {
        let listed = listed_features(annotation.label(Task::Feats), &other_features);
        items.push(format!("{FEATS_ALTERNATIVES}{listed}"));
    }
    line.fields[misc] = if items.is_empty() { BLANK.into() } else { items.join("|").into() };
}
