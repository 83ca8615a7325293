//! The dot product that skip-gram and the bootstrap spend their time in.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// The sum runs in fixed lanes and without fused multiply-adds. That lets the compiler vectorise it,
/// and gives the same bits on every processor.
#[inline(always)]
pub(crate) fn dot<T, const LANES: usize>(a: &[T], b: &[T]) -> T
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
    lanes.into_iter().sum::<T>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| a * b).sum::<T>()
}
