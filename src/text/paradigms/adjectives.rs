//! The analyses of a word that takes its gender from a noun: an adjective, a pronoun or a numeral.

use super::Values;
use super::declensions::{
    self, Cut, Declension, best_cuts, citation_cases, cuts, cuts_like_bonus, ends_in, stem_of,
};
use super::nouns::third_declension;

/// What pronouns add after their endings, as in `quibusdam` and `utriusque`.
const PARTICLES: [&str; 9] = ["cumque", "que", "dam", "dem", "libet", "nam", "piam", "quam", "uis"];

const LIKE_BONUS: [Values; 2] = [Values::FIRST, Values::SECOND];

/// The analyses of an adjective's form, in any degree. `known` has the lemma's declensions; without any
/// they are guessed from the lemma's ending.
pub(crate) fn adjective_analyses(form: &str, lemma: &str, known: Values) -> Vec<Values> {
    if known.has(Values::PRONOMINAL) {
        return pronoun(form, lemma);
    }
    if known.has(Values::IRREGULAR) || known & Values::DECLENSIONS == Values::INDECLINABLE {
        return Vec::new();
    }
    let (form, lemma) = without_particle(form, lemma);
    let stem = stem_of(lemma, &["us", "is", "os", "um", "es", "i"]);
    let graded = comparative(form, lemma, stem).or_else(|| superlative(form, lemma, stem));
    if let Some(cuts) = graded {
        return cuts.into_iter().map(|cut| cut.values).collect();
    }
    // Only the lemma's ending tells its own declension, since `known` has those of its degrees too.
    let may_be_like_bonus = ends_in(lemma, &["us", "er", "ur", "um", "i"]) && lemma != "uetus";
    let is_third = known.has(Values::THIRD_IN_I) && lemma.ends_with('r');
    if may_be_like_bonus && !is_third {
        return positive_like_bonus(form, lemma, stem);
    }
    if !ends_in(lemma, &["s", "x", "r", "il"]) {
        return Vec::new();
    }
    let is_consonant_stem = known.has(Values::THIRD) && !known.has(Values::THIRD_IN_I);
    let class = if is_consonant_stem { Values::THIRD } else { Values::THIRD_IN_I };
    let of_gender = |gender| positive_of_third(form, lemma, gender);
    Values::GENDERS.each().flat_map(of_gender).map(|values| values | class).collect()
}

fn without_particle<'a>(form: &'a str, lemma: &'a str) -> (&'a str, &'a str) {
    let both = |particle| form.strip_suffix(particle).zip(lemma.strip_suffix(particle));
    // The `uis` of `breuis` is no particle, and what stands before it is no pronoun.
    let is_declinable = |&(_, lemma): &(&str, &str)| ends_in(lemma, &["i", "s", "er"]);
    PARTICLES.into_iter().filter_map(both).find(is_declinable).unwrap_or((form, lemma))
}

fn positive_like_bonus(form: &str, lemma: &str, stem: &str) -> Vec<Values> {
    if form == lemma && lemma.ends_with('r') {
        return citation_cases(Values::MASCULINE).map(|values| values | Values::SECOND).collect();
    }
    best_cuts(cuts_like_bonus(form, LIKE_BONUS), stem).into_iter().map(|cut| cut.values).collect()
}

fn positive_of_third(form: &str, lemma: &str, gender: Values) -> Vec<Values> {
    let mut analyses = third_declension(form, lemma, Values::THIRD_IN_I, gender);
    // `fortis` and `acer` have a neuter in `-e`, and `acer` has a feminine in `-is`.
    if ends_in(lemma, &["is", "er"]) && gender == Values::NEUTER {
        let is_direct = Values::NOMINATIVE | Values::VOCATIVE | Values::ACCUSATIVE;
        analyses.retain(|it| !(it.has(is_direct) && it.has(Values::SINGULAR)));
        analyses.extend(citation_cases(gender).filter(|_| form.ends_with('e')));
    } else if lemma.ends_with("er") && form.ends_with("ris") {
        analyses.extend(citation_cases(gender));
    }
    analyses
}

/// The cuts of a form in three genders.
fn in_genders<'a>(form: &'a str, rows: [&'static Declension; 3], added: Values) -> Vec<Cut<'a>> {
    let genders = [Values::MASCULINE, Values::FEMININE, Values::NEUTER];
    rows.into_iter()
        .zip(genders)
        .flat_map(|(row, gender)| cuts(form, row, gender | added))
        .collect()
}

fn comparative<'a>(form: &'a str, lemma: &str, stem: &str) -> Option<Vec<Cut<'a>>> {
    let rows =
        [&declensions::COMPARATIVE, &declensions::COMPARATIVE, &declensions::COMPARATIVE_NEUTER];
    let mut cuts = in_genders(form, rows, Values::COMPARATIVE | Values::THIRD);
    // The `i` of `uarius` and `uariorum` belongs to the positive.
    let is_marked = |cut: &Cut| cut.stem.ends_with('i') && !stem.ends_with('i');
    cuts.retain(|cut| {
        is_marked(cut) || (cut.stem == "min" && ["paruus", "minor"].contains(&lemma))
    });
    Some(cuts).filter(|cuts| !cuts.is_empty())
}

fn superlative<'a>(form: &'a str, lemma: &str, stem: &str) -> Option<Vec<Cut<'a>>> {
    let mut cuts = cuts_like_bonus(form, LIKE_BONUS.map(|class| class | Values::SUPERLATIVE));
    // Every superlative's stem ends in `m`, the irregular `optimus` and `summus` too.
    let is_marked = |cut: &Cut| {
        ends_in(cut.stem, &["issim", "issum"]) || (cut.stem.ends_with('m') && !stem.ends_with('m'))
    };
    // The stem of `hiems`, as of other lemmas of the third declension, is not found by cutting.
    cuts.retain(|cut| is_marked(cut) && !lemma.starts_with(cut.stem) || lemma.contains("issim"));
    Some(best_cuts(cuts, "m")).filter(|cuts| !cuts.is_empty())
}

fn pronoun(form: &str, lemma: &str) -> Vec<Values> {
    let (form, lemma) = without_particle(form, lemma);
    let (rows, stem) = match lemma {
        "is" | "i" => ([&declensions::IS, &declensions::EA, &declensions::ID], ""),
        _ if ends_in(lemma, &["qui", "quis"]) => {
            let rows = [&declensions::QUI, &declensions::QUAE, &declensions::QUOD];
            (rows, stem_of(lemma, &["qui", "quis"]))
        }
        _ if ends_in(lemma, &["e", "us", "er"]) => {
            let rows = [&declensions::ILLE, &declensions::ILLA, &declensions::ILLUD];
            (rows, stem_of(lemma, &["e", "us"]))
        }
        _ => return Vec::new(),
    };
    let best = best_cuts(in_genders(form, rows, Values::PRONOMINAL), stem);
    best.into_iter().map(|cut| cut.values).collect()
}
