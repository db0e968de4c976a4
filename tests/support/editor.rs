//! An editor's side of the language server's protocol. The benchmark uses this too.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub server: Child,
    root: PathBuf,
    messages: Receiver<Value>,
    /// The newest of each file, by its path from the root.
    pub diagnostics: BTreeMap<String, Vec<Value>>,
    /// Every request and notification from the server, but for diagnostics.
    pub heard: Vec<Value>,
    count: u64,
}

impl Editor {
    /// `command` starts the server.
    pub fn start(command: Command, root: &Path) -> Self {
        let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
        Self::with_capabilities(command, root, json!({ "workspace": watching }))
    }

    pub fn with_capabilities(mut command: Command, root: &Path, capabilities: Value) -> Self {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(
            move || while read(&mut output).is_some_and(|it| sender.send(it).is_ok()) {},
        );
        let mut editor = Self {
            server,
            root: root.to_owned(),
            messages,
            diagnostics: BTreeMap::new(),
            heard: Vec::new(),
            count: 0,
        };
        let folders = json!([{ "uri": editor.uri(""), "name": "root" }]);
        let answer = editor.request(
            "initialize",
            json!({ "capabilities": capabilities, "workspaceFolders": folders }),
        );
        editor.heard.push(answer);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        let file = self
            .root
            .join(path)
            .display()
            .to_string()
            .replace('\\', "/")
            .replace(' ', "%20");
        format!("file:///{}", file.trim_start_matches('/'))
    }

    pub fn path_of(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri(""))
            .expect(uri)
            .replace("%20", " ")
    }

    pub fn send_raw(&mut self, text: &str) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The whole response, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.wait_for(|it| it["id"] == id && it.get("method").is_none())
    }

    pub fn wait_for(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self
                .messages
                .recv_timeout(PATIENCE)
                .expect("the server answers");
            let params = &message["params"];
            match params["diagnostics"].as_array() {
                Some(found) => {
                    _ = self
                        .diagnostics
                        .insert(self.path_of(params["uri"].as_str().unwrap()), found.clone())
                }
                None if !is_awaited(&message) => self.heard.push(message.clone()),
                None => {}
            }
            if is_awaited(&message) {
                return message;
            }
        }
    }

    pub fn open(&mut self, path: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(path), "languageId": "any", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Gives the new version.
    pub fn change(&mut self, path: &str, change: Value) -> u64 {
        self.count += 1;
        let document = json!({ "uri": self.uri(path), "version": self.count });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
        self.count
    }

    /// The parameters of a request at a line and a column, both counted from 0.
    pub fn at(&self, path: &str, line: usize, character: usize) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) }, "position": { "line": line, "character": character } })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output
            .read_line(&mut header)
            .ok()
            .filter(|count| *count > 0)?;
    }
    let mut body = vec![
        0;
        header
            .strip_prefix("Content-Length: ")?
            .trim()
            .parse()
            .ok()?
    ];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
