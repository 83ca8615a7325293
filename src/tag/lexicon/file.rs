//! Reads a lexicon from CSV or TSV, as spreadsheets save them.

use std::fmt;

use super::entry::Entry;
use crate::storage::{FileError, from_spreadsheet_text};
use crate::text::{TextError, is_separator, packed_format};

/// In the order of preference. Spreadsheets write semicolons where the comma is the decimal mark.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// The headings that name the columns of the form, the lemma, the tag and the features.
const HEADINGS: [&[&str]; 4] = [
    &["form", "forms", "forma", "forme", "word", "wordform", "token", "abbreviation"],
    &["lemma", "lemmas", "lemmata", "lemme", "headword"],
    &["upos", "pos", "tag", "postag", "upostag", "partofspeech"],
    &["feats", "features", "msd", "morphology"],
];

/// The delimiter and the header are looked for in this many rows.
const OPENING_ROWS: usize = 50;

/// A message lists at most this many bad rows.
const LISTED_FAULTS: usize = 10;

/// A lexicon that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum LexiconError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{name}: it is {format}; save the lexicon as CSV in UTF-8")]
    OtherFormat { name: String, format: &'static str },
    #[error("{name}: {cause}")]
    Text { name: String, cause: TextError },
    #[error("{0}: the lexicon has no entries; give it rows of a form and a lemma")]
    Empty(String),
    #[error("{0}")]
    BadRows(BadRows),
}

/// The rows of a lexicon that are no entries.
#[derive(Debug)]
pub struct BadRows {
    name: String,
    /// The line of each, counted from 1, and what is wrong with it.
    pub faults: Vec<(u64, String)>,
}

impl fmt::Display for BadRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, faults } = self;
        let listed = faults.iter().take(LISTED_FAULTS);
        let lines = listed.map(|(line, cause)| format!("{name}: line {line}: {cause}"));
        f.write_str(&Vec::from_iter(lines).join("\n  "))?;
        match faults.len().saturating_sub(LISTED_FAULTS) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

/// What a lexicon's file holds.
pub(super) struct Sheet {
    pub(super) entries: Vec<Entry>,
    /// The headings of the columns that are not read.
    pub(super) other_columns: Vec<String>,
}

struct Row {
    line: u64,
    /// Without the space around them, and without the empty ones at the row's end.
    cells: Vec<String>,
}

/// Which cell of a row holds the form, the lemma, the tag and the features.
#[derive(Clone, Copy, PartialEq)]
struct Columns {
    positions: [Option<usize>; 4],
    count: usize,
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Sheet, LexiconError> {
    if let Some(format) = packed_format(bytes) {
        return Err(LexiconError::OtherFormat { name: name.to_owned(), format });
    }
    let text =
        decode(bytes).map_err(|cause| LexiconError::Text { name: name.to_owned(), cause })?;
    let delimiter = delimiter_of(&text);
    let mut opening = rows(&text, delimiter).take(OPENING_ROWS);
    let header = opening.find_map(|row| Some((Columns::named_by(&row)?, row)));
    let columns = header.as_ref().map_or(Columns::UNNAMED, |&(columns, _)| columns);
    let header_line = header.as_ref().map_or(0, |(_, row)| row.line);

    let mut entries = Vec::new();
    let mut faults = Vec::new();
    // The header may come again where two files were joined.
    for row in rows(&text, delimiter).filter(|row| Columns::named_by(row) != Some(columns)) {
        match columns.entry(&row) {
            Ok(entry) => entries.push(entry),
            // A title may stand above the header.
            Err(_) if row.line < header_line => {}
            Err(cause) => faults.push((row.line, cause)),
        }
    }
    if !faults.is_empty() {
        return Err(LexiconError::BadRows(BadRows { name: name.to_owned(), faults }));
    }
    if entries.is_empty() {
        return Err(LexiconError::Empty(name.to_owned()));
    }
    let headings = header.into_iter().flat_map(|(_, row)| row.cells).enumerate();
    let unread =
        headings.filter(|(at, it)| !columns.positions.contains(&Some(*at)) && !it.is_empty());
    Ok(Sheet { entries, other_columns: unread.map(|(_, heading)| heading).collect() })
}

/// The text, with a line feed at each line's end.
fn decode(bytes: &[u8]) -> Result<String, TextError> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    // The CSV reader counts only line feeds, and Excel for the Mac ends lines with a carriage return.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line_of = |at: usize| 1 + text[..at].matches('\n').count() as u64;
    match (text.find('\0'), text.find(char::REPLACEMENT_CHARACTER)) {
        (Some(at), _) => Err(TextError::NulBytes(line_of(at))),
        (_, Some(at)) if has_errors => Err(TextError::NotUtf8(line_of(at))),
        _ => Ok(text),
    }
}

