//! Rounds a matrix to bf16, and lays it out in the order in which the kernel of `bf16` reads it.
//!
//! Every weight is packed twice in each training step, so with small batches this can take as long
//! as the products themselves. Each function therefore writes its result once, a vector at a time.

#![allow(unsafe_code, reason = "the loops are written in intrinsics")]

use std::arch::x86_64::{
    __m512, __m512bh, __m512i, _MM_HINT_T1, _mm_prefetch, _mm512_cvtne2ps_pbh, _mm512_loadu_ps,
    _mm512_mask_storeu_epi32, _mm512_maskz_loadu_ps, _mm512_permutex2var_epi32,
    _mm512_permutexvar_epi16, _mm512_setzero_ps,
};
use std::array;
use std::mem::transmute;

/// The 32-bit values in a vector.
pub(super) const LANES: usize = 16;
const PANEL_VECTORS: usize = 3;
/// The columns of a panel.
pub(super) const PANEL: usize = PANEL_VECTORS * LANES;

/// Values are asked for so far ahead of their use. A weight is too large to stay in a core's own cache.
const PREFETCH_DISTANCE: usize = 2048;

/// Two numbers in bf16 that are neighbours along the summed dimension.
pub(super) type Pair = u32;

/// A pair from each column of a panel.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub(super) struct PanelRow([__m512i; PANEL_VECTORS]);

impl PanelRow {
    pub(super) fn flattened(rows: &[Self]) -> &[Pair] {
        // SAFETY: a row is its pairs, without padding.
        unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), rows.len() * PANEL) }
    }
}

/// Values that are stored in rows. If `is_transposed`, those rows are the matrix's columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matrix<'a> {
    pub(super) values: &'a [f32],
    /// How many rows are stored.
    pub(super) height: usize,
    /// The values in a stored row.
    pub(super) width: usize,
    /// From the start of a stored row to that of the next.
    pub(super) stride: usize,
    pub(super) is_transposed: bool,
}

impl<'a> Matrix<'a> {
    /// The rows and the columns of the matrix itself.
    pub(super) fn shape(self) -> (usize, usize) {
        if self.is_transposed { (self.width, self.height) } else { (self.height, self.width) }
    }

    /// A stored row. Past the last it is empty, and so reads as zeros.
    fn row(self, index: usize) -> &'a [f32] {
        if index < self.height { &self.values[index * self.stride..][..self.width] } else { &[] }
    }
}

/// Pairs the neighbours in each stored row.
#[target_feature(enable = "avx512f,avx512bw,avx512bf16")]
pub(super) fn paired(matrix: Matrix) -> Vec<Pair> {
    let depth = matrix.width.div_ceil(2);
    let count = matrix.height * depth;
    let mut pairs = Vec::<Pair>::with_capacity(count);
    for (index, slots) in pairs.spare_capacity_mut()[..count].chunks_mut(depth).enumerate() {
        let row = matrix.row(index);
        for (vector, slots) in slots.chunks_mut(LANES).enumerate() {
            let values = neighbours(row, 2 * LANES * vector);
            // SAFETY: the mask covers only `slots`.
            unsafe {
                _mm512_mask_storeu_epi32(slots.as_mut_ptr().cast(), mask(slots.len()), values)
            };
        }
    }
    // SAFETY: the loop has written each slot.
    unsafe { pairs.set_len(count) };
    pairs
}

/// The panels, one after another, of the matrix whose rows are the stored ones.
#[target_feature(enable = "avx512f,avx512bw,avx512bf16")]
pub(super) fn of_rows(matrix: Matrix) -> Vec<PanelRow> {
    let alternating: [u16; 2 * LANES] = array::from_fn(|at| (at / 2 + at % 2 * LANES) as u16);
    // SAFETY: both are plain bits.
    let alternating = unsafe { transmute::<[u16; 2 * LANES], __m512i>(alternating) };
    let depth = matrix.height.div_ceil(2);
    let panels = matrix.width.div_ceil(PANEL);
    let mut steps = Vec::with_capacity(panels * depth);
    let slots = steps.spare_capacity_mut();
    for step in 0..depth {
        let first = matrix.row(2 * step);
        let second = matrix.row(2 * step + 1);
        for panel in 0..panels {
            let mut vectors = [alternating; PANEL_VECTORS];
            for (index, vector) in vectors.iter_mut().enumerate() {
                let start = panel * PANEL + index * LANES;
                let both = rounded(load(first, start), load(second, start));
                *vector = _mm512_permutexvar_epi16(alternating, both);
            }
            slots[panel * depth + step].write(PanelRow(vectors));
        }
    }
    // SAFETY: the loops have written each step of each panel.
    unsafe { steps.set_len(panels * depth) };
    steps
}

