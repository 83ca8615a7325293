//! What the joint model knows about words: counts of forms, lemmas and tags, rules, and vectors.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::heuristics::{Heuristics, InputKind};
use super::index::Index;
use super::inflection::Inflector;
use super::morphology::{BundleCounts, Morphology};
use super::rules::{Rules, host};
use super::supervision::{Lesson, Supervision};
use super::symbols::Symbols;
use super::token_rules::contradicted;
use super::{Ablation, CORPUS, JointLexicon, LEMMA_LIST, LemmaList, VECTORS, WordCounts};
use crate::architecture::network::Rows;
use crate::corpus::{Conventions, LabelledWord, Scheme, Task, TrainingData, Upos};
use crate::runtime::protocol::Folders;
use crate::storage::{FileError, Formats, read_binary};
use crate::text::{Kind, ROMAN_NUMERAL, fold, is_roman_numeral, usual_spelling};
use crate::vectors::{PackedVectors, Vectors};

/// The tasks that the network has layers for.
pub(super) const TASKS: &[Task] = &[Task::Lemma, Task::Pos, Task::Feats];
/// The network scores each candidate with each tag of [`Upos::ALL`].
pub const TAGS: usize = Upos::ALL.len();
/// How many endings make up a paradigm.
pub(super) const ENDINGS: usize = 96;
/// At this precision a vector's values compress to about half a byte.
const VECTOR_LEVELS: i8 = 15;

/// Counts by column. A column is a tag in the task's own data or, after those, in other corpora.
pub(super) type TagCounts = Vec<(u8, u32)>;

/// What a model learns from beside its annotated sentences.
#[derive(Debug)]
pub struct Resources {
    /// How often each word occurs in the raw text.
    pub word_counts: WordCounts,
    /// The vectors of those words.
    pub vectors: Vectors,
    /// A dictionary's lemmas.
    pub lemma_list: Option<LemmaList>,
}

impl Resources {
    /// Reads it from the folders of the steps that made it.
    pub fn load(inputs: &Folders) -> Result<Self, FileError> {
        let lemma_list = inputs.0.get(LEMMA_LIST).map(|folder| folder.join(LemmaList::FILE));
        Ok(Self {
            word_counts: read_binary(&inputs.get(CORPUS)?.join(WordCounts::FILE))?,
            vectors: Vectors::load(inputs.get(VECTORS)?)?,
            lemma_list: lemma_list.map(|path| read_binary(&path)).transpose()?,
        })
    }
}

/// All that a model knows of words. It holds counts and vectors, and no running text.
/// [`LexiconFile`](super::LexiconFile) stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lexicon {
    pub(super) format: Formats<4>,
    pub(super) guidelines: bool,
    pub(super) without: Ablation,
    /// How many corpora there are beside the task's own data.
    pub(super) corpora: usize,
    pub(super) rules: Rules,
    pub(super) symbols: Symbols,
    /// The commonest endings that follow a lemma's [`stem`], sorted.
    pub(super) endings: Vec<String>,
    /// Sorted.
    pub(super) lemmas: Vec<(String, TagCounts)>,
    #[serde(skip)]
    pub(super) index: OnceLock<Index>,
    /// Each form with the index of one of its lemmas, sorted.
    pub(super) pairs: Vec<(String, u32, TagCounts)>,
    /// The lemmas that the task spells otherwise than [`usual_spelling`] would.
    spellings: BTreeMap<String, Vec<(Upos, String)>>,
    pub(super) word_counts: WordCounts,
    pub(super) vectors: PackedVectors,
    pub(super) lemma_list: Option<LemmaList>,
    #[serde(skip)]
    pub(super) extension: Extension,
    /// The kinds of token whose rule does not hold for its task. Format 3 added them.
    #[serde(skip)]
    pub(super) unruled: Vec<Kind>,
    /// Only a lexicon that has just been learnt has it, since only training needs it.
    #[serde(skip)]
    supervision: Option<Supervision>,
    #[serde(skip)]
    inflector: OnceLock<Inflector>,
}

/// The fields that format 2 added. A lexicon of format 1 has their defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Extension {
    conventions: Conventions,
    input_kind: InputKind,
    pub(super) morphology: Option<Morphology>,
}

/// The counts of a form with a lemma.
#[derive(Default)]
struct PairCounts {
    columns: BTreeMap<u8, u32>,
    bundles: BundleCounts,
}

impl Lexicon {
    /// Where a model's folder keeps it.
    pub const FILE: &str = "lexicon.bin";

