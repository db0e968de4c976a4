//! Finds the functions and methods that pytest and unittest collect from a file.

mod cases;
mod fixtures;
mod refusals;
mod scope;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::NOTATION;
use super::folder::Folder;
use super::module::{Class, Definition, Function, Module, Namespace, Value};
use super::settings::Settings;
use super::syntax::{self, Statement};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Group, Header, Item, ItemKind, Outline, TestFiles};
use crate::model::TestName;
use scope::{Scope, Verdict};

/// Each subclass repeats the methods of its bases, so their number in one file needs a limit.
const MAX_INHERITED: usize = 20_000;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let tokens = syntax::lex(text);
    let statements = syntax::statements(&tokens);
    let mut outline = Outline {
        unbalanced: tokens.unbalanced,
        strings: tokens.strings().collect(),
        ..Outline::default()
    };
    if tokens.unbalanced.is_none() {
        let module = Module::read(path, &tokens, &statements, files);
        let folder = Folder::holding(path, files);
        let scope = Scope::of_module(&module.namespace, &folder, folder.discover(path, files));
        let mut collector = Collector::new(files.tree.in_repository(path), &folder.settings);
        let doc = syntax::module_docstring(&tokens, &statements);
        collector
            .groups
            .push(Group::named(TestName::default(), 0..text.len()).with_doc(doc));
        collector.collect(&module.namespace, &scope);
        outline.groups = std::mem::take(&mut collector.groups);
        outline.headers = std::mem::take(&mut collector.headers);
        outline.inherited = std::mem::take(&mut collector.inherited_names);
        outline.open_classes = std::mem::take(&mut collector.open_classes);
        outline.items = collector.into_items();
    }
    outline.comments = comments_and_docstrings(tokens, &statements);
    outline
}

fn comments_and_docstrings(tokens: Tokens, statements: &[Statement]) -> Vec<Range<usize>> {
    let docstring =
        |(position, head)| syntax::docstring(&tokens, head, statements.get(position + 1));
    let mut all: Vec<Range<usize>> = statements
        .iter()
        .enumerate()
        .filter_map(docstring)
        .collect();
    all.extend(syntax::module_docstring(&tokens, statements));
    all.extend(tokens.comments);
    all.sort_by_key(|comment| comment.start);
    all
}

struct Collector<'a> {
    /// From the top of the repository.
    path: String,
    settings: &'a Settings,
    groups: Vec<Group>,
    headers: Vec<Header>,
    /// Each function that looks like a test, under the name of its own class.
    declared: Vec<Item>,
    /// The live tests that subclasses inherit, by where each method starts.
    inherited: FxHashMap<usize, Vec<Item>>,
    /// Those, and the ones whose methods are in other files.
    inherited_names: Vec<TestName>,
    inherited_count: usize,
    open_classes: Vec<TestName>,
    /// The bodies of this file's classes so far. A base may also be another file's.
    own_bodies: FxHashSet<*const Namespace>,
}

impl<'a> Collector<'a> {
    fn new(path: String, settings: &'a Settings) -> Self {
        Self {
            path,
            settings,
            groups: Vec::new(),
            headers: Vec::new(),
            declared: Vec::new(),
            inherited: FxHashMap::default(),
            inherited_names: Vec::new(),
            inherited_count: 0,
            open_classes: Vec::new(),
            own_bodies: FxHashSet::default(),
        }
    }

