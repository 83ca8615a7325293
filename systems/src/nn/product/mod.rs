//! Matrix products outside autograd. They take and give fp32, and multiply in numbers of some kind.

#[cfg(target_arch = "x86_64")]
mod bf16;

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

    use super::bf16::{Matrix, Panels};
    use crate::nn::values::{values, values_mut};

    /// Lends a tensor's values to `read`, which must not call libtorch.
    pub(super) fn view<T>(matrix: &Tensor, read: impl FnOnce(Matrix) -> T) -> T {
        let strides = matrix.stride();
        let matrix = matrix.detach();
        let is_transposed = strides[0] < strides[1];
        let stored = if is_transposed { matrix.tr() } else { matrix }.contiguous();
        let width = stored.size()[1] as usize;
        // SAFETY: only libtorch could write to the tensor.
        read(Matrix { values: unsafe { values(&stored) }, width, is_transposed })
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
            [rows, summed, columns] in [0..110_i64, 0..20, 1..110],
            [left_is_transposed, right_is_transposed] in any::<[bool; 2]>(),
        ) {
            let matrix = |rows, columns, is_transposed| {
                let values = Tensor::arange(rows * columns, (Kind::Float, Device::Cpu)).sin();
                if is_transposed { values.view([columns, rows]).tr() } else { values.view([rows, columns]) }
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
