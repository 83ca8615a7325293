//! Joins the tables of several tasks, such as two years of EvaLatin, into one.

use indexmap::IndexSet;

use super::table::CAUTION;
use super::{Cell, Column, Table};
use crate::dataset::Manifest;

/// One table in which each task has a section, under the first table's title. Columns with the same
/// key are shared, and programs get a last column, `manifest`. A single table is returned as it is.
pub fn stack(mut tables: Vec<(&Manifest, Table)>) -> Table {
    if tables.len() == 1 {
        return tables.remove(0).1;
    }
    let mut columns = all_columns(tables.iter().map(|(_, table)| table));
    let mut rows = Vec::new();
    let mut headings = Vec::new();
    let mut notes = IndexSet::new();
    for (manifest, table) in &tables {
        let position = |column: &Column| table.columns.iter().position(|own| own.key == column.key);
        let positions = Vec::from_iter(columns.iter().map(position));
        for (index, row) in table.rows.iter().enumerate() {
            let cell =
                |position: &Option<usize>| position.map_or(Cell::Missing, |at| row[at].clone());
            rows.push(positions.iter().map(cell).chain([Cell::text(&manifest.name)]).collect());
            headings.push(match table.sections.range(..=index).next_back() {
                Some((_, section)) => format!("{}. {section}", manifest.title),
                None => manifest.title.clone(),
            });
        }
        for note in &table.notes {
            let is_of_all = tables.iter().all(|(_, other)| other.notes.contains(note));
            let names_task = note.contains(&manifest.name);
            // The task follows the note, because CSV finds a caution's rows by its first words.
            let task = if is_of_all || names_task {
                String::new()
            } else {
                format!(" [{}]", manifest.title)
            };
            notes.insert(format!("{note}{task}"));
        }
    }
    columns.push(Column::new("Manifest").shown_if(false));
    let mut notes = Vec::from_iter(notes);
    notes.sort_by_key(|note| !note.starts_with(CAUTION));
    let legend = IndexSet::<_>::from_iter(tables.iter().flat_map(|(_, table)| &table.legend));
    let mut stacked = Table {
        title: tables.first().map(|(_, table)| table.title.clone()).unwrap_or_default(),
        columns,
        rows,
        notes,
        legend: legend.into_iter().cloned().collect(),
        ..Table::default()
    };
    stacked.divide(headings);
    stacked
}

/// The columns of all tables. One that only a later table has goes to the end of its group, or
/// else after the column that it follows there, and after that column's group.
fn all_columns<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<Column> {
    let mut all = Vec::<Column>::new();
    for table in tables {
        let mut after_previous = 0;
        for column in &table.columns {
            if let Some(known) = all.iter().position(|other| other.key == column.key) {
                all[known].is_shown |= column.is_shown;
                after_previous = known + 1;
                continue;
            }
            let end_of_group = |member: &Column| {
                let group = Some(member.group.as_ref()?);
                Some(all.iter().rposition(|other| other.group.as_ref() == group)? + 1)
            };
            let previous = all[..after_previous].last();
            let place = end_of_group(column).or_else(|| end_of_group(previous?));
            let place = place.unwrap_or(after_previous);
            all.insert(place, column.clone());
            after_previous = place + 1;
        }
    }
    all
}
