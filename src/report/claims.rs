//! The tables of `evalatin claims`.

use std::collections::BTreeSet;

use super::table::capitalised;
use super::{Cell, Column, Table};
use crate::analysis::claims::{Answer, Assessment, Finding, Kind, Verdict};

pub(super) const RULE: &str = "A claim holds if each of its 90% confidence intervals over seeds lies in the expected range. It is not reproduced if an estimate is significantly outside that range. Otherwise it is undecided.";
const UNDECIDED: &str = "\"Undecided\" means that the result is within the variation between random seeds, so more runs could confirm or contradict the claim.";
const NO_REFUTATION: &str = "\"Not reproduced\" means that our reimplementation contradicts the claim. It may still be true of the authors' own systems.";
pub(super) const NO_DATA: &str = "The task's data is not available, so only the claims about stored scores were checked. With the data, `evalatin claims` checks all of them.";

/// The short answer: one line for each part of each paper.
pub fn verdicts(assessment: &Assessment) -> Table {
    let row = |Answer { paper, part, result }| {
        vec![Cell::text(paper), Cell::Prose(part), Cell::Prose(capitalised(&result))]
    };
    let table = Table {
        title: "Do the papers reproduce?".to_owned(),
        columns: vec![
            Column::new("Paper"),
            Column::keyed("subject", "Part"),
            Column::keyed("answer", "Result"),
        ],
        rows: assessment.answers().into_iter().map(row).collect(),
        notes: answer_notes(assessment),
        ..Table::default()
    };
    table.with_cautions(&assessment.cautions)
}

/// Explains the verdicts that the answer uses, and names the papers' figures that the data contradicts.
fn answer_notes(assessment: &Assessment) -> Vec<String> {
    let counted = || assessment.findings.iter().filter(|finding| !finding.is_sensitivity_check);
    let occurs = |verdict| counted().any(|finding| finding.verdict == verdict);
    let explanations = [
        (occurs(Verdict::Undecided), UNDECIDED),
        (occurs(Verdict::NotReproduced), NO_REFUTATION),
        (!assessment.has_data, NO_DATA),
    ];
    let explanations = explanations.into_iter().filter(|&(applies, _)| applies);
    let erratum = |Finding { paper, says, expected, found, .. }: &Finding| {
        format!(
            "The data contradicts a figure in {paper}. {says}: the paper has {expected}, but we count {found}."
        )
    };
    explanations.map(|(_, note)| note.to_owned()).chain(assessment.errata().map(erratum)).collect()
}

/// All claims in one table, for programs.
pub fn claims(assessment: &Assessment) -> Table {
    let findings: Vec<_> = assessment.findings.iter().collect();
    let mut table = listing("The papers' claims", &findings, |finding| finding.says.clone());
    table.columns.extend(["Part", "Counted", "Post hoc"].map(Column::new));
    for (row, finding) in table.rows.iter_mut().zip(findings) {
        row.push(Cell::text(&finding.part));
        row.push(Cell::text(if finding.is_sensitivity_check { "no" } else { "yes" }));
        row.push(finding.post_hoc.as_ref().map_or(Cell::Missing, Cell::text));
    }
    table.with_note(RULE).with_cautions(&assessment.cautions)
}

/// All claims for a reader: the short answer, each paper's claims, the sensitivity checks, and last
/// the corpus statistics.
pub fn claims_by_paper(assessment: &Assessment) -> Vec<Table> {
    let mut tables = vec![verdicts(assessment)];
    for Group { title, findings, is_of_one_paper } in groups(assessment) {
        let mut table = listing(&title, &findings, wording);
        if is_of_one_paper {
            // The title has the paper, and a terminal has no room to spare.
            table.columns.remove(0);
            table.rows.iter_mut().for_each(|row| drop(row.remove(0)));
            table = table.with_note(RULE).with_cautions(&assessment.cautions);
        }
        tables.push(table);
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// Findings that a reader sees in one table.
pub(super) struct Group<'a> {
    pub(super) title: String,
    pub(super) findings: Vec<&'a Finding>,
    pub(super) is_of_one_paper: bool,
}

/// None of the groups is empty.
pub(super) fn groups(assessment: &Assessment) -> Vec<Group<'_>> {
    let (statistics, of_systems): (Vec<_>, Vec<_>) =
        assessment.findings.iter().partition(|finding| finding.kind == Kind::CorpusStatistic);
    let (sensitivity_checks, counted): (Vec<_>, Vec<_>) =
        of_systems.into_iter().partition(|finding| finding.is_sensitivity_check);

    let mut groups = Vec::<Group>::new();
    for finding in counted {
        match groups.iter_mut().find(|group| group.title == finding.paper) {
            Some(group) => group.findings.push(finding),
            None => {
                let title = finding.paper.clone();
                groups.push(Group { title, findings: vec![finding], is_of_one_paper: true });
            }
        }
    }
    let others = [
        ("Sensitivity checks: other interpretations, which are not counted", sensitivity_checks),
        ("Corpus statistics", statistics),
    ];
    for (title, findings) in others.into_iter().filter(|(_, findings)| !findings.is_empty()) {
        groups.push(Group { title: title.to_owned(), findings, is_of_one_paper: false });
    }
    groups
}

/// What is claimed, followed by a clause if its interpretation was chosen after seeing results.
pub(super) fn wording(finding: &Finding) -> String {
    match &finding.post_hoc {
        Some(choice) => format!("{}, {choice}", finding.says),
        None => finding.says.clone(),
    }
}

fn listing(title: &str, findings: &[&Finding], claim: impl Fn(&Finding) -> String) -> Table {
    let row = |finding: &Finding| {
        vec![
            Cell::text(&finding.paper),
            Cell::Prose(claim(finding)),
            Cell::text(finding.verdict),
            Cell::Prose(finding.expected.clone()),
            Cell::Prose(finding.found.clone()),
        ]
    };
    let headings = ["Paper", "Claim", "Verdict", "Expected", "Found"];
    let mut table = Table::new(title, &headings, findings.iter().copied().map(row));
    table.notes.extend(readings(findings));
    table
}

/// A note for each interpretation of a paper that some of the findings depend on.
pub(super) fn readings(findings: &[&Finding]) -> BTreeSet<String> {
    let readings = findings.iter().flat_map(|finding| &finding.readings);
    readings
        .map(|reading| format!("Our interpretation of {}: {}", reading.of, reading.because))
        .collect()
}
