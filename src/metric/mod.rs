//! What a system is scored on, and the counts behind each figure.
//!
//! A [`Metric`] says which words count and when one of them is right, so it turns each aligned
//! sentence into a [`MetricScore`]. A [`Formula`] turns the sum of those into a percentage. Tables,
//! significance tests and the regression gate work on nothing else.

mod by_metric;
mod formula;
mod name;
mod score;
mod tree_metric;

pub use by_metric::ByMetric;
pub use formula::Formula;
pub use name::{Metric, UnknownMetric};
pub use score::{MetricScore, percent};
pub use tree_metric::{Requirement, Subtypes, TreeMetric, TreeMetricSet};
