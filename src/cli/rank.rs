use std::path::PathBuf;

use crate::api::{self, CampaignTable, RankOptions};
use crate::campaign::Team;
use crate::report::OutputFormat;
use clap::Args;
use clap::builder::TypedValueParser;

use super::metric_options::MetricOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Rank {
    /// The folder of the teams' zips, folders and files
    inbox: PathBuf,

    /// Write each team's problems to DIR/TEAM.txt, to send back; they hold no score and no gold label
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,

    /// Write the ranking as an HTML page for publication; only an earlier such page is replaced
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,

    /// Show a stored system or a folder of CoNLL-U among the runs, without a rank; may be repeated
    #[arg(long = "baseline", value_name = "SYSTEM")]
    baselines: Vec<PathBuf>,

    /// Leave out a team or a run, such as `alpha`, `alpha_2` or `alpha_2_open`; may be repeated
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,

    /// The file that remembers rankings, to tell what a correction to the gold changes [default: INBOX-history.json]
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,

    /// Print only these tables, with commas between them
    #[arg(long, value_name = "TABLES", value_delimiter = ',', value_parser = table_names())]
    only: Vec<CampaignTable>,

    /// How to write the tables
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,
}

fn table_names() -> impl TypedValueParser<Value = CampaignTable> {
    choices::one_of(&[
        (CampaignTable::Status, &["status"], "What each team sent, and what is wrong with it"),
        (CampaignTable::Copies, &["copies"], "The runs that equal the gold or another team's"),
        (CampaignTable::Ranking, &["ranking"], "The ranking by task, split and modality"),
        (CampaignTable::Changes, &["changes"], "The ranks that a correction to the gold changed"),
    ])
}

impl Rank {
    /// Only baselines are looked up among the stored runs.
    pub fn uses_store(&self) -> bool {
        !self.baselines.is_empty()
    }

    pub fn run(self, context: &Context) -> Result {
        let options = RankOptions {
            baselines: self.baselines,
            exclude: self.exclude,
            problems: self.problems,
            page: self.page,
            history: self.history,
        };
        let campaign = api::rank(context, &self.inbox, &options)?;
        let mut tables = Vec::new();
        for (kind, table) in campaign.tables {
            if self.only.is_empty() || self.only.contains(&kind) {
                tables.push(table);
                continue;
            }
            // Nobody should publish a ranking without knowing of these.
            let caution = match kind {
                CampaignTable::Copies => "some runs may be copies; `--only copies` lists them",
                CampaignTable::Status if campaign.teams.iter().any(Team::has_errors) => {
                    "errors keep some teams' files out of the ranking; `--only status` lists them"
                }
                _ => continue,
            };
            context.progress.say(format!("Caution: {caution}"));
        }
        if tables.is_empty() {
            context.note("this campaign has no such table: no copies were found, or the gold has not changed");
        }
        if !tables.is_empty() || self.format == OutputFormat::Json {
            context.print_tables(&tables, self.format)?;
        }
        if campaign.leaderboards.is_empty() {
            let title = &context.manifest.title;
            return Err(format!(
                "no run could be ranked on {title}; see the status table, and check --manifest"
            )
            .into());
        }
        Ok(())
    }
}
