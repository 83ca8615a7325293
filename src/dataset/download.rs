//! HTTP with time-outs and retries.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::thread;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Timeout};

use crate::progress::Bar;

/// No source comes near this size; a server that sends more must not fill the disk.
pub(super) const MAX_BYTES: u64 = 2 << 30;

/// How long and how often a download is tried.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// Attempts in all.
    pub attempts: u32,
    /// The pause before the second attempt; it doubles for each later one.
    pub pause: Duration,
    /// The limit on resolving a name, on connecting, and on waiting for the response's head.
    pub response: Duration,
    /// The limit on receiving one body.
    pub body: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            attempts: 3,
            pause: Duration::from_secs(1),
            response: Duration::from_secs(20),
            body: Duration::from_secs(30 * 60),
        }
    }
}

/// A download that failed on its last attempt.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum DownloadError {
    /// No attempt of any download got through to a server.
    #[error(
        "cannot reach {url} ({cause}); connect to the network, or set EVALATIN_MIRROR to a folder of archives"
    )]
    Offline { url: String, cause: ureq::Error },
    #[error(
        "the download of {url} failed ({cause}); try again, or set EVALATIN_MIRROR to a folder of archives"
    )]
    Broken { url: String, cause: ureq::Error },
}

pub(super) struct Downloader {
    agent: Agent,
    patience: Patience,
    /// Once a server has answered, losing it is a broken download and not a missing network.
    reached_a_server: bool,
}

impl Downloader {
    pub(super) fn new(patience: Patience) -> Self {
        let config = Agent::config_builder()
            .timeout_resolve(Some(patience.response))
            .timeout_connect(Some(patience.response))
            .timeout_recv_response(Some(patience.response))
            .timeout_recv_body(Some(patience.body))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .build();
        Self { agent: config.into(), patience, reached_a_server: false }
    }

    pub(super) fn get(&mut self, url: &str, to: &Path, bar: &Bar) -> Result<(), DownloadError> {
        let mut attempt = 1;
        loop {
            let Err(cause) = self.attempt(url, to, bar) else {
                self.reached_a_server = true;
                return Ok(());
            };
            self.reached_a_server |= !found_no_server(&cause);
            let is_final = matches!(cause, ureq::Error::StatusCode(status @ 400..500) if !matches!(status, 408 | 429));
            if is_final || attempt >= self.patience.attempts {
                let url = url.to_owned();
                return Err(match self.reached_a_server {
                    true => DownloadError::Broken { url, cause },
                    false => DownloadError::Offline { url, cause },
                });
            }
            thread::sleep(self.patience.pause * 2_u32.pow(attempt - 1));
            attempt += 1;
        }
    }

    fn attempt(&mut self, url: &str, to: &Path, bar: &Bar) -> Result<(), ureq::Error> {
        let body = self.agent.get(url).call()?.into_body();
        self.reached_a_server = true;
        let length = body.content_length();
        let mut body = body.into_with_config().limit(MAX_BYTES).reader();
        let (mut file, mut done) = (File::create(to)?, 0);
        while let copied @ 1.. = io::copy(&mut body.by_ref().take(1 << 18), &mut file)? {
            done += copied;
            bar.set(
                &format!("downloading, {} MB", done / 1_000_000),
                done,
                length.unwrap_or(MAX_BYTES),
            );
        }
        Ok(())
    }
}

fn found_no_server(error: &ureq::Error) -> bool {
    use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io};
    match error {
        HostNotFound | ConnectionFailed | ConnectProxyFailed(_) => true,
        ureq::Error::Timeout(stage) => matches!(stage, Timeout::Resolve | Timeout::Connect),
        Io(cause) => {
            matches!(
                cause.kind(),
                ErrorKind::ConnectionRefused
                    | ErrorKind::HostUnreachable
                    | ErrorKind::NetworkUnreachable
                    | ErrorKind::NetworkDown
                    | ErrorKind::AddrNotAvailable
            )
            // The standard library gives a failed name look-up no kind of its own.
            || cause.to_string().contains("failed to lookup address")
        }
        _ => false,
    }
}
