//! What the names of a module stand for. An import is followed to a file of the project on demand.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Class, Marks, Module};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::python::expression::{find, name_end, split};
use crate::frameworks::tokens::Tokens;

/// How many files a chain of imports is followed through.
const MAX_IMPORTS: usize = 6;
/// No dotted name of real code is longer, and aliases of aliases must not make one grow for ever.
const MAX_NAME_BYTES: usize = 256;
/// These are not worth looking for in the project.
const LIBRARIES: [&str; 7] = [
    "pytest",
    "unittest",
    "abc",
    "typing",
    "dataclasses",
    "functools",
    "object",
];

#[derive(Clone)]
pub enum Binding {
    /// A dotted name from outside the file, such as `pytest.mark.skip` or `..base.Base`.
    Imported(String),
    Class(Arc<Class>),
    Marks(Arc<Marks>),
    Constant(bool),
    Unknown,
}

pub struct Names<'a> {
    path: &'a str,
    files: &'a TestFiles,
    /// How many imports led to this file.
    depth: usize,
    globals: FxHashMap<String, Binding>,
    /// Those of the classes that are being read, from the outermost in.
    locals: Vec<FxHashMap<String, Binding>>,
}

/// The file that a module's name leads to from one folder.
struct ModulePath(Option<String>);

impl<'a> Names<'a> {
    pub fn new(path: &'a str, files: &'a TestFiles, depth: usize) -> Self {
        Self {
            path,
            files,
            depth,
            globals: FxHashMap::default(),
            locals: Vec::new(),
        }
    }

    pub fn into_globals(self) -> FxHashMap<String, Binding> {
        self.globals
    }

    pub fn enter_class(&mut self) {
        self.locals.push(FxHashMap::default());
    }

    pub fn leave_class(&mut self) {
        self.locals.pop();
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        let innermost = self.locals.last_mut().unwrap_or(&mut self.globals);
        innermost.insert(name.to_owned(), binding);
    }

    /// For a name whose value is changed in place. A class stays what it was.
    pub fn forget_value(&mut self, name: &str) {
        if !matches!(self.get(name), Some(Binding::Class(_))) {
            self.bind(name, Binding::Unknown);
        }
    }

    fn get(&self, name: &str) -> Option<&Binding> {
        let local = self.locals.last().and_then(|locals| locals.get(name));
        local.or_else(|| self.globals.get(name))
    }

    /// Binds the names of an `import` or `from` statement, and returns them.
    pub fn import<'t>(&mut self, tokens: &Tokens<'t>, statement: Range<usize>) -> Vec<&'t str> {
        let Some(keyword) = find(tokens, statement.clone(), "import") else {
            return Vec::new();
        };
        let mut prefix = tokens.spelled(statement.start + 1..keyword);
        if !prefix.is_empty() && !prefix.ends_with('.') {
            prefix.push('.');
        }
        let list = match tokens.at(keyword + 1) {
            "(" => tokens.inside(keyword + 1),
            _ => keyword + 1..statement.end,
        };
        let mut bound = Vec::new();
        for part in split(tokens, list, ",") {
            // `import a.b` binds `a`, and `import a.b as c` binds `c` to `a.b`.
            let (name, imported) = match find(tokens, part.clone(), "as") {
                Some(word) => (tokens.at(word + 1), part.start..word),
                None => (tokens.at(part.start), part.start..part.start + 1),
            };
            self.bind(
                name,
                Binding::Imported(prefix.clone() + &tokens.spelled(imported)),
            );
            bound.push(name);
        }
        bound
    }

    /// What the dotted name at `start` stands for, going by this file alone.
    pub fn lookup(&self, tokens: &Tokens, start: usize) -> Binding {
        let rest = tokens.spelled(start + 1..name_end(tokens, start));
        match self.get(tokens.at(start)) {
            None => Binding::Imported(tokens.at(start).to_owned() + &rest),
            Some(binding) if rest.is_empty() => binding.clone(),
            Some(Binding::Imported(name)) if name.len() < MAX_NAME_BYTES => {
                Binding::Imported(name.clone() + &rest)
            }
            Some(Binding::Class(outer)) => outer
                .nested(&rest[1..])
                .map_or(Binding::Unknown, Binding::Class),
            Some(_) => Binding::Unknown,
        }
    }

    /// Like `lookup`, but follows an import for as long as it leads to files of the project.
    pub fn resolve(&self, tokens: &Tokens, start: usize) -> Binding {
        let mut binding = self.lookup(tokens, start);
        let mut importer = self.path.to_owned();
        for _ in self.depth..MAX_IMPORTS {
            let Binding::Imported(name) = &binding else {
                break;
            };
            let Some((path, found)) = self.imported(name, &importer) else {
                break;
            };
            (importer, binding) = (path, found);
        }
        binding
    }

    /// The file that the dotted `name` comes from, and what it is there.
    fn imported(&self, name: &str, importer: &str) -> Option<(String, Binding)> {
        if LIBRARIES.contains(&name.split('.').next()?) {
            return None;
        }
        let (module, member) = name.split_at(name.rfind('.')? + 1);
        let folder = paths::folder(importer);
        let found = self.files.cached(&format!("{module} {folder}"), || {
            ModulePath(self.file_of(module, importer))
        });
        let path = found.0.clone()?;
        let module = Module::load(&path, self.files, self.depth + 1)?;
        Some((path, module.bindings.get(member)?.clone()))
    }

    /// An absolute name is looked for in each folder above the importer, and in its `src`.
    fn file_of(&self, module: &str, importer: &str) -> Option<String> {
        let absolute = module.trim_start_matches('.');
        let mut folders = paths::ancestors(importer);
        let starts: Vec<String> = match module.len() - absolute.len() {
            0 => folders
                .flat_map(|folder| [folder.to_owned(), paths::below(folder, "src")])
                .collect(),
            dots => vec![folders.nth(dots - 1)?.to_owned()],
        };
        let stems = starts
            .iter()
            .map(|start| paths::join(start, &absolute.replace('.', "/")));
        stems
            .flat_map(|stem| [paths::below(&stem, "__init__.py"), stem + ".py"])
            .find(|path| self.files.source(path).is_some())
    }
}
