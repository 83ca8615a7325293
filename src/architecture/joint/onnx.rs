//! The network of `evalatin_systems::joint` as a graph.

use std::num::NonZeroUsize;
use std::path::Path;

use super::{Batch, CANDIDATES, Joint, JointNetwork, Labeller, Lexicon, TAGS, TASKS};
use crate::architecture::Export;
use crate::corpus::{BlindText, Task};
use crate::onnx::element::{FLOAT, INT64};
use crate::onnx::{Contents, Feed, Front, Graph, Numbers, OnnxError, SENTENCES, Session, Weights};
use crate::runtime::protocol::Folders;
use crate::storage::{FileError, read_binary};
use crate::submission::Predictions;

/// Marks a model file as one of this architecture.
pub(crate) const ONNX_KIND: u32 = 0;

impl Export for Joint {
    fn contents(&self, model: &Path, _: &Folders, numbers: Numbers) -> Result<Contents, FileError> {
        let lexicon: Lexicon = read_binary(&model.join(Lexicon::FILE))?;
        let weights = Weights::read(model)?;
        let mut graph = Graph::new("joint", &weights, numbers);
        let output = probabilities(&mut graph, &self.network)?;
        Ok(Contents::new(graph.finish(&output), ONNX_KIND, &lexicon))
    }
}

impl Front for Labeller {
    fn tasks(&self) -> &[Task] {
        &TASKS
    }

    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, OnnxError> {
        self.label(text, n_best, |batch| session.run(feed(batch)))
    }
}

/// The mean of the members' probabilities.
fn probabilities(graph: &mut Graph, settings: &JointNetwork) -> Result<String, FileError> {
    SENTENCES.declare(graph, ["time", "sentences", "words"]);
    let inputs: [(_, _, &[_]); 10] = [
        ("forms", INT64, &["words"]),
        ("styles", INT64, &["words"]),
        ("form_symbols", INT64, &["forms", "symbols_of_form"]),
        ("form_facts", FLOAT, &["forms", "facts_of_form"]),
        ("slots", INT64, &["forms", "slots"]),
        ("padding", FLOAT, &["forms", "slots"]),
        ("candidate_symbols", INT64, &["candidates", "symbols_of_candidate"]),
        ("candidate_facts", FLOAT, &["candidates", "facts_of_candidate"]),
        ("stems", INT64, &["candidates"]),
        ("paradigms", FLOAT, &["stems", "endings"]),
    ];
    for (name, element, dimensions) in inputs {
        graph.input(name, element, dimensions);
    }
    let members = (0..settings.members.get()).map(|index| member(graph, index, settings));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    Ok(graph.op("Mean", &Vec::from_iter(members.iter().map(String::as_str))))
}

fn feed(batch: Batch) -> Feed {
    let mut feed = Feed::default();
    SENTENCES.feed(&mut feed, &batch.lengths);
    for (name, values) in [("forms", batch.forms), ("styles", batch.styles), ("stems", batch.stems)]
    {
        feed.vector(name, values);
    }
    for (name, rows) in [
        ("form_symbols", batch.form_symbols),
        ("slots", batch.slots),
        ("candidate_symbols", batch.candidate_symbols),
    ] {
        feed.matrix(name, rows.values, rows.width);
    }
    for (name, rows) in [
        ("form_facts", batch.form_facts),
        ("padding", batch.padding),
        ("candidate_facts", batch.candidate_facts),
        ("paradigms", batch.paradigms),
    ] {
        feed.matrix(name, rows.values, rows.width);
    }
    feed
}

/// One network's probabilities: `[words, CANDIDATES × TAGS]`.
fn member(g: &mut Graph, index: usize, settings: &JointNetwork) -> Result<String, FileError> {
    let name = |part: &str| format!("{index}.{part}");
    let symbols = g.weight(&name("symbols"))?;
    let styles = g.weight(&name("styles"))?;
    let gather = |g: &mut Graph, table: &str, rows: &str| g.op("Gather", &[table, rows]);
    let embedded = |g: &mut Graph, rows: &str| {
        let each = gather(g, &symbols, rows);
        g.sum(&each, 1)
    };
    let activated = |g: &mut Graph, part: &str, rows: &str| {
        g.linear(&name(part), rows).map(|sums| g.op("Relu", &[&sums]))
    };

    let paradigms = g.linear(&name("paradigm"), "paradigms")?;
    let terms = [
        embedded(g, "candidate_symbols"),
        g.linear(&name("facts"), "candidate_facts")?,
        gather(g, &paradigms, "stems"),
    ];
    let evidence = g.op("Sum", &terms.each_ref().map(String::as_str));
    let evidence = g.op("Relu", &[&evidence]);
    let candidates = activated(g, "candidate", &evidence)?;
    let verdicts = g.linear(&name("verdicts"), &candidates)?;
    let terms = [gather(g, &verdicts, "slots"), g.reshape("padding", &[0, 0, 1])];
    let verdicts = g.op("Add", &[&terms[0], &terms[1]]);
    let [weights, priors] = g.split(&verdicts, [1, TAGS]);
    let candidates = gather(g, &candidates, "slots"); // [forms, slots, narrow]

    let weights = g.reshape(&weights, &[0, 1, -1]);
    let weights = g.op("Softmax", &[&weights]);
    let summary = g.op("MatMul", &[&weights, &candidates]);
    let likely = g.reshape(&priors, &[0, -1]);
    let likely = g.op("Softmax", &[&likely]);
    let likely = g.reshape(&likely, &[0, CANDIDATES as i64, -1]);
    let parts = [
        embedded(g, "form_symbols"),
        g.reshape(&summary, &[0, -1]),
        g.sum(&likely, 1),
        "form_facts".into(),
    ];
    let forms = g.along(1, "Concat", &parts.each_ref().map(String::as_str));
    let forms = g.linear(&name("form"), &forms)?;

    let terms = [gather(g, &forms, "forms"), gather(g, &styles, "styles")];
    let words = g.op("Add", &[&terms[0], &terms[1]]);
    let words = g.op("Relu", &[&words]);
    let mut states = SENTENCES.pad(g, &words);
    for layer in 0..settings.layers.get() {
        let read = g.bilstm(&name(&format!("context{layer}.0")), &states, SENTENCES.lengths)?;
        states = g.op("Add", &[&read, &states]);
    }
    let states = SENTENCES.unpad(g, &states);
    let head = activated(g, "head", &states)?;
    let choice = g.linear(&name("choice"), &head)?;
    let [of_tags, wanted] = g.split(&choice, [TAGS, settings.embeddings.get()]);
    let factors = [gather(g, &candidates, "forms"), g.reshape(&wanted, &[0, -1, 1])];
    let terms = [
        gather(g, &priors, "forms"),
        g.op("MatMul", &[&factors[0], &factors[1]]),
        g.reshape(&of_tags, &[0, 1, -1]),
    ];
    let scores = g.op("Sum", &terms.each_ref().map(String::as_str));
    let scores = g.reshape(&scores, &[0, -1]);
    Ok(g.op("Softmax", &[&scores]))
}
