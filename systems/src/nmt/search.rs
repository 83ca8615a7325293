//! Beam search over targets, for many words at once.

use evalatin::submission::Probability;

use super::Model;
use super::model::{END, Targets, UNSEEN};
use super::network::Step;
use crate::beam::{best, on_host};
use crate::nn::Mode;

/// A lemma ends after this many pieces.
const MAX_PIECES: usize = 100;

/// A sequence of targets, less its [`END`].
#[derive(Clone, Debug)]
pub(super) struct Path {
    step: Step,
    pub(super) written: Vec<usize>,
    pub(super) log_probability: f64,
}

impl Model {
    /// For each source, from one to `beam` finished paths. Each that finishes narrows the beam by one.
    ///
    /// A path too unlikely for any list is given up, unless it may still turn out the best.
    pub(super) fn search(&self, sources: &[&[usize]], beam: usize) -> Vec<Vec<Path>> {
        let _no_graph = tch::no_grad_guard();
        let is_tag = matches!(self.description.targets, Targets::Tags(_));
        let (decoder, mut state) = self.network.encode(sources, Mode::Evaluate);
        let start = |source| Path {
            step: Step { source, parent: source, previous: END },
            written: Vec::new(),
            log_probability: 0.0,
        };
        let mut open: Vec<_> = (0..sources.len()).map(start).collect();
        let mut finished = vec![Vec::<Path>::new(); sources.len()];
        while !open.is_empty() {
            let steps: Vec<_> = open.iter().map(|path| path.step).collect();
            state = decoder.advance(&state, &steps);
            let attentional = state.attentional.as_ref().expect("a step was taken");
            let scores = decoder.choose(attentional);
            // Two of the likeliest may be targets that cannot be chosen.
            let width = scores.size()[1].min(beam as i64 + 2);
            let (scores, targets) = scores.topk(width, 1, true, true);
            let targets = Vec::<i64>::try_from(targets.view(-1)).expect("indices are i64");
            let options: Vec<_> = on_host(&scores).into_iter().zip(targets).collect();

            let rows: Vec<_> = options.chunks(width as usize).enumerate().collect();
            let mut next = Vec::new();
            for rivals in rows.chunk_by(|(a, _), (b, _)| steps[*a].source == steps[*b].source) {
                let source = steps[rivals[0].0].source;
                let all = rivals.iter().flat_map(|&(row, options)| {
                    let so_far = open[row].log_probability;
                    options.iter().map(move |&(score, target)| {
                        (so_far + f64::from(score), row, target as usize)
                    })
                });
                let allowed =
                    all.filter(|&(.., target)| target != UNSEEN && !(is_tag && target == END));
                let finished = &mut finished[source];
                for (log_probability, parent, target) in
                    best(allowed.collect(), beam - finished.len())
                {
                    if log_probability.exp() < Probability::LEAST.get()
                        && finished.iter().any(|path| path.log_probability > log_probability)
                    {
                        break;
                    }
                    let mut written = open[parent].written.clone();
                    written.extend((target != END).then_some(target));
                    let is_over = is_tag || target == END || written.len() == MAX_PIECES;
                    let step = Step { source, parent, previous: target };
                    let list = if is_over { &mut *finished } else { &mut next };
                    list.push(Path { step, written, log_probability });
                }
            }
            open = next;
        }
        finished
    }
}
