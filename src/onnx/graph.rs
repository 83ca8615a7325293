//! Builds a graph from a trained model's weights. A value is known by its name.

use half::f16;

use super::proto::{self, Attribute, Node, Tensor, ValueInfo, element};
use super::weights::{Weight, Weights};
use crate::storage::FileError;

/// The name of the output that every graph has.
pub(crate) const OUTPUT: &str = "probabilities";

/// The numbers in which a file holds the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// As they were trained.
    #[default]
    Fp32,
    /// Rounded, at half the size. They are still multiplied in fp32.
    Fp16,
    /// As [`Fp16`](Self::Fp16), but the joint system's LSTMs multiply 8-bit integers, which is faster.
    Int8,
}

#[derive(Debug)]
pub(crate) struct Graph<'a> {
    proto: proto::Graph,
    pub(super) weights: &'a Weights,
    pub(super) numbers: Numbers,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(name: &str, weights: &'a Weights, numbers: Numbers) -> Self {
        Self { proto: proto::Graph { name: name.into(), ..Default::default() }, weights, numbers }
    }

    pub(crate) fn input(&mut self, name: &str, element: i32, dimensions: &[&str]) {
        self.proto.input.push(ValueInfo::new(name, element, dimensions));
    }

    pub(crate) fn finish(mut self, output: &str) -> proto::Graph {
        self.output(output, OUTPUT, element::FLOAT, &["words", "labels"]);
        self.proto
    }

    /// Makes a value an output with this name.
    pub(crate) fn output(&mut self, value: &str, name: &str, element: i32, dimensions: &[&str]) {
        self.node("Identity", &[value], vec![name.into()], &[]);
        self.proto.output.push(ValueInfo::new(name, element, dimensions));
    }

    /// The indices of the `count` greatest values in each row, the greatest first.
    pub(crate) fn top(&mut self, rows: &str, count: &str) -> String {
        let [values, indices] = [0, 1].map(|part| format!("TopK_{}_{part}", self.proto.node.len()));
        self.node("TopK", &[rows, count], vec![values, indices.clone()], &[]);
        indices
    }

    pub(crate) fn op(&mut self, kind: &str, inputs: &[&str]) -> String {
        self.op_with(kind, inputs, &[])
    }

    pub(crate) fn op_with(
        &mut self,
        kind: &str,
        inputs: &[&str],
        attributes: &[Attribute],
    ) -> String {
        let output = format!("{kind}_{}", self.proto.node.len());
        self.node(kind, inputs, vec![output.clone()], attributes);
        output
    }

    /// As [`op_with`](Self::op_with), for an operator that only ONNX Runtime has.
    pub(super) fn runtime_op(
        &mut self,
        kind: &str,
        inputs: &[&str],
        attributes: &[Attribute],
    ) -> String {
        let output = self.op_with(kind, inputs, attributes);
        self.proto.node.last_mut().expect("it was just added").domain =
            proto::RUNTIME_DOMAIN.into();
        output
    }

    pub(crate) fn along(&mut self, axis: i64, kind: &str, inputs: &[&str]) -> String {
        self.op_with(kind, inputs, &[Attribute::integer("axis", axis)])
    }

    /// A 0 in the shape keeps that dimension, and a -1 takes what is left.
    pub(crate) fn reshape(&mut self, value: &str, shape: &[i64]) -> String {
        let shape = self.integers(shape);
        self.op("Reshape", &[value, &shape])
    }

    pub(crate) fn sum(&mut self, value: &str, axis: i64) -> String {
        let axes = self.integers(&[axis]);
        self.op_with("ReduceSum", &[value, &axes], &[Attribute::integer("keepdims", 0)])
    }

    /// Cuts the last dimension in two.
    pub(crate) fn split(&mut self, value: &str, widths: [usize; 2]) -> [String; 2] {
        self.split_into(value, &widths).try_into().expect("there is a part for each width")
    }

    /// Cuts the last dimension into parts of these widths.
    pub(crate) fn split_into(&mut self, value: &str, widths: &[usize]) -> Vec<String> {
        let sizes = self.integers(&Vec::from_iter(widths.iter().map(|&width| width as i64)));
        let name = |part| format!("Split_{}_{part}", self.proto.node.len());
        let parts = Vec::from_iter((0..widths.len()).map(name));
        self.node("Split", &[value, &sizes], parts.clone(), &[Attribute::integer("axis", -1)]);
        parts
    }

    pub(crate) fn weight(&mut self, name: &str) -> Result<String, FileError> {
        Ok(self.floats(name, self.weights.get(name)?))
    }

    pub(crate) fn linear(&mut self, name: &str, rows: &str) -> Result<String, FileError> {
        let weight = self.weight(&format!("{name}.weight"))?;
        let bias = self.weight(&format!("{name}.bias"))?;
        Ok(self.op_with("Gemm", &[rows, &weight, &bias], &[Attribute::integer("transB", 1)]))
    }

    /// As [`linear`](Self::linear), over the last of any number of dimensions.
    pub(crate) fn batched_linear(&mut self, name: &str, rows: &str) -> Result<String, FileError> {
        let weight = self.weight(&format!("{name}.weight"))?;
        let bias = self.weight(&format!("{name}.bias"))?;
        let weight = self.op("Transpose", &[&weight]);
        let products = self.op("MatMul", &[rows, &weight]);
        Ok(self.op("Add", &[&products, &bias]))
    }

    pub(crate) fn floats(&mut self, name: &str, Weight { shape, values }: &Weight) -> String {
        let dims = shape.iter().map(|&size| size as i64).collect();
        match self.numbers {
            Numbers::Fp32 => self.constant(
                name,
                dims,
                element::FLOAT,
                values.iter().flat_map(|x| x.to_le_bytes()),
            ),
            Numbers::Fp16 | Numbers::Int8 => {
                let bytes = values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes());
                let rounded = self.constant(name, dims, element::FLOAT16, bytes);
                self.op_with(
                    "Cast",
                    &[&rounded],
                    &[Attribute::integer("to", element::FLOAT.into())],
                )
            }
        }
    }

    pub(crate) fn integers(&mut self, values: &[i64]) -> String {
        let name = format!("integers_{}", self.proto.initializer.len());
        self.constant(
            &name,
            vec![values.len() as i64],
            element::INT64,
            values.iter().flat_map(|x| x.to_le_bytes()),
        )
    }

    pub(super) fn scalar(&mut self, value: f32) -> String {
        let name = format!("scalar_{}", self.proto.initializer.len());
        self.constant(&name, Vec::new(), element::FLOAT, value.to_le_bytes().into_iter())
    }

    pub(super) fn constant(
        &mut self,
        name: &str,
        dims: Vec<i64>,
        data_type: i32,
        bytes: impl Iterator<Item = u8>,
    ) -> String {
        self.proto.initializer.push(Tensor {
            dims,
            data_type,
            name: name.into(),
            raw_data: bytes.collect(),
        });
        name.to_owned()
    }

    fn node(&mut self, kind: &str, inputs: &[&str], output: Vec<String>, attributes: &[Attribute]) {
        let input = inputs.iter().map(|&name| name.into()).collect();
        self.proto.node.push(Node {
            input,
            output,
            op_type: kind.into(),
            attribute: attributes.to_vec(),
            domain: String::new(),
        });
    }
}
