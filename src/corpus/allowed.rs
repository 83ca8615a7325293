//! The lemmas and tags to which a user limits some words.

use std::collections::HashMap;

use super::Upos;

/// A lemma that a word may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedLemma {
    /// The lemma, [folded](crate::text::fold).
    pub lemma: String,
    /// The tag that must go with it, if there is one.
    pub upos: Option<Upos>,
}

/// The lemmas that each form may have. A form that is not among them may have any.
pub type AllowedLemmas = HashMap<String, Vec<AllowedLemma>>;
