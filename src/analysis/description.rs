//! A system's title and explanation, from its name.

use crate::dataset::Manifest;
use crate::submission::{REFERENCE, Record};

/// After a name, it means the figures that were published for the system, and not its run.
pub const PUBLISHED: &str = "@published";

/// What a reader is told of a system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// Its title, or else its name.
    pub title: String,
    /// How it works.
    pub about: Option<String>,
    /// The key of the work that describes it.
    pub work: Option<String>,
}

impl Description {
    /// That of a system of which only the name is known.
    pub fn bare(name: &str) -> Self {
        Self { title: name.to_owned(), about: None, work: None }
    }

    /// That of a stored run. What makes it a variant follows the title in brackets.
    pub fn of_run(manifest: &Manifest, name: &str, record: &Record) -> Self {
        let plain = name.strip_suffix(REFERENCE);
        let mut parts = plain.unwrap_or(name).split('+');
        let system = parts.next().unwrap_or(name);
        let changes: Vec<_> = parts.chain(plain.map(|_| "reference")).collect();

        // A run does not get the title and the citation of a published system by its name alone.
        let is_namesake = manifest.published_for(system).is_some()
            && record.reproduces.as_deref() != Some(system);
        let mut description =
            if is_namesake { Self::bare(system) } else { Self::listed(manifest, system) };
        if let Some(title) = record.provenance.title() {
            description.title = title.to_owned();
        }
        // A user's own recipe may rebuild a paper's system under another name.
        let reproduced = || manifest.systems.get(record.reproduces.as_ref()?)?.work.clone();
        description.work = description.work.or_else(reproduced);
        if description.title == system {
            description.title = name.to_owned();
        } else if !changes.is_empty() {
            description.title += &format!(" ({})", changes.join(", "));
        }
        description
    }

    /// That of a system's published figures, which its title marks as such.
    pub fn of_published(manifest: &Manifest, system: &str) -> Self {
        let listed = Self::listed(manifest, system);
        Self { title: format!("{} (published)", listed.title), ..listed }
    }

    fn listed(manifest: &Manifest, system: &str) -> Self {
        match manifest.systems.get(system).cloned() {
            Some(entry) => Self { title: entry.title, about: entry.about, work: entry.work },
            None => Self::bare(system),
        }
    }
}
