//! The requests that the server answers.

use std::sync::mpsc::Sender;

use gen_lsp_types::{
    CodeActionParams, CodeLensParams, ReferenceParams, RenameParams, TextDocumentPositionParams,
    Uri, WorkspaceSymbolParams,
};
use lsp_server::{ErrorCode, Request};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use super::client::{Answer, Refusal};
use super::documents::{self, Documents};
use super::projects::Projects;
use super::view::View;
use super::{Event, code_actions, completion, lens, navigation, rename};

/// There are no semantic tokens, since an editor takes those from one server only.
pub fn capabilities() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": [" ", "=", ",", "\"", "'"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "codeLensProvider": {},
        "executeCommandProvider": { "commands": [lens::RUN] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

/// `None` if the answer will come later, as an event.
pub fn answer(
    request: Request,
    projects: &Projects,
    documents: &Documents,
    events: &Sender<Event>,
) -> Option<Answer> {
    if request.method == "workspace/executeCommand" {
        return lens::run(request, projects, events).err().map(Err);
    }
    Some(
        Asker {
            projects,
            documents,
        }
        .answer(&request.method, request.params),
    )
}

struct Asker<'a> {
    projects: &'a Projects,
    documents: &'a Documents,
}

impl Asker<'_> {
    fn answer(&self, method: &str, params: Value) -> Answer {
        match method {
            "textDocument/completion" => Ok(self.at(&from_value(params)?, completion::complete)),
            "textDocument/hover" => Ok(self.at(&from_value(params)?, navigation::hover)),
            "textDocument/definition" => Ok(self.at(&from_value(params)?, navigation::definition)),
            "textDocument/prepareRename" => Ok(self.at(&from_value(params)?, rename::prepare)),
            "textDocument/references" => {
                let params: ReferenceParams = from_value(params)?;
                let find = |view: &View, at| {
                    navigation::references(view, at, params.context.include_declaration)
                };
                Ok(self.at(&params.text_document_position_params, find))
            }
            "textDocument/rename" => {
                let params: RenameParams = from_value(params)?;
                let TextDocumentPositionParams {
                    text_document,
                    position,
                } = params.text_document_position_params;
                let plan = |view: View| {
                    rename::rename(&view, view.text.offset(position), &params.new_name)
                };
                Ok(json!(
                    self.views(&text_document.uri).find_map(plan).transpose()?
                ))
            }
            "textDocument/codeAction" => {
                let params: CodeActionParams = from_value(params)?;
                let views = self.views(&params.text_document.uri);
                Ok(views
                    .flat_map(|view| code_actions::offer(&view, &params))
                    .map(|it| json!(it))
                    .collect())
            }
            "textDocument/codeLens" => {
                let params: CodeLensParams = from_value(params)?;
                let views = self.views(&params.text_document.uri);
                Ok(views
                    .flat_map(|view| lens::lenses(&view))
                    .map(|it| json!(it))
                    .collect())
            }
            "workspace/symbol" => {
                let params: WorkspaceSymbolParams = from_value(params)?;
                let found = self
                    .projects
                    .iter()
                    .flat_map(|it| navigation::symbols(it, &params.query));
                Ok(found.map(|it| json!(it)).collect())
            }
            _ => Err(Refusal(
                ErrorCode::MethodNotFound,
                format!("`{method}` is not supported"),
            )),
        }
    }

    fn views(&self, uri: &Uri) -> impl Iterator<Item = View<'_>> {
        let file = documents::path_of(uri).unwrap_or_default();
        let view = |served| View::new(served, &file, self.documents);
        Vec::from_iter(self.projects.around(&file).filter_map(view)).into_iter()
    }

    /// The first answer that a project has at a position, or else null.
    fn at<T: Serialize>(
        &self,
        place: &TextDocumentPositionParams,
        ask: impl Fn(&View, usize) -> Option<T>,
    ) -> Value {
        let mut views = self.views(&place.text_document.uri);
        json!(views.find_map(|view| ask(&view, view.text.offset(place.position))))
    }
}
