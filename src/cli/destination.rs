//! Where a report goes: to the screen, to a file, or into a comparison with a file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::overwrite;
use super::session::Session;
use crate::diagnostic::{Code, Diagnostic, Result, quoted_list};
use crate::files::{Owner, Written, may_replace, paths, real_path, unreadable};
use crate::outputs::{Marking, OutputFile};
use crate::render::terminal::Paint;
use crate::workspace::Protected;

#[derive(clap::Args)]
pub struct Destination {
    /// A minijinja template, by its path from the project root
    #[arg(long, value_name = "PATH")]
    template: Option<String>,
    /// Write to FILE instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if FILE is not what would be written
    #[arg(long, requires = "out")]
    pub check: bool,
    /// Replace a file that reqmatrix did not generate
    #[arg(long, requires = "out")]
    force: bool,
}

/// The formats that one command can write.
pub trait Format: ValueEnum + Copy {
    const TEXT: Self;
    const MARKDOWN: Self;

    fn extension(self) -> &'static str;

    fn marking(self) -> Marking {
        match self.extension() {
            "md" => Marking::Markdown,
            "txt" => Marking::Text,
            _ => Marking::None,
        }
    }
}

impl Destination {
    pub fn template(&self) -> Option<&str> {
        self.template.as_deref()
    }

    /// The format that was `asked` for, or else the one that the file's name or a template implies.
    pub fn format<F: Format>(&self, asked: Option<F>, session: &mut Session) -> Result<F> {
        let extension = self
            .out
            .as_deref()
            .and_then(Path::extension)
            .map(|extension| extension.to_string_lossy());
        let by_extension = extension
            .as_ref()
            .and_then(|extension| F::from_str(extension, true).ok());
        let by_template = self.template.as_ref().map(|_| F::MARKDOWN);
        let format = asked.or(by_extension).or(by_template);
        match (extension, by_extension, format) {
            (Some(extension), None, None) => unknown_extension::<F>(&extension).fail(),
            // A template may write any format, and its name says which.
            (Some(extension), None, Some(format))
                if !self
                    .template()
                    .is_some_and(|name| name.contains(&*extension)) =>
            {
                let message =
                    format!("`.{extension}` is not the extension of the format that is written");
                let help = format!("name the file `.{}`", format.extension());
                session.report(vec![Diagnostic::warning(Code::InvalidValue, message, help)]);
                Ok(format)
            }
            _ => Ok(format.unwrap_or(F::TEXT)),
        }
    }

    pub fn paint(&self, session: &Session) -> Paint {
        if self.out.is_some() {
            Paint::PLAIN
        } else {
            session.paint
        }
    }

    /// Prints, writes or checks `text`. `command` is the one that would write it again.
    pub fn deliver(
        &self,
        text: String,
        format: impl Format,
        command: &str,
        inputs: &Protected,
        session: &mut Session,
    ) -> Result<()> {
        let Some(out) = &self.out else {
            session.print(&text);
            return Ok(());
        };
        let path = paths::normalize(&out.to_string_lossy());
        let is_markup = self
            .template()
            .is_some_and(|name| name.contains(".htm") || name.contains(".svg"))
            || self.template.is_some() && matches!(format.extension(), "html" | "svg");
        let marking = if is_markup {
            Marking::Markup
        } else {
            format.marking()
        };
        let real = real_file(out)?;
        inputs.check_free_for_report(&real)?;
        let file = OutputFile::new(&path, real, text, marking)?;
        if self.check {
            report_staleness(&file, command, session);
            return Ok(());
        }
        if file.would_join(inputs) {
            may_replace(&path, Owner::Input, overwrite(self.force), "")?;
        }
        file.check_replaceable(inputs, overwrite(self.force))?;
        match file.write()? {
            Written::Unchanged => session.print_line(&format!("{path} is up to date")),
            Written::Created | Written::Updated => session.print_line(&format!("Wrote {path}")),
        }
        Ok(())
    }
}

/// The user named this file, so unlike one that the config names it may lie anywhere.
fn real_file(out: &Path) -> Result<PathBuf> {
    let name = out.to_string_lossy();
    let absolute = std::path::absolute(out).map_err(|error| unreadable(&name, &error))?;
    let real = real_path(&absolute).filter(|real| {
        real.components()
            .all(|part| part != std::path::Component::ParentDir)
    });
    real.ok_or_else(|| {
        let message = format!("`{name}` goes through a broken link, or a folder that is not there");
        Diagnostic::error(Code::Unwritable, message, "choose another path").into()
    })
}

fn report_staleness(file: &OutputFile, command: &str, session: &mut Session) {
    match file.staleness(&format!("{command} --out {}", file.path)) {
        Some(stale) => drop(session.report(vec![Diagnostic {
            span: None,
            code: Code::StaleReport,
            ..stale
        }])),
        None => session.print_line(&format!("{} is up to date", file.path)),
    }
}

fn unknown_extension<F: Format>(extension: &str) -> Diagnostic {
    let known: Vec<String> = F::value_variants()
        .iter()
        .map(|format| format!(".{}", format.extension()))
        .collect();
    let help = format!(
        "name the file one of {}",
        quoted_list(known.iter().map(String::as_str))
    );
    Diagnostic::error(
        Code::InvalidValue,
        format!("reqmatrix cannot write a `.{extension}` file"),
        help,
    )
}
