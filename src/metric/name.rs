//! The metrics, and their names in files and tables.

use std::fmt;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TreeMetric;
use crate::corpus::Task;

/// Something that a system gets a figure for. Tables and stored files have its name under `task`.
///
/// ```
/// use evalatin::corpus::Task;
/// use evalatin::metric::{Metric, TreeMetric};
///
/// assert_eq!("pos".parse::<Metric>()?, Task::Pos.into());
/// assert_eq!(Metric::from(TreeMetric::LasSubtypes).to_string(), "las-subtypes");
/// # Ok::<(), evalatin::metric::UnknownMetric>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Metric {
    /// Every word counts, and is right if [`Task::accepts`] its label.
    Label(Task),
    /// A metric of dependency parsing.
    Tree(TreeMetric),
}

/// A name that no metric has.
#[derive(Debug, thiserror::Error)]
#[error("no metric is called {0:?}; the metrics are: {known}", known = Metric::names().join(", "))]
pub struct UnknownMetric(String);

impl Metric {
    /// All metrics, in the order of the tables.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Task::ALL.into_iter().map(Self::Label).chain(TreeMetric::all().map(Self::Tree))
    }

    /// Its name within a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Label(task) => task.title(),
            Self::Tree(metric) => metric.title(),
        }
    }

    /// The task whose labels it scores, unless it scores trees.
    pub fn task(self) -> Option<Task> {
        match self {
            Self::Label(task) => Some(task),
            Self::Tree(_) => None,
        }
    }

    /// Whether it scores dependency trees.
    pub fn is_of_trees(self) -> bool {
        matches!(self, Self::Tree(_))
    }

    /// What a system does to be scored on it, as the organisers' file names have it. One parse
    /// serves all metrics of trees.
    pub fn task_name(self) -> String {
        self.task().map_or("parsing".to_owned(), |task| task.to_string())
    }

    /// The note that explains a missing score.
    pub fn not_attempted(self) -> String {
        match self {
            Self::Label(task) => task.not_attempted(),
            Self::Tree(_) => {
                "the parsing task was not attempted: the HEAD and DEPREL columns are all `_`".into()
            }
        }
    }

    fn names() -> Vec<String> {
        Self::all().map(|metric| metric.to_string()).collect()
    }
}

impl From<Task> for Metric {
    fn from(task: Task) -> Self {
        Self::Label(task)
    }
}

impl From<TreeMetric> for Metric {
    fn from(metric: TreeMetric) -> Self {
        Self::Tree(metric)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Metric {
    type Err = UnknownMetric;

    /// Case is ignored, because papers write `LAS`.
    fn from_str(name: &str) -> Result<Self, UnknownMetric> {
        let is_named_so = |metric: &Self| metric.to_string().eq_ignore_ascii_case(name);
        Self::all().find(is_named_so).ok_or_else(|| UnknownMetric(name.to_owned()))
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Label(task) => task.serialize(serializer),
            Self::Tree(metric) => metric.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
