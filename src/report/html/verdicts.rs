//! The short answer on the papers, and the evidence behind it.

use maud::{Markup, html};

use super::sections::table;
use crate::analysis::claims::{Assessment, Finding, Verdict};
use crate::report::claims::{self, RULE, groups, readings, wording};

pub(super) fn verdicts(assessment: &Assessment) -> Markup {
    let answers = claims::verdicts(assessment);
    html! {
        @if !answers.rows.is_empty() {
            (table(&answers))
            p .note { a href="#claims" { "The evidence" } " is below." }
        }
    }
}

pub(super) fn evidence(assessment: &Assessment) -> Markup {
    html! {
        @for group in groups(assessment) {
            h3 { (group.title) }
            .scroll { table {
                thead { tr { th { "Claim" } th { "Verdict" } th { "Expected" } th { "Found" } } }
                tbody { @for finding in &group.findings { tr {
                    td .prose { @if !group.is_of_one_paper { (finding.paper) ": " } (wording(finding)) }
                    td { (badge(finding)) }
                    td data-label="Expected" { (finding.expected) }
                    td .prose data-label="Found" { (finding.found) }
                } } }
            } }
            @for reading in readings(&group.findings) { p .note { (reading) } }
        }
        @if !assessment.findings.is_empty() { p .note { (RULE) } }
        @for caution in &assessment.cautions { p .note { "Caution: " (caution) } }
    }
}

/// A sign as well as a colour tells the verdicts apart, for readers who see no colour.
fn badge(finding: &Finding) -> Markup {
    if finding.is_erratum() {
        return html! { span .note { "the data contradicts the paper" } };
    }
    let (class, sign) = match finding.verdict {
        Verdict::Holds => ("holds", '✓'),
        Verdict::HoldsInPart => ("partly", '◐'),
        Verdict::DoesNotHold => ("refuted", '✗'),
        Verdict::NotReproduced => ("missed", '≠'),
        Verdict::Undecided => ("undecided", '≈'),
        Verdict::NoRuns | Verdict::NoVerdict => ("lacking", '?'),
    };
    html! { span class={ "badge " (class) } { (sign) " " (finding.verdict) } }
}
