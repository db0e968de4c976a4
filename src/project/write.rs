use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Written {
    Created,
    Updated,
    Unchanged,
}

/// Replaces `file` in one step, so that a kill or a full disk leaves the old text or the new one.
/// A file that has CRLF line endings keeps them.
pub fn write_text(file: &Path, text: &str) -> Result<Written> {
    replace(file, text).map_err(|error| {
        let mend = "check the folder's permissions and the free space; the old file is untouched";
        Diagnostic::error(Code::Unwritable, format!("cannot write `{}`: {error}", file.display()), mend).into()
    })
}

fn replace(file: &Path, text: &str) -> io::Result<Written> {
    let old = match file.metadata() {
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(metadata) => Some((fs::read(file)?, metadata.permissions())),
        Err(_) => None,
    };
    let first_line = old.as_ref().and_then(|(bytes, _)| bytes.split(|&byte| byte == b'\n').next());
    let with_crlf =
        first_line.is_some_and(|line| line.ends_with(b"\r")).then(|| text.replace("\r\n", "\n").replace('\n', "\r\n"));
    let text = with_crlf.as_deref().unwrap_or(text);
    if old.as_ref().is_some_and(|(bytes, _)| bytes == text.as_bytes()) {
        return Ok(Written::Unchanged);
    }
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().prefix(".reqmatrix-").make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    if let Some((_, permissions)) = &old {
        draft.as_file().set_permissions(permissions.clone())?;
    }
    draft.persist(file)?;
    Ok(if old.is_some() { Written::Updated } else { Written::Created })
}
