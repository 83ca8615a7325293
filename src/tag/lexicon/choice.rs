//! Turns a system's hypotheses for a word into hypotheses that all follow the user's entries.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::entry::{Entry, plain_lemma};
use crate::corpus::{BLANK, Labels, Task, Upos, features};
use crate::submission::{Doubts, Hypothesis, Probability};

/// How well an entry fits a hypothesis, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Neither,
    Lemma,
    Tag,
    LemmaAndTag,
}

/// The votes for one analysis.
struct Tally {
    /// The analysis, as the likeliest hypothesis that votes for it completes it.
    hypothesis: Hypothesis,
    /// The place of its first entry among the word's entries.
    place: usize,
    votes: f64,
}

/// Ranks a word's entries by the system's hypotheses, which also fill in what an entry leaves open.
///
/// Each hypothesis gives its probability to the entries that fit it best. Only the hypotheses with
/// the best fit of all take part. Of equally likely entries, the first in the file wins.
pub(in crate::tag) fn choose(entries: &[&Entry], hypotheses: &[Hypothesis]) -> Vec<Hypothesis> {
    let differ_in_features = entries.len() > 1 && entries.iter().any(|entry| entry.feats.is_some());
    let hypotheses = match differ_in_features {
        true => &Vec::from_iter(hypotheses.iter().flat_map(for_each_feature_set)),
        false => hypotheses,
    };
    let lemmas = Vec::from_iter(entries.iter().map(|entry| plain_lemma(&entry.lemma)));
    let fits_of = |hypothesis: &Hypothesis| {
        let lemma = plain_lemma(hypothesis.label(Task::Lemma));
        let fit = |(entry, own): (&&Entry, &String)| fit(entry, *own == lemma, &hypothesis.labels);
        Vec::from_iter(entries.iter().zip(&lemmas).map(fit))
    };
    let fits = Vec::from_iter(hypotheses.iter().map(fits_of));
    let best_fit = fits.iter().flatten().max().map(|&(fit, _)| fit);

    // Votes for one lemma, tag and entry's features are added up.
    let mut tallies = BTreeMap::new();
    for (hypothesis, fits) in hypotheses.iter().zip(&fits) {
        let Some(best) = fits.iter().max().filter(|(fit, _)| Some(*fit) == best_fit) else {
            continue;
        };
        let chosen = Vec::from_iter((0..entries.len()).filter(|&place| fits[place] == *best));
        // A probability that was rounded to 0 must still count, since it may be the only one.
        let probability = hypothesis.probability.unwrap_or(Probability::CERTAIN);
        let share = probability.max(Probability(1)).get() / chosen.len() as f64;
        for place in chosen {
            let entry = entries[place];
            let hypothesis = completed(entry, hypothesis);
            let key = (&entry.lemma, hypothesis.labels.upos(), &entry.feats);
            tallies.entry(key).or_insert(Tally { hypothesis, place, votes: 0.0 }).votes += share;
        }
    }
    let mut tallies = Vec::from_iter(tallies.into_values());
    let total: f64 = tallies.iter().map(|tally| tally.votes).sum();
    for Tally { hypothesis, votes, .. } in &mut tallies {
        hypothesis.probability = Some(Probability::nearest(*votes / total));
    }
    tallies.sort_by_key(|tally| (Reverse(tally.hypothesis.probability), tally.place));
    tallies.into_iter().map(|tally| tally.hypothesis).collect()
}

/// A hypothesis for each set of features that the system weighs for this lemma and tag.
fn for_each_feature_set(hypothesis: &Hypothesis) -> Vec<Hypothesis> {
    let Some(doubts) = &hypothesis.doubts else { return vec![hypothesis.clone()] };
    let of_lemma = hypothesis.probability.unwrap_or(Probability::CERTAIN).get();
    let probability = Some(Probability::nearest(of_lemma * doubts.of_features.get()));
    let best = Hypothesis { probability, ..hypothesis.clone() };
    let others = doubts.other_features.iter().map(|(feats, probability)| {
        let labels = hypothesis.labels.clone().with(Task::Feats, feats);
        Hypothesis::new(labels, of_lemma * probability.get())
    });
    [best].into_iter().chain(others).collect()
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
fn completed(entry: &Entry, hypothesis: &Hypothesis) -> Hypothesis {
    let labels = &hypothesis.labels;
    let tag = entry.upos.or(labels.upos());
    let of_system = labels.get(Task::Feats).map(|feats| match tag.zip(labels.upos()) {
        _ if entry.is_abbreviation() => "Abbr=Yes",
        Some((tag, other)) if !inflect_alike(tag, other) => BLANK,
        _ => feats,
    });
    let mut completed = tag.map_or_else(Labels::default, Labels::from);
    completed.set(Task::Feats, entry.feats.as_deref().or(of_system));
    // The lemma is the user's and no guess, but the system's features are as doubtful as they were.
    let has_systems_features = entry.feats.is_none() && of_system == labels.get(Task::Feats);
    let doubts = hypothesis.doubts.clone().filter(|_| has_systems_features);
    let doubts = doubts.map(|doubts| Box::new(Doubts { is_guessed: false, ..*doubts }));
    Hypothesis { doubts, ..Hypothesis::certain(completed.with(Task::Lemma, &entry.lemma)) }
}

/// Whether the features of a word with one tag suit a word with the other.
fn inflect_alike(a: Upos, b: Upos) -> bool {
    let groups = [[Upos::Noun, Upos::Propn], [Upos::Verb, Upos::Aux], [Upos::Pron, Upos::Det]];
    a == b || groups.iter().any(|group| group.contains(&a) && group.contains(&b))
}
