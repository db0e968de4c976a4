//! What every command needs: the project, the two output streams, and the exit code.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anstream::AutoStream;
use anstream::stream::RawStream;

use super::flags::Global;
use crate::config::{Location, Project};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, has_errors};
use crate::files::Tree;
use crate::render::diagnostics;
use crate::render::locate::Locator;
use crate::render::terminal::{Paint, Tone, clean};
use crate::workspace::{Purpose, Workspace};

pub struct Session {
    global: Global,
    tree: Option<Arc<Tree>>,
    /// Kept to the end and never freed: the system takes the memory back faster than dropping it would.
    workspace: Vec<Arc<Workspace>>,
    pub paint: Paint,
    has_findings: bool,
    write_error: Option<io::Error>,
}

impl Session {
    pub fn new(global: Global) -> Self {
        let paint = paint_for(&io::stdout(), &global);
        Self {
            global,
            tree: None,
            workspace: Vec::new(),
            paint,
            has_findings: false,
            write_error: None,
        }
    }

    pub fn is_verbose(&self) -> bool {
        self.global.verbose
    }

    pub fn config_flag(&self) -> Option<&Path> {
        self.global.config.as_deref()
    }

    pub fn location(&self) -> Result<Location> {
        self.config_flag()
            .map_or_else(|| Location::above(Path::new(".")), Location::of_config)
    }

    pub fn open_tree(&mut self, location: &Location) -> Arc<Tree> {
        self.tree
            .insert(Arc::new(Tree::new(&location.root)))
            .clone()
    }

    /// Makes diagnostics point into `tree` from now on.
    pub fn use_tree(&mut self, tree: Arc<Tree>) {
        self.tree = Some(tree);
    }

    pub fn project(&mut self) -> Result<Project> {
        let location = self.location()?;
        Project::open(self.open_tree(&location), &location.config_file)
    }

    pub fn keep(&mut self, workspace: Workspace) -> Arc<Workspace> {
        let workspace = Arc::new(workspace);
        self.workspace.push(workspace.clone());
        workspace
    }

    /// The project's matrix, with its warnings printed. Errors stop the command.
    pub fn workspace(&mut self, purpose: Purpose) -> Result<Arc<Workspace>> {
        let workspace = Workspace::open(self.project()?, purpose)?.without_errors()?;
        self.report(workspace.diagnostics.clone());
        Ok(self.keep(workspace))
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator::new(self.tree.as_deref())
    }

    /// Lets diagnostics count towards the exit code.
    pub fn record_in_order(&mut self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if self.global.deny.is_some() {
            found
                .iter_mut()
                .for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
        self.has_findings |= has_errors(&found);
        found
    }

    /// Weighs diagnostics and sorts them.
    pub fn record(&mut self, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut found = self.record_in_order(found);
        diagnostics::order(&mut found);
        found
    }

    /// Weighs diagnostics and prints them.
    pub fn report(&mut self, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let found = self.record(found);
        let paint = paint_for(&io::stderr(), &self.global);
        self.note(&diagnostics::text(
            &found,
            &mut self.locator(),
            paint,
            self.global.verbose,
        ));
        found
    }

    pub fn is_well(&self) -> bool {
        !self.has_findings
    }

    /// Prints a result. A reader that has gone away, as `head` does, is no error.
    pub fn print(&mut self, text: &str) {
        let written = match self.paint.colour {
            true => AutoStream::always(io::stdout().lock()).write_all(text.as_bytes()),
            false => io::stdout().lock().write_all(text.as_bytes()),
        };
        let error = written
            .and_then(|()| io::stdout().flush())
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        self.write_error = self.write_error.take().or(error);
    }

    pub fn print_line(&mut self, line: &str) {
        self.print(&format!("{}\n", clean(line)));
    }

    pub fn print_next(&mut self, step: &str) {
        self.print(&format!(
            "{} {}\n",
            self.paint.tone(Tone::Strong, "Next:"),
            clean(step)
        ));
    }

    /// Prints beside the results, on the error stream.
    pub fn note(&self, text: &str) {
        // With that stream gone too, there is nowhere left to complain.
        let _ = AutoStream::always(io::stderr().lock()).write_all(text.as_bytes());
    }

    pub fn finish(mut self, done: Result<()>) -> ExitCode {
        let unwritten = self.write_error.take().map(|error| {
            Diagnostic::error(
                Code::Unwritable,
                format!("cannot write the output: {error}"),
                "check where it is sent",
            )
            .fail()
        });
        let code = match done.and(unwritten.unwrap_or(Ok(()))) {
            Ok(()) => u8::from(self.has_findings),
            Err(failure) => {
                self.report(failure.0);
                2
            }
        };
        std::mem::forget(self);
        ExitCode::from(code)
    }
}

fn paint_for(stream: &impl RawStream, global: &Global) -> Paint {
    let colour = match global.color {
        clap::ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
        choice => choice == clap::ColorChoice::Always,
    };
    Paint { colour }
}
