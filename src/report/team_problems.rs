//! The file of problems that the organisers send back to a team. It holds no score and no gold label.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::table::printable;
use crate::campaign::Team;
use crate::dataset::{Manifest, is_plain_name};
use crate::score::Problem;
use crate::storage::Digest;

/// Starts every such file, so that a later run replaces only its own output.
const OPENING: &str = "Submission report, written by evalatin\n";

/// How much of an odd team name goes into the name of its file.
const NAME_CHARACTERS: usize = 40;

/// One team's problems, as plain text.
#[derive(Clone, Debug)]
pub struct ProblemFile {
    /// The name of the file.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl ProblemFile {
    /// A team without problems gets a file too, which takes the place of one from before its fixes.
    pub fn of(manifest: &Manifest, team: &Team) -> Self {
        let mut lines = vec![format!("Task: {}", manifest.title), format!("Team: {}", team.name)];
        for run in &team.runs {
            lines.push(String::new());
            lines.push(format!(
                "Run {} (files: {}): {}",
                run.id.full_name(),
                run.files,
                run.status
            ));
            lines.extend(run.problems.iter().map(problem_line));
        }
        if !team.other_problems.is_empty() {
            lines.extend([String::new(), "Files that are part of no run:".to_owned()]);
            lines.extend(team.other_problems.iter().map(problem_line));
        }
        let conclusion = if team.has_errors() {
            "Each error keeps some labels out of the ranking. Warnings do not."
        } else if team.problems().next().is_some() {
            "There are only warnings, which keep no labels out of the ranking."
        } else {
            "No problem was found."
        };
        lines.extend([String::new(), conclusion.to_owned()]);
        let body: String = lines.iter().map(|line| printable(line) + "\n").collect();
        Self { name: file_name(&team.name), text: format!("{OPENING}{body}") }
    }

    /// Whether a file is one of these.
    pub fn is_in(path: &Path) -> bool {
        let mut opening = [0; OPENING.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut opening));
        read.is_ok() && opening == OPENING.as_bytes()
    }
}

fn problem_line(Problem { severity, file, line, message }: &Problem) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("  {severity}: {file}{line}: {message}")
}

/// Teams choose their names, so one may be `..` or hold characters that a file system refuses. Such
/// a name keeps its letters and digits, and a digest tells it from others with the same ones.
fn file_name(team: &str) -> String {
    if is_plain_name(team) {
        return format!("{team}.txt");
    }
    let kept: String = team.chars().filter(|c| c.is_alphanumeric()).take(NAME_CHARACTERS).collect();
    format!("{kept}~{}.txt", Digest::of(team).short()).trim_start_matches('~').to_owned()
}
