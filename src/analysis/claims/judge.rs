//! From numbers to verdicts.

use super::check::Check;
use super::finding::Lacking;
use super::selection::Selection;
use super::{Assessment, Claim, Claims, Evidence, Finding, Kind, Reading, Verdict};
use super::{accuracies, comparison, figure};
use crate::analysis::cautions;
use crate::submission::ScoringError;

impl Claims {
    /// Checks every claim. It fails only if a run that a claim needs cannot be read.
    pub fn assess(&self, evidence: &Evidence) -> Result<Assessment, ScoringError> {
        let findings = self.claims.iter().map(|claim| {
            let paper = self.papers.iter().find(|paper| paper.name == claim.paper);
            judge(claim, &Selection { evidence, paper })
        });
        let findings = findings.collect::<Result<_, _>>()?;
        let used = evidence.runs.iter().filter(|run| run.is_used.get());
        let used = used.map(|run| (&*run.submission.name, run.record()));
        Ok(Assessment {
            findings,
            cautions: cautions(evidence.manifest, used),
            tolerances: self.tolerances(),
            has_data: evidence.data().is_ok(),
        })
    }
}

fn judge(claim: &Claim, selection: &Selection) -> Result<Finding, ScoringError> {
    let check = &claim.check;
    let (mut found, verdict) = match apply(check, selection) {
        Ok(outcome) => outcome,
        Err(Lacking::Evidence(what)) => (what, Verdict::NoRuns),
        Err(Lacking::Unreadable(error)) => return Err(*error),
    };
    // Our rebuilding of a system can fail to show a claim, but cannot refute it. The data can.
    let is_of_data = matches!(check, Check::Figure { of, .. } if of.systems().is_empty());
    let verdict = match verdict {
        _ if selection.paper.is_none() => verdict,
        Verdict::DoesNotHold if !is_of_data => Verdict::NotReproduced,
        Verdict::NoRuns => Verdict::NoVerdict,
        _ => verdict,
    };
    let readings = if verdict.is_reached() { readings(check, selection) } else { Vec::new() };
    found
        .extend(readings.iter().map(|reading| format!("; rests on our reading of {}", reading.of)));
    Ok(Finding {
        paper: claim.paper.clone(),
        says: claim.says.clone(),
        kind: check.kind(),
        expected: check.expected(),
        found,
        verdict,
        readings,
    })
}

fn readings(check: &Check, selection: &Selection) -> Vec<Reading> {
    let systems = if check.kind() == Kind::CorpusStatistic { Vec::new() } else { check.systems() };
    let all = selection.paper.iter().flat_map(|paper| &paper.readings);
    let applies =
        |reading: &&Reading| reading.systems.iter().any(|name| systems.contains(&&**name));
    all.filter(applies).cloned().collect()
}

fn apply(check: &Check, selection: &Selection) -> Result<(String, Verdict), Lacking> {
    let systems = check.systems();
    if check.kind() != Kind::Accuracies
        && let Some(missing) = selection.missing(&systems)?
    {
        return Err(Lacking::because(missing));
    }
    let (mut found, verdict) = match check {
        Check::Accuracies { within, .. } => accuracies::judge(selection, &systems, within)?,
        Check::Search(search) => search.judge(selection)?,
        Check::Better(cells) => comparison::better(selection, cells)?,
        Check::Level(cells) => comparison::level(selection, cells)?,
        Check::Figure { of, is } => figure::judge(selection, of, *is)?,
    };
    for system in &systems {
        let seeds = selection.runs(system)?.len();
        if seeds > 1 && check.kind() != Kind::CorpusStatistic {
            found += &format!("; {system} has {seeds} seeds");
        }
    }
    if check.kind() == Kind::Conclusion && systems.len() > 1 {
        found.extend(comparison::borrowing(selection, &systems)?.map(|line| format!("; {line}")));
    }
    Ok((found, verdict))
}
