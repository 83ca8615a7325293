//! The tables of `evalatin claims`.

use std::collections::BTreeSet;

use super::{Cell, Table};
use crate::analysis::claims::{Assessment, Finding, Kind, Verdict};

pub(super) const RULE: &str = "A figure holds if it is as expected under each seed, and a comparison if it is significant in each cell, after Holm's correction.";
pub(super) const NO_REFUTATION: &str = "\"Not reproduced\" says that our rebuilt systems do not show a claim. It does not say that the authors' did not.";

/// One line for each paper: whether its accuracies are matched, and how its conclusions fare.
pub fn answers(assessment: &Assessment) -> Table {
    let row = |paper| {
        let mut accuracies = of_kind(assessment, paper, Kind::Accuracies);
        if accuracies.iter().any(|finding| finding.verdict.is_reached()) {
            accuracies.retain(|finding| finding.verdict.is_reached());
        }
        // What was found opens with the count of matching figures.
        let answers = accuracies.iter().map(|Finding { says, verdict, found, .. }| {
            let answer = format!("{verdict}: {}", found.split(';').next().unwrap_or(found));
            if accuracies.len() > 1 { format!("{answer} ({says})") } else { answer }
        });
        let answers = Vec::from_iter(answers.collect::<BTreeSet<_>>());
        let conclusions = by_verdict(&of_kind(assessment, paper, Kind::Conclusion));
        let counts =
            conclusions.iter().map(|(subject, findings)| format!("{subject}: {}", findings.len()));
        let counts: Vec<_> =
            counts.map(|count| count.trim_start_matches("that ").to_owned()).collect();
        vec![Cell::text(paper), Cell::Prose(answers.join("; ")), Cell::Prose(counts.join("; "))]
    };
    let headings = ["Paper", "Accuracies within tolerance", "Conclusions"];
    Table::new("Do the papers reproduce?", &headings, papers(assessment).into_iter().map(row))
        .with_note(format!("A verdict needs full runs of every system in a claim. {NO_REFUTATION}"))
        .with_cautions(&assessment.cautions)
}

pub(super) fn of_kind<'a>(assessment: &'a Assessment, paper: &str, kind: Kind) -> Vec<&'a Finding> {
    let is_chosen = |finding: &&Finding| finding.paper == paper && finding.kind == kind;
    assessment.findings.iter().filter(is_chosen).collect()
}

/// The opening lines: for each paper, its accuracies, its conclusions and its corpus statistics.
pub fn verdicts(assessment: &Assessment) -> Table {
    let mut rows = Vec::new();
    for paper in papers(assessment) {
        let of_kind = |kind| of_kind(assessment, paper, kind);
        let mut row = |subject: &str, answer: String| {
            rows.push(vec![
                Cell::text(paper),
                Cell::Prose(subject.to_owned()),
                Cell::Prose(answer),
            ]);
        };
        for Finding { says, verdict, found, .. } in of_kind(Kind::Accuracies) {
            row(says, format!("{verdict}: {found}"));
        }
        let conclusions = of_kind(Kind::Conclusion);
        for (subject, findings) in by_verdict(&conclusions) {
            let count = format!("{} of {}", findings.len(), conclusions.len());
            let answer = match findings[0].verdict.is_reached() {
                true => format!("{count}: {}", list(&findings)),
                false => count,
            };
            row(&format!("Conclusions {subject}"), answer);
        }
        let statistics = of_kind(Kind::CorpusStatistic);
        if assessment.has_data && !statistics.is_empty() {
            row("Corpus statistics", statistics_answer(&statistics));
        }
    }
    let mut table = Table::new("Do the papers reproduce?", &["Paper", "Subject", "Answer"], rows);
    if !assessment.has_data {
        table = table.with_note("Without the task's data only the stored counts can be judged. With it, `evalatin claims` tests the conclusions too.");
    }
    if assessment.findings.iter().any(|finding| finding.verdict == Verdict::NotReproduced) {
        table = table.with_note(NO_REFUTATION);
    }
    table.with_cautions(&assessment.cautions)
}

