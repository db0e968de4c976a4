use serde_json::json;

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::check::findings;
use crate::diagnostic::{Code, Diagnostic, Result, count, has_errors};
use crate::load::load;
use crate::model::Tally;
use crate::render::terminal::Tone;
use crate::render::{json, summary};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let loaded = load(session.project()?)?;
    let loaded = session.keep(loaded);
    let is_sound = !has_errors(&loaded.diagnostics);
    let selected = if is_sound { loaded.matrix.select(&args.select.into())? } else { Vec::new() };
    let totals = is_sound.then(|| selected.iter().copied().collect::<Tally>());
    let found = session.report(findings(&loaded, &selected));
    if args.format == TextOrJson::Json {
        let diagnostics = json::diagnostics(&found, &mut session.locator());
        let digest = is_sound.then(|| loaded.digest().hex());
        session.print(&json::document(
            json!({ "ok": session.is_well(), "digest": digest, "totals": totals, "diagnostics": diagnostics }),
        ));
        return Ok(());
    }
    let errors = found.iter().filter(|finding| finding.is_error()).count();
    let verdict = match errors {
        0 => session.paint.tone(Tone::Good, "The matrix is up to date"),
        _ => session.paint.tone(Tone::Bad, &format!("The check failed with {}", count(errors, "error"))),
    };
    session.print(&format!("{verdict}\n{}", summary::terminal(&loaded.matrix, &selected, session.paint)));
    session.print_next(next_step(&found, totals.unwrap_or_default()));
    Ok(())
}

fn next_step(found: &[Diagnostic], totals: Tally) -> &'static str {
    let mut errors = found.iter().filter(|finding| finding.is_error()).map(|error| error.code);
    if errors.clone().any(|code| !matches!(code, Code::StaleMatrix | Code::MissingCell)) {
        "mend the errors above, then run `reqmatrix generate`"
    } else if errors.any(|code| code == Code::StaleMatrix) {
        "run `reqmatrix generate` and commit the result"
    } else {
        summary::next_step(totals)
    }
}
