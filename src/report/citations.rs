//! The BibTeX of `evalatin cite`.

use std::collections::BTreeSet;

use super::latex::escape;
use crate::analysis::{Line, Run};
use crate::dataset::{Manifest, Source};

/// An entry for the task, for each system's paper, and for each corpus that a run learnt from.
pub fn citations(manifest: &Manifest, lines: &[Line]) -> String {
    let of_systems: BTreeSet<_> = lines.iter().flat_map(|line| &line.description.work).collect();
    let others = of_systems.into_iter().filter(|key| !manifest.cite.contains(key));
    let works = manifest.cite.iter().chain(others).filter_map(|key| manifest.works.get(key));
    let works = works.map(|work| work.bibtex.trim().to_owned() + "\n");

    let records = lines.iter().flat_map(|line| &line.runs).filter_map(Run::record);
    let mut corpora: BTreeSet<_> = records.flat_map(|run| run.provenance.data.keys()).collect();
    corpora.remove(&manifest.annotated);
    let corpora = [&manifest.annotated].into_iter().chain(corpora);
    let corpora = corpora.filter_map(|name| Some(corpus(name, manifest.sources.get(name)?)));
    works.chain(corpora).collect::<Vec<_>>().join("\n")
}

fn corpus(name: &str, source: &Source) -> String {
    let url = source.homepage.iter().map(|url| {
        // These would end the field, or start a command.
        let url = url.replace('{', "%7B").replace('}', "%7D").replace('\\', "%5C");
        format!("  url = {{{url}}},\n")
    });
    // BibTeX counts braces even where they are escaped, so a lone one would swallow the file.
    let field = |text: &str| {
        escape(text).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
    };
    format!(
        "@misc{{data-{key},\n  key = {{{key}}},\n  title = {{{{{}}}}},\n  note = {{Licence: {}}},\n{}}}\n",
        field(&source.credit),
        field(&source.licence),
        url.collect::<String>(),
        key = name.replace(['=', '_'], "-"),
    )
}
