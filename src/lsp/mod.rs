//! The language server. `server` takes each event in turn. It has a `snapshot` of each project, which
//! another thread builds again after every change. `request` says which file answers which request.

mod client;
mod code_actions;
mod completion;
mod diagnostics;
mod documents;
mod lens;
mod navigation;
mod projects;
mod rename;
mod request;
mod server;
mod slot;
mod snapshot;
mod text;
mod transport;
mod uri;
mod view;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;

use lsp_server::{Message, RequestId};

use crate::config::Location;
use server::Server;
use snapshot::Snapshot;

enum Event {
    Message(Message),
    /// What is wrong with it.
    Malformed(String),
    EndOfInput,
    /// Of the project at this root.
    Built(PathBuf, Box<Snapshot>),
    Ran(RequestId, lens::Outcome),
}

/// Serves the projects that the editor opens, and any that the command line has `named`.
pub fn serve(named: Option<Location>) -> ExitCode {
    let (sender, events) = mpsc::channel();
    let to_server = sender.clone();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            let _ = to_server.send(message.map_or_else(Event::Malformed, Event::Message));
        }
        let _ = to_server.send(Event::EndOfInput);
    });
    Server::new(sender, named).run(&events)
}
