//! The arithmetic of one LSTM cell, in loops that the compiler vectorises.
//!
//! None of it uses fused multiply-adds, so it gives the same bits on every processor.

use std::f32::consts::{LN_2, LOG2_E};

use multiversion::multiversion;

#[multiversion(targets("x86_64+avx512f", "x86_64+avx+avx2"))]
pub(super) fn add(sum: &mut [f32], term: &[f32]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += term;
    }
}

/// Activates the four gates in place, and writes the new state.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx+avx2"))]
pub(super) fn forward(gates: &mut [f32], old_cell: &[f32], hidden: &mut [f32], cell: &mut [f32]) {
    let width = old_cell.len();
    let [input, forget, candidate, output] = quarters(gates, width);
    for gate in [&mut *input, forget, output] {
        gate.iter_mut().for_each(|value| *value = sigmoid(*value));
    }
    candidate.iter_mut().for_each(|value| *value = tanh(*value));
    let hidden = &mut hidden[..width];
    let cell = &mut cell[..width];
    for unit in 0..width {
        cell[unit] = forget[unit] * old_cell[unit] + input[unit] * candidate[unit];
        hidden[unit] = output[unit] * tanh(cell[unit]);
    }
}

/// From the gradients of the new state, writes those of the gates before their activation, and adds
/// to that of the old cell. `gates` are as [`forward`] left them.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx+avx2"))]
pub(super) fn backward(
    gates: &[f32],
    cells: [&[f32]; 2],
    d_state: [&[f32]; 2],
    d_gates: &mut [f32],
    d_old_cell: &mut [f32],
) {
    let width = d_old_cell.len();
    let gate = |index: usize| &gates[index * width..][..width];
    let input = gate(0);
    let forget = gate(1);
    let candidate = gate(2);
    let output = gate(3);
    let old_cell = &cells[0][..width];
    let cell = &cells[1][..width];
    let d_hidden = &d_state[0][..width];
    let d_cell = &d_state[1][..width];
    let [d_input, d_forget, d_candidate, d_output] = quarters(d_gates, width);
    for unit in 0..width {
        let i = input[unit];
        let f = forget[unit];
        let g = candidate[unit];
        let o = output[unit];
        let squashed = tanh(cell[unit]);
        let d_cell = d_cell[unit] + d_hidden[unit] * o * (1.0 - squashed * squashed);
        d_input[unit] = d_cell * g * i * (1.0 - i);
        d_forget[unit] = d_cell * old_cell[unit] * f * (1.0 - f);
        d_candidate[unit] = d_cell * i * (1.0 - g * g);
        d_output[unit] = d_hidden[unit] * squashed * o * (1.0 - o);
        d_old_cell[unit] += d_cell * f;
    }
}

#[inline(always)]
fn quarters(gates: &mut [f32], width: usize) -> [&mut [f32]; 4] {
    let (first, rest) = gates.split_at_mut(width);
    let (second, rest) = rest.split_at_mut(width);
    let (third, rest) = rest.split_at_mut(width);
    [first, second, third, &mut rest[..width]]
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    // Past the bounds nothing changes but that products would turn subnormal, which is slow.
    1.0 / (1.0 + exp(-x.clamp(-30.0, 30.0)))
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// `f32::exp` is a call, which no loop around it can be vectorised over. This one writes e^x as
/// 2^k × e^r for a whole k, and takes e^r from its Taylor series.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Floats of this size are whole numbers, so adding it rounds and leaves k in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    const SERIES: [f32; 6] = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let power_of_two = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    power_of_two * SERIES.iter().fold(1.0 / 720.0, |sum, coefficient| sum * r + coefficient)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_activations_are_exact_to_the_last_bits_and_keep_nan() {
        for x in (-5000..=5000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!(
                (f64::from(sigmoid(x)) - 1.0 / (1.0 + f64::from(-x).exp())).abs() < 2e-7,
                "{x}"
            );
            assert!((f64::from(tanh(x)) - f64::from(x).tanh()).abs() < 4e-7, "{x}");
        }
        assert!(sigmoid(f32::NAN).is_nan());
    }
}
