//! The loop that takes each event in turn.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{
    CodeLensRefreshRequest, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, MessageType, Registration, RegistrationParams, RegistrationRequest,
    Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, from_value, json};

use super::client::{Client, Refusal};
use super::diagnostics::Published;
use super::documents::{self, Documents};
use super::projects::Projects;
use super::snapshot::Snapshot;
use super::{Event, lens, request, uri};
use crate::config::{CONFIG_FILE, Location};

/// A checkout or a build changes many files, one after another.
const DISK_DELAY: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

pub struct Server {
    phase: Phase,
    client: Client,
    documents: Documents,
    projects: Projects,
    published: Published,
    events: Sender<Event>,
    /// Each waits for snapshots that have the change of this number.
    waiting: Vec<(u64, Request)>,
    /// No snapshot is built before this, unless a keystroke or a request calls for one.
    disk_settles: Option<Instant>,
}

impl Server {
    pub fn new(events: Sender<Event>, named: Option<Location>) -> Self {
        let mut projects = Projects::default();
        if let Some(location) = named {
            projects.add(location, Path::new(""));
        }
        Self {
            phase: Phase::Starting,
            client: Client::default(),
            documents: Documents::default(),
            projects,
            published: Published::default(),
            events,
            waiting: Vec::new(),
            disk_settles: None,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> ExitCode {
        loop {
            let event = match self.disk_settles {
                Some(time) => events
                    .recv_timeout(time.saturating_duration_since(Instant::now()))
                    .ok(),
                None => events.recv().ok(),
            };
            // What has come already is taken first, so that one build has all of it.
            for event in event.into_iter().chain(events.try_iter()) {
                if !self.take(event) {
                    return ExitCode::from(u8::from(self.phase != Phase::ShutDown));
                }
                self.answer_waiting();
            }
            self.disk_settles
                .take_if(|time| *time <= Instant::now() || !self.waiting.is_empty());
            if self.disk_settles.is_none() && self.phase == Phase::Serving {
                self.projects.start_builds(&self.documents, &self.events);
            }
        }
    }

    /// Says whether to go on.
    fn take(&mut self, event: Event) -> bool {
        match event {
            Event::EndOfInput => return false,
            Event::Message(Message::Notification(it)) if it.method == "exit" => return false,
            Event::Message(Message::Notification(it)) if self.phase == Phase::Serving => {
                let method = it.method.clone();
                if let Err(error) = self.take_notification(it) {
                    self.client.log(
                        MessageType::Error,
                        format!("`{method}` is malformed: {error}"),
                    );
                }
            }
            Event::Message(Message::Request(request)) => self.take_request(request),
            Event::Message(_) => {}
            Event::Malformed(why) => self
                .client
                .answer(None, Err(Refusal(ErrorCode::ParseError, why))),
            Event::Built(root, snapshot) => self.take_snapshot(&root, snapshot),
            Event::Ran(id, outcome) => lens::report(&self.client, id, outcome),
        }
        true
    }

    fn take_request(&mut self, request: Request) {
        let refusal = |code, why: &str| Err(Refusal(code, why.to_owned()));
        let answer = match (&self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&request.params)),
            (Phase::Starting, _) => {
                refusal(ErrorCode::ServerNotInitialized, "send `initialize` first")
            }
            (Phase::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.refuse_waiting(ErrorCode::RequestCanceled, |_| true);
                Ok(Value::Null)
            }
            // It follows a keystroke, and needs only the ids, which any snapshot has.
            (Phase::Serving, "textDocument/completion") => return self.waiting.push((0, request)),
            (Phase::Serving, _) => {
                if !self.client_watches_files() {
                    self.projects.expire_snapshots();
                }
                return self.waiting.push((self.projects.generation, request));
            }
        };
        self.client.answer(Some(request.id), answer);
    }