/// The panels, one after another, of the matrix whose columns are the stored rows.
#[target_feature(enable = "avx512f,avx512bw,avx512bf16")]
pub(super) fn of_columns(matrix: Matrix) -> Vec<PanelRow> {
    let depth = matrix.width.div_ceil(2);
    let mut steps = Vec::with_capacity(matrix.height.div_ceil(PANEL) * depth);
    // For each run of steps, a square for each vector of a panel's row.
    let mut squares = vec![[[neighbours(&[], 0); LANES]; PANEL_VECTORS]; depth.div_ceil(LANES)];
    for panel in (0..matrix.height).step_by(PANEL) {
        // The stored rows are read from end to end, in the order that the processor prefetches.
        for column in 0..PANEL {
            let row = matrix.row(panel + column);
            for (run, squares) in squares.iter_mut().enumerate() {
                squares[column / LANES][column % LANES] = neighbours(row, 2 * LANES * run);
            }
        }
        for (run, squares) in squares.iter_mut().enumerate() {
            for square in &mut *squares {
                transpose(square);
            }
            let [first, second, third] = &*squares;
            let rows = (0..LANES).map(|step| PanelRow([first[step], second[step], third[step]]));
            steps.extend(rows.take(depth - run * LANES));
        }
    }
    steps
}

/// Transposes a square of 32-bit values. Each round interleaves its upper and its lower half, which
/// moves one bit of a value's row number into its column number.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose(square: &mut [__m512i; LANES]) {
    const HALF: usize = LANES / 2;
    let interleaving = |first_lane: usize| {
        let lanes = array::from_fn(|at| (first_lane + at / 2 + at % 2 * LANES) as u32);
        // SAFETY: both are plain bits.
        unsafe { transmute::<[u32; LANES], __m512i>(lanes) }
    };
    let low = interleaving(0);
    let high = interleaving(HALF);
    for _ in 0..LANES.ilog2() {
        let old = *square;
        for row in 0..HALF {
            square[2 * row] = _mm512_permutex2var_epi32(old[row], low, old[row + HALF]);
            square[2 * row + 1] = _mm512_permutex2var_epi32(old[row], high, old[row + HALF]);
        }
    }
}

/// A vector of pairs from the values of a row at `start` and after it.
#[inline]
#[target_feature(enable = "avx512f,avx512bf16")]
fn neighbours(row: &[f32], start: usize) -> __m512i {
    rounded(load(row, start), load(row, start + LANES))
}

/// Both vectors in bf16, one after the other. It rounds to the nearest, and a tie to even.
#[inline]
#[target_feature(enable = "avx512f,avx512bf16")]
fn rounded(first: __m512, second: __m512) -> __m512i {
    // SAFETY: both are plain bits.
    unsafe { transmute::<__m512bh, __m512i>(_mm512_cvtne2ps_pbh(second, first)) }
}

/// The values of a row from `start` on, with zeros past its end.
#[inline]
#[target_feature(enable = "avx512f")]
fn load(row: &[f32], start: usize) -> __m512 {
    match row.get(start..).unwrap_or_default() {
        [] => _mm512_setzero_ps(),
        // Masked loads are several times slower when the values are not in the cache.
        rest if rest.len() >= LANES => {
            _mm_prefetch::<_MM_HINT_T1>(rest.as_ptr().wrapping_add(PREFETCH_DISTANCE).cast());
            // SAFETY: there is a whole vector.
            unsafe { _mm512_loadu_ps(rest.as_ptr()) }
        }
        // SAFETY: the mask covers only `rest`.
        rest => unsafe { _mm512_maskz_loadu_ps(mask(rest.len()), rest.as_ptr()) },
    }
}

/// The mask of the first lanes, up to `count`.
#[inline(always)]
fn mask(count: usize) -> u16 {
    ((1_u32 << count.min(LANES)) - 1) as u16
}
