use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::rules::{Rules, host};
use super::symbols::Symbols;
use super::{Ablation, CORPUS, Census, JointLexicon, LEMMA_LIST, LemmaList, VECTORS};
use crate::corpus::{LabelledWord, TrainingData, Upos};
use crate::runtime::protocol::Folders;
use crate::storage::{FileError, Format, read_binary};
use crate::text::{Kind, fold, usual_spelling};
use crate::vectors::{PackedVectors, Vectors};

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
    /// The words of the raw text.
    pub census: Census,
    /// Their vectors.
    pub vectors: Vectors,
    /// A dictionary's lemmas.
    pub lemma_list: Option<LemmaList>,
}

impl Resources {
    /// Reads it from the folders of the steps that made it.
    pub fn load(inputs: &Folders) -> Result<Self, FileError> {
        let lemma_list = inputs.0.get(LEMMA_LIST).map(|folder| folder.join(LemmaList::FILE));
        Ok(Self {
            census: read_binary(&inputs.get(CORPUS)?.join(Census::FILE))?,
            vectors: Vectors::load(inputs.get(VECTORS)?)?,
            lemma_list: lemma_list.map(|path| read_binary(&path)).transpose()?,
        })
    }
}

/// All that a model knows of words. It holds counts and vectors, and no running text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lexicon {
    format: Format<1>,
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
    lemma_indices: OnceLock<HashMap<String, usize>>,
    /// Each form with the index of one of its lemmas, sorted.
    pub(super) pairs: Vec<(String, u32, TagCounts)>,
    /// The lemmas that the task spells otherwise than [`usual_spelling`] would.
    spellings: BTreeMap<String, Vec<(Upos, String)>>,
    pub(super) census: Census,
    pub(super) vectors: PackedVectors,
    pub(super) lemma_list: Option<LemmaList>,
}

impl Lexicon {
    /// Where a model's folder keeps it.
    pub const FILE: &str = "lexicon.bin";

    /// Learns from the training part of the data alone.
    pub fn new(settings: &JointLexicon, data: &TrainingData, evidence: Resources) -> Self {
        let mut counts = BTreeMap::<(String, String), BTreeMap<u8, u32>>::new();
        let mut own_words = Vec::new();
        for (corpus, sentence) in data.by_corpus() {
            for word in
                sentence.iter().filter(|word| by_rule(settings.guidelines, &word.form).is_none())
            {
                let columns = counts.entry((fold(&word.form), fold(word.lemma()))).or_default();
                *columns.entry(column(corpus, word.upos())).or_default() += 1;
                own_words.extend((corpus == 0).then_some(word));
            }
        }
        let mut lemmas = BTreeMap::<&str, BTreeMap<u8, u32>>::new();
        let mut totals = BTreeMap::new();
        for ((form, lemma), columns) in &counts {
            totals.insert((&**form, &**lemma), columns.values().sum());
            for (&column, count) in columns {
                *lemmas.entry(lemma).or_default().entry(column).or_default() += count;
            }
        }
        let lemmas: Vec<_> = lemmas
            .into_iter()
            .map(|(lemma, columns)| (lemma.to_owned(), Vec::from_iter(columns)))
            .collect();
        let pair = |((form, lemma), columns): (&(String, String), &BTreeMap<u8, u32>)| {
            let index = lemmas.partition_point(|(other, _)| other < lemma);
            (form.clone(), index as u32, Vec::from_iter(columns.clone()))
        };
        let distinct = totals.keys().copied().collect();
        Self {
            format: Format,
            guidelines: settings.guidelines,
            without: settings.without,
            corpora: data.corpora.len(),
            rules: Rules::learn(&distinct),
            symbols: Symbols::learn(&totals),
            endings: common_endings(&distinct),
            pairs: counts.iter().map(pair).collect(),
            lemmas,
            lemma_indices: OnceLock::new(),
            spellings: unusual_spellings(&own_words),
            census: evidence.census.at_least(settings.min_count),
            vectors: evidence.vectors.packed(settings.vectors.get(), VECTOR_LEVELS),
            lemma_list: evidence.lemma_list.filter(|_| settings.without != Ablation::LemmaList),
        }
    }

    /// The labels of a token that the network never sees.
    pub(super) fn by_rule<'a>(&self, form: &'a str) -> Option<(&'a str, Upos)> {
        by_rule(self.guidelines, form)
    }

    pub(super) fn find_lemma(&self, lemma: &str) -> Option<usize> {
        let indexed = || self.lemmas.iter().map(|(lemma, _)| lemma.clone()).zip(0..).collect();
        self.lemma_indices.get_or_init(indexed).get(lemma).copied()
    }

    /// How the task writes a folded lemma.
    pub(super) fn spell(&self, lemma: &str, tag: Upos) -> String {
        let unusual = self.spellings.get(lemma).into_iter().flatten().find(|(of, _)| *of == tag);
        unusual.map_or_else(|| usual_spelling(lemma, tag), |(_, spelling)| spelling.clone())
    }
}

fn by_rule(guidelines: bool, form: &str) -> Option<(&str, Upos)> {
    Kind::of(form).labels(form).filter(|_| guidelines)
}

pub(super) fn column(corpus: usize, tag: Upos) -> u8 {
    (corpus.min(1) * TAGS + tag as usize) as u8
}

/// A lemma less its ending, so that `amarus`, `amarum` and `amaror` share `amar`.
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

fn unusual_spellings(words: &[&LabelledWord]) -> BTreeMap<String, Vec<(Upos, String)>> {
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
            && commonest != usual_spelling(&lemma, tag)
        {
            unusual.entry(lemma).or_default().push((tag, commonest.to_owned()));
        }
    }
    unusual
}
