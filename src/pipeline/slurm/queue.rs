//! Slurm's two commands, `sbatch` and `squeue`, and what their answers mean.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use super::SlurmError;
use crate::progress::Progress;

/// The first pause between looks at the queue, which suits a quick run.
const FIRST_PAUSE: Duration = Duration::from_millis(500);

/// The pause grows to this, since sites ask users not to poll their controller.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// The jobs of one plan, which share a name.
pub(super) struct Queue<'a> {
    name: &'a str,
    progress: &'a Progress,
    /// The clusters in `SBATCH_CLUSTERS`, and after the first array the cluster that took it. `squeue`
    /// does not read that variable, so both commands get this as `--clusters`.
    clusters: Option<OsString>,
}

/// A limit for which `sbatch` refused an array. A smaller array, or a later try, may be accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    /// The site's `MaxArraySize`.
    ArraySize,
    /// A `MaxSubmitJobs` or the like, against which each task of an array counts.
    SubmittedJobs,
    /// An accounting limit that the message does not name. It may limit jobs or time.
    Unnamed,
}

impl Limit {
    pub(super) fn of(error: &SlurmError) -> Option<Self> {
        let SlurmError::Refused { message, .. } = error else { return None };
        if message.contains("Invalid job array specification") {
            Some(Self::ArraySize)
        } else if message.contains("SubmitJob") {
            Some(Self::SubmittedJobs)
        } else {
            message.contains("job submit limit").then_some(Self::Unnamed)
        }
    }
}

impl<'a> Queue<'a> {
    pub(super) fn new(name: &'a str, progress: &'a Progress) -> Self {
        let clusters = env::var_os("SBATCH_CLUSTERS").filter(|clusters| !clusters.is_empty());
        Self { name, progress, clusters }
    }

    /// Submits an array, and returns its id.
    pub(super) fn submit(&mut self, arguments: &[OsString]) -> Result<String, SlurmError> {
        let mut sbatch = self.command("sbatch");
        sbatch.arg("--parsable").arg(format!("--job-name={}", self.name)).args(arguments);
        let answer = output(&mut sbatch)?;
        let answer = answer.trim();
        let Some((id, cluster)) = answer.split_once(';') else { return Ok(answer.to_owned()) };
        // An array can wait only for those of its own cluster.
        self.clusters = Some(cluster.into());
        Ok(id.to_owned())
    }

    /// For each of the plan's jobs that has not ended, the id of its array.
    pub(super) fn own_jobs(&self) -> Result<Vec<String>, SlurmError> {
        self.jobs(&["--name", self.name])
    }

    /// How many jobs this user has, of any name.
    pub(super) fn count_all(&self) -> Result<usize, SlurmError> {
        Ok(self.jobs(&[])?.len())
    }

    /// Returns once no more than `most` of the plan's jobs are left.
    pub(super) fn wait_for_own(&self, most: usize) -> Result<(), SlurmError> {
        self.wait(most, || Ok(self.own_jobs()?.len()))
    }

    /// Returns once this user has no more than `most` jobs.
    pub(super) fn wait_for_all(&self, most: usize) -> Result<(), SlurmError> {
        self.wait(most, || self.count_all())
    }

    fn wait(
        &self,
        most: usize,
        count: impl Fn() -> Result<usize, SlurmError>,
    ) -> Result<(), SlurmError> {
        let bar = self.progress.bar(self.name);
        let mut peak = 0;
        let mut pause = FIRST_PAUSE;
        loop {
            let left = count()?;
            if left <= most {
                return Ok(());
            }
            peak = left.max(peak);
            bar.set(&format!("{left} jobs in Slurm's queue"), (peak - left) as u64, peak as u64);
            thread::sleep(pause);
            pause = pause.mul_f64(1.1).min(LONGEST_PAUSE);
        }
    }

    fn jobs(&self, filter: &[&str]) -> Result<Vec<String>, SlurmError> {
        let mut squeue = self.command("squeue");
        // A user's own defaults, such as SQUEUE_STATES, could hide jobs.
        for (variable, _) in env::vars_os() {
            if variable.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(variable);
            }
        }
        squeue.args(["--me", "--all", "--array", "--noheader", "--format=%i"]).args(filter);
        let listing = output(&mut squeue)?;
        // With `--clusters`, each cluster gets a heading in spite of `--noheader`.
        let jobs = listing.lines().map(str::trim);
        let jobs = jobs.filter(|line| !line.is_empty() && !line.starts_with("CLUSTER:"));
        Ok(jobs.map(|job| job.split_once('_').map_or(job, |(array, _)| array).to_owned()).collect())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Some(clusters) = &self.clusters {
            command.arg(OsString::from_iter(["--clusters=".as_ref(), clusters.as_os_str()]));
        }
        command
    }
}

fn output(command: &mut Command) -> Result<String, SlurmError> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = match command.output() {
        Ok(output) => output,
        Err(cause) => return Err(SlurmError::Missing { program, cause }),
    };
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Err(SlurmError::Refused { program, message })
}
