//! Rows of `f32`, the arithmetic on them, and their file format.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::pages::Pages;
use crate::storage::{At, FileError};

/// The key of our JSON in a safetensors file's metadata.
const HEADER: &str = "evalatin";

#[derive(Debug)]
pub(super) struct Matrix {
    pub(super) width: usize,
    pub(super) values: Pages<f32>,
}

impl Matrix {
    #[inline(always)]
    pub(super) fn row(&self, index: u32) -> &[f32] {
        &self.values[index as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, index: u32) -> &mut [f32] {
        &mut self.values[index as usize * self.width..][..self.width]
    }

    /// Starts to load a row into the processor's cache. Training reads rows at random from
    /// hundreds of megabytes, and would otherwise spend most of its time waiting for them.
    #[inline(always)]
    #[allow(unsafe_code, reason = "there is no safe prefetch")]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn prefetch(&self, index: u32) {
        #[cfg(target_arch = "x86_64")]
        for cache_line in self.row(index).chunks(16) {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            // SAFETY: the instruction is part of SSE, which every x86-64 has, and only a hint.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(cache_line.as_ptr().cast()) };
        }
    }

    /// Sets `mean` to the mean of some rows, or to zero if there are none.
    #[inline(always)]
    pub(super) fn mean_of(&self, rows: &[u32], mean: &mut [f32]) {
        mean.fill(0.0);
        let share = 1.0 / rows.len() as f32;
        for &row in rows {
            add_scaled(mean, share, self.row(row));
        }
    }
}

/// Sixteen lanes fill a register of AVX-512.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    crate::dot::dot::<f32, 16>(a, b)
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f32], scale: f32, term: &[f32]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += scale * term;
    }
}

/// Writes named matrices and a header as safetensors.
pub(super) fn write(
    path: &Path,
    header: &impl Serialize,
    matrices: &[(&str, &Matrix)],
) -> io::Result<()> {
    let metadata = HashMap::from([(HEADER.to_owned(), serde_json::to_string(header)?)]);
    let views = matrices.iter().map(|&(name, Matrix { width, values })| {
        let shape = vec![values.len() / width, *width];
        Ok((name, TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(&values[..]))?))
    });
    let views = views.collect::<Result<Vec<_>, SafeTensorError>>().map_err(io::Error::other)?;
    let views = views.iter().map(|(name, view)| (name, view));
    safetensors::serialize_to_file(views, &Some(metadata), path).map_err(io::Error::other)
}

/// Reads what [`write`] wrote.
pub(super) fn load<H: DeserializeOwned, const N: usize>(
    path: &Path,
    names: [&str; N],
) -> Result<(H, [Matrix; N]), FileError> {
    let bytes = fs::read(path).at(path)?;
    let parts = || {
        let (_, metadata) = SafeTensors::read_metadata(&bytes).ok()?;
        let header = metadata.metadata().as_ref()?.get(HEADER)?.clone();
        let tensors = SafeTensors::deserialize(&bytes).ok()?;
        let matrices = names.iter().map(|name| {
            let view = tensors.tensor(name).ok()?;
            let floats = view.data().as_chunks().0;
            let values =
                Pages::filled(floats.len(), floats.iter().copied().map(f32::from_le_bytes));
            Some(Matrix { width: *view.shape().get(1)?, values })
        });
        Some((header, matrices.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    };
    let damaged = || io::Error::other("the file is damaged; delete its folder to train it again");
    let (header, matrices) = parts().ok_or_else(damaged).at(path)?;
    Ok((serde_json::from_str(&header).at(path)?, matrices))
}
