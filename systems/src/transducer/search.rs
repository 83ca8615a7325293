//! Beam search over edit actions, for many words at once.

use std::collections::BTreeMap;

use evalatin::corpus::Upos;

use super::Model;
use super::edits::{Action, Tape};
use super::inventory::Query;
use super::network::{Encoded, FIRST_ACTION, Situation};
use crate::beam::{best, lemma_or_form, on_host};
use crate::nn::Mode;

/// The last of this many actions must end the word, with whatever has been written.
const MAX_ACTIONS: usize = 150;

/// A lemma and a tag for one word.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Analysis {
    pub(super) lemma: String,
    pub(super) upos: Upos,
    pub(super) probability: f64,
}

/// A sequence of actions.
#[derive(Clone, Debug)]
pub(super) struct Path {
    word: usize,
    /// The row of the decoder's state from which its last action was chosen.
    parent: usize,
    pub(super) actions: Vec<usize>,
    tape: Tape,
    log_probability: f64,
}

impl Model {
    /// For each word, at most `beam` analyses, the likeliest first.
    pub(super) fn analyse(&self, queries: &[&Query], beam: usize) -> Vec<Vec<Analysis>> {
        let _no_graph = tch::no_grad_guard();
        let inventory = &self.description.inventory;
        let encoded = self.network.encode(queries, inventory, Mode::Evaluate);
        let words: Vec<_> = (0..queries.len()).collect();
        let tag_scores =
            self.network.tag(&encoded, &words, Mode::Evaluate).map(|scores| on_host(&scores));

        let analyses = |(word, paths): (usize, Vec<Path>)| {
            // Several paths can write one lemma. The map's order also settles the last ties.
            let mut outputs = BTreeMap::<_, f64>::new();
            for Path { actions, tape, log_probability, .. } in paths {
                let lemma = lemma_or_form(tape.written, || queries[word].form.iter().collect());
                if let Some(Action::End(end)) = actions.last().map(|&last| self.actions[last]) {
                    *outputs.entry((lemma, end)).or_default() += log_probability.exp();
                }
            }
            let mut pairs = Vec::new();
            for ((lemma, end), probability) in &outputs {
                match &tag_scores {
                    None => pairs.push((*probability, *probability, lemma, *end)),
                    Some(scores) => {
                        let scores =
                            scores[word * inventory.tags.len()..].iter().take(inventory.tags.len());
                        let pair = |(tag, &score)| {
                            (probability * f64::from(score).exp(), *probability, lemma, tag)
                        };
                        pairs.extend(scores.enumerate().map(pair));
                    }
                }
            }
            // A tie goes to the likelier lemma.
            pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
            let analysis = |(probability, _, lemma, tag): (_, _, &String, usize)| Analysis {
                lemma: lemma.clone(),
                upos: inventory.tags[tag],
                probability,
            };
            pairs.into_iter().take(beam).map(analysis).collect()
        };
        self.search(queries, &encoded, beam).into_iter().enumerate().map(analyses).collect()
    }

    /// For each word, from one to `beam` finished paths. Each that finishes narrows the beam by one.
    pub(super) fn search(
        &self,
        queries: &[&Query],
        encoded: &Encoded,
        beam: usize,
    ) -> Vec<Vec<Path>> {
        let (projected, mut state) = self.network.begin(encoded);
        let start = |word| Path {
            word,
            parent: word,
            actions: Vec::new(),
            tape: Tape::default(),
            log_probability: 0.0,
        };
        let mut open: Vec<_> = (0..queries.len()).map(start).collect();
        let mut finished = vec![Vec::new(); queries.len()];
        while let Some(first) = open.first() {
            let must_end = first.actions.len() + 1 == MAX_ACTIONS;
            let situation = |path: &Path| Situation {
                word: path.word,
                pointer: path.tape.pointer,
                at_end: must_end || path.tape.pointer == queries[path.word].form.len(),
                previous_action: path.actions.last().copied().unwrap_or(FIRST_ACTION),
            };
            let (parents, situations): (Vec<_>, Vec<_>) =
                open.iter().map(|path| (path.parent, situation(path))).unzip();
            let scores;
            (state, scores) =
                self.network.advance(encoded, &projected, &state, &parents, &situations);
            let scores = on_host(&scores);

            let rows: Vec<_> = scores.chunks(self.actions.len()).enumerate().collect();
            let mut next = Vec::new();
            for rivals in rows.chunk_by(|(a, _), (b, _)| open[*a].word == open[*b].word) {
                let word = open[rivals[0].0].word;
                let mut candidates = Vec::new();
                for &(row, scores) in rivals {
                    let is_allowed = |action: Action| {
                        action.is_valid(situations[row].at_end)
                            && (!must_end || matches!(action, Action::End(_)))
                    };
                    let allowed =
                        (0..scores.len()).filter(|&number| is_allowed(self.actions[number]));
                    candidates.extend(allowed.map(|number| {
                        (open[row].log_probability + f64::from(scores[number]), row, number)
                    }));
                }
                for (log_probability, parent, number) in
                    best(candidates, beam - finished[word].len())
                {
                    let (Path { actions, tape, .. }, action) =
                        (&open[parent], self.actions[number]);
                    let (actions, tape) = (
                        [actions, &[number][..]].concat(),
                        tape.after(action, &queries[word].form),
                    );
                    let list =
                        if let Action::End(_) = action { &mut finished[word] } else { &mut next };
                    list.push(Path { word, parent, actions, tape, log_probability });
                }
            }
            open = next;
        }
        finished
    }
}
