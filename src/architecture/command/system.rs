//! Runs an outside program as a system.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{self, Path};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wait4::ResUse;

use crate::corpus::{BlindText, ConlluError, Document, Task};
use crate::dataset::{DataError, Dataset, Scoring};
use crate::runtime::run_within;
use crate::score::{ExtraWords, ScoreError, check_trees};
use crate::storage::{At, FileError};
use crate::submission::{Modality, Predictions};
use crate::system::{System, SystemError};

const INPUT: &str = "{input}";
const OUTPUT: &str = "{output}";
const SEED: &str = "{seed}";

/// How much of a failed program's stderr is quoted: enough for the end of a Python traceback.
const QUOTED_BYTES: u64 = 1000;

/// How an outside program is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandSettings {
    /// The program and its arguments; no shell sees them. `{input}` and `{output}` stand for files
    /// that can be used in place of stdin and stdout, and `{seed}` for the recipe's seed.
    pub arguments: Vec<String>,
    /// The seconds that it may take for one text.
    pub timeout: NonZeroU32,
    /// What it was trained on.
    #[serde(default)]
    pub modality: Modality,
}

impl CommandSettings {
    /// Whether the program is told the seed. If not, another seed gives no other run.
    pub fn takes_seed(&self) -> bool {
        self.has_placeholder(SEED)
    }

    fn has_placeholder(&self, placeholder: &str) -> bool {
        self.arguments.iter().skip(1).any(|argument| argument.contains(placeholder))
    }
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
    #[error("{0} gave the text back without trees; it must fill in HEAD and DEPREL")]
    NoTrees(String),
    #[error("{program} failed ({status}); its stderr ends:\n{stderr}")]
    Failed { program: String, status: ExitStatus, stderr: String },
}

/// A program that reads blind CoNLL-U and writes it labelled. It is started once for each text.
#[derive(Debug)]
pub struct Outside<'a> {
    settings: &'a CommandSettings,
    folder: &'a Path,
    seed: u64,
    /// The most memory that a run has used. Linux counts no less than the harness had at its start.
    pub peak_bytes: u64,
    scoring: Scoring,
    /// Where trees are scored, each test text's name and what systems are given of it.
    test_texts: Vec<(String, Document)>,
    /// The program's trees so far, by the name of the test text.
    pub(super) parses: BTreeMap<String, Document>,
    /// For each text so far, how the program's tokenisation differed.
    pub(super) extra_words: Vec<Option<ExtraWords>>,
}

impl<'a> Outside<'a> {
    /// The program will run in `folder`.
    pub fn new(settings: &'a CommandSettings, folder: &'a Path, seed: u64) -> Self {
        Self {
            settings,
            folder,
            seed,
            peak_bytes: 0,
            scoring: Scoring::default(),
            test_texts: Vec::new(),
            parses: BTreeMap::new(),
            extra_words: Vec::new(),
        }
    }

    /// The same, keeping what a task's metrics need of the program's own words and trees.
    pub(super) fn scored_on(mut self, dataset: &Dataset) -> Result<Self, DataError> {
        self.scoring = dataset.manifest.scoring.clone();
        for text in dataset.manifest.texts().filter(|_| self.scoring.scores_trees()) {
            self.test_texts.push((text.name.clone(), dataset.system_input(text)?));
        }
        Ok(self)
    }

    fn label(&mut self, text: &BlindText) -> Result<Predictions, CommandError> {
        let test_text = self.test_texts.iter().find(|(_, given)| given.blind() == *text).cloned();
        let is_parser = self.scoring.scores_only_trees();
        let input = match &test_text {
            Some((_, given)) if is_parser => given.clone(),
            _ => text.document("the blind text"),
        };
        let (program, output) = self.run(&input)?;
        // A parser's lemmas and tags may be the gold ones that it was given, so they are no predictions.
        let tasks = if is_parser { &[][..] } else { &Task::ALL };
        let documents = || tasks.iter().map(|&task| (task, &output));
        let predictions = Predictions::from_documents(&input, documents())?;
        self.extra_words.push(ExtraWords::count(&input, documents(), &self.scoring));
        if let Some((name, given)) = test_text.filter(|_| self.scoring.is_parse(&output)) {
            check_trees(&output, self.scoring.broken_trees)?;
            // A tagger is not shown the multiword tokens, which the gold needs to align its words.
            self.parses.insert(name, output.with_tokens_of(&given).unwrap_or(output));
        } else if is_parser {
            return Err(CommandError::NoTrees(program));
        } else if !output.has_labels_beyond(&[]) {
            return Err(CommandError::NoLabels(program));
        }
        Ok(predictions)
    }

    /// Runs the program on a text, and returns the program's name and what it wrote.
    fn run(&mut self, text: &Document) -> Result<(String, Document), CommandError> {
        let (program, arguments) =
            self.settings.arguments.split_first().ok_or(CommandError::NoProgram)?;
        // Files and not pipes, so that nothing blocks, whatever the program reads or leaves running.
        let scratch = tempfile::tempdir().at("a temporary folder")?;
        let [input, output, stdout, stderr] = ["input.conllu", "output.conllu", "stdout", "stderr"]
            .map(|name| scratch.path().join(name));
        fs::write(&input, text.to_string()).at(&input)?;

        let is_path = Path::new(program).components().count() > 1;
        let mut command = Command::new(if is_path {
            path::absolute(self.folder.join(program)).at(program)?
        } else {
            program.into()
        });
        let fill = |argument: &String| {
            argument
                .replace(SEED, &self.seed.to_string())
                .replace(INPUT, &input.to_string_lossy())
                .replace(OUTPUT, &output.to_string_lossy())
        };
        command
            .args(arguments.iter().map(fill))
            .current_dir(self.folder)
            .stdin(File::open(&input).at(&input)?);
        command
            .stdout(File::create(&stdout).at(&stdout)?)
            .stderr(File::create(&stderr).at(&stderr)?);

        let program = program.clone();
        let seconds = self.settings.timeout;
        let ResUse { status, rusage } =
            match run_within(&mut command, Duration::from_secs(seconds.get().into())) {
                Ok(Some(ended)) => ended,
                Ok(None) => return Err(CommandError::TimedOut { program, seconds }),
                Err(cause) => return Err(CommandError::CannotRun { program, cause }),
            };
        self.peak_bytes = self.peak_bytes.max(rusage.maxrss);
        if !status.success() {
            let stderr = ending(&stderr).at(&stderr)?;
            return Err(CommandError::Failed { program, status, stderr });
        }
        let answer = if self.settings.has_placeholder(OUTPUT) { output } else { stdout };
        let (labelled, _) =
            Document::read(&format!("the output of {program}"), File::open(&answer).at(&answer)?)?;
        Ok((program, labelled))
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
            self.extra_words.push(None);
            return Ok(Predictions::default());
        }
        Ok(self.label(text).map_err(SystemError::failed)?.truncated(n_best))
    }
}

fn ending(log: &Path) -> io::Result<String> {
    let mut file = File::open(log)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(QUOTED_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(QUOTED_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
}
