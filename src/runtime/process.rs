//! Runs an outside program so that it and its children are killed at a time limit, or when we are.

use std::io;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};

/// Short enough not to show in a program's measured time.
const POLL: Duration = Duration::from_millis(5);

/// Runs a command to its end. None if it had to be killed at the limit.
pub(crate) fn run_within(command: &mut Command, limit: Duration) -> io::Result<Option<ResUse>> {
    let group = Group::for_command(command)?;
    let mut child = command.spawn()?;
    let started = Instant::now();
    while started.elapsed() < limit {
        if let Some(ended) = child.try_wait4()? {
            return Ok(Some(ended));
        }
        thread::sleep(POLL);
    }
    group.kill(&mut child)?;
    child.wait().map(|_| None)
}

/// A process group, which lets a program be killed with its children.
///
/// Ctrl-C reaches only the terminal's own group. So this one is led by a shell that waits on a pipe
/// from us, and kills the group when the pipe closes, which it does however we end.
#[cfg(unix)]
struct Group {
    leader: Child,
}

#[cfg(unix)]
impl Group {
    fn for_command(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let leader = Command::new("/bin/sh")
            .args(["-c", "read -r line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Self { leader })
    }

    fn kill(&self, child: &mut Child) -> io::Result<()> {
        use rustix::process::{Pid, Signal, kill_process_group};

        kill_process_group(Pid::from_child(&self.leader), Signal::KILL)?;
        // It may have left for a group of its own, as `timeout` does.
        child.kill()
    }
}

#[cfg(unix)]
impl Drop for Group {
    /// Ends the leader alone: a program may leave a server running for its next text.
    fn drop(&mut self) {
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
    }
}

#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn for_command(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    fn kill(&self, child: &mut Child) -> io::Result<()> {
        child.kill()
    }
}
