//! What results and subclasses need to know of one class.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{Header, Text, Visibility};
use super::library::{self, Library, TEMPLATES};
use super::names::{self, Template};
use super::syntax::{self, Class, Language, Method, SourceFile};
use crate::frameworks::TestFiles;
use crate::model::TestId;

pub struct KnownClass {
    pub path: Arc<str>,
    pub binary_name: String,
    /// `package.Outer.Inner`, as Kotlin's multiplatform plugin reports a nested class.
    dotted_name: Option<String>,
    /// `Outer::Inner`
    pub spelling: String,
    /// What Surefire may call it with phrased names.
    pub phrases: Vec<String>,
    pub has_custom_runner: bool,
    /// Each of its tests may run several times, with different arguments for the class.
    pub is_repeated: bool,
    pub is_abstract: bool,
    /// The binary name of the class that the build must run for this one to run. `None` if it never runs.
    pub launched_as: Option<String>,
    pub name: String,
    pub package: String,
    pub imports: Arc<[String]>,
    pub supertypes: Vec<String>,
    /// The names of all its methods.
    pub declared: FxHashSet<String>,
    /// Those of its methods that have `$module` after their names once they are compiled.
    pub internal: FxHashSet<String>,
    /// The methods that are tests or have an annotation.
    pub methods: FxHashMap<String, Role>,
    /// The names of those methods, by their display names.
    by_display_name: FxHashMap<String, Vec<String>>,
    pub templates: Vec<(String, Template)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A test that has one result in a run.
    SingleTest,
    Test,
    ClassHook,
    /// A hook of TestNG's that surrounds other classes too.
    SuiteHook,
    /// It may be a test by an annotation of the project's own.
    Other,
}

/// A method that a result could be of.
pub struct Match<'a> {
    pub method: &'a str,
    pub role: Role,
    pub case: String,
}

impl KnownClass {
    fn new(path: &Arc<str>, file: &SourceFile, imports: &Arc<[String]>, class: &Class) -> Self {
        let is_inside = |annotations: &[&str]| {
            let has = |class: &Class| {
                annotations
                    .iter()
                    .any(|own| class.header.has_annotation(own))
            };
            file.outwards(class).any(has)
        };
        let binary_name = file.binary_name(class);
        let is_dotted = file.language == Language::Kotlin && class.outer.is_some();
        let is_internal =
            |method: &&Method| method.header.modifiers.visibility == Visibility::Module;
        let name_of = |method: &Method| method.name.to_owned();
        let mut known = Self {
            path: path.clone(),
            dotted_name: is_dotted.then(|| binary_name.replace('$', ".")),
            binary_name,
            spelling: class.path.path.join("::"),
            phrases: phrases(file, class),
            has_custom_runner: is_inside(&["RunWith"]),
            is_repeated: is_inside(&["RunWith", "ParameterizedClass", "ClassTemplate"]),
            is_abstract: class.is_abstract(),
            launched_as: launched_as(file, class),
            name: class.name.to_owned(),
            package: file.package.clone(),
            imports: imports.clone(),
            declared: class.methods.iter().map(name_of).collect(),
            internal: class
                .methods
                .iter()
                .filter(is_internal)
                .map(name_of)
                .collect(),
            supertypes: class.supertypes.iter().map(|&own| own.to_owned()).collect(),
            methods: FxHashMap::default(),
            by_display_name: FxHashMap::default(),
            templates: Vec::new(),
        };
        known.add_methods(file, class);
        known
    }

    pub fn is(&self, other: &Self) -> bool {
        self.path == other.path && self.spelling == other.spelling
    }

