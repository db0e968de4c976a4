//! Other tools' files, read as they are: duvet, tracey, OpenFastTrace and the MCP conformance suite.
//! The modules above know none of them, and take what they need from here as arguments.

pub mod duvet;
pub mod mcp;
pub mod openfasttrace;
mod reference;
pub mod tracey;

use crate::catalogue::{self, Catalogue, Extensions};
use crate::claims::comments::Block;
use crate::claims::{Dialect, Scopes};
use crate::config::Project;
use crate::diagnostic::{Diagnostic, Result};
use crate::frameworks::TestFile;
use crate::model::Claim;

static CATALOGUE_EXTENSIONS: Extensions = Extensions {
    formats: &[mcp::SEP_FORMAT, openfasttrace::ASCIIDOC_FORMAT],
    markers: &[tracey::MARKER_SYNTAX, openfasttrace::MARKER_SYNTAX],
};

/// A reader of the project's catalogue that knows the other tools' formats too.
pub fn catalogue_reader(project: &Project) -> catalogue::Reader<'_> {
    catalogue::Reader::new(project, &CATALOGUE_EXTENSIONS)
}

/// The tools whose comments the config says to read.
pub struct OtherTools {
    duvet: Option<duvet::Settings>,
    tracey: Option<tracey::Settings>,
    openfasttrace: Option<openfasttrace::Settings>,
}

/// What a comment says in another tool's syntax.
#[derive(Clone)]
pub enum ToolComment {
    Duvet(duvet::Citation),
    Tracey(reference::Reference),
    OpenFastTrace(openfasttrace::CoverageTag),
}

impl OtherTools {
    pub fn read(project: &Project) -> Result<Self> {
        let config = &project.config;
        Ok(Self {
            duvet: config
                .duvet
                .as_ref()
                .map(|table| duvet::Settings::read(project, table))
                .transpose()?,
            tracey: config
                .tracey
                .as_ref()
                .map(tracey::Settings::new)
                .transpose()?,
            openfasttrace: config
                .openfasttrace
                .as_ref()
                .map(|table| openfasttrace::Settings::new(table, project))
                .transpose()?,
        })
    }

    /// Adds duvet's requirements, with their claims, to the `catalogue`. Gives the other tools' claims.
    pub fn finish(
        &self,
        project: &Project,
        scopes: &Scopes,
        comments: Vec<ToolComment>,
        catalogue: &mut Catalogue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Claim> {
        let (mut citations, mut references, mut tags) = (Vec::new(), Vec::new(), Vec::new());
        for comment in comments {
            match comment {
                ToolComment::Duvet(citation) => citations.push(citation),
                ToolComment::Tracey(reference) => references.push(reference),
                ToolComment::OpenFastTrace(tag) => tags.push(tag),
            }
        }
        if let Some(settings) = &self.duvet {
            catalogue.append(duvet::read(project, settings, citations));
            *catalogue = std::mem::take(catalogue).settle(&project.axes);
        }
        let requirements = &mut catalogue.requirements;
        let mut claims = Vec::new();
        if self.tracey.is_some() {
            claims = tracey::claims(project, references, requirements, scopes, diagnostics);
        }
        if self.openfasttrace.is_some() {
            claims.extend(openfasttrace::claims(
                tags,
                requirements,
                scopes,
                diagnostics,
            ));
        }
        claims
    }
}

impl Dialect for OtherTools {
    type Item = ToolComment;

    fn markers(&self) -> Vec<String> {
        let duvet = self.duvet.iter().flat_map(duvet::Settings::markers);
        duvet
            .chain(self.tracey.iter().flat_map(tracey::Settings::markers))
            .chain(
                self.openfasttrace
                    .iter()
                    .map(|_| openfasttrace::MARKER_PATTERN.to_owned()),
            )
            .collect()
    }

    fn read_block(&self, file: &TestFile, block: &Block) -> Vec<Result<ToolComment>> {
        let citations = self
            .duvet
            .iter()
            .flat_map(|settings| settings.citations_in(file, block));
        let references = self
            .tracey
            .iter()
            .flat_map(|settings| tracey::references(file, block, settings));
        let tags = self
            .openfasttrace
            .iter()
            .flat_map(|settings| settings.tags_in(file, block));
        let citations = citations.map(|citation| citation.map(ToolComment::Duvet));
        citations
            .chain(references.map(|reference| reference.map(ToolComment::Tracey)))
            .chain(tags.map(|tag| tag.map(ToolComment::OpenFastTrace)))
            .collect()
    }
}
