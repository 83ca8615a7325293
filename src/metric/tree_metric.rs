//! The metrics of dependency parsing, as the CoNLL 2018 shared task defines them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use enum_map::Enum;
use serde::{Deserialize, Serialize};

use crate::corpus::relations::{self, RelationClass};

/// A metric of dependency parsing. Its figure is always F1.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum TreeMetric {
    /// The unlabelled attachment score: a word is right if its head is.
    Uas,
    /// The labelled attachment score: the head and the relation must be right.
    Las,
    /// LAS over the content words alone.
    Clas,
    /// CLAS, where a word's tag, features and function words must be right too.
    Mlas,
    /// CLAS, where a word's lemma must be right too.
    Blex,
    /// LAS, where a relation's subtype must be right too.
    LasSubtypes,
    /// CLAS as the scorer of 2026 has it with `-s`; see [`Subtypes::Official`].
    ClasSubtypes,
    /// MLAS likewise.
    MlasSubtypes,
    /// BLEX likewise.
    BlexSubtypes,
    /// CLAS with subtypes, over all content words.
    ClasSubtypesCorrected,
    /// MLAS likewise.
    MlasSubtypesCorrected,
    /// BLEX likewise.
    BlexSubtypesCorrected,
}

/// What a metric makes of a relation's subtype, such as `pass` in `nsubj:pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subtypes {
    /// It is cut off.
    Ignored,
    /// It must be right. The scorer of 2026 looks the whole relation up in its lists of content and
    /// function relations, so a word with a subtype is neither, and CLAS leaves it out.
    Official,
    /// It must be right, and a word is a content or function word whatever its subtype.
    Corrected,
}

/// Something that a word needs, beside its head, to be right under a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// The gold relation, apart from its subtype.
    Relation,
    /// The gold relation with its subtype.
    Subtype,
    /// The gold tag and features, and function words that are all right in the same way.
    Morphology,
    /// The gold lemma.
    Lemma,
}

impl TreeMetric {
    /// The five metrics of Universal Dependencies, which ignore subtypes.
    pub const STANDARD: [Self; 5] = [Self::Uas, Self::Las, Self::Clas, Self::Mlas, Self::Blex];

    /// All of them, in the order of the tables.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::LENGTH).map(Self::from_usize)
    }

    /// Its name within a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Uas => "UAS",
            Self::Las => "LAS",
            Self::Clas => "CLAS",
            Self::Mlas => "MLAS",
            Self::Blex => "BLEX",
            Self::LasSubtypes => "LAS, subtypes",
            Self::ClasSubtypes => "CLAS, subtypes",
            Self::MlasSubtypes => "MLAS, subtypes",
            Self::BlexSubtypes => "BLEX, subtypes",
            Self::ClasSubtypesCorrected => "CLAS, subtypes, corrected",
            Self::MlasSubtypesCorrected => "MLAS, subtypes, corrected",
            Self::BlexSubtypesCorrected => "BLEX, subtypes, corrected",
        }
    }

    /// The [standard](Self::STANDARD) metric of which it is a variant, and what it makes of subtypes.
    pub fn parts(self) -> (Self, Subtypes) {
        match self {
            Self::LasSubtypes => (Self::Las, Subtypes::Official),
            Self::ClasSubtypes => (Self::Clas, Subtypes::Official),
            Self::MlasSubtypes => (Self::Mlas, Subtypes::Official),
            Self::BlexSubtypes => (Self::Blex, Subtypes::Official),
            Self::ClasSubtypesCorrected => (Self::Clas, Subtypes::Corrected),
            Self::MlasSubtypesCorrected => (Self::Mlas, Subtypes::Corrected),
            Self::BlexSubtypesCorrected => (Self::Blex, Subtypes::Corrected),
            standard => (standard, Subtypes::Ignored),
        }
    }

    /// Its variant that treats subtypes in this way. UAS has no variants, and LAS counts every
    /// word, so it needs no correction.
    pub fn with(self, subtypes: Subtypes) -> Self {
        let (standard, _) = self.parts();
        match Self::all().find(|other| other.parts() == (standard, subtypes)) {
            Some(variant) => variant,
            None if standard == Self::Las => Self::LasSubtypes,
            None => standard,
        }
    }

    /// Whether a word is right only if it meets a requirement.
    pub fn requires(self, requirement: Requirement) -> bool {
        let (standard, subtypes) = self.parts();
        match requirement {
            Requirement::Relation => standard != Self::Uas,
            Requirement::Subtype => subtypes != Subtypes::Ignored,
            Requirement::Morphology => standard == Self::Mlas,
            Requirement::Lemma => standard == Self::Blex,
        }
    }

    /// Whether a word with this relation counts.
    pub fn counts(self, relation: &str) -> bool {
        let (standard, _) = self.parts();
        matches!(standard, Self::Uas | Self::Las) || self.class(relation) == RelationClass::Content
    }

    /// Whether a mistake in a word with this relation also makes its head wrong.
    pub fn blames_head_for(self, relation: &str) -> bool {
        self.requires(Requirement::Morphology) && self.class(relation) == RelationClass::Function
    }

    fn class(self, relation: &str) -> RelationClass {
        match self.parts() {
            (_, Subtypes::Official) => relations::class(relation),
            _ => relations::class(relations::without_subtype(relation)),
        }
    }
}

/// Some of the metrics, as bits, so that one pass over a text can judge each word under all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TreeMetricSet(u16);

impl TreeMetricSet {
    /// The metrics that meet a condition.
    pub fn of(is_member: impl Fn(TreeMetric) -> bool) -> Self {
        let members = TreeMetric::all().filter(|&metric| is_member(metric));
        Self(members.map(Self::bit).sum())
    }

    /// Whether a metric is among them.
    #[inline]
    pub fn contains(self, metric: TreeMetric) -> bool {
        self.0 & Self::bit(metric) != 0
    }

    #[inline]
    fn bit(metric: TreeMetric) -> u16 {
        1 << metric.into_usize()
    }
}

impl BitAnd for TreeMetricSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for TreeMetricSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for TreeMetricSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for TreeMetricSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
