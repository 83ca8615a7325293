//! An evaluation campaign: from the organisers' inbox to the teams' runs and their ranking.
//!
//! [`read_inbox`] checks and scores one file at a time, and keeps only its counts and problems. It
//! then sorts the files into [`Team`]s and their [`TeamRun`]s, which [`Leaderboard::all`] ranks.

mod copies;
mod groups;
mod history;
mod inbox;
mod leaderboard;
mod naming;
mod run;
mod sent_file;
mod task;
mod teams;

pub use copies::{Original, SuspectedCopy, suspected_copies};
pub use groups::SIGNIFICANCE_LEVEL;
pub use history::{Correction, History, RankChange};
pub use leaderboard::{Contestant, Leaderboard, LeaderboardRow};
pub use naming::RunId;
pub use run::{Status, TeamRun};
pub use task::CampaignTask;
pub use teams::{Team, check_submission, read_inbox};
