use std::path::Path;

use serde::{Deserialize, Serialize};

use super::matrix::{self, Matrix};
use super::vocabulary::Vocabulary;
use crate::storage::{FileError, Format, write_atomically};

const FILE: &str = "vectors.safetensors";

/// Trained vectors. With n-grams, they give a vector to any word.
#[derive(Debug)]
pub struct Vectors {
    pub(super) vocabulary: Vocabulary,
    pub(super) input: Matrix,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: Format<1>,
    vocabulary: Vocabulary,
}

impl Vectors {
    /// Reads the vectors in a folder.
    pub fn load(folder: &Path) -> Result<Self, FileError> {
        let (Header { vocabulary, .. }, [input]) = matrix::load(&folder.join(FILE), ["input"])?;
        Ok(Self { vocabulary, input })
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), FileError> {
        let header = Header { format: Format, vocabulary: self.vocabulary.clone() };
        let write = |path: &Path| matrix::write(path, &header, &[("input", &self.input)]);
        write_atomically(&folder.join(FILE), write)
    }

    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.input.width
    }

    /// Whether the word itself was trained, and not only its n-grams.
    pub fn knows(&self, word: &str) -> bool {
        self.vocabulary.index(word).is_some()
    }

    /// The vector of a word. It is zero if neither the word nor any of its n-grams was trained.
    pub fn vector(&self, word: &str) -> Vec<f32> {
        let mut vector = vec![0.0; self.width()];
        self.input.mean_of(&self.vocabulary.rows_of(word), &mut vector);
        vector
    }
}
