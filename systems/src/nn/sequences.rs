use std::cmp::Reverse;
use std::iter;

use tch::{Device, Tensor};

use super::{indices, starts};

/// What one more call of the CPU's LSTM kernel costs, in cells of a grid.
const CALL_COST: usize = 32;

/// Says how the rows of an `[items, features]` tensor divide into sequences.
///
/// Networks keep their items in that flat form. An LSTM gets them as a few `[time, sequences]` grids
/// that follow each other in time, each with fewer sequences than the last. Padding is thus small,
/// and comes after a sequence's end in the LSTM's own direction, where it cannot change a result.
#[derive(Debug)]
pub struct Sequences {
    pub(super) items: i64,
    /// The time steps and the sequences of each grid.
    pub(super) grids: Vec<[i64; 2]>,
    pub(super) forward: Padding,
    pub(super) backward: Padding,
    /// `[sequences]`: the row of each sequence's first item.
    pub first_items: Tensor,
    /// `[sequences]`: the row of each sequence's last item.
    pub last_items: Tensor,
}

/// The way between flat rows and the cells of the grids.
#[derive(Debug)]
pub(super) struct Padding {
    /// `[cells]`: the item in each cell; any item, in a cell past a sequence's end.
    pub(super) item_of_cell: Tensor,
    /// `[items]`: the cell of each item.
    pub(super) cell_of_item: Tensor,
}

impl Sequences {
    /// One or more sequences of these lengths, none of them zero, one after another.
    pub fn new(lengths: &[usize], device: Device) -> Self {
        assert!(!lengths.is_empty() && !lengths.contains(&0), "sequences cannot be empty");
        let (starts, items) = (starts(lengths.iter().copied()), lengths.iter().sum());
        let mut longest_first: Vec<_> = (0..lengths.len()).collect();
        longest_first.sort_by_key(|&sequence| Reverse(lengths[sequence]));
        let grids = grids(lengths, if device == Device::Cpu { CALL_COST } else { usize::MAX / 4 });
        let widths = || grids.iter().flat_map(|&[time, sequences]| iter::repeat_n(sequences, time));
        let first_cells = self::starts(widths());

        let indices = |values: Vec<usize>| indices(values, device);
        let padding = |time_of: fn(usize, usize) -> usize| {
            let (mut item_of_cell, mut cell_of_item) = (vec![0; widths().sum()], vec![0; items]);
            for (column, &sequence) in longest_first.iter().enumerate() {
                for position in 0..lengths[sequence] {
                    let cell = first_cells[time_of(position, lengths[sequence])] + column;
                    item_of_cell[cell] = starts[sequence] + position;
                    cell_of_item[starts[sequence] + position] = cell;
                }
            }
            Padding { item_of_cell: indices(item_of_cell), cell_of_item: indices(cell_of_item) }
        };
        Self {
            items: items as i64,
            forward: padding(|position, _| position),
            backward: padding(|position, length| length - 1 - position),
            last_items: indices(
                starts.iter().zip(lengths).map(|(start, length)| start + length - 1).collect(),
            ),
            first_items: indices(starts),
            grids: grids.iter().map(|grid| grid.map(|size| size as i64)).collect(),
        }
    }
}

/// Cuts time into grids with the least cost: their cells, and `call_cost` for each but the first.
fn grids(lengths: &[usize], call_cost: usize) -> Vec<[usize; 2]> {
    let mut cuts: Vec<_> = lengths.iter().copied().chain([0]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let alive: Vec<_> =
        cuts.iter().map(|&time| lengths.iter().filter(|&&length| length > time).count()).collect();
    // For each cut, the least cost of the time after it, and the next cut on that way.
    let mut best = vec![(0, 0); cuts.len()];
    for from in (0..cuts.len() - 1).rev() {
        let cost = |to: usize| {
            (cuts[to] - cuts[from]) * alive[from]
                + if alive[to] > 0 { call_cost + best[to].0 } else { 0 }
        };
        best[from] =
            (from + 1..cuts.len()).map(|to| (cost(to), to)).min().expect("a later cut exists");
    }
    let way =
        iter::successors(Some(0), |&from| Some(best[from].1)).take_while(|&from| alive[from] > 0);
    way.map(|from| [cuts[best[from].1] - cuts[from], alive[from]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_cut_only_where_that_saves_more_than_it_costs() {
        assert_eq!(grids(&[3, 40, 4, 4], 32), [[4, 4], [36, 1]]);
        assert_eq!(grids(&[3, 10, 4, 4], 32), [[10, 4]]);
    }
}
