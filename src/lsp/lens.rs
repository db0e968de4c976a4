//! The line above each requirement, and the command behind it that runs its tests. Nothing else in
//! the server starts the project's code.

use std::io;
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::mpsc::Sender;
use std::thread;

use gen_lsp_types::{CodeLens, Command, ExecuteCommandParams, MessageType};
use lsp_server::{ErrorCode, Request, RequestId};
use serde_json::{from_value, json};

use super::Event;
use super::client::{Client, Refusal};
use super::projects::Projects;
use super::view::View;
use crate::matrix::requirement_named;
use crate::model::Cell;
use crate::render::hover;
use crate::render::terminal::without_escapes;

/// Its arguments are an id, and the root of its project.
pub const RUN: &str = "reqmatrix.run";

pub fn lenses(view: &View) -> Vec<CodeLens> {
    let (matrix, statuses) = (&view.workspace.matrix, view.snapshot.statuses());
    let lens = |cells: &[Cell]| {
        let row = Some(matrix.requirement(&cells[0])).filter(|row| view.is_in_file(&row.span))?;
        let title = hover::one_line(cells, statuses);
        let has_tests = cells
            .iter()
            .any(|cell| cell.tests_to_run().next().is_some() || cell.is_rolled_up());
        let command = match has_tests {
            true => Command {
                title: format!("{title} · run"),
                command: RUN.into(),
                arguments: Some(vec![
                    json!(row.id),
                    json!(view.snapshot.files.root().to_string_lossy()),
                ]),
                ..Command::default()
            },
            false => Command {
                title,
                ..Command::default()
            },
        };
        Some(CodeLens {
            range: view.text.range_of(&row.id_span()),
            command: Some(command),
            data: None,
        })
    };
    let rows = matrix
        .cells
        .chunk_by(|a, b| a.row == b.row)
        .filter(|_| view.has_true_spans());
    rows.filter_map(lens).collect()
}

pub struct Outcome {
    id: String,
    has_unsaved_files: bool,
    output: io::Result<process::Output>,
}

/// Starts `reqmatrix run` in a process of its own, whose output cannot get among the messages.
pub fn run(request: Request, projects: &Projects, events: &Sender<Event>) -> Result<(), Refusal> {
    let params: ExecuteCommandParams = from_value(request.params)?;
    let refusal = || {
        Refusal(
            ErrorCode::InvalidParams,
            format!("the one command is `{RUN}`, with the id of a requirement"),
        )
    };
    let arguments = params
        .arguments
        .filter(|_| params.command == RUN)
        .unwrap_or_default();
    let mut words = arguments.iter().filter_map(|it| it.as_str());
    let (id, root) = (
        words.next().ok_or_else(refusal)?,
        words.next().map(Path::new),
    );
    let mut named = projects
        .iter()
        .filter(|it| root.is_none_or(|root| root == it.location.root));
    let (served, id) = named
        .find_map(|it| {
            Some((
                it,
                requirement_named(&it.workspace.as_ref()?.matrix.requirements, id)
                    .ok()?
                    .id
                    .clone(),
            ))
        })
        .ok_or_else(refusal)?;
    let seen = served.snapshot.as_ref().zip(served.workspace.as_ref());
    let has_unsaved_files = seen.is_some_and(|(it, workspace)| !it.files.are_saved(workspace));
    let (location, events) = (served.location.clone(), events.clone());
    thread::spawn(move || {
        let output = std::env::current_exe().and_then(|program| {
            let mut command = process::Command::new(program);
            command
                .current_dir(&location.root)
                .args(["run", &format!("--id={id}")])
                .stdin(Stdio::null());
            if location.root.join(&location.config_file).exists() {
                command.arg(format!("--config={}", location.config_file));
            }
            command.output()
        });
        events
            .send(Event::Ran(
                request.id,
                Outcome {
                    id,
                    has_unsaved_files,
                    output,
                },
            ))
            .is_ok()
    });
    Ok(())
}

/// Shows the last line of the run, and logs all of it.
pub fn report(
    client: &Client,
    request: RequestId,
    Outcome {
        id,
        has_unsaved_files,
        output,
    }: Outcome,
) {
    let output = match output {
        Ok(output) => output,
        Err(error) => {
            let refusal = Refusal(
                ErrorCode::RequestFailed,
                format!("cannot start `reqmatrix run`: {error}"),
            );
            return client.answer(Some(request), Err(refusal));
        }
    };
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|it| without_escapes(&String::from_utf8_lossy(it)));
    let first_error = stderr.lines().find(|line| line.starts_with("error["));
    let lines = [
        stdout.lines().next_back(),
        first_error,
        has_unsaved_files.then_some("Unsaved changes were not part of the run."),
    ];
    let summary = format!(
        "{id}: {}",
        Vec::from_iter(lines.into_iter().flatten()).join("\n")
    );
    let is_success = output.status.success();
    client.log(MessageType::Log, stderr + &stdout);
    client.show(
        if is_success {
            MessageType::Info
        } else {
            MessageType::Error
        },
        summary.clone(),
    );
    client.answer(
        Some(request),
        Ok(json!({ "success": is_success, "summary": summary })),
    );
}
