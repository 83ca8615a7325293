//! `evalatin-worker`, which `evalatin` starts for each step that needs libtorch.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use evalatin::runtime::Backend;
use evalatin::runtime::protocol::{self, Identity, Job};
use evalatin::storage::{Format, read_json};
use evalatin_systems::{Error, cuda, run_job};
use serde::Serialize;

fn main() -> ExitCode {
    let outcome = match env::args_os().nth(1) {
        Some(argument) if argument == "--identify" => identify(),
        Some(folder) if Path::new(&folder).is_dir() => work(folder.as_ref()),
        _ => {
            eprintln!(
                "evalatin-worker {}: `evalatin train` starts this program for you",
                evalatin::VERSION
            );
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn identify() -> Result<(), Error> {
    let version = evalatin::VERSION.into();
    let commit = evalatin::COMMIT.into();
    send(&Identity { protocol: Format, version, commit, gpus: cuda::load() })
}

fn work(folder: &Path) -> Result<(), Error> {
    let job: Job = read_json(&folder.join(protocol::JOB))?;
    if let Backend::Cuda(index) = job.backend {
        cuda::load().find(index).map_err(|cause| Error::NoGpu { index, cause })?;
    }
    run_job(&job, folder, &mut |event| send(&event))
}

fn send(message: &impl Serialize) -> Result<(), Error> {
    let line = serde_json::to_string(message).expect("messages have string keys");
    writeln!(io::stdout(), "{line}").map_err(Error::Abandoned)
}
