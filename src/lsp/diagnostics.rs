//! The findings of `check`, as the editor shows them.

use std::collections::BTreeMap;
use std::sync::Arc;

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, Uri,
};
use rustc_hash::FxHashMap;

use super::client::Client;
use super::snapshot::{Extent, Files, Snapshot};
use super::text::Text;
use crate::diagnostic::{Diagnostic, Span};

/// By the URI of their file.
type ByFile = BTreeMap<String, Vec<lsp::Diagnostic>>;

/// Turns spans into locations, and reads no file twice.
pub struct Places<'a> {
    files: &'a Files,
    known: FxHashMap<Arc<str>, (Uri, Arc<Text>)>,
}

impl<'a> Places<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            known: FxHashMap::default(),
        }
    }

    pub fn file(&mut self, path: &Arc<str>) -> &(Uri, Arc<Text>) {
        let read = || (self.files.uri(path), self.files.text(path));
        self.known.entry(path.clone()).or_insert_with(read)
    }

    pub fn location(&mut self, span: &Span) -> lsp::Location {
        let (uri, text) = self.file(&span.path);
        lsp::Location {
            uri: uri.clone(),
            range: text.range_of(span),
        }
    }

    /// One that is about no file is shown in the `config`.
    pub fn diagnostic(&mut self, it: &Diagnostic, config: &Span) -> (Uri, lsp::Diagnostic) {
        let place = self.location(it.span.as_ref().unwrap_or(config));
        let related = it
            .related
            .iter()
            .map(|(span, label)| DiagnosticRelatedInformation {
                location: self.location(span),
                message: label.clone(),
            });
        let diagnostic = lsp::Diagnostic {
            range: place.range,
            severity: Some(if it.is_error() {
                DiagnosticSeverity::Error
            } else {
                DiagnosticSeverity::Warning
            }),
            code: Some(lsp::Code::String(it.code.name().into())),
            source: Some("reqmatrix".into()),
            message: lsp::Message::String(format!("{}\nhelp: {}", it.message, it.help)),
            related_information: (!it.related.is_empty()).then(|| related.collect()),
            ..lsp::Diagnostic::default()
        };
        (place.uri, diagnostic)
    }
}

/// Those of one project. A kind that a snapshot could not look for stays as it was, so that a slip
/// of the finger does not make a thousand vanish and come back.
#[derive(Default)]
pub struct Standing {
    other: ByFile,
    missing: ByFile,
    stale: ByFile,
}

impl Standing {
    pub fn update(&mut self, snapshot: &Snapshot, config_file: &str) {
        let (mut places, config) = (Places::new(&snapshot.files), Span::whole_file(config_file));
        let mut by_file = |found: &[Diagnostic]| {
            let mut by_file = ByFile::new();
            for (uri, diagnostic) in found.iter().map(|it| places.diagnostic(it, &config)) {
                by_file.entry(uri.0).or_default().push(diagnostic);
            }
            by_file
        };
        self.other = by_file(&snapshot.findings.other);
        if snapshot.extent >= Extent::Inputs {
            self.missing = by_file(&snapshot.findings.missing);
        }
        if snapshot.extent == Extent::Whole {
            self.stale = by_file(&snapshot.findings.stale);
        }
    }

    /// Those that are kept no longer fit a file that has changed.
    pub fn forget(&mut self, uri: &Uri) {
        self.missing.remove(&uri.0);
        self.stale.remove(&uri.0);
    }
}

/// What the editor has been told of each file, and of which version.
#[derive(Default)]
pub struct Published(BTreeMap<String, (Vec<lsp::Diagnostic>, Option<i32>)>);

impl Published {
    /// Tells the editor what has changed. Two projects may both have findings in one file.
    /// `versions` has the open files of a new snapshot, and `None` for those that are half typed,
    /// where the editor moves the old findings along itself.
    pub fn update<'a>(
        &mut self,
        client: &Client,
        projects: impl Iterator<Item = &'a Standing>,
        versions: &BTreeMap<String, Option<i32>>,
    ) {
        let known = self.0.keys().chain(versions.keys());
        let mut all: BTreeMap<String, Vec<&lsp::Diagnostic>> =
            known.map(|uri| (uri.clone(), Vec::new())).collect();
        for (uri, found) in projects
            .flat_map(|it| [&it.other, &it.stale, &it.missing])
            .flatten()
        {
            all.entry(uri.clone()).or_default().extend(found);
        }
        for (uri, found) in all {
            let version = match versions.get(&uri) {
                Some(None) => continue,
                version => version.copied().flatten(),
            };
            let (told, told_version) = self.0.entry(uri.clone()).or_default();
            if told.iter().ne(found.iter().copied())
                || version.is_some() && version != *told_version
            {
                (*told, *told_version) = (found.into_iter().cloned().collect(), version);
                let params = PublishDiagnosticsParams {
                    uri: Uri(uri),
                    version,
                    diagnostics: told.clone(),
                };
                client.notify::<PublishDiagnosticsNotification>(params);
            }
        }
        self.0
            .retain(|uri, (told, _)| !told.is_empty() || versions.contains_key(uri));
    }
}
