//! Writes one file, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use houserule_rules::Diagnostic;
use tempfile::NamedTempFile;

/// Whatever happens, the file is afterwards the old one or the new one. A file that is replaced
/// keeps its permissions, and a link to it stays a link.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let Some((mut draft, target)) = begin(path)? else { return fs::write(path, bytes) };
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Finds out before a long job whether [`write_file`] could write here. It changes nothing.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    begin(path).map(drop).map_err(|error| cannot_write(path, &error))
}

/// A new file beside the one that `path` leads to, and that one's path. `None` for a pipe or a
/// device, which can only be written in place.
fn begin(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Ok(None),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    // tempfile's own files can be read by their owner alone.
    let create = |path: &Path| File::create_new(path);
    let draft = builder.prefix(".houserule.").suffix(".tmp").make_in(parent(&target), create)?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(Some((draft, target)))
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let why = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".into(),
        ErrorKind::PermissionDenied => "you do not have permission".into(),
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only".into(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
            "a file stands where a folder is needed".into()
        }
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot write {}: {why}", path.display()))
}
