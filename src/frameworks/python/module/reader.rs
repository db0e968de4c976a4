//! Goes through the statements of a module in order, as an import does.

use std::ops::Range;
use std::sync::Arc;

use super::names::{Binding, Names};
use super::{Class, Definition, Function, Marks, Module, Namespace, Value, function};
use crate::diagnostic::limits;
use crate::frameworks::python::expression::{Arguments, Assignment, find, is_name, split, truth};
use crate::frameworks::python::syntax::{Block, Statement, blocks, docstring};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{ItemKind, Refusal};

const NEVER_DEFINED: ItemKind = ItemKind::Refused(&Refusal {
    why: "it is under an `if` that is false when the file is imported",
    help: "move it out of the `if`",
});

pub fn read(tokens: &Tokens, statements: &[Statement], names: Names) -> Module {
    let mut reader = Reader {
        tokens,
        names,
        depth: 0,
    };
    let namespace = reader.namespace(statements);
    Module {
        namespace,
        bindings: reader.names.into_globals(),
    }
}

/// Whether the statements of a block run.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Always,
    /// Only the definitions from position `first` on are sure to be replaced by one in this block.
    Sometimes {
        first: usize,
    },
    Never,
}

impl Branch {
    fn first_replaced(self) -> usize {
        match self {
            Self::Always => 0,
            Self::Sometimes { first } => first,
            Self::Never => usize::MAX,
        }
    }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    names: Names<'a>,
    depth: usize,
}

