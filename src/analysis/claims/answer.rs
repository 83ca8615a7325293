//! The short answer to whether the papers reproduce: one line for each part of each paper.

use indexmap::IndexMap;

use super::{Assessment, Finding, Kind, Verdict};

/// How one part of a paper fares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The paper.
    pub paper: String,
    /// The part, such as a table or a conclusion.
    pub part: String,
    /// What we found, in plain words.
    pub result: String,
}

impl Assessment {
    /// A line for each part, in the order of the claims. Sensitivity checks and statistics of the
    /// corpus do not count.
    pub fn answers(&self) -> Vec<Answer> {
        let mut parts = IndexMap::<_, Vec<&Finding>>::new();
        for finding in &self.findings {
            if !finding.is_sensitivity_check && finding.kind != Kind::CorpusStatistic {
                parts.entry((&finding.paper, &finding.part)).or_default().push(finding);
            }
        }
        let answer = |((paper, part), findings): ((&String, &String), Vec<&Finding>)| Answer {
            paper: paper.clone(),
            part: part.clone(),
            result: result(&findings),
        };
        parts.into_iter().map(answer).collect()
    }

    /// The statements about the data that the data contradicts. They are slips in a paper, and say
    /// nothing on whether its systems reproduce.
    pub fn errata(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_erratum())
    }
}

fn result(findings: &[&Finding]) -> String {
    let first = findings[0];
    let lack_the_same =
        findings.iter().all(|one| !one.verdict.is_reached() && one.gist == first.gist);
    let mut result = match findings {
        [only] if only.kind == Kind::Accuracies && only.verdict.is_reached() => only.gist.clone(),
        _ if findings.len() == 1 || lack_the_same => format!("{}: {}", first.verdict, first.gist),
        _ => tally(findings),
    };
    for choice in findings.iter().filter_map(|finding| finding.post_hoc.as_ref()) {
        result += &format!(", {choice}");
    }
    result
}

/// Such as `of 3 claims, 1 holds and 2 are undecided`.
fn tally(findings: &[&Finding]) -> String {
    // For one claim, and for several.
    let predicate = |verdict: Verdict| match verdict {
        Verdict::Holds => ["holds", "hold"],
        Verdict::HoldsInPart => ["holds in part", "hold in part"],
        Verdict::Undecided => ["is undecided", "are undecided"],
        Verdict::NotReproduced => ["is not reproduced", "are not reproduced"],
        Verdict::DoesNotHold => ["does not hold", "do not hold"],
        Verdict::NoRuns | Verdict::NoVerdict => ["needs more runs", "need more runs"],
    };
    let mut verdicts = Vec::from_iter(findings.iter().map(|finding| finding.verdict));
    verdicts.sort();
    let groups = Vec::from_iter(verdicts.chunk_by(|a, b| a == b));
    let clause = |group: &&[Verdict]| {
        format!("{} {}", group.len(), predicate(group[0])[usize::from(group.len() > 1)])
    };
    let all = findings.len();
    match &Vec::from_iter(groups.iter().map(clause))[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("of {all} claims, {} and {last}", others.join(", "))
        }
        _ if all == 2 => format!("both claims {}", predicate(verdicts[0])[1]),
        _ => format!("all {all} claims {}", predicate(verdicts[0])[1]),
    }
}
