//! HTTP with time-outs, retries and resumption.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use ureq::http::{StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::retry::{Patience, field, found_no_server, is_final, retry_after};
use crate::progress::Bar;
use crate::storage::{At, FileError, MAX_SOURCE_FILE_BYTES};

/// Without a network, more attempts would only delay the message.
const OFFLINE_ATTEMPTS: u32 = 3;

/// Large enough that the writes and the bar cost nothing.
const BUFFER_BYTES: usize = 1 << 16;

/// A download that failed on its last attempt.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum DownloadError {
    #[error(transparent)]
    File(#[from] FileError),
    /// No attempt of any download got through to a server.
    #[error(
        "cannot reach {url} ({cause}); connect to the network, or set EVALATIN_MIRROR to a folder of archives"
    )]
    Offline { url: String, cause: ureq::Error },
    #[error(
        "the download of {url} failed ({cause}); repeat the command to go on from there, or set EVALATIN_MIRROR to a folder of archives"
    )]
    Broken { url: String, cause: ureq::Error },
    #[error(
        "the server of {url} asks for a pause of {seconds} s; repeat the command after that to go on from there"
    )]
    Busy { url: String, seconds: u64 },
    #[error("{0} is over the limit of {limit} MiB; split the source", limit = MAX_SOURCE_FILE_BYTES >> 20)]
    TooLarge(String),
}

/// Why one attempt failed.
enum Failure {
    /// Another attempt may succeed.
    Passing {
        cause: ureq::Error,
        retry_after: Option<Duration>,
    },
    Final(DownloadError),
}

impl From<ureq::Error> for Failure {
    fn from(cause: ureq::Error) -> Self {
        Self::Passing { cause, retry_after: None }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Final(error.into())
    }
}

/// How a file came to be whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    InOnePiece,
    /// The pieces may be of different versions, if the server makes the file anew for each request.
    InPieces,
}

pub(super) struct Downloader {
    agent: Agent,
    patience: Patience,
    /// Once a server has answered, losing it is a broken download and not a missing network.
    reached_a_server: bool,
    /// Whether the latest body's server can send the rest of it. One that has sent none yet may.
    takes_ranges: bool,
}

impl Downloader {
    pub(super) fn new(patience: Patience) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .timeout_resolve(Some(patience.response))
            .timeout_connect(Some(patience.response))
            .timeout_recv_response(Some(patience.response))
            .timeout_recv_body(Some(patience.body))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .build();
        Self { agent: config.into(), patience, reached_a_server: false, takes_ranges: true }
    }

    /// Completes the file `to`. After a failure it stays only if a later call can go on from it.
    pub(super) fn get(
        &mut self,
        url: &str,
        to: &Path,
        bar: &Bar,
    ) -> Result<Arrival, DownloadError> {
        let outcome = self.persist(url, to, bar);
        let is_useless = matches!(outcome, Err(DownloadError::TooLarge(_))) || !self.takes_ranges;
        if outcome.is_err() && is_useless && to.exists() {
            fs::remove_file(to).at(to)?;
        }
        outcome
    }

    fn persist(&mut self, url: &str, to: &Path, bar: &Bar) -> Result<Arrival, DownloadError> {
        let mut failures = 0;
        let mut furthest = size(to);
        loop {
            let (cause, retry_after) = match self.attempt(url, to, bar) {
                Ok(arrival) => return Ok(arrival),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing { cause, retry_after }) => (cause, retry_after),
            };
            self.reached_a_server |= !found_no_server(&cause);
            failures = if size(to) > furthest { 1 } else { failures + 1 };
            furthest = furthest.max(size(to));
            let url = url.to_owned();
            if let Some(wait) = retry_after.filter(|&wait| wait > self.patience.longest_wait) {
                return Err(DownloadError::Busy { url, seconds: wait.as_secs() });
            } else if !self.reached_a_server
                && failures >= OFFLINE_ATTEMPTS.min(self.patience.attempts)
            {
                return Err(DownloadError::Offline { url, cause });
            } else if failures >= self.patience.attempts {
                return Err(DownloadError::Broken { url, cause });
            }
            if let Some(wait) = retry_after {
                bar.say(&format!("waiting {} s, as the server asks", wait.as_secs()));
            }
            let backoff = self.patience.pause * 2_u32.pow(failures - 1);
            thread::sleep(backoff.max(retry_after.unwrap_or_default()));
        }
    }

    fn attempt(&mut self, url: &str, to: &Path, bar: &Bar) -> Result<Arrival, Failure> {
        let offset = size(to);
        // ureq asks for gzip and unpacks it, so the offset counts plain bytes, and the range must too.
        let mut request = self.agent.get(url);
        if offset > 0 {
            request = request
                .header(header::RANGE, format!("bytes={offset}-"))
                .header(header::ACCEPT_ENCODING, "identity");
        }
        let response = request.call()?;
        self.reached_a_server = true;
        let status = response.status();
        let cause = ureq::Error::StatusCode(status.as_u16());
        let continues = field(&response, header::CONTENT_RANGE)
            .is_some_and(|range| range.starts_with(&format!("bytes {offset}-")));
        match status {
            StatusCode::OK => {
                self.takes_ranges = field(&response, header::ACCEPT_RANGES) == Some("bytes");
                receive(url, response.into_body(), to, 0, bar).map(|()| Arrival::InOnePiece)
            }
            StatusCode::PARTIAL_CONTENT if continues => {
                self.takes_ranges = true;
                receive(url, response.into_body(), to, offset, bar).map(|()| Arrival::InPieces)
            }
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE if offset > 0 => {
                fs::remove_file(to).at(to)?;
                Err(cause.into())
            }
            _ => match retry_after(&response) {
                None if is_final(status) => {
                    Err(Failure::Final(DownloadError::Broken { url: url.to_owned(), cause }))
                }
                retry_after => Err(Failure::Passing { cause, retry_after }),
            },
        }
    }
}

/// Writes a body after the first `offset` bytes of a file.
fn receive(url: &str, body: Body, to: &Path, offset: u64, bar: &Bar) -> Result<(), Failure> {
    let total = body.content_length().map(|length| length.saturating_add(offset));
    // Windows cannot cut a file that is open only for appending.
    let mut file = File::options().create(true).truncate(false).write(true).open(to).at(to)?;
    file.set_len(offset).at(to)?;
    file.seek(SeekFrom::Start(offset)).at(to)?;
    let mut body = body.into_reader();
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut done = offset;
    while total.unwrap_or(done) <= MAX_SOURCE_FILE_BYTES {
        let count = body.read(&mut buffer).map_err(ureq::Error::from)?;
        if count == 0 {
            return Ok(());
        }
        file.write_all(&buffer[..count]).at(to)?;
        done += count as u64;
        let stage = format!("downloading, {} MB", done / 1_000_000);
        bar.set(&stage, done, total.unwrap_or(MAX_SOURCE_FILE_BYTES));
    }
    Err(Failure::Final(DownloadError::TooLarge(url.to_owned())))
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