/// The delimiter that gives a header, or else the one that divides the most rows. Counting the
/// characters would not do, since `Gender=Fem,Masc` has a comma and `omnib;` a semicolon.
fn delimiter_of(text: &str) -> u8 {
    let evidence = |&delimiter: &u8| {
        let rows = Vec::from_iter(rows(text, delimiter).take(OPENING_ROWS));
        let has_header = rows.iter().any(|row| Columns::named_by(row).is_some());
        let entries = rows.iter().filter(|row| Columns::UNNAMED.entry(row).is_ok()).count();
        (has_header, entries, rows.iter().filter(|row| row.cells.len() > 1).count())
    };
    // Of equals, `max_by_key` takes the last.
    DELIMITERS.into_iter().rev().max_by_key(evidence).expect("there are delimiters")
}

/// The rows that are not empty, comments, or Excel's `sep=;`.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records();
    let rows = records.map(|record| {
        let record = record.expect("the text is UTF-8, and rows may have any length");
        let cell = |cell: &str| from_spreadsheet_text(cell.trim_matches(is_separator)).to_owned();
        let mut cells = Vec::from_iter(record.iter().map(cell));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // A record's position is that of the blank lines before it.
        let position = record.position().expect("a record that was read has a position");
        let rest = &text[position.byte() as usize..];
        let blank_lines = rest.len() - rest.trim_start_matches('\n').len();
        Row { line: position.line() + blank_lines as u64, cells }
    });
    rows.filter(|row| match &row.cells[..] {
        [] => false,
        [only] if only.starts_with('#') || only.starts_with("sep=") => false,
        [first, ..] => !first.starts_with("# ") || Columns::named_by(row).is_some(),
    })
}

impl Columns {
    /// Those of a file without a header.
    const UNNAMED: Self = Self { positions: [Some(0), Some(1), Some(2), Some(3)], count: 4 };

    /// The columns that a row names, if it is a header: one that names the form and the lemma.
    fn named_by(row: &Row) -> Option<Self> {
        let is_heading = |cell: &String, heading: &str| {
            let letters = cell.chars().filter(|c| c.is_alphanumeric());
            letters.map(|letter| letter.to_ascii_lowercase()).eq(heading.chars())
        };
        let position = |headings: &[&str]| {
            let position_of = |it: &&str| row.cells.iter().position(|cell| is_heading(cell, it));
            headings.iter().find_map(position_of)
        };
        let [form, lemma, tag, feats] = HEADINGS;
        let lemma = position(lemma)?;
        let positions = [Some(position(form)?), Some(lemma), position(tag), position(feats)];
        Some(Self { positions, count: row.cells.len() })
    }

    fn entry(self, row: &Row) -> Result<Entry, String> {
        if let Some(extra) = row.cells.get(self.count..).and_then(<[String]>::last) {
            return Err(format!(
                "{extra:?} stands in a column that has no heading; name each column in a first \
                 row, as in form,lemma,upos,feats,note, or quote a cell that holds the delimiter"
            ));
        }
        let cell = |position: Option<usize>| position.and_then(|at| row.cells.get(at));
        Entry::parse(self.positions.map(|position| cell(position).map_or("", String::as_str)))
    }
}
