//! The flags that choose what is scored, which several commands share.

use clap::Args;

use crate::dataset::{MetricChoice, VALIDATION};
use crate::metric::Metric;

/// For the commands that show figures.
#[derive(Debug, Args)]
pub struct MetricOptions {
    /// Show only these metrics: lemma, pos, feats, uas, las, clas, mlas, blex, las-subtypes, clas-subtypes-corrected and so on [default: the task's]
    #[arg(long, visible_alias = "task", value_delimiter = ',', value_name = "NAME", value_parser = str::parse::<Metric>)]
    metric: Vec<Metric>,

    #[command(flatten)]
    trees: TreeOptions,
}

/// For the commands that can show some splits alone.
#[derive(Debug, Args)]
pub struct SplitOption {
    /// Only these splits, such as classical,cross-time; or `validation`, the part of the training set that our systems hold out [default: all splits of the test set]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    pub split: Vec<String>,
}

/// For the commands that take all of the test set, or else the validation split.
#[derive(Debug, Args)]
pub struct ValidationOption {
    /// Use the validation split in place of the test set
    #[arg(long, value_name = "NAME", value_parser = [VALIDATION])]
    pub split: Option<String>,
}

/// For the commands that compare dependency relations.
#[derive(Debug, Args)]
pub struct TreeOptions {
    /// Require the right subtype of a dependency relation too, such as `pass` in `nsubj:pass`
    #[arg(short, long)]
    subtypes: bool,

    #[command(flatten)]
    broken_trees: BrokenTreesOption,
}

/// For the commands that read a parser's output.
#[derive(Debug, Args)]
pub struct BrokenTreesOption {
    /// Count a sentence with a cycle, a second root or a head outside it as wrong, and do not refuse its file
    #[arg(long)]
    allow_broken_trees: bool,
}

impl MetricOptions {
    pub fn choice(&self) -> MetricChoice {
        MetricChoice { metrics: self.metric.clone(), ..self.trees.choice() }
    }
}

impl SplitOption {
    pub fn added_to(&self, choice: MetricChoice) -> MetricChoice {
        MetricChoice { splits: self.split.clone(), ..choice }
    }
}

impl ValidationOption {
    pub fn added_to(&self, choice: MetricChoice) -> MetricChoice {
        MetricChoice { splits: Vec::from_iter(self.split.clone()), ..choice }
    }
}

impl TreeOptions {
    pub fn choice(&self) -> MetricChoice {
        MetricChoice { subtypes: self.subtypes, ..self.broken_trees.choice() }
    }
}

impl BrokenTreesOption {
    pub fn choice(&self) -> MetricChoice {
        MetricChoice { allow_broken_trees: self.allow_broken_trees, ..MetricChoice::default() }
    }
}
