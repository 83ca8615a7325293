//! Hands a plan's steps to Slurm, as job arrays that wait for each other.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, thread};

use super::RunError;
use super::order::Order;
use super::plan::Plan;
use crate::progress::Progress;
use crate::runtime::DeviceChoice;
use crate::storage::{At, Cache, Digest, Lock, write_json};

/// Every job runs this script. Paths reach it as arguments, and settings in a file, so no shell ever
/// reads a user's text.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// Slurm's default `MaxArraySize` allows no more.
const MAX_ARRAY: usize = 1000;

/// The time between looks at the queue grows to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How jobs are submitted. Whatever is left out comes from Slurm's `SBATCH_*` variables or defaults.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// The command that calls [`carry_out`](super::carry_out), less its file and its index.
    pub command: Vec<OsString>,
    /// The partition.
    pub partition: Option<String>,
    /// The GPUs of each job that runs a network, in the form of sbatch's `--gpus`.
    pub gpus: Option<String>,
    /// Each job's time limit, in the form of sbatch's `--time`.
    pub time: Option<String>,
    /// The most jobs of an array that run at a time.
    pub jobs: Option<NonZeroUsize>,
}

/// A Slurm command that failed, or a job that ended without its result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum SlurmError {
    #[error("cannot run {program} ({cause}); --slurm needs Slurm's commands on the PATH")]
    Missing { program: String, cause: std::io::Error },
    #[error(
        "{program} failed: {message}\njobs that were submitted go on, and the same command waits for them"
    )]
    Refused { program: String, message: String },
    #[error("Slurm cannot write logs to {}; set EVALATIN_CACHE to a UTF-8 path without a backslash", .0.display())]
    Path(PathBuf),
    #[error("its job ended without a result: {last_words}\nits log is {}", log.display())]
    Unfinished { last_words: String, log: PathBuf },
}

impl Slurm {
    /// Runs the steps that are not done, and returns the log of each by its position in the plan.
    pub(super) fn run(
        &self,
        plan: &Plan,
        device: DeviceChoice,
        cache: &Cache,
        progress: &Progress,
    ) -> Result<BTreeMap<usize, PathBuf>, RunError> {
        let folders: Vec<_> = plan.steps.iter().map(|step| step.folder.to_string_lossy()).collect();
        let name = format!("evalatin-{}", Digest::of_json(&folders).short());
        let folder = cache.slurm().join(&name);
        let _lock =
            Lock::acquire(&folder, || progress.say("waiting for another run of this plan"))?;
        // An earlier run of this plan may have been killed while its jobs went on.
        wait_for(&name, progress)?;

        // A job that was given a GPU should fail if it cannot use it.
        let device = if self.gpus.is_some() && device == DeviceChoice::Auto {
            DeviceChoice::Cuda(0)
        } else {
            device
        };
        let (mut logs, mut earlier) = (BTreeMap::new(), Vec::new());
        for (number, stage) in stages(plan).iter().enumerate() {
            let mut submitted = Vec::new();
            let (neural, other): (Vec<usize>, Vec<_>) =
                stage.iter().partition(|&&step| plan.steps[step].neural_recipe().is_some());
            for steps in other.chunks(MAX_ARRAY).chain(neural.chunks(MAX_ARRAY)) {
                let folder = folder.join(format!("{}-{}", number + 1, submitted.len() + 1));
                fs::create_dir_all(&folder).at(&folder)?;
                for (index, &step) in steps.iter().enumerate() {
                    let log = folder.join(format!("{index}.log"));
                    fs::write(&log, "").at(&log)?;
                    logs.insert(step, log);
                    plan.steps[step].forget()?;
                }
                let orders: Vec<_> =
                    steps.iter().map(|&step| Order::of(&plan.steps[step], device)).collect();
                let gpus = self.gpus.as_deref().filter(|_| neural.contains(&steps[0]));
                let id = self.submit(&name, &folder, &orders, gpus, &earlier)?;
                progress.say(format!(
                    "submitted array {id} with {} job(s); its logs are in {}",
                    steps.len(),
                    folder.display()
                ));
                submitted.push(id);
            }
            earlier = submitted;
        }
        wait_for(&name, progress)?;
        Ok(logs)
    }

