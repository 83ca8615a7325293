//! `--slurm` against a real one-node Slurm. The test shows as ignored where Slurm is not installed.

#[path = "../../tests/real_data/needs.rs"]
mod needs;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Output, Stdio};
use std::time::Duration;
use std::{fs, thread};

use evalatin::storage::visible_files;
use libtest_mimic::Arguments;

use crate::needs::{Need, trial};

const SLURM: &str = "--slurm --partition one --time 10";

/// Ends when its script's stdin does.
struct Cluster {
    script: Child,
    configuration: String,
}

impl Cluster {
    fn start() -> Self {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/slurm.sh"));
        script.args(["sh", "-c", "echo \"$SLURM_CONF\"; cat"]);
        let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let configuration = BufReader::new(script.stdout.as_mut().unwrap()).lines().next();
        Self { configuration: configuration.expect("Slurm starts").unwrap(), script }
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split(' ')).env_clear().env("PATH", "/usr/bin:/bin");
        command
            .env("SLURM_CONF", &self.configuration)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn evalatin(&self, home: &Path, arguments: &str) -> Command {
        let program = Path::new(env!("CARGO_BIN_EXE_evalatin-worker")).with_file_name("evalatin");
        let mut command = self.command(program, arguments);
        command.args(["--manifest", "sample", "--format", "csv"]).current_dir(home);
        command.env("EVALATIN_CACHE", "cache").env("LIBTORCH", env!("LIBTORCH"));
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.script.wait().unwrap();
    }
}

/// Whether it succeeded, its stdout and its stderr.
fn outcome(Output { status, stdout, stderr }: Output) -> (bool, String, String) {
    (status.success(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn files(home: &Path, ending: &str) -> Vec<PathBuf> {
    let mut all = visible_files(home).unwrap_or_default();
    all.retain(|file| file.to_string_lossy().ends_with(ending));
    all
}

fn slurm_gives_the_local_results_through_a_requeue_and_a_failure() {
    let cluster = Cluster::start();
    let root = tempfile::tempdir().unwrap();
    let [local, shared] =
        ["local", "it's \"a\" $(touch pwned) 100%j"].map(|name| root.path().join(name));
    for home in [&local, &shared] {
        fs::create_dir(home).unwrap();
        let recipe = "extends = 'bacon'\nword_vectors.width = 8\nschedule = { name = '\"; touch pwned; $x', max_epochs = 2 }\n\
                      [sweep]\nfolds = 2\nscreen = 1\ngrid.network.hidden = [4, 8]";
        fs::write(home.join("mine.toml"), recipe).unwrap();
    }
    let run =
        |home: &Path, arguments: &str| outcome(cluster.evalatin(home, arguments).output().unwrap());
    let both =
        |arguments: &str| [run(&local, arguments), run(&shared, &format!("{arguments} {SLURM}"))];
    for arguments in ["sweep mine.toml", "reproduce lookup mine.toml"] {
        let [here, there] = both(arguments);
        assert!(there.0 && there.2.contains("submitted array"), "{}", there.2);
        assert_eq!((here.0, here.1), (true, there.1));
    }
    assert!(files(root.path(), "/pwned").is_empty());

    let long = "sweep bacon --set word_vectors.width=8 --set network.hidden=8 --set schedule.max_epochs=150 --set schedule.patience=150";
    let waiting = cluster.evalatin(&shared, &format!("{long} {SLURM}")).spawn().unwrap();
    for _ in (0..3000).take_while(|_| files(&shared, "checkpoint.safetensors").is_empty()) {
        thread::sleep(Duration::from_millis(20));
    }
    let running =
        outcome(cluster.command("squeue", "--noheader --states=R --format=%i").output().unwrap()).1;
    assert!(
        cluster
            .command("scontrol", &format!("requeue {}", running.trim()))
            .status()
            .unwrap()
            .success()
    );
    let here = run(&local, long);
    let there = outcome(waiting.wait_with_output().unwrap());
    assert_eq!((there.0, there.1), (true, here.1), "{}", there.2);
    let logs: String = files(&shared, ".log").iter().flat_map(fs::read_to_string).collect();
    assert!(logs.contains("resuming after epoch"), "{logs}");

    // A folder in the place of its log stops the trial of the first size.
    let sizes = "sweep sdnc --quick --set schedule.max_epochs=1 --grid network.hidden=";
    for home in [&local, &shared] {
        let earlier = files(home, "model.json");
        assert!(run(home, &format!("{sizes}2")).0);
        let model = files(home, "model.json").into_iter().find(|file| !earlier.contains(file));
        let [receipt, log] =
            ["done.json", "worker.log"].map(|name| model.as_ref().unwrap().with_file_name(name));
        fs::remove_file(receipt).unwrap();
        fs::remove_file(&log).unwrap();
        fs::create_dir(log).unwrap();
    }
    let [here, there] = both(&format!("{sizes}2,4"));
    assert!(!there.0 && there.2.contains("worker.log"), "{}", there.2);
    assert_eq!(here.1, there.1);
    let refused = run(&shared, "sweep lookup --folds 2 --slurm --partition absent");
    assert!(!refused.0 && refused.2.contains("invalid partition"), "{}", refused.2);
}

fn main() -> ExitCode {
    let programs =
        ["/usr/sbin/slurmctld", "/usr/sbin/slurmd", "/usr/sbin/munged", "/usr/bin/sbatch"];
    let slurm = Need {
        is_met: programs.iter().all(|program| Path::new(program).exists()),
        what: "Slurm: Debian's slurmctld, slurmd, slurm-client and munge",
    };
    let trial = trial(
        "slurm_gives_the_local_results_through_a_requeue_and_a_failure",
        &[slurm],
        slurm_gives_the_local_results_through_a_requeue_and_a_failure,
    );
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit_code()
}
