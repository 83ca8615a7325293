//! Labels files and folders as a stream, into one output or into a file for each input.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::tag::{check_gives_lemmas, notes_on, open, with_tagger};
use super::tag_progress::TagProgress;
use super::{Context, Error, Result, TagOptions, load_engine, load_model};
use crate::architecture::exported::Onnx;
use crate::parallel;
use crate::progress::Progress;
use crate::storage::{Cache, FileError, is_stdin, unpacked_size};
use crate::tag::{Event, InputFile, OutputFile, TagError, TagFormat, find_inputs, plan_outputs};

/// The most threads that label. It is above any number of cores, but each thread takes about 60 MB.
pub const MAX_JOBS: usize = 1024;

/// The further options of [`tag_files`] and [`tag_into_folder`].
#[derive(Clone, Copy, Debug, Default)]
pub struct StreamOptions<'a> {
    /// The model that labels.
    pub model: ModelChoice<'a>,
    /// The format of the output.
    pub format: TagFormat,
    /// How many threads label, from 1 to [`MAX_JOBS`]. By default there is one for each core.
    pub jobs: Option<usize>,
    /// Whether a person is typing the input, so that each sentence must be answered at once.
    pub is_interactive: bool,
    /// Whether to show no progress, as when the result goes to the terminal that would show it.
    pub hides_progress: bool,
}

/// Which model labels.
#[derive(Clone, Copy, Debug, Default)]
pub enum ModelChoice<'a> {
    /// The built-in model.
    #[default]
    BuiltIn,
    /// A file from `evalatin export-model`.
    File(&'a Path),
    /// A model from [`load_model`].
    Loaded(&'a Onnx),
}

/// A file to tag or why it cannot be read, and its own output if it has one.
type PlannedInput = (Result<InputFile, FileError>, Option<OutputFile>);

/// Labels files and folders, and writes each sentence to `out` when it is ready.
///
/// A file that fails does not stop the others. The error comes at the end: [`Error::FailedInputs`],
/// or the file's own if it was the only one.
pub fn tag_files(
    context: &Context,
    paths: &[PathBuf],
    options: &TagOptions,
    stream: StreamOptions,
    out: impl Write,
) -> Result {
    options.check(stream.format)?;
    let files = find_any(context, paths, None)?;
    if stream.format == TagFormat::Tei && files.len() > 1 {
        return Err(Error::SeveralTeiDocuments);
    }
    let model = stream.load_model()?;
    let planned = files.into_iter().map(|file| (file, None)).collect();
    run(context, model, planned, options, stream, out).map(drop)
}

/// Labels files and folders, writes a file for each input into `folder`, and returns their paths.
///
/// A file that fails gets no output, and does not stop the others; the error is that of
/// [`tag_files`]. No file is replaced but an unchanged earlier output of the same input.
pub fn tag_into_folder(
    context: &Context,
    paths: &[PathBuf],
    options: &TagOptions,
    stream: StreamOptions,
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    options.check(stream.format)?;
    if paths.iter().any(|path| is_stdin(path)) {
        return Err(Error::StdinIntoFolder);
    }
    if paths.iter().any(|path| same_file::is_same_file(path, folder).unwrap_or(false)) {
        return Err(Error::OutIsInput(folder.to_owned()));
    }
    let files = find_any(context, paths, Some(folder))?;
    let model = stream.load_model()?;
    let found = Vec::from_iter(files.iter().flatten());
    let mut outputs = plan_outputs(folder, &found, stream.format, &Cache::from_env()?)?.into_iter();
    // A file that was named twice has no second output, and is left out.
    let with_output = |file: Result<InputFile, FileError>| match file {
        Ok(_) => Some((file, Some(outputs.next().flatten()?))),
        Err(_) => Some((file, None)),
    };
    let planned = files.into_iter().filter_map(with_output).collect();
    run(context, model, planned, options, stream, io::sink())
}

/// The files that the paths stand for. It fails if none of them can be read.
fn find_any(
    context: &Context,
    paths: &[PathBuf],
    out_folder: Option<&Path>,
) -> Result<Vec<Result<InputFile, FileError>>> {
    let files = find_inputs(paths, out_folder);
    let inputs = files.len();
    if files.iter().all(|file| file.is_err()) {
        let failures = files.into_iter().filter_map(|file| Some(file.err()?.into()));
        return check_failures(failures.collect(), inputs).map(|()| Vec::new());
    }
    // Otherwise a typo in the last file's name would show only after hours of tagging.
    for error in files.iter().filter_map(|file| file.as_ref().err()) {
        context.note(format!("{} cannot be read; tagging the others", error.path.display()));
    }
    Ok(files)
}

/// Tags the files, and returns the paths of the outputs that are their own.
fn run(
    context: &Context,
    mut model: Onnx,
    planned: Vec<PlannedInput>,
    options: &TagOptions,
    stream: StreamOptions,
    out: impl Write,
) -> Result<Vec<PathBuf>> {
    options.notes().for_each(|note| context.note(note));
    let inputs = planned.len();
    let silent = Progress::silent();
    let is_silent = stream.hides_progress || stream.is_interactive;
    let size = |(file, _): &PlannedInput| match file {
        Ok(file) => file.size.map(|size| unpacked_size(&file.path).unwrap_or(size)),
        Err(_) => Some(0),
    };
    let sizes = planned.iter().map(size).collect();
    let mut progress = TagProgress::new(if is_silent { &silent } else { &context.progress }, sizes);
    let report = |event: Event| {
        progress.update(&event);
        if let Event::Ended(outcome) = event {
            notes_on(outcome).into_iter().for_each(|note| context.note(note));
        }
    };
    let opened = planned.into_iter().map(|(file, output)| open(file, output));
    let threads = stream.jobs.unwrap_or_else(|| parallel::cores().get()).clamp(1, MAX_JOBS);
    let outcomes =
        with_tagger(&mut model, threads, (out, stream.format), options, |mut tagger| {
            if inputs > 1 {
                tagger = tagger.in_standard_columns();
            }
            if stream.is_interactive {
                context.note("reading what you type; a full stop or a blank line ends a sentence");
                tagger = tagger.unbatched();
            }
            let outcomes = tagger.tag_each(opened, options.from, report)?;
            tagger.finish()?;
            Ok(outcomes)
        })?;

    let mut written = Vec::new();
    let mut failures = Vec::new();
    for outcome in outcomes {
        match outcome.result {
            Ok(summary) => written.extend(summary.output),
            Err(failure) => failures.push(failure),
        }
    }
    check_failures(failures, inputs)?;
    Ok(written)
}

fn check_failures(mut failures: Vec<TagError>, inputs: usize) -> Result {
    match failures.len() {
        0 => Ok(()),
        _ if inputs == 1 => Err(failures.remove(0).into()),
        _ => Err(Error::FailedInputs { failures, inputs }),
    }
}

impl StreamOptions<'_> {
    fn load_model(&self) -> Result<Onnx> {
        let model = match self.model {
            ModelChoice::BuiltIn => load_model(load_engine()?, None)?,
            ModelChoice::File(path) => load_model(load_engine()?, Some(path))?,
            ModelChoice::Loaded(model) => model.clone(),
        };
        if self.format == TagFormat::Lemmas {
            check_gives_lemmas(&model, "`--format lemmas`")?;
        }
        Ok(model)
    }
}
