//! The analyses of a verb.
//!
//! A lemma shows only the present stem. A stem counts as that of the perfect or of the perfect
//! participle if it is regular, or if a corpus has the words that follow from it.

use super::Values;
use super::conjugations::{self, Conjugation};
use super::declensions::{
    self, Cut, cuts, cuts_like_bonus, ends_in, shared_end, stem_of, without_ending,
};

const LIKE_BONUS: [Values; 2] = [Values::DECLINED_AS_FIRST, Values::DECLINED_AS_SECOND];

/// A form, and what is known of its lemma in one conjugation.
struct Verb<'a> {
    form: &'a str,
    stem: &'a str,
    class: Values,
    conjugation: &'static Conjugation,
    is_word: &'a dyn Fn(&str) -> bool,
}

/// How well the stem of a form must fit the lemma.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Close,
    /// For a form that has no analysis otherwise, as with a rare stem or an unusual spelling.
    Loose,
}

/// The analyses of a verb's form. `known` has the lemma's conjugations; without any they are guessed
/// from the lemma's ending. `is_word` tells whether a corpus has a word.
pub(crate) fn verb_analyses(
    form: &str,
    lemma: &str,
    known: Values,
    is_word: &dyn Fn(&str) -> bool,
) -> Vec<Values> {
    // This form keeps an old vowel that the other verbs of its conjugation have lost.
    let form = if form == "quaesumus" { "quaesimus" } else { form };
    let classes = (known & Values::CONJUGATIONS).or_else(|| guessed_conjugations(lemma));
    let verbs = Vec::from_iter(classes.each().map(|class| {
        let (stem, conjugation) = present_stem(lemma, class);
        Verb { form, stem, class, conjugation, is_word }
    }));
    let with_fit = |fit| Vec::from_iter(verbs.iter().flat_map(|verb| verb.analyses(fit)));
    let mut analyses = with_fit(Fit::Close);
    if analyses.is_empty() {
        analyses = with_fit(Fit::Loose);
    }
    if lemma.ends_with("or") {
        // A deponent's only active forms are its participles and its gerund.
        analyses
            .retain(|it| !(it.has(Values::ACTIVE) && it.has(Values::FINITE | Values::INFINITIVE)));
    } else if lemma == "sum" {
        analyses.iter_mut().for_each(|it| *it = it.without(Values::ACTIVE));
    }
    analyses
}

fn guessed_conjugations(lemma: &str) -> Values {
    if ends_in(lemma, &["sum", "fero", "fio"]) {
        Values::IRREGULAR
    } else if ends_in(lemma, &["eo", "eor", "et"]) {
        Values::IN_E | Values::IN_A | Values::IRREGULAR
    } else if ends_in(lemma, &["io", "ior"]) {
        Values::IN_I | Values::IN_SHORT_I | Values::IN_A
    } else {
        Values::IN_A | Values::IN_CONSONANT
    }
}

/// A lemma is a first person, or for an impersonal verb a third.
fn present_stem(lemma: &str, class: Values) -> (&str, &'static Conjugation) {
    let (endings, conjugation): (&[&str], _) = match class {
        Values::IN_A => (&["o", "or", "at"], &conjugations::AMO),
        Values::IN_E => (&["eo", "eor", "et"], &conjugations::MONEO),
        Values::IN_I => (&["io", "ior", "it"], &conjugations::AUDIO),
        Values::IN_SHORT_I => (&["io", "ior", "it"], &conjugations::CAPIO),
        Values::IRREGULAR if lemma == "possum" => (&["ssum"], &conjugations::POSSUM),
        Values::IRREGULAR if lemma.ends_with("sum") => (&["sum"], &conjugations::SUM),
        Values::IRREGULAR if lemma.ends_with("eo") => (&["eo"], &conjugations::EO),
        Values::IRREGULAR if lemma.ends_with("fio") => (&["io"], &conjugations::FIO),
        Values::IRREGULAR if lemma.ends_with("io") => (&["io"], &conjugations::CAPIO),
        Values::IRREGULAR if ends_in(lemma, &["fero", "fert"]) => {
            (&["o", "t"], &conjugations::FERO)
        }
        Values::IRREGULAR if ends_in(lemma, &["olo", "alo"]) => {
            (&["olo", "alo"], &conjugations::UOLO)
        }
        Values::IRREGULAR if lemma == "do" => (&["o"], &conjugations::AMO),
        _ => (&["o", "or", "it"], &conjugations::REGO),
    };
    (stem_of(lemma, endings), conjugation)
}

