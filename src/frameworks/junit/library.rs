//! Which testing library a method is written for, and what that library asks of it.

use super::header::{Annotation, Header};
use super::syntax::{Class, Method, Returns, SourceFile};
use crate::frameworks::{ItemKind, Refusal};

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    JUnit3,
    JUnit4,
    /// JUnit 5 and later.
    Jupiter,
    TestNg,
    /// The file does not say whose `@Test` it uses. Jupiter's rules for signatures apply.
    Unknown,
}

/// Jupiter's annotations for a method that gives several results.
pub const TEMPLATES: [&str; 4] = [
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];

const PACKAGES: [(&str, Library); 3] = [
    ("org.junit.jupiter.api", Library::Jupiter),
    ("org.junit", Library::JUnit4),
    ("org.testng.annotations", Library::TestNg),
];

const PRIVATE: Refusal = Refusal {
    why: "JUnit does not run a private or static method",
    help: "remove `private` or `static`",
};
const NOT_PUBLIC: Refusal = Refusal {
    why: "JUnit 3 and 4 run only the public methods of public classes",
    help: "make the method and its class `public`",
};
const RETURNS_VALUE: Refusal = Refusal {
    why: "a test method that returns a value is not run",
    help: "make it `void`, or in Kotlin give it the type `Unit`",
};
const VOID_FACTORY: Refusal = Refusal {
    why: "a `@TestFactory` that is `void` gives no tests",
    help: "return its dynamic tests, or mark it `@Test`",
};
const IN_TEST_CASE: Refusal = Refusal {
    why: "a subclass of `TestCase` runs only the methods whose names start with `test`",
    help: "rename it, or stop extending `TestCase`",
};

impl Library {
    /// The library whose `@Test` the file imports. An import by name wins over one with a `*`.
    pub fn imported_by(file: &SourceFile) -> Self {
        let importing = |suffix: &str| {
            let imports = file.imports.iter();
            imports
                .filter_map(|import| import.strip_suffix(suffix))
                .find_map(Self::of_package)
        };
        importing(".Test")
            .or_else(|| importing(".*"))
            .unwrap_or(Self::Unknown)
    }

    fn of_package(package: &str) -> Option<Self> {
        let known = PACKAGES.iter().find(|(name, _)| *name == package);
        known.map(|(_, library)| *library)
    }

    /// Every method of `class` that is declared as a test. `self` is the file's library.
    pub fn tests_of<'c, 'a>(
        self,
        class: &'c Class<'a>,
    ) -> impl Iterator<Item = (&'c Method<'a>, Self)> {
        let of_test = move |test: &Annotation| Self::of_package(test.package).unwrap_or(self);
        let is_test_case = extends_test_case(class);
        // TestNG's `@Test` on a class makes a test of each public method.
        let is_all_tests = class.header.annotation("Test").map(of_test) == Some(Self::TestNg);
        class.methods.iter().filter_map(move |method| {
            let header = &method.header;
            let is_plain = header.is_public() && method.returns != Returns::Value;
            let library = if TEMPLATES.iter().any(|name| header.has_annotation(name)) {
                Self::Jupiter
            } else if header.has_annotation("Theory") {
                Self::JUnit4
            } else if let Some(test) = header.annotation("Test") {
                of_test(test)
            } else if is_plain && is_test_case && method.name.starts_with("test") {
                Self::JUnit3
            } else if is_plain && is_all_tests && !is_hook(header) {
                Self::TestNg
            } else {
                return None;
            };
            Some((method, library))
        })
    }

    /// Whether the library runs a method that is declared so.
    pub fn signature_kind(self, method: &Method, class: &Class) -> ItemKind {
        let header = &method.header;
        let is_hidden = header.is_private() || header.modifiers.is_static;
        let is_public = header.is_public() && (class.header.is_public() || class.is_abstract());
        let is_factory = header.has_annotation("TestFactory");
        let is_old = matches!(self, Self::JUnit3 | Self::JUnit4);
        let refusal = if is_hidden && self != Self::TestNg {
            &PRIVATE
        } else if is_factory && method.returns == Returns::Void {
            &VOID_FACTORY
        } else if !is_factory && method.returns == Returns::Value {
            &RETURNS_VALUE
        } else if is_old && !is_public {
            &NOT_PUBLIC
        } else if is_old && !method.name.starts_with("test") && extends_test_case(class) {
            &IN_TEST_CASE
        } else {
            return ItemKind::Test;
        };
        ItemKind::Refused(refusal)
    }

    /// The library whose ways to skip and to set up `file` may use. Those of kotlin.test stand for
    /// the ones of whichever library runs the tests.
    pub fn heeded_in(self, file: &SourceFile) -> Self {
        if file.imports_from("kotlin.test") {
            Self::Unknown
        } else {
            self
        }
    }

    /// Whether an annotation of this class or method switches it off. No library heeds another's.
    pub fn is_disabled_by(self, header: &Header) -> bool {
        let names: &[&str] = match self {
            Self::Jupiter => &["Disabled"],
            Self::JUnit3 | Self::JUnit4 | Self::TestNg => &["Ignore"],
            Self::Unknown => &["Disabled", "Ignore"],
        };
        let is_of_kotlin = |ignore: &Annotation| ignore.package == "kotlin.test";
        names.iter().any(|name| header.has_annotation(name))
            || header.annotation("Ignore").is_some_and(is_of_kotlin)
    }

    /// Whether the library runs a method with this annotation before its tests.
    pub fn sets_up_with(self, annotation: &str) -> bool {
        let libraries: &[Self] = match annotation {
            "BeforeEach" | "BeforeAll" => &[Self::Jupiter],
            "Before" => &[Self::JUnit4],
            "BeforeClass" => &[Self::JUnit4, Self::TestNg],
            "BeforeMethod" | "BeforeTest" | "BeforeSuite" => &[Self::TestNg],
            _ => return false,
        };
        self == Self::Unknown || libraries.contains(&self)
    }
}

fn extends_test_case(class: &Class) -> bool {
    !class.header.has_annotation("RunWith") && class.supertypes.contains(&"TestCase")
}

/// Whether it is the header of a method that runs before or after tests.
pub fn is_hook(header: &Header) -> bool {
    let mut names = header.annotations.iter().map(|annotation| annotation.name);
    names.any(|name| name.starts_with("Before") || name.starts_with("After"))
}
