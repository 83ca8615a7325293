//! Writes labelled sentences in each [`TagFormat`].

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::merge::{Merger, NoRoom};
use super::sentence::{InputSentence, Source};
use super::words::{listed, listed_features};
use super::{Detail, TagError, TagFormat, TaggedWord, conllu, text};
use crate::corpus::Upos;
use crate::storage::spreadsheet_text;

/// One row of the CSV format.
struct Row<'a> {
    file: &'a str,
    sentence: u64,
    id: usize,
    word: &'a TaggedWord,
}

/// A column's heading, and how its cell is made.
type CsvColumn = (&'static str, fn(&Row) -> String);

fn csv_columns(detail: Detail) -> Vec<CsvColumn> {
    fn or_empty(value: Option<impl ToString>) -> String {
        value.map_or(String::new(), |value| value.to_string())
    }
    let mut columns: Vec<CsvColumn> = vec![
        ("file", |row| spreadsheet_text(row.file)),
        ("sentence", |row| row.sentence.to_string()),
        ("id", |row| row.id.to_string()),
        ("form", |row| spreadsheet_text(&row.word.form)),
        ("lemma", |row| spreadsheet_text(&row.word.lemma)),
        ("upos", |row| spreadsheet_text(&row.word.upos)),
    ];
    if detail.confidence {
        columns.push(("confidence", |row| or_empty(row.word.confidence)));
    }
    if detail.alternatives > 0 {
        columns.push(("alternatives", |row| spreadsheet_text(&listed(&row.word.alternatives))));
    }
    let last: [CsvColumn; _] = [
        ("feats", |row| spreadsheet_text(&row.word.feats)),
        ("citation", |row| spreadsheet_text(row.word.citation.as_deref().unwrap_or_default())),
        ("start", |row| or_empty(row.word.offsets.map(|(start, _)| start))),
        ("end", |row| or_empty(row.word.offsets.map(|(_, end)| end))),
        ("enclitic", |row| or_empty(row.word.enclitic)),
        ("guessed", |row| or_empty(row.word.is_guessed.then_some("yes"))),
    ];
    columns.extend(last);
    // These stand last, so that the columns of earlier releases keep their places.
    if detail.confidence {
        columns.push(("feats_confidence", |row| or_empty(row.word.feats_confidence)));
    }
    if detail.alternatives > 0 {
        columns.push(("feats_alternatives", |Row { word, .. }| {
            spreadsheet_text(&listed_features(&word.feats, &word.feats_alternatives))
        }));
    }
    columns
}

pub(super) struct Writer<W> {
    pub(super) out: W,
    pub(super) format: TagFormat,
    pub(super) detail: Detail,
    pub(super) merger: Merger,
    /// How many sentences it has written.
    sentences: u64,
    /// The input's name and the words of each of those, if the caller wants them as values too.
    pub(super) kept: Option<Vec<(String, Vec<TaggedWord>)>>,
    /// How often each lemma has occurred with each tag.
    lemmas: HashMap<(String, String), u64>,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(out: W, format: TagFormat, detail: Detail) -> Self {
        let merger = Merger::default();
        Self { out, format, detail, merger, sentences: 0, kept: None, lemmas: HashMap::new() }
    }

    /// A writer in the same format that has written nothing yet.
    pub(super) fn fresh<Other: Write>(&self, out: Other) -> Writer<Other> {
        Writer::new(out, self.format, self.detail)
    }

    pub(super) fn write(&mut self, sentence: InputSentence) -> Result<(), TagError> {
        let has_words = sentence.source.has_words();
        let detail = self.detail;
        let words = || sentence.tagged_words(detail);
        self.sentences += u64::from(has_words);
        if let Some(kept) = self.kept.as_mut().filter(|_| has_words) {
            kept.push((sentence.file.to_string(), words()));
        }
        match self.format {
            TagFormat::Conllu => self.conllu(sentence)?,
            _ if !has_words => {}
            // The delivery gathers these sentences, and writes each document whole.
            TagFormat::Tei => {}
            TagFormat::Csv => self.csv(&sentence.file, &words())?,
            TagFormat::Jsonl => self.json(&sentence.file, words())?,
            TagFormat::Text => text::write_sentence(&mut self.out, &words())?,
            TagFormat::Lemmas => {
                for word in words().into_iter().filter(|word| word.upos != Upos::Punct.name()) {
                    *self.lemmas.entry((word.lemma, word.upos)).or_default() += 1;
                }
            }
        }
        Ok(())
    }

    /// Writes the frequency list, which needs all sentences, and flushes the output.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        if self.format == TagFormat::Lemmas {
            let mut counts = Vec::from_iter(self.lemmas.drain());
            counts.sort_unstable_by(|(a, m), (b, n)| (Reverse(m), a).cmp(&(Reverse(n), b)));
            let row = |((lemma, upos), count): ((String, String), u64)| {
                vec![spreadsheet_text(&lemma), spreadsheet_text(&upos), count.to_string()]
            };
            let header = ["lemma", "upos", "count"].map(String::from).to_vec();
            self.rows([header].into_iter().chain(counts.into_iter().map(row)))?;
        }
        self.out.flush()
    }

    fn conllu(&mut self, sentence: InputSentence) -> Result<(), TagError> {
        let InputSentence { file, source, mut annotations } = sentence;
        let mut passage = match source {
            Source::Edition { sentence, id, starts_document } => {
                conllu::passage_of(&sentence, id, starts_document.then_some(&file))
            }
            Source::Conllu(passage) => {
                // A CoNLL-U input keeps its MISC as it is, unless the user asks for details.
                for annotation in &mut annotations {
                    annotation.enclitic = None;
                    if self.detail == Detail::default() {
                        annotation.hypotheses[0].doubts = None;
                    }
                }
                passage
            }
        };
        self.merger
            .admit(&mut passage)
            .map_err(|NoRoom| TagError::OtherColumns(file.to_string()))?;
        if passage.columns.misc.is_none() && self.detail != Detail::default() {
            return Err(TagError::NoMisc(file.to_string()));
        }
        conllu::annotate(&mut passage, annotations, self.detail);
        Ok(passage.write(&mut self.out)?)
    }

    fn csv(&mut self, file: &str, words: &[TaggedWord]) -> io::Result<()> {
        let columns = csv_columns(self.detail);
        let sentence = self.sentences;
        let headings = || columns.iter().map(|&(heading, _)| heading.to_owned()).collect();
        let cells = |(id, word)| {
            let row = Row { file, sentence, id, word };
            columns.iter().map(|(_, cell)| cell(&row)).collect()
        };
        self.rows((sentence == 1).then(headings).into_iter().chain((1..).zip(words).map(cells)))
    }

    fn rows(&mut self, rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
        // A CSV writer flushes when it is dropped, so one on `out` would flush at each sentence.
        let mut table = csv::Writer::from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| table.write_record(row))?;
        table.flush()?;
        self.out.write_all(table.get_ref())
    }

    fn json(&mut self, file: &str, words: Vec<TaggedWord>) -> io::Result<()> {
        let value = |word: TaggedWord| {
            let TaggedWord { form, lemma, upos, feats, .. } = &word;
            let mut value = json!({ "form": form, "lemma": lemma, "upos": upos, "feats": feats });
            let other = |(lemma, upos, confidence)| json!({ "lemma": lemma, "upos": upos, "confidence": confidence });
            let other_features =
                |(feats, confidence)| json!({ "feats": feats, "confidence": confidence });
            let optional = [
                ("confidence", word.confidence.map(Value::from)),
                (
                    "alternatives",
                    (self.detail.alternatives > 0)
                        .then(|| word.alternatives.into_iter().map(other).collect()),
                ),
                ("feats_confidence", word.feats_confidence.map(Value::from)),
                (
                    "feats_alternatives",
                    (self.detail.alternatives > 0)
                        .then(|| word.feats_alternatives.into_iter().map(other_features).collect()),
                ),
                ("guessed", word.is_guessed.then_some(Value::Bool(true))),
                ("citation", word.citation.map(Value::from)),
                ("start", word.offsets.map(|(start, _)| start.into())),
                ("end", word.offsets.map(|(_, end)| end.into())),
                ("enclitic", word.enclitic.map(Value::from)),
            ];
            for (key, field) in optional {
                field.into_iter().for_each(|field| value[key] = field);
            }
            value
        };
        let words: Value = words.into_iter().map(value).collect();
        let mut line = serde_json::to_vec(
            &json!({ "file": file, "sentence": self.sentences, "words": words }),
        )?;
        line.push(b'\n');
        self.out.write_all(&line)
    }
}
