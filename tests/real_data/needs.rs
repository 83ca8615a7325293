//! Tests that need something outside the repository. Whether it is there is known only at run time,
//! so their files have a harness of their own, which both crates take from here.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;

use libtest_mimic::Trial;

/// Something that a test cannot run without.
#[derive(Clone, Copy)]
pub struct Need {
    pub is_met: bool,
    /// What it is and how to get it, after the words "These need".
    pub what: &'static str,
}

impl Need {
    /// The data of the built-in tasks.
    #[allow(dead_code, reason = "the test of Slurm needs no data")]
    pub const DATA: &str = "the tasks' data: `evalatin fetch`, with the network or EVALATIN_MIRROR";
}

/// A test that is ignored exactly when a need is not met. It is then added to the file that
/// `EVALATIN_SKIPPED` names, from which `tests/skipped.sh` reports.
pub fn trial(name: &str, needs: &[Need], test: impl FnOnce() + Send + 'static) -> Trial {
    let unmet = Vec::from_iter(needs.iter().filter(|need| !need.is_met));
    if let Some(path) = env::var_os("EVALATIN_SKIPPED") {
        let mut log = OpenOptions::new().create(true).append(true).open(path).unwrap();
        unmet.iter().for_each(|need| writeln!(log, "{}\t{name}", need.what).unwrap());
    }
    let run = move || {
        test();
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(!unmet.is_empty())
}