/// All claims in one table, for programs.
pub fn claims(assessment: &Assessment) -> Table {
    let findings: Vec<_> = assessment.findings.iter().collect();
    with_papers("The papers' claims", &findings).with_note(RULE).with_cautions(&assessment.cautions)
}

/// All claims for a reader: the verdicts, a table for each paper, and last the corpus statistics.
pub fn claims_by_paper(assessment: &Assessment) -> Vec<Table> {
    let (statistics, of_systems): (Vec<_>, Vec<_>) =
        assessment.findings.iter().partition(|finding| finding.kind == Kind::CorpusStatistic);
    let of_paper = |paper: &str| {
        let findings: Vec<_> =
            of_systems.iter().copied().filter(|one| one.paper == paper).collect();
        let mut table = with_papers(paper, &findings).with_note(RULE);
        // The title has the paper, and a terminal has no room to spare.
        table.columns.remove(0);
        table.rows.iter_mut().for_each(|row| drop(row.remove(0)));
        table.with_cautions(&assessment.cautions)
    };
    let mut tables = vec![verdicts(assessment)];
    tables.extend(papers(assessment).into_iter().map(of_paper));
    tables.push(with_papers("Corpus statistics", &statistics));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn with_papers(title: &str, findings: &[&Finding]) -> Table {
    let row = |Finding { paper, says, verdict, expected, found, .. }: &Finding| {
        let prose = |text: &String| Cell::Prose(text.clone());
        vec![Cell::text(paper), prose(says), Cell::text(verdict), prose(expected), prose(found)]
    };
    let headings = ["Paper", "Claim", "Verdict", "Expected", "Found"];
    let mut table = Table::new(title, &headings, findings.iter().copied().map(row));
    table.notes.extend(readings(findings));
    table
}

/// A note for each reading that some findings rest on.
pub(super) fn readings(findings: &[&Finding]) -> BTreeSet<String> {
    let readings = findings.iter().flat_map(|finding| &finding.readings);
    readings.map(|reading| format!("Our reading of {}: {}", reading.of, reading.because)).collect()
}

/// In the order of their first claims.
pub(super) fn papers(assessment: &Assessment) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    let papers = assessment.findings.iter().map(|finding| finding.paper.as_str());
    papers.filter(|&paper| seen.insert(paper)).collect()
}

pub(super) fn by_verdict<'a>(findings: &[&'a Finding]) -> Vec<(&'static str, Vec<&'a Finding>)> {
    let subjects = [
        (Verdict::Holds, "that hold"),
        (Verdict::WithinNoise, "within noise"),
        (Verdict::NotReproduced, "not reproduced"),
        (Verdict::DoesNotHold, "that do not hold"),
        (Verdict::NoVerdict, "without a verdict"),
        (Verdict::NoRuns, "without runs"),
    ];
    let groups = subjects.map(|(verdict, subject)| {
        (subject, findings.iter().copied().filter(|one| one.verdict == verdict).collect::<Vec<_>>())
    });
    groups.into_iter().filter(|(_, findings)| !findings.is_empty()).collect()
}

fn statistics_answer(statistics: &[&Finding]) -> String {
    let (held, others): (Vec<&Finding>, Vec<_>) =
        statistics.iter().partition(|finding| finding.verdict == Verdict::Holds);
    let others = others.iter().map(|finding| format!("; {}: {}", finding.verdict, finding.says));
    format!("{} of {} hold{}", held.len(), statistics.len(), others.collect::<String>())
}

fn list(findings: &[&Finding]) -> String {
    let says = findings.iter().map(|Finding { says, readings, .. }| {
        if readings.is_empty() { says.clone() } else { format!("{says}, on our reading") }
    });
    says.collect::<Vec<_>>().join("; ")
}
