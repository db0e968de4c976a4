//! Copies a parsed expression, with a call of [`CHAIN_TEST`] in place of each ordering.
//!
//! minijinja's nodes can be neither changed nor cloned, so each one is built again. The match on
//! them has no catch-all: a kind of node that a later minijinja adds must not go unchecked.

use minijinja::Value;
use minijinja::machinery::Span;
use minijinja::machinery::ast::{
    self, BinOpKind, CallArg, CompareOpKind, Expr, Spanned, UnaryOpKind,
};

use super::ordering::{CHAIN_TEST, Operator};

pub fn with_checked_orderings<'a>(expression: &Expr<'a>) -> Expr<'a> {
    copy(expression)
}

fn copy<'a>(expression: &Expr<'a>) -> Expr<'a> {
    match expression {
        Expr::BinOp(binary) => copy_binary(binary),
        Expr::Compare(chain) => copy_chain(chain),
        Expr::Var(variable) => Expr::Var(node(ast::Var { id: variable.id })),
        Expr::Const(old) => constant(old.value.clone()),
        Expr::UnaryOp(unary) => copy_unary(unary),
        Expr::Slice(slice) => copy_slice(slice),
        Expr::IfExpr(conditional) => copy_conditional(conditional),
        Expr::Filter(filter) => Expr::Filter(node(ast::Filter {
            name: filter.name,
            expr: filter.expr.as_ref().map(copy),
            args: copy_arguments(&filter.args),
        })),
        Expr::Test(test) => Expr::Test(node(ast::Test {
            name: test.name,
            expr: copy(&test.expr),
            args: copy_arguments(&test.args),
        })),
        Expr::GetAttr(access) => Expr::GetAttr(node(ast::GetAttr {
            expr: copy(&access.expr),
            name: access.name,
        })),
        Expr::GetItem(access) => Expr::GetItem(node(ast::GetItem {
            expr: copy(&access.expr),
            subscript_expr: copy(&access.subscript_expr),
        })),
        Expr::Call(call) => Expr::Call(node(ast::Call {
            expr: copy(&call.expr),
            args: copy_arguments(&call.args),
        })),
        Expr::List(list) => Expr::List(node(ast::List {
            items: copy_all(&list.items),
        })),
        Expr::Tuple(tuple) => Expr::Tuple(node(ast::Tuple {
            items: copy_all(&tuple.items),
        })),
        Expr::Map(map) => Expr::Map(node(ast::Map {
            keys: copy_all(&map.keys),
            values: copy_all(&map.values),
        })),
    }
}

/// Any operator with two operands, such as `a < b` or `a and b`.
fn copy_binary<'a>(binary: &ast::BinOp<'a>) -> Expr<'a> {
    let (left, right) = (copy(&binary.left), copy(&binary.right));
    let operator = match binary.op {
        BinOpKind::Lt => Operator::Less,
        BinOpKind::Lte => Operator::LessOrEqual,
        BinOpKind::Gt => Operator::Greater,
        BinOpKind::Gte => Operator::GreaterOrEqual,
        op => return Expr::BinOp(node(ast::BinOp { op, left, right })),
    };
    chain_test(left, vec![constant(operator.symbol().into()), right])
}

/// Two or more comparisons in a row, such as `a < b <= c`.
fn copy_chain<'a>(chain: &ast::Compare<'a>) -> Expr<'a> {
    let first = copy(&chain.expr);
    if chain.ops.iter().all(|link| ordering(link.op).is_none()) {
        let ops = chain.ops.iter().map(copy_link).collect();
        return Expr::Compare(node(ast::Compare { expr: first, ops }));
    }
    let mut rest = Vec::new();
    for link in &chain.ops {
        // An operator that is not an ordering is passed as `none`, which the test refuses.
        rest.push(constant(ordering(link.op).map(Operator::symbol).into()));
        rest.push(copy(&link.expr));
    }
    chain_test(first, rest)
}

fn ordering(kind: CompareOpKind) -> Option<Operator> {
    match kind {
        CompareOpKind::Lt => Some(Operator::Less),
        CompareOpKind::Lte => Some(Operator::LessOrEqual),
        CompareOpKind::Gt => Some(Operator::Greater),
        CompareOpKind::Gte => Some(Operator::GreaterOrEqual),
        CompareOpKind::Eq | CompareOpKind::Ne | CompareOpKind::In | CompareOpKind::NotIn => None,
    }
}

fn chain_test<'a>(first: Expr<'a>, rest: Vec<Expr<'a>>) -> Expr<'a> {
    Expr::Test(node(ast::Test {
        name: CHAIN_TEST,
        expr: first,
        args: rest.into_iter().map(CallArg::Pos).collect(),
    }))
}

fn copy_link<'a>(link: &ast::CompareOp<'a>) -> ast::CompareOp<'a> {
    ast::CompareOp {
        op: link.op,
        expr: copy(&link.expr),
    }
}

#[expect(clippy::needless_match, reason = "`UnaryOpKind` is not `Copy`")]
fn copy_unary<'a>(unary: &ast::UnaryOp<'a>) -> Expr<'a> {
    let op = match unary.op {
        UnaryOpKind::Not => UnaryOpKind::Not,
        UnaryOpKind::Neg => UnaryOpKind::Neg,
    };
    let expr = copy(&unary.expr);
    Expr::UnaryOp(node(ast::UnaryOp { op, expr }))
}

fn copy_slice<'a>(slice: &ast::Slice<'a>) -> Expr<'a> {
    Expr::Slice(node(ast::Slice {
        expr: copy(&slice.expr),
        start: slice.start.as_ref().map(copy),
        stop: slice.stop.as_ref().map(copy),
        step: slice.step.as_ref().map(copy),
    }))
}

fn copy_conditional<'a>(conditional: &ast::IfExpr<'a>) -> Expr<'a> {
    Expr::IfExpr(node(ast::IfExpr {
        test_expr: copy(&conditional.test_expr),
        true_expr: copy(&conditional.true_expr),
        false_expr: conditional.false_expr.as_ref().map(copy),
    }))
}

fn copy_arguments<'a>(arguments: &[CallArg<'a>]) -> Vec<CallArg<'a>> {
    arguments.iter().map(copy_argument).collect()
}

fn copy_argument<'a>(argument: &CallArg<'a>) -> CallArg<'a> {
    match argument {
        CallArg::Pos(value) => CallArg::Pos(copy(value)),
        CallArg::Kwarg(name, value) => CallArg::Kwarg(name, copy(value)),
        CallArg::PosSplat(values) => CallArg::PosSplat(copy(values)),
        CallArg::KwargSplat(values) => CallArg::KwargSplat(copy(values)),
    }
}

fn copy_all<'a>(expressions: &[Expr<'a>]) -> Vec<Expr<'a>> {
    expressions.iter().map(copy).collect()
}

fn constant<'a>(value: Value) -> Expr<'a> {
    Expr::Const(node(ast::Const { value }))
}

/// Errors point at the whole expression, so a node needs no span.
fn node<T>(contents: T) -> Spanned<T> {
    Spanned::new(contents, Span::default())
}
