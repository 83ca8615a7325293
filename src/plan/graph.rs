use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::receipt::Receipt;
use super::{History, Inputs, Key, Step, StepId};
use crate::runtime::protocol::Folders;
use crate::storage::{Cache, Digest, FileError};
use crate::submission::StepRecord;

/// Steps, each after those that it reads.
#[derive(Debug)]
pub struct Plan {
    root: PathBuf,
    nodes: Vec<Node>,
    ids: HashMap<Digest, StepId>,
}

/// A step at its place in a plan.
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
    /// Of its key and its inputs' keys.
    digest: Digest,
    /// The digest of its files, once they have been found whole. That reads them all.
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
        // Users' finished work is found by this digest, so its layout must stay.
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

    /// Adds to a history the steps that led to the step `end`, and that step itself.
    pub fn describe(&self, end: StepId, history: &mut History) -> Result<(), FileError> {
        for node in self.ancestry(end).into_iter().map(|id| &self.nodes[id]) {
            node.step.describe(&node.folder, history)?;
            history.provenance.data.extend(node.key.data.clone());
            history.provenance.steps.push(node.record()?);
        }
        Ok(())
    }

    /// A step and all that lead to it, in the order of the plan.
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

    /// How it ran.
    pub fn record(&self) -> Result<StepRecord, FileError> {
        Ok(Receipt::read(&self.folder)?.record)
    }
}
