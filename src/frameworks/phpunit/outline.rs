//! The tests of a PHP file, and why any of them does not count.

use std::sync::Arc;

use super::classes::{self, Class, Form, Method};
use super::collection::{Versions, is_collected};
use super::hierarchy::{Lineage, heirs, is_named_after};
use super::names::short;
use super::{DATA_SET, lexer};
use crate::frameworks::{Case, Cases, Group, Item, ItemKind, Outline, Refusal, TestFiles};
use crate::model::TestName;

const NOT_COLLECTED: Refusal = Refusal {
    why: "PHPUnit does not load its file",
    help: "end the file's name with `Test.php` and put it in a `<testsuite>` of phpunit.xml, \
           or name it in the `paths` of a [[runner]]",
};
const NOT_A_TEST_CASE: Refusal = Refusal {
    why: "its class does not extend `TestCase`",
    help: "extend `PHPUnit\\Framework\\TestCase`",
};
const MISNAMED: Refusal = Refusal {
    why: "PHPUnit runs only the class that is named after the file",
    help: "give the class a file of its own name",
};
const NO_HEIR: Refusal = Refusal {
    why: "no class that PHPUnit runs inherits it",
    help: "extend its class, or use its trait, in a test class",
};
const NOT_PUBLIC: Refusal = Refusal {
    why: "it is not public",
    help: "make it public",
};
const MARK_NOT_READ: Refusal = Refusal {
    why: "the PHPUnit of composer.json does not read its mark",
    help: "start its name with `test`; `#[Test]` needs PHPUnit 10, and `@test` is ignored beside \
           an attribute and from PHPUnit 12",
};

/// A class that PHPUnit runs, with what holds for all its tests.
struct Host {
    lineage: Arc<Lineage>,
    versions: Versions,
    set_up: ItemKind,
}

/// The outline has no group if the file has nothing that is meant for PHPUnit.
pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let tokens = lexer::lex(text);
    let classes = classes::classes(path, &tokens);
    let mut outline = Outline::new(tokens, |_, _| {});
    let is_loaded = is_collected(path, files);
    let own = Lineage::of_file(path, &classes, files).map(Arc::new);
    for class in &classes {
        let own = own.as_ref().filter(|own| Arc::ptr_eq(own.class(), class));
        let has_tests = class.methods.iter().any(Method::looks_like_test);
        let lineages = match own {
            Some(own) if is_loaded => vec![own.clone()],
            _ if has_tests => heirs(class, files),
            _ => Vec::new(),
        };
        let is_test_case = Lineage::of(class, &classes, files).is_test_case();
        let is_meant_for_phpunit = is_test_case
            || (class.form == Form::Trait && has_tests)
            || (is_loaded && is_named_after(class, path) && !files.is_named_by_own_runner(path));
        if lineages.is_empty() && !is_meant_for_phpunit {
            continue;
        }
        let refusal = match class.form {
            Form::Abstract | Form::Trait => &NO_HEIR,
            Form::Concrete if !is_test_case => &NOT_A_TEST_CASE,
            Form::Concrete if is_loaded => &MISNAMED,
            Form::Concrete => &NOT_COLLECTED,
        };
        let hosts: Vec<Host> = lineages
            .into_iter()
            .map(|it| Host::new(it, files))
            .collect();
        add_class(&mut outline, class, &hosts, refusal);
    }
    outline
}

