//! Converts the library's results to plain values, which Python can pickle.

use std::collections::BTreeMap;

use evalatin::corpus::{LabelledWord, Task};
use evalatin::report::{Cell, OutputFormat, Table, notebook, render};
use evalatin::tag::TaggedWord;
use evalatin::{api, edition};
use pyo3::prelude::*;

pub type Sentences<Word> = Vec<Vec<Word>>;

/// Percentages by task, and then by split or text.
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
    bool,
    Option<f64>,
    Vec<(String, f64)>,
);

/// A table's cell. It becomes a `str`, an `int`, a `float` or `None`.
#[derive(IntoPyObject)]
enum Value {
    Text(String),
    Count(u64),
    Figure(Option<f64>),
}

/// A table's cells, and its text in each format. It becomes a dict.
#[derive(IntoPyObject)]
pub struct Rendered {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    text: String,
    markdown: String,
    latex: String,
    csv: String,
    json: String,
    html: String,
    notes: Vec<String>,
}

impl Rendered {
    pub fn new(table: Table, notes: Vec<String>) -> Self {
        let value = |cell: &Cell| match cell {
            Cell::Text(text) | Cell::Prose(text) => Value::Text(text.clone()),
            Cell::Count(count) => Value::Count(*count),
            _ => Value::Figure(cell.rounded()),
        };
        let tables = [table];
        Self {
            columns: tables[0].columns.iter().map(|column| column.key.clone()).collect(),
            rows: tables[0].rows.iter().map(|row| row.iter().map(value).collect()).collect(),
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

/// The result of `Tagger.tag`. It becomes a dict.
#[derive(IntoPyObject)]
pub struct Tagged {
    /// It also holds the notes.
    preview: Rendered,
    sentences: Sentences<Word>,
    files: Vec<String>,
    conllu: String,
    accounts: Vec<Account>,
    failures: Vec<String>,
}

/// The fields of Python's `Account`. It becomes a dict.
#[derive(IntoPyObject)]
struct Account {
    file: String,
    tagged: u64,
    passed_over: BTreeMap<&'static str, u64>,
    unknown_elements: Vec<String>,
    not_loaded: Vec<String>,
}

impl From<(String, edition::Account)> for Account {
    fn from((file, account): (String, edition::Account)) -> Self {
        let passed_over = account.words_passed_over().map(|(matter, words)| (matter.name(), words));
        Self {
            file,
            tagged: account.read.words,
            passed_over: passed_over.collect(),
            unknown_elements: account.unknown_elements.into_iter().collect(),
            not_loaded: account.not_loaded.into_iter().collect(),
        }
    }
}

impl From<api::Tagged> for Tagged {
    fn from(tagged: api::Tagged) -> Self {
        let api::Tagged { preview, sentences, files, conllu, notes, accounts, failures } = tagged;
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
                word.is_guessed,
                word.feats_confidence,
                word.feats_alternatives,
            )
        };
        let sentences = sentences.into_iter().map(|words| words.into_iter().map(word).collect());
        Self {
            preview: Rendered::new(preview, notes),
            sentences: sentences.collect(),
            files,
            conllu,
            accounts: accounts.into_iter().map(Account::from).collect(),
            failures: failures.iter().map(ToString::to_string).collect(),
        }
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
