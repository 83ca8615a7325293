//! The bundles of borrowed features that a form can have with a lemma and a tag.
//!
//! They are those that the main corpus has for that form and lemma, and those that the
//! [paradigms](crate::text::paradigms) give it. The paradigms need the lemma's declension or conjugation
//! and a noun's gender, which come from the main corpus, or else from the lemma list.

use foldhash::HashMap;

use super::lemma_list::listed_values;
use super::morphology::{Atoms, Borrowed, INFLECTIONAL, Morphology, indices};
use super::word_counts::WordCounts;
use crate::corpus::{Labels, Upos};
use crate::text::Enclitic;
use crate::text::paradigms::{Values, adjective_analyses, noun_analyses, verb_analyses};

/// A lemma has a declension, a gender or a type of pronoun if this share of its uses do. Less is taken
/// for a slip of the annotation.
const MIN_SHARE_OF_LEMMA: f32 = 0.04;
/// A bundle that a form's paradigm lacks is taken for an irregular form, and not for a slip, if it has
/// this share of the form's uses.
const MIN_SHARE_OF_FORM: f32 = 0.2;
/// A smaller share is enough for a bundle that is frequent, as the genitive plural `deum` is.
const MIN_SHARE_IF_FREQUENT: f32 = 0.01;
const FREQUENT: u32 = 4;

/// A bundle that a word may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bundle {
    pub(super) atoms: Atoms,
    /// Its row in the network's table. It has none if no training word had it.
    pub(super) row: Option<u16>,
}

/// A bundle that a form can have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Possible {
    pub(super) bundle: Bundle,
    /// Whether it is a noun's irregular analysis beside regular ones, as the genitive plural `uirum` is.
    pub(super) is_irregular: bool,
}

/// Tags that inflect alike. Conventions disagree within these classes, as on `is` and `unus`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordClass {
    Noun,
    Adjective,
    Verb,
    Uninflected,
}

impl WordClass {
    fn of(tag: Upos) -> Self {
        match tag {
            Upos::Noun | Upos::Propn => Self::Noun,
            Upos::Adj | Upos::Det | Upos::Pron | Upos::Num => Self::Adjective,
            Upos::Verb | Upos::Aux => Self::Verb,
            _ => Self::Uninflected,
        }
    }
}

/// Tables that follow from a lexicon's morphology.
#[derive(Clone, Debug)]
pub(super) struct Inflector {
    rows: HashMap<Atoms, u16>,
    /// The atom for each of [`Values::ALL`]. None if the main corpus writes its features otherwise
    /// than the paradigms do, which then stay unused.
    atoms_of_values: Option<Vec<Atoms>>,
    /// For each tag, the atoms that a word with it may show.
    of_tags: [Atoms; Upos::ALL.len()],
    inflectional: Atoms,
    /// The atoms that hold for all forms of a lemma, such as `PronType=Dem`.
    lexical: Atoms,
    cases: Atoms,
    genders: Atoms,
    /// The atoms of any word that declines, and those of any verb.
    declining: Atoms,
    verbal: Atoms,
}

/// A form with one of its candidate lemmas and a tag. The form and the lemma are folded.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) form: &'a str,
    pub(super) lemma: &'a str,
    pub(super) tag: Upos,
    /// The lemma's classes in the lemma list.
    pub(super) classes: u64,
    /// The lemma's index in the lexicon.
    pub(super) lemma_index: Option<u32>,
    /// The indices of its pairs with the form and with the form's host.
    pub(super) pairs: [Option<u32>; 2],
}

/// A [`Cell`], and all that its bundles follow from.
struct Word<'a> {
    inflector: &'a Inflector,
    word_counts: &'a WordCounts,
    morphology: &'a Morphology,
    cell: Cell<'a>,
    class: WordClass,
    /// The count of each bundle that the main corpus has for the lemma in this class.
    uses: Vec<(u16, u32)>,
}

