//! What a `go.mod` says, and which folders `go test ./...` goes into.

use std::sync::Arc;

use crate::files::paths;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const HIDDEN_FOLDER: Refusal = Refusal {
    why: "`go test ./...` leaves out `testdata`, vendored packages, and folders that start with `_` or `.`",
    help: "move the package, or name it in the `paths` of a [[runner]] that runs it",
};

const IGNORED_FOLDER: Refusal = Refusal {
    why: "an `ignore` in `go.mod` keeps `go test ./...` out of its folder",
    help: "remove that `ignore`, or name the file in the `paths` of a [[runner]] that runs it",
};

const OUTSIDE_MODULE: Refusal = Refusal {
    why: "its folder lies outside the project's module",
    help: "give the folder a `go.mod`, or move the package into the module",
};

#[derive(Default)]
pub struct Module {
    /// The folder of its `go.mod`.
    pub folder: String,
    /// What the import paths of its packages start with.
    pub path: Option<String>,
    /// The 22 of `go 1.22`.
    pub minor_version: u32,
    ignored: Vec<String>,
}

impl Module {
    /// The module that holds the packages in `folder`. With no `go.mod` above, it has no `path`.
    pub fn around(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let inside = paths::below(folder, "go.mod");
            let nearest = files.folders_with(&inside, &["go.mod"]).next();
            let read = |folder: String| {
                let source = files.source(&paths::join(&folder, "go.mod"))?;
                Some(Self::parse(folder, &source.text))
            };
            nearest.and_then(read).unwrap_or_default()
        })
    }

    fn parse(folder: String, text: &str) -> Self {
        let mut module = Self {
            folder,
            ..Self::default()
        };
        let mut block = None;
        for line in text.lines() {
            let code = line.split("//").next().unwrap_or_default();
            let words = code
                .split_whitespace()
                .map(|word| word.trim_matches(['"', '`']));
            match block.into_iter().chain(words).collect::<Vec<_>>()[..] {
                [verb, "("] => block = Some(verb),
                [_, ")"] => block = None,
                ["module", path] => module.path = Some(path.to_owned()),
                ["go", version] => module.minor_version = minor_version(version).unwrap_or(0),
                ["ignore", path] => module.ignored.push(path.to_owned()),
                _ => {}
            }
        }
        module
    }

    /// Whether `go test ./...`, from the module's folder, gets to the package in `folder`.
    pub fn kind_of_folder(&self, folder: &str) -> ItemKind {
        if self.path.is_some() && self.folder.is_empty() && paths::is_within(folder, "..") {
            return ItemKind::Refused(&OUTSIDE_MODULE);
        }
        let inside = folder
            .strip_prefix(&self.folder)
            .unwrap_or(folder)
            .trim_start_matches('/');
        // A module of its own does not make a fixture or a vendored copy the project's.
        let is_foreign = folder.split('/').any(|name| name == "testdata")
            || folder.rsplit('/').skip(1).any(|name| name == "vendor");
        let is_hidden = inside
            .split('/')
            .any(|name| name != ".." && name.starts_with(['_', '.']));
        let is_ignored = self.ignored.iter().any(|ignored| {
            let ignored = ignored.trim_end_matches('/');
            match ignored.strip_prefix("./") {
                // From a `go.mod` above the project, the way to the folder is not known.
                Some(from_top) => {
                    !self.folder.starts_with("..") && paths::is_within(inside, from_top)
                }
                None => format!("/{inside}/").contains(&format!("/{ignored}/")),
            }
        });
        ItemKind::refused_if(is_foreign || is_hidden, &HIDDEN_FOLDER)
            .or(ItemKind::refused_if(is_ignored, &IGNORED_FOLDER))
    }
}

/// The 22 of `1.22` or `1.22.3`.
pub fn minor_version(version: &str) -> Option<u32> {
    version.strip_prefix("1.")?.split('.').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_module_path_may_be_quoted_or_in_a_block_or_have_a_comment() {
        let path = |text| Module::parse(String::new(), text).path;
        for text in [
            "// a\nmodule a.io/b // c\n",
            "module \"a.io/b\"",
            "module (\n\ta.io/b\n)",
        ] {
            assert_eq!(path(text).as_deref(), Some("a.io/b"));
        }
        assert_eq!(path("go 1.22\nrequire (\n\tmodule v1\n)"), None);
    }
}