impl Reader<'_> {
    fn namespace(&mut self, statements: &[Statement]) -> Namespace {
        let mut namespace = Namespace::default();
        let count = blocks(statements).count();
        namespace.members.reserve(count);
        namespace.definitions.reserve(count);
        self.walk(statements, Branch::Always, &mut namespace);
        // A later `pytestmark` replaces an earlier one, but does not undo a call to `skip`.
        for block in blocks(statements) {
            let called = function::skip_in(self.tokens, block.head.start(), &self.names);
            namespace.marks.kind = namespace.marks.kind.or(called);
        }
        namespace
    }

    fn walk(&mut self, statements: &[Statement], branch: Branch, namespace: &mut Namespace) {
        if self.depth >= limits::NESTING {
            return;
        }
        self.depth += 1;
        let mut decorators = Vec::new();
        for block in blocks(statements) {
            match self.tokens.at(block.head.keyword(self.tokens)) {
                "@" => decorators.push(block.head),
                "def" | "class" => {
                    self.define(block, &std::mem::take(&mut decorators), branch, namespace)
                }
                "if" | "elif" | "else" | "try" | "except" | "finally" | "with" | "for"
                | "while" => {
                    let inner = if branch == Branch::Never || self.is_never_entered(block.head) {
                        Branch::Never
                    } else {
                        Branch::Sometimes {
                            first: namespace.definitions.len(),
                        }
                    };
                    self.walk(block.body, inner, namespace);
                }
                _ if branch == Branch::Never => {}
                _ => {
                    for statement in split(self.tokens, block.head.tokens.clone(), ";") {
                        self.execute(statement, branch, namespace);
                    }
                }
            }
        }
        self.depth -= 1;
    }

    fn is_never_entered(&self, head: &Statement) -> bool {
        let text = self.tokens.spelled(head.tokens.clone()).replace('\'', "\"");
        matches!(
            text.as_str(),
            "ifFalse:"
                | "if0:"
                | "ifTYPE_CHECKING:"
                | "iftyping.TYPE_CHECKING:"
                | "if__name__==\"__main__\":"
        )
    }

    fn define(
        &mut self,
        block: Block,
        decorators: &[&Statement],
        branch: Branch,
        namespace: &mut Namespace,
    ) {
        let tokens = self.tokens;
        let name = tokens.at(block.head.keyword(tokens) + 1);
        let value = self.value_of(block, decorators);
        let is_defined = branch != Branch::Never;
        if is_defined {
            let binding = match &value {
                Value::Class(class) => Binding::Class(class.clone()),
                Value::Function(_) => Binding::Unknown,
            };
            self.names.bind(name, binding);
        }
        let start = decorators.first().unwrap_or(&block.head).start();
        let definition = Definition {
            name: name.to_owned(),
            span: tokens.start(start)..block.end_offset(tokens),
            doc: docstring(tokens, block.head, block.body.first()),
            attributes: decorators
                .iter()
                .flat_map(|it| self.attributes_in(it.tokens.clone()))
                .collect(),
            kind: if is_defined {
                ItemKind::Test
            } else {
                NEVER_DEFINED
            },
            is_test: None,
            value,
        };
        namespace.define(definition, branch.first_replaced());
    }

    /// The bytes of a decorator. Parameters are data, so of those only the marks of live cases are given.
    fn attributes_in(&self, decorator: Range<usize>) -> Vec<Range<usize>> {
        let tokens = self.tokens;
        let bytes = |range: &Range<usize>| tokens.span(range.start, range.end - 1);
        let open = find(tokens, decorator.clone(), "(").unwrap_or(decorator.end);
        if tokens.before(open, 1) != "parametrize" {
            return vec![bytes(&decorator)];
        }
        let is_case = |&index: &usize| tokens.reads(index, &["param", "("]);
        let marks = |index: usize| Arguments::at(tokens, index + 1).keyword("marks");
        let is_live = |marks: &Range<usize>| {
            Marks::of(tokens, marks.clone(), &self.names).kind == ItemKind::Test
        };
        let of_cases = decorator
            .filter(is_case)
            .filter_map(marks)
            .filter(|marks| !marks.is_empty());
        of_cases
            .filter(is_live)
            .map(|marks| bytes(&marks))
            .collect()
    }

    fn value_of(&mut self, block: Block, decorators: &[&Statement]) -> Value {
        let tokens = self.tokens;
        let mut marks = Marks::default();
        // The lowest decorator is applied first.
        for decorator in decorators.iter().rev() {
            marks.add(&Marks::of(
                tokens,
                decorator.start() + 1..decorator.tokens.end,
                &self.names,
            ));
        }
        let head = block.head.tokens.clone();
        let colon = find(tokens, head.clone(), ":").unwrap_or(head.end);
        let open = find(tokens, head.start..colon, "(");
        if tokens.at(head.start) != "class" {
            return Value::Function(Function::read(tokens, block, open, marks, &self.names));
        }
        self.names.enter_class();
        let mut body = self.namespace(block.body);
        self.names.leave_class();
        body.marks.add(&marks);
        let bases = open
            .map(|open| Arguments::at(tokens, open))
            .unwrap_or_default();
        Value::Class(Arc::new(Class::new(tokens, body, &bases, &self.names)))
    }

    /// Takes note of a statement that has no block.
    fn execute(&mut self, statement: Range<usize>, branch: Branch, namespace: &mut Namespace) {
        let tokens = self.tokens;
        match tokens.at(statement.start) {
            "import" | "from" => {
                for name in self.names.import(tokens, statement) {
                    namespace.is_open |= name == "*";
                    namespace.replace(name, branch.first_replaced());
                }
            }
            "del" => {
                let targets = split(tokens, statement.start + 1..statement.end, ",");
                for target in targets.iter().filter(|target| target.len() == 1) {
                    namespace.replace(tokens.at(target.start), branch.first_replaced());
                }
            }
            _ => match Assignment::of(tokens, statement) {
                Some(assignment) if assignment.target.len() == 1 => {
                    self.assign(&assignment, branch, namespace)
                }
                Some(assignment) if branch == Branch::Always => {
                    self.assign_attribute(&assignment, namespace)
                }
                _ => {}
            },
        }
    }

    fn assign(&mut self, assignment: &Assignment, branch: Branch, namespace: &mut Namespace) {
        let (tokens, value) = (self.tokens, assignment.value.clone());
        let name = tokens.at(assignment.target.start);
        // `test_a = wrap(test_a)` keeps the test.
        let keeps_old =
            assignment.is_addition || value.clone().any(|index| tokens.at(index) == name);
        if !keeps_old {
            namespace.replace(name, branch.first_replaced());
        }
        let is_certain = branch == Branch::Always;
        match name {
            "pytestmark" => {
                if !keeps_old {
                    namespace.marks = Marks::default();
                    namespace.attributes.clear();
                }
                if is_certain && !value.is_empty() {
                    namespace
                        .attributes
                        .push(tokens.span(value.start, value.end - 1));
                }
                namespace.marks.add(&if is_certain {
                    Marks::of(tokens, value, &self.names)
                } else {
                    Marks::unknown()
                });
            }
            // A class that computes the flag still overrides that of its base.
            "__test__" => {
                namespace.is_test = Some(!is_certain || truth(tokens, value) != Some(false))
            }
            _ if keeps_old => self.names.forget_value(name),
            _ if is_certain => self.names.bind(name, self.binding_of(value)),
            _ => self.names.bind(name, Binding::Unknown),
        }
    }

    fn binding_of(&self, value: Range<usize>) -> Binding {
        let tokens = self.tokens;
        match truth(tokens, value.clone()) {
            // `None` mostly holds a place until a function fills it.
            Some(_) if tokens.at(value.start) == "None" => Binding::Unknown,
            Some(constant) => Binding::Constant(constant),
            None if is_name(tokens, &value) => self.names.lookup(tokens, value.start),
            None => Binding::Marks(Arc::new(Marks::of_local(tokens, value, &self.names))),
        }
    }

    /// `NAME.__test__ = False`
    fn assign_attribute(&self, assignment: &Assignment, namespace: &mut Namespace) {
        let (tokens, target) = (self.tokens, &assignment.target);
        if target.len() == 3
            && tokens.at(target.end - 1) == "__test__"
            && let Some(&position) = namespace
                .members
                .get(tokens.at(target.start))
                .and_then(|all| all.last())
        {
            namespace.definitions[position].is_test = truth(tokens, assignment.value.clone());
        }
    }
}