/// Adds an item for each test of `class` in each of its `hosts`. One that none runs has `refusal`.
fn add_class(outline: &mut Outline, class: &Class, hosts: &[Host], refusal: &'static Refusal) {
    let name = TestName::default().child(short(&class.name));
    outline.groups.push(Group::named(name, class.span.clone()));
    outline.headers.extend_from_slice(&class.marks.headers);
    for method in class.methods.iter().filter(|it| it.looks_like_test()) {
        outline.headers.extend_from_slice(&method.marks.headers);
        let running = hosts.iter().filter(|host| host.runs(class, method));
        let mut items: Vec<Item> = running.map(|host| host.item(class, method)).collect();
        // A class that skips an inherited test says nothing of the classes that run it.
        if items.iter().any(|item| item.kind == ItemKind::Test) {
            items.retain(|item| item.kind == ItemKind::Test);
        } else if items.is_empty() {
            items.push(Item {
                name: test_name(class, class, method),
                span: method.span.clone(),
                kind: ItemKind::Refused(refusal),
                cases: Cases::default(),
            });
        }
        outline.items.extend(items);
    }
}

/// The name of a `method` of `declarer` as a test of `host`. Classes of other files may share a
/// short name, so they keep their namespace.
pub fn test_name(host: &Class, declarer: &Class, method: &Method) -> TestName {
    let class = if host.path == declarer.path {
        short(&host.name)
    } else {
        &host.name
    };
    TestName::default().child(class).child(&method.name)
}

impl Host {
    fn new(lineage: Arc<Lineage>, files: &TestFiles) -> Self {
        let versions = Versions::of(&lineage.class().path, files);
        let mut set_up = ItemKind::Test;
        for method in lineage.methods() {
            let is_hook = matches!(&*method.name, "setUp" | "setUpBeforeClass")
                || versions.read_from(&method.marks).any(|it| it.is_set_up);
            if is_hook {
                set_up = set_up.or(skip_in(&lineage, &method.name));
            }
        }
        Self {
            lineage,
            versions,
            set_up,
        }
    }

    fn runs(&self, class: &Class, method: &Method) -> bool {
        let used = self.lineage.method(&method.name);
        used.is_some_and(|(owner, _)| owner.name == class.name)
    }

    fn item(&self, class: &Class, method: &Method) -> Item {
        let is_marked = method.name.starts_with("test")
            || self.versions.read_from(&method.marks).any(|it| it.is_test);
        let data_sets = self.data_sets(method);
        let mut kind = ItemKind::refused_if(!method.is_public, &NOT_PUBLIC)
            .or(ItemKind::refused_if(!is_marked, &MARK_NOT_READ))
            .or(self.set_up)
            .or(skip_in(&self.lineage, &method.name))
            .or(ItemKind::skipped_if(
                data_sets.is_some_and(<[String]>::is_empty),
                "its data provider is empty",
            ));
        if method.is_placeholder {
            kind = kind.or(ItemKind::PLACEHOLDER);
        }
        let case = |name: &String| Case {
            name: name.clone(),
            kind: ItemKind::Test,
        };
        Item {
            name: test_name(self.lineage.class(), class, method),
            span: method.span.clone(),
            kind,
            cases: Cases {
                listed: data_sets.into_iter().flatten().map(case).collect(),
                is_complete: data_sets.is_some() || self.providers(method).is_empty(),
                ..Cases::default()
            },
        }
    }

    /// A project that allows old and new versions of PHPUnit names each provider in both ways.
    fn providers<'a>(&self, method: &'a Method) -> &'a [Option<String>] {
        let metadata = self.versions.read_from(&method.marks);
        let mut lists = metadata.map(|metadata| &metadata.providers[..]);
        lists.find(|list| !list.is_empty()).unwrap_or_default()
    }

    fn data_sets(&self, method: &Method) -> Option<&[String]> {
        let [Some(name)] = self.providers(method) else {
            return None;
        };
        let (_, provider) = self.lineage.method(name)?;
        let names = provider.data_sets.as_deref()?;
        (!names.iter().any(|name| name.contains(DATA_SET))).then_some(names)
    }
}

/// Whether the method called `name`, or one that it overrides and calls, always skips.
fn skip_in(lineage: &Lineage, name: &str) -> ItemKind {
    let mut kind = ItemKind::Test;
    for (_, method) in lineage.versions_of(name) {
        kind = kind.or(method.skip);
        if !method.calls_parent {
            break;
        }
    }
    kind
}
