//! Where a report goes: to the screen, to a file, or into a comparison with a file.

use std::path::{Component, Path, PathBuf};

use clap::ValueEnum;

use super::flags::overwrite;
use super::session::Session;
use crate::diagnostic::{Code, Diagnostic, Result, limits, quoted_list};
use crate::files::generated::WORKBOOK_MARK;
use crate::files::{
    Ownership, Written, may_replace, paths, read_file, real_path, unreadable, write_bytes,
};
use crate::outputs::{Marking, Mismatch, OutputFile};
use crate::render::report::Workbook;
use crate::render::template;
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
}

impl Destination {
    pub fn template(&self) -> Option<&str> {
        self.template.as_deref()
    }

    /// The format that was `asked` for, or else the one that the file's name or a template implies.
    pub fn format<F: Format>(&self, asked: Option<F>, session: &mut Session) -> Result<F> {
        let of_template = self.template.is_some().then_some(F::MARKDOWN);
        let Some(extension) = self.out.as_deref().and_then(Path::extension) else {
            return Ok(asked.or(of_template).unwrap_or(F::TEXT));
        };
        let extension = extension.to_string_lossy();
        let ignore_case = true;
        if let Ok(of_extension) = F::from_str(&extension, ignore_case) {
            return Ok(asked.unwrap_or(of_extension));
        }
        let Some(format) = asked.or(of_template) else {
            return unknown_extension::<F>(&extension).fail();
        };
        // A template may write any format, and its name says which, as `report.tex.jinja` does.
        let fits_template = self
            .template()
            .is_some_and(|name| name.contains(&*extension));
        if !fits_template {
            session.report(vec![wrong_extension(&extension, format)]);
        }
        Ok(format)
    }

    /// A file gets no colour.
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
        let real_path = resolve(out)?;
        inputs.check_free_for_report(&real_path)?;
        let file = OutputFile::new(&path, real_path, text, self.marking(format))?;
        if self.check {
            report_if_stale(&file.without_sources(), command, session);
            return Ok(());
        }
        if file.would_become_input(inputs) {
            may_replace(&path, Ownership::Input, overwrite(self.force), "")?;
        }
        file.check_replaceable(inputs, overwrite(self.force))?;
        session.print_written(&path, file.write()?);
        Ok(())
    }

    /// Writes or checks a workbook, which cannot be printed.
    pub fn deliver_workbook(
        &self,
        workbook: &Workbook,
        inputs: &Protected,
        session: &mut Session,
    ) -> Result<()> {
        let Some(out) = &self.out else {
            let help = "add `--out report.xlsx`";
            return Diagnostic::error(Code::InvalidValue, "a workbook cannot be printed", help)
                .fail();
        };
        let path = paths::normalize(&out.to_string_lossy());
        let real_path = resolve(out)?;
        inputs.check_free_for_report(&real_path)?;
        let old = match real_path.exists() {
            true => read_file(&real_path, &path, limits::OUTPUT_BYTES as u64)?,
            false => Vec::new(),
        };
        if self.check && old.ends_with(workbook.ending.as_bytes()) {
            session.print_written(&path, Written::Unchanged);
        } else if self.check {
            let message = format!("`{path}` is out of date, or has been saved by another program");
            let help = format!("run `reqmatrix report --out {path}` and commit the result");
            session.report(vec![Diagnostic::error(Code::StaleReport, message, help)]);
        } else {
            let owner = if inputs.contains(&real_path)
                || old.is_empty() && inputs.would_contain(&real_path)
            {
                Ownership::Input
            } else if old.is_empty() || old.ends_with(WORKBOOK_MARK.as_bytes()) {
                Ownership::Reqmatrix
            } else {
                Ownership::User
            };
            let help = "choose another path, or replace it with `--force`";
            may_replace(&path, owner, overwrite(self.force), help)?;
            session.print_written(&path, write_bytes(&real_path, &workbook.bytes)?);
        }
        Ok(())
    }

    fn marking(&self, format: impl Format) -> Marking {
        match (self.template(), format.extension()) {
            // A user's page does not have the shape by which a built-in one is recognised.
            (Some(name), _) if template::is_markup(name) => Marking::Markup,
            (Some(_), "html" | "svg") => Marking::Markup,
            (_, "md") => Marking::Markdown,
            (_, "txt") => Marking::Text,
            _ => Marking::None,
        }
    }
}

/// `out` with every link followed. The user named this file on the command line, so unlike one
/// that the config names, it may lie outside the repository.
fn resolve(out: &Path) -> Result<PathBuf> {
    let name = out.to_string_lossy();
    let absolute = std::path::absolute(out).map_err(|error| unreadable(&name, &error))?;
    match real_path(&absolute) {
        // A `..` is left only where it follows a folder that does not exist.
        Some(real) if real.components().all(|part| part != Component::ParentDir) => Ok(real),
        _ => {
            let message =
                format!("`{name}` goes through a broken link, or a folder that is not there");
            Diagnostic::error(Code::Unwritable, message, "choose another path").fail()
        }
    }
}

fn report_if_stale(file: &OutputFile, command: &str, session: &mut Session) {
    let command = format!("{command} --out {}", file.path);
    let Some(Mismatch::Stale(mut error) | Mismatch::Foreign(mut error)) = file.mismatch(&command)
    else {
        return session.print_written(&file.path, Written::Unchanged);
    };
    error.code = Code::StaleReport;
    // A span's path starts at the project root, and this one starts at the working directory.
    error.span = None;
    session.report(vec![error]);
}

fn wrong_extension(extension: &str, format: impl Format) -> Diagnostic {
    let message = format!("`.{extension}` is not the extension of the format that is written");
    let help = format!("name the file `.{}`", format.extension());
    Diagnostic::warning(Code::InvalidValue, message, help)
}

fn unknown_extension<F: Format>(extension: &str) -> Diagnostic {
    let known: Vec<String> = F::value_variants()
        .iter()
        .map(|format| format!(".{}", format.extension()))
        .collect();
    let known = quoted_list(known.iter().map(String::as_str));
    let message = format!("reqmatrix cannot write a `.{extension}` file");
    Diagnostic::error(
        Code::InvalidValue,
        message,
        format!("name the file one of {known}"),
    )
}
