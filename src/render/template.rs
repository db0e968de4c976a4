//! minijinja, with the built-in templates, users' own, and limits on what a template may do.

use std::collections::BTreeMap;
use std::io;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::{links, summary};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, limits};
use crate::files::markdown::escape;
use crate::files::paths;

pub const MATRIX: &str = "reqmatrix/matrix.md";
pub const REPORT: &str = "reqmatrix/report.md";
pub const ASSESS: &str = "reqmatrix/assess.md";
pub const PAGE: &str = "reqmatrix/report.html";
pub const BADGE: &str = "reqmatrix/badge.svg";

fn built_in(name: &str) -> Option<&'static str> {
    match name {
        MATRIX => Some(include_str!("../../templates/matrix.md.jinja")),
        REPORT => Some(include_str!("../../templates/report.md.jinja")),
        ASSESS => Some(include_str!("../../templates/assess.md.jinja")),
        PAGE => Some(include_str!("../../templates/html/report.html.jinja")),
        BADGE => Some(include_str!("../../templates/badge.svg.jinja")),
        _ => None,
    }
}

/// A file that was compiled in, with the same line endings whatever system it was checked out on.
pub fn embedded_text(text: &str) -> String {
    text.replace('\r', "")
}

/// Whether a template's name says that it writes HTML or SVG. Any other is taken to write Markdown.
pub fn is_markup(name: &str) -> bool {
    name.contains(".htm") || name.contains(".svg")
}

pub struct Templates(Environment<'static>);

impl Templates {
    /// `load` gives the text of a user's template, or `None` if there is no such file. It is a
    /// function because only rendering shows which files a template extends and includes. The work
    /// that a template may do grows with `cell_count`.
    pub fn new(
        cell_count: usize,
        load: impl Fn(&str) -> Result<Option<String>> + Send + Sync + 'static,
    ) -> Self {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.unwrap_or_default());
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        let steps = limits::TEMPLATE_STEPS + cell_count as u64 * limits::TEMPLATE_STEPS_PER_CELL;
        environment.set_fuel(Some(steps));
        set_escaping(&mut environment);
        environment.add_filter("code", code_filter);
        environment.add_filter("href", href_filter);
        environment.add_filter("percent", summary::percent);
        environment.set_loader(move |name| match built_in(name) {
            Some(text) => Ok(Some(embedded_text(text))),
            None => load(name).map_err(load_error),
        });
        Self(environment)
    }

    pub fn render(&self, name: &str, context: Value) -> Result<String> {
        let template = self.0.get_template(&paths::normalize(name));
        let mut out = BoundedBuffer(Vec::new());
        template
            .map_err(to_diagnostic)?
            .render_captured_to(context, &mut out)
            .map_err(to_diagnostic)?;
        Ok(String::from_utf8(out.0).unwrap_or_default())
    }

    /// The text of the user's templates that have been loaded so far, by name.
    pub fn loaded_user_templates(&self) -> BTreeMap<String, String> {
        self.0
            .templates()
            .filter(|(name, _)| built_in(name).is_none())
            .map(|(name, template)| (name.to_owned(), template.source().to_owned()))
            .collect()
    }
}

/// Values are escaped as HTML or as Markdown, so that users' text stays text in their own templates
/// too. `none` prints as nothing.
fn set_escaping(environment: &mut Environment) {
    environment.set_auto_escape_callback(|name| {
        if is_markup(name) {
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
}

fn code_filter(text: &str) -> Value {
    Value::from_safe_string(escape::code(text))
}

fn href_filter(url: &str) -> Option<Value> {
    links::url_href(url).map(Value::from_safe_string)
}

fn load_error(Failure(causes): Failure) -> Error {
    let message: String = causes.into_iter().map(|cause| cause.message).collect();
    Error::new(ErrorKind::InvalidOperation, message)
}

fn to_diagnostic(error: Error) -> Diagnostic {
    let error = root_cause(&error);
    let message = match error.detail() {
        Some(detail) => format!("{}: {detail}", error.kind()),
        None => error.kind().to_string(),
    };
    let diagnostic = match error.kind() {
        ErrorKind::OutOfFuel | ErrorKind::WriteFailure => Diagnostic::error(
            Code::LimitExceeded,
            "the template does too much work or writes too much",
            "look for a runaway loop",
        ),
        ErrorKind::TemplateNotFound => Diagnostic::error(
            Code::Template,
            message,
            format!("give a path from the project root, or a built-in template such as `{MATRIX}`"),
        ),
        _ => Diagnostic::error(
            Code::Template,
            message,
            "fix the template; docs/matrix.md lists its variables and blocks",
        ),
    };
    match (error.name(), error.range()) {
        (Some(name), Some(range)) if built_in(name).is_none() => {
            diagnostic.at(&Span::new(&name.into(), range))
        }
        _ => diagnostic,
    }
}

/// minijinja wraps an error once for each block or include that it passes through.
fn root_cause(mut error: &Error) -> &Error {
    while let Some(cause) = std::error::Error::source(error).and_then(|any| any.downcast_ref()) {
        error = cause;
    }
    error
}

/// Refuses to grow past the limit on the size of an output.
struct BoundedBuffer(Vec<u8>);

impl io::Write for BoundedBuffer {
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
