//! The tensors that go into a network, and those that come out of it.

use evalatin::architecture::joint::Batch;
use tch::Tensor;

use crate::nn::{BothWalks, Parcel, Sent};

/// What a network has made of a batch.
#[derive(Debug)]
pub(super) struct Reading {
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
    pub(super) forms: Sent,
    pub(super) styles: Sent,
    pub(super) form_symbols: Sent,
    pub(super) form_facts: Sent,
    pub(super) slots: Sent,
    pub(super) padding: Sent,
    pub(super) candidate_symbols: Sent,
    pub(super) candidate_facts: Sent,
    pub(super) stems: Sent,
    pub(super) paradigms: Sent,
    pub(super) inflections: Option<Inflections>,
}

#[derive(Debug)]
pub(super) struct Inflections {
    pub(super) rows: Sent,
    pub(super) facts: Sent,
}

impl Input {
    pub(super) fn new(batch: &Batch, parcel: &Parcel) -> Self {
        Self {
            sentences: BothWalks::over(parcel, &batch.lengths),
            forms: parcel.list(&batch.forms),
            styles: parcel.list(&batch.styles),
            form_symbols: parcel.matrix(&batch.form_symbols),
            form_facts: parcel.matrix(&batch.form_facts),
            slots: parcel.matrix(&batch.slots),
            padding: parcel.matrix(&batch.padding),
            candidate_symbols: parcel.matrix(&batch.candidate_symbols),
            candidate_facts: parcel.matrix(&batch.candidate_facts),
            stems: parcel.list(&batch.stems),
            paradigms: parcel.matrix(&batch.paradigms),
            inflections: (!batch.inflection_rows.is_empty()).then(|| Inflections {
                rows: parcel.list(&batch.inflection_rows),
                facts: parcel.matrix(&batch.inflections),
            }),
        }
    }
}
