//! What the server says to the editor.

use std::io;

use gen_lsp_types::{
    LogMessageNotification, LogMessageParams, MessageType, Notification, Request,
    ShowMessageNotification, ShowMessageParams,
};
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use super::transport;
use crate::diagnostic::Failure;

/// Why a request has no answer.
pub struct Refusal(pub ErrorCode, pub String);

pub type Answer = Result<Value, Refusal>;

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        let describe = |it: &crate::diagnostic::Diagnostic| {
            let path = it.span.as_ref().map(|span| format!("{}: ", span.path));
            format!("{}{}; {}", path.unwrap_or_default(), it.message, it.help)
        };
        let causes = failure
            .0
            .iter()
            .filter(|it| it.is_error())
            .take(3)
            .map(describe);
        Self(ErrorCode::RequestFailed, Vec::from_iter(causes).join("\n"))
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

#[derive(Default)]
pub struct Client {
    /// As it gave them.
    pub capabilities: Value,
    request_count: i32,
}

impl Client {
    /// `pointer` names a flag among the capabilities.
    pub fn supports(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    /// The `id` of a malformed message is not known.
    pub fn answer(&self, id: Option<RequestId>, answer: Answer) {
        send(match answer {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(Refusal(code, message)) => {
                json!({ "id": id, "error": { "code": code as i32, "message": message } })
            }
        });
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        send(json!({ "method": N::METHOD, "params": params }));
    }

    /// Nothing waits for the editor's answer.
    pub fn request<R: Request>(&mut self, params: R::Params) {
        self.request_count += 1;
        let mut message = json!({ "id": self.request_count, "method": R::METHOD });
        if let params @ Value::Object(_) = json!(params) {
            message["params"] = params;
        }
        send(message);
    }

    pub fn show(&self, kind: MessageType, message: String) {
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
    }

    pub fn log(&self, kind: MessageType, message: String) {
        self.notify::<LogMessageNotification>(LogMessageParams { kind, message });
    }
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    // An editor that has gone closes the input too, which ends the server.
    let _ = transport::write(&mut io::stdout().lock(), &message);
}
