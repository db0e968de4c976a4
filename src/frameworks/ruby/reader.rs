//! Walks the code that runs when a file is loaded, and notes the classes and methods that it declares.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body;
use super::declarations::{Declarations, Example, Form, Marks, Scope, Style};
use super::syntax::{Call, constant, is_block, is_never_met, modifier, statements};
use super::title::Title;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{ItemKind, Refusal};

const NEVER_CALLED: Refusal = Refusal {
    why: "nothing in the file calls the method that declares it",
    help: "call the method, or declare the test directly",
};
const NOT_PUBLIC: Refusal = Refusal {
    why: "it is not public",
    help: "move it above `private`",
};
const REDEFINED: Refusal = Refusal {
    why: "a later method of its name replaces it",
    help: "rename one of them",
};

/// Methods that keep their block for later, so that nothing in it is declared as the file loads.
const DEFERRING: &[&str] = &[
    "after",
    "append_after",
    "around",
    "before",
    "define",
    "define_method",
    "lambda",
    "let",
    "let!",
    "matcher",
    "new",
    "prepend_after",
    "proc",
    "setup",
    "subject",
    "subject!",
    "teardown",
];

pub struct Reader<'t, 'a> {
    pub tokens: &'t Tokens<'a>,
    pub declared: Declarations,
    /// A `focus` waits for the next test.
    pub is_next_focused: bool,
    /// The position of each test method that is defined under no condition, by its scope and name.
    methods: FxHashMap<(usize, &'a str), usize>,
    /// Every word of the file that is not the name in a `def`.
    used_words: OnceCell<FxHashSet<&'a str>>,
}

/// What holds for the code at some place.
#[derive(Clone, Copy)]
pub struct Place {
    pub scope: Option<usize>,
    /// Whether the code ever runs.
    pub kind: ItemKind,
    pub is_conditional: bool,
    /// It lies in `class << self`.
    is_singleton: bool,
    /// It follows `private` or `protected`.
    is_hidden: bool,
}

impl Place {
    fn inside(scope: Option<usize>, kind: ItemKind) -> Self {
        Self {
            scope,
            kind,
            is_conditional: false,
            is_singleton: false,
            is_hidden: false,
        }
    }

    /// The place under the `if`, `unless` or `case` at `keyword`.
    fn under(self, tokens: &Tokens, keyword: usize) -> Self {
        let is_dead = is_never_met(tokens, keyword);
        Self {
            kind: self
                .kind
                .or(ItemKind::skipped_if(is_dead, "its condition is never met")),
            is_conditional: true,
            ..self
        }
    }
}

pub fn read(path: &str, tokens: &Tokens) -> Declarations {
    let mut reader = Reader {
        tokens,
        declared: Declarations {
            path: path.into(),
            ..Declarations::default()
        },
        is_next_focused: false,
        methods: FxHashMap::default(),
        used_words: OnceCell::new(),
    };
    if tokens.unbalanced.is_none() {
        reader.walk(0..tokens.len(), Place::inside(None, ItemKind::Test));
    }
    reader.declared
}

impl Reader<'_, '_> {
    pub fn walk(&mut self, range: Range<usize>, mut place: Place) {
        for statement in statements(self.tokens, range) {
            match self.tokens.at(statement.start) {
                "private" | "protected" if statement.len() == 1 => place.is_hidden = true,
                "public" if statement.len() == 1 => place.is_hidden = false,
                _ => self.statement(statement, place),
            }
        }
    }

    fn statement(&mut self, mut statement: Range<usize>, mut place: Place) {
        let tokens = self.tokens;
        if let Some(keyword) = modifier(tokens, statement.clone()) {
            (statement.end, place) = (keyword, place.under(tokens, keyword));
        }
        // Each of these takes a declaration as its argument.
        if statement.len() > 1 {
            match (tokens.at(statement.start), tokens.at(statement.start + 1)) {
                ("private" | "protected", "def") => place.is_hidden = true,
                ("public", "def") => place.is_hidden = false,
                ("focus", "def" | "it" | "test") => {
                    self.is_next_focused = true;
                    statement.start += 1;
                }
                _ => {}
            }
        }
        if Call::of(tokens, statement.clone()).is_some_and(|call| self.call(&call, place)) {
            return;
        }
        let is_deferred = tokens
            .siblings(statement.clone())
            .any(|index| DEFERRING.contains(&tokens.at(index)) || tokens.reads(index, &["-", ">"]));
        for index in tokens.siblings(statement) {
            match tokens.at(index) {
                _ if tokens.kind(index) != Some(Kind::Open) => {}
                "class" | "module" => self.class(index, place),
                "def" => self.method(index, place),
                "if" | "unless" | "case" => self.branches(index, place),
                "begin" | "for" => self.walk(tokens.inside(index), place),
                _ if is_block(tokens, index) && !is_deferred => {
                    self.walk(
                        tokens.inside(index),
                        Place {
                            is_conditional: true,
                            ..place
                        },
                    );
                }
                _ => {}
            }
        }
    }

