//! Which column of a file holds what, and the fast splitting of a line.

use std::sync::Arc;

use enum_map::Enum;

use super::fault::opening;
use super::{BLANK, ByTask, Columns, Fault, Task};

/// The columns of [`Syntax`](super::Syntax).
const SYNTAX: [&str; 3] = ["XPOS", "HEAD", "DEPREL"];
/// The fields that are read: the ID, the form, each task's label, and then the syntax.
const FIELDS: usize = 2 + Task::LENGTH + SYNTAX.len();
/// A line may end after this many of them.
const NEEDED: usize = 4;
pub(super) const STANDARD: &str = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";

/// Which columns of a file hold the fields that are read.
#[derive(Debug)]
pub(super) struct ColumnMap {
    /// For each column up to the last wanted one, its place among the [`FIELDS`].
    slots: Vec<Option<usize>>,
    /// The fewest columns that a line may have.
    least: usize,
    names: Arc<[String]>,
    pub(super) width: usize,
    pub(super) is_standard: bool,
}

impl ColumnMap {
    pub(super) fn standard() -> Self {
        Self::declared(STANDARD).expect("the standard has ID and FORM")
    }

    /// The layout that a CoNLL-U Plus header declares.
    pub(super) fn declared(names: &str) -> Result<Self, Fault> {
        let names: Vec<_> = names.split_whitespace().collect();
        let wanted = [&["ID", "FORM"][..], &Task::ALL.map(Task::column), &SYNTAX].concat();
        if let Some(missing) = wanted[..2].iter().find(|name| !names.contains(name)) {
            return Err(Fault::MissingColumn(missing));
        }
        let mut slots: Vec<_> =
            names.iter().map(|name| wanted.iter().position(|wanted| wanted == name)).collect();
        while slots.pop_if(|slot| slot.is_none()).is_some() {}
        let last_needed = slots.iter().rposition(|slot| slot.is_some_and(|field| field < NEEDED));
        Ok(Self {
            slots,
            least: last_needed.map_or(0, |column| column + 1),
            width: names.len(),
            is_standard: names.join(" ") == STANDARD,
            names: names.into_iter().map(String::from).collect(),
        })
    }

    /// Fails unless there are columns for the lemma and the tag.
    pub(super) fn columns(&self) -> Result<Columns, Fault> {
        let labels = ByTask::from_fn(|task: Task| self.position(task.column()));
        if let Some(task) = Task::BASIC.into_iter().find(|&task| labels[task].is_none()) {
            return Err(Fault::MissingColumn(task.column()));
        }
        let form = self.position("FORM").expect("a layout has forms");
        Ok(Columns { form, labels, misc: self.position("MISC"), names: Arc::clone(&self.names) })
    }

    /// The number, from 1, of the column of tags.
    pub(super) fn tag_column(&self) -> usize {
        self.position(Task::Pos.column()).map_or(0, |index| index + 1)
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.names.iter().position(|name| name == column)
    }

    /// The wanted fields of a line, and how many fields it has.
    #[inline]
    pub(super) fn split<'a>(&self, line: &'a str) -> Result<([&'a str; FIELDS], usize), Fault> {
        let mut fields = [BLANK; FIELDS];
        let mut found = 0;
        let mut start = 0;
        for (index, chunk) in line.as_bytes().chunks(64).enumerate() {
            let mut tabs = tabs(chunk);
            while let Some(&slot) = self.slots.get(found).filter(|_| tabs != 0) {
                let end = 64 * index + tabs.trailing_zeros() as usize;
                if let Some(slot) = slot {
                    fields[slot] = &line[start..end];
                }
                found += 1;
                start = end + 1;
                // Clears the lowest bit.
                tabs &= tabs - 1;
            }
            found += tabs.count_ones() as usize;
        }
        if let Some(&Some(slot)) = self.slots.get(found) {
            fields[slot] = &line[start..];
        }
        found += 1;
        let too_few = found < self.least;
        if found == 1 || (too_few && line.trim().contains(' ')) {
            return Err(Fault::NoTabs(opening(line)));
        }
        let has_content = |field: &str| !field.trim().is_empty();
        // Published CoNLL-U Plus, such as LASLA, has more columns at the end than it declares.
        let overflows = self.is_standard
            && found > self.width
            && line.split('\t').skip(self.width).any(has_content);
        if too_few || overflows {
            return Err(Fault::ColumnCount { found, expected: self.width });
        }
        Ok((fields, found))
    }
}

/// The tabs of up to 64 bytes, as bits. Fields are a few bytes long, so a search for each tab would
/// spend its time on set-up and mispredicted branches.
#[inline]
fn tabs(chunk: &[u8]) -> u64 {
    let (eights, rest) = chunk.as_chunks();
    let last = rest.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == b'\t'));
    eights.iter().rev().fold(last, |bits, &eight| bits << 8 | tab_bits(eight))
}

/// Bit `i` says whether byte `i` is a tab.
#[inline]
fn tab_bits(bytes: [u8; 8]) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let zero_at_tabs = u64::from_le_bytes(bytes) ^ u64::from_le_bytes([b'\t'; 8]);
    // Adding carries into the top bit of each byte that is not zero; the product gathers those bits.
    let top_bits = !(((zero_at_tabs & LOW_BITS) + LOW_BITS) | zero_at_tabs | LOW_BITS);
    (top_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_line_splits_as_a_plain_search_would(fields in proptest::collection::vec("[a\u{8}É]{0,40}", 4..=10)) {
            let line = fields.join("\t");
            let (wanted, found) = ColumnMap::standard().split(&line).unwrap();
            prop_assert_eq!(&wanted[..4], &fields[..4]);
            prop_assert_eq!(found, fields.len());
        }
    }
}
