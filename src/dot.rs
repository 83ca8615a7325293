//! The dot product that skip-gram, the bootstrap and the choice of features spend their time in.

use std::array;
use std::iter::Sum;
use std::ops::{Add, Mul};

/// The sum runs in fixed lanes and without fused multiply-adds. That lets the compiler vectorise it,
/// and gives the same bits on every processor.
#[inline(always)]
pub(crate) fn dot<T, const LANES: usize>(a: &[T], b: &[T]) -> T
where
    T: Copy + Default + Sum + Add<Output = T> + Mul<Output = T>,
{
    let (lanes, rest) = lane_sums::<T, LANES>(a, b);
    lanes.into_iter().sum::<T>() + rest
}

/// As [`dot`], but the lanes are added in halves. For short vectors, adding them in turn takes most of the time.
#[inline(always)]
pub(crate) fn wide_dot(a: &[f32], b: &[f32]) -> f32 {
    let (lanes, rest) = lane_sums::<f32, 16>(a, b);
    let eight: [f32; 8] = array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3]) + rest
}

/// Each lane's sum, and that of the products after the last whole block.
#[inline(always)]
fn lane_sums<T, const LANES: usize>(a: &[T], b: &[T]) -> ([T; LANES], T)
where
    T: Copy + Default + Sum + Add<Output = T> + Mul<Output = T>,
{
    let (a_blocks, a_rest) = a.as_chunks::<LANES>();
    let (b_blocks, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [T::default(); LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            lanes[lane] = lanes[lane] + a[lane] * b[lane];
        }
    }
    (lanes, a_rest.iter().zip(b_rest).map(|(&a, &b)| a * b).sum())
}
