//! A parser's errors: by relation, and by the length of the arc and of the sentence.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{ErrorAnalysis, covers, name};
use crate::analysis::{JudgedArc, Output, Scope, by_relation};
use crate::metric::TreeMetric;
use crate::report::{Cell, Table};
use crate::score::{Accuracy, Counts};

/// A row's name, and the lengths that it holds.
type Band = (&'static str, RangeInclusive<usize>);

/// The bands widen, because long arcs are few.
const ARC_LENGTHS: [Band; 5] =
    [("root", 0..=0), ("1", 1..=1), ("2", 2..=2), ("3 to 6", 3..=6), ("7 or more", 7..=usize::MAX)];

const SENTENCE_LENGTHS: [Band; 5] = [
    ("1 to 10", 1..=10),
    ("11 to 20", 11..=20),
    ("21 to 30", 21..=30),
    ("31 to 40", 31..=40),
    ("41 or more", 41..=usize::MAX),
];

/// The words that have one gold relation and were given one other.
struct RelationMistake<'a> {
    count: u64,
    with_right_head: u64,
    first: JudgedArc<'a>,
}

impl ErrorAnalysis<'_> {
    /// The arcs of a scope, once for each run.
    fn arcs<'s>(&'s self, scope: &'s Scope) -> impl Iterator<Item = JudgedArc<'s>> {
        self.system.iter().flat_map(move |run| run.arcs(self.test, scope))
    }

    pub(super) fn relations(&self, scope: &Scope) -> Table {
        let mut relations = Vec::from_iter(by_relation(self.system, self.test, scope));
        relations.sort_by_key(|(_, counts)| Reverse(counts.gold));
        let row = |(relation, Counts { correct, gold, predicted, .. })| {
            vec![
                Cell::text(relation),
                Cell::Count(gold),
                Cell::Count(predicted),
                Cell::Count(correct),
                Cell::percent(Accuracy { correct, total: predicted }),
                Cell::percent(Accuracy { correct, total: gold }),
                Cell::percent(Accuracy { correct: 2 * correct, total: gold + predicted }),
            ]
        };
        let headings = ["Relation", "Gold", "Predicted", "Correct", "Precision", "Recall", "F1"];
        Table::new(self.title("F1 by relation", scope), &headings, relations.into_iter().map(row))
            .with_note("A word is correct if both its head and its relation are.")
    }

    pub(super) fn relation_confusions(&self, scope: &Scope) -> Table {
        let mut mistakes = BTreeMap::new();
        for arc in self.arcs(scope) {
            if let Some(given) = arc.given().filter(|&given| given != arc.expected()) {
                let has_right_head = arc.has_right_head();
                let entry = mistakes.entry((arc.expected(), given));
                let mistake =
                    entry.or_insert(RelationMistake { count: 0, with_right_head: 0, first: arc });
                mistake.count += 1;
                mistake.with_right_head += u64::from(has_right_head);
            }
        }
        let mut mistakes = Vec::from_iter(mistakes);
        mistakes.sort_by_key(|(_, mistake)| Reverse(mistake.count));
        let row = |((gold, given), RelationMistake { count, with_right_head, first })| {
            vec![
                Cell::text(gold),
                Cell::text(given),
                Cell::Count(count),
                Cell::Count(with_right_head),
                Cell::text(first.text),
                Cell::Count(first.line().into()),
                Cell::text(first.context()),
            ]
        };
        Table::new(
            self.title("commonest confusions between relations", scope),
            &["Gold", "Wrong", "Count", "Right head", "First in", "Line", "Context"],
            mistakes.into_iter().take(self.top).map(row),
        )
        .with_note("Right head counts those of the words that were attached to the right head all the same.")
    }

    pub(super) fn by_arc_length(&self) -> Table {
        self.by_length("arc", &ARC_LENGTHS, |arc| arc.length())
            .with_note("An arc's length is the distance in words between a word and its gold head.")
    }

    pub(super) fn by_sentence_length(&self) -> Table {
        self.by_length("sentence", &SENTENCE_LENGTHS, |arc| arc.sentence.len())
    }

    fn by_length(
        &self,
        of_what: &str,
        bands: &[Band],
        length: impl Fn(&JudgedArc) -> usize,
    ) -> Table {
        let mut rows = Vec::new();
        for scope in
            self.scopes().iter().filter(|scope| covers(self.system, scope, TreeMetric::Las))
        {
            for (band, lengths) in bands {
                let arcs = || self.arcs(scope).filter(|arc| lengths.contains(&length(arc)));
                let unlabelled: Accuracy = arcs().map(|arc| arc.has_right_head()).collect();
                let labelled: Accuracy = arcs().map(|arc| arc.is_right()).collect();
                rows.push(vec![
                    Cell::text(&scope.name),
                    Cell::text(band),
                    Cell::Count(labelled.total),
                    Cell::percent(unlabelled),
                    Cell::percent(labelled),
                ]);
            }
        }
        let title = format!("{}: accuracy by the length of the {of_what}", name(self.system));
        Table::new(title, &["On", "Length", "Words", "UAS", "LAS"], rows)
            .with_note("UAS is the percentage of these gold words with the right head, and LAS with the right relation too.")
    }

    /// How many arcs of each relation the system fixes and breaks against another parser.
    pub(super) fn changed_arcs(&self, other: &[Output], scope: &Scope) -> Table {
        let mut changes = BTreeMap::<String, [u64; 2]>::new();
        for text in scope.texts.iter().map(|text| Scope::text(text)) {
            let pairs =
                self.system.iter().flat_map(|ours| other.iter().map(move |theirs| (ours, theirs)));
            // A text that one of them did not parse gives no pair of arcs.
            let arcs = pairs.flat_map(|(ours, theirs)| {
                ours.arcs(self.test, &text).zip(theirs.arcs(self.test, &text))
            });
            for (ours, _) in arcs.filter(|(ours, theirs)| ours.is_right() != theirs.is_right()) {
                let [fixes, breaks] = changes.entry(ours.expected().to_owned()).or_default();
                *(if ours.is_right() { fixes } else { breaks }) += 1;
            }
        }
        let mut changes = Vec::from_iter(changes);
        changes.sort_by_key(|(_, [fixes, breaks])| Reverse(fixes + breaks));
        let row = |(relation, [fixes, breaks]): (String, [u64; 2])| {
            vec![Cell::text(relation), Cell::Count(fixes), Cell::Count(breaks)]
        };
        let title = self.title(&format!("changed arcs against {}", name(other)), scope);
        Table::new(title, &["Relation", "Fixes", "Breaks"], changes.into_iter().map(row))
    }
}
