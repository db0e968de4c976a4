//! What the test files of a package declare about testify suites.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::body::{Body, Code};
use super::super::declared::{Context, items_of};
use super::super::functions::{
    Function, closure_body, elements, is_word, lex, outside_closures, statements,
};
use super::super::package;
use super::super::subtests::with_subtests;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item, ItemKind, Refusal, TestFiles};
use crate::model::TestName;

const TAKES_ARGUMENTS: Refusal = Refusal {
    why: "testify runs only methods that have neither parameters nor a result",
    help: "remove them, and use the suite's `T()`",
};

#[derive(Default)]
pub struct Declarations {
    pub types: FxHashMap<String, Type>,
    /// The words in the result of each function, one of which may be a suite's type.
    pub results: FxHashMap<String, Vec<String>>,
    pub calls: Vec<SuiteCall>,
}

#[derive(Default)]
pub struct Type {
    /// A test file declares it as a struct, so it is known what it embeds.
    pub is_declared: bool,
    pub embedded: Vec<String>,
    /// It embeds a type of another package, which may bring tests.
    pub has_unseen_methods: bool,
    pub methods: Vec<Method>,
}

#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub path: Arc<str>,
    pub kind: ItemKind,
}

/// A call of `suite.Run`.
pub struct SuiteCall {
    pub path: Arc<str>,
    /// The innermost test or subtest around it that has a name.
    pub test: TestName,
    pub kind: ItemKind,
    pub place: Place,
    /// The words of its last argument, and those of its function up to its end, nearest first.
    pub argument: Vec<String>,
    pub earlier_words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Every run of the test gets to it, and the test has no other use for its `t`.
    Alone,
    /// Every run of the test gets to it.
    Certain,
    Conditional,
    /// In a closure whose name in the results is not known.
    Unnamed,
}

impl Declarations {
    pub fn read(folder: &str, files: &TestFiles) -> Self {
        let mut declarations = Self::default();
        for source in package::test_files(folder, files).filter_map(|path| files.source(path)) {
            let tokens = lex(&source.text);
            if tokens.unbalanced.is_none() && package::is_built(&source.path, &tokens, files) {
                declarations.add_file(&source.path, &tokens);
            }
        }
        declarations
    }

    fn add_file(&mut self, path: &Arc<str>, tokens: &Tokens) {
        for declaration in struct_declarations(tokens) {
            self.add_struct(tokens, declaration);
        }
        let functions = Function::all(tokens);
        let code = Code::new(tokens, &functions);
        let import = import_name(tokens);
        for function in &functions {
            let Some(receiver) = function.receiver else {
                let result = words(tokens, function.result(tokens)).collect();
                self.results.insert(function.name.to_owned(), result);
                self.add_calls(path, &code, function, import);
                continue;
            };
            let method = Method {
                name: function.name.to_owned(),
                path: path.clone(),
                kind: method_items(&code, function, TestName::default(), ItemKind::Test)[0].kind,
            };
            let owner = self.types.entry(receiver.type_name.to_owned()).or_default();
            owner.methods.push(method);
        }
    }

    /// `name` is the index of the type's name.
    fn add_struct(&mut self, tokens: &Tokens, name: usize) {
        let declared = self.types.entry(tokens.at(name).to_owned()).or_default();
        declared.is_declared = true;
        for field in statements(tokens, tokens.after(struct_keyword(tokens, name))) {
            let parts = tokens.siblings(field).map(|index| tokens.at(index));
            let parts: Vec<&str> = parts.skip_while(|&part| part == "*").collect();
            match parts[..] {
                [local] | [local, "["] => declared.embedded.push(local.to_owned()),
                ["suite", ".", "Suite"] => {}
                [_, ".", ..] => declared.has_unseen_methods = true,
                _ => {}
            }
        }
    }

