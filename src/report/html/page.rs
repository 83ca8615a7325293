//! The page as a whole.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plots::{learning_curves, published_plot};
use super::sections::{error_rows, errors, heat_map, table, tag_distribution};
use crate::analysis::claims::Assessment;
use crate::analysis::{Entry, Output, Pairs, Ranking, Tally, Test, TestSet, cautions};
use crate::corpus::Task;
use crate::dataset::DataError;
use crate::report::table::signature;
use crate::report::{self, Cell};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Every release has put this in its reports' footers.
const WRITTEN_BY: &str = " Written by evalatin ";

/// Enough of a report's end to hold the footer, which only the credits and a short script follow.
const FOOTER_BYTES: u64 = 1 << 14;

/// A report, to which systems are added one at a time, so that only one's labels are ever in memory.
#[derive(Debug)]
pub struct Page<'a> {
    test: &'a TestSet<'a>,
    tallies: Vec<Tally>,
    heat_maps: Vec<Markup>,
    errors: Vec<Vec<Cell>>,
}

impl<'a> Page<'a> {
    /// A report on no system yet.
    pub fn new(test: &'a TestSet<'a>) -> Self {
        Self { test, tallies: Vec::new(), heat_maps: Vec::new(), errors: Vec::new() }
    }

    /// Whether a file is a report, of this release or an earlier one.
    pub fn is_in(path: &Path) -> bool {
        let has_marks = || -> io::Result<bool> {
            let mut file = File::open(path)?;
            let mut opening = vec![0; DOCTYPE.0.len()];
            file.read_exact(&mut opening)?;
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(FOOTER_BYTES)))?;
            let mut ending = Vec::new();
            file.read_to_end(&mut ending)?;
            let ending = String::from_utf8_lossy(&ending);
            let footer = ending.split_once("<footer><p>Signature: ");
            Ok(opening == DOCTYPE.0.as_bytes()
                && footer.is_some_and(|(_, footer)| footer.contains(WRITTEN_BY)))
        };
        has_marks().unwrap_or(false)
    }

    /// Adds a system.
    pub fn add(&mut self, system: &Output) {
        self.tallies.push(Tally::of(system, self.test));
        if system.scorecard.attempts(Task::Pos) {
            self.heat_maps.push(heat_map(self.test, system, self.heat_maps.is_empty()));
        }
        self.errors.extend(error_rows(self.test, system));
    }

    /// The HTML, with the findings on the task's claims.
    pub fn finish(self, claims: &Assessment) -> Result<String, DataError> {
        let manifest = &self.test.dataset.manifest;
        let sections = self.sections(claims)?;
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
                        p { (signature(&manifest.name, &manifest.gold_digest()?)) (WRITTEN_BY) (crate::VERSION) "." }
                        p { "Quoted text and gold labels: " (source.credit) " (" (source.licence) ")." }
                    }
                    script { (PreEscaped(include_str!("filter.js"))) }
                }
            }
        };
        Ok(page.into_string())
    }

    /// The id, title and body of each section that has something to show.
    fn sections(
        self,
        claims: &Assessment,
    ) -> Result<Vec<(&'static str, &'static str, Markup)>, DataError> {
        let Self { test, tallies, heat_maps, errors: error_rows } = self;
        let manifest = &test.dataset.manifest;
        let names: Vec<_> = tallies.iter().map(|run| run.name.as_str()).collect();
        let runs: Vec<_> =
            tallies.iter().filter_map(|run| Some((&*run.name, run.record.as_ref()?))).collect();
        let entries = Entry::by_recipe(&tallies);
        let rankings = Ranking::all(&entries, test, Test::default(), Pairs::WithLeader);
        let leaderboard = report::leaderboard(&rankings, Test::default())
            .with_cautions(cautions(manifest, runs.iter().copied()));
        let published = published_plot(manifest, runs.iter().copied()).map(PreEscaped);
        let confusion = html! {
            p .note { "All test texts. Rows are gold tags, and columns the system's. Colour shows a cell's share of its row." }
            @for map in &heat_maps { (map) }
        };
        let curves = html! { @for task in Task::ALL { @if let Some(curve) = learning_curves(&runs, task) { (curve) } } };
        let claims = html! { @for part in &report::claims_by_paper(claims) { h3 { (part.title) } (table(part)) } };
        let mut sections = vec![
            ("leaderboard", "Leaderboard", table(&leaderboard)),
            ("published", "Published against reproduced", published.unwrap_or_default()),
            ("confusion", "Tag confusion", confusion),
            ("tags", "Tag distribution", tag_distribution(test)?),
            ("curves", "Learning curves", curves),
            ("claims", "Claims", claims),
            ("errors", "Errors", errors(&names, error_rows)),
        ];
        sections.retain(|(_, _, body)| !body.0.is_empty());
        Ok(sections)
    }
}