impl Inflector {
    pub(super) fn new(morphology: &Morphology) -> Self {
        let named = |names: &[&str]| morphology.bits_named(|name| names.contains(&name));
        let atom =
            |&(_, item): &(Values, &str)| Some(morphology.bits(item)).filter(|&bit| bit != 0);
        let of_tag = |tag| {
            // The main corpus has no singular NUM, since its `unus` is a DET.
            let of_class = match WordClass::of(tag) {
                WordClass::Noun | WordClass::Adjective => named(&["Case", "Gender", "Number"]),
                WordClass::Verb => named(&INFLECTIONAL) & !named(&["Degree"]),
                WordClass::Uninflected => 0,
            };
            morphology.of_tag(tag).iter().fold(of_class, |all, &it| all | morphology.bits_of(it))
        };
        let of_single_forms = named(&["Abbr", "InflClass", "InflClass[nominal]", "Variant"]);
        Self {
            rows: (0..morphology.scored() as u16)
                .map(|row| (morphology.bits_of(row), row))
                .collect(),
            atoms_of_values: Values::ALL.iter().map(atom).collect(),
            of_tags: Upos::ALL.map(of_tag),
            inflectional: named(&INFLECTIONAL),
            lexical: !(named(&INFLECTIONAL) | of_single_forms),
            cases: named(&["Case"]),
            genders: named(&["Gender"]),
            declining: named(&["Case", "InflClass"]),
            verbal: named(&["VerbForm"]),
        }
    }

    /// The bundles that a folded form can have. There are none if neither the corpus nor the paradigms
    /// know anything of it.
    pub(super) fn bundles(
        &self,
        morphology: &Morphology,
        word_counts: &WordCounts,
        cell: Cell,
    ) -> Vec<Possible> {
        let Some(Borrowed { of_lemmas, .. }) = &morphology.borrowed else { return Vec::new() };
        let tag = cell.tag;
        let class = WordClass::of(tag);
        let all_uses = of_lemmas.get(cell.lemma_index).iter();
        // The features of `ut` and `cum` depend on their very tag.
        let needs_tag = class == WordClass::Uninflected && all_uses.clone().any(|it| it.0 == tag);
        let uses = all_uses
            .filter(|it| if needs_tag { it.0 == tag } else { WordClass::of(it.0) == class });
        let uses = uses.map(|&(_, bundle, count)| (bundle, count)).collect();
        let word = Word { inflector: self, word_counts, morphology, cell, class, uses };
        word.bundles()
    }

    /// A bundle without what UD does not allow with a tag: `unus` as a NUM has no `PronType`.
    pub(super) fn for_tag(&self, bundle: Bundle, tag: Upos) -> Bundle {
        match bundle.atoms & self.of_tags[tag as usize] {
            atoms if atoms == bundle.atoms => bundle,
            atoms => Bundle { atoms, row: self.rows.get(&atoms).copied() },
        }
    }

    /// Whether the paradigms apply to the main corpus's features.
    pub(super) fn has_paradigms(&self) -> bool {
        self.atoms_of_values.is_some()
    }

    fn atoms(&self, values: Values) -> Atoms {
        let Some(atoms) = &self.atoms_of_values else { return 0 };
        values.positions().fold(0, |all, position| all | atoms[position])
    }
}

