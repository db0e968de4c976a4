//! What a repository already has, as the config that would read it.

mod specification;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use rayon::prelude::*;

use crate::catalogue::Catalogue;
use crate::config::{CONFIG_FILE, Config, DEFAULT_CATALOGUE, Duvet, Project};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, count};
use crate::files::{Tree, git, paths};
use crate::interop;
use crate::model::{List, natural_order};

/// Where teams keep requirements, by convention. The first group that has any is taken.
const CONVENTIONS: &[&[&str]] = &[
    &[DEFAULT_CATALOGUE],
    &[
        "specs/*/spec.md",
        ".kiro/specs/*/requirements.md",
        "openspec/specs/**/spec.md",
    ],
];
/// Words in the path of any other document that is worth reading.
const TELLING_WORDS: [&str; 4] = ["requirement", "catalog", "srs", "reqs"];

pub struct Proposal {
    pub config: String,
    /// What was found, in words. Empty if nothing was.
    pub found: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub next: String,
}

pub fn propose(tree: &Arc<Tree>) -> Result<Proposal> {
    let (mut config, mut warnings, mut found) = (Config::default(), Vec::new(), Vec::new());
    let duvet = interop::duvet::discover(tree);
    let tracey = interop::tracey::discover(tree);
    let globs = match &tracey {
        Some(tracey) => tracey.specifications.clone(),
        None if duvet.is_some() => Vec::new(),
        None => find_catalogue(tree, &mut warnings)?,
    };
    config.catalogue = Some(globs.iter().collect());
    let spec = specification::specification(tree).filter(|_| duvet.is_none() && globs.is_empty());
    if let Some(spec) = &spec {
        (config.revisions, config.roles) = (
            spec.revisions.iter().collect(),
            spec.roles.iter().copied().collect(),
        );
        found.push(format!("a specification in {}", spec.paths));
    }
    let catalogue = settle(tree, &mut config)?;
    found.extend((!globs.is_empty()).then(|| {
        format!(
            "{} in {}",
            count(catalogue.requirements.len(), "requirement"),
            globs.join(", ")
        )
    }));
    found.extend(duvet.as_ref().map(|_| "a duvet project".to_owned()));
    warnings.extend(
        catalogue
            .diagnostics
            .iter()
            .filter(|it| it.is_error())
            .map(|it| it.clone().with_severity(Severity::Warning)),
    );

    let mut text = String::from(
        "# The settings of reqmatrix. Every key is optional, and paths are relative to this file.\n",
    );
    let mut list = |key: &str, values: &List, remark: &str| {
        if !values.is_empty() {
            let _ = writeln!(text, "{key} = {}{remark}", toml_list(values.strs()));
        }
    };
    list(
        "revisions",
        &config.revisions,
        " # oldest first; check that none is left out",
    );
    list(
        "roles",
        &config.roles,
        " # move any that the project does not play to [role-groups]",
    );
    list(
        "catalogue",
        &globs
            .iter()
            .filter(|glob| *glob != DEFAULT_CATALOGUE)
            .collect(),
        "",
    );
    list(
        "exclude",
        &tracey.iter().flat_map(|tracey| &tracey.excluded).collect(),
        "",
    );
    if let Some(prefix) = &config.id_prefix {
        let _ = writeln!(
            text,
            "id-prefix = \"{prefix}\" # the same ids are used in several places"
        );
    }
    if let Some(home) = git::web_address(tree.root()) {
        let _ = writeln!(
            text,
            "issue-url = {}",
            toml_string(&format!("{home}/issues/{{number}}"))
        );
        let _ = writeln!(
            text,
            "source-url = {}",
            toml_string(&format!("{home}/blob/HEAD/{{path}}#L{{line}}"))
        );
    }
    text += "\n# Remove this when you want `check` to fail on requirements that have no test.\nrequire = false\n";
    let prefixes: BTreeSet<&str> = catalogue
        .marker_prefixes
        .iter()
        .map(String::as_str)
        .collect();
    text.extend((!prefixes.is_empty()).then(|| {
        format!(
            "\n[tracey]\nprefix = {}\n",
            toml_list(prefixes.iter().copied())
        )
    }));
    let sources = tracey
        .iter()
        .map(|tracey| &tracey.sources)
        .filter(|sources| !prefixes.is_empty() && !sources.is_empty());
    text.extend(sources.map(|sources| {
        format!(
            "sources = {}\n",
            toml_list(sources.iter().map(String::as_str))
        )
    }));
    text.extend(duvet.as_ref().map(duvet_table));
    text.extend(spec.as_ref().map(|spec| spec.table()));

    let next = match catalogue.requirements.first() {
        _ if spec.is_some() => "run `reqmatrix extract` to write the catalogue".into(),
        _ if duvet.is_some() || !prefixes.is_empty() => "run `reqmatrix generate`".into(),
        Some(_) => "run `reqmatrix generate`; `reqmatrix list --suggest` then finds tests to annotate".into(),
        None if warnings.is_empty() => {
            "put `req:covers example-greets` in a comment above a test, then run `reqmatrix generate`".into()
        }
        None => "set `catalogue` and [columns] in reqmatrix.toml as above, then run `reqmatrix generate`".into(),
    };
    Ok(Proposal {
        config: text,
        found,
        warnings,
        next,
    })
}

