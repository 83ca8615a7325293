//! The layouts of the organisers' scorers, byte for byte.

use super::{Counts, Evaluation};
use crate::corpus::Task;
use crate::metric::{Subtypes, TreeMetric, percent};

const RULE: &str = "-----------+-----------+-----------+-----------+-----------\n";

/// The flags of the organisers' scorers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OfficialLayout {
    /// `-v`: every row that the scorer has.
    pub verbose: bool,
    /// `-c`: counts in place of percentages.
    pub counts: bool,
    /// `-s` of 2026: a relation's subtype must be right too.
    pub subtypes: bool,
}

impl OfficialLayout {
    fn variant(self, metric: TreeMetric) -> TreeMetric {
        metric.with(if self.subtypes { Subtypes::Official } else { Subtypes::Ignored })
    }
}

impl Evaluation {
    /// The rows of the organisers' table, under their names.
    pub fn rows(&self, layout: OfficialLayout) -> Vec<(&'static str, Counts)> {
        // The scorers of 2024 and 2026 have no shorter table than the one with all thirteen rows.
        let has_all_rows = layout.verbose || self.tasks.is_empty();
        let [xpos, all_tags] = match self.xpos_and_all_tags.filter(|_| has_all_rows) {
            Some(counts) => counts.map(Some),
            None => [None; 2],
        };
        let of_labels =
            |task| (xpos.is_some() || self.tasks.contains(&task)).then(|| self.labels[task]);
        let of_words = [
            ("Tokens", Some(self.tokens)),
            ("Sentences", Some(self.sentences)),
            ("Words", Some(self.words)),
            ("UPOS", of_labels(Task::Pos)),
            ("XPOS", xpos),
            ("UFeats", of_labels(Task::Feats)),
            ("AllTags", all_tags),
            ("Lemmas", of_labels(Task::Lemma)),
        ];
        let of_trees = TreeMetric::STANDARD.map(|metric| {
            (metric.title(), self.trees.as_ref().map(|trees| trees.counts(layout.variant(metric))))
        });
        let rows = of_words.into_iter().chain(of_trees);
        rows.filter_map(|(name, counts)| Some((name, counts?))).collect()
    }

    /// What the organisers' scorer prints with these flags.
    pub fn official(&self, layout: OfficialLayout) -> String {
        let rows = || self.rows(layout).into_iter();
        match &self.trees {
            _ if layout.counts => {
                let rows = String::from_iter(rows().map(counts_line));
                format!("Metric     | Correct   |      Gold | Predicted | Aligned\n{RULE}{rows}")
            }
            Some(trees) if self.tasks.is_empty() && !layout.verbose => {
                let [las, mlas, blex] = [TreeMetric::Las, TreeMetric::Mlas, TreeMetric::Blex]
                    .map(|metric| trees.score(layout.variant(metric)).percent());
                format!("LAS F1 Score: {las:.2}\nMLAS Score: {mlas:.2}\nBLEX Score: {blex:.2}\n")
            }
            _ => {
                let rows = String::from_iter(rows().map(percentages_line));
                format!("Metric     | Precision |    Recall |  F1 Score | AligndAcc\n{RULE}{rows}")
            }
        }
    }
}

fn percentages_line((name, counts): (&str, Counts)) -> String {
    let Counts { correct, gold, predicted, aligned } = counts;
    let precision = percent(correct, predicted);
    let recall = percent(correct, gold);
    let f1 = percent(2 * correct, gold + predicted);
    let of_aligned =
        aligned.map_or(String::new(), |aligned| format!("{:10.2}", percent(correct, aligned)));
    format!("{name:11}|{precision:10.2} |{recall:10.2} |{f1:10.2} |{of_aligned}\n")
}

fn counts_line((name, counts): (&str, Counts)) -> String {
    let Counts { correct, gold, predicted, aligned } = counts;
    // The scorer leaves the cell empty where no word aligned, except in the Words row.
    let aligned = if name == "Words" { Some(correct) } else { aligned.filter(|&count| count > 0) };
    let aligned = aligned.map_or(String::new(), |count| count.to_string());
    format!("{name:11}|{correct:10} |{gold:10} |{predicted:10} |{aligned:>10}\n")
}
