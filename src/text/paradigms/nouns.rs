//! The analyses of a noun or a name.

use super::Values;
use super::declensions::{self, Declension, best_cuts, citation_cases, cuts, ends_in, stem_of};

/// The analyses of a noun's form. `known` has the lemma's declensions and genders; those that it lacks
/// are guessed from the lemma's ending. A lemma that has a locative says so there too.
pub(crate) fn noun_analyses(form: &str, lemma: &str, known: Values) -> Vec<Values> {
    if lemma == "iesus" && ["iesus", "iesu"].contains(&form) {
        // The name keeps its Greek endings, so `Iesus` is no genitive, and `Iesu` serves four cases.
        let cases = match form {
            "iesus" => Values::NOMINATIVE,
            _ => {
                Values::of(&[Values::VOCATIVE, Values::GENITIVE, Values::DATIVE, Values::ABLATIVE])
            }
        };
        let rest = Values::of(&[Values::SINGULAR, Values::MASCULINE, Values::FOURTH]);
        return cases.each().map(|case| case | rest).collect();
    }
    let mut analyses = Vec::new();
    let mut classes = (known & Values::DECLENSIONS).or_else(|| guessed_declensions(lemma));
    if classes.has(Values::THIRD) && classes.has(Values::THIRD_IN_I) {
        // A dictionary does not tell the two kinds of third declension apart.
        let is_in_i = ends_in(lemma, &["is", "ns", "rs", "e", "al", "ar"]);
        classes = classes.without(if is_in_i { Values::THIRD } else { Values::THIRD_IN_I });
    }
    for class in classes.each() {
        for gender in (known & Values::GENDERS).or_else(|| guessed_genders(lemma, class)).each() {
            analyses.extend(declined(form, lemma, class, gender).into_iter().map(|it| it | class));
        }
    }
    if known.has(Values::LOCATIVE) {
        // Other locatives look like ablatives, and the corpora mark them as such.
        let is_like_locative = |it: &&Values| {
            it.has(Values::GENITIVE)
                && it.has(Values::SINGULAR)
                && it.has(Values::FIRST | Values::SECOND)
        };
        let genitives = analyses.iter().filter(is_like_locative);
        let locatives =
            Vec::from_iter(genitives.map(|it| it.without(Values::GENITIVE) | Values::LOCATIVE));
        analyses.extend(locatives);
    }
    analyses
}

/// None for a lemma with no Latin ending, such as a Hebrew name.
fn guessed_declensions(lemma: &str) -> Values {
    [
        (&["a", "ae", "e", "as", "es"][..], Values::FIRST),
        (&["us", "um", "i", "er", "os", "on", "a"], Values::SECOND),
        (&["o", "or", "er", "ur", "en", "on", "x", "as", "es", "os", "ps", "ma"], Values::THIRD),
        (&["is", "ns", "rs", "bs"], Values::THIRD_IN_I),
        (&["tus", "sus", "xus"], Values::FOURTH),
    ]
    .into_iter()
    .filter_map(|(endings, class)| ends_in(lemma, endings).then_some(class))
    .collect()
}

fn guessed_genders(lemma: &str, class: Values) -> Values {
    let may_be_neuter =
        class != Values::FIRST && ends_in(lemma, &["um", "a", "men", "e", "al", "u"]);
    if may_be_neuter {
        Values::NEUTER
    } else if ends_in(lemma, &["tio", "sio", "tas", "tudo", "trix"]) && class == Values::THIRD {
        Values::FEMININE
    } else if ends_in(lemma, &["on", "ar", "ur"]) {
        Values::GENDERS
    } else {
        Values::MASCULINE | Values::FEMININE
    }
}

fn declined(form: &str, lemma: &str, class: Values, gender: Values) -> Vec<Values> {
    let is_neuter = gender == Values::NEUTER;
    let by_endings = |declension: &'static Declension, of_lemma: &[&str]| {
        let best = best_cuts(cuts(form, declension, gender), stem_of(lemma, of_lemma));
        Vec::from_iter(best.into_iter().map(|cut| cut.values))
    };
    match class {
        Values::FIRST if ends_in(lemma, &["a", "ae"]) => {
            by_endings(&declensions::FIRST, &["a", "ae"])
        }
        // Nearly all such words are men's names, so `Aeneas` is not taken for an accusative plural.
        Values::FIRST if form == lemma && ends_in(lemma, &["as", "es"]) => {
            vec![Values::NOMINATIVE | Values::SINGULAR | gender]
        }
        Values::FIRST => by_endings(&declensions::FIRST_GREEK, &["e", "as", "es"]),
        Values::SECOND => {
            let stem = stem_of(lemma, &["us", "um", "os", "on", "a", "i"]);
            let has_no_ending =
                ends_in(lemma, &["r", "os"]) || (is_neuter && lemma.ends_with("us"));
            if form == lemma && has_no_ending {
                citation_cases(gender).collect()
            } else if form == stem && stem.ends_with('i') {
                // `filius` and `Antonius` contract their genitive, and have that form as their vocative.
                let cases = [Values::GENITIVE, Values::VOCATIVE].into_iter();
                let cases = cases.take(if is_neuter { 1 } else { 2 });
                cases.map(|case| case | Values::SINGULAR | gender).collect()
            } else if is_neuter {
                by_endings(&declensions::SECOND_NEUTER, &["um", "on", "us", "a"])
            } else {
                by_endings(&declensions::SECOND, &["us", "os", "i"])
            }
        }
        Values::THIRD | Values::THIRD_IN_I => third_declension(form, lemma, class, gender),
        Values::FOURTH if is_neuter => by_endings(&declensions::FOURTH_NEUTER, &["u", "us"]),
        Values::FOURTH => by_endings(&declensions::FOURTH, &["us"]),
        Values::FIFTH => by_endings(&declensions::FIFTH, &["es"]),
        _ => Vec::new(),
    }
}

/// Adjectives share it. A lemma does not show its stem here, so the ending alone decides.
pub(super) fn third_declension(
    form: &str,
    lemma: &str,
    class: Values,
    gender: Values,
) -> Vec<Values> {
    let declension = match (class == Values::THIRD_IN_I, gender == Values::NEUTER) {
        (false, false) => &declensions::THIRD,
        (false, true) => &declensions::THIRD_NEUTER,
        (true, false) => &declensions::THIRD_IN_I,
        (true, true) => &declensions::THIRD_IN_I_NEUTER,
    };
    let by_ending = cuts(form, declension, gender).map(|cut| cut.values);
    // A nominative may be spelt otherwise than its lemma, as in `inpetus` and `honos`.
    let is_like_lemma = form.len().abs_diff(lemma.len()) <= 1
        && (declensions::shared_end(form, lemma) >= 3 || ends_in(form, &["o", "os", "r", "x"]));
    if form != lemma && !is_like_lemma {
        return by_ending.collect();
    }
    // `ciuis`, `nubes` and `moenia` are other cases too, but `aetas` and `nomen` only seem to be.
    let has_real_ending = ends_in(form, &["is", "es", "ia", "e"]);
    citation_cases(gender).chain(by_ending.filter(|_| has_real_ending)).collect()
}
