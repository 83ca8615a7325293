//! The update of an embedding table on a CPU, from a gradient that names only a few rows.
//!
//! Dense Adam moves every row at every step. But a row's momentum shrinks by a tenth at each step
//! without a gradient, so its moves soon vanish in the rounding of its weights. From then on the row
//! rests: only its averages decay, and that is made up for in one go when it is next used.

use super::rule::{Rule, Slot, apply_fused};

/// After so many steps without a gradient, the momentum has shrunk to 1e-7 of what it was.
const STEPS_TO_REST: u64 = 150;

/// Adam's move is the rate times the ratio of the momentum to the root of the mean square. This is
/// about the ratio with which a row comes to rest.
const SPENT: f32 = 1e-7;

/// For each row of a table, the steps since its last gradient.
#[derive(Debug, Default)]
pub(super) struct IdleSteps(Vec<u64>);

impl IdleSteps {
    /// One step. `given` has the rows with a gradient, in ascending order; its values count times `scale`.
    pub(super) fn update<'a>(
        &mut self,
        rule: Rule,
        table: Slot<&mut [f32]>,
        width: usize,
        given: impl Iterator<Item = (usize, &'a [f32])>,
        scale: f32,
    ) {
        if self.0.is_empty() {
            let rows = table.memory.chunks(width).zip(table.square.chunks(width));
            self.0.extend(rows.map(|(memory, square)| idle_steps(memory, square)));
        }
        let mut given = given.peekable();
        let zeros = vec![0.0; width];
        for (index, (idle, mut row)) in self.0.iter_mut().zip(rows(table, width)).enumerate() {
            if let Some((_, gradient)) = given.next_if(|&(row, _)| row == index) {
                wake(rule, &mut row, idle);
                apply_fused(rule, row, gradient, scale);
                continue;
            }
            if *idle < STEPS_TO_REST {
                apply_fused(rule, row, &zeros, scale);
            }
            *idle += 1;
        }
    }

    /// Brings the averages of all resting rows up to date, and forgets the counts. The next step then
    /// starts from the averages alone, as it would after a checkpoint.
    pub(super) fn wake_all(&mut self, rule: Rule, table: Slot<&mut [f32]>) {
        let Some(width) = table.weight.len().checked_div(self.0.len()) else { return };
        for (idle, mut row) in self.0.iter_mut().zip(rows(table, width)) {
            wake(rule, &mut row, idle);
        }
        self.0.clear();
    }
}

/// The count that a row starts with: it rests at once if it has no momentum to speak of.
fn idle_steps(memory: &[f32], square: &[f32]) -> u64 {
    let is_spent = |(momentum, square): (&f32, &f32)| momentum.abs() <= SPENT * square.sqrt();
    if memory.iter().zip(square).all(is_spent) { STEPS_TO_REST } else { 0 }
}

fn rows(table: Slot<&mut [f32]>, width: usize) -> impl Iterator<Item = Slot<&mut [f32]>> {
    let averages = table.memory.chunks_mut(width).zip(table.square.chunks_mut(width));
    let rows = table.weight.chunks_mut(width).zip(averages);
    rows.map(|(weight, (memory, square))| Slot { weight, memory, square })
}

fn wake(rule: Rule, row: &mut Slot<&mut [f32]>, idle: &mut u64) {
    if *idle > STEPS_TO_REST {
        rule.decay(row, *idle - STEPS_TO_REST);
    }
    *idle = 0;
}
