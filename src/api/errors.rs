//! Shows where a system fails, or what it changes against another system.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::selection::{System, read_systems};
use super::{Context, Error, Result};
use crate::analysis::{TestSet, TrainingForms};
use crate::report::{ErrorAnalysis, Section, Table};

const DEFAULT_TOP: usize = 15;

/// The options of [`errors`].
#[derive(Clone, Debug, Default)]
pub struct ErrorsOptions {
    /// A second system. The result then also shows which of its errors are fixed, and which are new.
    pub against: Option<PathBuf>,
    /// The name of one split or text to look at.
    pub on: Option<String>,
    /// The sections to give. If it is empty, all are given, or with `feature` only that matrix.
    pub only: Vec<Section>,
    /// A feature, such as `Case`, whose confusion matrix to give.
    pub feature: Option<String>,
    /// How many errors a list has for each task. The default is 15.
    pub top: Option<usize>,
}

/// The tables of `evalatin errors` for a stored system, a folder or a file.
pub fn errors(context: &Context, system: &Path, options: &ErrorsOptions) -> Result<Vec<Table>> {
    let counted = &context.manifest.scoring.features;
    if let Some(name) = options.feature.as_ref().filter(|name| !counted.contains(name)) {
        let known = if counted.is_empty() { "none".to_owned() } else { counted.join(", ") };
        let task = context.manifest.title.clone();
        return Err(Error::UnknownFeature { task, name: name.clone(), known });
    }
    let sections = options.sections()?;
    let references: Vec<_> =
        [system.to_owned()].into_iter().chain(options.against.clone()).collect();
    let systems = System::find_all(context, &references)?;
    let dataset = context.dataset()?;
    let test = TestSet::load(&dataset)?;
    // The second hypothesis of an import is the host of an enclitic that the system split off.
    let two = NonZeroUsize::new(2).expect("it is not zero");
    let outputs = read_systems(systems, two, (&test, context), |output| output)?;
    let gaps = outputs.iter().flatten().flat_map(|run| context.gaps(&run.name, &run.scorecard));
    context.note_all(gaps.collect());
    let on = options.on.as_ref().map(|name| test.scope(name)).transpose()?;
    let analysis = ErrorAnalysis {
        test: &test,
        lexicon: &TrainingForms::of(&dataset.training()?.concat()),
        system: &outputs[0],
        against: outputs.get(1).map(Vec::as_slice),
        on: on.as_ref(),
        feature: options.feature.as_deref(),
        top: options.top.unwrap_or(DEFAULT_TOP),
    };
    let tables: Vec<_> = sections.iter().flat_map(|&section| analysis.tables(section)).collect();
    if tables.is_empty() {
        context
            .note("these sections are empty: the system has no such labels, or no errors in them");
    }
    Ok(tables)
}

impl ErrorsOptions {
    /// The sections to give. It fails if an option would have no effect on any of them.
    fn sections(&self) -> Result<Vec<Section>> {
        let changes = self.against.as_ref().map(|_| Section::Changes);
        let matrix = self.feature.as_ref().map(|_| Section::FeatureConfusion);
        let sections = match &self.only[..] {
            [] if matrix.is_some() => matrix.into_iter().chain(changes).collect(),
            [] => Section::ALL.to_vec(),
            chosen => chosen.to_vec(),
        };
        let lacks = |section: Option<Section>| section.is_some_and(|it| !sections.contains(&it));
        let has_list = sections.iter().any(|section| section.has_list(matrix.is_some()));
        let (flag, section) = if lacks(changes) {
            ("--against", "changes")
        } else if lacks(matrix) {
            ("--feature", "feature-confusion")
        } else if self.top.is_some() && !has_list {
            ("--top", "commonest")
        } else {
            return Ok(sections);
        };
        Err(Error::UnusedInSections { flag, section })
    }
}
