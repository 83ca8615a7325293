//! The library's results as plain values, which Python can pickle.

use evalatin::cli::embedded::{self, Answer};
use evalatin::corpus::{LabelledWord, Task};
use evalatin::report::{OutputFormat, notebook, render};
use evalatin::tag::TaggedWord;
use pyo3::prelude::*;

pub type Sentences<Word> = Vec<Vec<Word>>;

/// By task, and then by split or text.
pub type Accuracies = Vec<(String, Vec<(String, f64)>)>;

/// The fields of Python's `Word`.
#[derive(IntoPyObject)]
struct Word(
    String,
    String,
    String,
    String,
    Option<f64>,
    Vec<(String, String, f64)>,
    Option<String>,
    Option<u64>,
    Option<u64>,
    Option<&'static str>,
);

/// Tables in each format. It becomes a dict.
#[derive(IntoPyObject)]
pub struct Rendered {
    text: String,
    markdown: String,
    latex: String,
    csv: String,
    json: String,
    html: String,
    notes: Vec<String>,
}

impl From<Answer> for Rendered {
    fn from(Answer { tables, notes }: Answer) -> Self {
        Self {
            text: render(&tables, OutputFormat::Table),
            markdown: render(&tables, OutputFormat::Markdown),
            latex: render(&tables, OutputFormat::Latex),
            csv: render(&tables, OutputFormat::Csv),
            json: render(&tables, OutputFormat::Json),
            html: notebook(&tables),
            notes,
        }
    }
}

/// The preview, the words and the CoNLL-U. It becomes a tuple.
#[derive(IntoPyObject)]
pub struct Tagged(Rendered, Sentences<Word>, String);

impl From<embedded::Tagged> for Tagged {
    fn from(embedded::Tagged { preview, sentences, conllu }: embedded::Tagged) -> Self {
        let word = |word: TaggedWord| {
            let (start, end) = word.offsets.unzip();
            let TaggedWord { form, lemma, upos, feats, confidence, alternatives, .. } = word;
            Word(
                form,
                lemma,
                upos,
                feats,
                confidence,
                alternatives,
                word.citation,
                start,
                end,
                word.enclitic,
            )
        };
        let sentences = sentences.into_iter().map(|words| words.into_iter().map(word).collect());
        let preview = Answer { tables: vec![preview], notes: Vec::new() };
        Self(preview.into(), sentences.collect(), conllu)
    }
}

/// A word of the training set. It becomes a tuple.
#[derive(IntoPyObject)]
pub enum TrainingWord {
    Plain(String, String, String),
    WithFeatures(String, String, String, String),
}

impl TrainingWord {
    /// A word with its features if the task scores them.
    pub fn of(LabelledWord { form, labels }: LabelledWord, tasks: &[Task]) -> Self {
        let label = |task| labels.column(task).to_owned();
        match tasks.contains(&Task::Feats) {
            true => {
                Self::WithFeatures(form, label(Task::Lemma), label(Task::Pos), label(Task::Feats))
            }
            false => Self::Plain(form, label(Task::Lemma), label(Task::Pos)),
        }
    }
}
