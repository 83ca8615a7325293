//! The network of `evalatin_systems::joint` as a graph.

use std::num::NonZeroUsize;
use std::path::Path;

use super::{
    Batch, CANDIDATES, FeatureOutput, Joint, JointNetwork, Labeller, Lexicon, LexiconFile, Output,
    TAGS,
};
use crate::architecture::Export;
use crate::architecture::network::Rows;
use crate::corpus::{BlindText, Conventions, Task};
use crate::onnx::element::{FLOAT, INT64};
use crate::onnx::{
    Contents, Feed, Front, Graph, Numbers, OnnxError, SENTENCES, Session, Weight, Weights,
};
use crate::runtime::Backend;
use crate::runtime::protocol::Folders;
use crate::storage::{FileError, read_binary};
use crate::submission::Predictions;

/// Marks a model file as one of this architecture.
pub(crate) const ONNX_KIND: u32 = 0;

impl Export for Joint {
    fn contents(&self, model: &Path, _: &Folders, numbers: Numbers) -> Result<Contents, FileError> {
        let LexiconFile(lexicon) = read_binary(&model.join(Lexicon::FILE))?;
        let weights = Weights::read(model)?;
        let mut graph = Graph::new("joint", &weights, numbers);
        let output = outputs(&mut graph, &self.network, lexicon.memberships())?;
        let mut contents = Contents::new(graph.finish(&output), ONNX_KIND, &LexiconFile(&lexicon));
        contents.format = lexicon.format;
        Ok(contents)
    }
}

impl Front for Labeller {
    fn tasks(&self) -> &[Task] {
        self.lexicon.tasks()
    }

    fn conventions(&self) -> Conventions {
        self.lexicon.conventions()
    }

    fn is_name(&self, word: &str) -> Option<bool> {
        let attested = self.lexicon.word_counts.get(word);
        (attested.frequency > 0.0).then_some(attested.capitals >= 0.5)
    }

    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        n_best: NonZeroUsize,
        conventions: Conventions,
    ) -> Result<Predictions, OnnxError> {
        self.label(text, n_best, conventions, Backend::Cpu, |batch| {
            let outputs = session.run(feed(batch))?;
            let features = self.lexicon.morphology().map(|_| {
                Ok::<_, OnnxError>(FeatureOutput {
                    cells: outputs.get("cells")?,
                    queries: outputs.get("queries")?,
                    table: outputs.get("table")?,
                })
            });
            Ok(Output { probabilities: outputs.probabilities()?, features: features.transpose()? })
        })
    }
}

/// The names of one member network's outputs in the graph.
struct MemberOutputs {
    /// `[words, CELLS]`
    probabilities: String,
    /// `[words, wide]`
    states: String,
    /// `[candidates, narrow]`
    candidates: String,
}

/// Returns the mean of the members' probabilities, and adds a [`FeatureOutput`] if there are bundles.
fn outputs(
    graph: &mut Graph,
    settings: &JointNetwork,
    memberships: Option<Rows<f32>>,
) -> Result<String, FileError> {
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
    let has_features = memberships.is_some();
    if has_features {
        graph.input("inflection_rows", INT64, &["candidates"]);
        graph.input("inflections", FLOAT, &["inflections", "facts_of_inflection"]);
        graph.input("choices", INT64, &["one"]);
    }
    let members =
        (0..settings.members.get()).map(|index| member(graph, index, settings, has_features));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    let mean = graph.op("Mean", &Vec::from_iter(members.iter().map(|it| &*it.probabilities)));
    if let Some(memberships) = memberships {
        features(graph, &mean, &members, memberships)?;
    }
    Ok(mean)
}

