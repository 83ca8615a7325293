//! Checks a submission against the blind files alone, and lists everything that is wrong with it.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::mem::discriminant;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::pairing::divide;
use super::surface::Surface;
use crate::corpus::relations::{self, RelationClass};
use crate::corpus::{BLANK, Document, Salvage, Task, Upos, features};
use crate::dataset::{BrokenTrees, Scoring};
use crate::storage::{FileError, Found, for_each_input, input_name};

/// How many problems of one kind are listed for a file. The rest are counted, to keep the table short.
const LISTED: usize = 10;

/// After this long, the comparison of two very different texts settles for a coarser answer.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The organisers' scorer would refuse the file, or the submission is incomplete.
    Error,
    /// The file can be scored, though perhaps not as its author expects.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// Something wrong with a submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The file, or the submission's folder.
    pub file: String,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The cause.
    pub message: String,
}

/// Whose scorer a file has to satisfy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// That of EvaLatin's organisers, which refuses a byte-order mark and other harmless quirks.
    #[default]
    Official,
    /// Ours, which scores such a file as a clean one. Quirks are then only warnings.
    Ours,
}

/// Checks files one at a time against the blind texts.
pub(crate) struct Validator<'a> {
    blind: &'a [(&'a str, Document)],
    surfaces: Vec<Surface<'a>>,
    scoring: &'a Scoring,
    strictness: Strictness,
}

/// What is in one file, and what is wrong with it.
pub(crate) struct CheckedFile<'a> {
    pub(crate) problems: Vec<Problem>,
    /// The name of each test text that it holds, and that part of the file.
    pub(crate) parts: Vec<(&'a str, Document)>,
}

impl<'a> Validator<'a> {
    pub(crate) fn new(
        blind: &'a [(&'a str, Document)],
        scoring: &'a Scoring,
        strictness: Strictness,
    ) -> Self {
        let surfaces = blind.iter().map(|(_, document)| Surface::of(document)).collect();
        Self { blind, surfaces, scoring, strictness }
    }

    pub(crate) fn check(&self, salvage: &Salvage) -> CheckedFile<'a> {
        let file = salvage.document.name().to_owned();
        let mut problems = Problems { all: Vec::new(), file, strictness: self.strictness };
        let mut parts = Vec::new();
        problems.check_format(salvage);
        for (index, part) in divide(&salvage.document, &self.surfaces) {
            let text = self.blind[index].0;
            problems.check_forms(text, &self.surfaces[index], &Surface::of(&part));
            if salvage.faults.is_empty() {
                problems.check_annotation(text, &part, self.scoring);
            }
            parts.push((text, part));
        }
        CheckedFile { problems: problems.all, parts }
    }
}

/// All problems of the files in a folder or an archive, or of one file, given the named blind
/// texts and what is scored.
pub fn validate_files(
    path: &Path,
    blind: &[(&str, Document)],
    scoring: &Scoring,
) -> Result<Vec<Problem>, FileError> {
    let validator = Validator::new(blind, scoring, Strictness::Official);
    let mut problems = Problems::default();
    let mut found = BTreeMap::<&str, BTreeMap<Task, Document>>::new();
    let mut parses = BTreeMap::<&str, Document>::new();
    for_each_input(path, |input, place| -> Result<(), FileError> {
        problems.file = input.name().to_owned();
        let salvage = Document::salvage_from(&problems.file, input);
        if place == Found::InBundle && salvage.is_other_kind_of_file() {
            problems.add(Severity::Warning, None, "skipped as not CoNLL-U".into());
            return Ok(());
        }
        let checked = validator.check(&salvage);
        problems.all.extend(checked.problems);
        for (text, part) in checked.parts {
            let tasks = found.entry(text).or_default();
            for task in scoring.tasks().iter().copied().filter(|&task| part.has_labels(task)) {
                let first = tasks.entry(task).or_insert_with(|| part.clone());
                if !first.labels(task).eq(part.labels(task)) {
                    let message = format!(
                        "{} has other {task} labels for {text}; keep one run in a folder",
                        first.name()
                    );
                    problems.add(Severity::Error, None, message);
                }
            }
            if scoring.is_parse(&part) {
                let first = parses.entry(text).or_insert_with(|| part.clone());
                if !first.has_same_trees(&part) {
                    let message = format!(
                        "{} has other trees for {text}; keep one run in a folder",
                        first.name()
                    );
                    problems.add(Severity::Error, None, message);
                }
            }
        }
        Ok(())
    })?;

    problems.file = input_name(path);
    let is_attempted = |task: &Task| found.values().any(|tasks| tasks.contains_key(task));
    for (text, _) in blind {
        let Some(tasks) = found.get(text) else {
            problems.add(Severity::Error, None, format!("{text} is missing"));
            continue;
        };
        for task in Task::ALL
            .iter()
            .filter(|task| is_attempted(task) && !tasks.is_empty() && !tasks.contains_key(task))
        {
            problems.add(Severity::Error, None, format!("{text} is missing in the {task} task"));
        }
        if !parses.is_empty() && !tasks.is_empty() && !parses.contains_key(text) {
            problems.add(Severity::Error, None, format!("{text} is missing in the parsing task"));
        }
    }
    Ok(problems.all)
}

#[derive(Default)]
struct Problems {
    all: Vec<Problem>,
    /// The file that is being checked.
    file: String,
    strictness: Strictness,
}

impl Problems {
    fn add(&mut self, severity: Severity, line: Option<u32>, message: String) {
        self.all.push(Problem { severity, file: self.file.clone(), line, message });
    }

    fn add_some(&mut self, severity: Severity, alike: Vec<(Option<u32>, String)>) {
        let unlisted = alike.len().saturating_sub(LISTED);
        alike
            .into_iter()
            .take(LISTED)
            .for_each(|(line, message)| self.add(severity, line, message));
        if unlisted > 0 {
            self.add(severity, None, format!("and {unlisted} more like the last"));
        }
    }

