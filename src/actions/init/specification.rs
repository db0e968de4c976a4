//! Recognises the text of a specification.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{toml_list, toml_string};
use crate::files::{Tree, paths};
use crate::model::{Axes, natural_order};
use crate::spec;
use crate::spec::sentences::{is_normative, split};
use crate::spec::subject::addressees;

pub struct Specification {
    pub paths: String,
    pub revisions: Vec<String>,
    pub roles: Vec<&'static str>,
    has_changelog: bool,
}

/// A folder of revisions that has normative sentences, or else the text of an RFC.
pub fn specification(tree: &Tree) -> Option<Specification> {
    static REVISION: LazyLock<Regex> =
        lazy_regex!(r"^(.*?/)??(\d{4}-\d\d(?:-\d\d)?|v\d+(?:\.\d+)*|\d+(?:\.\d+)+)/.*\.(mdx?)$");
    let sentences_of = |path: &str| -> Vec<String> {
        let passages = tree
            .read_lossy(path)
            .map(|source| spec::passages(&source))
            .unwrap_or_default();
        passages
            .iter()
            .flat_map(|passage| split(&passage.text))
            .filter(|text| is_normative(text))
            .map(str::to_owned)
            .collect()
    };
    let mut folders = BTreeMap::<String, (BTreeSet<&str>, Vec<String>)>::new();
    for path in tree.files() {
        let is_rfc = paths::extension(path) == "txt"
            && ["rfc", "draft-"]
                .iter()
                .any(|opening| paths::stem(path).starts_with(opening));
        let (glob, revision) = match REVISION.captures(path) {
            Some(found) => (
                format!(
                    "{}{{rev}}/**/*.{}",
                    found.get(1).map_or("", |it| it.as_str()),
                    &found[3]
                ),
                found.get(2).map(|it| it.as_str()),
            ),
            None if is_rfc => (
                paths::join(
                    paths::folder(path),
                    &format!("{}*.txt", &paths::stem(path)[..3]),
                ),
                None,
            ),
            None => continue,
        };
        let (revisions, sentences) = folders.entry(glob).or_default();
        revisions.extend(revision);
        sentences.extend(sentences_of(path));
    }
    let (paths, (revisions, sentences)) = folders
        .into_iter()
        .filter(|(_, (_, sentences))| !sentences.is_empty())
        .max_by_key(|(_, (_, it))| it.len())?;
    let mut revisions: Vec<String> = revisions.into_iter().map(str::to_owned).collect();
    revisions.sort_by(|a, b| natural_order(a, b));

    let pair = ["server", "client"];
    let axes = Axes::new(
        Vec::new(),
        pair.map(str::to_owned).to_vec(),
        BTreeMap::new(),
    )
    .ok()?;
    let addressed: BTreeSet<&str> = sentences
        .iter()
        .filter_map(|text| addressees(text, &axes.roles))
        .flatten()
        .collect();
    let has_changelog = tree
        .files()
        .iter()
        .any(|path| paths::stem(path) == "changelog" && REVISION.is_match(path));
    Some(Specification {
        paths,
        revisions,
        roles: if addressed.len() == pair.len() {
            pair.to_vec()
        } else {
            Vec::new()
        },
        has_changelog,
    })
}

impl Specification {
    pub fn table(&self) -> String {
        let exclude = if self.has_changelog {
            format!("exclude = {}\n", toml_list(["**/changelog.*"].into_iter()))
        } else {
            String::new()
        };
        let url = "# url = \"https://example.com/{rev}/{page}#{anchor}\" # rows link to the files until this is set";
        format!(
            "\n[[spec]]\npaths = {}\n{exclude}{url}\n",
            toml_string(&self.paths)
        )
    }
}
