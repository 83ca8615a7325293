//! Writes labelled sentences.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::unit::{Labelled, Unit};
use super::words::{alternative, probability};
use super::{Detail, TagFormat, TaggedWord};
use crate::corpus::{BLANK, Role, Upos};
use crate::storage::spreadsheet_text;

const CONFIDENCE: &str = "Confidence=";
const ALTERNATIVES: &str = "Alternatives=";
const ENCLITIC: &str = "Enclitic=";

pub(super) struct Writer<W> {
    pub(super) out: W,
    pub(super) format: TagFormat,
    pub(super) detail: Detail,
    /// How many sentences it has written.
    sentences: u64,
    /// Their words, if they are wanted.
    pub(super) kept: Option<Vec<Vec<TaggedWord>>>,
    /// How often each lemma has come with each tag.
    lemmas: HashMap<(String, String), u64>,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(out: W, format: TagFormat, detail: Detail) -> Self {
        Self { out, format, detail, sentences: 0, kept: None, lemmas: HashMap::new() }
    }

    pub(super) fn write(&mut self, mut unit: Unit) -> io::Result<()> {
        let has_words = !unit.words.is_empty();
        self.sentences += u64::from(has_words);
        if let Some(kept) = self.kept.as_mut().filter(|_| has_words) {
            kept.push(unit.tagged_words(self.detail));
        }
        match self.format {
            TagFormat::Conllu => {
                self.add_details(&mut unit);
                unit.passage.write(&mut self.out)
            }
            _ if !has_words => Ok(()),
            TagFormat::Csv => self.csv(&unit.file, unit.tagged_words(self.detail)),
            TagFormat::Jsonl => self.json(&unit.file, unit.tagged_words(self.detail)),
            TagFormat::Lemmas => {
                let words = unit.tagged_words(self.detail).into_iter();
                for word in words.filter(|word| word.upos != Upos::Punct.name()) {
                    *self.lemmas.entry((word.lemma, word.upos)).or_default() += 1;
                }
                Ok(())
            }
        }
    }

    /// Writes what needs all sentences.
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

    fn add_details(&self, Unit { passage, readings, words, .. }: &mut Unit) {
        let Some(misc) = passage.columns.misc else { return };
        let lines = passage.lines.iter_mut().filter(|line| line.role != Role::Other);
        for (line, Labelled { hypotheses, enclitic }) in lines.zip(words) {
            // CoNLL-U that was given keeps its MISC, unless more is asked for.
            let enclitic = enclitic.filter(|_| readings.is_some());
            if enclitic.is_none() && self.detail == Detail::default() {
                continue;
            }
            let is_kept = |item: &&str| {
                *item != BLANK && !item.starts_with(CONFIDENCE) && !item.starts_with(ALTERNATIVES)
            };
            let mut items =
                Vec::from_iter(line.fields[misc].split('|').filter(is_kept).map(String::from));
            items.extend(enclitic.map(|enclitic| format!("{ENCLITIC}{}", enclitic.spelling())));
            if self.detail.confidence {
                items.push(format!("{CONFIDENCE}{}", probability(&hypotheses[0])));
            }
            if hypotheses.len() > 1 {
                let others = Vec::from_iter(hypotheses[1..].iter().map(alternative));
                items.push(format!("{ALTERNATIVES}{}", listed(&others).replace('|', "\\p")));
            }
            line.fields[misc] =
                if items.is_empty() { BLANK.into() } else { items.join("|").into() };
        }
    }

    fn csv(&mut self, file: &str, words: Vec<TaggedWord>) -> io::Result<()> {
        let Detail { confidence, alternatives } = self.detail;
        let asked = |cells: [String; 13]| {
            let is_asked =
                |column| (column != 6 || confidence) && (column != 7 || alternatives > 0);
            Vec::from_iter(
                (0..).zip(cells).filter(|&(column, _)| is_asked(column)).map(|(_, cell)| cell),
            )
        };
        let header = [
            "file",
            "sentence",
            "id",
            "form",
            "lemma",
            "upos",
            "confidence",
            "alternatives",
            "feats",
            "citation",
            "start",
            "end",
            "enclitic",
        ];
        let sentence = self.sentences;
        let row = |(id, word): (usize, TaggedWord)| {
            let (start, end) = word.offsets.unzip();
            let number = |number: Option<u64>| number.map_or(String::new(), |it| it.to_string());
            [
                spreadsheet_text(file),
                sentence.to_string(),
                id.to_string(),
                spreadsheet_text(&word.form),
                spreadsheet_text(&word.lemma),
                spreadsheet_text(&word.upos),
                word.confidence.map_or(String::new(), |it| it.to_string()),
                spreadsheet_text(&listed(&word.alternatives)),
                spreadsheet_text(&word.feats),
                spreadsheet_text(&word.citation.unwrap_or_default()),
                number(start),
                number(end),
                word.enclitic.unwrap_or_default().to_owned(),
            ]
        };
        let header = (sentence == 1).then(|| header.map(String::from));
        self.rows(header.into_iter().chain((1..).zip(words).map(row)).map(asked))
    }

    fn rows(&mut self, rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
        // Writing to `out` itself would flush it at each sentence.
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
            let optional = [
                ("confidence", word.confidence.map(Value::from)),
                (
                    "alternatives",
                    (self.detail.alternatives > 0)
                        .then(|| word.alternatives.into_iter().map(other).collect()),
                ),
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

fn listed(alternatives: &[(String, String, f64)]) -> String {
    let one = |(lemma, upos, probability): &(String, String, f64)| {
        format!("{lemma}/{upos}/{probability}")
    };
    Vec::from_iter(alternatives.iter().map(one)).join(",")
}
