//! A Java or Kotlin file as its package, imports, classes and methods.

use std::ops::Range;

use super::header::Header;
use super::{java, kotlin};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::Tokens;
use crate::model::TestName;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Java,
    Kotlin,
}

pub struct SourceFile<'a> {
    pub language: Language,
    pub tokens: &'a Tokens<'a>,
    /// Empty for the default package.
    pub package: String,
    /// Such as `org.junit.Test` or `org.junit.*`.
    pub imports: Vec<String>,
    /// Each comes after the class that holds it.
    pub classes: Vec<Class<'a>>,
    /// Those that lie outside any class.
    pub functions: Vec<Method<'a>>,
}

pub struct Class<'a> {
    pub header: Header<'a>,
    pub name: &'a str,
    /// Its name, after those of the classes around it.
    pub path: TestName,
    /// The position of the class that holds it.
    pub outer: Option<usize>,
    /// Without their packages and type arguments. Any superclass comes first.
    pub supertypes: Vec<&'a str>,
    /// Those that have a body.
    pub methods: Vec<Method<'a>>,
}

pub struct Method<'a> {
    pub header: Header<'a>,
    pub name: &'a str,
    pub returns: Returns,
    /// The tokens of its statements.
    pub body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    Void,
    Value,
    /// Only the compiler can tell, as for Kotlin's `fun f() = g()`.
    Inferred,
}

impl Language {
    pub const EXTENSIONS: [&str; 2] = ["java", "kt"];

    /// `None` if the file at `path` is in neither.
    pub fn of(path: &str) -> Option<Self> {
        match &*paths::extension(path) {
            "java" => Some(Self::Java),
            "kt" => Some(Self::Kotlin),
            _ => None,
        }
    }

    pub fn lex(self, text: &str) -> Tokens<'_> {
        match self {
            Self::Java => java::lex(text),
            Self::Kotlin => kotlin::lex(text),
        }
    }

    /// A file whose brackets do not balance has no classes.
    pub fn parse<'a>(self, tokens: &'a Tokens<'a>) -> SourceFile<'a> {
        let mut file = SourceFile {
            language: self,
            tokens,
            package: String::new(),
            imports: Vec::new(),
            classes: Vec::new(),
            functions: Vec::new(),
        };
        match self {
            _ if tokens.unbalanced.is_some() => {}
            Self::Java => java::read(&mut file),
            Self::Kotlin => kotlin::read(&mut file),
        }
        file
    }
}

/// What `read` makes of the file at `path`. `None` if that is no readable file of either language.
pub fn read_file<T>(
    path: &str,
    files: &TestFiles,
    read: impl FnOnce(&SourceFile) -> T,
) -> Option<T> {
    let (language, source) = (Language::of(path)?, files.source(path)?);
    Some(read(&language.parse(&language.lex(&source.text))))
}

impl<'a> SourceFile<'a> {
    /// Returns the position of the new class, which lies in the one at `outer`.
    pub fn add_class(
        &mut self,
        header: Header<'a>,
        name: &'a str,
        supertypes: Vec<&'a str>,
        outer: Option<usize>,
    ) -> usize {
        let around = outer.map(|outer| self.classes[outer].path.clone());
        self.classes.push(Class {
            header,
            name,
            path: around.unwrap_or_default().child(name),
            outer,
            supertypes,
            methods: Vec::new(),
        });
        self.classes.len() - 1
    }

    /// Whether it imports anything from `package`.
    pub fn imports_from(&self, package: &str) -> bool {
        let mut rests = self
            .imports
            .iter()
            .filter_map(|own| own.strip_prefix(package));
        rests.any(|rest| rest.starts_with('.'))
    }

    pub fn outer_of(&self, class: &Class) -> Option<&Class<'a>> {
        self.classes.get(class.outer?)
    }

    /// `class`, and then each class around it.
    pub fn outwards<'s>(&'s self, class: &'s Class<'a>) -> impl Iterator<Item = &'s Class<'a>> {
        std::iter::successors(Some(class), |class| self.outer_of(class))
    }

    /// `package.Outer$Inner`, which is how the JVM names a class.
    pub fn binary_name(&self, class: &Class) -> String {
        let classes = class.path.path.join("$");
        match self.package.as_str() {
            "" => classes,
            package => format!("{package}.{classes}"),
        }
    }
}

impl Class<'_> {
    pub fn is_abstract(&self) -> bool {
        self.header.modifiers.is_abstract
    }

    /// Whether each of its instances belongs to one of the class around it.
    pub fn is_inner(&self) -> bool {
        self.outer.is_some() && !self.header.modifiers.is_static
    }
}
