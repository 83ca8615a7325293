//! Runs a campaign: checks, scores and ranks all that the teams have sent.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::selection::{System, read_systems, seed_pools};
use super::{Context, Result};
use crate::analysis::{Entry, Tally, Test, TestSet, Testing};
use crate::campaign::{
    Correction, History, Leaderboard, Status, SuspectedCopy, Team, TeamRun, read_inbox,
    suspected_copies,
};
use crate::dataset::Manifest;
use crate::report::{self, ProblemFile, Table};
use crate::storage::{At, Destination, check_writable};

/// The options of [`rank`].
#[derive(Clone, Debug, Default)]
pub struct RankOptions {
    /// Stored systems or folders to show among the runs, without a rank.
    pub baselines: Vec<PathBuf>,
    /// Teams or runs to leave out, by names such as `alpha`, `alpha_2` or `alpha_2_open`.
    pub exclude: Vec<String>,
    /// A folder in which to write each team's problems.
    pub problems: Option<PathBuf>,
    /// A file in which to write the ranking as a page for publication.
    pub page: Option<PathBuf>,
    /// The file that remembers the ranking under each version of the gold. By default it is
    /// `INBOX-history.json`, beside the inbox.
    pub history: Option<PathBuf>,
}

/// The result of [`rank`].
#[derive(Clone, Debug)]
pub struct Campaign {
    /// What each team sent, with its problems.
    pub teams: Vec<Team>,
    /// The runs whose labels equal the gold or another team's.
    pub copies: Vec<SuspectedCopy>,
    /// The ranking in each task, split and modality. It is empty if no run could be ranked.
    pub leaderboards: Vec<Leaderboard>,
    /// The ranks that changed, if the inbox was ranked before against another version of the gold.
    pub correction: Option<Correction>,
    /// The tables of `evalatin rank`. Those of copies and of changes are there only if they apply.
    pub tables: Vec<(CampaignTable, Table)>,
}

/// One of the tables of `evalatin rank`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CampaignTable {
    /// What each team sent, and what is wrong with it.
    Status,
    /// The runs that equal the gold or another team's.
    Copies,
    /// The ranking.
    Ranking,
    /// The ranks that a correction to the gold has changed.
    Changes,
}

/// Ranks the runs in a folder of teams' archives, folders and files, and writes the files that the
/// options name. A faulty submission is no error: it shows among its team's problems.
pub fn rank(context: &Context, inbox: &Path, options: &RankOptions) -> Result<Campaign> {
    let manifest = &context.manifest;
    let gold = manifest.gold_digest()?;
    let outputs = Outputs::claim(inbox, options)?;
    let mut history = History::open(&outputs.history_path)?;
    let find = |name| Ok(System::find(context, name)?.with_distinct_name(name, &options.baselines));
    let baselines = options.baselines.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;

    let dataset = context.dataset()?;
    let test_set = TestSet::load(&dataset)?;
    let baselines = count_baselines(context, baselines, &test_set)?;
    let mut teams = read_inbox(inbox, &test_set)?;
    if teams.is_empty() {
        return refuse(
            inbox,
            "it holds nothing to rank; put the teams' zips, folders and files into it",
        );
    }
    for name in &options.exclude {
        exclude(&mut teams, name).or_else(|unknown| refuse(inbox, &unknown))?;
    }

    let all_runs = teams.iter().flat_map(|team| &team.runs);
    let runs = Vec::from_iter(all_runs.filter(|run| run.is_ranked()));
    let test = Test::default();
    test.check_size(runs.len() + baselines.len())?;
    let pools = seed_pools(context, baselines.iter().map(|entry| entry.runs.len()))?;
    let testing = Testing { test_set: &test_set, test, pools: &pools };
    let leaderboards = Leaderboard::all(&runs, &baselines, testing);
    let copies = suspected_copies(&runs, &history.copies_of_gold());

    if let Some(folder) = &options.problems {
        write_problems(folder, manifest, &teams)?;
    }
    let mut tables = vec![(CampaignTable::Status, report::campaign_status(&teams))];
    if !copies.is_empty() {
        tables.push((CampaignTable::Copies, report::campaign_copies(manifest, &copies)));
    }
    // An empty ranking comes of a mistake such as the wrong manifest, and must replace no real one.
    if leaderboards.is_empty() {
        return Ok(Campaign { teams, copies, leaderboards, correction: None, tables });
    }
    let ranking = report::campaign_ranking(manifest, &gold, &leaderboards);
    tables.push((CampaignTable::Ranking, ranking));
    let correction = history.record(&manifest.name, &gold, &runs, &leaderboards);
    if let Some(correction) = &correction {
        let changes = report::campaign_changes(manifest, &gold, correction);
        tables.push((CampaignTable::Changes, changes));
    }
    outputs.history.write(history.to_json())?;
    if let Some(page) = &outputs.page {
        page.write(report::ranking_page(manifest, &gold, &leaderboards))?;
    }
    Ok(Campaign { teams, copies, leaderboards, correction, tables })
}

