//! Recognises the text of a specification: a folder for each revision, or RFCs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::config::CONFIG_FILE;
use crate::diagnostic::Span;
use crate::files::{Tree, git, paths};
use crate::model::{Axes, List, natural_order};
use crate::spec;
use crate::spec::sentences::{is_normative, split};
use crate::spec::subject::addressees;

/// Markdown below a folder that is named like a revision: `docs/2025-06-18/basic/index.mdx`.
static IN_REVISION_FOLDER: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ (?<parent> .*?/ )??
    (?<revision> \d{4}-\d\d (?:-\d\d)?      # 2025-06 or 2025-06-18
               | v\d+ (?:\.\d+)*            # v2 or v2.1
               | \d+ (?:\.\d+)+ )           # 2.1
    / .* \. (?<extension> mdx? ) $"
);

/// Ignored folders that hold dependencies or the output of a build.
const BUILT_FOLDERS: [&str; 7] = [
    "node_modules",
    "vendor",
    "venv",
    "target",
    "build",
    "dist",
    "out",
];

/// The roles that are proposed, if the specification addresses both.
const USUAL_ROLES: [&str; 2] = ["server", "client"];

pub struct Specification {
    /// The value for `paths` under `[[spec]]`.
    pub glob: String,
    pub revisions: List,
    pub roles: List,
    /// A changelog quotes rules without making them, so it is to be excluded.
    pub has_changelog: bool,
}

/// The files that one glob would match.
#[derive(Default)]
struct Candidate<'a> {
    revisions: BTreeSet<&'a str>,
    normative_sentences: Vec<String>,
}

impl Specification {
    /// Of all that could be a specification, the one with the most normative sentences.
    pub fn find(tree: &Tree) -> Option<Self> {
        let ignored = ignored_files(tree);
        let (glob, candidate) = candidates(tree, &ignored)
            .into_iter()
            .filter(|(_, candidate)| !candidate.normative_sentences.is_empty())
            .max_by_key(|(_, candidate)| candidate.normative_sentences.len())?;
        let mut revisions = Vec::from_iter(candidate.revisions);
        revisions.sort_by(|a, b| natural_order(a, b));
        Some(Self {
            glob,
            revisions: List::from_iter(revisions),
            roles: addressed_roles(&candidate.normative_sentences).unwrap_or_default(),
            has_changelog: (tree.files().iter().chain(&ignored)).any(|path| is_changelog(path)),
        })
    }
}

/// The files of the folders that git ignores, where a specification may be checked out.
fn ignored_files(tree: &Tree) -> Vec<Arc<str>> {
    let options = ["--others", "--ignored", "--exclude-standard", "--directory"];
    let listing = git::list_files(tree.root(), "", &options).unwrap_or_default();
    let mut files = Vec::new();
    for entry in git::records(&listing).map(String::from_utf8_lossy) {
        let Some(folder) = entry.strip_suffix('/') else {
            continue;
        };
        let name = paths::file_name(folder);
        if !name.starts_with(['.', '_']) && !BUILT_FOLDERS.contains(&name) {
            let glob = format!("{}/**", globset::escape(folder));
            files.extend(tree.unlisted_files(folder, &glob).unwrap_or_default());
        }
    }
    files.retain(|path| !path.contains("node_modules/"));
    files
}

/// By glob.
fn candidates<'a>(tree: &'a Tree, ignored: &'a [Arc<str>]) -> BTreeMap<String, Candidate<'a>> {
    let mut candidates = BTreeMap::<String, Candidate>::new();
    for path in tree.files().iter().chain(ignored) {
        let Some((glob, revision)) = glob_and_revision(path) else {
            continue;
        };
        let candidate = candidates.entry(glob).or_default();
        candidate.revisions.extend(revision);
        candidate
            .normative_sentences
            .extend(normative_sentences(tree, path));
    }
    candidates
}

/// If `path` could be part of a specification: the glob for all of that, and the file's revision.
fn glob_and_revision(path: &str) -> Option<(String, Option<&str>)> {
    if let Some(captures) = IN_REVISION_FOLDER.captures(path) {
        let part = |name: &str| captures.name(name).map(|part| part.as_str());
        let parent = part("parent").unwrap_or_default();
        let glob = format!("{parent}{{rev}}/**/*.{}", part("extension")?);
        return Some((glob, part("revision")));
    }
    if paths::extension(path) != "txt" {
        return None;
    }
    let pattern = match paths::stem(path) {
        stem if stem.starts_with("rfc") => "rfc*.txt",
        stem if stem.starts_with("draft-") => "draft-*.txt",
        _ => return None,
    };
    Some((paths::join(paths::folder(path), pattern), None))
}

fn normative_sentences(tree: &Tree, path: &str) -> Vec<String> {
    let Ok(source) = tree.read_lossy(path) else {
        return Vec::new();
    };
    spec::passages(&source)
        .iter()
        .flat_map(|passage| split(&passage.text))
        .filter(|sentence| is_normative(sentence))
        .map(str::to_owned)
        .collect()
}

/// The usual roles, if each is the subject of some sentence.
fn addressed_roles(sentences: &[String]) -> Option<List> {
    let roles = List::from_iter(USUAL_ROLES);
    let config_span = Span::whole_file(CONFIG_FILE);
    let axes = Axes::from_config(&List::default(), &roles, &BTreeMap::new(), &config_span).ok()?;
    let addressed: BTreeSet<&str> = sentences
        .iter()
        .filter_map(|sentence| addressees(sentence, &axes.roles))
        .flatten()
        .collect();
    (addressed.len() == roles.len()).then_some(roles)
}

fn is_changelog(path: &str) -> bool {
    paths::stem(path) == "changelog" && IN_REVISION_FOLDER.is_match(path)
}

#[cfg(test)]
mod tests {
    use super::glob_and_revision;

    #[test]
    fn a_path_gives_the_glob_of_its_specification() {
        for (path, glob, revision) in [
            (
                "docs/2025-06-18/v2/a.mdx",
                "docs/{rev}/**/*.mdx",
                Some("2025-06-18"),
            ),
            ("v1.2/a.md", "{rev}/**/*.md", Some("v1.2")),
            ("ietf/rfc9000.txt", "ietf/rfc*.txt", None),
        ] {
            assert_eq!(glob_and_revision(path), Some((glob.into(), revision)));
        }
        assert_eq!(glob_and_revision("docs/2025/a.md"), None);
    }
}
