use std::path::PathBuf;

use crate::analysis::{Method, Test};
use crate::api::{self, CompareOptions, RESAMPLES, names};
use crate::report::OutputFormat;
use clap::Args;
use clap::builder::RangedI64ValueParser;

use super::caption_options::CaptionOptions;
use super::metric_options::{MetricOptions, SplitOption};
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Compare {
    /// Folders of CoNLL-U output, or names of stored systems [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The significance test. Two systems that both have several seeds get a t-test over the seeds instead. [default: bootstrap]
    #[arg(long, value_parser = choices::one_of(names::METHODS))]
    method: Option<Method>,

    /// How many times to resample the test sentences, from 40 to a million
    #[arg(long, default_value_t = Test::default().resamples.get(), value_parser = RangedI64ValueParser::<usize>::new().range(RESAMPLES))]
    resamples: usize,

    /// The random seed for resampling
    #[arg(long, default_value_t = Test::default().seed)]
    seed: u64,

    /// Test every pair of systems, instead of each system against the best
    #[arg(long)]
    pairs: bool,

    /// Rank each seed of a system separately, instead of their mean
    #[arg(long)]
    each_seed: bool,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,

    #[command(flatten)]
    pub splits: SplitOption,

    #[command(flatten)]
    caption: CaptionOptions,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result {
        self.caption.check(self.format)?;
        let options = CompareOptions {
            method: self.method,
            resamples: Some(self.resamples),
            seed: Some(self.seed),
            pairs: self.pairs,
            each_seed: self.each_seed,
        };
        let table = api::compare(context, &self.systems, options)?.table;
        context.print_tables(&self.caption.apply(vec![table])?, self.format)
    }
}
