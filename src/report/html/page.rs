//! The page as a whole.

use std::collections::HashMap;
use std::path::Path;

use maud::{Markup, html};

use super::curves::learning_curves;
use super::frame::Frame;
use super::gaps::gaps;
use super::leaderboard::leaderboard;
use super::palette::Palette;
use super::search::searches;
use super::sections::{error_rows, errors, heat_map, parsing_errors, table, tag_distribution};
use super::verdicts::{evidence, verdicts};
use crate::analysis::claims::Assessment;
use crate::analysis::{
    Entry, Line, Order, Output, Pairs, Ranking, Run, Scoreboard, SeedPool, Tally, Test, TestSet,
    Testing,
};
use crate::corpus::Task;
use crate::dataset::{DataError, Published};
use crate::report::table::signature;
use crate::report::{self, Cell, Presentation};

/// Every release has put this mark in its reports' footers.
const FRAME: Frame = Frame {
    mark: " Written by evalatin ",
    scripts: &[include_str!("leaderboard.js"), include_str!("filter.js")],
};

/// A report. It holds only a summary of each run, so it can show hundreds.
#[derive(Debug)]
pub struct Page<'a> {
    test: &'a TestSet<'a>,
    pools: Vec<SeedPool>,
    entries: Vec<Entry>,
    published: Vec<&'a Published>,
    /// By the name of the run.
    heat_maps: HashMap<String, Markup>,
    /// Each parser's name, and the tables of its errors.
    parsers: Vec<(String, Markup)>,
    errors: Vec<Vec<Cell>>,
}

/// What a report shows of one run.
#[derive(Debug)]
pub struct RunSummary {
    /// Its counts.
    pub tally: Tally,
    heat_map: Option<Markup>,
    parsing_errors: Option<Markup>,
    errors: Vec<Vec<Cell>>,
}

impl RunSummary {
    /// Summarises a run, whose labels can then be dropped.
    pub fn of(run: &Output, test: &TestSet) -> Self {
        Self {
            tally: Tally::of(run, test),
            heat_map: run.scorecard.attempts(Task::Pos).then(|| heat_map(test, run)),
            parsing_errors: run.scorecard.scores_trees().then(|| parsing_errors(test, run)),
            errors: error_rows(test, run),
        }
    }
}

impl<'a> Page<'a> {
    /// A report on no system yet. Its tests use the variance of `pools`.
    pub fn new(test: &'a TestSet<'a>, pools: Vec<SeedPool>) -> Self {
        Self {
            test,
            pools,
            entries: Vec::new(),
            published: Vec::new(),
            heat_maps: HashMap::new(),
            parsers: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Whether a file is a report, of this release or an earlier one.
    pub fn is_in(path: &Path) -> bool {
        FRAME.is_in(path)
    }

    /// Adds a system, given each of its seeds.
    pub fn add(&mut self, runs: Vec<RunSummary>) {
        let mut tallies = Vec::new();
        for RunSummary { tally, heat_map, parsing_errors, errors } in runs {
            self.heat_maps.extend(heat_map.map(|map| (tally.name.clone(), map)));
            self.parsers.extend(parsing_errors.map(|tables| (tally.name.clone(), tables)));
            self.errors.extend(errors);
            tallies.push(tally);
        }
        self.entries.push(Entry::of(tallies));
    }

    /// Adds a system to the leaderboard of which there are only published figures.
    pub fn add_published(&mut self, published: &'a Published) {
        self.published.push(published);
    }

    /// The HTML, with the findings on the task's claims.
    pub fn finish(self, claims: &Assessment) -> Result<String, DataError> {
        let manifest = &self.test.dataset.manifest;
        let sections = self.sections(claims)?;
        let source = &manifest.sources[&manifest.annotated];
        let body = html! {
            nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
            @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } }
        };
        let title = format!("Results on {}", manifest.title);
        let signature = signature(manifest, &manifest.gold_digest()?);
        let credit =
            format!("Quoted text and gold labels: {} ({}).", source.credit, source.licence);
        Ok(FRAME.page(&title, body, &signature, &credit))
    }

    /// The id, title and body of each section that has something to show.
    fn sections(
        self,
        claims: &Assessment,
    ) -> Result<Vec<(&'static str, &'static str, Markup)>, DataError> {
        let Self { test, pools, entries, published, heat_maps, parsers, errors: error_rows } = self;
        let manifest = &test.dataset.manifest;
        let names: Vec<_> =
            entries.iter().flat_map(|entry| &entry.runs).map(|run| &*run.name).collect();
        let of_runs = entries.iter().map(|entry| {
            let runs = entry.runs.iter().map(|run| Run::Counted(run.clone().into()));
            Line::of_runs(manifest, runs.collect())
        });
        let published = published.iter().map(|one| Line::of_published(manifest, &one.system, one));
        let board = Scoreboard::new(manifest, of_runs.chain(published).collect(), Order::Ranked);
        let palette = Palette::of(&board.lines);

        let figures = report::scoreboard(&board, &manifest.gold_digest()?, Presentation::default());
        let testing = Testing { test_set: test, test: Test::default(), pools: &pools };
        let rankings = Ranking::by_modality(&entries, testing, Pairs::WithLeader);
        let leaderboard = html! {
            (leaderboard(&board, &figures, &palette))
            details {
                summary { "Intervals, and tests against each leader" }
                (table(&report::leaderboard(&rankings, Test::default())))
            }
        };
        let mapped = board.lines.iter().flat_map(|line| {
            line.runs
                .iter()
                .filter_map(|run| Some((run.name(), line.modality, heat_maps.get(run.name())?)))
        });
        let confusion = html! {
            p .note { "All test texts. Rows are gold tags, and columns the system's. Colour shows a cell's share of its row." }
            @for (index, (name, modality, map)) in mapped.enumerate() {
                details open[index == 0] { summary { (palette.swatch(name)) (name) " (" (modality) ")" } (map) }
            }
        };
        let parsing = html! {
            @for (index, (name, tables)) in parsers.iter().enumerate() {
                details open[index == 0] { summary { (palette.swatch(name)) (name) } (tables) }
            }
        };
        let mut sections = vec![
            (
                "published",
                "Reproduced against published",
                gaps(&board, &claims.tolerances, &palette),
            ),
            ("verdicts", "Do the papers reproduce?", verdicts(claims)),
            ("leaderboard", "Leaderboard", leaderboard),
            ("search", "Accuracy against each setting", searches(&claims.searches)),
            ("confusion", "Tag confusion", confusion),
            ("parsing", "Parsing errors", parsing),
            ("tags", "Tag distribution", tag_distribution(test)?),
            ("curves", "Learning curves", learning_curves(&board.lines, &palette)),
            ("claims", "Claims", evidence(claims)),
            ("errors", "Errors", errors(&names, &manifest.tasks, error_rows)),
        ];
        let is_of_labels = |id| ["confusion", "tags", "errors"].contains(&id);
        let has_labels = !manifest.scoring.scores_only_trees();
        sections.retain(|(id, _, body)| !body.0.is_empty() && (has_labels || !is_of_labels(*id)));
        Ok(sections)
    }
}
