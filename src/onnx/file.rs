//! The model file: a plain ONNX model, which also carries a card, word tables and a checksum.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use prost::Message;
use prost::bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::SHIPPED;
use super::parts::Parts;
use super::proto::{Entry, Graph, Model, OperatorSet, RUNTIME_DOMAIN, Tensor, element};
use crate::dataset::guard::Fingerprint;
use crate::storage::{At, Bounded, Digest, FileError, Formats, read_bounded};
use crate::submission::{Modality, Provenance, Training};

/// The most that a model's file may hold, and its tables once inflated. The built-in model has under 25 MB,
/// and protobuf ends at 2 GiB.
const MAX_MODEL_BYTES: u64 = 1 << 30;

const FORMAT: u32 = 4;
const IR_VERSION: i64 = 8;
const OPERATOR_SET: i64 = 17;

/// The key of the [`Card`] in the model's metadata.
const CARD: &str = "evalatin";
const CHECKSUM: &str = "evalatin.sha256";
/// An initialiser that no node reads: what turns words into the graph's inputs, in deflated postcard.
const TABLES: &str = "evalatin.tables";

/// Another such initialiser, before that one: the [`Fingerprint`], in postcard. The earliest files lack it.
const FINGERPRINT: &str = "evalatin.fingerprint";

/// What a model says of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The version of the file's format.
    pub format: Formats<FORMAT>,
    /// The model's licence, if its maker gave one.
    pub licence: Option<String>,
    /// The data that it learnt from.
    pub sources: Vec<Credit>,
    /// What that data allows it to be compared with.
    pub modality: Modality,
    /// The course of its training.
    pub training: Training,
    /// What it takes to train it again.
    pub provenance: Provenance,
}

/// Who made some data, and on what terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credit {
    /// Its makers.
    pub credit: String,
    /// Its licence.
    pub licence: String,
}

/// A model that cannot be written or run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum OnnxError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is damaged, or was not written by `evalatin export-model`; get or export it again", .0.display())]
    Damaged(PathBuf),
    #[error("{} is a model of format {found}, and this release reads up to format {FORMAT}; upgrade evalatin", path.display())]
    Newer { path: PathBuf, found: u64 },
    #[error(
        "this build has no built-in model; name a model's file, or install evalatin with its default features"
    )]
    NotBuiltIn,
    #[error("{} is of an architecture that this release lacks; upgrade evalatin", .0.display())]
    UnknownKind(PathBuf),
    #[error("ONNX Runtime failed: {0}")]
    Engine(String),
}

/// A model file that is whole.
#[derive(Debug)]
pub struct ModelFile {
    /// What it says of itself.
    pub card: Card,
    /// Its checksum.
    pub digest: Digest,
    /// What it keeps of its annotated text, if anything.
    pub fingerprint: Option<Fingerprint>,
    path: PathBuf,
    /// Without the tables.
    model: Model,
    tables: Bytes,
}

impl ModelFile {
    /// The model that is built in.
    pub fn shipped() -> Result<Self, OnnxError> {
        Self::parse(
            Path::new("the built-in model"),
            Bytes::from_static(SHIPPED.ok_or(OnnxError::NotBuiltIn)?),
        )
    }

    /// Reads and checks a file. That needs no ONNX Runtime.
    pub fn open(path: &Path) -> Result<Self, OnnxError> {
        Self::parse(path, read_bounded(path, MAX_MODEL_BYTES)?.into())
    }

    fn parse(path: &Path, bytes: Bytes) -> Result<Self, OnnxError> {
        let damaged = || OnnxError::Damaged(path.to_owned());
        let mut model = Model::decode(bytes.clone()).map_err(|_| damaged())?;
        let card = model.metadata_props.iter().find(|entry| entry.key == CARD);
        let card: Value = card.and_then(|entry| entry.value.parse().ok()).ok_or_else(damaged)?;
        if let Some(found) = card["format"].as_u64().filter(|&found| found > FORMAT.into()) {
            return Err(OnnxError::Newer { path: path.to_owned(), found });
        }
        let body = bytes.len().saturating_sub(trailer(&Digest::of([])).len());
        let digest = Digest::of(&bytes[..body]);
        if bytes[body..] != trailer(&digest) {
            return Err(damaged());
        }
        let initializers = &mut model.graph.as_mut().ok_or_else(damaged)?.initializer;
        let mut take = |name| Some(initializers.pop_if(|last| last.name == name)?.raw_data);
        let tables = take(TABLES).ok_or_else(damaged)?;
        let fingerprint = take(FINGERPRINT).map(|bytes| postcard::from_bytes(&bytes)).transpose();
        Ok(Self {
            card: Card::deserialize(card).map_err(|_| damaged())?,
            digest,
            fingerprint: fingerprint.map_err(|_| damaged())?,
            path: path.to_owned(),
            model,
            tables,
        })
    }

    /// The models that ONNX Runtime should get.
    pub(crate) fn parts(&self) -> Parts<Vec<u8>> {
        let whole = self.model.graph.as_ref().expect("a file without a graph is refused");
        let as_model = |graph| Model { graph: Some(graph), ..self.model.clone() }.encode_to_vec();
        let Parts { encoder, rest } = Parts::of(whole);
        Parts { encoder: encoder.map(as_model), rest: as_model(rest) }
    }

