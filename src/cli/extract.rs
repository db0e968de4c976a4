use serde_json::json;

use super::flags::TextOrJson;
use super::session::Session;
use crate::catalogue::{self, quotes};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, count, has_errors};
use crate::extract::{self, News, Rewritten};
use crate::model::Requirement;
use crate::project::write_text;
use crate::render::json;
use crate::spec;

#[derive(clap::Args)]
pub struct Args {
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let project = session.project()?;
    if project.config.spec.is_empty() {
        let mend = "add a [[spec]] with its `paths` to reqmatrix.toml; `reqmatrix init` proposes one";
        return Diagnostic::error(Code::InvalidValue, "there is no specification to extract from", mend).fail();
    }
    let mut found = catalogue::read(&project);
    // The catalogue's files need not exist before the first run.
    found.diagnostics.retain(|it| it.code != Code::UnmatchedGlob);
    let revisions = spec::read(&project, &mut found.diagnostics);
    if has_errors(&found.diagnostics) {
        return Err(Failure(found.diagnostics));
    }
    let extraction = extract::merge(&project, &found, &revisions);
    let files = extract::rewrite(&project, &extraction.drafts)?;
    if extraction.drafts.is_empty() && extraction.struck.is_empty() {
        let mend =
            "only sentences with an upper-case MUST, SHALL, SHOULD, MAY, REQUIRED, RECOMMENDED or OPTIONAL count";
        return Diagnostic::error(Code::EmptyCatalogue, "the specification has no normative sentence", mend).fail();
    }
    if !args.dry_run {
        let targets = files.iter().map(|file| project.tree.resolve(&file.path)).collect::<Result<Vec<_>>>()?;
        targets.iter().zip(&files).try_for_each(|(target, file)| write_text(target, &file.new).map(drop))?;
    }

    // What is still amiss is what only a person can settle: rows that have left the text.
    let kept = extraction.drafts.iter().filter_map(|draft| {
        Some(Requirement { text: draft.quote.text.clone(), revs: draft.revs, ..draft.existing?.clone() })
    });
    let rows = if args.dry_run { kept.collect() } else { catalogue::read(&session.project()?).requirements };
    let left = quotes::check(&project, &rows, &revisions).into_iter().filter(|it| it.code != Code::UnquotedSentence);
    let struck = extraction.struck.iter().map(|sentence| {
        let message = "this sentence is still in the text, and its row is struck out";
        let mend = "restore the row, or add a [[dismiss]] with its `text` and a `reason`; until then `check` fails";
        Diagnostic::warning(Code::UnquotedSentence, message, mend).at(&sentence.place).focus(&sentence.opening)
    });
    let left = left.map(|it| it.with_severity(Severity::Warning)).chain(struck);
    session.report(left.chain(found.diagnostics.iter().cloned()).collect());

    if args.format == TextOrJson::Json {
        let paths: Vec<&str> = files.iter().map(|file| &*file.path).collect();
        session
            .print(&json::document(json!({ "revisions": extraction.news, "files": paths, "written": !args.dry_run })));
        return Ok(());
    }
    files.iter().filter(|_| args.dry_run).for_each(|file| print_diff(file, session));
    extraction.news.iter().for_each(|news| print_news(news, session));
    match (files.len(), args.dry_run) {
        (0, _) => session.print_line("The catalogue is up to date"),
        (files, true) => session.print_line(&format!("Would write {}", count(files, "file"))),
        (files, false) => {
            session.print_line(&format!("Wrote {}", count(files, "file")));
            session.print_next("look over the new rows' ids and roles, then run `reqmatrix generate`");
        }
    }
    Ok(())
}

fn print_diff(file: &Rewritten, session: &mut Session) {
    let header = ["---", "+++"].map(|side| format!("{side} {}", file.path));
    let lines = crate::render::hunks::unified(&file.old, &file.new);
    header.iter().filter(|_| !lines.is_empty()).chain(&lines).for_each(|line| session.print_line(line));
}

fn print_news(News { rev, added, reworded, extended, dropped }: &News, session: &mut Session) {
    const MOST_IDS: usize = 20;
    let kinds = [("added", added), ("reworded", reworded), ("dropped", dropped), ("carried over", extended)];
    if kinds.iter().all(|(_, ids)| ids.is_empty()) {
        return;
    }
    let counts = kinds.map(|(kind, ids)| format!("{} {kind}", ids.len())).join(", ");
    session.print_line(&rev.as_ref().map_or(counts.clone(), |rev| format!("{rev}: {counts}")));
    let most = if session.is_verbose() { usize::MAX } else { MOST_IDS };
    for (kind, ids) in &kinds[..3] {
        ids.iter().take(most).for_each(|id| session.print_line(&format!("  {kind:8}  {id}")));
        if ids.len() > most {
            session.print_line(&format!("  {kind:8}  and {} more; `--verbose` shows them", ids.len() - most));
        }
    }
}
