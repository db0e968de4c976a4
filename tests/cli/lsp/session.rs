//! A project with the language server on it, and the answers of that as short lines.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::editor::Editor;

pub struct Session {
    pub editor: Editor,
    pub project: Project,
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// `line:column-column`, counted from 0.
fn place(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!(
        "{}:{}-{}",
        start["line"], start["character"], end["character"]
    )
}

pub fn strings(list: &Value, pointer: &str) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items
        .map(|it| it.pointer(pointer).unwrap().as_str().unwrap().to_owned())
        .collect()
}

impl Session {
    pub fn new(project: Project) -> Self {
        let editor = Editor::start(project.command("lsp"), project.root());
        Self { editor, project }
    }

    /// Puts `text` in the file's buffer, without saving. A `‸` in it marks the cursor.
    pub fn typed(&mut self, path: &str, text: &str) -> Value {
        self.editor.open(path, &text.replace('‸', ""));
        let before = text.split('‸').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.editor.at(path, before.matches('\n').count(), column)
    }

    /// Opens a file as it is, with the cursor inside the first `word`.
    pub fn on(&mut self, path: &str, word: &str) -> Value {
        let text = self.project.read(path);
        self.typed(
            path,
            &text.replacen(word, &format!("{}‸{}", &word[..1], &word[1..]), 1),
        )
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let answer = self
            .editor
            .request(&format!("textDocument/{method}"), params);
        answer
            .get("result")
            .unwrap_or_else(|| panic!("{answer}"))
            .clone()
    }

    pub fn labels(&mut self, path: &str, text: &str) -> Vec<String> {
        let at = self.typed(path, text);
        strings(&self.ask("completion", at)["items"], "/label")
    }

    pub fn hover(&mut self, at: Value) -> String {
        self.ask("hover", at)["contents"]["value"]
            .as_str()
            .unwrap_or("nothing")
            .to_owned()
    }

    pub fn actions(&mut self, at: Value) -> Value {
        let range = json!({ "start": at["position"], "end": at["position"] });
        self.ask("codeAction", json!({ "textDocument": at["textDocument"], "range": range, "context": { "diagnostics": [] } }))
    }

    pub fn locations(&self, list: &Value) -> Vec<String> {
        let describe = |it: &Value| {
            format!(
                "{}:{}",
                self.editor.path_of(it["uri"].as_str().unwrap()),
                place(&it["range"])
            )
        };
        list.as_array().unwrap().iter().map(describe).collect()
    }

    /// Those of every file, once the server has seen each change so far.
    pub fn findings(&mut self) -> Vec<String> {
        self.editor
            .request("workspace/symbol", json!({ "query": "" }));
        let of_file = |(path, found): (&String, &Vec<Value>)| {
            Vec::from_iter(found.iter().map(|it| {
                format!(
                    "{path}:{} {}",
                    place(&it["range"]),
                    it["code"].as_str().unwrap()
                )
            }))
        };
        self.editor.diagnostics.iter().flat_map(of_file).collect()
    }

    pub fn changed_on_disk(&mut self, path: &str) {
        let changes = json!([{ "uri": self.editor.uri(path), "type": 2 }]);
        self.editor.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": changes }),
        );
    }

    /// Makes the edits to the files on the disk, as an editor would to its buffers.
    pub fn apply(&self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = self.editor.path_of(uri);
            let mut units = Vec::from_iter(self.project.read(&path).encode_utf16());
            for edit in edits.as_array().unwrap().iter().rev() {
                let offset = |at: &Value| {
                    let lines = units
                        .split_inclusive(|unit| *unit == 10)
                        .take(number(&at["line"]));
                    lines.map(<[u16]>::len).sum::<usize>() + number(&at["character"])
                };
                let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
                units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
            }
            self.project
                .write(&path, String::from_utf16(&units).unwrap());
        }
    }
}