    /// What results call it, where they have no display name.
    pub fn real_names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.binary_name).chain(&self.dotted_name)
    }

    pub fn has_real_name(&self, name: &str) -> bool {
        self.real_names().any(|own| own == name)
    }

    pub fn has_display_name(&self, name: &str) -> bool {
        self.by_display_name.contains_key(name)
    }

    fn add_methods(&mut self, file: &SourceFile, class: &Class) {
        for method in &class.methods {
            if !method.header.annotations.is_empty() {
                self.add_method(file, method);
            }
        }
        let mut names = FxHashSet::default();
        for (method, library) in Library::imported_by(file).tests_of(class) {
            let is_single = names.insert(method.name)
                && library != Library::TestNg
                && !TEMPLATES
                    .iter()
                    .any(|own| method.header.has_annotation(own));
            let role = if is_single {
                Role::SingleTest
            } else {
                Role::Test
            };
            self.methods.insert(method.name.to_owned(), role);
        }
    }

    fn add_method(&mut self, file: &SourceFile, method: &Method) {
        let (header, name) = (&method.header, method.name.to_owned());
        self.methods.insert(name.clone(), role_of_other(header));
        let display_name = match names::display_name(file.tokens, header) {
            Some(Text::Literal(text)) => Some(text),
            Some(Text::Computed) => None,
            // The generator `ReplaceUnderscores` can be turned on from outside the file.
            None => name.contains('_').then(|| name.replace('_', " ")),
        };
        if let Some(display_name) = display_name {
            let namesakes = self.by_display_name.entry(display_name).or_default();
            namesakes.push(name.clone());
        }
        // A disabled test has no cases.
        let template = Template::of(file.tokens, header, &name);
        let live = template.filter(|_| !header.has_annotation("Disabled"));
        self.templates.extend(live.map(|template| (name, template)));
    }

    fn found(&self, method: &str, case: String) -> Option<Match<'_>> {
        let (method, &role) = self.methods.get_key_value(method)?;
        Some(Match { method, role, case })
    }

    /// The method with the longest name that `name` starts with, before any parameters and case.
    fn opening(&self, name: &str) -> Option<Match<'_>> {
        names::splits(name).find_map(|(method, mut rest)| {
            if self.internal.contains(method) {
                rest = names::past_module(rest);
            }
            let (method, &role) = self.methods.get_key_value(method)?;
            let case = names::case_in(rest)?;
            Some(Match { method, role, case })
        })
    }

    /// The methods that have `name` as their own name or display name.
    pub fn called(&self, name: &str) -> Vec<Match<'_>> {
        let by_method = self.opening(name);
        // A generated display name is followed by the types of the parameters.
        let generated = name.strip_suffix(')').and_then(|_| name.split_once(" ("));
        let displayed = self.by_display_name.get(name).or_else(|| {
            let namesakes = self.by_display_name.get(generated?.0)?;
            Some(namesakes).filter(|all| all.iter().all(|method| method.contains('_')))
        });
        let displayed = displayed.into_iter().flatten();
        let by_display_name = displayed.filter_map(|method| self.found(method, String::new()));
        by_method.into_iter().chain(by_display_name).collect()
    }

    /// The methods that have a template which `name` fits.
    pub fn fitting(&self, name: &str) -> Vec<Match<'_>> {
        let templates = self.templates.iter();
        templates
            .filter_map(|(method, template)| self.found(method, template.case_of(name)?))
            .collect()
    }
}

fn launched_as(file: &SourceFile, class: &Class) -> Option<String> {
    let header = &class.header;
    if class.is_abstract() || header.is_private() || Library::Unknown.is_disabled_by(header) {
        return None;
    }
    match file.outer_of(class) {
        Some(outer) if outer.header.has_annotation("RunWith") => launched_as(file, outer),
        Some(outer) if class.is_inner() => {
            launched_as(file, outer).filter(|_| header.has_annotation("Nested"))
        }
        _ => Some(file.binary_name(class)),
    }
}

fn role_of_other(header: &Header) -> Role {
    const SUITE_HOOKS: [&str; 4] = ["BeforeSuite", "AfterSuite", "BeforeTest", "AfterTest"];
    if SUITE_HOOKS.iter().any(|name| header.has_annotation(name)) {
        Role::SuiteHook
    } else if library::is_hook(header) {
        Role::ClassHook
    } else {
        Role::Other
    }
}

/// The class's display name, alone and after those of the classes around it. Its simple name alone
/// is not among them, since that could be of any package.
fn phrases(file: &SourceFile, class: &Class) -> Vec<String> {
    let display_name = |class: &Class| match names::display_name(file.tokens, &class.header) {
        Some(Text::Literal(name)) => Some(name),
        _ => class
            .name
            .contains('_')
            .then(|| class.name.replace('_', " ")),
    };
    let mut phrases = Vec::from_iter(display_name(class));
    if class.outer.is_some() {
        let shown = |class: &Class| display_name(class).unwrap_or(class.name.to_owned());
        let mut names: Vec<String> = file.outwards(class).map(shown).collect();
        names.reverse();
        phrases.push(names.join(" "));
    }
    phrases
}

/// The classes of the file at `path`, by their spellings.
pub fn in_file(path: &Arc<str>, files: &TestFiles) -> Arc<FxHashMap<String, Arc<KnownClass>>> {
    files.cached(path, || {
        let classes = syntax::read_file(path, files, |file| {
            let imports = file.imports.clone().into();
            let classes = file.classes.iter();
            classes
                .map(|class| KnownClass::new(path, file, &imports, class))
                .map(|class| (class.spelling.clone(), Arc::new(class)))
                .collect()
        });
        classes.unwrap_or_default()
    })
}

pub fn of_test(test: &TestId, files: &TestFiles) -> Option<Arc<KnownClass>> {
    let (_, classes) = test.name().path.split_last()?;
    let known = in_file(&test.owner_name().into(), files);
    known.get(&classes.join("::")).cloned()
}
