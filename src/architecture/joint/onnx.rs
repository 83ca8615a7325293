//! The network of `evalatin_systems::joint` as a graph.
//!
//! The graph first encodes the forms and their candidates, and then reads the sentences. It is cut
//! between the two when it is loaded, so the second half takes nothing from the first but
//! [`ENCODED_FORMS`] and [`ENCODED_CANDIDATES`].

use std::path::Path;

use super::{CANDIDATES, CASINGS, Joint, JointNetwork, Lexicon, LexiconFile, Shape, TAGS};
use crate::architecture::Export;
use crate::architecture::network::Rows;
use crate::onnx::element::{FLOAT, INT64};
use crate::onnx::{Contents, Graph, Numbers, SENTENCES, Weight, Weights};
use crate::runtime::protocol::Folders;
use crate::storage::{FileError, read_binary};

/// Marks a model file as one of this architecture.
pub(crate) const ONNX_KIND: u32 = 0;

/// The output with a row for each form, in which the members' parts lie side by side.
pub(super) const ENCODED_FORMS: &str = "encoded_forms";
/// Likewise for each candidate.
pub(super) const ENCODED_CANDIDATES: &str = "encoded_candidates";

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

/// What a member network makes of the forms, whatever their sentences.
struct MemberEncodings {
    /// `[forms, wide]`
    forms: String,
    /// `[candidates, narrow]`
    candidates: String,
    /// `[candidates, TAGS]`: each candidate's score with each tag.
    priors: String,
    /// `[candidates, TAGS]`: what a corpus may add to those, if the features are borrowed.
    disputed: Option<String>,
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
    let indices = 0..settings.members.get();
    let encodings = indices.map(|index| encode(graph, index, shape));
    let mut encodings = encodings.collect::<Result<Vec<_>, _>>()?;
    let has_cells = memberships.is_some() && !shape.borrows_features;
    let mut inflections = has_cells.then(|| gather(graph, "inflections", "inflection_rows"));

    let wide = 2 * settings.hidden.get();
    let of_forms = encodings.iter_mut().map(|member| (&mut member.forms, wide));
    pass_through(graph, ENCODED_FORMS, "forms", of_forms.collect());
    let mut of_candidates = Vec::from_iter(inflections.as_mut().map(|it| (it, shape.inflections)));
    for MemberEncodings { candidates, priors, disputed, .. } in &mut encodings {
        of_candidates.extend([(candidates, settings.embeddings.get()), (priors, TAGS)]);
        of_candidates.extend(disputed.as_mut().map(|disputed| (disputed, TAGS)));
    }
    pass_through(graph, ENCODED_CANDIDATES, "candidates", of_candidates);

