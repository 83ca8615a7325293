//! Which column of a file holds what, and the fast splitting of a line.

use std::sync::Arc;

use super::fault::opening;
use super::{BLANK, Columns, Fault};

const WANTED: [&str; 4] = ["ID", "FORM", "LEMMA", "UPOS"];
const STANDARD: &str = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";

/// Which columns of a file hold ID, FORM, LEMMA and UPOS.
#[derive(Debug)]
pub(super) struct Layout {
    /// For each column up to the last wanted one, its place in [`WANTED`].
    slots: Vec<Option<usize>>,
    names: Arc<[String]>,
    pub(super) width: usize,
    pub(super) is_standard: bool,
}

impl Layout {
    pub(super) fn standard() -> Self {
        Self::declared(STANDARD).expect("the standard has ID and FORM")
    }

    /// The layout that a CoNLL-U Plus header declares.
    pub(super) fn declared(names: &str) -> Result<Self, Fault> {
        let names: Vec<_> = names.split_whitespace().collect();
        if let Some(missing) = WANTED[..2].iter().find(|name| !names.contains(name)) {
            return Err(Fault::MissingColumn(missing));
        }
        let mut slots: Vec<_> =
            names.iter().map(|name| WANTED.iter().position(|wanted| wanted == name)).collect();
        while slots.pop_if(|slot| slot.is_none()).is_some() {}
        Ok(Self {
            slots,
            width: names.len(),
            is_standard: names.join(" ") == STANDARD,
            names: names.into_iter().map(String::from).collect(),
        })
    }

    /// Fails unless there are columns for both labels.
    pub(super) fn columns(&self) -> Result<Columns, Fault> {
        let [_, form, lemma, upos] = std::array::from_fn(|wanted| {
            let position = self.slots.iter().position(|&slot| slot == Some(wanted));
            position.ok_or(Fault::MissingColumn(WANTED[wanted]))
        });
        let misc = self.names.iter().position(|name| name == "MISC");
        Ok(Columns {
            form: form?,
            lemma: lemma?,
            upos: upos?,
            misc,
            names: Arc::clone(&self.names),
        })
    }

    /// The number, from 1, of the column of tags.
    pub(super) fn tag_column(&self) -> usize {
        self.slots.iter().position(|&slot| slot == Some(3)).map_or(0, |index| index + 1)
    }

    /// The wanted fields of a line, and how many fields it has.
    #[inline]
    pub(super) fn split<'a>(&self, line: &'a str) -> Result<([&'a str; 4], usize), Fault> {
        let mut fields = [BLANK; 4];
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
        let too_few = found < self.slots.len();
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
            let (wanted, found) = Layout::standard().split(&line).unwrap();
            prop_assert_eq!(&wanted[..], &fields[..4]);
            prop_assert_eq!(found, fields.len());
        }
    }
}
