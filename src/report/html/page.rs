use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plots::{learning_curves, published_plot};
use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{Confusion, Entry, Mistake, Output, Ranking, Test, TestSet, mistakes};
use crate::corpus::{Task, Upos};
use crate::dataset::DataError;
use crate::report::table::signature;
use crate::report::{self, Cell, Table};
use crate::score::Accuracy;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// How many kinds of error the page lists for each system and task.
const ERRORS_LISTED: usize = 250;

/// The report on some systems. Claims are checked against `evidence`.
pub fn page(test: &TestSet, systems: &[Output], evidence: &Evidence) -> Result<String, DataError> {
    let manifest = &test.dataset.manifest;
    let runs: Vec<_> = systems
        .iter()
        .filter_map(|system| Some((system.name.as_str(), system.record.as_ref()?)))
        .collect();
    let rankings = Ranking::all(&Entry::by_recipe(systems), test, Test::default());
    let curves: Vec<_> =
        Task::ALL.into_iter().filter_map(|task| learning_curves(&runs, task)).collect();
    let claims = report::claims(&Claims::of(manifest)?, evidence);
    let sections = [
        (
            "leaderboard",
            "Leaderboard",
            Some(table(&report::leaderboard(&rankings, Test::default()))),
        ),
        (
            "published",
            "Published against reproduced",
            published_plot(manifest, runs.iter().copied()).map(PreEscaped),
        ),
        ("confusion", "Tag confusion", Some(heat_maps(test, systems))),
        ("tags", "Tag distribution", Some(tag_distribution(test)?)),
        (
            "curves",
            "Learning curves",
            (!curves.is_empty()).then(|| html! { @for curve in &curves { (curve) } }),
        ),
        ("claims", "Claims", (!claims.rows.is_empty()).then(|| table(&claims))),
        ("errors", "Errors", Some(errors(test, systems))),
    ];
    let sections: Vec<_> =
        sections.into_iter().filter_map(|(id, title, body)| Some((id, title, body?))).collect();
    let source = &manifest.sources[&manifest.annotated];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Results on " (manifest.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Results on " (manifest.title) }
                nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
                @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } }
                footer {
                    p { (signature(&manifest.name, &manifest.gold_digest()?)) " Written by evalatin " (crate::VERSION) "." }
                    p { "Quoted text and gold labels: " (source.credit) " (" (source.licence) ")." }
                }
                script { (PreEscaped(include_str!("filter.js"))) }
            }
        }
    };
    Ok(page.into_string())
}

fn table(table: &Table) -> Markup {
    let (headings, rows) = table.grid(str::to_owned);
    let numeric: Vec<_> = table.numeric().collect();
    html! {
        .scroll { table {
            thead { tr { @for (heading, &numeric) in headings.iter().zip(&numeric) { th .number[numeric] { (heading) } } } }
            tbody { @for row in &rows { tr { @for (cell, &numeric) in row.iter().zip(&numeric) { td .number[numeric] { (cell) } } } } }
        } }
        @for note in &table.notes { p .note { (note) } }
    }
}

fn heat_maps(test: &TestSet, systems: &[Output]) -> Markup {
    let all = test.all();
    let taggers = systems.iter().filter(|system| system.scorecard.attempts(Task::Pos));
    html! {
        p .note { "All test texts. Rows are gold tags, and columns the system's. Colour shows a cell's share of its row." }
        @for (index, system) in taggers.enumerate() {
            @let confusion: Confusion = system.words(test, &all, Task::Pos).collect();
            @let tags = confusion.tags();
            details open[index == 0] {
                summary { (system.name) }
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
    }
}

fn tag_distribution(test: &TestSet) -> Result<Markup, DataError> {
    let training = test.dataset.training()?.concat();
    let mut parts = vec![(
        "training".to_owned(),
        training.iter().flatten().map(|word| word.upos).collect::<Vec<_>>(),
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
                @for share in shares { td { span .bar style=(format!("width:{:.0}px", 5.0 * share)) {} (format!("{share:.1}")) } }
            } }
        } }
    })
}

fn errors(test: &TestSet, systems: &[Output]) -> Markup {
    let (all, mut rows) = (test.all(), Vec::new());
    for (system, task) in systems.iter().flat_map(|system| Task::ALL.map(|task| (system, task))) {
        for Mistake { count, first } in
            mistakes(system.words(test, &all, task)).into_iter().take(ERRORS_LISTED)
        {
            let words =
                [first.gold.form, first.expected(), first.given(), &first.context(), first.text]
                    .map(Cell::text);
            rows.push(
                [Cell::text(&system.name), Cell::text(task), Cell::Count(count)]
                    .into_iter()
                    .chain(words)
                    .collect(),
            );
        }
    }
    let list = Table::new(
        "",
        &["System", "Task", "Count", "Form", "Gold", "Wrong", "Context", "First in"],
        rows,
    );
    html! {
        p .note { "The " (ERRORS_LISTED) " commonest kinds of error for each system and task." }
        p {
            label { "System " select #system { option value="" { "all" } @for system in systems { option value=(system.name) { (system.name) } } } }
            label { "Task " select #task { option value="" { "both" } @for task in Task::ALL { option { (task) } } } }
            label { "Form or label " input #words type="search" placeholder="cum SCONJ"; }
            output #shown {}
        }
        (table(&list))
    }
}
