//! The card for each paper that opens the page, and the evidence behind it.

use maud::{Markup, html};

use crate::analysis::claims::{Assessment, Finding, Kind, Verdict};
use crate::report::claims::{NO_REFUTATION, RULE, by_verdict, of_kind, papers, readings};

pub(super) fn verdicts(assessment: &Assessment) -> Markup {
    let papers = papers(assessment);
    html! {
        @if !papers.is_empty() {
            .panels.wide { @for paper in papers { (card(assessment, paper)) } }
            p .note { (NO_REFUTATION) " " a href="#claims" { "The evidence" } " is below." }
        }
    }
}

fn card(assessment: &Assessment, paper: &str) -> Markup {
    let counted = [("Conclusions", Kind::Conclusion), ("Corpus statistics", Kind::CorpusStatistic)];
    html! {
        article .card {
            h3 { (paper) }
            @for finding in of_kind(assessment, paper, Kind::Accuracies) {
                p { (badge(finding.verdict)) " " b { (finding.says) } br; span .note { (finding.found) } }
            }
            @for (subject, kind) in counted {
                @let findings = of_kind(assessment, paper, kind);
                @if !findings.is_empty() {
                    p {
                        b { (subject) } " "
                        @for (_, group) in by_verdict(&findings) { span .key { (badge(group[0].verdict)) " " (group.len()) } " " }
                    }
                }
            }
        }
    }
}

pub(super) fn evidence(assessment: &Assessment) -> Markup {
    let of_paper = |paper| {
        let findings: Vec<_> =
            assessment.findings.iter().filter(|finding| finding.paper == paper).collect();
        html! {
            h3 { (paper) }
            .scroll { table {
                thead { tr { th { "Claim" } th { "Verdict" } th { "Expected" } th { "Found" } } }
                tbody { @for Finding { says, verdict, expected, found, .. } in &findings { tr {
                    td .prose { (says) } td { (badge(*verdict)) } td data-label="Expected" { (expected) } td .prose data-label="Found" { (found) }
                } } }
            } }
            @for reading in readings(&findings) { p .note { (reading) } }
        }
    };
    html! {
        @for paper in papers(assessment) { (of_paper(paper)) }
        @if !assessment.findings.is_empty() { p .note { (RULE) } }
        @for caution in &assessment.cautions { p .note { "Caution: " (caution) } }
    }
}

/// A sign as well as a colour tells the verdicts apart, for readers who see no colour.
fn badge(verdict: Verdict) -> Markup {
    let (class, sign) = match verdict {
        Verdict::Holds => ("holds", '✓'),
        Verdict::DoesNotHold => ("refuted", '✗'),
        Verdict::NotReproduced => ("missed", '≠'),
        Verdict::WithinNoise => ("noise", '≈'),
        Verdict::NoRuns | Verdict::NoVerdict => ("undecided", '?'),
    };
    html! { span class={ "badge " (class) } { (sign) " " (verdict) } }
}
