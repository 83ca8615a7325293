//! Sorts an inbox's files into teams and their runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::inbox::{Delivery, for_each_arrival, for_each_arrival_in};
use super::sent_file::{FileReader, SentFile};
use super::{RunId, Status, TeamRun};
use crate::analysis::TestSet;
use crate::dataset::{DataError, Dataset, Manifest};
use crate::score::{Problem, Severity};

/// All that one team sent.
#[derive(Clone, Debug)]
pub struct Team {
    /// Its name in its files' names. If none of those could be read, the name of what it sent.
    pub name: String,
    /// Its runs, by number.
    pub runs: Vec<TeamRun>,
    /// The archives, folders and loose files that hold its files which are part of no run.
    pub other_deliveries: BTreeSet<String>,
    /// The problems of those files, such as a damaged archive or a wrong name.
    pub other_problems: Vec<Problem>,
}

/// Reads, checks and scores everything in an inbox. The teams are sorted by name.
pub fn read_inbox(inbox: &Path, test_set: &TestSet) -> Result<Vec<Team>, DataError> {
    let manifest = &test_set.dataset.manifest;
    let blind = test_set.dataset.all_blind()?;
    let reader = FileReader::new(manifest, &blind, Some(test_set));
    let mut files = Vec::new();
    for_each_arrival(inbox, |arrival| files.push(reader.read(arrival)))?;
    Ok(sort_into_teams(files, manifest))
}

/// The problems that the organisers would find in one team's archive, folder or file. It needs no gold.
pub fn check_submission(path: &Path, dataset: &Dataset) -> Result<Vec<Problem>, DataError> {
    let blind = dataset.all_blind()?;
    let reader = FileReader::new(&dataset.manifest, &blind, None);
    let mut files = Vec::new();
    for_each_arrival_in(path, Path::new(""), |arrival| files.push(reader.read(arrival)));
    let teams = sort_into_teams(files, &dataset.manifest);
    Ok(teams.iter().flat_map(Team::problems).cloned().collect())
}

impl Team {
    /// All its problems, run by run.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.other_problems.iter().chain(self.runs.iter().flat_map(|run| &run.problems))
    }

    /// Whether an error keeps some of its files out of the ranking.
    pub fn has_errors(&self) -> bool {
        self.problems().any(|problem| problem.severity == Severity::Error)
    }

    fn of(name: String, files: Vec<SentFile>, manifest: &Manifest) -> Self {
        let mut team = Self {
            name,
            runs: Vec::new(),
            other_deliveries: BTreeSet::new(),
            other_problems: Vec::new(),
        };
        let mut files_by_run = BTreeMap::<RunId, Vec<SentFile>>::new();
        for file in files {
            if let Some(run) = &file.run {
                let id = RunId { team: team.name.clone(), ..*run };
                files_by_run.entry(id).or_default().push(file);
            } else {
                team.other_deliveries.insert(file.delivery.path);
                team.other_problems.extend(file.problems);
            }
        }
        for (id, files) in files_by_run {
            team.runs.push(TeamRun::of(id, &files, manifest));
        }
        team.refuse_extra_runs(manifest);
        if team.runs.is_empty() && !team.has_errors() {
            let file = team.other_deliveries.first().cloned().unwrap_or_default();
            let message =
                "no run was found; send CoNLL-U files, loose or in a zip or .tar.gz".into();
            team.other_problems.push(Problem {
                severity: Severity::Error,
                file,
                line: None,
                message,
            });
        }
        team
    }

    /// The runs with the lowest numbers count. To pick the best would reward sending too many.
    fn refuse_extra_runs(&mut self, manifest: &Manifest) {
        let Some(most) = manifest.campaign.as_ref().and_then(|rules| rules.max_runs) else {
            return;
        };
        let sent = self.runs.len();
        for run in self.runs.iter_mut().skip(most.get()) {
            run.status = Status::NotRanked;
            let message = format!(
                "the team sent {sent} runs, and the limit is {most}; those with the lowest numbers count"
            );
            run.add_problem(Severity::Error, message);
        }
    }
}

fn sort_into_teams(files: Vec<SentFile>, manifest: &Manifest) -> Vec<Team> {
    let mut files_by_delivery = BTreeMap::<Delivery, Vec<SentFile>>::new();
    for file in files {
        files_by_delivery.entry(file.delivery.clone()).or_default().push(file);
    }
    let all_teams = team_names(files_by_delivery.values().flatten());

    // By the team's name in lower case, since `UDPipe` and `udpipe` are one team.
    let mut files_by_team = BTreeMap::<String, (String, Vec<SentFile>)>::new();
    for (delivery, files) in files_by_delivery {
        let sender = sender(&delivery, &team_names(&files), &all_teams);
        for mut file in files {
            if let Some(sender) = &sender {
                refuse_if_of_another_team(&mut file, sender);
            }
            let named = file.run.as_ref().map(|run| run.team.as_str());
            let team = named.or(sender.as_deref()).unwrap_or(delivery.stem());
            let key = team.to_lowercase();
            let name = all_teams.get(&key).map_or(team, String::as_str).to_owned();
            files_by_team.entry(key).or_insert((name, Vec::new())).1.push(file);
        }
    }
    files_by_team.into_values().map(|(name, files)| Team::of(name, files, manifest)).collect()
}

/// The teams that files name: each name in lower case, and as the first of the files spells it.
fn team_names<'a>(files: impl IntoIterator<Item = &'a SentFile>) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    for run in files.into_iter().filter_map(|file| file.run.as_ref()) {
        names.entry(run.team.to_lowercase()).or_insert_with(|| run.team.clone());
    }
    names
}

/// The team that a delivery is from, if that is clear. One that the organisers packed has several.
fn sender(
    delivery: &Delivery,
    teams_within: &BTreeMap<String, String>,
    all_teams: &BTreeMap<String, String>,
) -> Option<String> {
    if teams_within.len() == 1 {
        return teams_within.values().next().cloned();
    }
    let candidates = if teams_within.is_empty() { all_teams } else { teams_within };
    match Vec::from_iter(candidates.values().filter(|team| delivery.is_named_after(team)))[..] {
        [team] => Some(team.clone()),
        _ => None,
    }
}

/// A file in one team's archive that bears another team's name must not spoil that team's run.
fn refuse_if_of_another_team(file: &mut SentFile, sender: &str) {
    if let Some(run) = file.run.take_if(|run| run.team.to_lowercase() != sender.to_lowercase()) {
        file.problems.clear();
        let message = format!(
            "the name says that this file is from {}, but it came with those of {sender}; rename it, or send it separately",
            run.team
        );
        file.add_problem(Severity::Error, message);
    }
}
