//! minijinja, with the built-in templates, users' own, and limits on what a template may do.

use std::collections::BTreeMap;
use std::io;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::summary;
use crate::diagnostic::{Code, Diagnostic, Result, Span, limits};
use crate::files::markdown::escape;
use crate::files::paths;
use crate::workspace::Workspace;

pub const MATRIX: &str = "reqmatrix/matrix.md";

pub const REPORT: &str = "reqmatrix/report.md";
pub const ASSESS: &str = "reqmatrix/assess.md";
pub const PAGE: &str = "reqmatrix/report.html";
pub const BADGE: &str = "reqmatrix/badge.svg";

const BUILT_IN: &[(&str, &str)] = &[
    (MATRIX, include_str!("../../templates/matrix.md.jinja")),
    (REPORT, include_str!("../../templates/report.md.jinja")),
    (ASSESS, include_str!("../../templates/assess.md.jinja")),
    (PAGE, include_str!("../../templates/html/report.html.jinja")),
    (BADGE, include_str!("../../templates/badge.svg.jinja")),
];

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new(workspace: &Workspace) -> Self {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.unwrap_or_default());
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        let cells = workspace.matrix.cells.len() as u64;
        environment.set_fuel(Some(
            limits::TEMPLATE_STEPS + cells * limits::TEMPLATE_STEPS_PER_CELL,
        ));
        // Whatever is not HTML is taken for Markdown, so that users' text stays text in their own templates too.
        environment.set_auto_escape_callback(|name| {
            if name.contains(".htm") || name.contains(".svg") {
                AutoEscape::Html
            } else {
                AutoEscape::None
            }
        });
        environment.set_formatter(|out, state, value| match value.as_str() {
            _ if value.is_none() => Ok(()),
            Some(text) if !value.is_safe() && *state.auto_escape() == AutoEscape::None => {
                Ok(out.write_str(&escape::escaped(text))?)
            }
            _ => minijinja::escape_formatter(out, state, value),
        });
        environment.add_filter("code", |text: &str| {
            Value::from_safe_string(escape::code(text))
        });
        environment.add_filter("href", |url: &str| {
            escape::href("", url).map(Value::from_safe_string)
        });
        environment.add_filter("percent", summary::percent);
        let tree = workspace.project.tree.clone();
        environment.set_loader(move |name| {
            match BUILT_IN.iter().find(|(built_in, _)| *built_in == name) {
                Some((_, text)) => Ok(Some(text.replace('\r', ""))),
                None if !tree.exists(name) => Ok(None),
                None => tree
                    .read(name)
                    .map(|source| Some(source.text))
                    .map_err(|failure| {
                        Error::new(
                            ErrorKind::InvalidOperation,
                            failure
                                .0
                                .into_iter()
                                .map(|cause| cause.message)
                                .collect::<String>(),
                        )
                    }),
            }
        });
        Self(environment)
    }

    pub fn render(&self, name: &str, context: Value) -> Result<String> {
        let mut out = Bounded(Vec::new());
        self.0
            .get_template(&paths::normalize(name))
            .and_then(|template| template.render_captured_to(context, &mut out).map(drop))
            .map_err(explain)?;
        Ok(String::from_utf8(out.0).unwrap_or_default())
    }

    /// The text of the user's templates that have been used, by name.
    pub fn users_own(&self) -> BTreeMap<String, String> {
        let own = self.0.templates().filter(|(name, _)| !is_built_in(name));
        own.map(|(name, template)| (name.to_owned(), template.source().to_owned()))
            .collect()
    }
}

fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|(built_in, _)| *built_in == name)
}

fn explain(outermost: Error) -> Diagnostic {
    let chain = std::iter::successors(Some(&outermost), |error| {
        std::error::Error::source(*error)?.downcast_ref()
    });
    let error = chain.last().unwrap_or(&outermost);
    let cause = error.detail().map_or(error.kind().to_string(), |detail| {
        format!("{}: {detail}", error.kind())
    });
    let diagnostic = match error.kind() {
        ErrorKind::OutOfFuel | ErrorKind::WriteFailure => Diagnostic::error(
            Code::LimitExceeded,
            "the template does too much work or writes too much",
            "look for a runaway loop",
        ),
        ErrorKind::TemplateNotFound => {
            let help = format!(
                "give a path from the project root, or a built-in template such as `{MATRIX}`"
            );
            Diagnostic::error(Code::Template, cause, help)
        }
        _ => Diagnostic::error(
            Code::Template,
            cause,
            "fix the template; docs/matrix.md lists its variables and blocks",
        ),
    };
    match (
        error.name().filter(|name| !is_built_in(name)),
        error.range(),
    ) {
        (Some(name), Some(range)) => diagnostic.at(&Span::new(&name.into(), range)),
        _ => diagnostic,
    }
}

struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > limits::OUTPUT_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
