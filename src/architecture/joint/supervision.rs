//! Chooses a model's bundles of features, and says which of them are right for a training word.
//!
//! A word of the main corpus has its own bundle. Other corpora have other conventions, so a word of
//! theirs only says which bundles are nearest to its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;

use super::morphology::{Atoms, Borrowed, INFLECTIONAL, Lists, Morphology, atoms_of};
use crate::corpus::{LabelledWord, Task, TrainingData, Upos, features};
use crate::text::fold;

/// The time of a training step grows with the bundles. No Latin corpus has so many.
const MAX_BUNDLES: usize = 4096;
/// The most bundles that count as right for one word.
pub const NEAREST: usize = 16;
/// Bundles that differ from a word's in more atoms teach nothing of it.
const MAX_DISTANCE: u32 = 2;
/// In a borrowed corpus, a tag and a bundle that meet more rarely than once in so many words may be a
/// slip of the annotation. Only a word whose paradigm calls for that bundle gets it.
const SLIP_WORDS: usize = 300_000;
/// Where no other word decides a gender, the masculine is the likeliest, as in `omnes` and `hostis`.
/// The other genders then count for this many nats less.
const UNLESS_MASCULINE: f32 = 0.2;

/// What one word teaches of features.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Lesson {
    /// The bundles that are right, each with what to add to its log-probability. There are none if
    /// the word says nothing of them.
    pub(super) right: Vec<(u16, f32)>,
    /// The bundle under which the lexicon counts the word.
    pub(super) counted: Option<u16>,
}

impl Lesson {
    pub(super) fn is_empty(&self) -> bool {
        self.right.is_empty()
    }
}

/// What training needs to find [`Lesson`]s. No file holds it.
#[derive(Clone, Debug, Default)]
pub(super) struct Supervision {
    /// The lesson for each FEATS column of the main corpus.
    of_main_corpus: HashMap<String, Lesson>,
    /// For each lemma of a borrowed corpus, the atoms that describe other lemmas and never this one.
    alien_atoms: HashMap<String, Atoms>,
    /// For each tag, the bundles that a word of another corpus may be nearest to.
    comparable: Vec<Vec<u16>>,
}

/// How often each tag has each FEATS column in one corpus.
type Counts<'a> = HashMap<(Upos, &'a str), usize>;

impl Supervision {
    /// Takes the bundles of the task's own data, or else of the corpus with most features. None if no
    /// word has any. The morphology has no counts yet.
    pub(super) fn new(data: &TrainingData) -> Option<(Self, Morphology)> {
        let mut counts = vec![Counts::default(); 1 + data.corpora.len()];
        for (corpus, sentence) in data.by_corpus() {
            for word in sentence {
                if let Some(bundle) = word.labels.get(Task::Feats) {
                    *counts[corpus].entry((word.upos(), bundle)).or_default() += 1;
                }
            }
        }
        let words = |corpus: &usize| counts[*corpus].values().sum::<usize>();
        let has_features = |word: &LabelledWord| word.labels.get(Task::Feats).is_some();
        let is_scored = data.validation.iter().flatten().any(has_features);
        let main_corpus = if is_scored { 0 } else { (0..counts.len()).max_by_key(words)? };
        if counts[main_corpus].is_empty() {
            return None;
        }
        let morphology = inventory(&counts, main_corpus);

        let indices =
            HashMap::from_iter(morphology.bundles.iter().map(|(text, _)| &**text).zip(0..));
        let lesson = |&(_, column): &(Upos, &str)| {
            let readings = readings(column, main_corpus);
            let is_masculine = |reading: &str| features::value(reading, "Gender") == Some("Masc");
            let may_be_masculine = readings.iter().any(|reading| is_masculine(reading));
            let right = readings.iter().filter_map(|reading| {
                let is_less_likely = may_be_masculine && !is_masculine(reading);
                Some((*indices.get(&**reading)?, -UNLESS_MASCULINE * f32::from(is_less_likely)))
            });
            let counted = if let [only] = &readings[..] { only } else { column };
            (
                column.to_owned(),
                Lesson { right: right.collect(), counted: indices.get(counted).copied() },
            )
        };
        let supervision = Self {
            of_main_corpus: counts[main_corpus].keys().map(lesson).collect(),
            alien_atoms: alien_atoms(data, &morphology),
            comparable: Upos::ALL.map(|tag| comparable(&morphology, tag)).into(),
        };
        Some((supervision, morphology))
    }