    fn branches(&mut self, keyword: usize, place: Place) {
        let (tokens, inside) = (self.tokens, self.tokens.inside(keyword));
        let mut children = tokens.children(keyword);
        let other = children.find(|&index| matches!(tokens.at(index), "else" | "elsif"));
        let other = other.unwrap_or(inside.end);
        self.walk(inside.start..other, place.under(tokens, keyword));
        self.walk(other..inside.end, place.under(tokens, other));
    }

    fn class(&mut self, keyword: usize, place: Place) {
        let tokens = self.tokens;
        let Some((name, next)) = constant(tokens, keyword + 1) else {
            let is_singleton = true;
            return self.walk(
                tokens.inside(keyword),
                Place {
                    is_singleton,
                    ..place
                },
            );
        };
        let form = if tokens.at(keyword) == "module" {
            Form::Module
        } else {
            // One that is computed has no name.
            let written = constant(tokens, next + 1).unwrap_or_default();
            let superclass = (tokens.at(next) == "<").then_some(written.0);
            Form::Class { superclass }
        };
        let marks = self.plain_marks(place.kind);
        self.scope(form, Title::fixed(&name), marks, keyword..keyword, place);
    }

    /// Adds the scope that starts with the first token of `head`, and whose body opens at its end.
    pub fn scope(
        &mut self,
        form: Form,
        title: Title,
        marks: Marks,
        head: Range<usize>,
        place: Place,
    ) {
        let (tokens, position, kind) = (self.tokens, self.declared.scopes.len(), place.kind);
        if let (Some(parent), Form::Group) = (place.scope, &form) {
            self.declared.scopes[parent].groups.push(position);
        }
        self.declared.scopes.push(Scope {
            parent: place.scope,
            form,
            title,
            span: tokens.start(head.start)..tokens.start(tokens.group_end(head.end)),
            marks,
            hook: ItemKind::Test,
            replaces_setup: false,
            examples: Vec::new(),
            inclusions: Vec::new(),
            groups: Vec::new(),
        });
        self.walk(tokens.inside(head.end), Place::inside(Some(position), kind));
    }

    fn method(&mut self, keyword: usize, place: Place) {
        let (tokens, name) = (self.tokens, self.tokens.at(keyword + 1));
        let Some(scope) = place.scope else {
            return;
        };
        if let Some(name) = name
            .strip_prefix("self.")
            .or(place.is_singleton.then_some(name))
        {
            let is_called = name == "included" || self.is_used(name);
            let kind = place
                .kind
                .or(ItemKind::refused_if(!is_called, &NEVER_CALLED));
            let inside = Place {
                is_conditional: true,
                ..Place::inside(place.scope, kind)
            };
            self.walk(keyword + 2..tokens.group_end(keyword), inside);
        } else if matches!(name, "setup" | "before_setup") {
            self.hook(keyword, place);
            let calls_super = body::always_called(tokens, keyword).any(|name| name == "super");
            self.declared.scopes[scope].replaces_setup |= !calls_super;
        } else if name.starts_with("test_") {
            let kind = (place.kind)
                .or(ItemKind::refused_if(place.is_hidden, &NOT_PUBLIC))
                .or(body::kind(tokens, keyword));
            let position = self.declared.examples.len();
            if !place.is_conditional
                && let Some(earlier) = self.methods.insert((scope, name), position)
            {
                self.declared.examples[earlier].marks.kind = ItemKind::Refused(&REDEFINED);
            }
            let marks = self.plain_marks(kind);
            self.declared.add_example(Example {
                scope,
                style: Style::Method,
                title: Title::fixed(name),
                span: tokens.span(keyword, keyword),
                body: tokens.start(keyword),
                marks,
            });
        }
    }

    /// Notes a hook that runs before each test of its scope.
    pub fn hook(&mut self, body: usize, place: Place) {
        if let Some(scope) = place.scope.filter(|_| !place.is_conditional) {
            let scope = &mut self.declared.scopes[scope];
            scope.hook = scope.hook.or(body::skip(self.tokens, body));
        }
    }

    fn plain_marks(&mut self, kind: ItemKind) -> Marks {
        Marks {
            kind,
            is_focused: std::mem::take(&mut self.is_next_focused),
            metadata: None,
        }
    }

    fn is_used(&self, word: &str) -> bool {
        let tokens = self.tokens;
        let used = self.used_words.get_or_init(|| {
            let indices = (0..tokens.len()).filter(|&index| tokens.before(index, 1) != "def");
            indices.map(|index| tokens.at(index)).collect()
        });
        used.contains(word)
    }
}
