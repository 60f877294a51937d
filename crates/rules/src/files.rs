//! The one way in which rules and rosters are read, so that the workbench can run unsaved text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits::MAX_FILE_BYTES;

pub trait Files: Sync {
    /// The file's bytes. One byte past [`MAX_FILE_BYTES`] is enough of a larger file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The same path for every way of naming one file.
    fn identify(&self, path: &Path) -> PathBuf;
}

/// The files on disk.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.metadata()?.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identify(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// Files in memory, as pairs of a path and its text.
impl<const N: usize> Files for [(&str, &str); N] {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn identify(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}
