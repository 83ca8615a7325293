//! Fetching, against a server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use evalatin::dataset::{DataError, Dataset, Fetcher, Manifest, Patience};
use evalatin::progress::Progress;
use evalatin::storage::{Cache, Digest};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Desk, Outcome, sentence};

const HEAD_TIME_OUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
enum Reply {
    Whole(Vec<u8>),
    CutOff(Vec<u8>),
    Status(u16),
    Silence,
    /// The body, after a pause longer than the time-out on the head.
    Slow(Vec<u8>),
    /// The body, if this path is asked for.
    Only(&'static str, Vec<u8>),
}

/// Answers one request with each reply, and then stops listening. Returns its URL.
fn serve(replies: Vec<Reply>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (reply, stream) in replies.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let mut lines =
                BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            let pause =
                if let Reply::Slow(_) = reply { HEAD_TIME_OUT * 3 / 2 } else { Duration::ZERO };
            let (status, length, body) = match reply {
                Reply::Only(path, _) if !head[0].starts_with(&format!("GET {path} ")) => {
                    (404, 0, Vec::new())
                }
                Reply::Whole(body) | Reply::Slow(body) | Reply::Only(_, body) => {
                    (200, body.len(), body)
                }
                Reply::CutOff(body) => (200, body.len(), body[..body.len() / 2].to_vec()),
                Reply::Status(status) => (status, 0, Vec::new()),
                Reply::Silence => {
                    lines.for_each(drop);
                    continue;
                }
            };
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
            )
            .unwrap();
            thread::sleep(pause);
            stream.write_all(&body).unwrap();
        }
    });
    url
}

fn gold() -> Vec<u8> {
    sentence("1 cano cano VERB").into()
}

/// Members are written as named, past the `tar` crate's own guard on paths.
fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, contents) in members {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(contents.len() as u64);
        header.set_cksum();
        builder.append(&header, *contents).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn good_archive() -> Vec<u8> {
    archive(&[("repo-abc/README", b"not listed"), ("repo-abc/data/gold.conllu", &gold())])
}

/// A desk with a task whose source comes `from` the given kind of URL.
fn task(kind: &str, url: &str) -> Desk {
    let desk = Desk::new();
    let manifest = format!(
        r#"format = 1
        name = "remote"
        title = "Remote"
        annotated = "main"
        training = [{{ file = "gold.conllu" }}]
        splits = [{{ name = "all", title = "All", texts = [{{ name = "Aeneid", gold = "gold.conllu" }}] }}]
        [sources.main]
        credit = "Vergil"
        licence = "Public domain"
        from.{kind} = "{url}"
        within = "data"
        mirror = "repo.tar.gz"
        checksums = "sums""#
    );
    desk.write("manifest.toml", manifest)
        .write("sums", format!("{}  gold.conllu\n", Digest::of(gold())));
    desk
}

fn read_gold(desk: &Desk) -> Result<String, DataError> {
    let patience =
        Patience { pause: Duration::ZERO, response: HEAD_TIME_OUT, ..Patience::default() };
    let fetcher = Fetcher {
        cache: Cache::at(desk.path("cache")),
        mirror: None,
        patience,
        progress: Progress::silent(),
    };
    let dataset =
        Dataset { manifest: Manifest::find(&desk.path("manifest.toml")).unwrap(), fetcher };
    let document = dataset.gold(dataset.manifest.texts().next().unwrap())?;
    Ok(document.word(0).form.to_owned())
}

fn cached_files(desk: &Desk) -> Vec<String> {
    let entries = walkdir::WalkDir::new(desk.path("cache")).into_iter().flatten();
    let files = entries
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.file_name().display().to_string());
    files.collect()
}

#[track_caller]
fn assert_refused(replies: Vec<Reply>, phrase: &str) {
    let desk = task("archive", &serve(replies));
    let error = read_gold(&desk).unwrap_err();
    assert!(error.to_string().contains(phrase) && !error.is_offline(), "{error}");
    assert_eq!(cached_files(&desk), [""; 0]);
}

