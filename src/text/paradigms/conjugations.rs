//! The endings of the conjugations.

use std::sync::LazyLock;

use super::Values;

const PERSONS: [Values; 3] = [Values::FIRST_PERSON, Values::SECOND_PERSON, Values::THIRD_PERSON];
const ACTIVE_ENDINGS: &str = "m s t mus tis nt";
const PASSIVE_ENDINGS: &str = "r ris/re tur mur mini ntur";

const fn finite(aspect: Values, tense: Values, mood: Values) -> Values {
    Values::of(&[Values::FINITE, aspect, tense, mood])
}

const PRESENT: Values = finite(Values::IMPERFECTIVE, Values::PRESENT, Values::INDICATIVE);
const IMPERFECT: Values = finite(Values::IMPERFECTIVE, Values::PAST, Values::INDICATIVE);
const FUTURE: Values = finite(Values::IMPERFECTIVE, Values::FUTURE, Values::INDICATIVE);
const SUBJUNCTIVE: Values = finite(Values::IMPERFECTIVE, Values::PRESENT, Values::SUBJUNCTIVE);
const PAST_SUBJUNCTIVE: Values = finite(Values::IMPERFECTIVE, Values::PAST, Values::SUBJUNCTIVE);
const IMPERATIVE: Values = finite(Values::IMPERFECTIVE, Values::PRESENT, Values::IMPERATIVE);
const FUTURE_IMPERATIVE: Values = finite(Values::IMPERFECTIVE, Values::FUTURE, Values::IMPERATIVE);
const INFINITIVE: Values =
    Values::of(&[Values::INFINITIVE, Values::IMPERFECTIVE, Values::NOT_DECLINED]);
const FUTURE_INFINITIVE: Values =
    Values::of(&[Values::INFINITIVE, Values::PROSPECTIVE, Values::NOT_DECLINED]);
const PERFECT: Values = finite(Values::PERFECTIVE, Values::PAST, Values::INDICATIVE);
const PLUPERFECT: Values = finite(Values::PERFECTIVE, Values::PLUPERFECT, Values::INDICATIVE);
const FUTURE_PERFECT: Values = finite(Values::PERFECTIVE, Values::FUTURE, Values::INDICATIVE);
const PERFECT_SUBJUNCTIVE: Values = finite(Values::PERFECTIVE, Values::PAST, Values::SUBJUNCTIVE);
const PLUPERFECT_SUBJUNCTIVE: Values =
    finite(Values::PERFECTIVE, Values::PLUPERFECT, Values::SUBJUNCTIVE);
const PERFECT_INFINITIVE: Values =
    Values::of(&[Values::INFINITIVE, Values::PERFECTIVE, Values::NOT_DECLINED]);

/// The endings that follow one stem of a verb.
pub(super) struct Conjugation {
    /// Those of the finite forms and the infinitives.
    pub(super) endings: Vec<(String, Values)>,
    /// What may stand between the stem and the `ns`, `nt` or `nd` of a participle or a gerund.
    pub(super) participle_vowels: &'static [&'static str],
}

/// Each row is a tense and its endings: those of the six persons in the active, and after a bar those
/// in the passive. A slash parts variants, a hyphen stands for a missing form, and a zero for the bare
/// stem. `aba+` stands for `aba` with each of the regular personal endings.
fn conjugation(rows: &[(Values, &str)], participle_vowels: &'static [&'static str]) -> Conjugation {
    let mut endings = Vec::new();
    for &(tense, row) in rows {
        let (sign, active, passive) = match row.strip_suffix('+') {
            Some(sign) => (sign, ACTIVE_ENDINGS, PASSIVE_ENDINGS),
            None => {
                row.split_once('|').map_or(("", row, ""), |(active, passive)| ("", active, passive))
            }
        };
        for (voice, row) in [(Values::ACTIVE, active), (Values::PASSIVE, passive)] {
            let numbers = [Values::SINGULAR, Values::PLURAL].into_iter();
            let persons = numbers.flat_map(|number| PERSONS.map(|person| person | number));
            for (variants, person) in row.split_whitespace().zip(persons) {
                let person = if tense.has(Values::FINITE) { person } else { Values::NONE };
                let variants = variants.split('/').filter(|&ending| ending != "-");
                let whole = |ending: &str| [sign, ending.trim_start_matches('0')].concat();
                endings.extend(variants.map(|ending| (whole(ending), tense | voice | person)));
            }
        }
    }
    Conjugation { endings, participle_vowels }
}

