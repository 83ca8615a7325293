//! What the network has made of recent forms. That does not depend on a form's sentence, and most
//! words of a text have a form that came before, so an exported model encodes each form only once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::analysis::CANDIDATES;
use super::group::Form;
use crate::architecture::network::Rows;

/// When the encodings take this much, they are all forgotten.
const MAX_BYTES: usize = 80 << 20;

/// The encoder's output for some forms, and what else the rest of the network needs of them.
#[derive(Debug)]
pub(super) struct Encoded {
    /// A row for each form.
    pub(super) forms: Rows<f32>,
    /// A row for each candidate.
    pub(super) candidates: Rows<f32>,
    /// As [`Batch::slots`](super::Batch::slots).
    pub(super) slots: Rows<i64>,
    /// As [`Batch::padding`](super::Batch::padding).
    pub(super) padding: Rows<f32>,
}

/// One of the forms of an [`Encoded`].
#[derive(Clone, Debug)]
struct Encoding {
    among: Arc<Encoded>,
    row: usize,
}

/// The forms that have been encoded. Threads may share it.
#[derive(Debug, Default)]
pub(super) struct Encodings(Mutex<Known>);

#[derive(Debug, Default)]
struct Known {
    /// By the serial number of the form's analysis, and the candidates that are ruled out.
    forms: HashMap<(u64, u16), Encoding>,
    bytes: usize,
}

impl Encoded {
    /// The encoder's two outputs for a batch of forms, with the batch's slots and padding.
    pub(super) fn new(
        [forms, candidates]: [Vec<f32>; 2],
        slots: Rows<i64>,
        padding: Rows<f32>,
    ) -> Self {
        // The last slot points to the last candidate, even if it is padding.
        let candidate_count = slots.values.last().map_or(1, |&last| last as usize + 1);
        Self {
            forms: Rows { width: forms.len() / slots.count(), values: forms },
            candidates: Rows { width: candidates.len() / candidate_count, values: candidates },
            slots,
            padding,
        }
    }

    /// The given forms side by side. There is at least one.
    fn gather(encodings: &[Encoding]) -> Self {
        let Self { forms, candidates, .. } = &*encodings[0].among;
        let mut all = Self {
            forms: Rows::new(forms.width),
            candidates: Rows::new(candidates.width),
            slots: Rows::new(CANDIDATES),
            padding: Rows::new(CANDIDATES),
        };
        for Encoding { among, row } in encodings {
            let slots = among.slots.row(*row);
            let first = slots[0];
            let moved_to = all.candidates.count() as i64;
            all.slots.values.extend(slots.iter().map(|slot| slot - first + moved_to));
            for candidate in first..=slots[CANDIDATES - 1] {
                all.candidates.values.extend(among.candidates.row(candidate as usize));
            }
            all.forms.values.extend(among.forms.row(*row));
            all.padding.values.extend(among.padding.row(*row));
        }
        all
    }

    fn bytes(&self) -> usize {
        let floats = [&self.forms, &self.candidates, &self.padding];
        let floats = floats.map(|rows| size_of_val(&*rows.values));
        floats.iter().sum::<usize>() + size_of_val(&*self.slots.values)
    }
}

impl Encodings {
    /// The encodings of some forms, of which there is at least one. `encode` gets those that are new.
    pub(super) fn get_all<E>(
        &self,
        forms: &[Form],
        encode: impl FnOnce(&[Form]) -> Result<Encoded, E>,
    ) -> Result<Encoded, E> {
        let key = |form: &Form| (form.analysis.serial, form.ruled_out);
        let known = self.lock();
        let mut found = Vec::from_iter(forms.iter().map(|it| known.forms.get(&key(it)).cloned()));
        // Other threads go on while this one encodes.
        drop(known);
        let new = Vec::from_iter((0..forms.len()).filter(|&index| found[index].is_none()));
        if !new.is_empty() {
            let among = Arc::new(encode(&Vec::from_iter(new.iter().map(|&index| forms[index])))?);
            let mut known = self.lock();
            if known.bytes > MAX_BYTES {
                *known = Known::default();
            }
            known.bytes += among.bytes();
            for (row, index) in new.into_iter().enumerate() {
                let encoding = Encoding { among: Arc::clone(&among), row };
                known.forms.insert(key(&forms[index]), encoding.clone());
                found[index] = Some(encoding);
            }
        }
        Ok(Encoded::gather(&Vec::from_iter(found.into_iter().flatten())))
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
