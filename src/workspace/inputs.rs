//! The first half of the pipeline, which reads every input once.

use std::sync::Arc;

use super::Purpose;
use crate::catalogue::Catalogue;
use crate::catalogue::sets::{self, FrozenSet};
use crate::claims::lock::Lock;
use crate::claims::tags::Tags;
use crate::claims::{self, Keep, Memo, Scopes, overrides};
use crate::config::{Facts, Project};
use crate::diagnostic::{Diagnostic, OrReport, Result};
use crate::frameworks::TestFiles;
use crate::interop::{self, OtherTools, ToolComment};
use crate::model::Claim;

/// What the catalogue and the frozen sets require, and what the lock file remembers of that.
#[derive(Clone)]
pub struct Requirements {
    catalogue: Catalogue,
    sets: Vec<FrozenSet>,
    lock: Option<Lock>,
}

impl Requirements {
    pub fn read(project: &Project) -> Self {
        let (mut catalogue, lock) = rayon::join(
            || interop::catalogue_reader(project).read(),
            || Lock::read(project),
        );
        let lock = lock.or_report(&mut catalogue.diagnostics).flatten();
        let sets = sets::read(project, &mut catalogue.diagnostics);
        Self {
            catalogue,
            sets,
            lock,
        }
    }

    pub fn adjusted(mut self, adjust: impl FnOnce(&mut Catalogue, Option<&mut Lock>)) -> Self {
        adjust(&mut self.catalogue, self.lock.as_mut());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.catalogue.is_empty() && self.sets.iter().all(|set| set.entries.is_empty())
    }
}

/// All that the project's files say, before any of it is joined.
#[derive(Clone)]
pub struct Inputs {
    pub project: Project,
    pub facts: Facts,
    pub scopes: Arc<Scopes>,
    pub catalogue: Catalogue,
    pub sets: Arc<[FrozenSet]>,
    pub lock: Option<Lock>,
    pub test_files: Arc<TestFiles>,
    pub annotations: Vec<Claim>,
    pub overrides: Vec<Claim>,
    /// The claims in the comments of other tools.
    pub of_other_tools: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Inputs {
    /// `read_requirements` runs beside the search for annotations.
    pub fn read(
        project: Project,
        purpose: Purpose,
        read_requirements: impl FnOnce(&Project) -> Requirements + Send,
        memo: Option<&Memo<ToolComment>>,
    ) -> Result<Self> {
        let mut diagnostics = project.tree.check_listing()?.to_vec();
        let facts = Facts::load(&project, &mut diagnostics);
        let scopes = Scopes::new(&project, &mut diagnostics);
        let other_tools = OtherTools::read(&project)?;
        let test_files = Arc::new(TestFiles::new(project.tree.clone(), &project.config));

        let mut read_claims = |tags: Option<&Tags>| {
            let overrides = overrides::read(
                &project,
                &scopes,
                interop::mcp::read_baseline,
                &mut diagnostics,
            );
            // The join looks up each test that an override names, so its file is kept too.
            let named_files = claims::files_named_by(&overrides);
            let is_wanted = |path: &str| purpose == Purpose::Tests || named_files.contains(path);
            let scanned = claims::scan(
                &project,
                &scopes,
                &other_tools,
                tags,
                &test_files,
                memo.map_or(Keep::Files(&is_wanted), Keep::Findings),
            );
            (overrides, scanned)
        };
        let (requirements, (overrides, scanned)) = if project.config.tag.is_empty() {
            rayon::join(|| read_requirements(&project), || read_claims(None))
        } else {
            // Only the catalogue can tell the ids in a tag from the words around them.
            let requirements = read_requirements(&project);
            let rows = &requirements.catalogue.requirements;
            let entries = project.config.tag.iter().map(|entry| &entry.value);
            let tags = Tags::new(&project, entries, rows)?;
            let claims = read_claims(Some(&tags));
            (requirements, claims)
        };
        let (
            Requirements {
                mut catalogue,
                sets,
                lock,
            },
            mut scanned,
        ) = (requirements, scanned?);
        diagnostics.append(&mut scanned.diagnostics);
        diagnostics.extend(claims::unread::warnings(
            scanned.in_code,
            &catalogue.requirements,
        ));
        let overrides = claims::expand_groups(overrides, &project.config, &test_files);
        let of_other_tools = other_tools.finish(
            &project,
            &scopes,
            scanned.of_dialect,
            &mut catalogue,
            &mut diagnostics,
        );

        let starts_lock = purpose == Purpose::Generate && project.config.has_lock();
        Ok(Self {
            lock: lock.or_else(|| starts_lock.then(Lock::default)),
            project,
            facts,
            scopes: Arc::new(scopes),
            catalogue,
            sets: sets.into(),
            test_files,
            annotations: scanned.claims,
            overrides,
            of_other_tools,
            diagnostics,
        })
    }
}