    /// Takes what it can from `params`, so that no capability that is new to it can stop the server.
    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Serving;
        self.client.capabilities = params["capabilities"].clone();
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|it| &it["uri"]).chain([&params["rootUri"]]);
        for folder in uris.filter_map(|it| uri::to_path(&it.as_str()?.into())) {
            self.projects.add_folder(&folder);
        }
        json!({
            "capabilities": request::capabilities(),
            "serverInfo": { "name": "reqmatrix", "version": env!("CARGO_PKG_VERSION") },
        })
    }

    fn take_notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        let is_typing = matches!(&*method, "textDocument/didChange" | "$/cancelRequest");
        if !is_typing || !self.client_watches_files() {
            self.projects.forget_listings();
        }
        match method.as_str() {
            "initialized" => self.watch_files(),
            "$/cancelRequest" => self.refuse_waiting(ErrorCode::RequestCanceled, |it| {
                json!(it.id) == params["id"]
            }),
            "textDocument/didOpen" => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                uri::to_path(&document.uri).map(|file| self.projects.add_around(&file));
                self.note_edit(&document.uri);
                self.documents.open(document);
            }
            "textDocument/didChange" => {
                let change: DidChangeTextDocumentParams = from_value(params)?;
                let uri = &change.text_document.text_document_identifier.uri;
                self.refuse_waiting(ErrorCode::ContentModified, |it| {
                    it.params["textDocument"]["uri"] == *uri.0
                });
                self.projects
                    .iter_mut()
                    .for_each(|it| it.standing.forget(uri));
                self.note_edit(uri);
                self.documents.change(change);
            }
            "textDocument/didSave" => {
                let uri = from_value::<DidSaveTextDocumentParams>(params)?
                    .text_document
                    .uri;
                uri::to_path(&uri).map(|file| self.projects.add_around(&file));
                self.note_edit(&uri);
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?
                    .text_document
                    .uri;
                self.note_edit(&uri);
                self.documents.close(&uri);
            }
            "workspace/didChangeWatchedFiles" => self.note_disk_changes(&from_value(params)?),
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                let removed = event.removed.iter().filter_map(|it| uri::to_path(&it.uri));
                removed.for_each(|folder| self.projects.remove_below(&folder));
                let added = event.added.iter().filter_map(|it| uri::to_path(&it.uri));
                added.for_each(|folder| self.projects.add_folder(&folder));
                self.publish(&BTreeMap::new());
            }
            _ => {}
        }
        Ok(())
    }

    /// Any file may have an annotation.
    fn client_watches_files(&self) -> bool {
        self.client
            .supports("/workspace/didChangeWatchedFiles/dynamicRegistration")
    }

    fn watch_files(&mut self) {
        if self.client_watches_files() {
            let registrations = vec![Registration {
                id: "files".into(),
                method: "workspace/didChangeWatchedFiles".into(),
                register_options: Some(json!({ "watchers": [{ "globPattern": "**/*" }] })),
            }];
            self.client
                .request::<RegistrationRequest>(RegistrationParams { registrations });
        }
    }

    fn note_edit(&mut self, uri: &Uri) {
        if let Some(file) = documents::path_of(uri) {
            self.projects.note_change(&file);
            self.disk_settles = None;
        }
    }

    fn note_disk_changes(&mut self, params: &DidChangeWatchedFilesParams) {
        let count = self.projects.iter().count();
        for file in params.changes.iter().filter_map(|it| uri::to_path(&it.uri)) {
            if file.ends_with(CONFIG_FILE)
                && self
                    .projects
                    .around(&uri::real(&file))
                    .all(|it| !file.starts_with(&it.location.root))
            {
                self.projects.add_around(&file);
            }
            self.projects.note_change(&uri::real(&file));
        }
        self.disk_settles.get_or_insert(Instant::now() + DISK_DELAY);
        if self.projects.iter().count() < count {
            self.publish(&BTreeMap::new());
        }
    }

    fn take_snapshot(&mut self, root: &Path, snapshot: Box<Snapshot>) {
        let files = &snapshot.files;
        let mut versions = BTreeMap::new();
        for (file, _) in self
            .documents
            .iter()
            .filter(|(file, _)| file.starts_with(root))
        {
            let path = files.path_to(file).unwrap_or_default();
            let is_whole = files.half_typed().all(|it| it != path);
            let seen = files.document(&path);
            versions.extend(seen.map(|it| (it.uri.0.clone(), is_whole.then_some(it.version))));
        }
        if let Some(served) = self.projects.at_mut(root) {
            served.take(snapshot);
            self.publish(&versions);
        }
        if self.client.supports("/workspace/codeLens/refreshSupport") {
            self.client.request::<CodeLensRefreshRequest>(());
        }
    }

    fn publish(&mut self, versions: &BTreeMap<String, Option<i32>>) {
        let standing = self.projects.iter().map(|it| &it.standing);
        self.published.update(&self.client, standing, versions);
    }

    fn answer_waiting(&mut self) {
        let is_ready = |(generation, _): &mut (u64, Request)| {
            self.projects.iter().all(|it| it.has_seen(*generation))
        };
        for (_, request) in self.waiting.extract_if(.., is_ready) {
            let id = request.id.clone();
            if let Some(answer) =
                request::answer(request, &self.projects, &self.documents, &self.events)
            {
                self.client.answer(Some(id), answer);
            }
        }
    }

    fn refuse_waiting(&mut self, code: ErrorCode, is_meant: impl Fn(&Request) -> bool) {
        for (_, request) in self
            .waiting
            .extract_if(.., |(_, request)| is_meant(request))
        {
            let refusal = Refusal(code, "the request is out of date".into());
            self.client.answer(Some(request.id), Err(refusal));
        }
    }
}
