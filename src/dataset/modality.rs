//! The two modalities of a shared task, whose figures do not compare.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a system may learn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Modality {
    /// No annotated data but the training set. Raw text is allowed.
    Closed,
    /// Any annotated data. It is assumed of a system whose training is unknown.
    #[default]
    Open,
}

impl Modality {
    /// Both, in the order of the tables.
    pub const ALL: [Self; 2] = [Self::Closed, Self::Open];

    /// The heading over its systems.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Closed => "Closed modality",
            Self::Open => "Open modality",
        }
    }
}

impl fmt::Display for Modality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Closed => "closed",
            Self::Open => "open",
        })
    }
}