fn features(
    g: &mut Graph,
    probabilities: &str,
    members: &[MemberOutputs],
    memberships: Rows<f32>,
) -> Result<(), FileError> {
    let shape = vec![memberships.count(), memberships.width];
    let memberships = g.floats("memberships", &Weight { shape, values: memberships.values });
    let cells = g.top(probabilities, "choices"); // [words, choices]
    let tag_count = g.integers(&[TAGS as i64]);
    let tags = g.op("Mod", &[&cells, &tag_count]);
    let terms = [g.op("Gather", &["slots", "forms"]), g.op("Div", &[&cells, &tag_count])];
    let chosen = g.along(1, "GatherElements", &[&terms[0], &terms[1]]);
    let inflections = g.op("Gather", &["inflection_rows", &chosen]);
    let inflections = g.op("Gather", &["inflections", &inflections]);

    let mut queries = Vec::new();
    let mut tables = Vec::new();
    for (index, MemberOutputs { states, candidates, .. }) in members.iter().enumerate() {
        let name = |part: &str| format!("{index}.features.{part}");
        let candidates = g.op("Gather", &[candidates, &chosen]);
        let lexical = g.along(2, "Concat", &[&candidates, &inflections]);
        let of_context = g.linear(&name("context"), states)?;
        let of_tags = g.weight(&name("tags"))?;
        let terms = [
            g.batched_linear(&name("lexical"), &lexical)?,
            g.reshape(&of_context, &[0, 1, -1]),
            g.op("Gather", &[&of_tags, &tags]),
        ];
        let hidden = g.op("Sum", &terms.each_ref().map(String::as_str));
        let hidden = g.op("Relu", &[&hidden]);
        queries.push(g.batched_linear(&name("query"), &hidden)?);
        let atoms = g.weight(&name("atoms"))?;
        let terms = [g.op("MatMul", &[&memberships, &atoms]), g.weight(&name("bundles"))?];
        tables.push(g.op("Add", &[&terms[0], &terms[1]]));
    }
    let [queries, table] = [queries, tables]
        .map(|parts| g.along(-1, "Concat", &Vec::from_iter(parts.iter().map(String::as_str))));
    g.output(&cells, "cells", INT64, &["words", "chosen"]);
    g.output(&queries, "queries", FLOAT, &["words", "chosen", "width"]);
    g.output(&table, "table", FLOAT, &["bundles", "width"]);
    Ok(())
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
    if !batch.inflection_rows.is_empty() {
        feed.vector("inflection_rows", batch.inflection_rows);
        feed.matrix("inflections", batch.inflections.values, batch.inflections.width);
        feed.vector("choices", vec![batch.choices as i64]);
    }
    feed
}

fn member(
    g: &mut Graph,
    index: usize,
    settings: &JointNetwork,
    has_features: bool,
) -> Result<MemberOutputs, FileError> {
    let name = |part: &str| format!("{index}.{part}");
    let symbols = g.weight(&name("symbols"))?;
    let styles = g.weight(&name("styles"))?;
    let gather = |g: &mut Graph, table: &str, rows: &str| g.op("Gather", &[table, rows]);
    let embedded = |g: &mut Graph, rows: &str| {
        // A sum over the first axis is the faster one.
        let columns = g.op("Transpose", &[rows]);
        let each = gather(g, &symbols, &columns);
        g.sum(&each, 0)
    };
    let activated = |g: &mut Graph, part: &str, rows: &str| {
        g.linear(&name(part), rows).map(|sums| g.op("Relu", &[&sums]))
    };

    let paradigms = g.linear(&name("paradigm"), "paradigms")?;
    let mut terms = vec![
        embedded(g, "candidate_symbols"),
        g.linear(&name("facts"), "candidate_facts")?,
        gather(g, &paradigms, "stems"),
    ];
    if has_features {
        let inflections = g.linear(&name("features.inflections"), "inflections")?;
        terms.push(gather(g, &inflections, "inflection_rows"));
    }
    let evidence = g.op("Sum", &Vec::from_iter(terms.iter().map(String::as_str)));
    let evidence = g.op("Relu", &[&evidence]);
    let candidates = activated(g, "candidate", &evidence)?;
    let verdicts = g.linear(&name("verdicts"), &candidates)?;
    let terms = [gather(g, &verdicts, "slots"), g.reshape("padding", &[0, 0, 1])];
    let verdicts = g.op("Add", &[&terms[0], &terms[1]]);
    let [weights, priors] = g.split(&verdicts, [1, TAGS]);
    let in_slots = gather(g, &candidates, "slots"); // [forms, slots, narrow]

    let weights = g.reshape(&weights, &[0, 1, -1]);
    let weights = g.op("Softmax", &[&weights]);
    let summary = g.op("MatMul", &[&weights, &in_slots]);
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
        states =
            g.residual_bilstm(&name(&format!("context{layer}.0")), &states, SENTENCES.lengths)?;
    }
    let states = SENTENCES.unpad(g, &states);
    let head = activated(g, "head", &states)?;
    let choice = g.linear(&name("choice"), &head)?;
    let [of_tags, wanted] = g.split(&choice, [TAGS, settings.embeddings.get()]);
    let factors = [gather(g, &in_slots, "forms"), g.reshape(&wanted, &[0, -1, 1])];
    let terms = [
        gather(g, &priors, "forms"),
        g.op("MatMul", &[&factors[0], &factors[1]]),
        g.reshape(&of_tags, &[0, 1, -1]),
    ];
    let scores = g.op("Sum", &terms.each_ref().map(String::as_str));
    let scores = g.reshape(&scores, &[0, -1]);
    Ok(MemberOutputs { probabilities: g.op("Softmax", &[&scores]), states, candidates })
}