    /// What a word of a corpus teaches.
    pub(super) fn lesson(
        &self,
        morphology: &Morphology,
        corpus: usize,
        word: &LabelledWord,
    ) -> Lesson {
        let Some(column) = word.labels.get(Task::Feats) else { return Lesson::default() };
        let own = self.of_main_corpus.get(column).filter(|_| corpus == morphology.main_corpus);
        if let Some(lesson) = own {
            return lesson.clone();
        }
        let atoms = morphology.bits(column);
        let alien = self.alien_atoms.get(&fold(word.lemma())).copied().unwrap_or(0);
        let distance = |bundle: &u16| {
            let other = morphology.bits_of(*bundle);
            ((other ^ atoms) & morphology.in_use[corpus] | other & alien).count_ones()
        };
        let possible = self.comparable[word.upos() as usize].iter().copied();
        let least = possible.clone().map(|bundle| distance(&bundle)).fold(MAX_DISTANCE, u32::min);
        let nearest = possible.filter(|bundle| distance(bundle) == least).take(NEAREST);
        let right = Vec::from_iter(nearest.map(|bundle| (bundle, 0.0)));
        Lesson { counted: if let [(only, _)] = right[..] { Some(only) } else { None }, right }
    }
}

/// The bundles and the atoms of the main corpus.
fn inventory(counts: &[Counts], main_corpus: usize) -> Morphology {
    let is_borrowed = main_corpus > 0;
    let mut of_readings = BTreeMap::<(Upos, String), usize>::new();
    let mut left_open = Vec::new();
    for (&(tag, column), &count) in &counts[main_corpus] {
        let readings = readings(column, main_corpus);
        left_open.extend((readings.len() > 1).then_some((column, count)));
        for reading in readings {
            *of_readings.entry((tag, reading)).or_default() += count;
        }
    }
    let all_readings = of_readings.iter().map(|((_, reading), &count)| (&**reading, count));
    let scored = commonest(all_readings, MAX_BUNDLES);
    let atoms = scored.iter().flat_map(|bundle| atoms_of(bundle)).map(|atom| (atom, 1));
    let atoms = BTreeSet::from_iter(commonest(atoms, Atoms::BITS as usize));

    let words = counts[main_corpus].values().sum::<usize>();
    let goes_with = |tag, bundle: &str| {
        let count = of_readings.get(&(tag, bundle.to_owned()));
        count.is_some_and(|count| !is_borrowed || count * SLIP_WORDS >= words)
    };
    let of_tag = |tag| {
        // Where `sum` is a VERB in one set of conventions, it is AUX in another.
        let is_possible =
            |bundle| goes_with(tag, bundle) || (tag == Upos::Verb && goes_with(Upos::Aux, bundle));
        let possible = (0..).zip(&scored).filter(|(_, bundle)| is_possible(bundle));
        Vec::from_iter(possible.map(|(index, _)| index))
    };
    let mut morphology = Morphology {
        main_corpus,
        atoms: atoms.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        bundles: Vec::new(),
        by_tag: Upos::ALL.map(of_tag).into(),
        in_use: Vec::new(),
        of_pairs: Lists::default(),
        of_lemmas: Lists::default(),
        borrowed: is_borrowed.then(|| Borrowed { scored: scored.len(), ..Borrowed::default() }),
    };
    let bundles = scored.into_iter().chain(commonest(left_open.into_iter(), MAX_BUNDLES));
    morphology.bundles = bundles.map(|text| (text.to_owned(), morphology.bits(text))).collect();
    let in_use = counts.iter().map(|counts| {
        let all = counts.keys().flat_map(|(_, column)| atoms_of(column));
        let names = BTreeSet::from_iter(all.map(|(name, _)| name));
        morphology.bits_named(|name| names.contains(name))
    });
    morphology.in_use = in_use.collect();
    morphology
}

/// The bundles that a FEATS column of the main corpus stands for. A task's own gold is taken as it is.
/// In a borrowed corpus, a column with several cases or genders stands for one bundle with each.
fn readings(column: &str, main_corpus: usize) -> Vec<String> {
    if main_corpus == 0 {
        return vec![column.to_owned()];
    }
    let with_one_case = with_each_value(column, "Case");
    let readings = with_one_case.iter().flat_map(|column| with_each_value(column, "Gender"));
    let with_one_declension = |reading: String| match features::value(&reading, "Gender") {
        // LASLA gives `bonis` two declensions, of which the feminine follows the first.
        Some("Fem") => reading.replace("IndEurA,IndEurO", "IndEurA"),
        Some(_) => reading.replace("IndEurA,IndEurO", "IndEurO"),
        None => reading,
    };
    readings.map(with_one_declension).collect()
}

