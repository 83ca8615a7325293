//! Finds the bundle of features that scores highest with a query.

use multiversion::multiversion;

/// So many bundles are scored at once, one in each lane of the processor's vectors.
const LANES: usize = 32;

/// The network's rows for some bundles, turned so that no sum runs across lanes.
pub(super) struct BundleTable<'a> {
    bundles: &'a [u16],
    /// For each group of [`LANES`] bundles, their values in each column.
    columns: Vec<[f32; LANES]>,
}

impl<'a> BundleTable<'a> {
    /// `rows` has one of `width` values for every bundle there is.
    pub(super) fn new(bundles: &'a [u16], rows: &[f32], width: usize) -> Self {
        let mut columns = vec![[0.0; LANES]; bundles.len().div_ceil(LANES) * width];
        for (index, &bundle) in bundles.iter().enumerate() {
            let row = &rows[usize::from(bundle) * width..][..width];
            for (column, &value) in columns[index / LANES * width..].iter_mut().zip(row) {
                column[index % LANES] = value;
            }
        }
        Self { bundles, columns }
    }

    /// The best of those that pass a test; of equals, the first.
    pub(super) fn best(&self, query: &[f32], is_possible: impl Fn(u16) -> bool) -> Option<u16> {
        let mut best = (None, f32::NEG_INFINITY);
        for (group, columns) in self.bundles.chunks(LANES).zip(self.columns.chunks(query.len())) {
            for (&bundle, score) in group.iter().zip(scores(query, columns)) {
                if score > best.1 && is_possible(bundle) {
                    best = (Some(bundle), score);
                }
            }
        }
        best.0
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn scores(query: &[f32], columns: &[[f32; LANES]]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for (factor, column) in query.iter().zip(columns) {
        for lane in 0..LANES {
            sums[lane] += factor * column[lane];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_possible_bundle_is_found_in_any_group() {
        let rows = Vec::from_iter((0..100_u8).flat_map(|bundle| [f32::from(bundle), 1.0]));
        let bundles = Vec::from_iter(10..80);
        let table = BundleTable::new(&bundles, &rows, 2);
        assert_eq!(table.best(&[1.0, 5.0], |_| true), Some(79));
        assert_eq!(table.best(&[-1.0, -5.0], |_| true), Some(10), "padding is no bundle");
        assert_eq!(table.best(&[1.0, 0.0], |bundle| bundle < 50), Some(49));
    }
}
