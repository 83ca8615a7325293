use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A user's working folder, with a cache of its own and no way to any network but loopback.
pub struct Desk(TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program` as a user would start it here.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env_clear().env("EVALATIN_CACHE", self.path("cache"));
        // Nothing listens on port 1.
        command.env("ALL_PROXY", "http://127.0.0.1:1").env("NO_PROXY", "127.0.0.1");
        command
    }

    /// Runs `evalatin` on the sample task.
    pub fn on_sample(&self, arguments: &str) -> Outcome {
        self.run(&format!("{arguments} --manifest sample"))
    }

    /// Runs `evalatin` with arguments that spaces separate.
    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.command(env!("CARGO_BIN_EXE_evalatin")).args(arguments.split(' ')))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Checks for a failure that comes with a table of findings.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(1), "{self:#?}");
        self
    }

    /// Checks for an orderly failure that prints no result and says all of `phrases`.
    #[track_caller]
    pub fn fails_saying(self, phrases: &[&str]) {
        assert_eq!((self.code, &*self.stdout), (Some(1), ""), "{self:#?}");
        self.says(phrases);
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "{phrase:?} is not in stderr:\n{}", self.stderr);
        }
        self
    }

    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stdout.contains(phrase), "{phrase:?} is not in stdout:\n{}", self.stdout);
        }
        self
    }
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip<N: AsRef<str>>(members: &[(N, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        // Compressing nothing, thousands of times, would be slow.
        let method = if contents.is_empty() {
            zip::CompressionMethod::Stored
        } else {
            zip::CompressionMethod::Deflated
        };
        zip.start_file(name.as_ref(), SimpleFileOptions::default().compression_method(method))
            .unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, contents) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, name, &contents[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

/// A file of the repository.
pub fn repository_file(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The gold file of one of the sample's texts.
pub fn sample_text(name: &str) -> String {
    repository_file(&format!("sample/labelled/{name}.conllu"))
}

/// The gold files of all the sample's test texts, as one.
pub fn perfect_run() -> String {
    ["john", "nepos", "catullus"].map(sample_text).concat()
}

/// CoNLL-U in which `edit` has changed the ten columns of each word.
pub fn relabelled(conllu: &str, mut edit: impl FnMut(&mut [String])) -> String {
    let relabel = |line: &str| {
        let mut columns = Vec::from_iter(line.split('\t').map(String::from));
        if columns.len() == 10 {
            edit(&mut columns);
        }
        columns.join("\t") + "\n"
    };
    conllu.lines().map(relabel).collect()
}

/// One sentence of clean CoNLL-U from `ID FORM LEMMA UPOS` rows that commas separate.
pub fn sentence(rows: &str) -> String {
    let line = |row: &str| row.replace(' ', "\t") + "\t_\t_\t_\t_\t_\t_\n";
    rows.split(", ").map(line).collect::<String>() + "\n"
}