    /// Learns from the training part of the data alone.
    pub fn new(settings: &JointLexicon, data: &TrainingData, evidence: Resources) -> Self {
        let conventions = data.conventions;
        let (supervision, mut morphology) = Supervision::new(data).unzip();
        let mut counts = BTreeMap::<(String, String), PairCounts>::new();
        let mut own_words = Vec::new();
        let unruled = contradicted(settings, data);
        let is_shown = |word: &&LabelledWord| {
            by_rule(settings.guidelines, &unruled, &word.form, conventions.scheme).is_none()
        };
        for (corpus, sentence) in data.by_corpus() {
            for word in sentence.iter().filter(is_shown) {
                let pair = counts.entry((fold(&word.form), fold(word.lemma()))).or_default();
                *pair.columns.entry(column(corpus, word.upos())).or_default() += 1;
                if let Some((supervision, morphology)) =
                    supervision.as_ref().zip(morphology.as_ref())
                    && let Some(bundle) = supervision.lesson(morphology, corpus, word).counted
                {
                    *pair.bundles.all.entry(bundle).or_default() += 1;
                    if corpus == morphology.main_corpus {
                        *pair.bundles.main.entry((word.upos(), bundle)).or_default() += 1;
                    }
                }
                own_words.extend((corpus == 0).then_some(word));
            }
        }
        let mut lemmas = BTreeMap::<&str, BTreeMap<u8, u32>>::new();
        let mut totals = BTreeMap::new();
        for ((form, lemma), PairCounts { columns, .. }) in &counts {
            totals.insert((&**form, &**lemma), columns.values().sum());
            for (&column, count) in columns {
                *lemmas.entry(lemma).or_default().entry(column).or_default() += count;
            }
        }
        let lemmas: Vec<_> = lemmas
            .into_iter()
            .map(|(lemma, columns)| (lemma.to_owned(), Vec::from_iter(columns)))
            .collect();
        let pair = |((form, lemma), counts): (&(String, String), &PairCounts)| {
            let index = lemmas.partition_point(|(other, _)| other < lemma);
            (form.clone(), index as u32, Vec::from_iter(counts.columns.clone()))
        };
        let pairs = Vec::from_iter(counts.iter().map(pair));
        if let Some(morphology) = &mut morphology {
            let bundles = pairs.iter().zip(counts.values());
            let bundles = bundles.map(|((_, lemma, _), counts)| (*lemma, &counts.bundles));
            morphology.set_counts(&Vec::from_iter(bundles), lemmas.len());
        }
        let distinct = totals.keys().copied().collect();
        let input_kind = if settings.respell { InputKind::Edition } else { InputKind::Corpus };
        let is_extended = morphology.is_some() || settings.respell || !conventions.is_default();
        let lemma_list = evidence.lemma_list.filter(|_| settings.without != Ablation::LemmaList);
        let borrows_features = morphology.as_ref().is_some_and(|it| it.borrowed.is_some());
        let format = if borrows_features || lemma_list.is_some() {
            Formats::LAST
        } else if !unruled.is_empty() {
            Formats::THIRD
        } else if is_extended {
            Formats::SECOND
        } else {
            Formats::FIRST
        };
        Self {
            format,
            guidelines: settings.guidelines,
            without: settings.without,
            corpora: data.corpora.len(),
            rules: Rules::learn(&distinct),
            symbols: Symbols::learn(&totals),
            endings: common_endings(&distinct),
            pairs,
            lemmas,
            index: OnceLock::new(),
            spellings: unusual_spellings(&own_words, conventions),
            word_counts: evidence.word_counts.at_least(settings.min_count),
            vectors: evidence.vectors.packed(settings.vectors.get(), VECTOR_LEVELS),
            lemma_list,
            extension: Extension { conventions, input_kind, morphology },
            unruled,
            supervision,
            inflector: OnceLock::new(),
        }
    }

