use std::path::PathBuf;

use crate::analysis::{Method, Test};
use crate::api::{self, CompareOptions, RESAMPLES, names};
use crate::report::OutputFormat;
use clap::Args;
use clap::builder::RangedI64ValueParser;

use super::metric_options::MetricOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Compare {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// How p-values are found, unless both sides have several seeds [default: bootstrap]
    #[arg(long, value_parser = choices::one_of(names::METHODS))]
    method: Option<Method>,

    /// How many resamples are drawn, from 40 to a million
    #[arg(long, default_value_t = Test::default().resamples.get(), value_parser = RangedI64ValueParser::<usize>::new().range(RESAMPLES))]
    resamples: usize,

    /// The seed of the resamples
    #[arg(long, default_value_t = Test::default().seed)]
    seed: u64,

    /// Print every pair, and not each system against the leader
    #[arg(long)]
    pairs: bool,

    /// Rank the seeds of a system apart, and not by their mean
    #[arg(long)]
    each_seed: bool,

    /// How to write the table
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result {
        let options = CompareOptions {
            method: self.method,
            resamples: Some(self.resamples),
            seed: Some(self.seed),
            pairs: self.pairs,
            each_seed: self.each_seed,
        };
        context.print_tables(&[api::compare(context, &self.systems, options)?.table], self.format)
    }
}
