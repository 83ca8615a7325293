//! Brings a source into the cache: from the mirror or the network, verified, all or nothing.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::checksums::stays_inside;
use super::download::{Downloader, MAX_BYTES};
use super::{Checksums, DownloadError, Origin, Patience, Source};
use crate::progress::{Bar, Progress};
use crate::storage::{At, Cache, Digest, FileError, Lock, publish_folder, staging_folder};

/// Where sources are looked for, and where they are kept.
#[derive(Clone, Debug)]
pub struct Fetcher {
    /// Where verified files are kept.
    pub cache: Cache,
    /// A folder of archives that is read in place of the network.
    pub mirror: Option<PathBuf>,
    /// Time-outs and retries.
    pub patience: Patience,
    /// Where downloads report.
    pub progress: Progress,
}

/// A source that could not be brought into the cache. The cache is then as it was.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum FetchError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Download(#[from] DownloadError),
    #[error("the mirror lacks {}; add that archive, or unset EVALATIN_MIRROR to download it", .0.display())]
    NotMirrored(PathBuf),
    #[error("{origin} is cut off or is no .tar.gz archive ({cause}); get it again")]
    BadArchive { origin: String, cause: io::Error },
    #[error(
        "{origin} holds the path {member:?}, which escapes its folder; the archive was refused"
    )]
    Escapes { origin: String, member: PathBuf },
    #[error("{origin} lacks {file}, which the manifest lists; check the source's pinned version")]
    Missing { origin: String, file: String },
    #[error(
        "wrong checksum for {file} from {origin}: expected {expected}, found {found}; it is not the pinned file"
    )]
    WrongChecksum { origin: String, file: String, expected: Digest, found: Digest },
}

impl Fetcher {
    /// A fetcher that reads the mirror named by `EVALATIN_MIRROR`, if that is set.
    pub fn from_env(cache: Cache, progress: Progress) -> Self {
        let mirror = env::var_os("EVALATIN_MIRROR").filter(|path| !path.is_empty());
        Self { cache, mirror: mirror.map(PathBuf::from), patience: Patience::default(), progress }
    }

    /// Where a source lies once it is fetched.
    pub fn folder(&self, name: &str, checksums: &Checksums) -> PathBuf {
        self.cache.data().join(format!("{name}-{}", checksums.digest().short()))
    }

    /// The cache's folder of the listed files, fetched first if it is not there.
    pub fn fetch(
        &self,
        name: &str,
        source: &Source,
        checksums: &Checksums,
    ) -> Result<PathBuf, FetchError> {
        let folder = self.folder(name, checksums);
        if folder.is_dir() {
            return Ok(folder);
        }
        let bar = self.progress.bar(&format!("data {name}"));
        let _lock =
            Lock::acquire(&folder, || bar.say("waiting for another run that is fetching it"))?;
        if !folder.is_dir() {
            let staged = staging_folder(&folder)?;
            let origin = self.fill(staged.path(), source, checksums, &bar)?;
            verify(staged.path(), checksums, &origin)?;
            publish_folder(staged, &folder)?;
            bar.say(&format!("fetched and verified ({}; {})", source.credit, source.licence));
        }
        Ok(folder)
    }

    /// Puts the listed files into `staged`, and returns how messages name the place they came from.
    fn fill(
        &self,
        staged: &Path,
        source: &Source,
        checksums: &Checksums,
        bar: &Bar,
    ) -> Result<String, FetchError> {
        if let (Some(mirror), Some(name)) = (&self.mirror, &source.mirror) {
            let archive = mirror.join(name);
            if !archive.exists() {
                return Err(FetchError::NotMirrored(archive));
            }
            let origin = archive.display().to_string();
            unpack(&archive, &origin, source, checksums, staged)?;
            return Ok(origin);
        }
        let mut downloader = Downloader::new(self.patience);
        match &source.from {
            Origin::Archive(url) => {
                let scratch = staging_folder(staged)?;
                let archive = scratch.path().join("download.tar.gz");
                downloader.get(url, &archive, bar)?;
                unpack(&archive, url, source, checksums, staged)?;
                Ok(url.clone())
            }
            Origin::Files(url) => {
                for file in checksums.files() {
                    downloader.get(&source.inside(url, file), &make_room(staged, file)?, bar)?;
                }
                Ok(url.clone())
            }
            // A folder is read in place, so nothing arrives and verification says so.
            Origin::Folder(folder) => Ok(folder.clone()),
        }
    }
}

/// Copies the listed regular files out of an archive. Links are never created or followed.
fn unpack(
    archive: &Path,
    origin: &str,
    source: &Source,
    checksums: &Checksums,
    staged: &Path,
) -> Result<(), FetchError> {
    let damaged = |cause| FetchError::BadArchive { origin: origin.to_owned(), cause };
    let mut archive = tar::Archive::new(MultiGzDecoder::new(File::open(archive).at(archive)?));
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let member = entry.path().map_err(damaged)?.into_owned();
        if !stays_inside(&member) {
            return Err(FetchError::Escapes { origin: origin.to_owned(), member });
        }
        let below_top: PathBuf = member.iter().skip_while(|part| *part == ".").skip(1).collect();
        if let Some(file) = below_top.strip_prefix(&source.within).ok().and_then(Path::to_str)
            && checksums.get(file).is_some()
            && entry.header().entry_type().is_file()
        {
            let mut contents = Vec::new();
            entry.take(MAX_BYTES).read_to_end(&mut contents).map_err(damaged)?;
            let path = make_room(staged, file)?;
            fs::write(&path, contents).at(&path)?;
        }
    }
    Ok(())
}

fn make_room(staged: &Path, file: &str) -> Result<PathBuf, FileError> {
    let path = staged.join(file);
    fs::create_dir_all(path.parent().unwrap_or(staged)).at(&path)?;
    Ok(path)
}

fn verify(staged: &Path, checksums: &Checksums, origin: &str) -> Result<(), FetchError> {
    for (file, expected) in checksums.iter() {
        let path = staged.join(file);
        let (origin, file) = (origin.to_owned(), file.to_owned());
        if !path.is_file() {
            return Err(FetchError::Missing { origin, file });
        }
        let found = Digest::of(fs::read(&path).at(&path)?);
        if found != *expected {
            return Err(FetchError::WrongChecksum {
                origin,
                file,
                expected: expected.clone(),
                found,
            });
        }
    }
    Ok(())
}
