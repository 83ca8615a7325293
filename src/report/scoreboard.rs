//! The table of `evalatin table`: one row a system, as papers have it.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::results::{schedules, seed_counts, sources};
use super::stack::stack;
use super::table::{Fitting, Score, capitalised, signature};
use super::{Cell, Column, Table};
use crate::analysis::claims::shown_gap;
use crate::analysis::{Compared, Figure, Line, Order, Scoreboard, Test, cautions, shown_p};
use crate::dataset::Modality;
use crate::storage::Digest;

/// A difference is marked if its corrected p-value is at most this.
const LEVEL: f64 = 0.05;

/// What people see of a scoreboard. CSV and JSON have everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    /// Whether each figure's interval stands under it.
    pub intervals: bool,
    /// Whether systems go by their titles alone, as in a paper, whose readers type no commands.
    pub titles_only: bool,
    /// The index of a line. The other lines show their differences from it, in place of their figures.
    pub delta: Option<usize>,
}

impl Presentation {
    /// What the notes call a line. A title may have commas, so it is quoted.
    fn label(self, line: &Line) -> String {
        if self.titles_only {
            format!("“{}”", line.description.title)
        } else {
            line.name.clone()
        }
    }
}

/// Each system's accuracy in each task and split. `gold` is the digest of the gold files.
pub fn scoreboard(board: &Scoreboard, gold: &Digest, look: Presentation) -> Table {
    one_of(board, &[board], gold, look)
}

/// The scoreboards of one or more tasks as one table, in which each of several tasks has a section.
pub fn scoreboards(boards: &[(Scoreboard, Digest, Presentation)]) -> Table {
    let all = Vec::from_iter(boards.iter().map(|(board, ..)| board));
    let tables =
        boards.iter().map(|(board, gold, look)| (board.manifest, one_of(board, &all, gold, *look)));
    stack(tables.collect())
}

/// The table of `board`, with the title and the columns of names that suit `all` the table's boards.
fn one_of(board: &Scoreboard, all: &[&Scoreboard], gold: &Digest, look: Presentation) -> Table {
    let lines = &board.lines;
    let all_lines = || all.iter().flat_map(|board| &board.lines);
    let formulas =
        IndexSet::<_>::from_iter(all.iter().map(|it| it.manifest.scoring.formula.title()));
    let formulas = capitalised(&Vec::from_iter(formulas).join(" and "));
    let tasks = Vec::from_iter(all.iter().map(|board| board.manifest.title.as_str()));
    let mut title = format!("{formulas} in percent on {}", tasks.join(" and "));
    let modalities =
        Vec::from_iter(BTreeSet::<Modality>::from_iter(all_lines().map(|it| it.modality)));
    if let [only] = modalities[..] {
        title += &format!(", {only} modality");
    }

    let has_titles = all_lines().any(|line| line.description.title != line.name);
    // Only its title marks a row of published figures as such.
    let has_published = all_lines().any(|line| line.published.is_some());
    let fitting = if has_published { Fitting::Independent } else { Fitting::Optional };
    let titles = match look.titles_only {
        true => Column::keyed("title", "System"),
        false => Column::new("Title").shown_if(has_titles).fitted(fitting),
    };
    let mut columns = vec![
        Column::new("System").shown_if(!look.titles_only),
        titles,
        Column::new("Modality").shown_if(board.order == Order::Given && modalities.len() > 1),
        Column::new("Seeds").shown_if(false),
    ];
    let mut deltas = Vec::new();
    let mut details = Vec::new();
    let mut listed = Vec::new();
    for (index, (metric, split)) in Scoreboard::columns(board.manifest).enumerate() {
        let is_attempted = lines.iter().any(|line| line.figures[index].is_some());
        if !is_attempted && !board.manifest.expects(metric) {
            continue;
        }
        listed.push(index);
        let key = format!("{metric}_{}", split.name);
        let column = Column::keyed(&key, &split.title).under(&capitalised(metric.title()));
        columns.push(column.shown_if(is_attempted));
        let detail = |name| Column::keyed(&format!("{key}_{name}"), name).shown_if(false);
        details.extend(["sd", "low", "high", "p"].map(detail));
        deltas.extend(look.delta.map(|_| detail("delta")));
    }
    columns.extend(details);
    columns.push(Column::new("Compares").shown_if(false));
    columns.extend(deltas);

    let rows = Vec::from_iter((0..lines.len()).map(|line| row(board, line, &listed, look)));
    let legend = legend(board, look, rows.iter().flatten().any(Cell::is_best));
    let notes = notes(board, look);
    let mut table = Table { title, columns, rows, notes, legend, ..Table::default() };
    if board.order != Order::Given {
        table.divide(lines.iter().map(|line| section(board, line)));
    }
    let labels: Vec<_> = lines.iter().map(|line| look.label(line)).collect();
    let labelled = || labels.iter().map(String::as_str).zip(lines);
    table
        .notes
        .extend(sources(labelled().filter_map(|(label, line)| Some((label, line.published?)))));
    let records = labelled().flat_map(|(label, line)| {
        line.runs.iter().filter_map(move |run| Some((label, run.record()?)))
    });
    table.notes.extend(schedules(records));
    // A caution may be of one seed alone.
    let records = labelled().flat_map(|(label, line)| {
        line.runs.iter().filter_map(move |run| {
            Some((if look.titles_only { label } else { run.name() }, run.record()?))
        })
    });
    table
        .with_note(signature(board.manifest, gold))
        .with_cautions(cautions(board.manifest, records))
}

