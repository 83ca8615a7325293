//! Whether, and after how long, a failed request is made again.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use ureq::http::{Response, StatusCode, header};
use ureq::{Body, Timeout};

/// How long and how often a download is tried.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// Attempts in a row that may bring nothing new.
    pub attempts: u32,
    /// The pause before the second attempt; it doubles for each later one.
    pub pause: Duration,
    /// The longest `Retry-After` that is waited for. A longer one ends the download at once.
    pub longest_wait: Duration,
    /// The limit on resolving a name, on connecting, and on waiting for the response's head.
    pub response: Duration,
    /// The limit on receiving one body.
    pub body: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            attempts: 5,
            pause: Duration::from_secs(1),
            // GitHub's short-term limits ask for a minute or two.
            longest_wait: Duration::from_secs(5 * 60),
            response: Duration::from_secs(20),
            body: Duration::from_secs(30 * 60),
        }
    }
}

pub(super) fn field(response: &Response<Body>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// The header holds seconds or a date (RFC 9110, section 10.2.3).
pub(super) fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = field(response, header::RETRY_AFTER)?;
    value.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = httpdate::parse_http_date(value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

pub(super) fn is_final(status: StatusCode) -> bool {
    !status.is_server_error()
        && !matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS)
}

pub(super) fn found_no_server(error: &ureq::Error) -> bool {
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
