//! What one folder says about runners, in its `package.json` and by its config files.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::scripts::{self, Command};
use super::{Invocation, Tool, config};
use crate::files::paths;
use crate::frameworks::TestFiles;

const MANIFEST: &str = "package.json";
const WORKSPACE_FILES: [&str; 3] = ["pnpm-workspace.yaml", "lerna.json", "nx.json"];

pub struct Folder {
    pub path: String,
    /// Null if it has none.
    pub manifest: Value,
    pub is_workspace: bool,
    /// The runners that it depends on, starts or configures.
    pub tools: Vec<Tool>,
    dependencies: Vec<Tool>,
    commands: Vec<Command>,
    configs: OnceLock<Vec<String>>,
    invocations: [OnceLock<Vec<Invocation>>; Tool::ALL.len()],
}

/// The folders that hold `path`, nearest first, up to the top of the repository.
pub fn above(path: &str, files: &TestFiles) -> Arc<Vec<Arc<Folder>>> {
    files.cached(paths::folder(path), || {
        let above_root = (1..=files.tree.depth()).map(|levels| vec![".."; levels].join("/"));
        let folders = paths::ancestors(path).map(str::to_owned).chain(above_root);
        folders.map(|folder| Folder::at(&folder, files)).collect()
    })
}

/// Most folders have none of the files that are looked for, so this asks the listing where it can.
pub fn has_file(path: &str, files: &TestFiles) -> bool {
    if path.starts_with("../") {
        return files.source(path).is_some();
    }
    let listed = files.tree.files();
    listed.binary_search_by(|file| (**file).cmp(path)).is_ok()
}

impl Folder {
    pub fn at(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || Self::read(path, files))
    }

    fn read(path: &str, files: &TestFiles) -> Self {
        let has = |name: &str| has_file(&paths::below(path, name), files);
        let manifest = if has(MANIFEST) {
            config::read(&paths::below(path, MANIFEST), files)
        } else {
            Value::Null
        };
        let keys_of = |table: &str| {
            manifest[table]
                .as_object()
                .into_iter()
                .flat_map(|map| map.keys())
        };
        let packages = keys_of("dependencies").chain(keys_of("devDependencies"));
        let scripts = keys_of("scripts").filter_map(|name| manifest["scripts"][name].as_str());
        let mut folder = Self {
            path: path.to_owned(),
            is_workspace: !manifest["workspaces"].is_null() || WORKSPACE_FILES.into_iter().any(has),
            tools: Vec::new(),
            dependencies: packages
                .filter_map(|name| Tool::of_dependency(name))
                .collect(),
            commands: scripts.flat_map(scripts::commands).collect(),
            configs: OnceLock::new(),
            invocations: Default::default(),
            manifest,
        };
        let named = Tool::ALL
            .into_iter()
            .filter(|&tool| folder.names(tool, files));
        folder.tools = named.collect();
        folder
    }

    fn names(&self, tool: Tool, files: &TestFiles) -> bool {
        self.depends_on(tool)
            || self.commands_of(tool).next().is_some()
            || self.config_of(tool, files).is_some()
            || (tool == Tool::Jest && !self.manifest["jest"].is_null())
    }

    pub fn is_package(&self) -> bool {
        self.manifest.is_object()
    }

    pub fn depends_on(&self, tool: Tool) -> bool {
        self.dependencies.contains(&tool)
    }

    /// The commands in its scripts that start `tool`.
    pub fn commands_of(&self, tool: Tool) -> impl Iterator<Item = &Command> {
        self.commands
            .iter()
            .filter(move |command| command.tool == Some(tool))
    }

    /// The commands in its scripts that give a file straight to node.
    pub fn plain_node_commands(&self) -> impl Iterator<Item = &Command> {
        self.commands
            .iter()
            .filter(|command| command.tool.is_none())
    }

    /// The path of the config file that `tool` would find here.
    pub fn config_of(&self, tool: Tool, files: &TestFiles) -> Option<String> {
        self.first_file(tool.config_names(), files)
    }

    /// Every file directly in it that is named like a config, such as `vitest.e2e.config.ts`.
    pub fn configs(&self, files: &TestFiles) -> &[String] {
        self.configs.get_or_init(|| {
            let with_prefix = |prefix: &str| {
                let (listed, prefix) = (files.tree.files(), paths::below(&self.path, prefix));
                let first = listed.partition_point(|path| **path < *prefix);
                listed[first..]
                    .iter()
                    .take_while(move |path| path.starts_with(&prefix))
            };
            // The listing does not reach above the project root, so the usual names are tried too.
            let usual = [Tool::Vitest, Tool::Jest].map(|tool| self.config_of(tool, files));
            with_prefix("vite")
                .chain(with_prefix("jest"))
                .filter(|path| paths::folder(path) == self.path)
                .map(|path| path.to_string())
                .chain(usual.into_iter().flatten())
                .collect()
        })
    }

    pub fn first_file(&self, names: &[&str], files: &TestFiles) -> Option<String> {
        let mut candidates = names.iter().map(|name| paths::below(&self.path, name));
        candidates.find(|path| has_file(path, files))
    }

    pub fn invocations(&self, tool: Tool, files: &TestFiles) -> &[Invocation] {
        self.invocations[tool as usize].get_or_init(|| {
            let mut invocations = tool.invocations(self, files);
            invocations.sort_by_key(|invocation| invocation.config.is_some());
            invocations
        })
    }
}
