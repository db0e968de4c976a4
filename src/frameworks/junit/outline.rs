//! Finds the tests of a Java file, and whether the build would run each of them.

use std::sync::Arc;

use super::build::Build;
use super::classes;
use super::hierarchy::Hierarchy;
use super::library::Library;
use super::skips::{self, SetUp};
use super::syntax::{self, Class, JavaFile, Method};
use crate::frameworks::{Cases, Group, Item, ItemKind, Outline, Refusal, TestFiles};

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

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let tokens = syntax::lex(text);
    let (mut items, mut groups, mut headers) = (Vec::new(), Vec::new(), Vec::new());
    let file = JavaFile::parse(&tokens);
    let finder = Finder::new(&file, path, files);
    for (position, class) in file.classes.iter().enumerate() {
        finder.add_tests(position, &mut items);
        let span = tokens.span(class.header.start, class.header.end);
        groups.push(Group { span, doc: None });
        headers.extend(class.header.for_outline(&tokens));
        for (method, _) in finder.imported.tests_of(class) {
            headers.extend(method.header.for_outline(&tokens));
        }
    }
    items.sort_by_key(|item| item.span.start);
    Outline {
        groups,
        headers,
        ..Outline::new(tokens, |_, found| *found = items)
    }
}

struct Finder<'a> {
    file: &'a JavaFile<'a>,
    path: &'a str,
    files: &'a TestFiles,
    imported: Library,
    /// For each class, the annotations of its hooks that always abort.
    aborting_hooks: Vec<Vec<String>>,
}

impl<'a> Finder<'a> {
    fn new(file: &'a JavaFile<'a>, path: &'a str, files: &'a TestFiles) -> Self {
        let set_ups = Arc::new(SetUp::all_of(file));
        let hooks_of = |position| skips::aborting_hooks(&set_ups, position, path, files);
        Self {
            file,
            path,
            files,
            imported: Library::imported_by(file),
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
            items.push(Item {
                name: class.path.child(method.name),
                span: self
                    .file
                    .tokens
                    .span(method.header.start, method.header.end),
                kind,
                cases: Cases::default(),
            });
        }
    }

    /// What the tests of the class at `position` get from it, and from the classes that it runs in.
    fn class_kind(&self, position: usize, library: Library) -> ItemKind {
        let class = &self.file.classes[position];
        let header = &class.header;
        // JUnit does not pass the annotation on to a subclass.
        let is_disabled =
            library.is_disabled_by(header) && (!class.is_abstract() || library == Library::TestNg);
        let is_private = header.has_keyword("private") && library != Library::TestNg;
        let mut hooks = self.aborting_hooks[position].iter();
        let own = ItemKind::skipped_if(is_disabled, "it is disabled")
            .or(ItemKind::refused_if(is_private, &PRIVATE_CLASS))
            .or(ItemKind::skipped_if(
                hooks.any(|hook| library.sets_up_with(hook)),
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
        let is_disabled = is_switched_off || library.is_disabled_by(&method.header);
        let kind = ItemKind::skipped_if(is_disabled, "it is disabled")
            .or(library.signature_kind(method, class))
            .or(ItemKind::skipped_if(
                skips::always_aborts(self.file, method),
                "its assumption never holds",
            ));
        if skips::is_placeholder(tokens, method) {
            kind.or(ItemKind::PLACEHOLDER)
        } else {
            kind
        }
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
