use serde_json::json;

use super::flags::{FindingsFormat, Select};
use super::session::Session;
use crate::config::CONFIG_FILE;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, count, has_errors};
use crate::model::Totals;
use crate::render::terminal::Tone;
use crate::render::{findings, json, summary};
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: FindingsFormat,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = match session
        .project()
        .and_then(|project| Workspace::open(project, Purpose::Matrix))
    {
        Ok(workspace) => session.keep(workspace),
        // A program that asked for a format gets the cause in that format too.
        Err(Failure(causes)) if args.format != FindingsFormat::Text => {
            print_for_programs(args.format, &causes, None, session);
            return Err(Failure(causes));
        }
        Err(failure) => return Err(failure),
    };
    let is_sound = !has_errors(&workspace.diagnostics);
    let selected = if is_sound {
        workspace.matrix.select(&args.select.into())?
    } else {
        Vec::new()
    };
    let totals: Totals = selected.iter().copied().collect();
    let found = crate::outputs::check::findings(&workspace, &selected);
    if args.format != FindingsFormat::Text {
        let found = session.record(found);
        print_for_programs(
            args.format,
            &found,
            is_sound.then(|| (workspace.digest().hex(), totals)),
            session,
        );
        return Ok(());
    }
    let found = session.report(found);
    let verdict = session.paint.tone(
        if session.is_well() {
            Tone::Good
        } else {
            Tone::Bad
        },
        &headline(&found),
    );
    session.print(&format!(
        "{verdict}\n{}",
        summary::terminal(&workspace.matrix, &selected, session.paint)
    ));
    session.print_next(next_step(&found, totals));
    Ok(())
}

fn print_for_programs(
    format: FindingsFormat,
    found: &[Diagnostic],
    matrix: Option<(String, Totals)>,
    session: &mut Session,
) {
    let (mut locator, (digest, totals)) = (session.locator(), matrix.unzip());
    let text = match format {
        FindingsFormat::Markdown => findings::check_comment(found, totals, &mut locator),
        FindingsFormat::Github => findings::github(found, &mut locator) + &headline(found) + "\n",
        FindingsFormat::Sarif => findings::sarif(found, CONFIG_FILE, &mut locator),
        FindingsFormat::Json | FindingsFormat::Text => {
            let diagnostics = json::diagnostics(found, &mut locator);
            json::document(
                json!({ "ok": !has_errors(found), "digest": digest, "totals": totals, "diagnostics": diagnostics }),
            )
        }
    };
    session.print(&text);
}

fn headline(found: &[Diagnostic]) -> String {
    match found.iter().filter(|finding| finding.is_error()).count() {
        0 => "The matrix is up to date".into(),
        errors => format!("The check failed with {}", count(errors, "error")),
    }
}

fn next_step(found: &[Diagnostic], totals: Totals) -> &'static str {
    let mut errors = found
        .iter()
        .filter(|finding| finding.is_error())
        .map(|error| error.code);
    if errors
        .clone()
        .any(|code| !matches!(code, Code::StaleMatrix | Code::MissingCell))
    {
        "fix the errors above, then run `reqmatrix generate`"
    } else if errors.any(|code| code == Code::StaleMatrix) {
        "run `reqmatrix generate` and commit the result"
    } else {
        summary::next_step(totals)
    }
}
