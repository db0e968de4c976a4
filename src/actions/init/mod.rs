//! Looks at what a repository already has, and proposes the config that would read it.

mod config_file;
mod documents;
mod infer;
mod macros;
mod specification;
mod subjects;
mod tags;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::catalogue::Catalogue;
use crate::claims::overrides;
use crate::config::{CONFIG_FILE, Config, DEFAULT_OVERRIDES, Duvet, Project};
use crate::diagnostic::{Diagnostic, Result, Severity, count};
use crate::files::{Tree, git};
use crate::interop;
use crate::model::List;
use documents::Documents;
pub use documents::PassedOver;
use macros::Macros;
use specification::Specification;
use tags::Conventions;

pub struct Proposal {
    /// The text of the config file.
    pub config: String,
    /// What was found, in words.
    pub found: Vec<String>,
    pub passed_over: Vec<PassedOver>,
    /// As it is read under `config`.
    pub catalogue: Catalogue,
    pub warnings: Vec<Diagnostic>,
    /// The repository has nothing that looks like requirements, so it needs an example to start from.
    pub needs_starter: bool,
    /// What the user should do next.
    pub next: String,
}

pub fn propose(tree: &Arc<Tree>) -> Result<Proposal> {
    let survey = Survey::of(tree)?;
    let found = survey.describe();
    let warnings = survey.warnings();
    Ok(Proposal {
        config: config_file::text(&survey),
        needs_starter: found.is_empty() && warnings.is_empty(),
        next: survey.next_step(&warnings).to_owned(),
        found,
        warnings,
        passed_over: survey.documents.passed_over,
        catalogue: survey.catalogue,
    })
}

/// All that was found in the repository.
struct Survey {
    documents: Documents,
    /// The settings under which `catalogue` was read.
    config: Config,
    catalogue: Catalogue,
    /// Looked for only if there are no requirements yet.
    specification: Option<Specification>,
    macros: Macros,
    conventions: Conventions,
    duvet: Option<Duvet>,
    has_foreign_overrides: bool,
    /// The globs of source files in tracey's config.
    tracey_sources: Vec<String>,
    /// The repository's page on its forge.
    web_address: Option<String>,
    /// The globs that tracey's config excludes, or the files beside the documents that are not taken.
    excluded: Vec<String>,
}

impl Survey {
    fn of(tree: &Arc<Tree>) -> Result<Self> {
        let duvet = interop::duvet::discover(tree);
        let tracey = interop::tracey::discover(tree);
        let mut documents = match &tracey {
            Some(tracey) => Documents::at(tracey.specifications.clone()),
            None if duvet.is_some() => Documents::at(Vec::new()),
            None => Documents::find(tree)?,
        };
        let specification =
            if duvet.is_none() && (documents.globs.is_empty() || documents.requirement_count > 0) {
                Specification::find(tree).filter(|it| it.outweighs(&documents))
            } else {
                None
            };
        if specification.is_some() {
            documents.give_way("the specification has more requirements");
        }
        let macros = Macros::find(tree);
        let mut config = Config {
            test_macros: macros.settings(),
            exclude: List::from_iter(&documents.excluded),
            catalogue: Some(List::from_iter(&documents.globs)),
            ..Config::default()
        };
        if let Some(specification) = &specification {
            config.revisions = specification.revisions.clone();
            config.roles = specification.roles.names.clone();
        }
        if let Some(tracey) = tracey.as_ref().filter(|it| !it.roles.is_empty()) {
            config.roles = List::from_iter(&tracey.roles);
        }
        let catalogue = infer::complete_config(tree, &mut config)?;
        // tracey's comments name ids too, and are read in their own way.
        let conventions =
            if catalogue.requirements.is_empty() || !catalogue.marker_prefixes.is_empty() {
                Conventions::default()
            } else {
                let project = Project::with_config(tree.clone(), config.clone(), CONFIG_FILE)?;
                Conventions::learn(&project, &catalogue.requirements)?
            };
        let (tracey_sources, excluded) = tracey
            .map(|tracey| (tracey.sources, tracey.excluded))
            .unwrap_or_else(|| (Vec::new(), documents.excluded.clone()));
        Ok(Self {
            has_foreign_overrides: overrides::are_foreign(&tree.matching(DEFAULT_OVERRIDES)?),
            documents,
            config,
            catalogue,
            specification,
            macros,
            conventions,
            duvet,
            tracey_sources,
            excluded,
            web_address: git::web_address(tree.root()),
        })
    }

    /// The prefixes of the tracey markers in the catalogue.
    fn tracey_prefixes(&self) -> BTreeSet<&str> {
        self.catalogue
            .marker_prefixes
            .iter()
            .map(String::as_str)
            .collect()
    }

    fn has_openfasttrace(&self) -> bool {
        self.catalogue
            .requirements
            .iter()
            .any(interop::openfasttrace::is_item)
    }

    /// Whether the tests say already what they cover.
    fn has_links(&self) -> bool {
        self.duvet.is_some()
            || !self.catalogue.marker_prefixes.is_empty()
            || self.has_openfasttrace()
            || self.conventions.has_covers()
    }

    fn describe(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(specification) = &self.specification {
            found.push(format!("a specification in {}", specification.glob));
        }
        if !self.documents.globs.is_empty() {
            let requirements = count(self.catalogue.requirements.len(), "requirement");
            found.push(format!(
                "{requirements} in {}",
                self.documents.globs.join(", ")
            ));
        }
        found.extend(self.conventions.describe());
        if self.has_openfasttrace() {
            found.push("OpenFastTrace's items, whose coverage tags are read".to_owned());
        }
        if self.duvet.is_some() {
            found.push("a duvet project".to_owned());
        }
        found
    }

    /// An error in the catalogue does not stop `init`, but the user should hear of it before it stops
    /// `generate`.
    fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.documents.near_misses.clone();
        let Catalogue {
            diagnostics, slips, ..
        } = &self.catalogue;
        for diagnostic in diagnostics.iter().chain(slips) {
            warnings.push(diagnostic.clone().with_severity(Severity::Warning));
        }
        warnings
    }

    fn next_step(&self, warnings: &[Diagnostic]) -> &'static str {
        if self.specification.is_some() {
            "run `reqmatrix extract` to write the catalogue"
        } else if self.has_links() {
            "run `reqmatrix generate`"
        } else if !self.catalogue.requirements.is_empty() {
            "run `reqmatrix generate`; `reqmatrix list --suggest` then finds tests to annotate"
        } else if warnings.is_empty() {
            "put `req:covers example-greets` in a comment above a test, then run `reqmatrix generate`"
        } else {
            "do as the warnings say, then run `reqmatrix init --force`"
        }
    }
}