    let members = encodings.into_iter().enumerate();
    let members = members.map(|(index, encodings)| read(graph, index, settings, encodings));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    let mean = match &members[..] {
        [only] => only.probabilities.clone(),
        _ => graph.op("Mean", &Vec::from_iter(members.iter().map(|it| &*it.probabilities))),
    };
    if let Some(memberships) = memberships {
        let queries = match &inflections {
            Some(inflections) => queries_of_cells(graph, &mean, inflections, &members)?,
            None => queries_of_words(graph, &members)?,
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

/// Joins some matrices of given widths into an output, and renames each to its part of that output.
fn pass_through(g: &mut Graph, output: &str, rows: &str, matrices: Vec<(&mut String, usize)>) {
    let (names, widths): (Vec<_>, Vec<_>) = matrices.into_iter().unzip();
    let joined = g.along(-1, "Concat", &Vec::from_iter(names.iter().map(|name| name.as_str())));
    g.output(&joined, output, FLOAT, &[rows, &format!("width_of_{output}")]);
    for (name, part) in names.into_iter().zip(g.split_into(output, &widths)) {
        *name = part;
    }
}

fn gather(g: &mut Graph, table: &str, rows: &str) -> String {
    g.op("Gather", &[table, rows])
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
/// cells to the outputs. `inflections` has a row for each candidate.
fn queries_of_cells(
    g: &mut Graph,
    probabilities: &str,
    inflections: &str,
    members: &[MemberOutputs],
) -> Result<Vec<String>, FileError> {
    g.input("choices", INT64, &["one"]);
    let cells = g.top(probabilities, "choices"); // [words, choices]
    let tag_count = g.integers(&[TAGS as i64]);
    let tags = g.op("Mod", &[&cells, &tag_count]);
    let terms = [g.op("Gather", &["slots", "forms"]), g.op("Div", &[&cells, &tag_count])];
    let chosen = g.along(1, "GatherElements", &[&terms[0], &terms[1]]);
    let inflections = gather(g, inflections, &chosen);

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

/// The first half of a member network.
fn encode(g: &mut Graph, index: usize, shape: Shape) -> Result<MemberEncodings, FileError> {
    let name = |part: &str| format!("{index}.{part}");
    let symbols = g.weight(&name("symbols"))?;
    let embedded = |g: &mut Graph, rows: &str| {
        // A sum over the first axis is the faster one.
        let columns = g.op("Transpose", &[rows]);
        let each = gather(g, &symbols, &columns);
        g.sum(&each, 0)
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
    let candidates = g.linear(&name("candidate"), &evidence)?;
    let candidates = g.op("Relu", &[&candidates]);
    let verdicts = g.linear(&name("verdicts"), &candidates)?;
    let [weights, priors] = g.split(&verdicts, [1, TAGS]);
    let padding = g.reshape("padding", &[0, 0, 1]);
    let in_slots = |g: &mut Graph, scores: &str| {
        let scores = gather(g, scores, "slots");
        g.op("Add", &[&scores, &padding])
    };

    let weights = in_slots(g, &weights);
    let weights = g.reshape(&weights, &[0, 1, -1]);
    let factors = [g.op("Softmax", &[&weights]), gather(g, &candidates, "slots")];
    let summary = g.op("MatMul", &[&factors[0], &factors[1]]);
    let likely = in_slots(g, &priors);
    let likely = g.reshape(&likely, &[0, -1]);
    let likely = g.op("Softmax", &[&likely]);
    let likely = g.reshape(&likely, &[0, CANDIDATES as i64, -1]);
    let parts = [
        embedded(g, "form_symbols"),
        g.reshape(&summary, &[0, -1]),
        g.sum(&likely, 1),
        "form_facts".into(),
    ];
    let forms = side_by_side(g, &parts);
    let forms = g.linear(&name("form"), &forms)?;
    let disputed = || g.linear(&name("conventions.verdicts"), &candidates);
    let disputed = shape.borrows_features.then(disputed).transpose()?;
    Ok(MemberEncodings { forms, candidates, priors, disputed })
}

/// The second half of a member network, which reads the sentences.
fn read(
    g: &mut Graph,
    index: usize,
    settings: &JointNetwork,
    encodings: MemberEncodings,
) -> Result<MemberOutputs, FileError> {
    let name = |part: &str| format!("{index}.{part}");
    let MemberEncodings { forms, candidates, mut priors, disputed } = encodings;
    let casings = g.integers(&[CASINGS as i64]);
    let shown_styles = match disputed {
        Some(_) => g.op("Mod", &["styles", &casings]),
        None => "styles".to_owned(),
    };
    let styles = g.weight(&name("styles"))?;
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
    if let Some(disputed) = disputed {
        // In prediction, all words of a batch have the style of one corpus.
        let first_word = g.integers(&[0]);
        let style = gather(g, "styles", &first_word);
        let corpus = g.op("Div", &[&style, &casings]);
        let biases = g.weight(&name("conventions.head"))?;
        let bias = gather(g, &biases, &corpus);
        head = g.op("Add", &[&head, &bias]);
        let gates = g.weight(&name("conventions.gates"))?;
        let gates = gather(g, &gates, &corpus);
        let of_corpus = g.op("Mul", &[&disputed, &gates]);
        priors = g.op("Add", &[&priors, &of_corpus]);
    }
    let head = g.op("Relu", &[&head]);
    let choice = g.linear(&name("choice"), &head)?;
    let [of_tags, wanted] = g.split(&choice, [TAGS, settings.embeddings.get()]);

    let slots = gather(g, "slots", "forms"); // [words, slots]
    let factors = [gather(g, &candidates, &slots), g.reshape(&wanted, &[0, -1, 1])];
    let padding = gather(g, "padding", "forms");
    let terms = [g.op("MatMul", &[&factors[0], &factors[1]]), g.reshape(&padding, &[0, 0, 1])];
    let terms = [
        gather(g, &priors, &slots),
        g.op("Add", &[&terms[0], &terms[1]]),
        g.reshape(&of_tags, &[0, 1, -1]),
    ];
    let scores = g.op("Sum", &terms.each_ref().map(String::as_str));
    let scores = g.reshape(&scores, &[0, -1]);
    Ok(MemberOutputs { probabilities: g.op("Softmax", &[&scores]), states, candidates })
}
