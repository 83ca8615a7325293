//! Scores many bundles of features with one query.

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

    /// Each bundle with its score.
    pub(super) fn scores(&self, query: &[f32]) -> impl Iterator<Item = (u16, f32)> {
        let groups = self.bundles.chunks(LANES).zip(self.columns.chunks(query.len()));
        groups.flat_map(|(group, columns)| group.iter().copied().zip(scores(query, columns)))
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
    fn each_bundle_is_scored_and_no_padding_is() {
        let rows = Vec::from_iter((0..100_u8).flat_map(|bundle| [f32::from(bundle), 1.0]));
        let bundles = Vec::from_iter(10..80);
        let table = BundleTable::new(&bundles, &rows, 2);
        let right = bundles.iter().map(|&bundle| (bundle, f32::from(bundle) + 5.0));
        assert!(table.scores(&[1.0, 5.0]).eq(right));
    }
}
