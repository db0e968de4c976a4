//! Recognises the text of a specification: a folder for each revision, RFCs, or pages that are named as one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::documents::Documents;
use super::subjects::Roles;
use crate::files::{Globs, Tree, git, paths};
use crate::model::{List, fill, natural_order};
use crate::spec::sentences::{is_normative, split};
use crate::spec::{self, Format};

/// A page below a folder that is named like a revision: `docs/2025-06-18/basic/index.mdx`.
static IN_REVISION_FOLDER: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ (?<parent> .*?/ )??
    (?<revision> \d{4}-\d\d (?:-\d\d)?      # 2025-06 or 2025-06-18
               | v\d+ (?:\.\d+)*            # v2 or v2.1
               | \d+ (?:\.\d+)+ )           # 2.1
    / .* \. (?<extension> mdx? | rst | adoc ) $"
);

/// The name of a folder or a page that says what it is: `spec`, `lamp-protocol`, `SPECIFICATION`.
static NAMED_AS_ONE: LazyLock<Regex> =
    lazy_regex!(r"(?i)(?:^|[-_.])(?:specs?|specifications?|protocol|standard)$|^draft-|^rfc-?\d");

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

pub struct Specification {
    /// The value for `paths` under `[[spec]]`.
    pub glob: String,
    pub revisions: List,
    pub roles: Roles,
    /// It has revisions or is an RFC, and is not known by its name alone.
    pub is_plain: bool,
    pub sentence_count: usize,
    /// A changelog quotes rules without making them, so it is to be excluded. This is its stem.
    pub changelog: Option<String>,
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
            .max_by_key(|(_, it)| (!it.revisions.is_empty(), it.normative_sentences.len()))?;
        let matched = Globs::new([&*fill(&glob, &[("rev", "*")])]).ok()?;
        let mut files = tree.files().iter().chain(&ignored);
        let changelog = files.find(|path| is_changelog(path) && matched.is_match(path));
        let mut revisions = Vec::from_iter(candidate.revisions);
        revisions.sort_by(|a, b| natural_order(a, b));
        Some(Self {
            is_plain: !revisions.is_empty() || glob.ends_with(".txt"),
            glob,
            revisions: List::from_iter(revisions),
            roles: Roles::of(&candidate.normative_sentences),
            sentence_count: candidate.normative_sentences.len(),
            changelog: changelog.map(|path| paths::stem(path).to_owned()),
        })
    }

    /// Pages that have requirements with ids are read as they are, whatever their folder is called.
    pub fn outweighs(&self, documents: &Documents) -> bool {
        const MANY_TIMES: usize = 10;
        let is_far_larger = self.sentence_count > MANY_TIMES * documents.requirement_count;
        is_far_larger || self.is_plain && documents.are_guessed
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
        return Some((glob_by_name(path)?, None));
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
    spec::passages(tree, &source)
        .iter()
        .flat_map(|passage| split(&passage.text))
        .filter(|sentence| is_normative(sentence))
        .map(str::to_owned)
        .collect()
}

/// All the pages of the outermost folder that is named as a specification, or else one such page.
fn glob_by_name(path: &str) -> Option<String> {
    Format::of(path).filter(|format| *format != Format::PlainText)?;
    let is_named = |folder: &&str| NAMED_AS_ONE.is_match(paths::file_name(folder));
    let outermost = paths::ancestors(path)
        .filter(is_named)
        .min_by_key(|it| it.len());
    match outermost {
        Some(folder) => Some(format!(
            "{}/**/*.{}",
            globset::escape(folder),
            paths::extension(path)
        )),
        None => NAMED_AS_ONE
            .is_match(paths::stem(path))
            .then(|| globset::escape(path)),
    }
}

fn is_changelog(path: &str) -> bool {
    paths::stem(path).eq_ignore_ascii_case("changelog")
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
            ("lamp-spec/a/protocol/b.rst", "lamp-spec/**/*.rst", None),
            ("docs/SPEC.md", "docs/SPEC.md", None),
            ("ietf/rfc9000.txt", "ietf/rfc*.txt", None),
        ] {
            assert_eq!(glob_and_revision(path), Some((glob.into(), revision)));
        }
        assert_eq!(glob_and_revision("docs/2025/a.md"), None);
    }
}
