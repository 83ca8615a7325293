//! Progress on stderr: bars on a terminal, plain lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::interrupt::checkpoint;

/// How often a bar writes a line where it cannot be drawn.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Where long work reports how far it is.
#[derive(Clone, Debug)]
pub struct Progress {
    bars: MultiProgress,
    audience: Audience,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Audience {
    Terminal,
    Log,
    Nobody,
}

impl Progress {
    /// Reports on stderr.
    pub fn stderr() -> Self {
        let audience = if io::stderr().is_terminal() { Audience::Terminal } else { Audience::Log };
        Self { bars: MultiProgress::new(), audience }
    }

    /// Reports nothing.
    pub fn silent() -> Self {
        let bars = MultiProgress::with_draw_target(ProgressDrawTarget::hidden());
        Self { bars, audience: Audience::Nobody }
    }

    /// Writes a line that stays.
    pub fn say(&self, line: impl AsRef<str>) {
        if self.audience != Audience::Nobody {
            // A closed stderr is no reason to abandon hours of training.
            let _ = self.bars.suspend(|| writeln!(io::stderr(), "{}", line.as_ref()));
        }
    }

    /// Starts a bar, which disappears when it is dropped.
    pub fn bar(&self, label: &str) -> Bar<'_> {
        let style = ProgressStyle::with_template("{prefix:32} {bar:16} {percent:>3}% {msg}")
            .expect("the template is valid");
        let bar =
            self.bars.add(ProgressBar::new(1).with_style(style).with_prefix(label.to_owned()));
        let state = BarState { logged: Instant::now(), status: String::new() };
        Bar { progress: self, bar, state: Mutex::new(state) }
    }
}

/// The progress of one piece of work.
#[derive(Debug)]
pub struct Bar<'a> {
    progress: &'a Progress,
    bar: ProgressBar,
    state: Mutex<BarState>,
}

#[derive(Debug)]
struct BarState {
    /// When it last wrote a line to a log.
    logged: Instant,
    /// The latest [`Bar::report`], which a terminal shows under the bar.
    status: String,
}

impl Bar<'_> {
    /// Shows that `done` of `total` units of `stage` are finished.
    pub fn set(&self, stage: &str, done: u64, total: u64) {
        checkpoint();
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.set_message(format!("{stage}{}", self.state().status));
        self.log(|| format!("{stage}, {}%", 100 * done / total.max(1)));
    }

    /// Shows `stage` with no bar or percentage, for work whose size is not known.
    pub fn set_without_total(&self, stage: &str) {
        checkpoint();
        let style = ProgressStyle::with_template("{prefix:32} {msg}");
        self.bar.set_style(style.expect("the template is valid"));
        self.bar.set_message(stage.to_owned());
        self.log(|| stage.to_owned());
    }

    /// Where no bar can be drawn, writes a line from time to time.
    fn log(&self, line: impl FnOnce() -> String) {
        if self.progress.audience == Audience::Log && self.state().logged.elapsed() > LOG_INTERVAL {
            self.state().logged = Instant::now();
            self.say(&line());
        }
    }

    /// Tells of a routine event, such as a finished epoch. A log gets a line. A terminal shows only
    /// the latest event, under the bar, so that the bars stay in place.
    pub fn report(&self, line: &str) {
        match self.progress.audience {
            Audience::Terminal => self.state().status = format!("\n  {line}"),
            Audience::Log | Audience::Nobody => self.say(line),
        }
    }

    fn state(&self) -> MutexGuard<'_, BarState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes a line that stays, under this bar's label.
    pub fn say(&self, line: &str) {
        self.progress.say(format!("{}: {line}", self.bar.prefix()));
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
