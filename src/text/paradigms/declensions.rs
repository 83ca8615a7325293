//! The endings of the declensions.

use std::sync::LazyLock;

use super::Values;

const CASES: [Values; 6] = [
    Values::NOMINATIVE,
    Values::VOCATIVE,
    Values::ACCUSATIVE,
    Values::GENITIVE,
    Values::DATIVE,
    Values::ABLATIVE,
];

/// Endings, each with its case and number.
pub(super) type Declension = LazyLock<Vec<(&'static str, Values)>>;

/// Reads the endings of the [`CASES`] in the singular, and then in the plural. A slash parts variants,
/// and a hyphen stands where no ending marks the case.
fn endings(row: &'static str) -> Vec<(&'static str, Values)> {
    let numbers = [Values::SINGULAR, Values::PLURAL].into_iter();
    let cells = numbers.flat_map(|number| CASES.map(|case| case | number));
    let marked = row.split_whitespace().zip(cells).filter(|&(variants, _)| variants != "-");
    marked.flat_map(|(variants, cell)| variants.split('/').map(move |it| (it, cell))).collect()
}

macro_rules! declensions {
    ($($name:ident $row:literal)*) => {
        $(pub(super) static $name: Declension = LazyLock::new(|| endings($row));)*
    };
}

declensions! {
    FIRST "a a am ae/ai ae a  ae ae as arum is/abus is/abus"
    FIRST_GREEK "a/as/e/es a/e am/an/em/en ae/es ae a/e  ae ae as arum/um is is"
    SECOND "us e um/om/on i o o  i i os orum is is"
    SECOND_NEUTER "um/om/on um/om/on um/om/on i o o  a a a orum is is"
    THIRD "- - em/en/im/in is i e  es es es/as um ibus ibus"
    THIRD_IN_I "- - em/en/im/in is i e/i  es es es/is um ibus ibus"
    THIRD_NEUTER "- - - is i e  a a a um ibus ibus"
    THIRD_IN_I_NEUTER "- - - is i e/i  a a a um ibus ibus"
    FOURTH "us us um us ui u  us us us uum ibus/ubus ibus/ubus"
    FOURTH_NEUTER "u u u us u/ui u  ua ua ua uum ibus ibus"
    FIFTH "es es em ei ei e  es es es erum ebus ebus"
    COMPARATIVE "or or orem oris ori ore/ori  ores ores ores orum oribus oribus"
    COMPARATIVE_NEUTER "us us us oris ori ore/ori  ora ora ora orum oribus oribus"
    PRESENT_PARTICIPLE "ns ns ntem ntis nti nte/nti  ntes ntes ntes/ntis ntium/ntum ntibus ntibus"
    PRESENT_PARTICIPLE_NEUTER "ns ns ns ntis nti nte/nti  ntia ntia ntia ntium/ntum ntibus ntibus"
    ILLE "e/us - um ius i o  i - os orum is is"
    ILLA "a - am ius i a  ae - as arum is is"
    ILLUD "ud/um - ud/um ius i o  a - a orum is is"
    QUI "qui/quis - quem/quen cuius cui quo  qui - quos quorum/quorun quibus quibus"
    QUAE "quae/qua - quam/quan cuius cui qua  quae - quas quarum/quarun quibus quibus"
    QUOD "quod/quid/quic - quod/quid/quic cuius cui quo  quae/qua - quae/qua quorum/quorun quibus quibus"
    IS "is/i - eum/eun eius ei eo  ei/ii/i - eos eorum/eorun eis/iis/is eis/iis/is"
    EA "ea - eam/ean eius ei ea  eae - eas earum/earun eis/iis/is eis/iis/is"
    ID "id/i - id/i eius ei eo  ea - ea eorum/eorun eis/iis/is eis/iis/is"
}

/// One way to cut a form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut<'a> {
    pub(super) stem: &'a str,
    pub(super) values: Values,
}

/// Every way to cut one of a declension's endings off a form. Each gets the `added` values too.
pub(super) fn cuts<'a>(
    form: &'a str,
    declension: &'static Declension,
    added: Values,
) -> impl Iterator<Item = Cut<'a>> {
    declension.iter().filter_map(move |&(ending, cell)| {
        Some(Cut { stem: without_ending(form, ending)?, values: cell | added })
    })
}

/// As `strip_suffix`, which calls libc. Nearly all endings differ from a form in their last letter.
pub(super) fn without_ending<'a>(form: &'a str, ending: &str) -> Option<&'a str> {
    let may_match =
        ending.as_bytes().last().is_none_or(|last| form.as_bytes().last() == Some(last));
    if may_match { form.strip_suffix(ending) } else { None }
}

/// The cuts of a form in the three genders of `bonus`, each with the class of its declension.
pub(super) fn cuts_like_bonus(form: &str, [first, second]: [Values; 2]) -> Vec<Cut<'_>> {
    let masculine = cuts(form, &SECOND, Values::MASCULINE | second);
    let feminine = cuts(form, &FIRST, Values::FEMININE | first);
    let neuter = cuts(form, &SECOND_NEUTER, Values::NEUTER | second);
    masculine.chain(feminine).chain(neuter).collect()
}

/// Keeps the cuts whose stem ends most like the lemma's, and of those the ones with the longest ending.
/// So `forum` is `for-um`, and `agrorum` is `agr-orum`. A stem's start may be spelt in several ways.
pub(super) fn best_cuts<'a>(cuts: impl IntoIterator<Item = Cut<'a>>, stem: &str) -> Vec<Cut<'a>> {
    let fit = |cut: &Cut| (shared_end(cut.stem, stem), usize::MAX - cut.stem.len());
    let mut cuts = Vec::from_iter(cuts);
    let best = cuts.iter().map(fit).max();
    cuts.retain(|cut| Some(fit(cut)) == best);
    cuts
}

/// How many bytes two words end alike with.
pub(super) fn shared_end(a: &str, b: &str) -> usize {
    a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count()
}

/// A lemma without the first of these endings that it has.
pub(super) fn stem_of<'a>(lemma: &'a str, endings: &[&str]) -> &'a str {
    endings.iter().find_map(|ending| lemma.strip_suffix(ending)).unwrap_or(lemma)
}

pub(super) fn ends_in(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

/// The singular cases of a lemma that is its own form, in a gender.
pub(super) fn citation_cases(gender: Values) -> impl Iterator<Item = Values> {
    let count = if gender.has(Values::NEUTER) { 3 } else { 2 };
    CASES.into_iter().take(count).map(move |case| case | Values::SINGULAR | gender)
}
