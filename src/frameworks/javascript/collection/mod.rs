//! Which runner a file is written for, and whether that runner would collect it.

mod config;
mod deno;
mod folder;
mod imports;
mod jest;
mod mocha;
mod node;
mod patterns;
mod playwright;
mod scripts;
mod selection;
mod tool;
mod vitest;

use std::sync::{Arc, OnceLock};

use super::FRAMEWORK;
use super::lexer::{self, Dialect};
use crate::frameworks::test_files::default_home;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{ItemKind, TestFiles, is_file_of};
use folder::Folder;
pub use imports::DENO_TEST;
use imports::Provider;
use selection::{Candidate, Selection};
pub use tool::Tool;

/// One way in which the project starts a runner.
#[derive(Clone)]
pub struct Invocation {
    /// The folder that it starts in.
    pub home: String,
    /// Its config file, from `home`, if the runner would not find that by itself.
    pub config: Option<String>,
    /// The other options that its tests need.
    pub options: Vec<String>,
    /// Whether one of its files has an `.only`, once an outline has asked.
    pub has_focus: Arc<OnceLock<bool>>,
    origin: Origin,
    selection: Arc<Selection>,
}

/// What shows that the project starts a runner in some way.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// A config file, or the lack of one.
    Settings,
    Script,
    /// A script that runs one file as a program, which says nothing of how other files are run.
    Program,
}

impl Invocation {
    fn new(home: &str, selection: Selection) -> Self {
        Self {
            home: home.to_owned(),
            config: None,
            options: Vec::new(),
            has_focus: Arc::default(),
            origin: Origin::Settings,
            selection: Arc::new(selection),
        }
    }

    /// The paths of the files that it loads, other than those with in-source tests.
    pub fn files<'a>(&self, files: &'a TestFiles) -> impl Iterator<Item = &'a Arc<str>> {
        files.tree.files().iter().filter(|path| {
            is_file_of(&FRAMEWORK, path)
                && self
                    .selection
                    .takes(&Candidate::new(path, false, files), files)
        })
    }

    /// A config that no script names may be only a project of a config further up.
    fn is_entry_point(&self) -> bool {
        self.origin != Origin::Settings || self.selection.has_projects()
    }
}

/// What the project's runners make of one file.
pub struct Collection {
    pub tool: Tool,
    /// The invocation that collects it, if any does.
    pub invocation: Option<Invocation>,
}

impl Collection {
    /// The same as [`Self::of`], for a file that has not been lexed.
    pub fn at(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || {
            let source = files.source(path);
            let text = source.as_ref().map_or("", |source| &source.text);
            Self::of(path, &lexer::lex(text, Dialect::of(path)), files)
        })
    }

    pub fn of(path: &str, tokens: &Tokens, files: &TestFiles) -> Self {
        let folders = folder::above(path, files);
        let provider = imports::provider(tokens);
        let candidate = Candidate::new(path, provider == Provider::InSource, files);
        let tools = possible_tools(provider, &folders);
        let collected_by = |&tool: &Tool| {
            let invocation = invocations(tool, path, &folders, files)
                .into_iter()
                .filter(|invocation| invocation.selection.takes(&candidate, files))
                .min_by_key(|invocation| !invocation.is_entry_point())?;
            let invocation = Some(invocation);
            Some(Self { tool, invocation })
        };
        tools.iter().find_map(collected_by).unwrap_or(Self {
            tool: tools.first().copied().unwrap_or(Tool::Unknown),
            invocation: None,
        })
    }

    /// What every test of the file at `path` inherits.
    pub fn kind(&self, path: &str, files: &TestFiles) -> ItemKind {
        let is_collected = self.invocation.is_some() || files.is_named_by_runner(path);
        ItemKind::refused_if(!is_collected, self.tool.refusal())
    }
}

/// The runners that could run a file, likeliest first.
fn possible_tools(provider: Provider, folders: &[Arc<Folder>]) -> Vec<Tool> {
    let mut named = folders.iter().flat_map(|folder| &folder.tools).copied();
    let mut tools: Vec<Tool> = match provider {
        Provider::InSource => vec![Tool::Vitest],
        // Bun stands in for the modules of these three.
        Provider::Tool(tool @ (Tool::Vitest | Tool::Jest | Tool::Node))
            if named.any(|named| named == Tool::Bun) =>
        {
            vec![tool, Tool::Bun]
        }
        Provider::Tool(tool) => vec![tool],
        Provider::OtherModule => named.collect(),
        Provider::Globals => named.filter(|&tool| tool != Tool::Playwright).collect(),
    };
    if tools.is_empty() {
        tools.push(Tool::Unknown);
    }
    tools
}

/// The invocations of `tool` that could reach the file at `path` below `folders`, nearest first.
fn invocations(
    tool: Tool,
    path: &str,
    folders: &[Arc<Folder>],
    files: &TestFiles,
) -> Vec<Invocation> {
    let mut found = Vec::new();
    for (position, folder) in folders.iter().enumerate() {
        found.extend_from_slice(folder.invocations(tool, files));
        // Deno goes by the nearest config, whose invocation already heeds those above it.
        if tool == Tool::Deno && !found.is_empty() {
            break;
        }
        // A package with its own copy of the runner stands alone, unless it is part of a workspace.
        let is_in_workspace = || {
            folders[position + 1..]
                .iter()
                .any(|above| above.is_workspace)
        };
        if folder.depends_on(tool) && !is_in_workspace() {
            break;
        }
    }
    if found
        .iter()
        .all(|invocation| invocation.origin == Origin::Program)
    {
        let package = folders.iter().find(|folder| folder.is_package());
        let home = package.map_or_else(|| default_home(path), |folder| folder.path.clone());
        found.push(default_invocation(tool, &home, files));
    }
    found
}

fn default_invocation(tool: Tool, home: &str, files: &TestFiles) -> Invocation {
    let make = || Invocation::new(home, tool.defaults(home, files));
    Invocation::clone(&files.cached(&format!("{tool:?} {home}"), make))
}
