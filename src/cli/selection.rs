//! Finds what the arguments of `table` and `cite` name: runs with their seeds, files, and published figures.

use std::path::{Path, PathBuf};

use crate::analysis::{Line, PUBLISHED, Run, experiment_name, group_by_experiment};
use crate::dataset::{Manifest, Published};
use crate::storage::is_stdin;
use crate::submission::{StoreError, Submission};

use super::context::System;
use super::{Context, Result};

/// What makes one row.
pub enum Choice<'a> {
    /// One system, under one or more seeds.
    Runs(Vec<System>),
    /// A name, and the figures that it stands for.
    Published(String, &'a Published),
}

impl<'a> Choice<'a> {
    /// Every stored system.
    pub fn stored(context: &Context) -> Result<Vec<Self>> {
        let runs = context.stored_with_references()?;
        Ok(experiments(&runs).iter().map(|seeds| Self::of_seeds(seeds)).collect())
    }

    /// The published systems that have no stored run.
    pub fn only_published(context: &'a Context) -> Result<Vec<Self>> {
        let mut choices = Vec::new();
        for published in &context.manifest.published {
            if context.store.find(&published.system)?.is_none() {
                choices.push(Self::Published(published.system.clone(), published));
            }
        }
        Ok(choices)
    }

    /// A path comes first, then a stored system with all its seeds, and then a published one.
    pub fn find(context: &'a Context, reference: &Path) -> Result<Self> {
        if reference.exists() || is_stdin(reference) {
            return Ok(Self::Runs(vec![context.system(reference)?]));
        }
        let name = reference.to_string_lossy();
        let stored = context.store.list()?;
        let groups = experiments(&stored);
        let has_it = |seeds: &&Vec<&Submission>| seeds.iter().any(|run| run.name == name);
        let is_it = |seeds: &&Vec<&Submission>| experiment_name(&seeds[0].name) == name;
        // A name with a seed in it means that one run.
        let seeds = groups.iter().filter(is_it).find(has_it).or(groups.iter().find(is_it));
        if let Some(seeds) = seeds {
            return Ok(Self::of_seeds(seeds));
        }
        if let Some(run) = context.store.find(&name)? {
            return Ok(Self::of_seeds(&[&run]));
        }
        let manifest = &context.manifest;
        if let Some(published) = manifest.published_for(name.trim_end_matches(PUBLISHED)) {
            return Ok(Self::Published(name.into_owned(), published));
        }
        let mut known: Vec<_> = stored.iter().map(|run| run.name.clone()).collect();
        for Published { system, .. } in &manifest.published {
            let suffix = if known.contains(system) { PUBLISHED } else { "" };
            known.push(format!("{system}{suffix}"));
        }
        Err(StoreError::Unknown { name: name.into_owned(), known }.into())
    }

    /// The same, with a row for each run.
    pub fn each_seed(self) -> Vec<Self> {
        match self {
            Self::Runs(runs) => runs.into_iter().map(|run| Self::Runs(vec![run])).collect(),
            published => vec![published],
        }
    }

    /// Its runs. Published figures have none.
    pub fn systems(&self) -> &[System] {
        match self {
            Self::Runs(systems) => systems,
            Self::Published(..) => &[],
        }
    }

    /// Its figures, from what `read` makes of each run.
    pub fn line(
        self,
        manifest: &Manifest,
        read: impl FnMut(System) -> Result<Run>,
    ) -> Result<Line<'a>> {
        Ok(match self {
            Self::Runs(runs) => {
                Line::of_runs(manifest, runs.into_iter().map(read).collect::<Result<_>>()?)
            }
            Self::Published(name, published) => Line::of_published(manifest, &name, published),
        })
    }

    fn of_seeds(seeds: &[&Submission]) -> Self {
        Self::Runs(seeds.iter().map(|&run| System::Stored(run.clone().into())).collect())
    }
}

/// Whether several arguments end in this name. Two folders called `out` are shown by their paths.
pub fn has_namesake<'a>(arguments: impl IntoIterator<Item = &'a PathBuf>, name: &str) -> bool {
    let mut paths =
        arguments.into_iter().filter(|path| path.file_name().is_some_and(|last| last == name));
    paths.next().is_some_and(|first| paths.any(|path| path != first))
}

fn experiments(runs: &[Submission]) -> Vec<Vec<&Submission>> {
    group_by_experiment(runs, |run| Some(&run.record))
}
