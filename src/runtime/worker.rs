//! Starts `evalatin-worker`. A process per job gives each its own threads and random state, and lets
//! the harness survive a crash in native code.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, thread};

use super::device::{GpuPool, GpuSlot};
use super::protocol::{self, Event, Identity, Job};
use super::{Backend, DeviceChoice, Runtime, RuntimeError};
use crate::progress::{Bar, Progress};
use crate::storage::{At, Cache, FileError, Lock, write_json};

const PROGRAM: &str = "evalatin-worker";
const INSTALL: &str = "install it with `LIBTORCH=\"$(evalatin setup)\" cargo install --locked --git URL evalatin-systems`, where URL is evalatin's repository";

/// By default glibc returns each step's tensors to the kernel, and the next step faults them back in.
/// Keeping freed memory saves a tenth of a step's time, and huge pages another.
const ALLOCATOR: &str = "glibc.malloc.trim_threshold=0x40000000:glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.hugetlb=1";

/// How much of a worker's stderr is kept in memory: many times a backtrace of libtorch's.
const KEPT_BYTES: usize = 1 << 20;

/// A worker that cannot be started, or that failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum WorkerError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
    #[error(
        "neural systems need {PROGRAM}, which is neither beside evalatin nor on the PATH; {INSTALL}"
    )]
    Missing,
    #[error("{} does not start or is not of this release ({cause}); {INSTALL}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("CUDA device {index} cannot be used: {cause}; or else give `--device cpu`")]
    NoCuda { index: usize, cause: String },
    #[error("the worker failed ({status}): {last_words}\nits log is {}", log.display())]
    Failed { status: ExitStatus, last_words: String, log: PathBuf },
}

/// A worker that is known to start, and the devices that it may use.
#[derive(Debug)]
pub(crate) struct Worker {
    program: Program,
    commit: String,
    cards: GpuPool,
    /// For a job that has no card.
    on_cpu: Backend,
}

/// The worker together with the device that one job was assigned.
#[derive(Debug)]
pub(crate) struct AssignedWorker<'a> {
    worker: &'a Worker,
    card: Option<GpuSlot<'a>>,
}

impl Worker {
    pub(crate) fn find(
        cache: &Cache,
        device: DeviceChoice,
        progress: &Progress,
    ) -> Result<Self, WorkerError> {
        let program = Program::find(cache)?;
        let Identity { commit, gpus, .. } = program.identify()?;
        let cards = match device {
            DeviceChoice::Cpu | DeviceChoice::Emulated => Vec::new(),
            DeviceChoice::Auto => {
                if let Some(obstacle) = &gpus.obstacle {
                    let place = if gpus.usable.is_empty() { "the CPU" } else { "the other GPUs" };
                    progress.say(format!("note: networks run on {place}, since {obstacle}"));
                }
                gpus.usable
            }
            DeviceChoice::Cuda(index) => {
                vec![gpus.find(index).map_err(|cause| WorkerError::NoCuda { index, cause })?]
            }
        };
        let on_cpu =
            if device == DeviceChoice::Emulated { Backend::Emulated } else { Backend::Cpu };
        Ok(Self { program, commit, cards: GpuPool::new(cards), on_cpu })
    }

    /// Assigns a device to a job. If networks run on GPUs, this waits until one has a free slot.
    pub(crate) fn assign_device(&self) -> AssignedWorker<'_> {
        AssignedWorker { worker: self, card: self.cards.least_busy() }
    }
}

impl AssignedWorker<'_> {
    pub(crate) fn commit(&self) -> &str {
        &self.worker.commit
    }

    pub(crate) fn backend(&self) -> Backend {
        self.card.as_ref().map_or(self.worker.on_cpu, |card| Backend::Cuda(card.index()))
    }

    /// Runs a job in `folder`, whose lock the caller holds.
    pub(crate) fn run(
        &self,
        job: &Job,
        folder: &Path,
        lock: &Lock,
        bar: &Bar,
    ) -> Result<(), WorkerError> {
        let job_file = folder.join(protocol::JOB);
        let log = folder.join("worker.log");
        let log_file = File::create(&log).at(&log)?;
        write_json(&job_file, job)?;
        // If we are killed, the worker ends at its next report. With the lock as its stdin, it keeps
        // other runs out of the folder until then.
        let mut command = self.worker.program.command();
        command.arg(folder).stdin(lock.share().at(folder)?).stderr(Stdio::piped());
        let mut child = command.stdout(Stdio::piped()).spawn().at(&self.worker.program.path)?;
        let stderr = child.stderr.take().expect("stderr is piped");
        let relay = thread::spawn(|| relay(stderr, log_file));
        let lines = BufReader::new(child.stdout.take().expect("stdout is piped")).lines();
        for line in lines.map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(Event::Progress { stage, done, total }) => bar.set(&stage, done, total),
                Ok(Event::Note(note)) => bar.report(&note),
                // A line that is not an event was printed by a native library, and is passed on.
                Err(_) => bar.say(&line),
            }
        }
        let status = child.wait().at(&self.worker.program.path)?;
        let said = relay.join().expect("copying does not panic");
        if !status.success() {
            return Err(WorkerError::Failed { status, last_words: cause_in(&said), log });
        }
        Ok(fs::remove_file(&job_file).at(&job_file)?)
    }
}

