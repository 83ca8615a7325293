//! The BibTeX of `evalatin cite`.

use std::collections::BTreeSet;

use super::latex::escape;
use crate::analysis::{Line, Run};
use crate::dataset::{Manifest, Source};

/// An entry for the task, for each system's paper, and for each corpus that a run learnt from.
pub fn citations(manifest: &Manifest, lines: &[Line]) -> Vec<String> {
    let of_systems: BTreeSet<_> = lines.iter().flat_map(|line| &line.description.work).collect();
    let others = of_systems.into_iter().filter(|key| !manifest.cite.contains(key));
    let works = manifest.cite.iter().chain(others).filter_map(|key| manifest.works.get(key));
    let works = works.map(|work| work.bibtex.trim().to_owned() + "\n");

    let records = lines.iter().flat_map(|line| &line.runs).filter_map(Run::record);
    let mut corpora: BTreeSet<_> = records.flat_map(|run| run.provenance.data.keys()).collect();
    corpora.remove(&manifest.annotated);
    let corpora = [&manifest.annotated].into_iter().chain(corpora);
    let corpora = corpora.filter_map(|name| Some(corpus(name, manifest.sources.get(name)?)));
    works.chain(corpora).collect()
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
    // Braces keep BibTeX from reading an institution's last word as a family name.
    let institution = |name: &str| format!("{{{}}}", field(name));
    let author = |name: &String| if name.contains(',') { field(name) } else { institution(name) };
    let citation = source.citation.as_ref();
    let authors = citation.filter(|citation| !citation.authors.is_empty());
    let authors = authors.map_or_else(
        || institution(&source.credit),
        |citation| Vec::from_iter(citation.authors.iter().map(author)).join(" and "),
    );
    let title = field(citation.map_or(name, |citation| &citation.title));
    // Author-year styles warn of a missing year.
    let year = citation.and_then(|citation| citation.year);
    let year = year.map_or("n.d.".to_owned(), |year| year.to_string());
    let version =
        source.commit().map_or(String::new(), |commit| format!(", commit {}", &commit[..7]));
    format!(
        "@misc{{data-{key},\n  author = {{{authors}}},\n  title = {{{{{title}}}}},\n  year = {{{year}}},\n  howpublished = {{Data set{version}}},\n  note = {{Licence: {licence}}},\n{url}}}\n",
        key = name.replace(['=', '_'], "-"),
        licence = field(&source.licence),
        url = url.collect::<String>(),
    )
}