/// The globs, or the paths, of the documents that define requirements.
fn find_catalogue(tree: &Arc<Tree>, warnings: &mut Vec<Diagnostic>) -> Result<Vec<String>> {
    let project = Project::with_config(tree.clone(), Config::default(), CONFIG_FILE)?;
    let reader = interop::catalogue_reader(&project);
    let defines = |path: &Arc<str>| !reader.read_file(path).is_empty();
    for group in CONVENTIONS {
        let holds_any = |glob: &&&str| {
            tree.matching(glob)
                .is_ok_and(|files| files.iter().any(defines))
        };
        let globs: Vec<String> = group
            .iter()
            .filter(holds_any)
            .map(|&glob| glob.to_owned())
            .collect();
        if !globs.is_empty() {
            return Ok(globs);
        }
    }
    let is_candidate = |path: &&Arc<str>| {
        let lower = path.to_lowercase();
        let is_aside = lower
            .split('/')
            .any(|part| ["templates", "fixtures", "testdata", "archive", "vendor"].contains(&part));
        reader.is_readable(path)
            && !is_aside
            && TELLING_WORDS.iter().any(|word| lower.contains(word))
    };
    let candidates: Vec<&Arc<str>> = tree.files().iter().filter(is_candidate).collect();
    let documents: Vec<String> = candidates
        .par_iter()
        .filter(|path| defines(path))
        .map(|path| globset::escape(path))
        .collect();
    if documents.is_empty() {
        warnings.extend(
            candidates
                .iter()
                .flat_map(|path| reader.read_file(path).diagnostics)
                .filter(|it| !it.is_error()),
        );
    }
    Ok(documents)
}

/// Reads the catalogue, teaching `config` the revisions and roles that it uses and any prefix that it needs.
fn settle(tree: &Arc<Tree>, config: &mut Config) -> Result<Catalogue> {
    let mut collisions = BTreeSet::new();
    loop {
        let catalogue = interop::catalogue_reader(&Project::with_config(
            tree.clone(),
            config.clone(),
            CONFIG_FILE,
        )?)
        .read();
        let learnt_revs = learn(&mut config.revisions, Code::UnknownRevision, &catalogue);
        let learnt_roles = learn(&mut config.roles, Code::UnknownRole, &catalogue);
        if learnt_revs || learnt_roles {
            continue;
        }
        collisions.extend(catalogue.collisions.iter().cloned());
        match needed_prefix(&collisions) {
            Some(prefix) if config.id_prefix != Some(prefix.into()) => {
                config.id_prefix = Some(prefix.into())
            }
            _ => return Ok(catalogue),
        }
    }
}

fn learn(names: &mut List, code: Code, catalogue: &Catalogue) -> bool {
    let unknown = catalogue
        .diagnostics
        .iter()
        .filter(|it| it.code == code)
        .filter_map(|it| it.focus.as_deref());
    let all = unknown
        .filter(|name| !name.contains(".."))
        .chain(names.strs());
    let mut all: Vec<String> = all
        .map(|name| (name.to_lowercase(), name.to_owned()))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect();
    all.sort_by(|a, b| natural_order(a, b));
    let grew = all.len() > names.len();
    *names = all.into_iter().collect();
    grew
}

/// The shortest that tells each pair of files apart.
fn needed_prefix(collisions: &BTreeSet<[Arc<str>; 2]>) -> Option<&'static str> {
    let parts = |prefix: &&str| {
        collisions
            .iter()
            .all(|[a, b]| paths::id_prefix(prefix, a) != paths::id_prefix(prefix, b))
    };
    [
        "{dir}/",
        "{file}/",
        "{dir}/{file}/",
        "{path}/",
        "{path}/{file}/",
    ]
    .into_iter()
    .filter(|_| !collisions.is_empty())
    .find(parts)
}

/// A JSON string is also a TOML one.
pub fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn toml_list<'a>(values: impl Iterator<Item = &'a str>) -> String {
    format!(
        "[{}]",
        values.map(toml_string).collect::<Vec<_>>().join(", ")
    )
}

fn duvet_table(duvet: &Duvet) -> String {
    match &duvet.specifications {
        None => "\n[duvet] # reads .duvet/config.toml\n".into(),
        Some(folder) => format!(
            "\n[duvet]\nrequirements = {}\nspecifications = {}\n",
            toml_string(&duvet.requirements.joined()),
            toml_string(folder)
        ),
    }
}
