use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::flags::{FindingsFormat, Select};
use super::session::Session;
use crate::actions::diff::{Base, ChangeKind, compare};
use crate::diagnostic::Result;
use crate::render::{diff, findings};
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Compare with the merge base of REF and HEAD
    #[arg(long, value_name = "REF")]
    base: String,
    /// Let one kind of regression through
    #[arg(long, value_name = "CODE", value_parser = regression(), value_delimiter = ',')]
    allow: Vec<ChangeKind>,
    #[arg(long, value_enum, default_value_t)]
    format: FindingsFormat,
    #[command(flatten)]
    select: Select,
}

fn regression() -> impl TypedValueParser<Value = ChangeKind> {
    let find = |name: String| {
        ChangeKind::REGRESSIONS
            .into_iter()
            .find(|kind| kind.code().name() == name)
            .ok_or("not a regression")
    };
    PossibleValuesParser::new(ChangeKind::REGRESSIONS.map(|kind| kind.code().name())).try_map(find)
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let project = session.project()?;
    let (base, head) = rayon::join(
        || Base::load(&project, &args.base),
        || Workspace::open(project.clone(), Purpose::Matrix),
    );
    let (base, head) = (base?, session.keep(head?));
    let mut own = base.warnings_beyond(&head);
    let Base {
        commit,
        workspace: base,
    } = base;
    let mut changes = compare(&session.keep(base), &head, &args.select.into(), &args.allow)?;
    own.append(&mut changes.diagnostics);
    changes.diagnostics = if args.format == FindingsFormat::Text {
        session.report(own)
    } else {
        session.record(own)
    };
    let mut found = session.record_in_order(diff::findings(&changes));
    found.extend(changes.diagnostics.iter().cloned());
    let (is_well, mut locator) = (session.is_well(), session.locator());
    let text = match args.format {
        FindingsFormat::Text => diff::text(&changes, &mut locator, session.paint),
        FindingsFormat::Markdown => {
            diff::markdown(&changes, is_well, &head.project.config, &mut locator)
        }
        FindingsFormat::Json => diff::json(&changes, is_well, &commit, &mut locator),
        FindingsFormat::Github => {
            findings::github(&found, &mut locator)
                + &format!("reqmatrix: {}\n", diff::headline(&changes))
        }
        FindingsFormat::Sarif => findings::sarif(&found, &project.config_span.path, &mut locator),
    };
    session.print(&text);
    Ok(())
}
