//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use super::text::Text;
use super::uri;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<Text>,
}

/// By their real paths.
#[derive(Clone, Default)]
pub struct Documents(BTreeMap<PathBuf, Document>);

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri::to_path(uri).map(|path| uri::real(&path))
}

impl Documents {
    pub fn open(
        &mut self,
        TextDocumentItem {
            uri, version, text, ..
        }: TextDocumentItem,
    ) {
        if let Some(path) = path_of(&uri) {
            let text = Arc::new(Text::from_editor(&text));
            self.0.insert(path, Document { uri, version, text });
        }
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        use TextDocumentContentChangeEvent as Change;
        let path = path_of(&params.text_document.text_document_identifier.uri);
        let Some(document) = path.and_then(|path| self.0.get_mut(&path)) else {
            return;
        };
        document.version = params.text_document.version;
        for change in params.content_changes {
            document.text = Arc::new(match change {
                Change::TextDocumentContentChangePartial(part) => {
                    document.text.replaced(part.range, &part.text)
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    Text::from_editor(&whole.text)
                }
            });
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        path_of(uri).and_then(|path| self.0.remove(&path));
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Document)> {
        self.0.iter()
    }
}