macro_rules! conjugations {
    ($($(#[$doc:meta])* $name:ident $vowels:tt { $($tense:ident $row:literal)* })*) => {
        $($(#[$doc])* pub(super) static $name: LazyLock<Conjugation> =
            LazyLock::new(|| conjugation(&[$(($tense, $row)),*], &$vowels));)*
    };
}

conjugations! {
    AMO ["a"] {
        PRESENT "o as at amus atis ant | or aris/are atur amur amini antur"
        IMPERFECT "aba+"
        FUTURE "abo abis abit abimus abitis abunt | abor aberis/abere abitur abimur abimini abuntur"
        SUBJUNCTIVE "e+"
        PAST_SUBJUNCTIVE "are+"
        IMPERATIVE "- a - - ate - | - are - - amini -"
        FUTURE_IMPERATIVE "- ato ato - atote anto | - ator ator - - antor"
        INFINITIVE "are | ari/arier"
    }
    MONEO ["e"] {
        PRESENT "eo es et emus etis ent | eor eris etur emur emini entur"
        IMPERFECT "eba+"
        FUTURE "ebo ebis ebit ebimus ebitis ebunt | ebor eberis/ebere ebitur ebimur ebimini ebuntur"
        SUBJUNCTIVE "ea+"
        PAST_SUBJUNCTIVE "ere+"
        IMPERATIVE "- e - - ete - | - ere - - emini -"
        FUTURE_IMPERATIVE "- eto eto - etote ento | - etor etor - - entor"
        INFINITIVE "ere | eri/erier"
    }
    REGO ["e", "u"] {
        PRESENT "o is it imus itis unt | or eris itur imur imini untur"
        IMPERFECT "eba+"
        FUTURE "am es et emus etis ent | ar eris/ere etur emur emini entur"
        SUBJUNCTIVE "a+"
        PAST_SUBJUNCTIVE "ere+"
        IMPERATIVE "- e/0 - - ite - | - ere - - imini -"
        FUTURE_IMPERATIVE "- ito ito - itote unto | - itor itor - - untor"
        INFINITIVE "ere | i/ier"
    }
    CAPIO ["ie", "iu"] {
        PRESENT "io is it imus itis iunt | ior eris itur imur imini iuntur"
        IMPERFECT "ieba+"
        FUTURE "iam ies iet iemus ietis ient | iar ieris/iere ietur iemur iemini ientur"
        SUBJUNCTIVE "ia+"
        PAST_SUBJUNCTIVE "ere+"
        IMPERATIVE "- e/0 - - ite - | - ere - - imini -"
        FUTURE_IMPERATIVE "- ito ito - itote iunto | - itor itor - - iuntor"
        INFINITIVE "ere | i/ier"
    }
    AUDIO ["ie", "iu"] {
        PRESENT "io is it imus itis iunt | ior iris itur imur imini iuntur"
        IMPERFECT "ieba+"
        IMPERFECT "iba+"
        FUTURE "iam ies iet iemus ietis ient | iar ieris/iere ietur iemur iemini ientur"
        SUBJUNCTIVE "ia+"
        PAST_SUBJUNCTIVE "ire+"
        IMPERATIVE "- i - - ite - | - ire - - imini -"
        FUTURE_IMPERATIVE "- ito ito - itote iunto | - itor itor - - iuntor"
        INFINITIVE "ire | iri/irier"
    }
    /// The stem is a compound's prefix: `ad-sum`, `pot-est`.
    SUM ["e", "se"] {
        PRESENT "sum es est sumus estis sunt"
        IMPERFECT "eram eras erat eramus eratis erant"
        FUTURE "ero eris erit erimus eritis erunt"
        SUBJUNCTIVE "sim/siem sis/sies sit/siet simus sitis sint/sient"
        PAST_SUBJUNCTIVE "essem esses esset essemus essetis essent"
        PAST_SUBJUNCTIVE "forem fores foret foremus foretis forent"
        IMPERATIVE "- es - - este -"
        FUTURE_IMPERATIVE "- esto esto - estote sunto"
        INFINITIVE "esse"
        FUTURE_INFINITIVE "fore"
    }
    POSSUM [] {
        PRESENT "ssum tes test ssumus testis ssunt"
        IMPERFECT "teram teras terat teramus teratis terant"
        FUTURE "tero teris terit terimus teritis terunt"
        SUBJUNCTIVE "ssim ssis ssit ssimus ssitis ssint"
        PAST_SUBJUNCTIVE "ssem sses sset ssemus ssetis ssent"
        INFINITIVE "sse"
    }
    EO ["ie", "eu"] {
        PRESENT "eo is it imus itis eunt | eor iris itur imur imini euntur"
        IMPERFECT "iba+"
        FUTURE "ibo ibis ibit ibimus ibitis ibunt | ibor iberis ibitur ibimur ibimini ibuntur"
        FUTURE "- ies iet iemus ietis ient"
        SUBJUNCTIVE "ea+"
        PAST_SUBJUNCTIVE "ire+"
        IMPERATIVE "- i - - ite -"
        FUTURE_IMPERATIVE "- ito ito - itote eunto"
        INFINITIVE "ire | iri"
    }
    FERO ["e", "u"] {
        PRESENT "o s t imus tis unt | or ris tur imur imini untur"
        IMPERFECT "eba+"
        FUTURE "am es et emus etis ent | ar eris/ere etur emur emini entur"
        SUBJUNCTIVE "a+"
        PAST_SUBJUNCTIVE "re+"
        IMPERATIVE "- 0 - - te -"
        FUTURE_IMPERATIVE "- to to - tote unto"
        INFINITIVE "re | ri"
    }
    FIO ["ie"] {
        PRESENT "io is it imus itis iunt"
        IMPERFECT "ieba+"
        FUTURE "iam ies iet iemus ietis ient"
        SUBJUNCTIVE "ia+"
        PAST_SUBJUNCTIVE "iere+"
        IMPERATIVE "- i - - ite -"
        INFINITIVE "ieri"
    }
    /// The stem is the `u`, the `n` or the `m` of `uolo`, `nolo` and `malo`.
    UOLO ["ole", "ale"] {
        PRESENT "olo/alo is/auis ult/olt/auult olumus/alumus ultis/oltis/auultis olunt/alunt"
        IMPERFECT "oleba+"
        IMPERFECT "aleba+"
        FUTURE "olam/alam oles/ales olet/alet olemus/alemus oletis/aletis olent/alent"
        SUBJUNCTIVE "eli+"
        SUBJUNCTIVE "oli+"
        SUBJUNCTIVE "ali+"
        PAST_SUBJUNCTIVE "elle+"
        PAST_SUBJUNCTIVE "olle+"
        PAST_SUBJUNCTIVE "alle+"
        IMPERATIVE "- oli - - olite -"
        INFINITIVE "elle/olle/alle"
    }
    /// These follow the perfect stem of every verb.
    AMAUI [] {
        PERFECT "i isti it imus istis erunt/ere"
        PLUPERFECT "eram eras erat eramus eratis erant"
        FUTURE_PERFECT "ero eris erit erimus eritis erint"
        PERFECT_SUBJUNCTIVE "erim eris erit erimus eritis erint"
        PLUPERFECT_SUBJUNCTIVE "issem isses isset issemus issetis issent"
        PERFECT_INFINITIVE "isse"
    }
    /// These follow a perfect stem that has lost its `u`: `ama-sse`, `no-runt`.
    AMASTI [] {
        PERFECT "- sti - - stis runt"
        PLUPERFECT "ram ras rat ramus ratis rant"
        FUTURE_PERFECT "ro ris rit rimus ritis rint"
        PERFECT_SUBJUNCTIVE "rim ris rit rimus ritis rint"
        PLUPERFECT_SUBJUNCTIVE "ssem sses sset ssemus ssetis ssent"
        PERFECT_INFINITIVE "sse"
    }
    /// These follow a perfect stem in `s` or `x`, in early Latin and in verse.
    DIXTI [] {
        PERFECT "- ti - - tis -"
    }
}
