//! Hands a plan's steps to Slurm, as job arrays that wait for each other.

mod array_size;
mod batch;
mod queue;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use self::array_size::ArraySizer;
use self::batch::Batch;
use self::queue::Queue;
use super::RunError;
use super::recipe_plan::RecipePlan;
use crate::plan::{Place, Plan};
use crate::progress::Progress;
use crate::runtime::DeviceChoice;
use crate::storage::{Cache, Digest, Lock};

/// The variables through which `sbatch` takes a number of GPUs.
const GPU_VARIABLES: [&str; 3] = ["SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GPUS_PER_TASK"];

/// Bytes to write in order to detect a full disk. A smaller file might fit inside its inode, and so
/// be written without a free block.
const PROBE: [u8; 8192] = [0; 8192];

/// How jobs are submitted. Whatever is left out comes from Slurm's `SBATCH_*` variables or defaults.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// The command that calls [`carry_out`](super::carry_out), without its last two arguments, the file
    /// and the index.
    pub command: Vec<OsString>,
    /// The partition.
    pub partition: Option<String>,
    /// The GPUs of each job that runs a network, in the form of sbatch's `--gpus`.
    pub gpus: Option<String>,
    /// Each job's time limit, in the form of sbatch's `--time`.
    pub time: Option<String>,
    /// The most jobs of each kind, with a network or without, that run at a time.
    pub jobs: Option<NonZeroUsize>,
}

/// A Slurm command that failed, or a job that ended without its result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum SlurmError {
    #[error("cannot run {program} ({cause}); --slurm needs Slurm's commands on the PATH")]
    Missing { program: String, cause: io::Error },
    #[error(
        "{program} failed: {message}\njobs that were submitted go on, and the same command waits for them"
    )]
    Refused { program: String, message: String },
    #[error("Slurm cannot write logs to {}; set EVALATIN_CACHE to a UTF-8 path without a backslash", .0.display())]
    Path(PathBuf),
    #[error("the jobs would be given no GPU, so they cannot use CUDA; add `--gpus 1`")]
    NoGpu,
    #[error("its job ended without a result: {last_words}\nits log is {}", log.display())]
    Unfinished { last_words: String, log: PathBuf },
}

impl Slurm {
    /// Runs the steps that are not done, and returns the log of each by its position in the plan.
    pub(super) fn run(
        &self,
        plan: &RecipePlan,
        device: DeviceChoice,
        cache: &Cache,
        progress: &Progress,
    ) -> Result<BTreeMap<usize, PathBuf>, RunError> {
        let device = self.device(device)?;
        let nodes = plan.steps().nodes();
        let folders: Vec<_> = nodes.iter().map(|node| node.folder.to_string_lossy()).collect();
        let name = format!("evalatin-{}", Digest::of_json(&folders).short());
        let folder = cache.slurm().join(&name);
        let _lock =
            Lock::acquire(&folder, || progress.say("waiting for another run of this plan"))?;
        let queue = Queue::new(&name, progress);
        // An earlier run of this plan may have been killed while its jobs went on.
        queue.wait_for_own(0)?;

        let mut batch = Batch {
            slurm: self,
            plan,
            device,
            folder,
            progress,
            queue,
            sizer: ArraySizer::new(),
            arrays: 0,
            logs: BTreeMap::new(),
        };
        let mut earlier = Vec::new();
        for stage in stages(plan.steps()) {
            let (neural, other): (Vec<usize>, Vec<_>) =
                stage.iter().partition(|&&step| nodes[step].step.place() == Place::Worker);
            let mut submitted = batch.submit(&other, None, &earlier)?;
            submitted.extend(batch.submit(&neural, self.gpus.as_deref(), &earlier)?);
            earlier = submitted;
        }
        batch.queue.wait_for_own(0)?;
        Ok(batch.logs)
    }

    /// The device for the jobs. A job that was allocated a GPU must use it or fail. Any other job must
    /// use the CPU, because on a cluster that does not hide other jobs' GPUs, `auto` would take one.
    fn device(&self, choice: DeviceChoice) -> Result<DeviceChoice, SlurmError> {
        let is_set = |variable| env::var(variable).is_ok_and(|value| !matches!(&*value, "" | "0"));
        let has_gpu = self.gpus.as_ref().is_some_and(|gpus| gpus != "0")
            || GPU_VARIABLES.into_iter().any(is_set)
            || env::var("SBATCH_GRES").is_ok_and(|resources| resources.contains("gpu"));
        match choice {
            DeviceChoice::Auto if has_gpu => Ok(DeviceChoice::Cuda(0)),
            DeviceChoice::Auto => Ok(DeviceChoice::Cpu),
            DeviceChoice::Cuda(_) if !has_gpu => Err(SlurmError::NoGpu),
            chosen => Ok(chosen),
        }
    }
}

/// Groups the unfinished steps into stages, so that each step depends only on earlier stages.
fn stages(plan: &Plan) -> Vec<Vec<usize>> {
    let mut stages = Vec::<Vec<usize>>::new();
    let mut next_stage = vec![0; plan.nodes().len()];
    for (index, node) in plan.nodes().iter().enumerate().filter(|&(index, _)| !plan.is_done(index))
    {
        let stage = node.needs().map(|need| next_stage[need]).max().unwrap_or(0);
        stages.resize(stages.len().max(stage + 1), Vec::new());
        stages[stage].push(index);
        next_stage[index] = stage + 1;
    }
    stages
}

/// The error for a job that left no result, taken from the last line of its log with `error: `.
/// Slurm's own messages, such as that of a time limit, have that prefix too.
pub(super) fn unfinished(log: &Path) -> SlurmError {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let last_error = text.lines().rev().find_map(|line| Some(line.split_once("error: ")?.1));
    // On a full disk a job cannot write its error either.
    let probe = || tempfile::tempfile_in(log.parent().unwrap_or(log))?.write_all(&PROBE);
    let last_words = match last_error {
        Some(error) => error.to_owned(),
        None => match probe() {
            Ok(()) => "it was cancelled, or its node does not share the cache".to_owned(),
            Err(cause) => format!("the cache cannot be written: {cause}"),
        },
    };
    SlurmError::Unfinished { last_words, log: log.to_owned() }
}