/// A FEATS column once for each value of one feature, or as it is if it lacks that feature.
fn with_each_value(column: &str, name: &str) -> Vec<String> {
    let Some(values) = features::value(column, name) else { return vec![column.to_owned()] };
    let with_value =
        |value| column.replace(&format!("{name}={values}"), &format!("{name}={value}"));
    values.split(',').map(with_value).collect()
}

/// The bundles that a word with this tag is compared with. Corpora disagree on which words are
/// pronouns, determiners and numerals, so borrowed features ignore that difference.
fn comparable(morphology: &Morphology, tag: Upos) -> Vec<u16> {
    const PRONOMINAL: [Upos; 3] = [Upos::Pron, Upos::Det, Upos::Num];
    let is_merged = morphology.borrowed.is_some() && PRONOMINAL.contains(&tag);
    let tags = if is_merged { &PRONOMINAL[..] } else { &[tag] };
    let bundles = tags.iter().flat_map(|&tag| morphology.of_tag(tag)).copied();
    BTreeSet::from_iter(bundles).into_iter().collect()
}

fn alien_atoms(data: &TrainingData, morphology: &Morphology) -> HashMap<String, Atoms> {
    let is_borrowed = |corpus| corpus == morphology.main_corpus && morphology.borrowed.is_some();
    let words = data.by_corpus().filter(|&(corpus, _)| is_borrowed(corpus)).flat_map(|(_, it)| it);
    let distinct = words.map(|word| (word.lemma(), word.labels.column(Task::Feats)));
    let lexical = morphology.bits_named(|name| !INFLECTIONAL.contains(&name));
    let mut alien = HashMap::default();
    for (lemma, column) in foldhash::HashSet::from_iter(distinct) {
        *alien.entry(fold(lemma)).or_insert(lexical) &= !morphology.bits(column);
    }
    alien
}

/// The items with the highest sums, in that order.
fn commonest<T: Ord>(counts: impl Iterator<Item = (T, usize)>, most: usize) -> Vec<T> {
    let mut sums = BTreeMap::<T, usize>::new();
    counts.for_each(|(item, count)| *sums.entry(item).or_default() += count);
    let mut ranked = Vec::from_iter(sums);
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked.into_iter().take(most).map(|(item, _)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noun(features: &str) -> LabelledWord {
        let mut word = LabelledWord::new("form", "lemma", Upos::Noun);
        word.labels.set(Task::Feats, Some(features));
        word
    }

    fn right_bundles(data: &TrainingData, corpus: usize, word: &LabelledWord) -> Vec<String> {
        let (supervision, morphology) = Supervision::new(data).unwrap();
        let right = supervision.lesson(&morphology, corpus, word).right;
        right.into_iter().map(|(bundle, _)| morphology.text(bundle).to_owned()).collect()
    }

    #[test]
    fn a_corpus_teaches_only_the_features_that_it_uses() {
        let main_corpus = ["Case=Nom|InflClass=A", "Case=Nom|InflClass=O", "Case=Gen|InflClass=O"];
        let data = &TrainingData {
            train: vec![main_corpus.map(noun).into(), vec![noun("Case=Nom|Gender=Fem")]],
            validation: vec![vec![noun("_")]],
            corpora: vec![1],
            ..TrainingData::default()
        };
        assert_eq!(right_bundles(data, 0, &noun(main_corpus[1])), [main_corpus[1]]);
        assert_eq!(right_bundles(data, 1, &noun("Case=Nom|Gender=Fem")), main_corpus[..2]);
        assert!(right_bundles(data, 0, &LabelledWord::new("a", "a", Upos::Noun)).is_empty());
    }

    #[test]
    fn a_set_of_genders_is_a_bundle_only_if_the_tasks_own_gold_has_it() {
        let word = noun("Gender=Fem,Masc|InflClass=IndEurA,IndEurO");
        let mut data = TrainingData { train: vec![vec![word.clone()]], ..TrainingData::default() };
        assert_eq!(right_bundles(&data, 0, &word), [word.labels.column(Task::Feats)]);
        data.corpora = vec![0];
        assert_eq!(
            right_bundles(&data, 1, &word),
            ["Gender=Fem|InflClass=IndEurA", "Gender=Masc|InflClass=IndEurO"]
        );
    }

    #[test]
    fn either_of_two_open_cases_is_right_in_a_borrowed_corpus() {
        let word = noun("Case=Acc,Nom|Gender=Neut");
        let train = vec![vec![word.clone()]];
        let data = TrainingData { train, corpora: vec![0], ..TrainingData::default() };
        assert_eq!(
            right_bundles(&data, 1, &word),
            ["Case=Acc|Gender=Neut", "Case=Nom|Gender=Neut"]
        );
    }
}