    fn check_format(&mut self, Salvage { quirks, faults, .. }: &Salvage) {
        let mut kinds = HashMap::<_, Vec<_>>::new();
        for error in faults {
            kinds
                .entry(discriminant(&error.fault))
                .or_default()
                .push((error.line, error.fault.to_string()));
        }
        let mut kinds: Vec<_> = kinds.into_values().collect();
        kinds.sort();
        kinds.into_iter().for_each(|alike| self.add_some(Severity::Error, alike));
        if quirks.is_empty() {
            return;
        }
        if self.strictness == Strictness::Ours {
            let message = format!("it has {}, but counts as a clean file", quirks.list());
            self.add(Severity::Warning, None, message);
        } else {
            let severity =
                if quirks.stop_the_organisers() { Severity::Error } else { Severity::Warning };
            self.add(severity, None, quirks.to_string());
        }
    }

    fn check_forms(&mut self, text: &str, blind: &Surface, given: &Surface) {
        if blind.characters != given.characters {
            self.add_some(Severity::Error, differences(text, blind, given));
        } else if blind.beyond_ascii != given.beyond_ascii {
            let message = format!(
                "forms of {text} are in another Unicode normal form than the test file's; keep them byte for byte"
            );
            let severity = match self.strictness {
                Strictness::Official => Severity::Error,
                Strictness::Ours => Severity::Warning,
            };
            self.add(severity, None, message);
        } else if !blind
            .document
            .words()
            .map(|word| word.form)
            .eq(given.document.words().map(|word| word.form))
        {
            let message =
                format!("{text} is tokenised differently; words that do not align count as wrong");
            self.add(Severity::Warning, None, message);
        }
    }

    fn check_annotation(&mut self, text: &str, part: &Document, scoring: &Scoring) {
        let scored = scoring.tasks();
        if scoring.is_parse(part) {
            self.check_trees(part, scoring.broken_trees);
        } else if scoring.scores_only_trees() {
            let message = format!("{text} has no trees: every HEAD and DEPREL is `_`");
            self.add(Severity::Error, None, message);
        } else if !scored.iter().any(|&task| part.has_labels(task)) {
            let message = format!("{text} has no labels: every lemma and tag is `_`");
            self.add(Severity::Error, None, message);
        }
        if !scoring.scores_only_trees() {
            self.check_labels(part, scored);
        }
    }

    fn check_trees(&mut self, part: &Document, broken_trees: BrokenTrees) {
        let (severity, remedy) = match broken_trees {
            BrokenTrees::Refused => (Severity::Error, "make the sentence a tree with one root"),
            BrokenTrees::Wrong => (Severity::Warning, "the whole sentence counts as wrong"),
        };
        let broken = part.broken_trees().into_iter();
        let broken = broken.map(|tree| (Some(tree.line), format!("{}; {remedy}", tree.fault)));
        self.add_some(severity, broken.collect());
        let unknown = part.words().enumerate().filter_map(|(index, word)| {
            let relation = part.syntax().relation(index);
            let is_unknown =
                relations::class(relations::without_subtype(relation)) == RelationClass::Unknown;
            let message = || format!("{relation:?} is no Universal Dependencies relation");
            is_unknown.then(|| (Some(word.line), message()))
        });
        self.add_some(Severity::Warning, unknown.collect());
    }

    fn check_labels(&mut self, part: &Document, scored: &[Task]) {
        let strays = part
            .words()
            .filter(|word| word.upos() != BLANK && Upos::from_name(word.upos()).is_none());
        let strays = strays.map(|word| {
            (Some(word.line), format!("{:?} is no Universal Dependencies tag", word.upos()))
        });
        self.add_some(Severity::Warning, strays.collect());
        let malformed = part.words().filter(|_| scored.contains(&Task::Feats)).filter_map(|word| {
            let mut items = features::items(word.label(Task::Feats));
            let item =
                items.find(|item| item.contains(' ') || features::split(item).1.is_empty())?;
            Some((
                Some(word.line),
                format!("{item:?} is no feature; write Name=Value, with | between two"),
            ))
        });
        self.add_some(Severity::Warning, malformed.collect());
    }
}

/// Each stretch of tokens whose characters differ from the blind text's, with its line.
fn differences(text: &str, blind: &Surface, given: &Surface) -> Vec<(Option<u32>, String)> {
    fn spellings<'a>(surface: &'a Surface) -> Vec<&'a str> {
        surface
            .tokens()
            .map(|span| &surface.characters[span.start as usize..span.end as usize])
            .collect()
    }
    let quote = |tokens: &[&str]| match tokens {
        [] => "nothing".to_owned(),
        _ if tokens.len() > 5 => {
            format!("{:?} and {} more tokens", tokens[..5].join(" "), tokens.len() - 5)
        }
        _ => format!("{:?}", tokens.join(" ")),
    };
    let expected = spellings(blind);
    let found = spellings(given);
    let lines: Vec<_> = given.document.all_tokens().map(|token| token.line).collect();
    let edits = capture_diff_slices_deadline(
        Algorithm::Myers,
        &expected,
        &found,
        Some(Instant::now() + DIFF_TIME),
    );
    let changed =
        edits.iter().map(|edit| edit.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    changed
        .filter(|(_, old, new)| expected[old.clone()].concat() != found[new.clone()].concat())
        .map(|(_, old, new)| {
            let line = lines.get(new.start).or(lines.last()).copied();
            (
                line,
                format!(
                    "found {} where {text} has {}; keep the test file's forms",
                    quote(&found[new]),
                    quote(&expected[old])
                ),
            )
        })
        .collect()
}
