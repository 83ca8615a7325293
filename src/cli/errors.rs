use std::path::PathBuf;

use crate::api::{self, ErrorsOptions};
use crate::dataset::{MetricChoice, VALIDATION};
use crate::report::{OutputFormat, Section};
use clap::Args;

use super::caption_options::CaptionOptions;
use super::metric_options::TreeOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Errors {
    /// A folder of CoNLL-U output, or the name of a stored system
    system: PathBuf,

    /// Also show the words that only one of the two systems gets right
    #[arg(long, value_name = "OTHER", required_if_eq("only", "changes"))]
    against: Option<PathBuf>,

    /// Analyse only this split or text, such as classical; or `validation`, the part of the training set that our systems hold out
    #[arg(long, visible_alias = "split", value_name = "NAME")]
    on: Option<String>,

    /// Print only these sections
    #[arg(long, value_delimiter = ',', value_name = "SECTION", value_parser = choices::section())]
    only: Vec<Section>,

    /// Show the confusion matrix of this feature, such as Case
    #[arg(long, value_name = "NAME")]
    feature: Option<String>,

    /// How many errors to list for each kind of label, up to 100,000 [default: 15]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    top: Option<u32>,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    scoring: TreeOptions,

    #[command(flatten)]
    caption: CaptionOptions,
}

impl Errors {
    /// What is scored. Any other `--on` than the validation split is a part of the test set.
    pub fn choice(&self) -> MetricChoice {
        let validation = self.on.clone().filter(|name| name == VALIDATION);
        MetricChoice { splits: Vec::from_iter(validation), ..self.scoring.choice() }
    }

    pub fn run(self, context: &Context) -> Result {
        let Self { system, against, on, only, feature, top, format, caption, .. } = self;
        caption.check(format)?;
        let options =
            ErrorsOptions { against, on, only, feature, top: top.map(|top| top as usize) };
        let tables = api::errors(context, &system, &options)?;
        context.print_tables(&caption.apply(tables)?, format)
    }
}
