//! Judges each word's place in the dependency tree, under all metrics of trees at once.

use std::iter;
use std::ops::Range;

use foldhash::HashMap;

use super::surface::Surface;
use super::{Counts, ScoreError};
use crate::corpus::{BrokenTree, ByTask, Document, Task, relations};
use crate::dataset::BrokenTrees;
use crate::metric::{Formula, MetricScore, Requirement, TreeMetric, TreeMetricSet};

/// A gold word and the system's word that aligns with it, by their indices.
pub(super) struct AlignedWord {
    pub(super) gold: u32,
    pub(super) system: u32,
    /// Which of the system's labels are right.
    pub(super) is_right: ByTask<bool>,
}

impl AlignedWord {
    pub(super) fn has_right_morphology(&self) -> bool {
        self.is_right[Task::Pos] && self.is_right[Task::Feats]
    }
}

/// A system's trees against the gold's.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeComparison {
    /// For each gold word, the index of the system's word that aligns with it.
    counterparts: Vec<Option<u32>>,
    /// For each gold word, the metrics under which it counts and is right.
    right: Vec<TreeMetricSet>,
    /// For each gold word, the metrics under which it counts.
    gold_counted: Vec<TreeMetricSet>,
    /// The same for each of the system's words.
    system_counted: Vec<TreeMetricSet>,
    /// For each gold sentence, where its words end in the gold file.
    gold_ends: Vec<usize>,
    /// For each gold sentence, where its words end in the system's file.
    system_ends: Vec<usize>,
    /// The system's sentences whose heads form no tree. All their words are wrong.
    pub broken: Vec<BrokenTree>,
}

impl TreeComparison {
    pub(super) fn new(
        gold_surface: &Surface,
        system_surface: &Surface,
        aligned: &[AlignedWord],
        broken_trees: BrokenTrees,
    ) -> Result<Self, ScoreError> {
        if let Some(first) = gold_surface.document.broken_trees().into_iter().next() {
            let file = gold_surface.document.name().to_owned();
            return Err(ScoreError::BrokenGoldTree { file, first });
        }
        let broken = check_trees(system_surface.document, broken_trees)?;
        let mut numbers = HashMap::default();
        let gold = Forest::new(gold_surface.document, &[], &mut numbers);
        let system = Forest::new(system_surface.document, &broken, &mut numbers);
        let mut counterparts = vec![None; gold.heads.len()];
        aligned.iter().for_each(|word| counterparts[word.gold as usize] = Some(word.system));

        let matches = Matches::of(&gold, &system, aligned, &counterparts);
        let blamed_in_gold = gold.blamed_heads(&matches.gold);
        let blamed_in_system = system.blamed_heads(&matches.system);
        let gold_counted = gold.counted();
        let mut right = vec![TreeMetricSet::default(); counterparts.len()];
        for word in aligned {
            let g = word.gold as usize;
            let blamed = blamed_in_gold[g] | blamed_in_system[word.system as usize];
            right[g] = (matches.gold[g] & gold_counted[g]) - blamed;
        }
        Ok(Self {
            counterparts,
            right,
            gold_counted,
            system_counted: system.counted(),
            gold_ends: gold.document.sentences().map(|words| words.end).collect(),
            system_ends: system_surface.words_by_sentence_end(gold_surface),
            broken,
        })
    }

    /// The counts on the whole text.
    pub fn score(&self, metric: TreeMetric) -> MetricScore {
        self.score_of(metric, 0..self.gold_counted.len(), 0..self.system_counted.len())
    }

    /// The counts on each gold sentence. They add up to those on the text.
    pub fn by_sentence(&self, metric: TreeMetric) -> impl Iterator<Item = MetricScore> {
        let sentences = ranges(&self.gold_ends).zip(ranges(&self.system_ends));
        sentences.map(move |(gold, system)| self.score_of(metric, gold, system))
    }

    /// The metric's row in the organisers' layout.
    pub fn counts(&self, metric: TreeMetric) -> Counts {
        let score = self.score(metric);
        let words = self.gold_counted.iter().zip(&self.counterparts);
        let aligned = words.filter(|(counted, other)| counted.contains(metric) && other.is_some());
        Counts {
            correct: score.correct,
            gold: score.total,
            predicted: score.system_words(),
            aligned: Some(aligned.count() as u64),
        }
    }

    /// Whether the gold word at an index counts under a metric, and is right.
    pub fn is_right(&self, word: usize, metric: TreeMetric) -> bool {
        self.right[word].contains(metric)
    }

    /// The index of the system's word that aligns with a gold word.
    pub fn counterpart(&self, word: usize) -> Option<usize> {
        self.counterparts[word].map(|index| index as usize)
    }

    /// Says how many sentences count as wrong for want of a tree, if any do.
    pub(super) fn note(&self) -> Option<String> {
        let BrokenTree { line, fault, .. } = self.broken.first()?;
        Some(format!(
            "sentences without a valid tree, whose words all count as wrong: {} (first at line {line}: {fault}); the organisers' scorer would refuse this file",
            self.broken.len()
        ))
    }

    fn score_of(
        &self,
        metric: TreeMetric,
        gold: Range<usize>,
        system: Range<usize>,
    ) -> MetricScore {
        let count = |words: &[TreeMetricSet]| {
            words.iter().map(|metrics| u32::from(metrics.contains(metric))).sum::<u32>().into()
        };
        Formula::F1.score(
            count(&self.right[gold.clone()]),
            count(&self.gold_counted[gold]),
            count(&self.system_counted[system]),
        )
    }
}

