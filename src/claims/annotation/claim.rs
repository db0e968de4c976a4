//! Turns the annotations of a comment block into claims.

use super::{Annotation, parse, range_of};
use crate::claims::Scopes;
use crate::claims::binding::{self, Gaps};
use crate::claims::comments::Block;
use crate::claims::target::parse_value;
use crate::config::unknown_placeholder;
use crate::diagnostic::{Result, Span, Spanned};
use crate::frameworks::TestFile;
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
            let claim = annotation.and_then(|annotation| reader.claim(annotation, index, &span));
            visit(claim.map_err(|failure| failure.at(&span)));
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
    /// The claim of the annotation that starts on line `index` of the block.
    fn claim(&self, annotation: Annotation, index: usize, span: &Span) -> Result<Claim> {
        let kind = match annotation.link {
            Some(verb) => ClaimKind::Link(verb),
            None => ClaimKind::Cover(self.cover(annotation.case, index, span)?),
        };
        let target = Target {
            ids: annotation.ids,
            id_prefix: None,
            revs: parse_value(&self.axes.revs, annotation.rev.as_ref(), span)?,
            roles: parse_value(&self.axes.roles, annotation.role.as_ref(), span)?,
        };
        Ok(Claim {
            target: self.scopes.complete(target, self.file.path()),
            kind,
            origin: Origin::Annotation {
                arguments_end: annotation.arguments_end,
            },
            span: span.clone(),
        })
    }

    fn cover(&self, case: Option<Spanned<String>>, index: usize, span: &Span) -> Result<Cover> {
        let file = self.file;
        let item = binding::test_of(file, self.block, index, Gaps::Detach)
            .map_err(|unbound| unbound.explain("this annotation", file.text()))?;
        let test = file.id_of(item);
        let Some(case) = case else {
            return Ok(Cover::Known(test));
        };
        if let Some(error) = unknown_placeholder(&case, &["rev", "role", "id"]) {
            return error.at(&span.of(&case)).fail();
        }
        let notation = file.framework.notation();
        Ok(Cover::Written(Box::new(WrittenName {
            literal: test.to_string(),
            pattern: case.map(|case| [notation.case_open, &case, notation.case_close].concat()),
        })))
    }
}
