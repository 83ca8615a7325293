//! What the beam searches have in common.

use std::num::NonZeroUsize;

use tch::Tensor;

/// A way to go on: the score that it would reach, the row of its path, and the number of its symbol.
pub(crate) type Candidate = (f64, usize, usize);

/// A search holds about this many paths at a time.
const PATHS_PER_SEARCH: usize = 512;

/// How many words to search together.
pub(crate) fn words_per_search(beam: NonZeroUsize) -> usize {
    PATHS_PER_SEARCH.div_ceil(beam.get())
}

/// The `count` candidates with the highest scores, in order. A tie goes to the lower indices.
pub(crate) fn best(mut candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let order =
        |a: &Candidate, b: &Candidate| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2)));
    if count < candidates.len() {
        candidates.select_nth_unstable_by(count, order);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by(order);
    candidates
}

/// A written lemma as a label. It cannot be empty, so the form then stands in.
pub(crate) fn lemma_or_form(written: String, form: impl FnOnce() -> String) -> String {
    if written.trim().is_empty() { form() } else { written }
}

pub(crate) fn on_host(scores: &Tensor) -> Vec<f32> {
    scores.view(-1).try_into().expect("the scores are f32")
}
