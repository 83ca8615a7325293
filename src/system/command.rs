use std::fs::{self, File};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{self, Path};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

use super::{System, SystemError};
use crate::corpus::{BlindText, ConlluError, Document, Task};
use crate::score::ScoreError;
use crate::storage::{At, FileError};
use crate::submission::{Modality, Predictions};

/// How an outside program is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandSettings {
    /// The program and its arguments; no shell sees them. `{input}` and `{output}` stand for files
    /// that can be used in place of stdin and stdout.
    pub arguments: Vec<String>,
    /// The seconds that it may take for one text.
    pub timeout: NonZeroU32,
    /// What it was trained on.
    #[serde(default)]
    pub modality: Modality,
}

/// A program that gave no usable labels.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum CommandError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(transparent)]
    Score(#[from] ScoreError),
    #[error("`command.arguments` is empty; name the program first")]
    NoProgram,
    #[error(
        "cannot run {program:?} ({cause}); `command.arguments` starts with the program alone, found on the PATH or relative to the recipe"
    )]
    CannotRun { program: String, cause: io::Error },
    #[error(
        "{program} took more than {seconds} s on one text, and was killed; raise `command.timeout`"
    )]
    TimedOut { program: String, seconds: NonZeroU32 },
    #[error("{0} gave the text back without any label; it must fill in LEMMA or UPOS")]
    NoLabels(String),
    #[error("{program} failed ({status}); its stderr ends:\n{stderr}")]
    Failed { program: String, status: ExitStatus, stderr: String },
}

/// A program that reads blind CoNLL-U and writes it labelled. It is started once for each text.
#[derive(Debug)]
pub struct Outside<'a> {
    settings: &'a CommandSettings,
    folder: &'a Path,
    /// The most memory that a run has used. Linux counts no less than the harness had at its start.
    pub peak_bytes: u64,
}

impl<'a> Outside<'a> {
    /// The program will run in `folder`.
    pub fn new(settings: &'a CommandSettings, folder: &'a Path) -> Self {
        Self { settings, folder, peak_bytes: 0 }
    }

    fn label(&mut self, text: &BlindText) -> Result<Predictions, CommandError> {
        let (program, arguments) =
            self.settings.arguments.split_first().ok_or(CommandError::NoProgram)?;
        // Files and not pipes, so that nothing blocks, whatever the program reads or leaves running.
        let scratch = tempfile::tempdir().at("a temporary folder")?;
        let [input, output, stdout, stderr] = ["input.conllu", "output.conllu", "stdout", "stderr"]
            .map(|name| scratch.path().join(name));
        let blind = text.document("the blind text");
        fs::write(&input, blind.to_string()).at(&input)?;

        let is_path = Path::new(program).components().count() > 1;
        let mut command = Command::new(if is_path {
            path::absolute(self.folder.join(program)).at(program)?
        } else {
            program.into()
        });
        let fill = |argument: &String| {
            argument
                .replace("{input}", &input.to_string_lossy())
                .replace("{output}", &output.to_string_lossy())
        };
        command
            .args(arguments.iter().map(fill))
            .current_dir(self.folder)
            .stdin(File::open(&input).at(&input)?);
        command
            .stdout(File::create(&stdout).at(&stdout)?)
            .stderr(File::create(&stderr).at(&stderr)?);

        let (program, seconds) = (program.clone(), self.settings.timeout);
        let ResUse { status, rusage } =
            match run(&mut command, Duration::from_secs(seconds.get().into())) {
                Ok(Some(ended)) => ended,
                Ok(None) => return Err(CommandError::TimedOut { program, seconds }),
                Err(cause) => return Err(CommandError::CannotRun { program, cause }),
            };
        self.peak_bytes = self.peak_bytes.max(rusage.maxrss);
        if !status.success() {
            let log = fs::read(&stderr).at(&stderr)?;
            let stderr =
                String::from_utf8_lossy(&log[log.len().saturating_sub(1000)..]).trim().to_owned();
            return Err(CommandError::Failed { program, status, stderr });
        }
        let answer = if arguments.iter().any(|argument| argument.contains("{output}")) {
            output
        } else {
            stdout
        };
        let (labelled, _) =
            Document::read(&format!("the output of {program}"), File::open(&answer).at(&answer)?)?;
        let predictions =
            Predictions::from_documents(&blind, Task::ALL.map(|task| (task, &labelled)))?;
        let has_labels = Task::ALL.iter().any(|&task| labelled.has_labels(task));
        if has_labels { Ok(predictions) } else { Err(CommandError::NoLabels(program)) }
    }
}

impl System for Outside<'_> {
    fn tasks(&self) -> Vec<Task> {
        Task::ALL.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        if text.forms().next().is_none() {
            return Ok(Predictions::default());
        }
        Ok(self.label(text).map_err(SystemError::failed)?.truncated(n_best))
    }
}

/// Runs a command to its end. None if it had to be killed at the limit.
fn run(command: &mut Command, limit: Duration) -> io::Result<Option<ResUse>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < limit {
        if let Some(ended) = child.try_wait4()? {
            return Ok(Some(ended));
        }
        thread::sleep(Duration::from_millis(5));
    }
    kill_with_descendants(&mut child)?;
    child.wait().map(|_| None)
}

#[cfg(unix)]
fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};
    Ok(kill_process_group(Pid::from_child(child), Signal::KILL)?)
}

#[cfg(not(unix))]
fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    child.kill()
}