/// The files that [`rank`] writes, which are checked before the work.
struct Outputs {
    history_path: PathBuf,
    history: Destination<'static>,
    page: Option<Destination<'static>>,
}

impl Outputs {
    fn claim(inbox: &Path, options: &RankOptions) -> Result<Self> {
        // `.` has a name, and a link a place, only once it is resolved.
        let resolved_inbox = dunce::canonicalize(inbox).at(inbox)?;
        if !resolved_inbox.is_dir() {
            return refuse(
                inbox,
                "this is a file; name the folder that holds all the teams' files",
            );
        }
        let history_path = options.history.clone().unwrap_or_else(|| {
            let mut name = resolved_inbox.file_name().unwrap_or_default().to_owned();
            name.push("-history.json");
            resolved_inbox.with_file_name(name)
        });
        for path in options.problems.iter().chain(&options.page).chain([&history_path]) {
            let absolute = std::path::absolute(path).at(path)?;
            let existing = absolute.ancestors().find_map(|folder| dunce::canonicalize(folder).ok());
            if existing.is_some_and(|existing| existing.starts_with(&resolved_inbox)) {
                return refuse(
                    path,
                    "this is inside the inbox, where it would be read as a submission; choose a place outside it",
                );
            }
        }
        if let Some(folder) = &options.problems {
            check_writable(folder)?;
        }
        let is_history = |path: &Path| History::open(path).is_ok();
        let history = Destination::claim(&history_path, "a history of rankings", is_history)
            .or_else(|error| refuse(&error.path, &format!("{} with --history", error.cause)))?;
        let claim_page =
            |path| Destination::claim(path, "an earlier ranking", report::is_ranking_page);
        let page = options.page.as_deref().map(claim_page).transpose()?;
        Ok(Self { history_path, history, page })
    }
}

fn refuse<T>(path: &Path, cause: &str) -> Result<T> {
    Ok(Err(io::Error::other(cause)).at(path)?)
}

/// Scores the baselines against the present gold, whichever gold they were stored under.
fn count_baselines(
    context: &Context,
    baselines: Vec<System>,
    test_set: &TestSet,
) -> Result<Vec<Entry>> {
    let tally = |output| Tally::of(&output, test_set);
    let tallies = read_systems(baselines, NonZeroUsize::MIN, (test_set, context), tally)?;
    Ok(tallies.into_iter().map(Entry::of).collect())
}

/// Takes out the runs that a name stands for. A name that stands for none is probably misspelt.
fn exclude(teams: &mut [Team], name: &str) -> Result<(), String> {
    let is_named = |run: &&mut TeamRun| {
        let names = [run.id.team.clone(), run.id.name(), run.id.full_name()];
        names.iter().any(|own| own.to_lowercase() == name.to_lowercase())
    };
    let named = Vec::from_iter(teams.iter_mut().flat_map(|team| &mut team.runs).filter(is_named));
    if named.is_empty() {
        let known = teams.iter().flat_map(|team| &team.runs).map(|run| run.id.full_name());
        let known = Vec::from_iter(known).join(", ");
        return Err(format!(
            "no team or run is called {name:?}; the runs are: {}",
            known.escape_debug()
        ));
    }
    named.into_iter().for_each(|run| run.status = Status::Excluded);
    Ok(())
}

fn write_problems(folder: &Path, manifest: &Manifest, teams: &[Team]) -> Result {
    fs::create_dir_all(folder).at(folder)?;
    let files = Vec::from_iter(teams.iter().map(|team| ProblemFile::of(manifest, team)));
    let mut destinations = Vec::new();
    for file in &files {
        let path = folder.join(&file.name);
        destinations.push(Destination::claim(&path, "a team's problems", ProblemFile::is_in)?);
    }
    let contents = files.iter().map(|file| file.text.as_bytes());
    Ok(Destination::write_all(&Vec::from_iter(destinations.iter().zip(contents)))?)
}
