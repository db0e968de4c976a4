//! Finds the tests of a Java or Kotlin file, and whether the build would run each of them.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::build::{self, Build};
use super::classes::{self, Role};
use super::hierarchy::Hierarchy;
use super::library::Library;
use super::skips::{self, SetUp};
use super::syntax::{Class, Language, Method, SourceFile};
use crate::frameworks::{
    Cases, Framework, Group, Guest, Item, ItemKind, Outline, Refusal, TestFile, TestFiles,
    whole_file,
};
use crate::model::TestName;

const ABSTRACT: Refusal = Refusal {
    why: "its class is abstract, and no class that runs inherits it",
    help: "add a subclass that the build runs and that does not override it",
};
const NOT_NESTED: Refusal = Refusal {
    why: "its inner class is not `@Nested`",
    help: "mark the class `@Nested`, which needs JUnit 5, or move it to a file of its own",
};
const PRIVATE_CLASS: Refusal = Refusal {
    why: "JUnit does not run a private class",
    help: "remove `private` from the class",
};
const OUTSIDE_CLASS: Refusal = Refusal {
    why: "JUnit does not run a function outside a class",
    help: "move it into a class",
};
const SUSPENDING: Refusal = Refusal {
    why: "JUnit runs no `suspend` function before version 6",
    help: "remove `suspend` and use `runTest`, or if the build has JUnit 6 after all, name the file in the `paths` of a [[runner]]",
};

/// The packages of Kotest's and Spek's specs, whose tests are calls and not methods.
const SPEC_PACKAGES: [&str; 3] = [
    "io.kotest.core.spec",
    "io.kotlintest.specs",
    "org.spekframework",
];

pub fn outline(language: Language, path: &str, text: &str, files: &TestFiles) -> Outline {
    let tokens = language.lex(text);
    let (mut items, mut groups, mut headers) = (Vec::new(), Vec::new(), Vec::new());
    let file = language.parse(&tokens);
    let finder = Finder::new(&file, path, files);
    for (position, class) in file.classes.iter().enumerate() {
        finder.add_tests(position, &mut items);
        let span = class.header.span.clone();
        groups.push(Group::named(class.path.clone(), span));
        headers.extend(class.header.for_outline(&tokens));
        for (method, _) in finder.imported.tests_of(class) {
            headers.extend(method.header.for_outline(&tokens));
        }
    }
    if items.is_empty() && SPEC_PACKAGES.iter().any(|own| file.imports_from(own)) {
        return whole_file::FRAMEWORK.outline(path, text, files);
    }
    let functions = file.functions.iter();
    for function in functions.filter(|own| own.header.has_annotation("Test")) {
        let kind = ItemKind::Refused(&OUTSIDE_CLASS);
        items.push(item(&TestName::default(), function, kind, &file));
        headers.extend(function.header.for_outline(&tokens));
    }
    items.sort_by_key(|item| item.span.start);
    Outline {
        strings: tokens.literals().collect(),
        groups,
        headers,
        ..Outline::new(tokens, |_, found| *found = items)
    }
}

/// The tests that each class of `file` inherits and does not override.
pub fn guests(file: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let classes = classes::in_file(file.path(), files);
    let mut guests = Vec::new();
    for class in classes.values().filter(|it| !it.supertypes.is_empty()) {
        let all = Hierarchy::preloaded(files);
        let segments = class.spelling.split("::");
        let name = segments.fold(TestName::default(), |name, segment| name.child(segment));
        let mut overridden: FxHashSet<&String> = class.declared.iter().collect();
        for base in all.with_supertypes(class).into_iter().skip(1) {
            for (method, role) in &base.methods {
                if matches!(role, Role::Test | Role::SingleTest) && !overridden.contains(method) {
                    guests.push(file.guest(name.child(method)));
                }
            }
            overridden.extend(&base.declared);
        }
    }
    guests
}

fn item(class: &TestName, method: &Method, kind: ItemKind, file: &SourceFile) -> Item {
    Item {
        name: class.child(method.name),
        span: method.header.span.clone(),
        kind,
        cases: Cases::of_rows(method.header.literal_row_count(file.tokens)),
    }
}

struct Finder<'a> {
    file: &'a SourceFile<'a>,
    path: &'a str,
    files: &'a TestFiles,
    imported: Library,
    jupiter_version: OnceCell<Option<u32>>,
    /// For each class, the annotations of its hooks that always abort.
    aborting_hooks: Vec<Vec<String>>,
}

impl<'a> Finder<'a> {
    fn new(file: &'a SourceFile<'a>, path: &'a str, files: &'a TestFiles) -> Self {
        let set_ups = Arc::new(SetUp::all_of(file));
        let hooks_of = |position| skips::aborting_hooks(&set_ups, position, path, files);
        Self {
            file,
            path,
            files,
            imported: Library::imported_by(file),
            jupiter_version: OnceCell::new(),
            aborting_hooks: (0..file.classes.len()).map(hooks_of).collect(),
        }
    }

    fn add_tests(&self, position: usize, items: &mut Vec<Item>) {
        let class = &self.file.classes[position];
        let mut in_build = None;
        for (method, library) in self.imported.tests_of(class) {
            let reached = if class.is_abstract() {
                self.inherited_kind(class, Some(method.name))
            } else {
                *in_build.get_or_insert_with(|| self.build_kind(class))
            };
            let kind = self
                .class_kind(position, library)
                .or(self.method_kind(method, class, library))
                .or(reached);
            items.push(item(&class.path, method, kind, self.file));
        }
    }

