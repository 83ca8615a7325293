//! Cuts a graph in two, so that the results of its first part can be kept and used again.

use foldhash::HashSet;

use super::proto::{Graph, Node, ValueInfo};

/// An output whose name starts so is a place where the graph can be cut.
const ENCODED: &str = "encoded_";

/// A graph as its encoder and the rest. `T` is the graph in some form, such as its bytes.
#[derive(Debug)]
pub(crate) struct Parts<T> {
    /// Computes the outputs whose names start with [`ENCODED`]. None if the graph has no such output.
    pub(super) encoder: Option<T>,
    /// Takes those as inputs, and computes the other outputs.
    pub(super) rest: T,
}

impl Parts<Graph> {
    pub(super) fn of(graph: &Graph) -> Self {
        let outputs = graph.output.iter().cloned();
        let (encoded, others): (Vec<_>, Vec<_>) =
            outputs.partition(|output| output.name.starts_with(ENCODED));
        Self {
            rest: extract(graph, &encoded, others),
            encoder: (!encoded.is_empty()).then(|| extract(graph, &[], encoded)),
        }
    }
}

/// As much of a graph as it takes to compute `outputs`, if the values in `given` become inputs.
fn extract(graph: &Graph, given: &[ValueInfo], outputs: Vec<ValueInfo>) -> Graph {
    let mut needed = HashSet::from_iter(outputs.iter().map(|output| output.name.as_str()));
    let mut nodes = Vec::<Node>::new();
    // ONNX lists each node after those whose outputs it reads.
    for node in graph.node.iter().rev() {
        let is_given = |name: &str| given.iter().any(|value| value.name == name);
        if node.output.iter().any(|name| needed.contains(name.as_str()) && !is_given(name)) {
            needed.extend(node.input.iter().map(String::as_str));
            nodes.push(node.clone());
        }
    }
    nodes.reverse();
    let inputs = graph.input.iter().chain(given).filter(|input| needed.contains(&*input.name));
    let constants = graph.initializer.iter().filter(|tensor| needed.contains(&*tensor.name));
    Graph {
        node: nodes,
        name: graph.name.clone(),
        initializer: constants.cloned().collect(),
        input: inputs.cloned().collect(),
        output: outputs,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::onnx::element::FLOAT;
    use crate::onnx::proto::Tensor;

    /// `encoded = form × weight` and `score = encoded + context`, with these outputs.
    fn graph(outputs: &[&str]) -> Graph {
        let value = |name: &&str| ValueInfo::new(name, FLOAT, &["rows"]);
        let node = |kind: &str, inputs: [&str; 2], output: &str| Node {
            op_type: kind.into(),
            input: inputs.map(String::from).into(),
            output: vec![output.into()],
            ..Node::default()
        };
        Graph {
            node: vec![
                node("Mul", ["form", "weight"], "encoded_form"),
                node("Add", ["encoded_form", "context"], "score"),
            ],
            initializer: vec![Tensor { name: "weight".into(), ..Tensor::default() }],
            input: ["form", "context"].iter().map(value).collect(),
            output: outputs.iter().map(value).collect(),
            ..Graph::default()
        }
    }

    /// The names of its inputs, constants, nodes and outputs.
    fn outline(graph: &Graph) -> String {
        let names = [
            Vec::from_iter(graph.input.iter().map(|it| &*it.name)),
            Vec::from_iter(graph.initializer.iter().map(|it| &*it.name)),
            Vec::from_iter(graph.node.iter().map(|it| &*it.op_type)),
            Vec::from_iter(graph.output.iter().map(|it| &*it.name)),
        ];
        names.map(|names| names.join(" ")).join("; ")
    }

    #[test]
    fn each_part_has_only_what_it_needs() {
        let Parts { encoder, rest } = Parts::of(&graph(&["encoded_form", "score"]));
        assert_eq!(outline(&encoder.unwrap()), "form; weight; Mul; encoded_form");
        assert_eq!(outline(&rest), "context encoded_form; ; Add; score");
    }

    #[test]
    fn a_graph_without_encoded_outputs_stays_whole() {
        let Parts { encoder, rest } = Parts::of(&graph(&["score"]));
        assert!(encoder.is_none());
        assert_eq!(outline(&rest), "form context; weight; Mul Add; score");
    }
}
