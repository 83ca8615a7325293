//! The tensors that go into a network, and those that come out of it.

use evalatin::architecture::joint::Batch;
use tch::Tensor;

use crate::nn::{BothWalks, UploadBuffer, Uploaded};

/// What a network has made of a batch.
#[derive(Debug)]
pub(super) struct Output {
    /// Of each candidate with each tag: `[words, CANDIDATES, TAGS]`.
    pub(super) log_probabilities: Tensor,
    /// `[words, wide]`
    pub(super) states: Tensor,
    /// `[candidates, narrow]`
    pub(super) candidates: Tensor,
}

/// A [`Batch`] on a device.
#[derive(Debug)]
pub(super) struct Input {
    pub(super) sentences: BothWalks,
    pub(super) forms: Uploaded,
    pub(super) styles: Uploaded,
    pub(super) form_symbols: Uploaded,
    pub(super) form_facts: Uploaded,
    pub(super) slots: Uploaded,
    pub(super) padding: Uploaded,
    pub(super) candidate_symbols: Uploaded,
    pub(super) candidate_facts: Uploaded,
    pub(super) stems: Uploaded,
    pub(super) paradigms: Uploaded,
    pub(super) inflections: Option<Inflections>,
}

#[derive(Debug)]
pub(super) struct Inflections {
    pub(super) rows: Uploaded,
    pub(super) facts: Uploaded,
}

impl Input {
    pub(super) fn new(batch: &Batch, uploads: &UploadBuffer) -> Self {
        Self {
            sentences: BothWalks::over(uploads, &batch.lengths),
            forms: uploads.list(&batch.forms),
            styles: uploads.list(&batch.styles),
            form_symbols: uploads.matrix(&batch.form_symbols),
            form_facts: uploads.matrix(&batch.form_facts),
            slots: uploads.matrix(&batch.slots),
            padding: uploads.matrix(&batch.padding),
            candidate_symbols: uploads.matrix(&batch.candidate_symbols),
            candidate_facts: uploads.matrix(&batch.candidate_facts),
            stems: uploads.list(&batch.stems),
            paradigms: uploads.matrix(&batch.paradigms),
            inflections: (!batch.inflection_rows.is_empty()).then(|| Inflections {
                rows: uploads.list(&batch.inflection_rows),
                facts: uploads.matrix(&batch.inflections),
            }),
        }
    }
}
