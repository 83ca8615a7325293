//! Turns a system's hypotheses for a word into hypotheses that all follow the user's entries.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::entry::{Entry, plain_lemma};
use crate::corpus::{BLANK, Labels, Task, Upos, features};
use crate::submission::{Hypothesis, Probability};

/// How well an entry fits a hypothesis, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Neither,
    Lemma,
    Tag,
    LemmaAndTag,
}

/// Ranks a word's entries by the system's hypotheses, which also fill in what an entry leaves open.
///
/// Each hypothesis gives its probability to the entries that fit it best. Only the hypotheses with
/// the best fit of all take part. Of equally likely entries, the first in the file wins.
pub(in crate::tag) fn choose(entries: &[&Entry], hypotheses: &[Hypothesis]) -> Vec<Hypothesis> {
    let lemmas = Vec::from_iter(entries.iter().map(|entry| plain_lemma(&entry.lemma)));
    let fits_of = |hypothesis: &Hypothesis| {
        let lemma = plain_lemma(hypothesis.label(Task::Lemma));
        let fit = |(entry, own): (&&Entry, &String)| fit(entry, *own == lemma, &hypothesis.labels);
        Vec::from_iter(entries.iter().zip(&lemmas).map(fit))
    };
    let fits = Vec::from_iter(hypotheses.iter().map(fits_of));
    let best_fit = fits.iter().flatten().max().map(|&(fit, _)| fit);

    // For each set of labels, the place of its first entry, and the sum of its probabilities.
    let mut votes = BTreeMap::<Labels, (usize, f64)>::new();
    for (hypothesis, fits) in hypotheses.iter().zip(&fits) {
        let Some(best) = fits.iter().max().filter(|(fit, _)| Some(*fit) == best_fit) else {
            continue;
        };
        let chosen = Vec::from_iter((0..entries.len()).filter(|&place| fits[place] == *best));
        // A probability that was rounded to 0 must still count, since it may be the only one.
        let probability = hypothesis.probability.unwrap_or(Probability::CERTAIN);
        let share = probability.max(Probability(1)).get() / chosen.len() as f64;
        for place in chosen {
            let labels = completed(entries[place], &hypothesis.labels);
            votes.entry(labels).or_insert((place, 0.0)).1 += share;
        }
    }
    let total: f64 = votes.values().map(|(_, vote)| vote).sum();
    let with_place = |(labels, (place, vote))| (Hypothesis::new(labels, vote / total), place);
    let mut ranked = Vec::from_iter(votes.into_iter().map(with_place));
    ranked.sort_by_key(|(hypothesis, place)| (Reverse(hypothesis.probability), *place));
    ranked.into_iter().map(|(hypothesis, _)| hypothesis).collect()
}

/// The fit of the lemma and the tag, and then how many more features agree than disagree.
fn fit(entry: &Entry, has_lemma: bool, labels: &Labels) -> (Fit, i32) {
    let has_tag = entry.upos.is_none_or(|tag| labels.upos() == Some(tag));
    let fit = match (has_lemma, has_tag) {
        (true, true) => Fit::LemmaAndTag,
        (false, true) => Fit::Tag,
        (true, false) => Fit::Lemma,
        (false, false) => Fit::Neither,
    };
    let agreement = |(name, values): (&str, &str)| {
        let Some(given) = features::value(labels.column(Task::Feats), name) else { return 0 };
        let agrees = values.split(',').any(|value| given.split(',').any(|it| it == value));
        if agrees { 1 } else { -1 }
    };
    let items = entry.feats.iter().flat_map(|feats| features::items(feats));
    (fit, items.map(features::split).map(agreement).sum())
}

/// An entry's labels, with the system's where it has none.
fn completed(entry: &Entry, labels: &Labels) -> Labels {
    let tag = entry.upos.or(labels.upos());
    let of_system = labels.get(Task::Feats).map(|feats| match tag.zip(labels.upos()) {
        _ if entry.is_abbreviation() => "Abbr=Yes",
        Some((tag, other)) if !inflect_alike(tag, other) => BLANK,
        _ => feats,
    });
    let mut completed = tag.map_or_else(Labels::default, Labels::from);
    completed.set(Task::Feats, entry.feats.as_deref().or(of_system));
    completed.with(Task::Lemma, &entry.lemma)
}

/// Whether the features of a word with one tag suit a word with the other.
fn inflect_alike(a: Upos, b: Upos) -> bool {
    let groups = [[Upos::Noun, Upos::Propn], [Upos::Verb, Upos::Aux], [Upos::Pron, Upos::Det]];
    a == b || groups.iter().any(|group| group.contains(&a) && group.contains(&b))
}
