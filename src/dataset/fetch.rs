//! Brings a source into the cache: from the mirror or the network, and verified. What has arrived
//! stays for the next run, and is used only once the source is whole.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::download::{Arrival, Downloader};
use super::source::escaped;
use super::unpack::{make_room, unpack};
use super::{Checksums, DownloadError, Origin, Patience, Source};
use crate::progress::{Bar, Progress};
use crate::storage::{At, Cache, Digest, FileError, Lock};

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

/// A source that could not be brought into the cache.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum FetchError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Download(#[from] DownloadError),
    #[error("the mirror lacks {}; add that archive, or unset EVALATIN_MIRROR to download it", .0.display())]
    NotMirrored(PathBuf),
    #[error(
        "source {0:?} has no `mirror` key; name its archive with one in the manifest, or unset EVALATIN_MIRROR to download it"
    )]
    NoMirrorKey(String),
    #[error("{origin} unpacks to more than the limit of {} MiB; split the source", limit >> 20)]
    TooLarge { origin: String, limit: u64 },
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
        if folder.is_dir() {
            return Ok(folder);
        }
        let work = self.cache.downloads().join(folder.file_name().unwrap_or_default());
        let delivery = Delivery { source, checksums, files: work.join("files"), work, bar: &bar };
        fs::create_dir_all(&delivery.files).at(&delivery.files)?;
        let mut downloader = Downloader::new(self.patience);
        match (&self.mirror, &source.from) {
            // A folder is read in place, so nothing arrives and verification says so.
            (_, Origin::Folder(folder)) => delivery.verify_all(folder)?,
            (Some(mirror), _) => delivery.read_mirror(name, mirror)?,
            (None, Origin::Archive(url)) => delivery.download_archive(url, &mut downloader)?,
            (None, Origin::Files(url)) => delivery.download_files(url, &mut downloader)?,
        }
        fs::rename(&delivery.files, &folder).at(&folder)?;
        fs::remove_dir_all(&delivery.work).at(&delivery.work)?;
        bar.say(&format!("fetched and verified ({}; {})", source.credit, source.licence));
        Ok(folder)
    }
}

/// One source on its way into the cache.
struct Delivery<'a> {
    source: &'a Source,
    checksums: &'a Checksums,
    /// Holds `files`, and the download that is under way.
    work: PathBuf,
    files: PathBuf,
    bar: &'a Bar<'a>,
}

impl Delivery<'_> {
    fn read_mirror(&self, name: &str, mirror: &Path) -> Result<(), FetchError> {
        let file = self.source.mirror.as_ref().ok_or(FetchError::NoMirrorKey(name.to_owned()))?;
        let archive = mirror.join(file);
        if !archive.exists() {
            return Err(FetchError::NotMirrored(archive));
        }
        self.take_from(&archive, &archive.display().to_string())
    }

    fn download_archive(&self, url: &str, downloader: &mut Downloader) -> Result<(), FetchError> {
        let archive = self.work.join("archive.partial");
        self.download(&escaped(url), &archive, downloader, || self.take_from(&archive, url))
    }

    fn download_files(&self, top: &str, downloader: &mut Downloader) -> Result<(), FetchError> {
        for (file, expected) in self.checksums.iter() {
            let path = make_room(&self.files, file)?;
            if verify(&path, file, expected, top).is_ok() {
                continue;
            }
            let partial = self.work.join(format!("{}.partial", expected.short()));
            let url = self.source.url_of(top, file);
            self.download(&url, &partial, downloader, || verify(&partial, file, expected, top))?;
            fs::rename(&partial, &path).at(&path)?;
        }
        Ok(())
    }

    /// Completes `partial` and has `check` judge it. Pieces that do not fit are fetched once more.
    fn download(
        &self,
        url: &str,
        partial: &Path,
        downloader: &mut Downloader,
        check: impl Fn() -> Result<(), FetchError>,
    ) -> Result<(), FetchError> {
        let mut is_first = true;
        loop {
            let arrival = downloader.get(url, partial, self.bar)?;
            let Err(error) = check() else { return Ok(()) };
            fs::remove_file(partial).at(partial)?;
            if arrival == Arrival::InOnePiece || !is_first {
                return Err(error);
            }
            is_first = false;
        }
    }

    /// Unpacks and verifies an archive, of which nothing stays if it is refused.
    fn take_from(&self, archive: &Path, origin: &str) -> Result<(), FetchError> {
        let unpacked = unpack(archive, origin, self.source, self.checksums, &self.files);
        unpacked.and_then(|()| self.verify_all(origin)).inspect_err(|_| {
            // The archive's error is the one to report, and whatever stays is verified before use.
            let _ = fs::remove_dir_all(&self.files);
        })
    }

    fn verify_all(&self, origin: &str) -> Result<(), FetchError> {
        let mut listed = self.checksums.iter();
        listed.try_for_each(|(file, digest)| verify(&self.files.join(file), file, digest, origin))
    }
}

/// Checks that `path` holds the source's `file`.
fn verify(path: &Path, file: &str, expected: &Digest, origin: &str) -> Result<(), FetchError> {
    let origin = origin.to_owned();
    let file = file.to_owned();
    if !path.is_file() {
        return Err(FetchError::Missing { origin, file });
    }
    let found = Digest::of(fs::read(path).at(path)?);
    if found == *expected {
        return Ok(());
    }
    Err(FetchError::WrongChecksum { origin, file, expected: expected.clone(), found })
}
