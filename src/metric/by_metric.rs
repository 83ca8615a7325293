//! A map from metrics to values.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut, Index};

use serde::{Deserialize, Serialize};

use super::Metric;

/// A value for each of some metrics. It can be indexed by a [`Metric`], and by anything that
/// converts to one, as in `scores[&Task::Lemma]` and `scores[&TreeMetric::Las]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ByMetric<T>(BTreeMap<Metric, T>);

impl<T> ByMetric<T> {
    /// The value for a metric, if there is one.
    pub fn of(&self, metric: impl Into<Metric>) -> Option<&T> {
        self.0.get(&metric.into())
    }
}

impl<T> Default for ByMetric<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Deref for ByMetric<T> {
    type Target = BTreeMap<Metric, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for ByMetric<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, M: Copy + Into<Metric>> Index<&M> for ByMetric<T> {
    type Output = T;

    fn index(&self, metric: &M) -> &T {
        &self.0[&(*metric).into()]
    }
}

impl<T, M: Into<Metric>> FromIterator<(M, T)> for ByMetric<T> {
    fn from_iter<I: IntoIterator<Item = (M, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(metric, value)| (metric.into(), value)).collect())
    }
}

impl<T> IntoIterator for ByMetric<T> {
    type Item = (Metric, T);
    type IntoIter = <BTreeMap<Metric, T> as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a ByMetric<T> {
    type Item = (&'a Metric, &'a T);
    type IntoIter = <&'a BTreeMap<Metric, T> as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
