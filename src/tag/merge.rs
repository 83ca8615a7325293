//! Makes passages from anywhere into one valid CoNLL-U file: one set of columns, and no `sent_id` twice.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::words::escape_bars;
use crate::corpus::{BLANK, Columns, Line, Passage};

const HEADER: &str = "global.columns";
const SENTENCE_ID: &str = "sent_id";

/// A value whose column the output lacks, where there is no MISC to take it either.
pub(super) struct NoRoom;

/// The columns and the sentence IDs that the output has so far.
#[derive(Default)]
pub(super) struct Merger {
    /// The columns of the first passage, unless the caller has set others before it.
    pub(super) columns: Option<Columns>,
    /// How often each ID has come, by its hash, which keeps a million sentences in about 30 MB.
    ids: HashMap<u64, u32>,
}

impl Merger {
    /// Changes a passage so that it can follow those before it.
    pub(super) fn admit(&mut self, passage: &mut Passage) -> Result<(), NoRoom> {
        // Only a file's first line may declare its columns.
        if self.columns.is_some() {
            passage.lines.retain(|line| line.value_of(HEADER).is_none());
        }
        let columns = self.columns.get_or_insert_with(|| passage.columns.clone());
        if passage.columns != *columns {
            for row in passage.lines.iter_mut().filter(|line| !line.is_comment()) {
                rearrange(row, &passage.columns, columns)?;
            }
            passage.columns = columns.clone();
        }
        for line in &mut passage.lines {
            if let Some(id) = line.value_of(SENTENCE_ID).and_then(|id| self.replacement(id)) {
                *line = Line::comment(format!("# {SENTENCE_ID} = {id}"));
            }
        }
        Ok(())
    }

    /// Counts an ID. If it has come before, returns a new one: `7-2` for the second `7`.
    fn replacement(&mut self, id: &str) -> Option<String> {
        let mut replacement = None;
        loop {
            let candidate = replacement.as_deref().unwrap_or(id);
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(candidate);
            let count = self.ids.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            if *count == 1 {
                return replacement;
            }
            replacement = Some(format!("{candidate}-{count}"));
        }
    }
}

/// Moves each field to the column of its name. One that has none goes into MISC, as `NAME=value`.
fn rearrange(row: &mut Line, from: &Columns, to: &Columns) -> Result<(), NoRoom> {
    let mut fields = vec![BLANK.into(); to.names.len()];
    let mut unplaced = Vec::new();
    for (index, field) in row.fields.drain(..).enumerate().filter(|(_, field)| field != BLANK) {
        // LASLA's files have more columns than they name.
        let unnamed = || format!("Column{}", index + 1);
        let name = from.names.get(index).cloned().unwrap_or_else(unnamed);
        match to.names.iter().position(|other| *other == name) {
            Some(column) => fields[column] = field,
            None => unplaced.push(format!("{name}={}", escape_bars(&field))),
        }
    }
    if !unplaced.is_empty() {
        let misc = &mut fields[to.misc.ok_or(NoRoom)?];
        if misc != BLANK {
            unplaced.insert(0, misc.to_string());
        }
        *misc = unplaced.join("|").into();
    }
    row.fields = fields;
    Ok(())
}