impl Verb<'_> {
    fn analyses(&self, fit: Fit) -> Vec<Values> {
        let mut analyses = Vec::new();
        analyses.extend(self.finite(self.conjugation, |stem| self.is_present_stem(stem, fit)));
        analyses.extend(self.finite(&conjugations::AMAUI, |stem| self.is_perfect_stem(stem, fit)));
        analyses.extend(self.contracted_perfects(fit));
        analyses.extend(self.present_participles(fit));
        for cut in cuts_like_bonus(self.form, LIKE_BONUS) {
            analyses.extend(self.kinds_of_participle(cut.stem, fit).map(|kind| kind | cut.values));
        }
        analyses.extend(self.verbal_nouns(fit));
        analyses.iter_mut().for_each(|values| *values = *values | self.class);
        analyses
    }

    /// The finite forms and infinitives whose stem passes a test.
    fn finite(
        &self,
        conjugation: &'static Conjugation,
        is_stem: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Values> {
        conjugation.endings.iter().filter_map(move |(ending, values)| {
            without_ending(self.form, ending).filter(|stem| is_stem(stem)).map(|_| *values)
        })
    }

    /// The perfects that have lost a syllable: `amasse` for `amauisse`, and `dixti` for `dixisti`.
    fn contracted_perfects(&self, fit: Fit) -> impl Iterator<Item = Values> {
        let lacks_u = move |stem: &str| {
            ends_in(stem, &["a", "e", "o"]) && self.is_perfect_stem(&[stem, "u"].concat(), fit)
        };
        let lacks_is =
            move |stem: &str| ends_in(stem, &["x", "s"]) && self.is_perfect_stem(stem, fit);
        let like_amasse = self.finite(&conjugations::AMASTI, lacks_u);
        like_amasse.chain(self.finite(&conjugations::DIXTI, lacks_is))
    }

    fn present_participles(&self, fit: Fit) -> impl Iterator<Item = Values> {
        let kind =
            Values::PARTICIPLE | Values::IMPERFECTIVE | Values::ACTIVE | Values::DECLINED_AS_THIRD;
        let of_gender = move |gender| match gender {
            Values::NEUTER => {
                cuts(self.form, &declensions::PRESENT_PARTICIPLE_NEUTER, kind | gender)
            }
            _ => cuts(self.form, &declensions::PRESENT_PARTICIPLE, kind | gender),
        };
        let all = Values::GENDERS.each().flat_map(of_gender);
        all.filter(move |cut| self.leads_to_participle(cut.stem, fit)).map(|cut: Cut| cut.values)
    }

    /// The kind of a participle that is declined like `bonus`, if a stem is that of one.
    fn kinds_of_participle(&self, stem: &str, fit: Fit) -> Option<Values> {
        let is_future =
            |before| self.is_participle_stem(before, fit) || self.is_attested_in_us(stem);
        if self.is_gerund_stem(stem, fit) {
            Some(Values::GERUNDIVE | Values::PROSPECTIVE | Values::PASSIVE)
        } else if stem
            .strip_suffix("ur")
            .filter(|it| ends_in(it, &["t", "s", "x"]))
            .is_some_and(is_future)
        {
            Some(Values::PARTICIPLE | Values::PROSPECTIVE | Values::ACTIVE)
        } else if self.is_participle_stem(stem, fit) {
            Some(Values::PARTICIPLE | Values::PERFECTIVE | Values::PASSIVE)
        } else {
            None
        }
    }

    /// The gerund and the supine.
    fn verbal_nouns(&self, fit: Fit) -> impl Iterator<Item = Values> {
        let gerund = Values::of(&[
            Values::GERUND,
            Values::PROSPECTIVE,
            Values::ACTIVE,
            Values::SINGULAR,
            Values::DECLINED_AS_SECOND,
        ]);
        let cases = [
            ("um", Values::ACCUSATIVE),
            ("i", Values::GENITIVE),
            ("o", Values::DATIVE),
            ("o", Values::ABLATIVE),
        ];
        let gerunds = cases.into_iter().filter_map(move |(ending, case)| {
            self.is_gerund_stem(without_ending(self.form, ending)?, fit).then_some(gerund | case)
        });
        let stem = self.form.strip_suffix("um").or(self.form.strip_suffix('u'));
        let supine = stem.filter(|stem| self.is_participle_stem(stem, fit));
        gerunds.chain(
            supine.map(|_| Values::SUPINE | Values::PROSPECTIVE | Values::DECLINED_AS_FOURTH),
        )
    }

    fn is_present_stem(&self, stem: &str, fit: Fit) -> bool {
        let shared = shared_end(stem, self.stem);
        let is_about_as_long = stem.len().abs_diff(self.stem.len()) <= 1;
        // A prefix may be assimilated or not: `inru-` and `irru-`. But `fec-` is not `fac-`.
        let differs_in_prefix = shared >= 2 && stem.len() - shared <= 4 && is_about_as_long;
        // The stems of `adsum` and `prodeo` are nothing but a prefix.
        let is_prefix = self.class == Values::IRREGULAR && is_about_as_long;
        stem == self.stem || differs_in_prefix || (fit == Fit::Loose && (shared > 0 || is_prefix))
    }

    /// Whether this is a present stem with the vowel that stands before `nt` and `nd`.
    fn leads_to_participle(&self, start: &str, fit: Fit) -> bool {
        let vowels = self.conjugation.participle_vowels.iter();
        let mut stems = vowels.filter_map(|vowel| start.strip_suffix(vowel));
        stems.any(|stem| self.is_present_stem(stem, fit))
    }

    fn is_gerund_stem(&self, stem: &str, fit: Fit) -> bool {
        stem.strip_suffix("nd").is_some_and(|start| self.leads_to_participle(start, fit))
    }

    fn is_perfect_stem(&self, stem: &str, fit: Fit) -> bool {
        if std::ptr::eq(self.conjugation, &*conjugations::SUM) {
            // `aderat` and `aderunt` only look like forms of a perfect.
            return stem.ends_with("fu");
        }
        // `statuit` and `defendit` are regularly both presents and perfects.
        let is_unchanged = self.class == Values::IN_CONSONANT && ends_in(stem, &["u", "nd"]);
        let has = |ending| (self.is_word)(&[stem, ending].concat());
        let is_attested = || (has("erunt") || has("erat")) && has("it");
        // The `t` of `dixti` and the `ab` of `amabit` belong to their endings.
        let may_be_one = !stem.is_empty() && !ends_in(stem, &["xt", "pst", "ast", "ab"]);
        may_be_one && (fit == Fit::Loose || is_unchanged || is_attested())
    }

    fn is_participle_stem(&self, stem: &str, fit: Fit) -> bool {
        let suffix = if self.class == Values::IN_A { "at" } else { "it" };
        let is_regular = self.class.has(Values::IN_A | Values::IN_I)
            && stem.strip_suffix(suffix).is_some_and(|start| self.is_present_stem(start, fit));
        // The present stem of `peto` and `utor` is not their participle's, whatever other words there are.
        let may_be_one =
            ends_in(stem, &["t", "s", "x", "mortu"]) && stem != self.stem && !stem.ends_with("xt");
        // Of the stems in `xt`, only `mixtus` and `textus` are participles; `dixti` is a perfect.
        let may_be_one = may_be_one || ends_in(stem, &["mixt", "text"]);
        is_regular || (may_be_one && (fit == Fit::Loose || self.is_attested_in_us(stem)))
    }

    fn is_attested_in_us(&self, stem: &str) -> bool {
        (self.is_word)(&[stem, "us"].concat())
    }
}