    /// The tasks that its model attempts.
    pub fn tasks(&self) -> &'static [Task] {
        if self.morphology().is_some() { TASKS } else { &Task::BASIC }
    }

    /// The folded forms of its annotated text, each once for each of its lemmas.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.pairs.iter().map(|(form, _, _)| form.as_str())
    }

    /// The conventions of the task that it learnt.
    pub fn conventions(&self) -> Conventions {
        self.extension.conventions
    }

    /// For each bundle of features, 1 for each of its atoms. None without features.
    pub fn memberships(&self) -> Option<Rows<f32>> {
        self.morphology().map(Morphology::memberships)
    }

    pub(super) fn morphology(&self) -> Option<&Morphology> {
        self.extension.morphology.as_ref()
    }

    pub(super) fn borrows_features(&self) -> bool {
        self.morphology().is_some_and(|morphology| morphology.borrowed.is_some())
    }

    /// Whether commas may mark a vocative. Borrowed features are learnt from text without punctuation,
    /// and a rule must keep the marks from the network.
    pub(super) fn heeds_commas(&self) -> bool {
        self.heuristics().heeds_clues
            && self.borrows_features()
            && self.by_rule(",", self.conventions().scheme).is_some()
    }

    /// None unless its features are borrowed.
    pub(super) fn inflector(&self) -> Option<&Inflector> {
        let morphology = self.morphology().filter(|_| self.borrows_features())?;
        Some(self.inflector.get_or_init(|| Inflector::new(morphology)))
    }

    /// What a word of a corpus teaches of features.
    pub(super) fn lesson(&self, corpus: usize, word: &LabelledWord) -> Lesson {
        let parts = self.supervision.as_ref().zip(self.morphology());
        parts
            .map(|(supervision, morphology)| supervision.lesson(morphology, corpus, word))
            .unwrap_or_default()
    }

    /// How many classes the lemma list can give a lemma.
    pub(super) fn lemma_classes(&self) -> usize {
        self.lemma_list.as_ref().map_or(0, LemmaList::classes)
    }

    pub(super) fn heuristics(&self) -> Heuristics {
        self.extension.input_kind.heuristics(self.format == Formats::LAST)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let lemmas = self.lemmas.iter().map(|(lemma, _)| lemma.as_str());
            Index::new(lemmas, self.forms())
        })
    }

    /// The position of the lemma with this [hash](super::index::hash).
    pub(super) fn find_lemma(&self, hash: u64) -> Option<u32> {
        self.index().lemma(hash)
    }

    /// How many pairs have a form that sorts before this one.
    pub(super) fn pairs_before(&self, form: &str) -> usize {
        let alike = self.index().forms_starting_like(form);
        alike.start + self.pairs[alike].partition_point(|(other, ..)| **other < *form)
    }

    /// How often a folded form occurs in the annotated text.
    pub(super) fn occurrences(&self, form: &str) -> u32 {
        let pairs = self.pairs[self.pairs_before(form)..].iter();
        let pairs = pairs.take_while(|(other, ..)| other == form);
        pairs.flat_map(|(.., counts)| counts).map(|(_, count)| count).sum()
    }

    /// The labels of a token that the network never sees.
    pub(super) fn by_rule<'a>(
        &self,
        form: &'a str,
        scheme: Scheme,
    ) -> Option<(Cow<'a, str>, Upos)> {
        by_rule(self.guidelines, &self.unruled, form, scheme)
    }

    /// The spelling of a form's folded lemma under the `wanted` conventions.
    pub(super) fn spell(&self, form: &str, lemma: &str, tag: Upos, wanted: Conventions) -> String {
        let own = self.conventions();
        let is_own_lemma =
            || own.scheme == Scheme::Ud && tag == Upos::Num && is_roman_numeral(lemma);
        if lemma == ROMAN_NUMERAL || is_own_lemma() {
            return wanted.roman_numeral(form);
        }
        let unusual = self.spellings.get(lemma).into_iter().flatten().find(|(of, _)| *of == tag);
        match unusual {
            Some((_, spelling)) if wanted == own => spelling.clone(),
            Some((_, spelling)) if wanted == (Conventions { v: wanted.v, ..own }) => {
                let has_capital = spelling.starts_with(char::is_uppercase);
                usual_spelling(lemma, Upos::Propn, Conventions { capitals: has_capital, ..wanted })
            }
            _ => usual_spelling(lemma, tag, wanted),
        }
    }
}

fn by_rule<'a>(
    guidelines: bool,
    unruled: &[Kind],
    form: &'a str,
    scheme: Scheme,
) -> Option<(Cow<'a, str>, Upos)> {
    let kind = Kind::of(form);
    kind.labels(form, scheme).filter(|_| guidelines && !unruled.contains(&kind))
}

pub(super) fn column(corpus: usize, tag: Upos) -> u8 {
    (corpus.min(1) * TAGS + tag as usize) as u8
}

/// A lemma without its ending, so that `amarus`, `amarum` and `amaror` share `amar`.
pub(super) fn stem(lemma: &str) -> &str {
    let open = lemma.strip_suffix(['s', 'm', 'r']).unwrap_or(lemma);
    let stem = open.trim_end_matches(['a', 'e', 'i', 'o', 'u']);
    if stem.len() < 2 { open } else { stem }
}

fn common_endings(pairs: &BTreeSet<(&str, &str)>) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for ending in
        pairs.iter().filter_map(|(form, lemma)| host(form, lemma).strip_prefix(stem(lemma)))
    {
        *counts.entry(ending).or_default() += 1;
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_unstable_by_key(|&(ending, count)| (Reverse(count), ending));
    let kept = BTreeSet::from_iter(ranked.into_iter().take(ENDINGS).map(|(ending, _)| ending));
    kept.into_iter().map(String::from).collect()
}

fn unusual_spellings(
    words: &[&LabelledWord],
    conventions: Conventions,
) -> BTreeMap<String, Vec<(Upos, String)>> {
    let mut counts = BTreeMap::<(String, Upos), BTreeMap<&str, usize>>::new();
    for word in words {
        *counts
            .entry((fold(word.lemma()), word.upos()))
            .or_default()
            .entry(word.lemma())
            .or_default() += 1;
    }
    let mut unusual = BTreeMap::<_, Vec<_>>::new();
    for ((lemma, tag), spellings) in counts {
        if let Some((commonest, _)) = spellings.into_iter().max_by_key(|&(_, count)| count)
            && commonest != usual_spelling(&lemma, tag, conventions)
        {
            unusual.entry(lemma).or_default().push((tag, commonest.to_owned()));
        }
    }
    unusual
}
