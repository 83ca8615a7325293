//! The linear combination of systems' n-best lists: section 2.3 of Wu & Nicolai 2020.
//!
//! All of it is integer arithmetic under a total order, so it gives one result on every machine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use crate::corpus::{BlindText, Labels, Task};
use crate::submission::{Hypothesis, Predictions, Probability};
use crate::system::{System, SystemError, predict};

/// Gives each analysis the mean of its members' probabilities for it.
pub struct Ensemble<'a> {
    /// One or more systems that give probabilities, each with its name.
    pub members: Vec<(String, Box<dyn System + 'a>)>,
}

/// A member that an ensemble cannot weigh.
#[derive(Debug, thiserror::Error)]
#[error("{0} gives no probabilities, so it cannot be a member of an ensemble")]
struct NoProbabilities(String);

impl System for Ensemble<'_> {
    fn tasks(&self) -> Vec<Task> {
        let is_attempted =
            |task: &Task| self.members.iter().any(|(_, member)| member.tasks().contains(task));
        Task::ALL.into_iter().filter(is_attempted).collect()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let mut lists = Vec::new();
        for (name, member) in &mut self.members {
            let list = predict(member.as_mut(), text, NonZeroUsize::MAX)?.0;
            if list.iter().flatten().any(|hypothesis| hypothesis.probability.is_none()) {
                return Err(SystemError::failed(NoProbabilities(name.clone())));
            }
            lists.push(list);
        }
        let of_word = |word: usize| {
            let ranked = combine(lists.iter().flat_map(|list| &list[word]), lists.len() as u32);
            Hypothesis::pruned(ranked, n_best)
        };
        Ok(Predictions((0..text.forms().count()).map(of_word).collect()))
    }
}

/// One word's analyses, the best first. Members that differ only in features still agree on a lemma
/// and a tag, so those are voted on first, and then the features that go with them.
fn combine<'a>(
    hypotheses: impl Iterator<Item = &'a Hypothesis>,
    members: u32,
) -> impl Iterator<Item = Hypothesis> {
    let votes = ranked(hypotheses.map(|Hypothesis { labels, probability, .. }| {
        (labels.clone(), probability.map_or(0, |probability| probability.0.into()))
    }));
    let whole = ranked(votes.iter().map(|(labels, sum)| (completed(labels, &votes), *sum)));
    let pairs = ranked(whole.iter().map(|(labels, sum)| (labels.clone().only(&Task::BASIC), *sum)));
    pairs.into_iter().map(move |(pair, sum)| Hypothesis {
        labels: completed(&pair, &whole),
        probability: Some(Probability(((sum + members / 2) / members) as u16)),
        doubts: None,
    })
}

/// The sum of the votes for each analysis, the highest first. A tie goes to the lemma with the higher
/// sum over all tags, as in the paper, and after that to the order of lemmas and of tags.
fn ranked(votes: impl Iterator<Item = (Labels, u32)>) -> Vec<(Labels, u32)> {
    let mut sums = BTreeMap::<_, u32>::new();
    votes.for_each(|(labels, vote)| *sums.entry(labels).or_default() += vote);
    let of_lemma = |labels: &Labels| -> u32 {
        let same =
            sums.iter().filter(|(other, _)| other.get(Task::Lemma) == labels.get(Task::Lemma));
        same.map(|(_, sum)| sum).sum()
    };
    let mut ranked = Vec::from_iter(sums.clone());
    ranked.sort_by_cached_key(|(labels, sum)| Reverse((*sum, of_lemma(labels))));
    ranked
}

/// The vote of a member that lacks a task goes to the best analysis that agrees with it, or else to
/// the best label in that task.
fn completed(labels: &Labels, ranked: &[(Labels, u32)]) -> Labels {
    let all = || ranked.iter().map(|(other, _)| other);
    let agrees = |other: &&Labels| labels.tasks().all(|task| other.get(task) == labels.get(task));
    all().filter(agrees).chain(all()).fold(labels.clone(), Labels::or)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Combines lists such as `lego VERB 900, lex NOUN 100`, in which `_` is no label.
    fn combined(lists: &[&str]) -> String {
        let parse = |hypothesis: &str| {
            let fields: Vec<_> = hypothesis.split(' ').collect();
            let given = Task::BASIC
                .into_iter()
                .zip(&fields)
                .chain(fields.get(3).map(|it| (Task::Feats, it)));
            let given = given.filter(|(_, label)| **label != "_");
            Hypothesis {
                labels: given
                    .fold(Labels::default(), |labels, (task, label)| labels.with(task, label)),
                probability: Some(Probability(fields[2].parse().unwrap())),
                doubts: None,
            }
        };
        let all: Vec<_> = lists.iter().flat_map(|list| list.split(", ")).map(parse).collect();
        let show = |one: Hypothesis| {
            let [lemma, upos] = Task::BASIC.map(|task| one.label(task));
            let features = one.labels.get(Task::Feats).map_or(String::new(), |it| format!(" {it}"));
            format!("{lemma} {upos} {}{features}", one.probability.unwrap().0)
        };
        combine(all.iter(), lists.len() as u32).map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn one_sure_member_outweighs_two_that_waver() {
        let wavering = "lego VERB 5500, lex NOUN 4500";
        assert_eq!(
            combined(&[wavering, wavering, "lex NOUN 9000"]),
            "lex NOUN 6000, lego VERB 3667"
        );
    }

    #[test]
    fn members_that_differ_in_features_still_agree_on_the_lemma() {
        let lists = ["lex NOUN 6000 Case=Gen", "lex NOUN 5000 Case=Acc", "lego VERB 9000 Person=2"];
        assert_eq!(combined(&lists), "lex NOUN 3667 Case=Gen, lego VERB 3000 Person=2");
    }

    #[test]
    fn a_tie_goes_to_the_likelier_lemma_whatever_the_order_of_members() {
        let lists = ["lego VERB 6000", "lex NOUN 6000, lex PROPN 10"];
        assert_eq!(combined(&lists), "lex NOUN 3000, lego VERB 3000, lex PROPN 5");
        assert_eq!(combined(&[lists[1], lists[0]]), combined(&lists));
        assert_eq!(combined(&["b X 2", "a X 2"]), "a X 1, b X 1");
    }

    #[test]
    fn a_member_with_one_task_votes_for_whole_analyses() {
        let both = "lego VERB 6000, lex NOUN 4000";
        assert_eq!(
            combined(&[both, "_ NOUN 9000, _ ADJ 1000"]),
            "lex NOUN 6500, lego VERB 3000, lego ADJ 500"
        );
        assert_eq!(combined(&["lex _ 8000", "_ NOUN 6000"]), "lex NOUN 7000");
        assert_eq!(combined(&["_ ADJ 8000", "_ NOUN 6000"]), "_ ADJ 4000, _ NOUN 3000");
    }
}
