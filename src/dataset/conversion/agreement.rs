//! Finds a word's gender in context. LASLA gives a form every gender that it could have, so `omnem` is
//! `Gender=Fem,Masc` even beside `Galliam`. A nearby word that agrees with it usually decides.

use crate::corpus::{LabelledWord, Task, Upos, features};

/// In the order in which UD lists the values of a feature.
const GENDERS: [&str; 3] = ["Fem", "Masc", "Neut"];

/// How many words from its noun an adjective or a participle is looked for. Verse parts them widely.
const ADJECTIVE_REACH: usize = 6;
/// The same for a pronoun, a determiner or a numeral. These often stand alone, so that a noun further
/// off would agree with them only by chance.
const PRONOUN_REACH: usize = 3;

/// What a word with a gender must share with those that it agrees with.
#[derive(Clone, Copy)]
struct Nominal<'a> {
    tag: Upos,
    is_relative: bool,
    case: &'a str,
    number: &'a str,
    /// A bit for each of the [`GENDERS`] that it may have.
    genders: u8,
}

impl<'a> Nominal<'a> {
    fn of(word: &'a LabelledWord) -> Option<Self> {
        let all = word.labels.get(Task::Feats)?;
        let genders = features::value(all, "Gender")?.split(',');
        let bit = |gender| GENDERS.iter().position(|&known| known == gender).map(|at| 1 << at);
        Some(Self {
            tag: word.upos(),
            is_relative: features::value(all, "PronType") == Some("Rel"),
            case: features::value(all, "Case")?,
            number: features::value(all, "Number")?,
            genders: genders.map(bit).sum::<Option<u8>>()?,
        })
    }

    fn is_noun(self) -> bool {
        matches!(self.tag, Upos::Noun | Upos::Propn)
    }

    fn is_open(self) -> bool {
        self.genders.count_ones() > 1
    }

    fn may_refer_to(self, other: Self) -> bool {
        self.number == other.number && self.genders & other.genders != 0
    }

    fn may_agree_with(self, other: Self) -> bool {
        self.case == other.case && self.may_refer_to(other)
    }
}

/// Narrows each set of genders to those that agreement allows. A word with no partner keeps its set.
pub(super) fn narrow_genders(sentence: &mut [LabelledWord]) {
    let given = Vec::from_iter(sentence.iter().map(Nominal::of));
    let mut words = given.clone();
    // Nouns come first, so that `hostis` passes on to `omnis` what it learns from `noster`.
    for wants_nouns in [true, false] {
        for at in 0..words.len() {
            let is_due = |word: &Nominal| word.is_open() && word.is_noun() == wants_nouns;
            let Some(word) = words[at].filter(is_due) else { continue };
            let partners = match wants_nouns {
                true => genders_of_modifier(&words, at, word),
                false => genders_of_noun(&words, at, word),
            };
            let genders = partners.map_or(word.genders, |genders| genders & word.genders);
            words[at] = Some(Nominal { genders, ..word });
        }
    }
    let change = |(before, after): (Option<Nominal>, Option<Nominal>)| {
        Some(after?.genders).filter(|&genders| before.is_some_and(|it| it.genders != genders))
    };
    let changes = Vec::from_iter(given.into_iter().zip(words).map(change));
    for (word, genders) in sentence.iter_mut().zip(changes) {
        let Some(genders) = genders else { continue };
        let names = (0..GENDERS.len()).filter(|at| genders >> at & 1 == 1).map(|at| GENDERS[at]);
        let item = format!("Gender={}", Vec::from_iter(names).join(","));
        let others = features::items(word.labels.column(Task::Feats));
        let others = others.filter(|other| features::split(other).0 != "Gender");
        let narrowed = features::joined(others.chain([&*item]));
        word.labels.set(Task::Feats, Some(&narrowed));
    }
}

/// The gender of the nearest modifier that agrees with a noun, and with no other noun around it.
fn genders_of_modifier(words: &[Option<Nominal>], at: usize, noun: Nominal) -> Option<u8> {
    let fits_another_noun = |modifier: Nominal| {
        let others = (1..=ADJECTIVE_REACH).flat_map(|distance| neighbours(words, at, distance));
        others.filter(|other| other.is_noun()).any(|other| other.may_agree_with(modifier))
    };
    nearest_genders(words, at, PRONOUN_REACH, |other| {
        let is_modifier = !other.is_noun() && other.tag != Upos::Pron;
        is_modifier && other.may_agree_with(noun) && !fits_another_noun(other)
    })
}

