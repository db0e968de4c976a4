//! All of the project's C# classes: their parts, their names at run time, and which inherits from which.

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::FRAMEWORK;
use super::class::{Part, Type};
use super::parser;
use super::project::Project;
use super::syntax::{Class, File, TypeName, dotted};
use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::{TestFiles, is_file_of};
use crate::model::TestId;

#[derive(Default)]
pub struct Types {
    all: Vec<Type>,
    pub projects: Vec<Arc<Project>>,
    by_simple_name: FxHashMap<String, Vec<usize>>,
    /// By the name at run time, with a dot for each `+`.
    by_dotted_name: FxHashMap<String, Vec<usize>>,
    /// For each class of a file, the position of its type and of the part in that.
    by_file: FxHashMap<Arc<str>, Vec<(usize, usize)>>,
    global_usings: FxHashSet<String>,
    /// The attributes of each assembly, with the folder of its project.
    assembly_attributes: FxHashSet<(String, String)>,
}

impl Types {
    /// An outline asks for this. So it is made on one thread, while any others wait.
    pub fn of(files: &TestFiles) -> Arc<Self> {
        let read = || {
            let paths = files.tree.files().iter();
            let parsed = paths
                .filter(|path| is_file_of(&FRAMEWORK, path))
                .filter_map(|path| Some((path.clone(), parser::parse(&files.source(path)?.text))));
            Arc::new(Self::new(parsed, Project::all(files)))
        };
        let once = files.cached("", OnceLock::<Arc<Self>>::new);
        once.get_or_init(read).clone()
    }

    /// The project's types, or those of `text` alone if the project does not list its file.
    pub fn around(path: &str, text: &str, files: &TestFiles) -> Arc<Self> {
        let all = Self::of(files);
        let is_same = files.source(path).is_some_and(|own| own.text == text);
        if is_same && all.by_file.contains_key(path) {
            return all;
        }
        Arc::new(Self::new([(path.into(), parser::parse(text))], Vec::new()))
    }

    fn new(files: impl IntoIterator<Item = (Arc<str>, File)>, projects: Vec<Arc<Project>>) -> Self {
        let mut types = Self::default();
        let mut by_folder = FxHashMap::<&str, Vec<&Arc<Project>>>::default();
        for project in &projects {
            by_folder.entry(&project.folder).or_default().push(project);
        }
        for (path, file) in files {
            // Of several in one folder, it is one that compiles the file.
            let nearest = paths::ancestors(&path).find_map(|folder| by_folder.get(folder));
            let project = nearest.and_then(|all| all.iter().max_by_key(|it| it.compiles(&path)));
            types.add_file(&path, Arc::new(file), project.copied());
        }
        for position in 0..types.all.len() {
            if let Some(base) = types.base_of(&types.all[position]) {
                types.all[position].base = Some(base);
                types.all[base].children.push(position);
            }
        }
        Self { projects, ..types }
    }

    fn add_file(&mut self, path: &Arc<str>, file: Arc<File>, project: Option<&Arc<Project>>) {
        let folder = project.map_or("", |project| &project.folder);
        self.global_usings
            .extend(file.global_usings.iter().cloned());
        let attributes = file.assembly_attributes.iter();
        self.assembly_attributes
            .extend(attributes.map(|own| (folder.to_owned(), own.name.clone())));
        let mut placed: Vec<(usize, usize)> = Vec::new();
        for (position, name) in file.class_names().into_iter().enumerate() {
            let class = &file.classes[position];
            let own = self.type_for(class, class.outer.map(|outer| placed[outer].0), project);
            let Type { parts, methods, .. } = &mut self.all[own];
            for (index, method) in class.methods.iter().enumerate() {
                let namesakes = methods.entry(method.declaration.name.clone());
                namesakes.or_default().push((parts.len(), index));
            }
            placed.push((own, parts.len()));
            parts.push(Part {
                path: path.clone(),
                name,
                file: file.clone(),
                position,
            });
        }
        self.by_file.insert(path.clone(), placed);
    }

    /// The position of the type that `class` is a part of, which is added if it is new.
    fn type_for(
        &mut self,
        class: &Class,
        outer: Option<usize>,
        project: Option<&Arc<Project>>,
    ) -> usize {
        let name = &class.declaration.name;
        let runtime_name = match outer {
            Some(outer) => format!("{}+{name}", self.all[outer].runtime_name),
            None => dotted(&class.namespace, name),
        };
        let dotted_name = runtime_name.replace('+', ".");
        let container = dotted_name
            .rsplit_once('.')
            .unwrap_or_default()
            .0
            .to_owned();
        let namesakes = self.by_dotted_name.entry(dotted_name).or_default();
        let folder = project.map_or("", |project| &project.folder);
        let is_same =
            |own: &Type| own.is("partial") && own.arity() == class.arity && own.folder() == folder;
        if class.declaration.is("partial")
            && let Some(&known) = namesakes.iter().find(|&&own| is_same(&self.all[own]))
        {
            return known;
        }
        let position = self.all.len();
        namesakes.push(position);
        self.by_simple_name
            .entry(name.clone())
            .or_default()
            .push(position);
        self.all.push(Type {
            position,
            runtime_name,
            container,
            project: project.cloned(),
            parts: Vec::new(),
            outer,
            base: None,
            children: Vec::new(),
            methods: FxHashMap::default(),
        });
        position
    }