    /// Submits an array that starts once the `earlier` ones have ended, and returns its id.
    fn submit(
        &self,
        name: &str,
        folder: &Path,
        orders: &[Order],
        gpus: Option<&str>,
        earlier: &[String],
    ) -> Result<String, RunError> {
        let (script, file) = (folder.join("job.sh"), folder.join("orders.json"));
        fs::write(&script, SCRIPT).at(&script)?;
        write_json(&file, &orders)?;
        let throttle = self.jobs.map_or(String::new(), |jobs| format!("%{jobs}"));
        let array = format!("0-{}{throttle}", orders.len() - 1);
        // `afterok` would hold back a whole array for one failure. Each job checks its own needs.
        let dependency = (!earlier.is_empty()).then(|| format!("afterany:{}", earlier.join(":")));
        let options = [
            ("job-name", Some(name)),
            ("array", Some(&array)),
            ("output", Some(&log_pattern(folder)?)),
            ("dependency", dependency.as_deref()),
            ("partition", self.partition.as_deref()),
            ("time", self.time.as_deref()),
            ("gpus", gpus),
        ];
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--parsable", "--requeue", "--export=ALL", "--open-mode=append"]);
        sbatch.args(
            options.iter().filter_map(|(option, value)| Some(format!("--{option}={}", (*value)?))),
        );
        sbatch.arg(&script).args(&self.command).arg(&file);
        // The id may be followed by `;cluster`.
        Ok(output(&mut sbatch)?.trim().split(';').next().unwrap_or_default().to_owned())
    }
}

/// Names each job's log after its index. Slurm reads `%` as a pattern, and a backslash as "no patterns".
fn log_pattern(folder: &Path) -> Result<String, SlurmError> {
    let text = folder.to_str().filter(|text| !text.contains('\\'));
    Ok(text.ok_or_else(|| SlurmError::Path(folder.to_owned()))?.replace('%', "%%") + "/%a.log")
}

/// The steps that are not done, in stages of which each needs only earlier ones.
fn stages(plan: &Plan) -> Vec<Vec<usize>> {
    let (mut stages, mut next_stage) = (Vec::<Vec<usize>>::new(), vec![0; plan.steps.len()]);
    for (index, step) in plan.steps.iter().enumerate().filter(|(_, step)| !step.is_done()) {
        let stage = step.needs.iter().map(|&need| next_stage[need]).max().unwrap_or(0);
        stages.resize(stages.len().max(stage + 1), Vec::new());
        stages[stage].push(index);
        next_stage[index] = stage + 1;
    }
    stages
}

/// Returns once none of this user's jobs has the name.
fn wait_for(name: &str, progress: &Progress) -> Result<(), SlurmError> {
    let (bar, mut most, mut pause) = (progress.bar(name), 0, Duration::from_millis(500));
    let mut squeue = Command::new("squeue");
    // A user's own defaults, such as SQUEUE_STATES, could hide jobs.
    for (variable, _) in
        env::vars_os().filter(|(key, _)| key.as_encoded_bytes().starts_with(b"SQUEUE_"))
    {
        squeue.env_remove(variable);
    }
    squeue.args(["--me", "--all", "--array", "--noheader", "--format=%i", "--name", name]);
    loop {
        let left = output(&mut squeue)?.lines().count() as u64;
        if left == 0 {
            return Ok(());
        }
        most = left.max(most);
        bar.set(&format!("{left} jobs in Slurm's queue"), most - left, most);
        thread::sleep(pause);
        pause = pause.mul_f64(1.1).min(LONGEST_PAUSE);
    }
}

fn output(command: &mut Command) -> Result<String, SlurmError> {
    let program = command.get_program().to_string_lossy().into_owned();
    match command.output() {
        Ok(Output { status, stdout, .. }) if status.success() => {
            Ok(String::from_utf8_lossy(&stdout).into_owned())
        }
        Ok(Output { stderr, .. }) => Err(SlurmError::Refused {
            program,
            message: String::from_utf8_lossy(&stderr).trim().to_owned(),
        }),
        Err(cause) => Err(SlurmError::Missing { program, cause }),
    }
}

/// The error of a job that left this log and no result. Slurm's own messages say `error: ` too.
pub(super) fn unfinished(log: &Path) -> SlurmError {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let last_error = text.lines().rev().find_map(|line| Some(line.split_once("error: ")?.1));
    let last_words = last_error.unwrap_or("it was cancelled, or its node does not share the cache");
    SlurmError::Unfinished { last_words: last_words.to_owned(), log: log.to_owned() }
}
