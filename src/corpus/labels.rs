use std::borrow::Cow;
use std::collections::HashMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BLANK, ByTask, Task, Upos};

/// A word's label in each task that it has one in. A tag is always one of UD's.
///
/// ```
/// use evalatin::corpus::{Labels, Task, Upos};
///
/// let labels = Labels::default().with(Task::Pos, "VERB");
/// assert_eq!(labels.upos(), Some(Upos::Verb));
/// assert_eq!(labels.get(Task::Lemma), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labels(ByTask<Option<Cow<'static, str>>>);

impl Labels {
    /// A lemma and a tag.
    pub fn new(lemma: impl Into<String>, upos: Upos) -> Self {
        let mut labels = Self::from(upos);
        labels.0[Task::Lemma] = Some(lemma.into().into());
        labels
    }

    /// The label in one task.
    pub fn get(&self, task: Task) -> Option<&str> {
        self.0[task].as_deref()
    }

    /// The label in one task, as CoNLL-U writes it.
    pub fn column(&self, task: Task) -> &str {
        self.get(task).unwrap_or(BLANK)
    }

    /// The tag.
    pub fn upos(&self) -> Option<Upos> {
        Upos::from_name(self.get(Task::Pos)?)
    }

    /// The tasks in which it has a label.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        Task::ALL.into_iter().filter(|&task| self.0[task].is_some())
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.tasks().next().is_none()
    }

    /// The same, with this label in a task.
    pub fn with(mut self, task: Task, label: &str) -> Self {
        self.set(task, Some(label));
        self
    }

    /// Gives or takes away the label in a task. What is no tag of UD's leaves it without a tag.
    pub fn set(&mut self, task: Task, label: Option<&str>) {
        self.0[task] = label.and_then(|label| match task {
            Task::Pos => Upos::from_name(label).map(|tag| tag.name().into()),
            _ if label == BLANK => Some(BLANK.into()),
            _ => Some(label.to_owned().into()),
        });
    }

    /// Only the labels in some tasks.
    pub fn only(self, tasks: &[Task]) -> Self {
        Self(self.0.map(|task, label| label.filter(|_| tasks.contains(&task))))
    }

    /// The same, with the labels of `other` where it has none.
    pub fn or(self, other: &Self) -> Self {
        Self(self.0.map(|task, label| label.or_else(|| other.0[task].clone())))
    }
}

impl From<Upos> for Labels {
    fn from(upos: Upos) -> Self {
        let mut labels = Self::default();
        labels.0[Task::Pos] = Some(upos.name().into());
        labels
    }
}

/// As JSON, each label is under the name of its column, in lower case.
impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (task, label) in &self.0 {
            // Stored digests are of JSON that always has these two, and no other that is absent.
            if label.is_some() || Task::BASIC.contains(&task) {
                map.serialize_entry(&task.column().to_ascii_lowercase(), label)?;
            }
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = HashMap::<String, Option<String>>::deserialize(deserializer)?;
        let labels = fields.iter().filter_map(|(name, label)| {
            let task = Task::ALL.into_iter().find(|task| task.column().eq_ignore_ascii_case(name));
            task.zip(label.as_deref())
        });
        Ok(labels.fold(Self::default(), |labels, (task, label)| labels.with(task, label)))
    }
}
