//! libtorch's LSTM as a node of a graph, in floats or in 8-bit integers.

use super::graph::{Graph, Numbers};
use super::proto::{Attribute, element};
use super::weights::Weight;
use crate::storage::FileError;

/// The gates of a cell.
const GATES: usize = 4;

/// Weights stay within this, so that a CPU without VNNI cannot overflow, and gives the same sums.
const MAX_LEVEL: f32 = 63.0;

/// The range that inputs are cut to. They are sums of a ReLU's output and of states within ±1.
const INPUT_RANGE: [f32; 2] = [-1.0, 15.0];

/// A gate with this bias is wide open.
const SATURATING: f32 = 20.0;

/// One direction, with its gates in ONNX's order: input, output, forget, cell.
struct Direction {
    /// `[GATES × hidden, input]`
    of_input: Weight,
    /// `[GATES × hidden, hidden]`
    recurrent: Weight,
    /// Two of `[GATES × hidden]`, which are added.
    biases: Vec<f32>,
}

impl Graph<'_> {
    /// From `[time, sequences, input]` to `[time, sequences, directions × hidden]`. `layers` names
    /// the forward layer, and the backward one if there is one.
    pub(crate) fn lstm(
        &mut self,
        layers: &[String],
        input: &str,
        lengths: &str,
    ) -> Result<String, FileError> {
        let (states, _) = self.lstm_in(Numbers::Fp32, layers, input, lengths)?;
        Ok(self.side_by_side(&states))
    }

    /// The layer that `nn::BiLstm` names so.
    pub(crate) fn bilstm(
        &mut self,
        name: &str,
        input: &str,
        lengths: &str,
    ) -> Result<String, FileError> {
        self.lstm(&both_ways(name), input, lengths)
    }

    /// As [`bilstm`](Self::bilstm), for inputs in [`INPUT_RANGE`], which can be 8-bit integers.
    pub(crate) fn residual_bilstm(
        &mut self,
        name: &str,
        input: &str,
        lengths: &str,
    ) -> Result<String, FileError> {
        let (mut states, hidden) = self.lstm_in(self.numbers, &both_ways(name), input, lengths)?;
        if self.numbers == Numbers::Int8 {
            let [start, end, axis] = [0, hidden as i64, 3].map(|value| self.integers(&[value]));
            states = self.op("Slice", &[&states, &start, &end, &axis]);
        }
        let states = self.side_by_side(&states);
        Ok(self.op("Add", &[&states, input]))
    }

    fn side_by_side(&mut self, states: &str) -> String {
        let states =
            self.op_with("Transpose", &[states], &[Attribute::integers("perm", &[0, 2, 1, 3])]);
        self.reshape(&states, &[0, 0, -1])
    }

    /// The states, `[time, directions, sequences, units]`, and how many of the units are the layer's own.
    fn lstm_in(
        &mut self,
        numbers: Numbers,
        layers: &[String],
        input: &str,
        lengths: &str,
    ) -> Result<(String, usize), FileError> {
        let directions = layers.iter().map(|layer| self.direction(layer));
        let mut directions = directions.collect::<Result<Vec<_>, _>>()?;
        let hidden = directions[0].recurrent.shape[1];
        if numbers == Numbers::Int8 {
            directions.iter_mut().for_each(Direction::add_bounds);
        }
        let name = |part: &str| format!("{}.{part}", layers[0]);
        let way = if layers.len() == 2 { "bidirectional" } else { "forward" };
        let attributes = [
            Attribute::integer("hidden_size", directions[0].recurrent.shape[1] as i64),
            Attribute::text("direction", way),
        ];
        let lengths =
            self.op_with("Cast", &[lengths], &[Attribute::integer("to", element::INT32.into())]);
        let biases = Weight {
            shape: vec![directions.len(), directions[0].biases.len()],
            values: directions.iter().flat_map(|it| &it.biases).copied().collect(),
        };
        let biases = self.floats(&name("B"), &biases);
        let of_input = Vec::from_iter(directions.iter().map(|it| &it.of_input));
        let recurrent = Vec::from_iter(directions.iter().map(|it| &it.recurrent));
        if numbers != Numbers::Int8 {
            let of_input = self.floats(&name("W"), &stacked(&of_input));
            let recurrent = self.floats(&name("R"), &stacked(&recurrent));
            let inputs = [input, &of_input, &recurrent, &biases, &lengths];
            return Ok((self.op_with("LSTM", &inputs, &attributes), hidden));
        }
        let input = self.bounded(input);
        let [of_input, input_scales, input_zeros] = self.quantised(&name("W"), &of_input);
        let [recurrent, scales, zeros] = self.quantised(&name("R"), &recurrent);
        // It starts from zero states, and has no peepholes.
        let inputs = [
            &*input,
            &of_input,
            &recurrent,
            &biases,
            &lengths,
            "",
            "",
            "",
            &input_scales,
            &input_zeros,
            &scales,
            &zeros,
        ];
        Ok((self.runtime_op("DynamicQuantizeLSTM", &inputs, &attributes), hidden))
    }

    fn direction(&self, layer: &str) -> Result<Direction, FileError> {
        let reordered = |part: &str| {
            let weight = self.weights.get(&format!("{layer}.{part}"))?;
            // libtorch has input, forget, cell, output.
            let gates = Vec::from_iter(weight.values.chunks(weight.values.len() / GATES));
            Ok(Weight {
                shape: weight.shape.clone(),
                values: [0, 3, 1, 2].map(|gate| gates[gate]).concat(),
            })
        };
        Ok(Direction {
            of_input: reordered("weight_ih")?,
            recurrent: reordered("weight_hh")?,
            biases: [reordered("bias_ih")?.values, reordered("bias_hh")?.values].concat(),
        })
    }

    /// The input within [`INPUT_RANGE`], with the two ends of that as further columns.
    fn bounded(&mut self, input: &str) -> String {
        let ends = INPUT_RANGE.map(|end| self.scalar(end));
        let clipped = self.op("Clip", &[input, &ends[0], &ends[1]]);
        let one_more_column = self.integers(&[0, 0, 0, 0, 0, 1]);
        ends.iter().fold(clipped, |values, end| self.op("Pad", &[&values, &one_more_column, end]))
    }

    /// The levels of each direction's matrix, transposed, and the scale and the zero of each row.
    fn quantised(&mut self, name: &str, matrices: &[&Weight]) -> [String; 3] {
        let [rows, columns] = matrices[0].shape[..] else { unreachable!("a matrix has two sides") };
        let mut levels = Vec::new();
        let mut scales = Vec::new();
        for matrix in matrices {
            let scale = |row: &[f32]| {
                row.iter().fold(f32::EPSILON, |most, it| it.abs().max(most)) / MAX_LEVEL
            };
            let of_rows = Vec::from_iter(matrix.values.chunks(columns).map(scale));
            for column in 0..columns {
                let level = |(row, scale): (&[f32], &f32)| {
                    ((row[column] / scale).round() as i8).cast_unsigned()
                };
                levels.extend(matrix.values.chunks(columns).zip(&of_rows).map(level));
            }
            scales.extend(of_rows);
        }
        let [count, rows, columns] = [matrices.len(), rows, columns].map(|size| size as i64);
        let scale_bytes = scales.iter().flat_map(|scale| scale.to_le_bytes());
        [
            self.constant(name, vec![count, columns, rows], element::INT8, levels.into_iter()),
            self.constant(
                &format!("{name}.scales"),
                vec![count, rows],
                element::FLOAT,
                scale_bytes,
            ),
            self.constant(
                &format!("{name}.zeros"),
                vec![count, rows],
                element::INT8,
                scales.iter().map(|_| 0),
            ),
        ]
    }
}

