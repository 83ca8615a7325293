//! How a task writes its labels.

use serde::{Deserialize, Serialize};

/// A manifest's `[conventions]`. The default is EvaLatin 2020's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    /// What a word is, and how those are labelled that no dictionary has.
    pub scheme: Scheme,
    /// Whether the lemma of a proper noun has a capital.
    pub capitals: bool,
    /// Whether lemmas have `v` for the consonant, and not `u`.
    pub v: bool,
}

/// A family of annotation guidelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheme {
    /// Enclitics stay on their hosts. Numbers, Greek and lacunae have placeholders for lemmas.
    #[serde(rename = "evalatin-2020")]
    Evalatin2020,
    /// That of Universal Dependencies and EvaLatin 2022. Enclitics are words, numbers and Greek are
    /// their own lemmas, and `sum` is AUX.
    #[serde(rename = "ud")]
    Ud,
}

impl Conventions {
    /// Those of EvaLatin 2020.
    pub const EVALATIN_2020: Self = Self { scheme: Scheme::Evalatin2020, capitals: true, v: false };
    /// Those of EvaLatin 2022 and LASLA.
    pub const UD: Self = Self { scheme: Scheme::Ud, capitals: false, v: false };

    /// Whether they are the default.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Conventions {
    fn default() -> Self {
        Self::EVALATIN_2020
    }
}