    fn add_calls<'a>(
        &mut self,
        path: &Arc<str>,
        code: &'a Code<'a>,
        function: &Function<'a>,
        import: &str,
    ) {
        /// How far before a call the type of a suite in a variable is looked for.
        const MAX_EARLIER_WORDS: usize = 500;
        let tokens = code.tokens;
        let mut starts = suite_calls(tokens, function, import).peekable();
        if starts.peek().is_none() {
            return;
        }
        let context = Context {
            code,
            kind: ItemKind::Test,
            has_corpus: &|_| true,
        };
        let items = items_of(function, &context);
        let body = Body::of(code, function);
        for start in starts {
            let offset = tokens.start(start);
            let Some(test) = items.iter().rfind(|item| item.span.contains(&offset)) else {
                continue;
            };
            let argument = elements(tokens, start + 3).pop().unwrap_or_default();
            let earlier = words(tokens, function.body..argument.end).rev();
            self.calls.push(SuiteCall {
                path: path.clone(),
                test: test.name.clone(),
                kind: test.kind.or(body.kind_at(start)),
                place: place_of(start, &body, test),
                earlier_words: earlier.take(MAX_EARLIER_WORDS).collect(),
                argument: words(tokens, argument).collect(),
            });
        }
    }
}

/// A suite's `method` under `name`, and then its subtests.
pub fn method_items<'a>(
    code: &'a Code<'a>,
    method: &Function<'a>,
    name: TestName,
    inherited: ItemKind,
) -> Vec<Item> {
    let is_miswritten = method.name.starts_with("Test") && !method.is_plain(code.tokens);
    let test = Item {
        name,
        span: method.span(code.tokens),
        kind: inherited.or(ItemKind::refused_if(is_miswritten, &TAKES_ARGUMENTS)),
        cases: Cases::default(),
    };
    with_subtests(test, &Body::of(code, method))
}

fn place_of(call: usize, body: &Body, test: &Item) -> Place {
    if closure_depth(body.code.tokens, body.brace, call) != test.name.case.len() {
        Place::Unnamed
    } else if !body.always_reaches(call) {
        Place::Conditional
    } else if body
        .uses()
        .filter(|&index| !body.is_idle(index))
        .nth(1)
        .is_none()
    {
        Place::Alone
    } else {
        Place::Certain
    }
}

/// How many function literals inside the block at `brace` hold the token at `index`.
fn closure_depth(tokens: &Tokens, brace: usize, index: usize) -> usize {
    let mut bodies =
        outside_closures(tokens, brace + 1..index).filter_map(|at| closure_body(tokens, at));
    let around = bodies.find(|&body| tokens.inside(body).contains(&index));
    around.map_or(0, |body| 1 + closure_depth(tokens, body, index))
}

/// The start of each `suite.Run(` in `function`, where the file calls testify's package `import`.
pub fn suite_calls(
    tokens: &Tokens,
    function: &Function,
    import: &str,
) -> impl Iterator<Item = usize> {
    /// Each call is looked at on its own, so their number is bounded.
    const MAX_CALLS: usize = 200;
    let calls = tokens.inside(function.body);
    calls
        .filter(move |&index| tokens.reads(index, &[import, ".", "Run", "("]))
        .take(MAX_CALLS)
}

/// What the file calls testify's `suite` package.
pub fn import_name<'a>(tokens: &Tokens<'a>) -> &'a str {
    let mut imports = (0..tokens.len()).take_while(|&index| tokens.at(index) != "func");
    let path = imports.find(|&index| tokens.at(index).ends_with("testify/suite\""));
    match path.filter(|&path| is_word(tokens, path.wrapping_sub(1))) {
        Some(path) if tokens.before(path, 1) != "import" => tokens.before(path, 1),
        _ => "suite",
    }
}

/// The index of the name in each `type Name struct`, and in each such line of a `type ( .. )`.
pub fn struct_declarations(tokens: &Tokens) -> Vec<usize> {
    let mut names = Vec::new();
    for keyword in tokens
        .siblings(0..tokens.len())
        .filter(|&index| tokens.at(index) == "type")
    {
        match tokens.at(keyword + 1) {
            "(" => names.extend(
                statements(tokens, keyword + 1)
                    .iter()
                    .map(|line| line.start),
            ),
            _ => names.push(keyword + 1),
        }
    }
    names.retain(|&name| tokens.at(struct_keyword(tokens, name)) == "struct");
    names
}

fn struct_keyword(tokens: &Tokens, name: usize) -> usize {
    match tokens.at(name + 1) {
        "[" => tokens.after(name + 1),
        _ => name + 1,
    }
}

fn words(tokens: &Tokens, range: Range<usize>) -> impl DoubleEndedIterator<Item = String> {
    let words = range.filter(|&index| is_word(tokens, index));
    words.map(|index| tokens.at(index).to_owned())
}
