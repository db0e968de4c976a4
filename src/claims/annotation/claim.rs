//! Turns the annotations of a comment block into claims.

use super::{Annotation, parse, range_of};
use crate::claims::Scopes;
use crate::claims::binding::{self, Gaps};
use crate::claims::comments::Block;
use crate::claims::target::parse_value;
use crate::config::unknown_placeholder;
use crate::diagnostic::{Result, Span, Spanned};
use crate::frameworks::{Item, TestFile};
use crate::model::{Axes, Claim, ClaimKind, Cover, Origin, Target, WrittenName};

/// Calls `visit` with the claim of each annotation in `block`, or with why it makes none.
pub fn claims_in(
    file: &TestFile,
    block: &Block,
    axes: &Axes,
    scopes: &Scopes,
    mut visit: impl FnMut(Result<Claim>),
) {
    let reader = BlockReader {
        file,
        block,
        axes,
        scopes,
    };
    let mut index = 0;
    while let Some(line) = block.lines.get(index) {
        if line.fenced {
            index += 1;
            continue;
        }
        let parsed = parse(&file.source, line, &block.lines[index + 1..]);
        if let Some(annotation) = parsed.annotation.transpose() {
            let lines = &block.lines[index..index + parsed.line_count];
            let span = file.source.span(range_of(lines));
            match annotation.and_then(|annotation| reader.claims(annotation, index, &span)) {
                Ok(claims) => claims.into_iter().map(Ok).for_each(&mut visit),
                Err(failure) => visit(Err(failure.at(&span))),
            }
        }
        index += parsed.line_count;
    }
}

struct BlockReader<'a> {
    file: &'a TestFile,
    block: &'a Block<'a>,
    axes: &'a Axes,
    scopes: &'a Scopes,
}

impl BlockReader<'_> {
    /// The claims of the annotation that starts on line `index` of the block. A cover makes one for each test.
    fn claims(&self, annotation: Annotation, index: usize, span: &Span) -> Result<Vec<Claim>> {
        let kinds = match annotation.link {
            Some(verb) => vec![(ClaimKind::Link(verb), None)],
            None => self.covers(annotation.case.as_ref(), index, span)?,
        };
        let target = Target {
            ids: annotation.ids,
            selection: None,
            id_prefix: None,
            revs: parse_value(&self.axes.revs, annotation.rev.as_ref(), span)?,
            written_revs: Spanned::place_of(annotation.rev.as_ref()),
            last_named_rev: (annotation.rev.as_ref())
                .and_then(|rev| self.axes.revs.last_named(rev)),
            roles: parse_value(&self.axes.roles, annotation.role.as_ref(), span)?,
        };
        let targets =
            std::iter::repeat_n(self.scopes.complete(target, self.file.path()), kinds.len());
        let claim = |((kind, test_start), target)| Claim {
            target,
            kind,
            origin: Origin::Annotation {
                arguments_end: annotation.arguments_end,
                test_start,
            },
            span: span.clone(),
        };
        Ok(kinds.into_iter().zip(targets).map(claim).collect())
    }

    /// A cover for each test, with the offset at which that is declared.
    fn covers(
        &self,
        case: Option<&Spanned<String>>,
        index: usize,
        span: &Span,
    ) -> Result<Vec<(ClaimKind, Option<usize>)>> {
        let file = self.file;
        let tests = binding::tests_of(file, self.block, index, Gaps::Detach)
            .map_err(|unbound| unbound.explain("this annotation", file.text()))?;
        if let Some(case) = case
            && let Some(error) = unknown_placeholder(case, &["rev", "role", "id"])
        {
            return error.at(&span.of(case)).fail();
        }
        let cover = |(whole, item): (Cover, &&Item)| {
            let cover = case.map_or(whole, |case| self.cover_of_case(item, case.clone()));
            (ClaimKind::Cover(cover), Some(item.span.start))
        };
        Ok(tests.covers(file).zip(&tests.items).map(cover).collect())
    }

    fn cover_of_case(&self, item: &Item, case: Spanned<String>) -> Cover {
        let test = self.file.id_of(item);
        let notation = self.file.framework.notation();
        Cover::Written(Box::new(WrittenName {
            literal: test.to_string(),
            pattern: case.map(|case| [notation.case_open, &case, notation.case_close].concat()),
        }))
    }
}
