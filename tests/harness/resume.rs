//! Downloads that are refused for a while or cut, against a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use evalatin::dataset::{DataError, Dataset, Fetcher, Manifest, Patience};
use evalatin::progress::Progress;
use evalatin::storage::{Cache, Digest};

use crate::support::{Desk, Outcome, gzip};

const TEXT: &[u8] = b"arma uirumque cano";

fn reply(status: u16, headers: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
    );
    [head.as_bytes(), body].concat()
}

fn whole() -> Vec<u8> {
    reply(200, "", TEXT.len(), TEXT)
}

fn first_four(bytes: &[u8; 4]) -> Vec<u8> {
    reply(200, "Accept-Ranges: bytes\r\n", TEXT.len(), bytes)
}

/// Promises the text from `start` on, and sends it as far as `end`.
fn piece(start: usize, end: usize) -> Vec<u8> {
    let range = format!("Content-Range: bytes {start}-{}/{}\r\n", TEXT.len() - 1, TEXT.len());
    reply(206, &range, TEXT.len() - start, &TEXT[start..end])
}

fn busy(retry_after: &str) -> Vec<u8> {
    reply(429, &format!("Retry-After: {retry_after}\r\n"), 0, b"")
}

/// A task whose files all hold the text, and a server that gives each reply once.
struct Remote {
    desk: Desk,
    heads: Receiver<String>,
}

impl Remote {
    fn new(files: &[&str], replies: Vec<Vec<u8>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (sender, heads) = mpsc::channel();
        thread::spawn(move || {
            for (reply, mut stream) in replies.into_iter().zip(listener.incoming().flatten()) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                sender.send(head.join("\n")).unwrap();
                stream.write_all(&reply).unwrap();
            }
        });
        let manifest = format!(
            "format = 1\nname = 'remote'\ntitle = 'Remote'\nannotated = 'main'\ntraining = []\n\
             splits = [{{ name = 'all', title = 'All', texts = [{{ name = 'Aeneid', gold = 'a' }}] }}]\n\
             [sources.main]\ncredit = 'Vergil'\nlicence = 'Public domain'\nchecksums = 'sums'\n\
             from.files = 'http://{address}/my%20top/'"
        );
        let sums: Vec<_> =
            files.iter().map(|file| format!("{}  {file}", Digest::of(TEXT))).collect();
        let desk = Desk::new();
        desk.write("manifest.toml", manifest).write("sums", sums.join("\n"));
        Self { desk, heads }
    }

    /// One run. Reading checks each file's digest.
    fn fetch(&self) -> Result<(), DataError> {
        let fetcher = Fetcher {
            cache: Cache::at(self.desk.path("cache")),
            mirror: None,
            patience: Patience { pause: Duration::ZERO, attempts: 2, ..Patience::default() },
            progress: Progress::silent(),
        };
        let dataset = Dataset { manifest: Manifest::find(&self.desk.path("")).unwrap(), fetcher };
        let source = dataset.source("main")?;
        source.files().try_for_each(|file| source.read(file).map(drop))
    }

    /// The path of each request so far, with its range if it has one.
    fn requests(&self) -> Vec<String> {
        let summary = |head: String| {
            let range = head.lines().find_map(|line| line.strip_prefix("range:"));
            let path = head.split(' ').nth(1).unwrap().strip_prefix("/my%20top/").unwrap();
            path.to_owned() + range.unwrap_or_default()
        };
        self.heads.try_iter().map(summary).collect()
    }
}

#[test]
fn verified_files_and_a_cut_one_stay_for_the_next_run() {
    let replies = vec![whole(), first_four(b"arma"), busy("3600"), piece(4, TEXT.len()), whole()];
    let remote = Remote::new(&["a", "b", "c"], replies);
    assert!(remote.fetch().unwrap_err().to_string().contains("a pause of 3600 s"));
    remote.fetch().unwrap();
    assert_eq!(remote.requests(), ["a", "b", "b bytes=4-", "b bytes=4-", "c"]);
    assert_eq!(remote.desk.path("cache/downloads").read_dir().unwrap().count(), 0);
}

#[test]
fn an_attempt_that_brings_something_is_not_counted() {
    let replies = vec![first_four(b"arma"), piece(4, 6), piece(6, 9), piece(9, TEXT.len())];
    let remote = Remote::new(&["a"], replies);
    remote.fetch().unwrap();
    assert_eq!(remote.requests(), ["a", "a bytes=4-", "a bytes=6-", "a bytes=9-"]);
}

#[test]
fn pieces_that_do_not_fit_are_fetched_anew() {
    let remote = Remote::new(&["a"], vec![first_four(b"ARMA"), piece(4, TEXT.len()), whole()]);
    remote.fetch().unwrap();
    assert_eq!(remote.requests(), ["a", "a bytes=4-", "a"]);
}

#[test]
fn retry_after_is_kept_to_as_seconds_and_as_a_date() {
    let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3));
    for retry_after in [&soon, "1"] {
        let started = Instant::now();
        Remote::new(&["a"], vec![busy(retry_after), whole()]).fetch().unwrap();
        assert!(started.elapsed() >= Duration::from_secs(1), "{retry_after}");
    }
}

#[test]
fn gzip_is_asked_for_except_with_a_range() {
    let packed = gzip(TEXT);
    let gzipped = reply(200, "Content-Encoding: gzip\r\n", packed.len(), &packed);
    let remote = Remote::new(&["a", "b"], vec![gzipped, first_four(b"arma"), piece(4, TEXT.len())]);
    remote.fetch().unwrap();
    let asks = remote.heads.try_iter().map(|head| head.contains("accept-encoding: gzip"));
    assert_eq!(Vec::from_iter(asks), [true, true, false]);
}

#[test]
fn any_file_name_is_escaped_in_its_url() {
    let remote = Remote::new(&["in 2/a #1?100%41ë"], vec![whole()]);
    remote.fetch().unwrap();
    assert_eq!(remote.requests(), ["in%202/a%20%231%3F100%2541%C3%AB"]);
}

#[test]
fn a_body_over_the_limit_is_refused_by_its_head() {
    let remote = Remote::new(&["a"], vec![reply(200, "", 3 << 30, b"")]);
    assert!(remote.fetch().unwrap_err().to_string().contains("limit of 2048 MiB"));
}

#[test]
fn with_a_mirror_nothing_is_downloaded() {
    let remote = Remote::new(&["a"], vec![whole()]);
    let mut command = remote.desk.command(env!("CARGO_BIN_EXE_evalatin"));
    Outcome::of(command.args(["fetch", "--manifest", "."]).env("EVALATIN_MIRROR", "."))
        .fails_saying(&["no `mirror` key"]);
    assert_eq!(remote.requests(), [""; 0]);
}

#[test]
fn a_manifest_or_a_list_over_its_limit_is_refused() {
    let remote = Remote::new(&["a"], Vec::new());
    let desk = remote.desk.write("sums", "\n".repeat(17 << 20));
    desk.run("fetch --manifest .").fails_saying(&["sums", "limit of 16 MiB"]);
    desk.write("manifest.toml", "\n".repeat(2 << 20));
    desk.run("fetch --manifest .").fails_saying(&["manifest.toml", "limit of 1 MiB"]);
}
