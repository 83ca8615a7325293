//! From numbers to verdicts.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::check::Check;
use super::finding::{Lacking, Outcome};
use super::region::Region;
use super::selection::Selection;
use super::{Assessment, Claim, Claims, Evidence, Finding, Kind, Reading, Verdict};
use super::{accuracies, comparison, figure};
use crate::analysis::cautions;
use crate::recipe::Settings;
use crate::submission::{Record, ScoringError, SweepRecord};

impl Claims {
    /// Checks every claim. It fails only if a run that a claim needs cannot be read.
    pub fn assess(&self, evidence: &Evidence) -> Result<Assessment, ScoringError> {
        let mut findings = Vec::new();
        let mut searches = Vec::<SweepRecord>::new();
        self.read_ahead(evidence);
        for claim in &self.claims {
            let selection = &self.selection(claim, evidence);
            findings.push(judge(claim, selection)?);
            // Judging has already failed on a sweep that cannot be read.
            if let Check::Search(search) = &claim.check
                && let Ok(Some(sweep)) = search.sweep(selection)
                && searches.iter().all(|other| other.name != sweep.name)
            {
                searches.push(sweep);
            }
        }
        let used = evidence.runs.iter().filter(|run| run.is_used.get());
        let used = used.map(|run| (&*run.submission.name, run.record()));
        let mut cautions = cautions(evidence.manifest, used.clone());
        cautions.extend(outdated(used));
        Ok(Assessment {
            findings,
            cautions,
            tolerances: self.tolerances(),
            searches,
            has_data: evidence.data().is_ok(),
        })
    }

    fn selection<'a>(&'a self, claim: &Claim, evidence: &'a Evidence<'a>) -> Selection<'a> {
        Selection { evidence, paper: self.papers.iter().find(|paper| paper.name == claim.paper) }
    }

    fn read_ahead(&self, evidence: &Evidence) {
        let mut counted = Vec::new();
        let mut by_word = Vec::new();
        for claim in &self.claims {
            let selection = self.selection(claim, evidence);
            let runs =
                claim.check.systems().into_iter().flat_map(|system| selection.likely_runs(system));
            match &claim.check {
                Check::Figure { of, .. } if of.is_of_words() => by_word.extend(runs),
                _ => counted.extend(runs),
            }
        }
        evidence.read_ahead(&counted, &by_word);
    }
}

/// A caution on the runs whose training code has changed since, if there are any.
fn outdated<'a>(runs: impl Iterator<Item = (&'a str, &'a Record)>) -> Option<String> {
    let is_outdated = |(_, Record { provenance, .. }): &(&str, &Record)| {
        Settings::deserialize(&provenance.settings).is_ok_and(|settings| {
            provenance.training_revision() < settings.architecture.design().training_revision()
        })
    };
    let names = Vec::from_iter(runs.filter(is_outdated).map(|(name, _)| name));
    (!names.is_empty()).then(|| {
        format!("the training code has changed since these runs were made: {}.", names.join(", "))
    })
}

fn judge(claim: &Claim, selection: &Selection) -> Result<Finding, ScoringError> {
    let check = &claim.check;
    let Outcome { verdict, mut found, gist } = match apply(check, selection) {
        Ok(outcome) | Err(Lacking::Evidence(outcome)) => outcome,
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
    found.extend(
        readings.iter().map(|reading| format!("; depends on our interpretation of {}", reading.of)),
    );
    let default_part = if check.kind() == Kind::Accuracies { &claim.says } else { "Conclusions" };
    Ok(Finding {
        paper: claim.paper.clone(),
        says: claim.says.clone(),
        part: claim.part.clone().unwrap_or_else(|| default_part.to_owned()),
        is_sensitivity_check: claim.sensitivity_check,
        post_hoc: claim.post_hoc.clone(),
        kind: check.kind(),
        expected: check.expected(),
        found,
        gist,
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

fn apply(check: &Check, selection: &Selection) -> Result<Outcome, Lacking> {
    let systems = check.systems();
    if check.kind() != Kind::Accuracies
        && let Some(missing) = selection.missing(&systems)?
    {
        return Err(missing);
    }
    let mut outcome = match check {
        Check::Accuracies { within, .. } => accuracies::judge(selection, &systems, within)?,
        Check::Search(search) => search.judge(selection)?,
        Check::Better(cells) => comparison::judge(selection, cells, Region::Above(0.0))?,
        Check::Level(cells) => comparison::judge(selection, cells, cells.level())?,
        Check::Figure { of, is } => figure::judge(selection, of, *is)?,
    };
    if selection.paper.is_some() && check.kind() != Kind::CorpusStatistic {
        outcome.found += &seed_counts(selection, &systems)?;
    }
    Ok(outcome)
}

/// A clause for each number of seeds that some of the systems have.
fn seed_counts(selection: &Selection, systems: &[&str]) -> Result<String, Lacking> {
    let mut by_count = BTreeMap::<_, Vec<_>>::new();
    for &system in systems {
        by_count.entry(selection.runs(system)?.len()).or_default().push(system);
    }
    let clause = |(&count, named): (&usize, &Vec<&str>)| {
        let seeds = if count == 1 { "1 seed".to_owned() } else { format!("{count} seeds") };
        match (systems.len(), by_count.len()) {
            (1, _) => format!("; {seeds}"),
            (_, 1) => format!("; {seeds} of each"),
            _ => format!("; {seeds} of {}", named.join(", ")),
        }
    };
    Ok(by_count.iter().rev().map(clause).collect())
}
