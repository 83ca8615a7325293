//! The paradigms of Latin grammar: which case, number, gender, person, tense and mood a form of a lemma
//! can have. Forms and lemmas are folded, and a form has no enclitic.
//!
//! The paradigms are the regular ones, with the irregular verbs and the pronouns. A form that they do
//! not explain gets no analysis, which says only that they have no opinion of it.

mod adjectives;
mod conjugations;
mod declensions;
mod nouns;
mod values;
mod verbs;

pub(crate) use self::adjectives::adjective_analyses;
pub(crate) use self::nouns::noun_analyses;
pub(crate) use self::values::Values;
pub(crate) use self::verbs::verb_analyses;

#[cfg(test)]
mod tests {
    use super::*;

    /// Each analysis as the values of some features, sorted.
    fn shown(analyses: Vec<Values>, names: &str) -> String {
        let show = |analysis: Values| {
            let value =
                |name| analysis.items().find_map(|item| item.strip_prefix(name)?.strip_prefix('='));
            Vec::from_iter(names.split(' ').filter_map(value)).concat()
        };
        let distinct = std::collections::BTreeSet::from_iter(analyses.into_iter().map(show));
        Vec::from_iter(distinct).join(" ")
    }

    #[test]
    fn a_noun_has_the_cases_of_its_ending_in_its_declension() {
        for (form, lemma, known, right) in [
            ("rosae", "rosa", Values::FIRST, "DatSing GenSing NomPlur VocPlur"),
            ("forum", "forum", Values::NONE, "AccSing NomSing VocSing"),
            ("agrorum", "ager", Values::SECOND | Values::MASCULINE, "GenPlur"),
            ("antoni", "antonius", Values::SECOND | Values::MASCULINE, "GenSing VocSing"),
            ("regis", "rex", Values::THIRD | Values::MASCULINE, "GenSing"),
            ("tempus", "tempus", Values::THIRD | Values::NEUTER, "AccSing NomSing VocSing"),
            ("manibus", "manus", Values::FOURTH | Values::FEMININE, "AblPlur DatPlur"),
            ("rerum", "res", Values::FIFTH | Values::FEMININE, "GenPlur"),
            ("aeneas", "aeneas", Values::FIRST | Values::MASCULINE, "NomSing"),
            ("iesus", "iesus", Values::FOURTH | Values::MASCULINE, "NomSing"),
            ("abraham", "abraham", Values::NONE, ""),
        ] {
            assert_eq!(shown(noun_analyses(form, lemma, known), "Case Number"), right, "{form}");
        }
    }

    #[test]
    fn an_adjective_has_one_gender_in_each_analysis() {
        for (form, lemma, known, right) in [
            ("mearum", "meus", Values::SECOND, "GenPlurFem"),
            ("unam", "unus", Values::PRONOMINAL, "AccSingFem"),
            ("omnem", "omnis", Values::THIRD_IN_I, "AccSingFem AccSingMasc"),
            ("altiora", "altus", Values::NONE, "AccPlurNeutCmp NomPlurNeutCmp VocPlurNeutCmp"),
            ("uariorum", "uarius", Values::NONE, "GenPlurMasc GenPlurNeut"),
            ("fortissimam", "fortis", Values::NONE, "AccSingFemAbs"),
            ("quarundam", "quidam", Values::PRONOMINAL, "GenPlurFem"),
            ("eandem", "idem", Values::PRONOMINAL, "AccSingFem"),
        ] {
            let analyses = adjective_analyses(form, lemma, known);
            assert_eq!(shown(analyses, "Case Number Gender Degree"), right, "{form}");
        }
    }

    #[test]
    fn a_verb_has_the_tenses_of_its_stem_and_its_ending() {
        let is_word =
            |word: &str| ["legerunt", "legit", "aderunt", "adit", "amatus"].contains(&word);
        for (form, lemma, known, right) in [
            ("uidebitis", "uideo", Values::NONE, "2PlurFutImpIndAct"),
            ("sequamini", "sequor", Values::IN_CONSONANT, "2PlurPresImpSubPass"),
            ("scitote", "scio", Values::IN_I, "2PlurFutImpImpAct"),
            ("dicit", "dico", Values::IN_CONSONANT, "3SingPresImpIndAct"),
            ("legit", "lego", Values::IN_CONSONANT, "3SingPastPerfIndAct 3SingPresImpIndAct"),
            ("potuero", "possum", Values::IRREGULAR, "1SingFutPerfIndAct"),
            ("eritis", "sum", Values::IRREGULAR, "2PlurFutImpInd"),
            ("foret", "sum", Values::IRREGULAR, "3SingPastImpSub"),
            ("redibunt", "redeo", Values::IRREGULAR, "3PlurFutImpIndAct"),
            ("amassent", "amo", Values::IN_A, "3PlurPqpPerfSubAct"),
            ("dixti", "dico", Values::IN_CONSONANT, "2SingPastPerfIndAct"),
            ("aderunt", "assum", Values::IRREGULAR, "3PlurFutImpIndAct"),
            ("amatis", "amo", Values::IN_A, "2PlurPresImpIndAct PlurPerfPass"),
            ("quaesumus", "quaeso", Values::IN_CONSONANT, "1PlurPresImpIndAct"),
            ("intelligunt", "intellego", Values::IN_CONSONANT, "3PlurPresImpIndAct"),
        ] {
            let analyses = verb_analyses(form, lemma, known, &is_word);
            assert_eq!(shown(analyses, "Person Number Tense Aspect Mood Voice"), right, "{form}");
        }
    }
}
