//! Has a system label some sentences, and puts its labels into their lines.

use std::num::NonZeroUsize;

use super::splitting::{Split, split_enclitics};
use super::unit::{Labelled, Unit};
use super::{Enclitics, Style};
use crate::corpus::{BLANK, Conventions, Labels, Line, Passage, Role, Task, Upos};
use crate::edition::{Fixed, Reading};
use crate::submission::Hypothesis;
use crate::system::{System, SystemError, TreebankText, TreebankWord, predict_with_rules};
use crate::text::{Enclitic, usual_spelling};

pub(super) fn label(
    system: &mut dyn System,
    units: &mut [Unit],
    n_best: NonZeroUsize,
    style: Style,
) -> Result<(), SystemError> {
    let text = TreebankText(units.iter().map(shown).collect());
    let tasks = system.tasks();
    let mut predicted = predict_with_rules(system, &text, n_best)?.0.into_iter();
    let mut next = || predicted.next().expect("each word has labels");
    for unit in units {
        let Unit { passage, readings, words, .. } = unit;
        let mut splits = Vec::new();
        let lines = Vec::from_iter(passage.words());
        for (index, line) in lines.iter().enumerate() {
            let form = &*line.fields[passage.columns.form];
            let reading = readings.as_ref().map(|readings| &readings[index]);
            let mut hypotheses = next();
            if let Some(fixed) = reading.and_then(|reading| reading.fixed) {
                let labels = fixed_labels(fixed, form, style.conventions).only(&tasks);
                hypotheses = vec![Hypothesis::certain(labels)];
            }
            let word = reading.map_or(form, |reading| &reading.word);
            let is_whole_token = line.role == Role::Word
                && lines.get(index + 1).is_none_or(|next| next.role == Role::Word);
            let split = match reading {
                Some(Reading { verb: Some(verb), .. }) => Some(Split {
                    enclitic: Enclitic::St,
                    forms: [word, verb].map(String::from),
                    hypotheses: next(),
                }),
                _ if is_whole_token => split_of(word, &hypotheses[0].labels, &tasks),
                _ => None,
            };
            words.push(Labelled {
                hypotheses,
                enclitic: split.as_ref().map(|split| split.enclitic),
            });
            splits.push(split);
        }
        let is_split = match style.enclitics {
            Enclitics::Keep => false,
            Enclitics::SplitInEditions => readings.is_some(),
            Enclitics::Split => true,
        };
        if is_split {
            split_enclitics(passage, words, splits);
        }
        fill_in(passage, words, style);
    }
    Ok(())
}

/// The words that the system sees.
fn shown(Unit { passage, readings, .. }: &Unit) -> Vec<TreebankWord> {
    let word = |form: &str, is_attached| TreebankWord { form: form.to_owned(), is_attached };
    match readings {
        Some(readings) => {
            let forms = readings.iter().flat_map(|it| [Some(&*it.word), it.verb]).flatten();
            forms.map(|form| word(form, false)).collect()
        }
        None => {
            let of_line =
                |line: &Line| word(&line.fields[passage.columns.form], line.role == Role::Attached);
            passage.words().map(of_line).collect()
        }
    }
}

fn fixed_labels(fixed: Fixed, form: &str, conventions: Conventions) -> Labels {
    let (lemma, tag, features) = match fixed {
        Fixed::Numeral => {
            (conventions.roman_numeral(form), Upos::Num, "InflClass=Ind|NumForm=Roman|NumType=Card")
        }
        Fixed::Abbreviation(lemma, tag) => {
            (usual_spelling(lemma, tag, conventions), tag, "Abbr=Yes")
        }
    };
    Labels::new(lemma, tag).with(Task::Feats, features)
}

fn split_of(word: &str, labels: &Labels, tasks: &[Task]) -> Option<Split> {
    let (host, enclitic) = Enclitic::on(word, labels)?;
    let labels = enclitic.labels()?.with(Task::Feats, BLANK).only(tasks);
    let forms = [host, &word[host.len()..]].map(String::from);
    Some(Split { enclitic, forms, hypotheses: vec![Hypothesis::certain(labels)] })
}

/// Replaces every label that is not to be kept. One that the system does not give becomes `_`, since
/// a gold label that stayed would be scored as the system's.
fn fill_in(passage: &mut Passage, words: &[Labelled], style: Style) {
    let mut columns = passage.columns.labels;
    // Where one word has features, another's `_` says that it has none.
    let is_filled = |column: &usize| passage.words().any(|line| line.fields[*column] != BLANK);
    columns[Task::Feats].take_if(|column| style.keeps[Task::Feats] && is_filled(column));
    let lines = passage.lines.iter_mut().filter(|line| line.role != Role::Other);
    for (line, word) in lines.zip(words) {
        for (task, column) in columns {
            let Some(field) = column.map(|column| &mut line.fields[column]) else { continue };
            if style.keeps[task] && *field != BLANK {
                continue;
            }
            *field = match word.hypotheses[0].labels.get(task) {
                Some(label) => label.to_owned().into(),
                None => BLANK.into(),
            };
        }
    }
}
