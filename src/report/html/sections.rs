//! The parts of the page, as markup.

use std::slice;

use maud::{Markup, html};

use crate::analysis::{Confusion, Mistake, Output, TestSet, TrainingForms, mistakes};
use crate::corpus::{Task, Upos};
use crate::dataset::DataError;
use crate::report::{Cell, ErrorAnalysis, Section, Table};
use crate::score::Accuracy;

/// How many kinds of error the page lists for each system and task. It keeps a system's share of
/// the page to about 100 kB.
const ERRORS_LISTED: usize = 250;

/// How many confusions between relations it lists for each parser.
const CONFUSIONS_LISTED: usize = 20;

pub(super) fn table(table: &Table) -> Markup {
    let columns: Vec<_> =
        table.shown_columns().map(|column| (column, table.is_numeric(column))).collect();
    let class = |cell: &Cell, is_numeric: bool| match cell {
        _ if is_numeric => Some("number"),
        Cell::Prose(_) => Some("prose"),
        _ => None,
    };
    html! {
        .scroll { table {
            thead { tr { @for &(column, is_numeric) in &columns { th class=[is_numeric.then_some("number")] { (table.columns[column].full_heading()) } } } }
            tbody { @for (index, row) in table.rows.iter().enumerate() {
                @if let Some(section) = table.sections.get(&index) { tr .section { th colspan=(columns.len()) { span { (section) } } } }
                tr { @for &(column, is_numeric) in &columns { td class=[class(&row[column], is_numeric)] { (row[column].shown_or_dash()) } } }
            } }
        } }
        (notes(table))
    }
}

pub(super) fn notes(table: &Table) -> Markup {
    html! { @for note in &table.notes { p .note { (note) } } }
}

pub(super) fn heat_map(test: &TestSet, system: &Output) -> Markup {
    let all = test.all();
    let confusion: Confusion = system.words(test, &all, Task::Pos).collect();
    let tags = confusion.tags();
    html! {
        .scroll { table .heat {
            tr { th {} @for tag in &tags { th .number { (tag) } } }
            @for &gold in &tags { tr {
                th { (gold) }
                @for &given in &tags {
                    @let cell = Accuracy { correct: confusion.count(gold, given), ..confusion.recall(gold) };
                    // The root lets the small shares, which are the errors, show.
                    @let strength = format!("{:.2}", 0.07 * cell.percent().sqrt());
                    td .number .right[gold == given] style={ "--heat:" (strength) } { @if cell.correct > 0 { (cell.correct) } }
                }
            } }
        } }
    }
}

/// A parser's errors by relation and by length, as `evalatin errors` gives them.
pub(super) fn parsing_errors(test: &TestSet, parser: &Output) -> Markup {
    let analysis = ErrorAnalysis {
        test,
        lexicon: &TrainingForms::default(),
        system: slice::from_ref(parser),
        against: None,
        on: None,
        feature: None,
        top: CONFUSIONS_LISTED,
    };
    let sections = [
        Section::Relations,
        Section::RelationConfusion,
        Section::ArcLength,
        Section::SentenceLength,
    ];
    let tables = sections.into_iter().flat_map(|section| analysis.tables(section));
    html! { @for one in tables { h3 { (one.title) } (table(&one)) } }
}

pub(super) fn tag_distribution(test: &TestSet) -> Result<Markup, DataError> {
    let training = test.dataset.training()?.concat();
    let mut parts = vec![(
        "training".to_owned(),
        training.iter().flatten().map(|word| word.upos()).collect::<Vec<_>>(),
    )];
    for split in test.splits() {
        let tags = test
            .texts(&split)
            .flat_map(|(_, gold)| gold.labels(Task::Pos))
            .filter_map(Upos::from_name)
            .collect();
        parts.push((split.name, tags));
    }
    let share =
        |tags: &[Upos], tag| tags.iter().map(|&other| other == tag).collect::<Accuracy>().percent();
    let mut rows: Vec<_> = Upos::ALL
        .into_iter()
        .map(|tag| (tag, parts.iter().map(|(_, tags)| share(tags, tag)).collect::<Vec<_>>()))
        .collect();
    rows.retain(|(_, shares)| shares.iter().any(|&share| share > 0.0));
    rows.sort_by(|(_, a), (_, b)| b[0].total_cmp(&a[0]));
    Ok(html! {
        p .note { "Percent of the gold words." }
        .scroll { table {
            tr { th { "Tag" } @for (name, _) in &parts { th { (name) } } }
            @for (tag, shares) in &rows { tr {
                th { (tag) }
                @for share in shares { td { span .bar style=(format!("--share:{share:.1}")) {} (format!("{share:.1}")) } }
            } }
        } }
    })
}

/// A system's commonest errors, as rows for [`errors`].
pub(super) fn error_rows(test: &TestSet, system: &Output) -> Vec<Vec<Cell>> {
    let all = test.all();
    let row = |Mistake { count, first }: Mistake| {
        let mut row = vec![Cell::text(&system.name), Cell::text(first.task), Cell::Count(count)];
        let words =
            [first.gold.form, first.expected(), first.given(), &first.context(), first.text];
        row.extend(words.map(Cell::text));
        row
    };
    let commonest = |task| mistakes(system.words(test, &all, task)).into_iter().take(ERRORS_LISTED);
    Task::ALL.into_iter().flat_map(commonest).map(row).collect()
}

pub(super) fn errors(systems: &[&str], tasks: &[Task], rows: Vec<Vec<Cell>>) -> Markup {
    let headings = ["System", "Task", "Count", "Form", "Gold", "Wrong", "Context", "First in"];
    html! {
        p .note { "The " (ERRORS_LISTED) " commonest kinds of error for each system and task." }
        p {
            label { "System " select #system { option value="" { "all" } @for system in systems { option value=(system) { (system) } } } }
            label { "Task " select #task { option value="" { "all" } @for task in tasks { option { (task) } } } }
            label { "Form or label " input #words type="search" placeholder="cum SCONJ"; }
            output #shown {}
        }
        (table(&Table::new("", &headings, rows)))
    }
}
