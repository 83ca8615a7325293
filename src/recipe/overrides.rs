use std::fmt;
use std::str::FromStr;

use toml::{Table, Value};

/// A `key=value` from the command line, such as `network.hidden=100`.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// The dotted key.
    pub key: String,
    /// The value.
    pub value: Value,
}

impl Override {
    /// Whether this changes a value. The integer 1 does not change 1.0.
    pub(super) fn differs_from(&self, value: &Value) -> bool {
        match (&self.value, value) {
            (Value::Integer(ours), Value::Float(theirs)) => *ours as f64 != *theirs,
            (name, Value::Table(schedule)) => schedule.get("name") != Some(name),
            (ours, theirs) => ours != theirs,
        }
    }

    /// How it stands in a run's name, which is also that of a folder.
    pub(super) fn label(&self) -> String {
        let label = self.to_string().replace(',', "_");
        label.chars().filter(|&c| c.is_alphanumeric() || "-_.=".contains(c)).collect()
    }

    /// The value that this overrides in a recipe's table, if it has the key.
    pub(super) fn target<'a>(&self, table: &'a mut Table) -> Option<&'a mut Value> {
        let mut parts = self.key.split('.');
        let first = table.get_mut(parts.next()?)?;
        parts.try_fold(first, |value, part| value.get_mut(part))
    }
}

impl FromStr for Override {
    type Err = &'static str;

    /// The value is TOML, except that a string needs no quotes.
    fn from_str(assignment: &str) -> Result<Self, Self::Err> {
        let (key, value) = assignment.split_once('=').ok_or("expected key=value")?;
        let value = value.trim();
        Ok(Self {
            key: key.trim().to_owned(),
            value: value.parse().unwrap_or_else(|_| value.into()),
        })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::String(text) => write!(f, "{}={text}", self.key),
            value => write!(f, "{}={value}", self.key),
        }
    }
}

/// Lays `upper` over `lower`, table by table.
pub(super) fn merge(lower: &mut Table, upper: Table) {
    for (key, value) in upper {
        match (lower.get_mut(&key), value) {
            (Some(Value::Table(lower)), Value::Table(upper)) => merge(lower, upper),
            (_, value) => drop(lower.insert(key, value)),
        }
    }
}

/// The dotted keys of all values in a table.
pub(super) fn keys(table: &Table) -> Vec<String> {
    let below = |(key, value): (&String, &Value)| match value {
        Value::Table(table) => {
            let inner = keys(table).into_iter().map(|inner| format!("{key}.{inner}"));
            // A schedule can also be set whole, by its name.
            inner.chain((key == "schedule").then(|| key.clone())).collect()
        }
        _ => vec![key.clone()],
    };
    table.iter().flat_map(below).collect()
}
