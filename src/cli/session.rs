//! What every command needs: the project, the two output streams, and the exit code.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anstream::AutoStream;
use anstream::stream::RawStream;

use super::flags::{Global, Select};
use crate::catalogue::Decision;
use crate::claims::lock;
use crate::config::{Location, Project};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, has_errors, quoted_list};
use crate::files::{Tree, Written};
use crate::model::{Requirement, Selection, TestId};
use crate::outputs::sources;
use crate::render::locate::Locator;
use crate::render::terminal::{Paint, Tone, Verbosity, clean};
use crate::render::{decisions, diagnostics};
use crate::workspace::{Purpose, Workspace};

/// The command did its job, and found something that fails it.
const EXIT_FINDINGS: u8 = 1;
/// The command could not do its job.
const EXIT_FAILURE: u8 = 2;

pub struct Session {
    global: Global,
    /// The files that diagnostics point into, once a command has opened them.
    tree: Option<Arc<Tree>>,
    /// Holds the files of `tree` that have been read to show a line or a column.
    locator: Locator,
    /// These are never dropped: exiting frees the memory of a large one much faster.
    workspaces: Vec<Arc<Workspace>>,
    /// For standard output.
    pub paint: Paint,
    has_findings: bool,
    /// The first failure to write to standard output.
    write_error: Option<io::Error>,
}

impl Session {
    pub fn new(global: Global) -> Self {
        Self {
            paint: paint_for(&io::stdout(), &global),
            global,
            tree: None,
            locator: Locator::default(),
            workspaces: Vec::new(),
            has_findings: false,
            write_error: None,
        }
    }

    pub fn verbosity(&self) -> Verbosity {
        if self.global.verbose {
            Verbosity::Verbose
        } else {
            Verbosity::Normal
        }
    }

    pub fn config_flag(&self) -> Option<&Path> {
        self.global.config.as_deref()
    }

    pub fn location(&self) -> Result<Location> {
        match self.config_flag() {
            Some(config) => Location::of_config(config),
            None => Location::above(Path::new(".")),
        }
    }

    pub fn open_tree(&mut self, location: &Location) -> Arc<Tree> {
        let tree = Arc::new(Tree::new(&location.root));
        self.use_tree(tree.clone());
        tree
    }

    /// Makes later diagnostics point into `tree`.
    pub fn use_tree(&mut self, tree: Arc<Tree>) {
        self.tree = Some(tree);
        self.locator = Locator::default();
    }

    pub fn project(&mut self) -> Result<Project> {
        let location = self.location()?;
        let mut tree = self.open_tree(&location);
        if self.global.tracked {
            // Were these two taken for absent, `generate` would start a new lock file over the old one.
            let own = [
                &location.config_file,
                &lock::path_beside(&location.config_file),
            ];
            tree = Arc::new(tree.without_untracked(&own.map(String::as_str))?);
            self.use_tree(tree.clone());
        }
        Project::open(tree, &location.config_file)
    }

    pub fn selection(&self, flags: Select) -> Selection {
        let mut selection = Selection::from(flags);
        selection.test = selection
            .test
            .strs()
            .map(|it| self.in_project(it))
            .collect();
        selection
    }

    /// `test` with its path from the project root, if that path names a file from the working directory.
    pub fn in_project(&self, test: &str) -> String {
        let (path, _) = TestId::split(test);
        let (Ok(file), Ok(location)) = (dunce::canonicalize(path), self.location()) else {
            return test.to_owned();
        };
        let tree = Tree::new(&location.root);
        match tree.exists(path) && !Path::new(path).is_absolute() && !path.starts_with('.') {
            true => test.to_owned(),
            false => tree.path_to(&file) + &test[path.len()..],
        }
    }

    /// Keeps `workspace` until the process exits.
    pub fn keep(&mut self, workspace: Workspace) -> Arc<Workspace> {
        let workspace = Arc::new(workspace);
        self.workspaces.push(workspace.clone());
        workspace
    }

    /// The project's matrix, with its warnings printed. Errors stop the command.
    pub fn workspace(&mut self, purpose: Purpose) -> Result<Arc<Workspace>> {
        let workspace = Workspace::open(self.project()?, purpose)?.without_errors()?;
        self.report(workspace.diagnostics.clone());
        Ok(self.keep(workspace))
    }

    /// Under `--verbose`, prints on standard error what became of each id in the catalogue's files.
    pub fn note_decisions(&mut self, requirements: &[Requirement], others: &[Decision]) {
        if self.global.verbose {
            let locator = self.locator(decisions::files(requirements, others));
            let text = decisions::text(requirements, others, locator);
            self.note(&text);
        }
    }

