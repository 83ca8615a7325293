//! The values of features that the paradigms give, in the notation of LASLA's conversion to UD.

use std::ops::{BitAnd, BitOr};

/// A set of values. It is one analysis of a form, or what is known of a lemma.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Values(u64);

macro_rules! values {
    ($($name:ident $item:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Position { $($name),* }

        impl Values {
            $(pub(crate) const $name: Self = Self(1 << Position::$name as u32);)*

            /// Every value, with its item in the FEATS column.
            pub(crate) const ALL: &[(Self, &str)] = &[$((Self::$name, $item)),*];
        }
    };
}

values! {
    NOMINATIVE "Case=Nom"
    VOCATIVE "Case=Voc"
    ACCUSATIVE "Case=Acc"
    GENITIVE "Case=Gen"
    DATIVE "Case=Dat"
    ABLATIVE "Case=Abl"
    LOCATIVE "Case=Loc"
    SINGULAR "Number=Sing"
    PLURAL "Number=Plur"
    MASCULINE "Gender=Masc"
    FEMININE "Gender=Fem"
    NEUTER "Gender=Neut"
    COMPARATIVE "Degree=Cmp"
    SUPERLATIVE "Degree=Abs"
    FIRST_PERSON "Person=1"
    SECOND_PERSON "Person=2"
    THIRD_PERSON "Person=3"
    INDICATIVE "Mood=Ind"
    SUBJUNCTIVE "Mood=Sub"
    IMPERATIVE "Mood=Imp"
    PRESENT "Tense=Pres"
    PAST "Tense=Past"
    FUTURE "Tense=Fut"
    PLUPERFECT "Tense=Pqp"
    IMPERFECTIVE "Aspect=Imp"
    PERFECTIVE "Aspect=Perf"
    PROSPECTIVE "Aspect=Prosp"
    ACTIVE "Voice=Act"
    PASSIVE "Voice=Pass"
    FINITE "VerbForm=Fin"
    INFINITIVE "VerbForm=Inf"
    PARTICIPLE "VerbForm=Part"
    GERUND "VerbForm=Ger"
    GERUNDIVE "VerbForm=Gdv"
    SUPINE "VerbForm=Sup"
    FIRST "InflClass=IndEurA"
    SECOND "InflClass=IndEurO"
    THIRD "InflClass=IndEurX"
    THIRD_IN_I "InflClass=IndEurI"
    FOURTH "InflClass=IndEurU"
    FIFTH "InflClass=IndEurE"
    PRONOMINAL "InflClass=LatPron"
    INDECLINABLE "InflClass=Ind"
    IN_A "InflClass=LatA"
    IN_E "InflClass=LatE"
    IN_CONSONANT "InflClass=LatX"
    IN_I "InflClass=LatI"
    IN_SHORT_I "InflClass=LatI2"
    IRREGULAR "InflClass=LatAnom"
    DECLINED_AS_FIRST "InflClass[nominal]=IndEurA"
    DECLINED_AS_SECOND "InflClass[nominal]=IndEurO"
    DECLINED_AS_THIRD "InflClass[nominal]=IndEurI"
    DECLINED_AS_FOURTH "InflClass[nominal]=IndEurU"
    NOT_DECLINED "InflClass[nominal]=Ind"
}

impl Values {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const GENDERS: Self = Self::of(&[Self::MASCULINE, Self::FEMININE, Self::NEUTER]);
    pub(crate) const DECLENSIONS: Self = Self::of(&[
        Self::FIRST,
        Self::SECOND,
        Self::THIRD,
        Self::THIRD_IN_I,
        Self::FOURTH,
        Self::FIFTH,
        Self::PRONOMINAL,
        Self::INDECLINABLE,
    ]);
    pub(crate) const CONJUGATIONS: Self = Self::of(&[
        Self::IN_A,
        Self::IN_E,
        Self::IN_CONSONANT,
        Self::IN_I,
        Self::IN_SHORT_I,
        Self::IRREGULAR,
    ]);

    /// The union, for constants.
    pub(crate) const fn of(parts: &[Self]) -> Self {
        match parts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(first.0 | Self::of(rest).0),
        }
    }

    /// Whether it has any of the other's values.
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Itself, unless it is empty.
    pub(crate) fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::NONE { other() } else { self }
    }

    /// The position of each of its values in [`ALL`](Self::ALL).
    pub(crate) fn positions(self) -> impl Iterator<Item = usize> {
        let left = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        left.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    /// Its values, one at a time.
    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        self.positions().map(|position| Self::ALL[position].0)
    }

    #[cfg(test)]
    pub(super) fn items(self) -> impl Iterator<Item = &'static str> {
        self.positions().map(|position| Self::ALL[position].1)
    }
}

impl BitOr for Values {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Values {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Self> for Values {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
