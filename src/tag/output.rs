//! Writes labelled passages.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::TaggedWord;
use crate::corpus::{BLANK, Passage, Role, Task};
use crate::storage::spreadsheet_text;
use crate::submission::{Hypothesis, Probability};

const CONFIDENCE: &str = "Confidence=";
const ALTERNATIVES: &str = "Alternatives=";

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
}

/// What is written beside a word's best labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// Whether their probability is.
    pub confidence: bool,
    /// The most other analyses that are, up to [`MAX_ALTERNATIVES`].
    pub alternatives: usize,
}

pub(super) struct Writer<W> {
    pub(super) out: W,
    pub(super) format: TagFormat,
    pub(super) detail: Detail,
    /// How many sentences it has written.
    pub(super) sentences: u64,
    /// Their words, if they are wanted.
    pub(super) kept: Option<Vec<Vec<TaggedWord>>>,
}

impl<W: Write> Writer<W> {
    /// `labels` has the hypotheses for each of the passage's words. A label that the best of them
    /// lacks stays as it was.
    pub(super) fn write(
        &mut self,
        file: &str,
        mut passage: Passage,
        labels: &[Vec<Hypothesis>],
    ) -> io::Result<()> {
        let columns = passage.columns.clone();
        let words = passage.lines.iter_mut().filter(|line| line.role != Role::Other);
        for (line, hypotheses) in words.zip(labels) {
            for (task, column) in columns.labels {
                if let Some((column, label)) = column.zip(hypotheses[0].labels.get(task)) {
                    line.fields[column] = label.to_owned().into();
                }
            }
            if let Some(misc) = columns.misc.filter(|_| self.detail != Detail::default()) {
                line.fields[misc] = self.misc(&line.fields[misc], hypotheses).into();
            }
        }
        self.sentences += u64::from(!labels.is_empty());
        let words = passage.words().zip(labels).map(|(line, hypotheses)| {
            let shown =
                [Some(columns.form), columns.labels[Task::Lemma], columns.labels[Task::Pos]];
            (
                shown.map(|column| column.map_or(BLANK, |column| &*line.fields[column])),
                &hypotheses[..],
            )
        });
        let words: Vec<_> = words.collect();
        if let Some(kept) = self.kept.as_mut().filter(|_| !words.is_empty()) {
            let word = |&(fields, hypotheses)| TaggedWord::new(fields, hypotheses, self.detail);
            kept.push(words.iter().map(word).collect());
        }
        match self.format {
            TagFormat::Conllu => write!(self.out, "{passage}"),
            _ if labels.is_empty() => Ok(()),
            TagFormat::Csv => self.csv(file, words.into_iter()),
            TagFormat::Jsonl => self.json(file, words.into_iter()),
        }
    }

    fn misc(&self, old: &str, hypotheses: &[Hypothesis]) -> String {
        let is_kept = |item: &&str| {
            *item != BLANK && !item.starts_with(CONFIDENCE) && !item.starts_with(ALTERNATIVES)
        };
        let mut items: Vec<_> = old.split('|').filter(is_kept).map(String::from).collect();
        if self.detail.confidence {
            items.push(format!("{CONFIDENCE}{}", probability(&hypotheses[0])));
        }
        if hypotheses.len() > 1 {
            items.push(format!("{ALTERNATIVES}{}", alternatives(hypotheses).replace('|', "\\p")));
        }
        if items.is_empty() { BLANK.to_owned() } else { items.join("|") }
    }

    fn csv<'a>(
        &mut self,
        file: &str,
        words: impl Iterator<Item = ([&'a str; 3], &'a [Hypothesis])>,
    ) -> io::Result<()> {
        let mut rows = csv::Writer::from_writer(Vec::new());
        let extras = |confidence: String, alternatives: String| {
            let confidence = self.detail.confidence.then_some(confidence);
            confidence.into_iter().chain((self.detail.alternatives > 0).then_some(alternatives))
        };
        if self.sentences == 1 {
            let fixed = ["file", "sentence", "id", "form", "lemma", "upos"].map(String::from);
            rows.write_record(
                fixed.into_iter().chain(extras("confidence".into(), "alternatives".into())),
            )?;
        }
        for (id, (fields, hypotheses)) in (1_usize..).zip(words) {
            let place = [spreadsheet_text(file), self.sentences.to_string(), id.to_string()];
            let extras = extras(
                probability(&hypotheses[0]).to_string(),
                spreadsheet_text(&alternatives(hypotheses)),
            );
            rows.write_record(place.into_iter().chain(fields.map(spreadsheet_text)).chain(extras))?;
        }
        rows.flush()?;
        self.out.write_all(rows.get_ref())
    }

    fn json<'a>(
        &mut self,
        file: &str,
        words: impl Iterator<Item = ([&'a str; 3], &'a [Hypothesis])>,
    ) -> io::Result<()> {
        let word = |([form, lemma, upos], hypotheses): ([&str; 3], &[Hypothesis])| {
            let mut word = json!({ "form": form, "lemma": lemma, "upos": upos });
            if self.detail.confidence {
                word["confidence"] = probability(&hypotheses[0]).into();
            }
            if self.detail.alternatives > 0 {
                let other = |one: &Hypothesis| {
                    json!({
                        "lemma": one.label(Task::Lemma),
                        "upos": one.label(Task::Pos),
                        "confidence": probability(one),
                    })
                };
                word["alternatives"] = hypotheses[1..].iter().map(other).collect();
            }
            word
        };
        let words: Value = words.map(word).collect();
        writeln!(
            self.out,
            "{}",
            json!({ "file": file, "sentence": self.sentences, "words": words })
        )
    }
}

pub(super) fn probability(hypothesis: &Hypothesis) -> f64 {
    hypothesis.probability.unwrap_or(Probability::CERTAIN).get()
}

fn alternatives(hypotheses: &[Hypothesis]) -> String {
    let other = |one: &Hypothesis| {
        format!("{}/{}/{}", one.label(Task::Lemma), one.label(Task::Pos), probability(one))
    };
    Vec::from_iter(hypotheses[1..].iter().map(other)).join(",")
}
