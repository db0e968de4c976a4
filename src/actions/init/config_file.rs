//! Writes the proposed config as TOML, with comments on what the user should check.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::Survey;
use super::specification::Specification;
use super::subjects::Group;
use crate::config::{DEFAULT_CATALOGUE, Duvet};
use crate::diagnostic::count;

const HEADER: &str =
    "# The settings of reqmatrix. Every key is optional, and paths are relative to this file.\n";
const ABOVE_REQUIRE: &str =
    "\n# Remove this when you want `check` to fail on requirements that have no test.\n";
const ABOVE_ROLE_GROUPS: &str = "\n# The other subjects of the specification. Give each the roles that it is, or [] if the project does not play it.\n";
const SPEC_URL_EXAMPLE: &str = "# url = \"https://example.com/{rev}/{page}#{anchor}\" \
                                # rows link to the files until this is set\n";

pub fn text(survey: &Survey) -> String {
    let mut document = DocumentMut::new();
    add_axes(&mut document, survey);
    add_catalogue(&mut document, survey);
    if let Some(home) = &survey.web_address {
        document["issue-url"] = value(format!("{home}/issues/{{number}}"));
        document["source-url"] = value(format!("{home}/blob/HEAD/{{path}}#L{{line}}"));
    }
    document["require"] = value(false);
    if let Some(mut key) = document.key_mut("require") {
        key.leaf_decor_mut().set_prefix(ABOVE_REQUIRE);
    }
    if let Some(table) = survey.macros.table() {
        document["test-macros"] = table.into();
    }
    if !survey.catalogue.marker_prefixes.is_empty() {
        document["tracey"] = tracey_table(survey).into();
    }
    if survey.has_openfasttrace() {
        let mut table = Table::new();
        table
            .decor_mut()
            .set_suffix(" # reads tags such as `[utest->dsn~name~1]`");
        document["openfasttrace"] = table.into();
    }
    if let Some(duvet) = &survey.duvet {
        document["duvet"] = duvet_table(duvet).into();
    }
    if let Some(specification) = &survey.specification {
        if !specification.roles.groups.is_empty() {
            document["role-groups"] = role_groups(&specification.roles.groups).into();
        }
        document["spec"] = ArrayOfTables::from_iter([spec_table(specification)]).into();
        document.set_trailing(SPEC_URL_EXAMPLE);
    }
    format!("{HEADER}{document}{}", survey.conventions.toml())
}

fn add_axes(root: &mut Table, survey: &Survey) {
    let (revisions, roles) = (&survey.config.revisions, &survey.config.roles);
    if !revisions.is_empty() {
        let comment = "oldest first; check that none is left out";
        root["revisions"] = with_comment(list(revisions.strs()), comment);
    }
    if !roles.is_empty() {
        let comment = "move any that the project does not play to [role-groups]";
        root["roles"] = with_comment(list(roles.strs()), comment);
    }
}

fn add_catalogue(root: &mut Table, survey: &Survey) {
    let mut globs = survey.documents.globs.clone();
    globs.retain(|glob| glob != DEFAULT_CATALOGUE);
    if !globs.is_empty() {
        root["catalogue"] = list(globs);
    }
    if !survey.excluded.is_empty() {
        root["exclude"] = list(&survey.excluded);
    }
    if survey.has_foreign_overrides {
        let comment = "the folder overrides/ is another tool's, so name yours here";
        root["overrides"] = with_comment(value(Array::new()), comment);
    }
    if let Some(prefix) = &survey.config.id_prefix {
        let comment = "the same ids are used in several places";
        root["id-prefix"] = with_comment(value(prefix.as_str()), comment);
    }
}

fn tracey_table(survey: &Survey) -> Table {
    let mut table = Table::new();
    table["prefix"] = list(survey.tracey_prefixes());
    if !survey.tracey_sources.is_empty() {
        table["sources"] = list(&survey.tracey_sources);
    }
    table
}

fn duvet_table(duvet: &Duvet) -> Table {
    let mut table = Table::new();
    match &duvet.specifications {
        Some(folder) => {
            table["requirements"] = value(duvet.requirements.joined());
            table["specifications"] = value(folder);
        }
        None => table.decor_mut().set_suffix(" # reads .duvet/config.toml"),
    }
    table
}

fn role_groups(groups: &[Group]) -> Table {
    let mut table = Table::new();
    table.decor_mut().set_prefix(ABOVE_ROLE_GROUPS);
    for group in groups {
        let comment = format!("the subject of {}", count(group.sentence_count, "sentence"));
        table[&group.name] = with_comment(list(group.members.iter().copied()), &comment);
    }
    table
}

fn spec_table(specification: &Specification) -> Table {
    let mut table = Table::new();
    table["paths"] = value(&specification.glob);
    if let Some(stem) = &specification.changelog {
        table["exclude"] = list([format!("**/{stem}.*")]);
    }
    table
}

fn list(items: impl IntoIterator<Item = impl Into<toml_edit::Value>>) -> Item {
    value(Array::from_iter(items))
}

/// `item` with a comment at the end of its line.
fn with_comment(mut item: Item, comment: &str) -> Item {
    if let Some(value) = item.as_value_mut() {
        value.decor_mut().set_suffix(format!(" # {comment}"));
    }
    item
}