    pub(crate) fn tables(&self) -> Result<Tables<'_>, OnnxError> {
        let mut bytes = Vec::new();
        let inflated = DeflateDecoder::new(&self.tables[..]);
        Bounded::new(inflated, MAX_MODEL_BYTES).read_to_end(&mut bytes).at(&self.path)?;
        let kind =
            postcard::from_bytes(&bytes).map_err(|_| OnnxError::Damaged(self.path.clone()))?;
        Ok(Tables { kind, bytes, path: &self.path })
    }

    pub(crate) fn of_unknown_kind(&self) -> OnnxError {
        OnnxError::UnknownKind(self.path.clone())
    }
}

/// What turns words into a graph's inputs, not yet read.
pub(crate) struct Tables<'a> {
    /// Tells whose they are. Each architecture that can be exported has a number of its own.
    pub(crate) kind: u32,
    bytes: Vec<u8>,
    path: &'a Path,
}

impl Tables<'_> {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, OnnxError> {
        let read = postcard::from_bytes::<(u32, T)>(&self.bytes);
        read.map(|(_, tables)| tables).map_err(|_| OnnxError::Damaged(self.path.to_owned()))
    }
}

/// What an architecture puts into a model file.
#[derive(Debug)]
pub struct Contents {
    graph: Graph,
    tables: Vec<u8>,
    /// The oldest format that has a place for them.
    pub format: Formats<FORMAT>,
}

impl Contents {
    /// See [`Tables::kind`].
    pub(crate) fn new(graph: Graph, kind: u32, tables: &impl Serialize) -> Self {
        let tables = postcard::to_stdvec(&(kind, tables)).expect("all lists have known lengths");
        Self { graph, tables, format: Formats::FIRST }
    }

    /// The bytes of a [`ModelFile`].
    pub fn into_file(self, card: &Card, fingerprint: &Fingerprint) -> io::Result<Vec<u8>> {
        let mut graph = self.graph;
        let mut deflated = DeflateEncoder::new(Vec::new(), Compression::default());
        deflated.write_all(&within_limit(self.tables)?)?;
        let fingerprint = postcard::to_stdvec(fingerprint).map_err(io::Error::other)?;
        for (name, bytes) in [(FINGERPRINT, fingerprint), (TABLES, deflated.finish()?)] {
            graph.initializer.push(Tensor {
                dims: vec![bytes.len() as i64],
                data_type: element::UINT8,
                name: name.into(),
                raw_data: bytes.into(),
            });
        }
        encode(card, graph)
    }
}

fn encode(card: &Card, graph: Graph) -> io::Result<Vec<u8>> {
    let mut opset_import = vec![OperatorSet { domain: String::new(), version: OPERATOR_SET }];
    if graph.node.iter().any(|node| node.domain == RUNTIME_DOMAIN) {
        opset_import.push(OperatorSet { domain: RUNTIME_DOMAIN.into(), version: 1 });
    }
    let model = Model {
        ir_version: IR_VERSION,
        producer_name: "evalatin".into(),
        producer_version: crate::VERSION.into(),
        graph: Some(graph),
        opset_import,
        metadata_props: vec![Entry { key: CARD.into(), value: serde_json::to_string(card)? }],
    };
    let mut bytes = model.encode_to_vec();
    bytes.extend(trailer(&Digest::of(&bytes)));
    within_limit(bytes)
}

/// A model that could not be read back is not written.
fn within_limit(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if bytes.len() as u64 <= MAX_MODEL_BYTES {
        return Ok(bytes);
    }
    Err(io::Error::other(format!(
        "the model is over the limit of {} MiB; use narrower vectors, or `--weights fp16`",
        MAX_MODEL_BYTES >> 20
    )))
}

/// Protobuf merges messages that follow each other, so this adds an entry to the model before it.
fn trailer(digest: &Digest) -> Vec<u8> {
    let metadata_props = vec![Entry { key: CHECKSUM.into(), value: digest.to_string() }];
    Model { metadata_props, ..Model::default() }.encode_to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        let card = Card {
            format: Formats::FIRST,
            licence: None,
            sources: Vec::new(),
            modality: Modality::Closed,
            training: Training::default(),
            provenance: Provenance::default(),
        };
        Contents::new(Graph::default(), 7, &"tables")
            .into_file(&card, &Fingerprint::default())
            .unwrap()
    }

    fn parse(bytes: &[u8]) -> Result<ModelFile, OnnxError> {
        ModelFile::parse(Path::new("model.onnx"), Bytes::copy_from_slice(bytes))
    }

    #[test]
    fn any_changed_byte_and_any_cut_is_refused() {
        let file = file();
        assert_eq!(parse(&file).unwrap().tables().unwrap().read::<String>().unwrap(), "tables");
        for index in 0..file.len() {
            let mut changed = file.clone();
            changed[index] ^= 1;
            assert!(matches!(parse(&changed), Err(OnnxError::Damaged(_))), "byte {index}");
            assert!(matches!(parse(&file[..index]), Err(OnnxError::Damaged(_))), "{index} bytes");
        }
    }

    #[test]
    fn a_newer_format_is_named_as_such() {
        let mut file = file();
        let at = memchr::memmem::find(&file, b"\"format\":1").unwrap();
        file[at + 9] = b'5';
        assert!(matches!(parse(&file), Err(OnnxError::Newer { found: 5, .. })));
    }
}