fn ranges(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    iter::once(&0).chain(ends).zip(ends).map(|(&start, &end)| start..end)
}

/// A system's sentences whose heads form no tree. It fails if there are any and they are refused.
pub fn check_trees(
    system: &Document,
    broken_trees: BrokenTrees,
) -> Result<Vec<BrokenTree>, ScoreError> {
    let broken = system.broken_trees();
    match broken.first() {
        Some(first) if broken_trees == BrokenTrees::Refused => Err(ScoreError::BrokenTree {
            file: system.name().to_owned(),
            first: first.clone(),
            count: broken.len(),
        }),
        _ => Ok(broken),
    }
}

/// What a word is attached to.
#[derive(Clone, Copy)]
enum Head {
    Root,
    /// The word at this index of the document.
    Word(u32),
    /// Its sentence has no valid tree.
    Broken,
}

/// What the metrics need to know of a relation. Names are numbered alike in both files.
#[derive(Clone, Copy)]
struct Relation {
    with_subtype: usize,
    without_subtype: usize,
    counted: TreeMetricSet,
    blames_head: TreeMetricSet,
}

/// The trees of one file.
struct Forest<'a> {
    document: &'a Document,
    heads: Vec<Head>,
    /// By the number that the document gives each name.
    relations: Vec<Relation>,
}

impl<'a> Forest<'a> {
    fn new(
        document: &'a Document,
        broken: &[BrokenTree],
        numbers: &mut HashMap<&'a str, usize>,
    ) -> Self {
        let syntax = document.syntax();
        let mut heads = Vec::with_capacity(document.words().len());
        for sentence in document.sentences() {
            let first = sentence.start as u32;
            heads.extend(sentence.map(|word| match syntax.head(word) {
                Some(0) => Head::Root,
                Some(id) => Head::Word(first.saturating_add(id - 1)),
                None => Head::Broken,
            }));
        }
        broken.iter().for_each(|tree| heads[tree.words.clone()].fill(Head::Broken));

        let mut number = |name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        };
        let describe = |name| Relation {
            with_subtype: number(name),
            without_subtype: number(relations::without_subtype(name)),
            counted: TreeMetricSet::of(|metric| metric.counts(name)),
            blames_head: TreeMetricSet::of(|metric| metric.blames_head_for(name)),
        };
        Self { document, heads, relations: syntax.names().map(describe).collect() }
    }

    #[inline]
    fn relation(&self, word: usize) -> &Relation {
        &self.relations[self.document.syntax().relation_number(word)]
    }

    /// For each word, the metrics under which it counts.
    fn counted(&self) -> Vec<TreeMetricSet> {
        (0..self.heads.len()).map(|word| self.relation(word).counted).collect()
    }

    /// For each word, the metrics under which one of its function words has no match in the other file.
    ///
    /// MLAS compares the two lists of a word's function words. Alignment keeps the order of words,
    /// so the lists are equal just if no member of either lacks a match.
    fn blamed_heads(&self, matches: &[TreeMetricSet]) -> Vec<TreeMetricSet> {
        let mut blamed = vec![TreeMetricSet::default(); self.heads.len()];
        for (word, head) in self.heads.iter().enumerate() {
            if let Head::Word(head) = *head {
                blamed[head as usize] |= self.relation(word).blames_head - matches[word];
            }
        }
        blamed
    }
}

/// For each word of both files, the metrics under which it equals its counterpart. Its function
/// words are not looked at yet.
struct Matches {
    gold: Vec<TreeMetricSet>,
    system: Vec<TreeMetricSet>,
}

impl Matches {
    fn of(
        gold: &Forest,
        system: &Forest,
        aligned: &[AlignedWord],
        counterparts: &[Option<u32>],
    ) -> Self {
        let none = TreeMetricSet::default();
        let all = TreeMetricSet::of(|_| true);
        let requiring = |requirement| TreeMetricSet::of(|metric| metric.requires(requirement));
        let of_relation = requiring(Requirement::Relation);
        let of_subtype = requiring(Requirement::Subtype);
        let of_morphology = requiring(Requirement::Morphology);
        let of_lemma = requiring(Requirement::Lemma);
        let failed = |is_met: bool, metrics| if is_met { none } else { metrics };

        let mut matches =
            Self { gold: vec![none; gold.heads.len()], system: vec![none; system.heads.len()] };
        for word in aligned {
            let g = word.gold as usize;
            let s = word.system as usize;
            let has_right_head = match (gold.heads[g], system.heads[s]) {
                (Head::Root, Head::Root) => true,
                (Head::Word(expected), Head::Word(given)) => {
                    counterparts[expected as usize] == Some(given)
                }
                _ => false,
            };
            let expected = gold.relation(g);
            let given = system.relation(s);
            let metrics = all
                - failed(has_right_head, all)
                - failed(expected.without_subtype == given.without_subtype, of_relation)
                - failed(expected.with_subtype == given.with_subtype, of_subtype)
                - failed(word.has_right_morphology(), of_morphology)
                - failed(word.is_right[Task::Lemma], of_lemma);
            matches.gold[g] = metrics;
            matches.system[s] = metrics;
        }
        matches
    }
}
