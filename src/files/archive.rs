//! Zip archives, unpacked in memory and only up to a limit.

use std::fmt::Display;
use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;
use zip::result::ZipError;

use super::Source;
use super::xml_tree::{self, Element};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, limits};

pub struct Archive<'a> {
    path: &'a str,
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    allowance: u64,
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
}

impl<'a> Archive<'a> {
    pub fn open(path: &'a str, bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            path,
            zip: ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(path, error))?,
            allowance: limits::UNPACKED_BYTES,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.zip.file_names().flatten().map(String::from).collect()
    }

    /// The bytes of the entry called `name`, if there is one.
    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.zip.index_for_name(name) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        self.unpack(index, &mut bytes)?;
        Ok(Some(bytes))
    }

    /// The entry called `name` as an XML document, if there is one.
    pub fn read_xml(&mut self, name: &str) -> Result<Option<Element>> {
        let Some(bytes) = self.read(name)? else {
            return Ok(None);
        };
        let document =
            Source::decode(self.path, &bytes).and_then(|source| xml_tree::parse(&source));
        document
            .map(Some)
            .map_err(|failure| in_archive(failure, self.path))
    }

    /// Unpacks every entry within the limit, so that a library with none can be given the archive.
    /// `inspect` sees each entry, which saves unpacking it again.
    pub fn check_size(&mut self, mut inspect: impl FnMut(&[u8])) -> Result<()> {
        let mut bytes = Vec::new();
        for index in 0..self.zip.len() {
            bytes.clear();
            self.unpack(index, &mut bytes)?;
            inspect(&bytes);
        }
        Ok(())
    }

    fn unpack(&mut self, index: usize, output: &mut impl Write) -> Result<()> {
        let path = self.path;
        let entry = self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => password_protected(path),
            error => broken(path, error),
        })?;
        if entry.size() > self.allowance {
            return too_large(path).fail();
        }
        // The size that an entry declares may be false.
        let size = io::copy(&mut entry.take(self.allowance + 1), output)
            .map_err(|error| broken(path, error))?;
        let rest = self.allowance.checked_sub(size);
        self.allowance = rest.ok_or_else(|| too_large(path))?;
        Ok(())
    }
}

/// Moves a failure in an entry to the archive at `path`, where a place in the entry means nothing.
pub fn in_archive(failure: Failure, path: &str) -> Failure {
    let causes = failure.0.into_iter();
    Failure(causes.map(|cause| cause.in_file(path)).collect())
}

pub fn password_protected(path: &str) -> Diagnostic {
    let message = format!("`{path}` is protected by a password");
    Diagnostic::error(Code::Unreadable, message, "save it without the password").in_file(path)
}

fn broken(path: &str, cause: impl Display) -> Diagnostic {
    let message = format!("cannot unpack `{path}`: {cause}");
    let help = "save or export it again, and check that git treats it as binary";
    Diagnostic::error(Code::Unreadable, message, help).in_file(path)
}

fn too_large(path: &str) -> Diagnostic {
    limits::exceeded(
        format!("the unpacked size of `{path}`"),
        format!("{} MiB", limits::UNPACKED_BYTES >> 20),
        "split the file, or remove its pictures",
    )
    .in_file(path)
}

/// An archive of these names and texts.
#[cfg(test)]
pub fn pack(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        let options = zip::write::SimpleFileOptions::default();
        writer.start_file(*name, options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_on_all_entries_together() {
        let bytes = pack(&[("a", "12345"), ("b", "67890")]);
        let mut archive = Archive::open("a.zip", &bytes).unwrap();
        archive.allowance = 9;
        assert_eq!(archive.read("a").unwrap().unwrap(), b"12345");
        assert_eq!(archive.read("c").unwrap(), None);
        let failure = archive.read("b").unwrap_err();
        assert_eq!(failure.0[0].code, Code::LimitExceeded);
    }
}
