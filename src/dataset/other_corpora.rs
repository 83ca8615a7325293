//! Annotated text beside the task's own: users' files, and other corpora, which are brought to the
//! task's conventions as far as rules can.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{DataError, DataSettings, Dataset, ManifestError};
use crate::corpus::{ConlluError, Document, LabelledWord, Sentence, Upos};
use crate::storage::{Digest, FileError, visible_files};
use crate::text::{Enclitic, Kind, ROMAN_NUMERAL, fold, usual_spelling};

/// Data that a recipe names and that cannot be had.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TrainingSetError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error("it names the source {0:?}, which the manifest lacks or gives no `checksums`")]
    NoSource(String),
    #[error("{}: no file there ends in .conllu or .conllup; correct `data.extra`", .0.display())]
    NoExtraData(PathBuf),
    #[error("it withholds {0:?}, and no usable file has that in its name")]
    NothingWithheld(String),
    #[error("it is left with no {0} sentences; change `data.share` or `data.validation`")]
    NoSentences(&'static str),
    #[error(
        "it is left with no training sentences, since {0} holds test text; `evalatin leaks` shows which, to be taken out of that file"
    )]
    AllOverlaps(String),
}

impl Dataset {
    /// The digests of some of the manifest's sources.
    pub fn source_digests<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<BTreeMap<String, Digest>, TrainingSetError> {
        let digest = |name: &String| {
            let is_known = self.manifest.sources.contains_key(name);
            let list = is_known.then(|| self.manifest.checksums(name)).transpose()?.flatten();
            let list = list.ok_or_else(|| TrainingSetError::NoSource(name.clone()))?;
            Ok((name.clone(), list.digest()))
        };
        names.into_iter().map(digest).collect()
    }
}

/// An annotated file beside the task's own.
pub(crate) struct AnnotatedFile {
    pub(crate) name: String,
    /// As [`TrainingData::by_corpus`](crate::corpus::TrainingData::by_corpus) counts.
    pub(super) corpus: usize,
    pub(crate) sentences: Vec<Sentence>,
}

/// The files of `data.extra`, with paths from `folder`, and then those of each of `data.corpora`.
pub(crate) fn other_files(
    settings: &DataSettings,
    folder: &Path,
    dataset: &Dataset,
) -> Result<Vec<AnnotatedFile>, TrainingSetError> {
    let mut files = Vec::new();
    for path in &settings.extra {
        for path in conllu_files(&folder.join(path))? {
            let sentences = Document::open(&path)?.0.labelled(&dataset.manifest.tasks)?;
            files.push(AnnotatedFile { name: file_name(&path), corpus: 0, sentences });
        }
    }
    for (corpus, source) in (1..).zip(&settings.corpora) {
        let source = dataset.source(source)?;
        for file in source.files() {
            // A published corpus cannot be corrected, so a faulty line costs only its sentence.
            let mut salvage =
                Document::salvage_from(&source.path(file).to_string_lossy(), &*source.read(file)?);
            let sentences = converted(&salvage.document);
            if let Some(fault) = salvage.faults.pop().filter(|_| sentences.is_empty()) {
                return Err(fault.into());
            }
            files.push(AnnotatedFile { name: file_name(file.as_ref()), corpus, sentences });
        }
    }
    Ok(files)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file itself, or those in and below a folder that are named as CoNLL-U.
fn conllu_files(path: &Path) -> Result<Vec<PathBuf>, TrainingSetError> {
    let is_conllu = |file: &Path| {
        let name = file_name(file).to_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        name.ends_with(".conllu") || name.ends_with(".conllup")
    };
    let mut files = visible_files(path)?;
    files.retain(|file| file == path || is_conllu(file));
    if files.is_empty() { Err(TrainingSetError::NoExtraData(path.to_owned())) } else { Ok(files) }
}

/// The sentences without punctuation, and with enclitics on their hosts. A sentence in which a
/// word lacks a label is left out.
fn converted(document: &Document) -> Vec<Sentence> {
    let convert = |words| {
        let mut sentence = Sentence::new();
        for token in document.tokens(words) {
            let first = document.word(token.words.start);
            let upos = Upos::from_name(first.upos())?;
            let conjunction = |word: &str| {
                Enclitic::of(word).filter(|enclitic| enclitic.upos() == Some(Upos::Cconj))
            };
            match (sentence.last_mut(), conjunction(token.form)) {
                _ if upos == Upos::Punct => {}
                (Some(host), Some(enclitic))
                    if upos == Upos::Cconj && conjunction(first.lemma()).is_some() =>
                {
                    host.form.push_str(enclitic.spelling());
                }
                _ => sentence.push(LabelledWord::new(
                    token.form,
                    lemma(token.form, first.lemma(), upos)?,
                    upos,
                )),
            }
        }
        Some(sentence).filter(|sentence| !sentence.is_empty())
    };
    document.sentences().filter_map(convert).collect()
}

fn lemma(form: &str, lemma: &str, upos: Upos) -> Option<String> {
    if let Some((placeholder, _)) = Kind::of(form).labels(form) {
        return Some(placeholder.to_owned());
    }
    // The first is the placeholder of the Index Thomisticus.
    if lemma == "num._rom." || lemma == ROMAN_NUMERAL {
        return Some(ROMAN_NUMERAL.to_owned());
    }
    // Homograph numbers, hyphens and the like go.
    let mut letters = fold(lemma);
    letters.retain(char::is_alphabetic);
    (!letters.is_empty()).then(|| usual_spelling(&letters, upos))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_treebank_takes_the_tasks_conventions() {
        let lines = "1-2 virumque _ _|1 virum vir1 NOUN|2 que que CCONJ|3 , , PUNCT|4 Jovem juppiter PROPN|\
                     5 -ve ve CCONJ|6 iv num._rom. NUM||1 linces _ X|";
        let conllu = lines.replace(' ', "\t").replace('|', "\n");
        let sentences = converted(&Document::read("treebank", conllu.as_bytes()).unwrap().0);
        let [sentence] = &sentences[..] else { panic!("the second lacks a lemma") };
        let pairs: Vec<_> = sentence.iter().map(|word| (&*word.form, word.lemma())).collect();
        assert_eq!(pairs, [("virumque", "uir"), ("Jovemue", "Iuppiter"), ("iv", ROMAN_NUMERAL)]);
    }
}