impl Word<'_> {
    fn bundles(&self) -> Vec<Possible> {
        let inflection = |atoms: Atoms| atoms & self.inflector.inflectional;
        let known = self.known_of_lemma();
        let regular =
            Vec::from_iter(self.analyses(known).into_iter().map(|it| self.inflector.atoms(it)));
        let attested = self.attested(regular.is_empty());
        let total = attested.iter().map(|&(_, count)| count).sum::<u32>() as f32;
        let is_regular =
            |&atoms: &Atoms| regular.iter().any(|&it| inflection(it) == inflection(atoms));
        let mut bundles = Vec::new();
        for (atoms, count) in attested {
            let is_irregular = self.is_irregular(count, total, regular.is_empty());
            let readings = self.with_one_case(atoms).flat_map(|it| self.with_one_gender(it, known));
            bundles.extend(readings.filter(|it| is_irregular || is_regular(it)));
        }
        // Where both have an inflection, the corpus knows more of the rest, such as a Greek ending.
        let covered = Vec::from_iter(
            bundles
                .iter()
                .map(|&atoms| atoms & (self.inflector.inflectional | self.inflector.lexical)),
        );
        for frame in self.lexical_frames() {
            let is_new = |atoms: &&Atoms| !covered.contains(&(inflection(**atoms) | frame));
            bundles.extend(regular.iter().filter(is_new).map(|atoms| atoms | frame));
        }
        bundles.sort_unstable();
        bundles.dedup();
        let may_be_irregular = self.class == WordClass::Noun && !regular.is_empty();
        let possible = |atoms| Possible {
            bundle: Bundle { atoms, row: self.inflector.rows.get(&atoms).copied() },
            is_irregular: may_be_irregular && !is_regular(&atoms),
        };
        bundles.into_iter().map(possible).collect()
    }

    /// Whether a bundle that the paradigm lacks has enough of a form's uses to be no slip.
    fn is_irregular(&self, count: u32, total: f32, has_no_paradigm: bool) -> bool {
        let share = count as f32 / total;
        match self.class {
            _ if has_no_paradigm => share >= MIN_SHARE_IF_FREQUENT,
            // The conjugations have few exceptions, so a single use proves nothing.
            WordClass::Verb => count > 1 && share >= MIN_SHARE_OF_FORM,
            _ => {
                share >= MIN_SHARE_OF_FORM || (count >= FREQUENT && share >= MIN_SHARE_IF_FREQUENT)
            }
        }
    }

    /// The count of each bundle with the form or its host. If the lemma is of another class in the main
    /// corpus, as `nihil` may be a noun or a pronoun, that class serves as a `last_resort`.
    fn attested(&self, last_resort: bool) -> Vec<(Atoms, u32)> {
        let counts = self.cell.pairs.into_iter().flat_map(|pair| self.morphology.counts(pair));
        let is_of_class = |bundle: u16| {
            if !self.uses.is_empty() || !last_resort {
                return self.uses.iter().any(|&(other, _)| other == bundle);
            }
            let has = |atoms| self.morphology.bits_of(bundle) & atoms != 0;
            match self.class {
                WordClass::Verb => has(self.inflector.verbal),
                WordClass::Uninflected => !has(self.inflector.declining | self.inflector.verbal),
                _ => has(self.inflector.declining) && !has(self.inflector.verbal),
            }
        };
        let counts = counts.filter(|&&(bundle, _)| is_of_class(bundle));
        counts.map(|&(bundle, count)| (self.morphology.bits_of(bundle), count)).collect()
    }

    /// A bundle once for each of its cases. That of `nihil` has two.
    fn with_one_case(&self, atoms: Atoms) -> impl Iterator<Item = Atoms> {
        let given = atoms & self.inflector.cases;
        let with_case = move |bit: usize| atoms & !given | 1 << bit;
        indices(given).map(with_case).chain((given == 0).then_some(atoms))
    }

    /// A bundle once for each of its genders that the lemma can have.
    fn with_one_gender(&self, atoms: Atoms, known: Values) -> impl Iterator<Item = Atoms> {
        let inflector = self.inflector;
        let given = atoms & inflector.genders;
        let of_lemma = given & inflector.atoms(known & Values::GENDERS);
        let genders = if of_lemma == 0 { given } else { of_lemma };
        let with_gender = move |gender: Atoms| {
            // LASLA gives `bonis` two declensions, of which the feminine follows the first.
            let is_feminine = gender == inflector.atoms(Values::FEMININE);
            let pairs = [
                [Values::FIRST, Values::SECOND],
                [Values::DECLINED_AS_FIRST, Values::DECLINED_AS_SECOND],
            ];
            let pairs = pairs.into_iter().map(|pair| pair.map(|class| inflector.atoms(class)));
            let both = pairs.filter(|[first, second]| atoms & first != 0 && atoms & second != 0);
            let other_class =
                both.map(|[first, second]| if is_feminine { second } else { first }).sum::<Atoms>();
            atoms & !given & !other_class | gender
        };
        indices(genders).map(move |bit| with_gender(1 << bit)).chain((given == 0).then_some(atoms))
    }

    /// The analyses that the paradigms give a form, or else its host.
    fn analyses(&self, known: Values) -> Vec<Values> {
        if !self.inflector.has_paradigms() || self.class == WordClass::Uninflected {
            return Vec::new();
        }
        let Cell { form, lemma, tag, .. } = self.cell;
        let is_word = |word: &str| self.word_counts.get(word).frequency > 0.0;
        let of = |form: &str| match self.class {
            WordClass::Noun => noun_analyses(form, lemma, known),
            WordClass::Verb => verb_analyses(form, lemma, known, &is_word),
            _ => adjective_analyses(form, lemma, known),
        };
        let Some(start) = form.strip_suffix('e') else { return of(form) };
        let host = Enclitic::on(form, &Labels::new(lemma, tag)).map(|(host, _)| host);
        // A medieval `-e` may stand for `-ae`.
        let with_ae = [start, "ae"].concat();
        let mut readings = host.into_iter().chain([form, &with_ae]).map(of);
        readings.find(|analyses| !analyses.is_empty()).unwrap_or_default()
    }

    /// The lemma's declensions or conjugations, and a noun's genders and locative.
    fn known_of_lemma(&self) -> Values {
        let listed = listed_values(self.cell.classes, self.cell.tag);
        let classes = self.usual(Values::DECLENSIONS | Values::CONJUGATIONS, |_| true);
        let classes = classes.or_else(|| listed.without(Values::GENDERS));
        if self.class != WordClass::Noun {
            return classes;
        }
        let is_open = |atoms: Atoms| (atoms & self.inflector.genders).count_ones() > 1;
        let decided = self.usual(Values::GENDERS, |atoms| !is_open(atoms));
        // Of the genders that the corpus leaves open, the lemma list may rule some out.
        let open = self.usual(Values::GENDERS, is_open);
        let genders = decided | (open & listed).or_else(|| open);
        let locative = self.inflector.atoms(Values::LOCATIVE);
        let has_locative = match self.uses.is_empty() {
            true => self.cell.tag == Upos::Propn,
            false => self.uses.iter().any(|&(it, _)| self.morphology.bits_of(it) & locative != 0),
        };
        let locative = if has_locative { Values::LOCATIVE } else { Values::NONE };
        classes | genders.or_else(|| listed & Values::GENDERS) | locative
    }

    /// Those of some values that the lemma has often enough, in bundles that pass a test.
    fn usual(&self, values: Values, counts: impl Fn(Atoms) -> bool) -> Values {
        let uses =
            || self.uses.iter().map(|&(bundle, count)| (self.morphology.bits_of(bundle), count));
        let present = uses().fold(0, |all, (atoms, _)| all | atoms);
        let is_usual = |value: &Values| {
            let atom = self.inflector.atoms(*value) & present;
            let having = uses().filter(|&(atoms, _)| atoms & atom != 0 && counts(atoms));
            atom != 0 && self.is_enough(having.map(|(_, count)| count).sum())
        };
        values.each().filter(is_usual).collect()
    }

    /// The sets of lexical atoms that the lemma has, such as those of a relative and of an interrogative.
    fn lexical_frames(&self) -> Vec<Atoms> {
        let mut frames = Vec::<(Atoms, u32)>::new();
        for &(bundle, count) in &self.uses {
            let frame = self.morphology.bits_of(bundle) & self.inflector.lexical;
            match frames.iter_mut().find(|(other, _)| *other == frame) {
                Some((_, sum)) => *sum += count,
                None => frames.push((frame, count)),
            }
        }
        frames.retain(|&(_, count)| self.is_enough(count));
        if frames.is_empty() {
            vec![0]
        } else {
            frames.into_iter().map(|(frame, _)| frame).collect()
        }
    }

    fn is_enough(&self, count: u32) -> bool {
        let total = self.uses.iter().map(|&(_, count)| count).sum::<u32>();
        count as f32 >= MIN_SHARE_OF_LEMMA * total as f32
    }
}