    fn base_of(&self, heir: &Type) -> Option<usize> {
        let mut parts = heir.parts.iter();
        parts.find_map(|part| self.resolve(part.class().base.as_ref()?, heir, &part.file))
    }

    /// The type that `name` means where `user` is declared: in the nearest container, or else imported.
    fn resolve(&self, name: &TypeName, user: &Type, file: &File) -> Option<usize> {
        let fits = |own: &&Type| own.arity() == name.arity && *own != user;
        let in_container = |container: &str| {
            let namesakes = self.called(&dotted(container, &name.dotted)).filter(fits);
            namesakes.max_by_key(|own| own.folder() == user.folder())
        };
        let enclosing = successors(Some(&*user.container), |container| {
            (!container.is_empty()).then(|| container.rsplit_once('.').unwrap_or_default().0)
        });
        let is_imported = |own: &&Type| {
            self.global_usings.contains(&own.container)
                || user
                    .project
                    .as_ref()
                    .is_some_and(|it| it.imports(&own.container))
        };
        let mut containers = enclosing.chain(file.usings.iter().map(String::as_str));
        let found = containers.find_map(in_container).or_else(|| {
            let imported = self
                .with_simple_name(&name.dotted)
                .filter(fits)
                .filter(is_imported);
            imported.max_by_key(|own| own.folder() == user.folder())
        });
        found.map(|own| own.position)
    }

    fn at<'a>(
        &'a self,
        positions: Option<&'a Vec<usize>>,
    ) -> impl Iterator<Item = &'a Type> + use<'a> {
        positions.into_iter().flatten().map(|&own| &self.all[own])
    }

    /// The types whose names at run time are `dotted_name`, if each `+` is read as a dot.
    pub fn called(&self, dotted_name: &str) -> impl Iterator<Item = &Type> + use<'_> {
        self.at(self.by_dotted_name.get(dotted_name))
    }

    pub fn with_simple_name(&self, name: &str) -> impl Iterator<Item = &Type> + use<'_> {
        self.at(self.by_simple_name.get(name))
    }

    pub fn in_file(&self, path: &str) -> impl Iterator<Item = (&Type, &Part)> + use<'_> {
        let placed = self.by_file.get(path).into_iter().flatten();
        placed.map(|&(own, part)| (&self.all[own], &self.all[own].parts[part]))
    }

    /// The classes that the `id` of a test names, each with the name of the method.
    pub fn classes_of_test<'i>(&self, id: &'i TestId) -> impl Iterator<Item = (&Type, &'i str)> {
        self.in_file(id.owner_name()).filter_map(|(class, part)| {
            let (method, path) = id.name().path.split_last()?;
            (part.name.path == path).then_some((class, &**method))
        })
    }

    /// `own`, and then each class around it.
    pub fn outwards<'a>(&'a self, own: &'a Type) -> impl Iterator<Item = &'a Type> {
        successors(Some(own), |own| self.all.get(own.outer?))
    }

    /// `own`, and then each class that it inherits from.
    pub fn lineage<'a>(&'a self, own: &'a Type) -> impl Iterator<Item = &'a Type> {
        successors(Some(own), |own| self.all.get(own.base?)).take(limits::NESTING)
    }

    /// The classes that inherit from `base`, and in which no other method hides `method`.
    pub fn heirs<'a>(&'a self, base: &'a Type, method: &'a str) -> impl Iterator<Item = &'a Type> {
        let mut waiting = vec![base.children.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(&next) = waiting.last_mut()?.next() else {
                    waiting.pop();
                    continue;
                };
                // `base` has the method too, so this also ends a cycle.
                let heir = &self.all[next];
                if !heir.methods.contains_key(method) && waiting.len() < limits::NESTING {
                    waiting.push(heir.children.iter());
                    return Some(heir);
                }
            }
        })
    }

    pub fn is_imported(&self, namespace: &str, user: &Part) -> bool {
        let mut usings = user.file.usings.iter();
        usings.any(|own| own == namespace) || self.global_usings.contains(namespace)
    }

    /// Whether the assembly of `own` has the attribute `name`.
    pub fn assembly_has(&self, own: &Type, name: &str) -> bool {
        let key = (own.folder().to_owned(), name.to_owned());
        self.assembly_attributes.contains(&key)
    }
}
