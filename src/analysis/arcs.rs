//! A parser's arcs beside the gold ones. An arc links a word to its head, under a relation.

use std::collections::BTreeMap;
use std::ops::Range;

use super::output::in_context;
use super::{Output, Scope, TestSet};
use crate::corpus::{Document, relations};
use crate::metric::TreeMetric;
use crate::score::Counts;
use crate::submission::ScoredParse;

/// A gold word, and how a parser attached it.
#[derive(Clone, Debug)]
pub struct JudgedArc<'a> {
    /// The name of the text.
    pub text: &'a str,
    /// The indices of the words of its gold sentence.
    pub sentence: Range<usize>,
    /// Its index in the gold text.
    pub index: usize,
    gold: &'a Document,
    parse: &'a ScoredParse,
    keeps_subtypes: bool,
}

impl<'a> JudgedArc<'a> {
    /// The gold relation.
    pub fn expected(&self) -> &'a str {
        relation(self.gold, self.index, self.keeps_subtypes)
    }

    /// The parser's relation, unless the word did not align.
    pub fn given(&self) -> Option<&'a str> {
        let counterpart = self.parse.trees.counterpart(self.index)?;
        Some(relation(&self.parse.document, counterpart, self.keeps_subtypes))
    }

    /// Whether the parser found its head, as UAS asks.
    pub fn has_right_head(&self) -> bool {
        self.parse.trees.is_right(self.index, TreeMetric::Uas)
    }

    /// Whether the parser found its head and its relation, as LAS asks.
    pub fn is_right(&self) -> bool {
        let las = if self.keeps_subtypes { TreeMetric::LasSubtypes } else { TreeMetric::Las };
        self.parse.trees.is_right(self.index, las)
    }

    /// How many words away its gold head is. The root has 0.
    pub fn length(&self) -> usize {
        let id = self.index - self.sentence.start + 1;
        let head = self.gold.syntax().head(self.index).filter(|&head| head != 0);
        head.map_or(0, |head| id.abs_diff(head as usize))
    }

    /// Its line in the gold file.
    pub fn line(&self) -> u32 {
        self.gold.word(self.index).line
    }

    /// The word in brackets, among its neighbours in the sentence.
    pub fn context(&self) -> String {
        in_context(self.gold, self.sentence.clone(), self.index)
    }
}

impl Output {
    /// The gold arcs of those of a scope's texts that the system parsed.
    pub fn arcs<'s>(
        &'s self,
        test: &'s TestSet,
        scope: &'s Scope,
    ) -> impl Iterator<Item = JudgedArc<'s>> {
        let keeps_subtypes = test.dataset.manifest.shows_only_subtypes();
        let parsed =
            test.texts(scope).filter_map(|(text, gold)| Some((text, gold, self.parses.get(text)?)));
        parsed.flat_map(move |(text, gold, parse)| {
            gold.sentences().flat_map(move |sentence| {
                sentence.clone().map(move |index| JudgedArc {
                    text,
                    sentence: sentence.clone(),
                    index,
                    gold,
                    parse,
                    keeps_subtypes,
                })
            })
        })
    }
}

/// The gold, predicted and correct arcs of each relation, summed over some runs. An arc is correct
/// if both its head and its relation are.
pub fn by_relation<'a>(
    runs: &'a [Output],
    test: &'a TestSet,
    scope: &'a Scope,
) -> BTreeMap<&'a str, Counts> {
    let keeps_subtypes = test.dataset.manifest.shows_only_subtypes();
    let mut counts = BTreeMap::<_, Counts>::new();
    for run in runs {
        for arc in run.arcs(test, scope) {
            let counts = counts.entry(arc.expected()).or_default();
            counts.gold += 1;
            counts.correct += u64::from(arc.is_right());
        }
        // The system's own words, since some of them may align with no gold word.
        for parse in scope.texts.iter().filter_map(|text| run.parses.get(text)) {
            for word in 0..parse.document.words().len() {
                counts
                    .entry(relation(&parse.document, word, keeps_subtypes))
                    .or_default()
                    .predicted += 1;
            }
        }
    }
    counts
}

fn relation(document: &Document, word: usize, keeps_subtypes: bool) -> &str {
    let relation = document.syntax().relation(word);
    if keeps_subtypes { relation } else { relations::without_subtype(relation) }
}
