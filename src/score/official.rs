//! The layout of the organisers' scorer, byte for byte.

use super::counts::percent;
use super::{Counts, Evaluation};
use crate::corpus::Task;

const RULE: &str = "-----------+-----------+-----------+-----------+-----------\n";

impl Evaluation {
    /// The rows, under the organisers' names.
    pub fn metrics(&self) -> Vec<(&'static str, Counts)> {
        let mut rows =
            vec![("Tokens", self.tokens), ("Sentences", self.sentences), ("Words", self.words)];
        for (name, task) in [("UPOS", Task::Pos), ("UFeats", Task::Feats), ("Lemmas", Task::Lemma)]
        {
            rows.extend(self.tasks.contains(&task).then(|| (name, self.labels[task])));
        }
        rows
    }

    /// What the organisers' scorer prints.
    pub fn official_scores(&self) -> String {
        let rows = self.metrics().into_iter().map(
            |(name, Counts { correct, gold, predicted, aligned })| {
                format!(
                    "{name:11}|{:10.2} |{:10.2} |{:10.2} |{}\n",
                    percent(correct, predicted),
                    percent(correct, gold),
                    percent(2 * correct, gold + predicted),
                    aligned.map_or(String::new(), |aligned| format!(
                        "{:10.2}",
                        percent(correct, aligned)
                    )),
                )
            },
        );
        format!(
            "Metric     | Precision |    Recall |  F1 Score | AligndAcc\n{RULE}{}",
            String::from_iter(rows)
        )
    }

    /// What the organisers' scorer prints with `--counts`.
    pub fn official_counts(&self) -> String {
        let rows = self.metrics().into_iter().map(
            |(name, Counts { correct, gold, predicted, aligned })| {
                // It leaves the cell empty where no word aligned, except in the Words row.
                let aligned = if name == "Words" {
                    Some(correct)
                } else {
                    aligned.filter(|&count| count > 0)
                };
                let aligned = aligned.map_or(String::new(), |count| count.to_string());
                format!("{name:11}|{correct:10} |{gold:10} |{predicted:10} |{aligned:>10}\n")
            },
        );
        format!(
            "Metric     | Correct   |      Gold | Predicted | Aligned\n{RULE}{}",
            String::from_iter(rows)
        )
    }
}