    /// A locator that has the files at `paths`. No file is read twice.
    pub fn locator<'a>(&mut self, paths: impl IntoIterator<Item = &'a str>) -> &Locator {
        if let Some(tree) = &self.tree {
            sources::read_into(&mut self.locator, tree, paths);
        }
        &self.locator
    }

    /// Makes warnings errors under `--deny warnings`, and lets errors count towards the exit code.
    pub fn record(&mut self, diagnostics: &mut [Diagnostic]) {
        if self.global.deny.is_some() {
            for diagnostic in diagnostics.iter_mut() {
                diagnostic.severity = Severity::Error;
            }
        }
        self.has_findings |= has_errors(diagnostics);
    }

    /// Records diagnostics, and returns them sorted.
    pub fn record_sorted(&mut self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        self.record(&mut diagnostics);
        diagnostics::sort(&mut diagnostics);
        diagnostics
    }

    /// Records diagnostics, prints them on standard error, and returns them sorted.
    pub fn report(&mut self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let sorted = self.record_sorted(diagnostics);
        let paint = paint_for(&io::stderr(), &self.global);
        let verbosity = self.verbosity();
        let locator = self.locator(diagnostics::files(&sorted, verbosity));
        let text = diagnostics::text(&sorted, verbosity, locator, paint);
        self.note(&text);
        sorted
    }

    /// Whether no error has been recorded.
    pub fn is_well(&self) -> bool {
        !self.has_findings
    }

    /// Prints on standard output. A reader that has gone away, as `head` does, is no error.
    pub fn print(&mut self, text: &str) {
        if let Err(error) = write_stdout(text, self.paint)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.write_error.get_or_insert(error);
        }
    }

    /// Prints one line that may hold users' text.
    pub fn print_line(&mut self, line: &str) {
        self.print(&format!("{}\n", clean(line)));
    }

    /// Says what became of a generated file.
    pub fn print_written(&mut self, path: &str, written: Written) {
        match written {
            Written::Unchanged => self.print_line(&format!("{path} is up to date")),
            Written::Created | Written::Updated => self.print_line(&format!("Wrote {path}")),
        }
    }

    /// Prints what the user could do next.
    pub fn print_next(&mut self, step: &str) {
        let label = self.paint.tone(Tone::Strong, "Next:");
        self.print(&format!("{label} {}\n", clean(step)));
    }

    /// Prints on standard error.
    pub fn note(&self, text: &str) {
        // If that fails, there is nowhere left to complain.
        let _ = AutoStream::always(io::stderr().lock()).write_all(text.as_bytes());
    }

    /// Reports why the command failed, if it did, and gives the exit code.
    pub fn finish(mut self, outcome: Result<()>) -> ExitCode {
        let code = match outcome.and_then(|()| self.check_stdout()) {
            Ok(()) if self.has_findings => ExitCode::from(EXIT_FINDINGS),
            Ok(()) => ExitCode::SUCCESS,
            Err(Failure(causes)) => {
                self.report(causes);
                ExitCode::from(EXIT_FAILURE)
            }
        };
        if code != ExitCode::SUCCESS {
            self.note_hidden_files();
        }
        // See `workspaces`.
        std::mem::forget(self);
        code
    }

    /// No diagnostic can tell that a file which `--tracked` hides is its cause.
    fn note_hidden_files(&self) {
        let hidden = self.tree.as_ref().map(|tree| tree.hidden_files());
        if let Some(hidden) = hidden.filter(|hidden| !hidden.is_empty()) {
            self.note(&format!(
                "Left out, since git does not track them: {}\n\
                 If the matrix needs one, `git add` it. If not, run `reqmatrix generate --tracked`.\n",
                clean(&quoted_list(hidden))
            ));
        }
    }

    fn check_stdout(&self) -> Result<()> {
        let Some(error) = &self.write_error else {
            return Ok(());
        };
        let message = format!("cannot write the output: {error}");
        Diagnostic::error(Code::Unwritable, message, "check where it is sent").fail()
    }
}

fn write_stdout(text: &str, paint: Paint) -> io::Result<()> {
    if paint.colour {
        // This turns escape sequences into calls that an old Windows console understands.
        AutoStream::always(io::stdout().lock()).write_all(text.as_bytes())?;
    } else {
        io::stdout().write_all(text.as_bytes())?;
    }
    io::stdout().flush()
}

fn paint_for(stream: &impl RawStream, global: &Global) -> Paint {
    let colour = match global.color {
        clap::ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
        clap::ColorChoice::Always => true,
        clap::ColorChoice::Never => false,
    };
    Paint { colour }
}
