//! `--slurm` against scripts that answer as `sbatch` and `squeue` do on sites with limits.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Desk, Outcome};

/// Runs an array at once, and leaves its jobs in the file `queue`.
const SBATCH: &str = r#"#!/bin/sh
echo "$*" >> sbatch.calls
while [ "${1#--}" != "$1" ]; do
    case $1 in
        --array=*) last=${1#--array=0-}; last=${last%\%*} ;;
        --output=*) logs=${1#--output=}; logs=${logs%/*} ;;
    esac
    shift
done
refuse() { printf 'sbatch: error: %s\n' "$@" >&2; exit 1; }
[ "$last" -lt "${MAX_ARRAY:-1001}" ] || refuse 'Batch job submission failed: Invalid job array specification'
[ $(($(wc -l < queue) + last)) -lt "${MAX_SUBMIT:-9999}" ] || refuse QOSMaxSubmitJobPerUserLimit \
    "Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
id=$(wc -l < sbatch.calls)
for task in $(seq 0 "$last"); do
    SLURM_ARRAY_TASK_ID=$task sh "$@" > "$logs/$task.log" 2>&1
    echo "${id}_$task" >> queue
done
echo "$id${SBATCH_CLUSTERS:+;${SBATCH_CLUSTERS##*,}}"
"#;

/// Every fifth look finds the jobs ended after it, and a job called `other` is not the plan's.
const SQUEUE: &str = r#"#!/bin/sh
echo "$*" >> squeue.calls
case $* in *--clusters=*) echo 'CLUSTER: far' ;; esac
case $* in *--name*) grep -v other queue ;; *) cat queue ;; esac
[ $(($(wc -l < squeue.calls) % 5)) -ne 0 ] || : > queue
"#;

const SWEEP: &str = "sweep lookup --folds 5 --format csv";

fn site() -> Desk {
    let desk = Desk::new();
    desk.write("bin/sbatch", SBATCH).write("bin/squeue", SQUEUE).write("queue", "");
    for program in ["bin/sbatch", "bin/squeue"] {
        fs::set_permissions(desk.path(program), Permissions::from_mode(0o755)).unwrap();
    }
    desk
}

fn sweep(desk: &Desk, options: &[&str], variables: &[(&str, &str)]) -> Outcome {
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    command.env("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display()));
    command.args(SWEEP.split(' ')).args(["--manifest", "sample", "--slurm"]).args(options);
    Outcome::of(command.envs(variables.iter().copied()))
}

#[test]
fn a_sites_limits_change_the_arrays_and_not_the_results() {
    let local = Desk::new().on_sample(SWEEP).succeeds().stdout;
    for limit in [("MAX_ARRAY", "3"), ("MAX_SUBMIT", "4")] {
        let outcome = sweep(&site(), &[], &[limit]).succeeds().says(&["with 2 job(s)"]);
        assert_eq!(outcome.stdout, local, "{limit:?}");
    }
}

#[test]
fn a_queue_that_is_full_of_other_jobs_is_waited_for() {
    let desk = site();
    desk.write("queue", "other\n".repeat(10));
    sweep(&desk, &[], &[("MAX_SUBMIT", "10")]).succeeds().says(&["waiting for your other jobs"]);
}

#[test]
fn a_refusal_that_no_waiting_can_mend_is_passed_on() {
    sweep(&site(), &[], &[("MAX_SUBMIT", "0")]).fails_saying(&["QOSMaxSubmitJobPerUserLimit"]);
    sweep(&site(), &[], &[("MAX_ARRAY", "0")]).fails_saying(&["Invalid job array"]);
}

#[test]
fn the_queue_is_watched_on_the_cluster_that_took_the_jobs() {
    let desk = site();
    sweep(&desk, &[], &[("SBATCH_CLUSTERS", "near,far")]).succeeds();
    for calls in ["squeue.calls", "sbatch.calls"].map(|file| desk.read(file)) {
        let clusters: Vec<_> = calls.lines().flat_map(|call| call.split(' ').next()).collect();
        assert_eq!(clusters[..2], ["--clusters=near,far", "--clusters=far"]);
    }
}

#[test]
fn a_job_takes_a_gpu_only_if_it_is_given_one() {
    let devices = |options, variables| {
        let desk = site();
        sweep(&desk, options, variables).succeeds();
        let plan = fs::read_dir(desk.path("cache/slurm")).unwrap().flatten();
        let orders = plan.flat_map(|plan| fs::read_to_string(plan.path().join("1/orders.json")));
        orders.collect::<String>()
    };
    assert!(devices(&[], &[]).contains(r#""device":"Cpu""#));
    assert!(devices(&[], &[("SBATCH_GRES", "gpu:1")]).contains(r#""device":{"Cuda":0}"#));
    sweep(&site(), &["--device", "cuda"], &[]).fails_saying(&["--gpus 1"]);
}
