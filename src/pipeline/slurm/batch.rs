//! Writes the files that Slurm's job arrays read, and submits the arrays.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::array_size::ArraySizer;
use super::queue::Queue;
use super::{Slurm, SlurmError};
use crate::pipeline::RunError;
use crate::pipeline::order::QueuedStep;
use crate::pipeline::recipe_plan::RecipePlan;
use crate::progress::Progress;
use crate::runtime::DeviceChoice;
use crate::storage::{At, write_json};

/// Every job runs this script. Paths reach it as arguments, and settings in a file, so no shell ever
/// reads a user's text.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// The submission of one plan.
pub(super) struct Batch<'a, 'plan> {
    pub(super) slurm: &'a Slurm,
    pub(super) plan: &'a RecipePlan<'plan>,
    pub(super) device: DeviceChoice,
    /// Holds a folder for each array.
    pub(super) folder: PathBuf,
    pub(super) progress: &'a Progress,
    pub(super) queue: Queue<'a>,
    pub(super) sizer: ArraySizer,
    /// How many arrays Slurm has accepted.
    pub(super) arrays: usize,
    pub(super) logs: BTreeMap<usize, PathBuf>,
}

impl Batch<'_, '_> {
    /// Submits steps in arrays that start once the `earlier` ones have ended, and returns their ids.
    pub(super) fn submit(
        &mut self,
        mut steps: &[usize],
        gpus: Option<&str>,
        earlier: &[String],
    ) -> Result<Vec<String>, RunError> {
        let mut ids = Vec::<String>::new();
        while !steps.is_empty() {
            let (array, rest) = steps.split_at(self.sizer.next_size(steps.len()));
            let folder = self.folder.join((self.arrays + 1).to_string());
            // Slurm applies `--jobs` to each array separately, so under that limit each array waits for
            // the one before it.
            let turn = ids.last().filter(|_| self.slurm.jobs.is_some());
            let needs: Vec<_> = earlier.iter().chain(turn).map(String::as_str).collect();
            let mut arguments = self.options(array.len(), &folder, gpus, needs)?;
            arguments.extend(self.write_steps(array, &folder)?);
            match self.queue.submit(&arguments) {
                Ok(id) => {
                    self.progress.say(format!(
                        "submitted array {id} with {} job(s); its logs are in {}",
                        array.len(),
                        folder.display()
                    ));
                    let logs = (0..).map(|index: usize| folder.join(format!("{index}.log")));
                    self.logs.extend(array.iter().copied().zip(logs));
                    self.sizer.accepted();
                    self.arrays += 1;
                    ids.push(id);
                    steps = rest;
                }
                Err(error) => self.sizer.refused(array.len(), error, &self.queue, self.progress)?,
            }
        }
        Ok(ids)
    }

    /// Writes an array's script and steps into its folder, and returns the script and its arguments.
    fn write_steps(&self, steps: &[usize], folder: &Path) -> Result<Vec<OsString>, RunError> {
        // Jobs append to their logs, which must not hold an earlier run's errors.
        if folder.exists() {
            fs::remove_dir_all(folder).at(folder)?;
        }
        fs::create_dir_all(folder).at(folder)?;
        let mut orders = Vec::new();
        for &step in steps {
            self.plan.steps().forget(step)?;
            orders.push(QueuedStep::of(self.plan, step, self.device));
        }
        let script = folder.join("job.sh");
        fs::write(&script, SCRIPT).at(&script)?;
        let file = folder.join("orders.json");
        write_json(&file, &orders)?;
        Ok([&[script.into()], &self.slurm.command[..], &[file.into()]].concat())
    }

    /// The options of `sbatch` for an array of `size` jobs that waits for the arrays in `needs`.
    fn options(
        &self,
        size: usize,
        folder: &Path,
        gpus: Option<&str>,
        mut needs: Vec<&str>,
    ) -> Result<Vec<OsString>, SlurmError> {
        // Slurm forgets an array some minutes after its end, and then refuses a dependency on it.
        if !needs.is_empty() {
            let queued = self.queue.own_jobs()?;
            needs.retain(|need| queued.iter().any(|array| array == need));
        }
        // `afterok` would hold back a whole array for one failure. Each job checks its own needs.
        let dependency = (!needs.is_empty()).then(|| format!("afterany:{}", needs.join(":")));
        let throttle = self.slurm.jobs.map_or(String::new(), |jobs| format!("%{jobs}"));
        let array = format!("0-{}{throttle}", size - 1);
        let options = [
            ("array", Some(&*array)),
            ("output", Some(&log_pattern(folder)?)),
            ("dependency", dependency.as_deref()),
            ("partition", self.slurm.partition.as_deref()),
            ("time", self.slurm.time.as_deref()),
            ("gpus", gpus),
        ];
        let chosen =
            options.iter().filter_map(|&(name, value)| Some(format!("--{name}={}", value?)));
        let fixed = ["--requeue", "--export=ALL", "--open-mode=append"].map(OsString::from);
        Ok(fixed.into_iter().chain(chosen.map(OsString::from)).collect())
    }
}

/// Names each job's log after its index. Slurm reads `%` as a pattern, and a backslash as "no patterns".
fn log_pattern(folder: &Path) -> Result<String, SlurmError> {
    let text = folder.to_str().filter(|text| !text.contains('\\'));
    Ok(text.ok_or_else(|| SlurmError::Path(folder.to_owned()))?.replace('%', "%%") + "/%a.log")
}