impl Direction {
    /// ONNX Runtime scales inputs and states by their extremes in the batch, so a sentence's labels
    /// would depend on its neighbours. Two more inputs and two more units hold those extremes fixed:
    /// the units have all gates open, and so grow as fast as any state can, one up and one down.
    fn add_bounds(&mut self) {
        let hidden = self.recurrent.shape[1];
        for matrix in [&mut self.of_input, &mut self.recurrent] {
            let columns = matrix.shape[1];
            let mut values = Vec::new();
            for gate in matrix.values.chunks(hidden * columns) {
                gate.chunks(columns).for_each(|row| values.extend(row.iter().chain(&[0.0; 2])));
                values.resize(values.len() + 2 * (columns + 2), 0.0);
            }
            *matrix = Weight { shape: vec![GATES * (hidden + 2), columns + 2], values };
        }
        let added = |gate| match gate {
            0..3 => [SATURATING; 2],
            3 => [SATURATING, -SATURATING],
            _ => [0.0; 2],
        };
        let gates = self.biases.chunks(hidden).enumerate();
        self.biases = gates.flat_map(|(gate, biases)| [biases, &added(gate)].concat()).collect();
    }
}

fn both_ways(name: &str) -> [String; 2] {
    ["forward", "backward"].map(|way| format!("{name}.{way}"))
}

fn stacked(matrices: &[&Weight]) -> Weight {
    Weight {
        shape: [&[matrices.len()], &matrices[0].shape[..]].concat(),
        values: matrices.iter().flat_map(|matrix| &matrix.values).copied().collect(),
    }
}