#[test]
fn an_archive_is_downloaded_once_and_only_listed_files_are_kept() {
    let desk = task("archive", &serve(vec![Reply::Whole(good_archive())]));
    assert_eq!([read_gold(&desk).unwrap(), read_gold(&desk).unwrap()], ["cano"; 2]);
    assert_eq!(cached_files(&desk), ["gold.conllu"]);
}

#[test]
fn single_files_are_downloaded_by_their_paths() {
    let desk = task("files", &serve(vec![Reply::Only("/data/gold.conllu", gold())]));
    assert_eq!(read_gold(&desk).unwrap(), "cano");
}

#[test]
fn a_slow_body_is_waited_for() {
    let desk = task("archive", &serve(vec![Reply::Slow(good_archive())]));
    assert_eq!(read_gold(&desk).unwrap(), "cano");
}

#[test]
fn passing_failures_are_retried() {
    for failure in [Reply::CutOff(good_archive()), Reply::Status(503), Reply::Silence] {
        let desk = task("archive", &serve(vec![failure, Reply::Whole(good_archive())]));
        assert_eq!(read_gold(&desk).unwrap(), "cano");
    }
}

#[test]
fn a_cut_off_body_is_an_error_even_if_the_server_then_goes_away() {
    assert_refused(vec![Reply::CutOff(good_archive()); 3], "failed");
    assert_refused(vec![Reply::CutOff(good_archive())], "failed");
    assert_refused(vec![Reply::Whole(good_archive()[..60].to_vec())], "is cut off");
}

#[test]
fn a_404_is_not_retried() {
    assert_refused(vec![Reply::Status(404), Reply::Whole(good_archive())], "404");
}

#[test]
fn other_contents_than_the_pinned_ones_are_refused() {
    assert_refused(
        vec![Reply::Whole(archive(&[("repo/data/gold.conllu", b"edited")]))],
        "wrong checksum for gold.conllu",
    );
    assert_refused(vec![Reply::Whole(archive(&[("repo/data/other", b"")]))], "lacks gold.conllu");
}

#[test]
fn a_path_that_escapes_its_folder_is_refused() {
    let outside = Desk::new();
    let absolute = outside.path("escaped").display().to_string();
    for path in ["repo/data/../../../escaped", &absolute] {
        assert_refused(
            vec![Reply::Whole(archive(&[("repo/data/gold.conllu", &gold()), (path, b"!")]))],
            "escapes its folder",
        );
    }
    assert!(!outside.path("escaped").exists());
}

#[test]
fn no_server_at_all_is_being_offline() {
    assert!(read_gold(&task("archive", "http://127.0.0.1:1")).unwrap_err().is_offline());
}

#[test]
fn a_mirror_stands_in_for_the_network_and_a_damaged_cache_is_noticed() {
    let desk = task("archive", "http://127.0.0.1:1");
    let fetch = || {
        let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
        Outcome::of(command.args(["fetch", "--manifest", "."]).env("EVALATIN_MIRROR", "mirror"))
    };
    fetch().fails_saying(&["the mirror lacks mirror/repo.tar.gz"]);
    desk.write("mirror/repo.tar.gz", good_archive());
    let cached = fetch().succeeds().stdout;
    assert_eq!(read_gold(&desk).unwrap(), "cano");

    fs::write(cached.trim_end(), sentence("1 cano canus ADJ")).unwrap();
    assert!(
        read_gold(&desk).unwrap_err().to_string().contains("does not have the manifest's checksum")
    );
}

#[test]
fn a_quick_run_without_a_network_says_so_and_uses_the_sample() {
    let desk = Desk::new();
    desk.run("reproduce --quick lookup").succeeds().says(&["no mirror and no network"]).prints(&[
        "Quick runs on the built-in sample",
        " lookup ",
        "Sample verse",
    ]);
    desk.run("reproduce lookup").fails_saying(&["cannot reach", "EVALATIN_MIRROR"]);
}

#[test]
fn a_quick_run_does_not_fall_back_from_a_bad_mirror() {
    let desk = Desk::new();
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    desk.write(manifest.sources[&manifest.annotated].mirror.as_ref().unwrap(), good_archive());
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    Outcome::of(command.args(["reproduce", "--quick", "lookup"]).env("EVALATIN_MIRROR", "."))
        .fails_saying(&["lacks"]);
}