    fn collect<'s>(&mut self, namespace: &'s Namespace, scope: &Scope<'s>) {
        self.add_headers(&namespace.attributes);
        for definition in &namespace.definitions {
            match &definition.value {
                Value::Function(function) => {
                    if let Some(item) = self.item(definition, function, scope) {
                        self.add_headers(&definition.attributes);
                        self.declared.push(item);
                    }
                }
                Value::Class(class) => {
                    self.add_headers(&definition.attributes);
                    let inner = scope.of_class(definition, class);
                    let group = Group::named(inner.name.clone(), definition.span.clone());
                    self.groups.push(group.with_doc(definition.doc.clone()));
                    self.collect(&class.body, &inner);
                    if inner.is_live() {
                        self.collect_inherited(class, &inner);
                    }
                    self.own_bodies.insert(&raw const *class.body);
                }
            }
        }
    }

    fn add_headers(&mut self, attributes: &[Range<usize>]) {
        self.headers
            .extend(attributes.iter().cloned().map(Header::attribute));
    }

    fn collect_inherited(&mut self, class: &Class, scope: &Scope) {
        if class.has_unknown_base() {
            self.open_classes.push(scope.name.clone());
        }
        let bases = class
            .lineage()
            .filter(|&body| !std::ptr::eq(body, &*class.body));
        for base in bases {
            let is_in_file = self.own_bodies.contains(&&raw const *base);
            for (definition, function) in base.functions() {
                self.inherited_count += 1;
                if self.inherited_count > MAX_INHERITED {
                    return;
                }
                let is_used = class
                    .provider(&definition.name)
                    .is_some_and(|body| std::ptr::eq(body, base));
                let item = self.item(definition, function, scope);
                if let Some(item) = item.filter(|item| is_used && item.kind == ItemKind::Test) {
                    self.inherited_names.push(item.name.clone());
                    if is_in_file {
                        self.inherited
                            .entry(item.span.start)
                            .or_default()
                            .push(item);
                    }
                }
            }
        }
    }

    fn item(&self, definition: &Definition, function: &Function, scope: &Scope) -> Option<Item> {
        let Verdict { kind, mut cases } = scope.judge(definition, function)?;
        let name = scope.name.child(&definition.name);
        let deselection = |name: &dyn Fn() -> String| {
            ItemKind::refused_if(
                self.settings.deselects(&self.path, name),
                &refusals::DESELECTED,
            )
        };
        for case in &mut cases.listed {
            case.kind = case
                .kind
                .or(deselection(&|| NOTATION.spell(&name.with_case(&case.name))));
        }
        let kind = kind.or(deselection(&|| NOTATION.spell(&name)));
        Some(Item {
            name,
            span: definition.span.clone(),
            kind,
            cases,
        })
    }

    /// A method is also a test of each subclass, and so counts even if its own class is not collected.
    fn into_items(mut self) -> Vec<Item> {
        let mut items = Vec::with_capacity(self.declared.len());
        for item in self.declared {
            let heirs = self.inherited.remove(&item.span.start).unwrap_or_default();
            if item.kind == ItemKind::Test || heirs.is_empty() {
                items.push(item);
            }
            items.extend(heirs);
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn outline_of_fixture() {
        let text = include_str!("fixture.py.txt");
        insta::assert_snapshot!(describe_outline("test_a.py", text));
    }

    #[test]
    fn a_module_can_skip_all_of_its_tests() {
        for statement in [
            "pytestmark = pytest.mark.skip",
            "broken = pytest.mark.skip; pytestmark = broken",
            "pytestmark = []; pytestmark.append(pytest.mark.skip)",
            "pytest.skip('why', allow_module_level=True)",
            "raise unittest.SkipTest('why')",
            "def setUpModule(): raise unittest.SkipTest('why')",
        ] {
            let outline =
                describe_outline("test_a.py", &format!("def test_a(): pass\n{statement}\n"));
            assert!(
                outline.starts_with("1-1: path [\"test_a\"], case []: skipped"),
                "{statement}"
            );
        }
    }

    #[test]
    fn no_prefix_of_a_file_causes_a_panic() {
        let text = include_str!("fixture.py.txt");
        let (_folder, files) = crate::frameworks::testing::project(&[]);
        for (end, _) in text.char_indices().step_by(3) {
            let outline = super::outline("test_a.py", &text[..end], &files);
            assert!(outline.items.is_sorted_by_key(|item| item.span.start));
        }
    }
}
