//! Works out from a catalogue the revisions, roles and `id-prefix` that its config needs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::catalogue::Catalogue;
use crate::config::{CONFIG_FILE, Config, Project};
use crate::diagnostic::Result;
use crate::files::{Tree, paths};
use crate::interop;
use crate::model::{List, natural_order};

/// The values of `id-prefix` that are tried, from the one that gives the shortest ids.
const ID_PREFIXES: [&str; 5] = [
    "{dir}/",
    "{file}/",
    "{dir}/{file}/",
    "{path}/",
    "{path}/{file}/",
];

/// If fewer than one in this many ids are shared between files, those are slips, and the files do
/// not each number their own.
const SLIPS_ONE_IN: usize = 10;

/// Adds to `config` what its catalogue needs, and returns the catalogue as it is then read.
///
/// That takes several rounds. A cell reports only its first unknown name, and a row can collide with
/// another only once it is read without an error.
pub fn complete_config(tree: &Arc<Tree>, config: &mut Config) -> Result<Catalogue> {
    let mut collisions = BTreeSet::new();
    loop {
        let project = Project::with_config(tree.clone(), config.clone(), CONFIG_FILE)?;
        let catalogue = interop::catalogue_reader(&project).read();
        let has_new_revisions = add_names(&mut config.revisions, &catalogue.unknown_revisions);
        let has_new_roles = add_names(&mut config.roles, &catalogue.unknown_roles);
        if has_new_revisions || has_new_roles {
            continue;
        }
        // The collisions that the current prefix avoids are kept, so that the next avoids them too.
        if catalogue.collisions.len() * SLIPS_ONE_IN >= catalogue.requirements.len()
            || config.id_prefix.is_some()
        {
            collisions.extend(catalogue.collisions.iter().cloned());
        }
        let prefix = shortest_prefix(&collisions).map(Into::into);
        if prefix.is_none() || prefix == config.id_prefix {
            return Ok(catalogue);
        }
        config.id_prefix = prefix;
    }
}

/// Adds the `unknown` names to `names` and sorts them. Says whether any was new.
fn add_names(names: &mut List, unknown: &[String]) -> bool {
    // A text with `..` is a range gone wrong, and not a name.
    let unknown = unknown
        .iter()
        .map(String::as_str)
        .filter(|name| !name.contains(".."));
    // Letter case does not tell names apart. A name that is already listed keeps its spelling.
    let mut by_lower_case = BTreeMap::new();
    for name in unknown.chain(names.strs()) {
        by_lower_case.insert(name.to_lowercase(), name.to_owned());
    }
    let mut all: Vec<String> = by_lower_case.into_values().collect();
    all.sort_by(|a, b| natural_order(a, b));
    let has_grown = all.len() > names.len();
    *names = List::from_iter(all);
    has_grown
}

/// The first prefix that tells each pair of files apart. `None` if none is needed, or none would do.
fn shortest_prefix(collisions: &BTreeSet<[Arc<str>; 2]>) -> Option<&'static str> {
    if collisions.is_empty() {
        return None;
    }
    ID_PREFIXES.into_iter().find(|prefix| {
        collisions
            .iter()
            .all(|[a, b]| paths::id_prefix(prefix, a) != paths::id_prefix(prefix, b))
    })
}
