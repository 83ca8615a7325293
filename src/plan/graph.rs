use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::receipt::Receipt;
use super::{History, Inputs, Key, Step, StepId};
use crate::runtime::protocol::Folders;
use crate::storage::{Cache, Digest, FileError};
use crate::submission::StepRecord;

/// A dependency graph of steps, in topological order: each step comes after its inputs.
#[derive(Debug)]
pub struct Plan {
    root: PathBuf,
    nodes: Vec<Node>,
    ids: HashMap<Digest, StepId>,
}

/// A step of a plan, with its inputs and its folder in the cache.
#[derive(Debug)]
pub struct Node {
    /// The step.
    pub step: Box<dyn Step>,
    /// Its key.
    pub key: Key,
    /// The steps that it reads.
    pub inputs: Inputs,
    /// Its folder in the cache.
    pub folder: PathBuf,
    /// The digest of its key and its inputs' keys, which identifies the step in the cache.
    digest: Digest,
    /// The digest of its files, once they have been verified. It is kept because verifying reads them all.
    pub(super) result: OnceLock<Digest>,
}

impl Plan {
    /// A plan without steps, whose results go into a cache.
    pub fn new(cache: &Cache) -> Self {
        Self { root: cache.steps(), nodes: Vec::new(), ids: HashMap::new() }
    }

    /// Adds a step, unless the plan has one with the same key and inputs.
    pub fn add(&mut self, step: impl Step + 'static) -> StepId {
        let key = step.key();
        let inputs = step.inputs();
        let read: Vec<_> = inputs.iter().map(|&(_, id)| &self.nodes[id].digest).collect();
        // Users' cached models are found by this digest, so the tuple must never change.
        let digest = Digest::of_json(&(key.kind, key.revision, read, &key.data, &key.settings));
        *self.ids.entry(digest.clone()).or_insert_with(|| {
            let folder = self.root.join(format!("{}-{}", key.kind, digest.short()));
            let step = Box::new(step);
            self.nodes.push(Node { step, key, inputs, folder, digest, result: OnceLock::new() });
            self.nodes.len() - 1
        })
    }

    /// The steps, by their IDs.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The folders of a step's inputs.
    pub fn input_folders(&self, id: StepId) -> Folders {
        let inputs = self.nodes[id].inputs.iter();
        Folders(
            inputs.map(|&(name, id)| (name.to_owned(), self.nodes[id].folder.clone())).collect(),
        )
    }

    /// Records in `history` how the step `end` and all that it depends on were run.
    pub fn describe(&self, end: StepId, history: &mut History) -> Result<(), FileError> {
        for node in self.ancestry(end).into_iter().map(|id| &self.nodes[id]) {
            node.step.describe(&node.folder, history)?;
            history.provenance.data.extend(node.key.data.clone());
            history.provenance.steps.push(node.record()?);
        }
        Ok(())
    }

    /// A step and all that it depends on, directly or not, in the order of the plan.
    pub fn ancestry(&self, id: StepId) -> Vec<StepId> {
        let mut ids: Vec<_> = self.nodes[id].needs().flat_map(|id| self.ancestry(id)).collect();
        ids.push(id);
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

impl Node {
    /// The steps that it reads.
    pub fn needs(&self) -> impl Iterator<Item = StepId> {
        self.inputs.iter().map(|&(_, id)| id)
    }

    /// The commit, device and time of the finished step, from its `done.json`.
    pub fn record(&self) -> Result<StepRecord, FileError> {
        Ok(Receipt::read(&self.folder)?.record)
    }
}