    /// What the tests of the class at `position` get from it, and from the classes that it runs in.
    fn class_kind(&self, position: usize, library: Library) -> ItemKind {
        let class = &self.file.classes[position];
        let header = &class.header;
        let heeded = library.heeded_in(self.file);
        // JUnit does not pass the annotation on to a subclass.
        let is_disabled =
            heeded.is_disabled_by(header) && (!class.is_abstract() || library == Library::TestNg);
        let is_private = header.is_private() && library != Library::TestNg;
        let mut hooks = self.aborting_hooks[position].iter();
        let own = ItemKind::skipped_if(is_disabled, "it is disabled")
            .or(ItemKind::refused_if(is_private, &PRIVATE_CLASS))
            .or(ItemKind::skipped_if(
                hooks.any(|hook| heeded.sets_up_with(hook)),
                "an assumption of its set-up never holds",
            ));
        // A static or abstract class runs elsewhere, whatever is said of the class around it.
        let Some(outer) = class
            .outer
            .filter(|_| class.is_inner() && !class.is_abstract())
        else {
            return own;
        };
        let is_run = match library {
            Library::Jupiter | Library::Unknown => header.has_annotation("Nested"),
            Library::JUnit3 | Library::JUnit4 => self.is_in_custom_runner(class),
            Library::TestNg => true,
        };
        self.class_kind(outer, library)
            .or(own)
            .or(ItemKind::refused_if(!is_run, &NOT_NESTED))
    }

    /// A JUnit 4 runner, such as `Enclosed`, may run the classes inside its own.
    fn is_in_custom_runner(&self, class: &Class) -> bool {
        let mut around = self.file.outwards(class).skip(1);
        around.any(|outer| outer.header.has_annotation("RunWith"))
    }

    fn method_kind(&self, method: &Method, class: &Class, library: Library) -> ItemKind {
        let tokens = self.file.tokens;
        // TestNG heeds a class's `@Test` only for the methods that have none of their own.
        let test = method.header.annotation("Test");
        let is_switched_off = test
            .or(class.header.annotation("Test"))
            .is_some_and(|test| {
                test.sets(tokens, "enabled", "false") || test.sets(tokens, "invocationCount", "0")
            });
        let is_disabled =
            is_switched_off || library.heeded_in(self.file).is_disabled_by(&method.header);
        let is_suspending = method.header.modifiers.is_suspending && !self.runs_suspending();
        let kind = ItemKind::skipped_if(is_disabled, "it is disabled")
            .or(library.signature_kind(method, class))
            .or(ItemKind::refused_if(is_suspending, &SUSPENDING))
            .or(ItemKind::skipped_if(
                skips::always_aborts(self.file, method),
                "its assumption never holds",
            ));
        if skips::is_placeholder(self.file, method) {
            kind.or(ItemKind::PLACEHOLDER)
        } else {
            kind
        }
    }

    fn runs_suspending(&self) -> bool {
        const FIRST_WITH_SUSPEND: u32 = 6;
        let version = self
            .jupiter_version
            .get_or_init(|| build::jupiter_version(self.path, self.files));
        *version >= Some(FIRST_WITH_SUSPEND) || self.files.is_named_by_runner(self.path)
    }

    /// Whether a class that runs inherits `method` from the abstract `class`, or with none, its nested classes.
    fn inherited_kind(&self, class: &Class, method: Option<&str>) -> ItemKind {
        let known = classes::in_file(&self.path.into(), self.files);
        let all = Hierarchy::of(self.files);
        let is_inherited = known
            .get(&class.path.path.join("::"))
            .is_some_and(|base| all.heirs(base, method, self.files).next().is_some());
        ItemKind::refused_if(!is_inherited, &ABSTRACT)
    }

    /// Whether the build hands `class` to the library, or hands it a class that runs this one.
    fn build_kind(&self, class: &Class) -> ItemKind {
        let build = Build::of(self.path, self.files);
        let mut kind = ItemKind::Test;
        for class in self.file.outwards(class) {
            if class.is_abstract() {
                return self.inherited_kind(class, None);
            }
            if !self.files.is_named_by_runner(self.path) {
                kind = build.kind_of(self.path, &self.file.binary_name(class), self.files);
            }
            let is_in_abstract =
                class.is_inner() && self.file.outwards(class).any(Class::is_abstract);
            let runs_in_outer = class.is_inner() || self.is_in_custom_runner(class);
            if !is_in_abstract && (kind == ItemKind::Test || !runs_in_outer) {
                break;
            }
        }
        kind
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.java.txt");
        insta::assert_snapshot!(describe_outline("ServerTest.java", text));
    }

    #[test]
    fn kotlin_fixture() {
        let text = include_str!("kotlin/fixture.kt.txt");
        insta::assert_snapshot!(describe_outline("ServerTest.kt", text));
    }

    #[test]
    fn the_annotations_of_tests_and_classes_are_headers() {
        let text = r#"@Tag("a") class ATest {
            @Tag("helper") void helper() {}
            @DisplayName("b " + B) @Test void b(@Tag("parameter") int n) {}
            @ParameterizedTest(name = "c {0}", autoCloseArguments = false) void c(int n) {}
            @org.testng.annotations.Test(priority = 1, description = "d") void d() {}
        }"#;
        insta::assert_snapshot!(describe_outline("ATest.java", text));
    }
}
