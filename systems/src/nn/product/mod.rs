//! Matrix products outside autograd. They take and give fp32, and multiply in numbers of some kind.

#[cfg(target_arch = "x86_64")]
mod bf16;
#[cfg(target_arch = "x86_64")]
mod packing;

use tch::{Kind, Tensor};

/// A right factor, made ready for any number of products.
#[derive(Debug)]
pub(super) struct Factor(Prepared);

#[derive(Debug)]
enum Prepared {
    Cast(Tensor),
    /// With its number of columns.
    #[cfg(target_arch = "x86_64")]
    Packed(bf16::Panels, i64),
}

/// Whether this processor has instructions for bf16.
pub(super) fn cpu_has_bf16() -> bool {
    cfg_select! {
        target_arch = "x86_64" => bf16::is_available(),
        _ => false,
    }
}

impl Factor {
    pub(super) fn new(matrix: &Tensor, kind: Kind) -> Self {
        #[cfg(target_arch = "x86_64")]
        if kind == Kind::BFloat16
            && matrix.device() == tch::Device::Cpu
            && cpu_has_bf16()
            && matrix.numel() > 0
        {
            return Self(Prepared::Packed(
                packed::view(matrix, bf16::Panels::new),
                matrix.size()[1],
            ));
        }
        Self(Prepared::Cast(matrix.detach().to_kind(kind)))
    }

    /// `left` times this factor.
    pub(super) fn left_matmul(&self, left: &Tensor) -> Tensor {
        match &self.0 {
            Prepared::Cast(right) => {
                left.detach().to_kind(right.kind()).mm(right).to_kind(Kind::Float)
            }
            #[cfg(target_arch = "x86_64")]
            Prepared::Packed(panels, columns) => packed::product(left, panels, *columns),
        }
    }

    /// That product plus an addend, which in fp32 is one call.
    pub(super) fn left_matmul_plus(&self, left: &Tensor, addend: Option<&Tensor>) -> Tensor {
        match (&self.0, addend) {
            (_, None) => self.left_matmul(left),
            (Prepared::Cast(right), Some(addend)) if right.kind() == Kind::Float => {
                addend.detach().addmm(&left.detach(), right)
            }
            (_, Some(addend)) => self.left_matmul(left) + addend.detach(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "the kernel works on the tensors' own memory")]
mod packed {
    use tch::{Device, Kind, Tensor};

    use super::bf16::Panels;
    use super::packing::Matrix;
    use crate::nn::values::{values, values_mut};

    /// Lends a tensor's values to `read`, which must not call libtorch.
    pub(super) fn view<T>(matrix: &Tensor, read: impl FnOnce(Matrix) -> T) -> T {
        let strides = matrix.stride();
        let matrix = matrix.detach();
        let is_transposed = strides[0] < strides[1];
        let mut stored = if is_transposed { matrix.tr() } else { matrix };
        let (height, width) = stored.size2().expect("a factor is a matrix");
        // Some columns of a weight are read where they lie, with gaps between their rows.
        let stride = match stored.stride()[..] {
            [stride, 1] if stride >= width => stride,
            _ => {
                stored = stored.contiguous();
                width
            }
        };
        let span = stored.as_strided([(height - 1) * stride + width], [1], None);
        read(Matrix {
            // SAFETY: only libtorch could write to the tensor.
            values: unsafe { values(&span) },
            height: height as usize,
            width: width as usize,
            stride: stride as usize,
            is_transposed,
        })
    }

    pub(super) fn product(left: &Tensor, right: &Panels, columns: i64) -> Tensor {
        let mut product = Tensor::empty([left.size()[0], columns], (Kind::Float, Device::Cpu));
        if product.numel() > 0 {
            // SAFETY: the tensor is new, and nothing shares its memory.
            let cells = unsafe { values_mut(&mut product) };
            view(left, |left| right.times(left, cells));
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tch::Device;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_product_in_bf16_is_that_of_the_rounded_factors(
            [rows, summed, columns] in [0..110_i64, 0..70, 1..110],
            gap in 0..2_i64,
            [left_is_transposed, right_is_transposed] in any::<[bool; 2]>(),
        ) {
            let matrix = |rows, columns, is_transposed| {
                let [height, width] = if is_transposed { [columns, rows] } else { [rows, columns] };
                let values = Tensor::arange(height * (width + gap), (Kind::Float, Device::Cpu)).sin();
                let stored = values.view([height, width + gap]).narrow(1, gap, width);
                if is_transposed { stored.tr() } else { stored }
            };
            let left = matrix(rows, summed, left_is_transposed);
            let right = matrix(summed, columns, right_is_transposed);
            let rounded = |matrix: &Tensor| matrix.to_kind(Kind::BFloat16).to_kind(Kind::Float);
            // libtorch, which serves on other processors, rounds the product too.
            let tolerance = if cpu_has_bf16() { 1e-5 } else { 1e-2 };
            let ours = Factor::new(&right, Kind::BFloat16).left_matmul(&left);
            prop_assert!(ours.allclose(&rounded(&left).mm(&rounded(&right)), tolerance, tolerance, false));
        }
    }
}