/// `listed` has the indices of the figures that have a column.
fn row(board: &Scoreboard, index: usize, listed: &[usize], look: Presentation) -> Vec<Cell> {
    let line = &board.lines[index];
    let delta = |column: usize| {
        let base = board.lines[look.delta?].figures[column]?;
        Some(shown_gap(line.figures[column]?.seeds.mean, base.seeds.mean))
    };
    let shows_differences = look.delta.is_some_and(|base| base != index);
    let mut cells = vec![
        Cell::text(&line.name),
        Cell::Prose(line.description.title.clone()),
        Cell::text(line.modality),
        if line.runs.is_empty() { Cell::Missing } else { Cell::Count(line.runs.len() as u64) },
    ];
    for &column in listed {
        cells.push(line.figures[column].map_or(Cell::Missing, |figure| {
            let interval = figure.interval.filter(|_| look.intervals);
            Cell::Score(Box::new(Score {
                value: figure.seeds.mean,
                difference: delta(column).filter(|_| shows_differences),
                deviation: figure.seeds.deviation,
                interval: interval.map(|interval| [interval.low, interval.high]),
                is_best: look.delta.is_none() && is_best(board, line, column, figure),
                is_significant: figure.p.is_some_and(|p| p <= LEVEL),
            }))
        }));
    }
    for figure in listed.iter().map(|&column| line.figures[column]) {
        let interval = figure.and_then(|figure| figure.interval);
        let p = figure.and_then(|figure| figure.p);
        cells.extend([
            Cell::figure(figure.and_then(|figure| figure.seeds.deviation)),
            Cell::figure(interval.map(|interval| interval.low)),
            Cell::figure(interval.map(|interval| interval.high)),
            p.map_or(Cell::Missing, |p| Cell::Precise(shown_p(p))),
        ]);
    }
    cells.push(line.compared().map_or(Cell::Missing, Cell::text));
    if look.delta.is_some() {
        let cell = |&column: &usize| delta(column).map_or(Cell::Missing, Cell::Difference);
        cells.extend(listed.iter().map(cell));
    }
    cells
}

/// Figures that read the same share the place, and one without a rival has won nothing.
fn is_best(board: &Scoreboard, line: &Line, column: usize, figure: Figure) -> bool {
    let rivals = board.lines.iter().filter(|other| board.compete(line, other));
    let means: Vec<_> =
        rivals.filter_map(|other| Some(other.figures[column]?.seeds.mean)).collect();
    let highest = means.iter().copied().fold(figure.seeds.mean, f64::max);
    means.len() > 1 && format!("{highest:.2}") == format!("{:.2}", figure.seeds.mean)
}

fn section(board: &Scoreboard, line: &Line) -> String {
    let modality = line.modality.heading();
    let work = line.description.work.as_ref().and_then(|key| board.manifest.works.get(key));
    match work {
        _ if board.order == Order::Ranked || board.manifest.works.is_empty() => modality.to_owned(),
        _ if line.published.is_some() => format!("{modality}: published figures"),
        Some(work) => format!("{modality}: after {}", work.label),
        None => format!("{modality}: other systems"),
    }
}