#[derive(Debug)]
struct Program {
    path: PathBuf,
    library_path: OsString,
}

impl Program {
    fn find(cache: &Cache) -> Result<Self, WorkerError> {
        Runtime::check_system()?;
        let beside_us = super::Host::command().ok().and_then(|exe| Some(exe.parent()?.to_owned()));
        let search_path = env::var_os("PATH").unwrap_or_default();
        let folders = beside_us
            .into_iter()
            .chain(env::split_paths(&search_path).filter(|folder| folder.is_absolute()));
        let path = folders
            .map(|folder| folder.join(PROGRAM))
            .find(|path| path.is_file())
            .ok_or(WorkerError::Missing)?;

        let mut library_path = Runtime::find(cache)?.library_path();
        if let Some(inherited) =
            env::var_os("LD_LIBRARY_PATH").filter(|inherited| !inherited.is_empty())
        {
            library_path.push(":");
            library_path.push(inherited);
        }
        Ok(Self { path, library_path })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env("LD_LIBRARY_PATH", &self.library_path);
        // These networks are too small to gain from threads, and one thread makes runs repeatable.
        command.envs([
            ("OMP_NUM_THREADS", "1"),
            ("MKL_NUM_THREADS", "1"),
            ("RAYON_NUM_THREADS", "1"),
        ]);
        // cuBLAS repeats its results only with workspaces of a fixed size.
        if env::var_os("CUBLAS_WORKSPACE_CONFIG").is_none() {
            command.env("CUBLAS_WORKSPACE_CONFIG", ":4096:8");
        }
        if env::var_os("GLIBC_TUNABLES").is_none() {
            command.env("GLIBC_TUNABLES", ALLOCATOR);
        }
        command
    }

    fn identify(&self) -> Result<Identity, WorkerError> {
        let unusable = |cause: String| WorkerError::Unusable { path: self.path.clone(), cause };
        let output = self
            .command()
            .arg("--identify")
            .output()
            .map_err(|cause| unusable(cause.to_string()))?;
        if !output.status.success() {
            return Err(unusable(cause_in(&output.stderr)));
        }
        match serde_json::from_slice::<Identity>(&output.stdout) {
            Ok(identity) if identity.version == crate::VERSION => Ok(identity),
            Ok(identity) => Err(unusable(format!("it is version {}", identity.version))),
            Err(cause) => Err(unusable(cause.to_string())),
        }
    }
}

/// Copies a worker's stderr to its log, and returns it. On a full disk the log stays empty, just when
/// the message matters.
fn relay(mut stderr: impl Read, mut log: impl Write) -> Vec<u8> {
    let mut said = Vec::new();
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let _ = log.write_all(&buffer[..count]);
        said.extend(&buffer[..count]);
        // The cause of a failure comes last, however many warnings came before it.
        if said.len() > 2 * KEPT_BYTES {
            said.drain(..KEPT_BYTES);
        }
    }
    said
}

/// The worker's own message if it left one, or else that of its panic, or else what native code said
/// after its last warning. libtorch follows its errors with pages of backtrace.
fn cause_in(log: &[u8]) -> String {
    let log = String::from_utf8_lossy(log);
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    if let Some(own) = lines.iter().find_map(|line| line.strip_prefix("error: ")) {
        return own.to_owned();
    }
    let is_warning = |line: &&str| line.starts_with("[W") || line.contains("Warning: ");
    let after_warnings = lines.iter().rposition(is_warning).map_or(0, |last| last + 1);
    let start =
        lines.iter().position(|line| line.contains("panicked at")).unwrap_or(after_warnings);
    // tch puts the whole backtrace into its panic's one line, with its line ends escaped.
    let messages = lines[start..].iter().take(2).filter_map(|line| line.split("\\n").next());
    match Vec::from_iter(messages).join(" ") {
        nothing if nothing.is_empty() => "it gave no reason; it may have run out of memory".into(),
        message => message,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_hide_no_cause() {
        let warnings = "[W101 06:00:00 Memory.cpp:46] Warning: it is deprecated\n".repeat(100_000);
        for (end, cause) in [
            (
                "\nthread 'main' panicked at a.rs:1:\nTorch(\"CUDA out of memory\\nframe #0\")\n",
                "thread 'main' panicked at a.rs:1: Torch(\"CUDA out of memory",
            ),
            ("terminate called\nwhat(): cuDNN\nframe #0\n", "terminate called what(): cuDNN"),
            ("", "it gave no reason; it may have run out of memory"),
        ] {
            let said = relay(format!("{warnings}{end}").as_bytes(), std::io::sink());
            assert_eq!(cause_in(&said), cause);
        }
    }

    #[test]
    fn a_workers_error_arrives_when_its_log_has_no_room() {
        let stderr = b"warning: slow\nerror: model.safetensors: No space left on device\n";
        let said = relay(&stderr[..], &mut [0; 0][..]);
        assert_eq!(cause_in(&said), "model.safetensors: No space left on device");
    }
}