/// The gender of a modifier's noun, or of a relative pronoun's antecedent.
fn genders_of_noun(words: &[Option<Nominal>], at: usize, word: Nominal) -> Option<u8> {
    if word.is_relative && word.tag == Upos::Pron {
        let is_antecedent = |other: Nominal| other.is_noun() && word.may_refer_to(other);
        let of_antecedent = nearest_genders(&words[..at], at, PRONOUN_REACH, is_antecedent);
        // In `qua re` the pronoun is itself a modifier.
        let is_its_noun = |other: Nominal| other.is_noun() && word.may_agree_with(other);
        return nearest_genders(words, at, 1, is_its_noun).or(of_antecedent);
    }
    let is_adjective = matches!(word.tag, Upos::Adj | Upos::Verb | Upos::Aux);
    let reach = if is_adjective { ADJECTIVE_REACH } else { PRONOUN_REACH };
    let of_noun =
        nearest_genders(words, at, reach, |other| other.is_noun() && word.may_agree_with(other));
    // In `haec omnia` and `ille dicens` another modifier stands for the noun.
    let is_decided = |other: Nominal| !other.is_open() && word.may_agree_with(other);
    of_noun.or_else(|| nearest_genders(words, at, 1, is_decided))
}

/// The genders of the nearest word that passes a test. If there are two, those of either.
fn nearest_genders(
    words: &[Option<Nominal>],
    at: usize,
    reach: usize,
    is_partner: impl Fn(Nominal) -> bool,
) -> Option<u8> {
    (1..=reach).find_map(|distance| {
        let partners = neighbours(words, at, distance).filter(|&other| is_partner(other));
        partners.map(|partner| partner.genders).reduce(|left, right| left | right)
    })
}

/// The words with a gender that stand so far before and after a position.
fn neighbours<'a>(
    words: &[Option<Nominal<'a>>],
    at: usize,
    distance: usize,
) -> impl Iterator<Item = Nominal<'a>> {
    let positions = [at.checked_sub(distance), Some(at + distance)];
    positions.into_iter().filter_map(|position| *words.get(position?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes words as `TAG/Case/Genders`, all singular, and gives their genders.
    fn genders(words: &str) -> String {
        let word = |word: &str| {
            let [tag, case, genders] = Vec::from_iter(word.split('/'))[..] else { panic!() };
            let kind = if tag == "PRON" { "|PronType=Rel" } else { "" };
            let all = format!("Case={case}|Gender={genders}|Number=Sing{kind}");
            let mut word = LabelledWord::new("form", "lemma", Upos::from_name(tag).unwrap());
            word.labels.set(Task::Feats, Some(&all));
            word
        };
        let mut sentence = Vec::from_iter(words.split(' ').map(word));
        narrow_genders(&mut sentence);
        let all = sentence.iter().map(|word| word.labels.column(Task::Feats));
        Vec::from_iter(all.flat_map(|all| features::value(all, "Gender"))).join(" ")
    }

    #[test]
    fn a_modifier_takes_the_gender_of_the_nearest_noun_in_its_case() {
        assert_eq!(genders("NOUN/Nom/Masc DET/Acc/Fem,Masc PROPN/Acc/Fem"), "Masc Fem Fem");
        assert_eq!(genders("ADJ/Nom/Fem,Masc NOUN/Gen/Fem"), "Fem,Masc Fem");
        assert_eq!(genders("NOUN/Acc/Masc ADJ/Acc/Fem,Masc NOUN/Acc/Fem"), "Masc Fem,Masc Fem");
    }

    #[test]
    fn a_noun_takes_the_gender_of_a_modifier_that_is_its_own() {
        assert_eq!(genders("DET/Nom/Fem,Masc ADJ/Nom/Masc NOUN/Nom/Fem,Masc"), "Masc Masc Masc");
        assert_eq!(genders("NOUN/Nom/Fem,Masc ADJ/Nom/Fem NOUN/Nom/Fem"), "Fem,Masc Fem Fem");
    }

    #[test]
    fn a_relative_pronoun_takes_the_gender_of_its_antecedent() {
        assert_eq!(genders("NOUN/Acc/Fem PRON/Gen/Fem,Masc,Neut NOUN/Nom/Masc"), "Fem Fem Masc");
    }
}
