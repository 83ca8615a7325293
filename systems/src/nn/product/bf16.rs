//! Matrix products in AVX-512 BF16, from and to fp32.
//!
//! libtorch hands these to oneDNN, which compiles and keeps a kernel for each new shape, and repacks
//! the weights at each call. Our shapes seldom repeat, so that took half of a step and gigabytes.

#![allow(unsafe_code, reason = "the kernel is written in intrinsics")]

use std::arch::x86_64::{
    __m512bh, __m512i, _mm512_dpbf16_ps, _mm512_mask_storeu_ps, _mm512_set1_epi32,
    _mm512_setzero_ps,
};
use std::mem::transmute;

use super::packing::{LANES, Matrix, PANEL, Pair, PanelRow, of_columns, of_rows, paired};

/// A tile of the product has up to this many rows and [`PANEL`] columns: 24 of the 32 registers.
const TILE_ROWS: usize = 8;
/// So many rows of the left factor stay in the cache while all panels pass them.
const BLOCK_ROWS: usize = 2 * PANEL;

/// A right factor, as panels of [`PANEL`] columns. Having one proves that the processor can use it.
#[derive(Debug)]
pub(super) struct Panels {
    steps: Vec<PanelRow>,
    /// The steps in each panel.
    depth: usize,
    columns: usize,
}

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx512bf16") && is_x86_feature_detected!("avx512bw")
}

impl Panels {
    /// Packs a matrix that is not empty.
    pub(super) fn new(matrix: Matrix) -> Self {
        assert!(is_available());
        let (summed, columns) = matrix.shape();
        // SAFETY: the processor has the features.
        let steps =
            unsafe { if matrix.is_transposed { of_columns(matrix) } else { of_rows(matrix) } };
        Self { steps, depth: summed.div_ceil(2), columns }
    }

    /// Writes `left` times this, row after row.
    pub(super) fn times(&self, left: Matrix, product: &mut [f32]) {
        let (rows, summed) = left.shape();
        assert!(summed.div_ceil(2) == self.depth && product.len() == rows * self.columns);
        // SAFETY: `new` has checked the features.
        unsafe {
            if left.is_transposed {
                let panels = of_rows(left);
                let start = |row| {
                    &PanelRow::flattened(&panels)[row / PANEL * self.depth * PANEL + row % PANEL..]
                };
                self.tiles(start, [1, PANEL], product);
            } else {
                let pairs = paired(left);
                self.tiles(|row| &pairs[row * self.depth..], [self.depth, 1], product);
            }
        }
    }

    /// `left` gives the left factor from the start of a row on. `strides` lead to its next row,
    /// and to the next pair of a row.
    #[target_feature(enable = "avx512f,avx512bf16")]
    fn tiles<'a>(
        &self,
        left: impl Fn(usize) -> &'a [Pair],
        strides: [usize; 2],
        product: &mut [f32],
    ) {
        let rows = product.len() / self.columns;
        for block in (0..rows).step_by(BLOCK_ROWS) {
            for (panel, column) in self.steps.chunks(self.depth).zip((0..).step_by(PANEL)) {
                let width = PANEL.min(self.columns - column);
                let mut row = block;
                let end = rows.min(block + BLOCK_ROWS);
                while row < end {
                    let out = &mut product[row * self.columns + column..];
                    let tile = Tile {
                        left: left(row),
                        strides,
                        panel,
                        width,
                        out,
                        out_stride: self.columns,
                    };
                    row += match end - row {
                        TILE_ROWS.. => tile.of_height::<TILE_ROWS>(),
                        4.. => tile.of_height::<4>(),
                        2.. => tile.of_height::<2>(),
                        _ => tile.of_height::<1>(),
                    };
                }
            }
        }
    }
}

struct Tile<'a> {
    left: &'a [Pair],
    strides: [usize; 2],
    panel: &'a [PanelRow],
    width: usize,
    out: &'a mut [f32],
    out_stride: usize,
}

impl Tile<'_> {
    /// Returns the height.
    #[target_feature(enable = "avx512f,avx512bf16")]
    fn of_height<const ROWS: usize>(self) -> usize {
        match self.width.div_ceil(LANES) {
            1 => self.multiply::<ROWS, 1>(),
            2 => self.multiply::<ROWS, 2>(),
            _ => self.multiply::<ROWS, 3>(),
        }
        ROWS
    }

    #[target_feature(enable = "avx512f,avx512bf16")]
    fn multiply<const ROWS: usize, const VECTORS: usize>(self) {
        let Self { left, strides: [down, along], panel, width, out, out_stride } = self;
        assert!((ROWS - 1) * down + (panel.len() - 1) * along < left.len());
        let mut sums = [[_mm512_setzero_ps(); VECTORS]; ROWS];
        for (index, &step) in panel.iter().enumerate() {
            // SAFETY: both are plain bits.
            let right = unsafe { transmute::<PanelRow, [__m512bh; 3]>(step) };
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: the index is at most the one asserted above, and the vectors are plain bits.
                let pair = unsafe {
                    let pair = *left.get_unchecked(row * down + index * along);
                    transmute::<__m512i, __m512bh>(_mm512_set1_epi32(pair.cast_signed()))
                };
                for (sum, right) in sums.iter_mut().zip(right) {
                    *sum = _mm512_dpbf16_ps(*sum, pair, right);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            for (cells, sum) in out[row * out_stride..][..width].chunks_mut(LANES).zip(sums) {
                let mask = u16::MAX >> (LANES - cells.len());
                // SAFETY: the mask covers only `cells`.
                unsafe { _mm512_mask_storeu_ps(cells.as_mut_ptr(), mask, sum) };
            }
        }
    }
}
