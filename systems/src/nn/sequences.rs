use tch::{Device, Tensor};

/// Says how the rows of a `[items, features]` tensor divide into sequences.
///
/// Networks keep their items in that flat form. Only an LSTM sees padding, and always after a
/// sequence's end in its own direction, where it cannot change a result.
#[derive(Debug)]
pub struct Sequences {
    pub(super) count: i64,
    pub(super) longest: i64,
    pub(super) items: i64,
    pub(super) forward: Padding,
    pub(super) backward: Padding,
    /// `[sequences]`: the row of each sequence's last item.
    pub last_items: Tensor,
}

/// The way between flat rows and a `[time, sequences]` grid.
#[derive(Debug)]
pub(super) struct Padding {
    /// `[time × sequences]`: the item in each cell; any item, in a cell past a sequence's end.
    pub(super) item_of_cell: Tensor,
    /// `[items]`: the cell of each item.
    pub(super) cell_of_item: Tensor,
}

impl Sequences {
    /// One or more sequences of these lengths, none of them zero, one after another.
    pub fn new(lengths: &[usize], device: Device) -> Self {
        assert!(!lengths.is_empty() && !lengths.contains(&0), "sequences cannot be empty");
        let (count, longest) = (lengths.len(), lengths.iter().copied().max().unwrap_or(0));
        let padding = |time_of: fn(usize, usize) -> usize| {
            let (mut item_of_cell, mut cell_of_item) = (vec![0; longest * count], Vec::new());
            for (sequence, &length) in lengths.iter().enumerate() {
                for position in 0..length {
                    let cell = time_of(position, length) * count + sequence;
                    item_of_cell[cell] = cell_of_item.len() as i64;
                    cell_of_item.push(cell as i64);
                }
            }
            Padding {
                item_of_cell: Tensor::from_slice(&item_of_cell).to(device),
                cell_of_item: Tensor::from_slice(&cell_of_item).to(device),
            }
        };
        let last_items = lengths.iter().scan(-1, |last, &length| {
            *last += length as i64;
            Some(*last)
        });
        Self {
            count: count as i64,
            longest: longest as i64,
            items: lengths.iter().sum::<usize>() as i64,
            forward: padding(|position, _| position),
            backward: padding(|position, length| length - 1 - position),
            last_items: Tensor::from_slice(&last_items.collect::<Vec<_>>()).to(device),
        }
    }
}
