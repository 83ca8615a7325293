//! The network of `evalatin_systems::joint` as a graph.

use std::num::NonZeroUsize;
use std::path::Path;

use super::{
    Batch, CANDIDATES, CASINGS, FeatureOutput, Joint, JointNetwork, Labeller, Lexicon, LexiconFile,
    Output, Shape, TAGS,
};
use crate::architecture::Export;
use crate::architecture::network::Rows;
use crate::corpus::{AllowedLemmas, BlindText, Conventions, Task};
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
        let output = outputs(&mut graph, &self.network, &lexicon)?;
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

    fn reads_punctuation(&self) -> bool {
        self.lexicon.heeds_commas()
    }

    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
        conventions: Conventions,
    ) -> Result<Predictions, OnnxError> {
        self.label_among(text, allowed, n_best, conventions, Backend::Cpu, |batch| {
            let borrows_features = self.lexicon.borrows_features();
            let outputs = session.run(feed(batch, borrows_features))?;
            let features = self.lexicon.morphology().map(|_| {
                Ok::<_, OnnxError>(FeatureOutput {
                    cells: if borrows_features { Vec::new() } else { outputs.get("cells")? },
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
    lexicon: &Lexicon,
) -> Result<String, FileError> {
    let shape = lexicon.shape();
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
    let memberships = lexicon.memberships();
    if memberships.is_some() {
        graph.input("inflection_rows", INT64, &["candidates"]);
        graph.input("inflections", FLOAT, &["inflections", "facts_of_inflection"]);
    }
    let members = (0..settings.members.get()).map(|index| member(graph, index, settings, shape));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    let mean = graph.op("Mean", &Vec::from_iter(members.iter().map(|it| &*it.probabilities)));
    if let Some(memberships) = memberships {
        let queries = match shape.borrows_features {
            true => queries_of_words(graph, &members)?,
            false => queries_of_cells(graph, &mean, &members)?,
        };
        let mut queries = side_by_side(graph, &queries);
        if members.len() > 1 {
            // The sum of the members' scores would give probabilities that are too sharp.
            let count = Weight { shape: vec![1], values: vec![members.len() as f32] };
            let count = graph.floats("members", &count);
            queries = graph.op("Div", &[&queries, &count]);
        }
        graph.output(&queries, "queries", FLOAT, &["words", "chosen", "width"]);
        let table = table(graph, members.len(), memberships, shape.borrows_features)?;
        graph.output(&table, "table", FLOAT, &["bundles", "width"]);
    }
    Ok(mean)
}

fn side_by_side(g: &mut Graph, parts: &[String]) -> String {
    g.along(-1, "Concat", &Vec::from_iter(parts.iter().map(String::as_str)))
}

/// The rows that a query is multiplied with: see [`FeatureOutput::table`].
fn table(
    g: &mut Graph,
    members: usize,
    memberships: Rows<f32>,
    has_atoms: bool,
) -> Result<String, FileError> {
    let shape = vec![memberships.count(), memberships.width];
    let memberships = g.floats("memberships", &Weight { shape, values: memberships.values });
    let mut tables = Vec::new();
    for index in 0..members {
        let atoms = g.weight(&format!("{index}.features.atoms"))?;
        let own_rows = g.weight(&format!("{index}.features.bundles"))?;
        let of_atoms = g.op("MatMul", &[&memberships, &atoms]);
        let bundles = g.op("Add", &[&of_atoms, &own_rows]);
        tables.push(if has_atoms { g.along(0, "Concat", &[&bundles, &atoms]) } else { bundles });
    }
    Ok(side_by_side(g, &tables))
}

/// Each member's query for each word: `[words, 1, narrow]`.
fn queries_of_words(g: &mut Graph, members: &[MemberOutputs]) -> Result<Vec<String>, FileError> {
    let mut queries = Vec::new();
    for (index, member) in members.iter().enumerate() {
        let hidden = g.linear(&format!("{index}.features.context"), &member.states)?;
        let hidden = g.op("Relu", &[&hidden]);
        let query = g.linear(&format!("{index}.features.query"), &hidden)?;
        queries.push(g.reshape(&query, &[0, 1, -1]));
    }
    Ok(queries)
}

/// Each member's query for each word's likeliest cells: `[words, choices, narrow]`. It adds those
/// cells to the outputs.
fn queries_of_cells(
    g: &mut Graph,
    probabilities: &str,
    members: &[MemberOutputs],
) -> Result<Vec<String>, FileError> {
    g.input("choices", INT64, &["one"]);
    let cells = g.top(probabilities, "choices"); // [words, choices]
    let tag_count = g.integers(&[TAGS as i64]);
    let tags = g.op("Mod", &[&cells, &tag_count]);
    let terms = [g.op("Gather", &["slots", "forms"]), g.op("Div", &[&cells, &tag_count])];
    let chosen = g.along(1, "GatherElements", &[&terms[0], &terms[1]]);
    let inflections = g.op("Gather", &["inflection_rows", &chosen]);
    let inflections = g.op("Gather", &["inflections", &inflections]);

    let mut queries = Vec::new();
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
    }
    g.output(&cells, "cells", INT64, &["words", "chosen"]);
    Ok(queries)
}

fn feed(batch: Batch, borrows_features: bool) -> Feed {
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
        if !borrows_features {
            feed.vector("choices", vec![batch.choices as i64]);
        }
    }
    feed
}

fn member(
    g: &mut Graph,
    index: usize,
    settings: &JointNetwork,
    shape: Shape,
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
    if shape.inflections > 0 {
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

    let casings = g.integers(&[CASINGS as i64]);
    let shown_styles = match shape.borrows_features {
        true => g.op("Mod", &["styles", &casings]),
        false => "styles".to_owned(),
    };
    let terms = [gather(g, &forms, "forms"), gather(g, &styles, &shown_styles)];
    let words = g.op("Add", &[&terms[0], &terms[1]]);
    let words = g.op("Relu", &[&words]);
    let mut states = SENTENCES.pad(g, &words);
    for layer in 0..settings.layers.get() {
        states =
            g.residual_bilstm(&name(&format!("context{layer}.0")), &states, SENTENCES.lengths)?;
    }
    let states = SENTENCES.unpad(g, &states);
    let mut head = g.linear(&name("head"), &states)?;
    let mut of_conventions = None;
    if shape.borrows_features {
        let corpora = g.op("Div", &["styles", &casings]);
        let rows = g.weight(&name("conventions.head"))?;
        let rows = gather(g, &rows, &corpora);
        head = g.op("Add", &[&head, &rows]);
        let gates = g.weight(&name("conventions.gates"))?;
        let gates = gather(g, &gates, &corpora);
        let verdicts = g.linear(&name("conventions.verdicts"), &candidates)?;
        let slots = gather(g, "slots", "forms");
        let factors = [gather(g, &verdicts, &slots), g.reshape(&gates, &[0, 1, -1])];
        of_conventions = Some(g.op("Mul", &[&factors[0], &factors[1]]));
    }
    let head = g.op("Relu", &[&head]);
    let choice = g.linear(&name("choice"), &head)?;
    let [of_tags, wanted] = g.split(&choice, [TAGS, settings.embeddings.get()]);
    let factors = [gather(g, &in_slots, "forms"), g.reshape(&wanted, &[0, -1, 1])];
    let terms = [
        gather(g, &priors, "forms"),
        g.op("MatMul", &[&factors[0], &factors[1]]),
        g.reshape(&of_tags, &[0, 1, -1]),
    ];
    let terms = Vec::from_iter(terms.iter().chain(&of_conventions).map(String::as_str));
    let scores = g.op("Sum", &terms);
    let scores = g.reshape(&scores, &[0, -1]);
    Ok(MemberOutputs { probabilities: g.op("Softmax", &[&scores]), states, candidates })
}