/// What a paper's reader needs in order to read the marks, and whose the published figures are.
fn legend(board: &Scoreboard, look: Presentation, has_bold: bool) -> Vec<String> {
    let mut clauses = Vec::new();
    if has_bold {
        let scope = if board.order == Order::Given { "" } else { " in each modality" };
        clauses.push(format!("bold is best{scope}"));
    }
    clauses.extend(look.delta.map(|base| {
        format!("signed figures are differences from {}", look.label(&board.lines[base]))
    }));
    let seeds = board.lines.iter().map(|line| line.runs.len()).filter(|&seeds| seeds > 1);
    if let Some((fewest, most)) = seeds.clone().min().zip(seeds.max()) {
        let seeds = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        clauses.push(format!("± is the standard deviation over {seeds} seeds"));
    }
    let tests = BTreeSet::from_iter(board.lines.iter().filter_map(Line::compared));
    if let Some(line) = baseline(board).filter(|_| !tests.is_empty()) {
        let name = |compared| match compared {
            Compared::Systems => "t-test over seeds",
            Compared::Runs => "paired bootstrap over sentences",
        };
        let tests = Vec::from_iter(tests.into_iter().map(name)).join(" or ");
        let baseline = look.label(line);
        clauses
            .push(format!("* differs from {baseline} (p ≤ {LEVEL}, {tests}, Holm's correction)"));
    }
    if look.intervals {
        clauses.push("brackets hold 95% bootstrap intervals".to_owned());
    }
    let source = |line: &Line| {
        let published = line.published?;
        let work = line.description.work.as_ref().and_then(|key| board.manifest.works.get(key));
        Some(work.map_or(&published.source, |work| &work.label).clone())
    };
    let sources = Vec::from_iter(IndexSet::<_>::from_iter(board.lines.iter().filter_map(source)));
    if !sources.is_empty() {
        clauses.push(format!("published figures are from {}", sources.join(" and ")));
    }
    clauses
}

/// The line that the others were tested against.
fn baseline<'a>(board: &'a Scoreboard) -> Option<&'a Line<'a>> {
    board.lines.iter().find(|line| Some(&line.name) == board.baseline.as_ref())
}

fn notes(board: &Scoreboard, look: Presentation) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(base) = look.delta {
        let base = look.label(&board.lines[base]);
        notes.push(format!("A figure with a sign is the difference from {base}, in points."));
    } else if board.order != Order::Given {
        notes.push("The best score of each column is marked, separately for the closed modality (no annotated data but the training set) and the open one.".to_owned());
    }
    let seeds = seed_counts(board.lines.iter().map(|line| (look.label(line), line.runs.len())));
    notes.extend(seeds.map(|counts| format!("Mean ± sample SD over {counts}.")));
    notes.extend(board.test.iter().flat_map(|&test| test_notes(board, test, look)));
    if board.lines.iter().flat_map(|line| &line.runs).any(|run| run.record().is_none()) {
        notes.push("A folder of output counts as open, because its training data is unknown. To declare it closed, use `evalatin import --modality closed`.".to_owned());
    }
    notes
}

/// Explains the marks and the intervals, and says which rows were tested in which way.
fn test_notes(board: &Scoreboard, test: Test, look: Presentation) -> Vec<String> {
    let resamples = format!("{} resamples of the sentences (seed {})", test.resamples, test.seed);
    let mut notes = Vec::new();
    if let Some(line) = baseline(board) {
        let baseline = look.label(line);
        let scope = if board.order == Order::Given { "" } else { " in its modality" };
        notes.push(format!(
            "* marks a score that differs from {baseline}{scope} at p ≤ {LEVEL}, two-sided, with Holm's correction in each column."
        ));
    }
    let tested = |compared| {
        let lines = board.lines.iter().filter(|line| line.compared() == Some(compared));
        let labels = Vec::from_iter(lines.map(|line| look.label(line)));
        (!labels.is_empty()).then(|| labels.join(", "))
    };
    notes.extend(tested(Compared::Systems).map(|names| {
        format!(
            "For {names}, the test compares systems: it is a t-test over the seeds of both systems."
        )
    }));
    notes.extend(tested(Compared::Runs).map(|names| {
        format!(
            "For {names}, the test compares runs, not systems: it is a paired bootstrap with {resamples}, so another training seed could change the result. To compare systems, run both with several seeds."
        )
    }));
    if look.intervals {
        notes.push(format!(
            "Brackets hold 95% confidence intervals from {resamples}. They show how a score would vary with other test sentences, but not with other training seeds."
        ));
    }
    if board.lines.iter().any(|line| line.published.is_some()) {
        notes.push("Published figures have no test and no interval.".to_owned());
    }
    notes
}
