//! `reqmatrix changes`.

use super::flags::Select;
use super::session::Session;
use crate::actions::changes::{self, Step};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::files::Patch;
use crate::matrix::Filter;
use crate::render::changes::Changes;
use crate::render::hunks::file_diff;
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The revision that the tests were written for
    from: String,
    /// The revision to compare it with
    to: String,
    /// Extend to TO each annotation, scope and override whose requirement is unchanged
    #[arg(long)]
    carry: bool,
    /// Print what --carry would change as a diff, and write nothing
    #[arg(long, requires = "carry")]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    select: Select,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let selection = session.selection(args.select);
    if args.carry && !selection.is_empty() {
        let help = "leave the selection out; `--dry-run` shows what would be carried";
        return Diagnostic::error(Code::InvalidValue, "`--carry` takes no selection", help).fail();
    }
    let workspace = open(args.carry, session)?;
    let step = Step::new(&workspace.matrix, &args.from, &args.to)?;
    let filter = Filter::new(&selection, &workspace.matrix)?;
    let carrying = args.carry.then(|| changes::carry(&workspace, step));
    let carrying = carrying.transpose()?;
    let changes = Changes {
        workspace: &workspace,
        step,
        changes: &changes::compare(&workspace.matrix, step, &filter),
        carrying: carrying.as_ref(),
        is_written: !args.dry_run,
    };

    // The lines are looked up before the edits, which is the text that the spans are of.
    let (paint, left) = (session.paint, carrying.iter().flat_map(|it| &it.left));
    let locator = session.locator(left.map(|it| &*it.span.path));
    let text = match args.format {
        Format::Text => changes.text(locator, paint),
        Format::Markdown => changes.markdown(locator),
        Format::Json => changes.json(locator),
    };
    match &carrying {
        Some(carrying) if !args.dry_run => {
            Patch::write_all(&carrying.draft.patches(&workspace.project.tree)?)?
        }
        Some(carrying) if args.format == Format::Text => {
            for file in carrying.draft.files() {
                session.print(&file_diff(
                    &file.source.path,
                    &file.source.text,
                    &file.new_text(),
                ));
            }
        }
        _ => {}
    }
    session.print(&text);
    if args.carry && !args.dry_run && args.format == Format::Text {
        session.print_next("run `reqmatrix generate`");
    }
    Ok(())
}

/// A cover that names no revision becomes an error once its requirement is in two. That is what
/// `--carry` is there to mend, and so stops nothing here.
fn open(is_carrying: bool, session: &mut Session) -> Result<Workspace> {
    let mut workspace = Workspace::open(session.project()?, Purpose::Matrix)?;
    let is_unscoped = |it: &mut Diagnostic| it.code == Code::UnscopedCover;
    let unscoped = Vec::from_iter(workspace.diagnostics.extract_if(.., is_unscoped));
    let workspace = workspace.without_errors()?;
    let unscoped = unscoped.into_iter().filter(|_| !is_carrying);
    let unscoped = unscoped.map(|it| it.with_severity(Severity::Warning));
    session.report(unscoped.chain(workspace.diagnostics.clone()).collect());
    Ok(workspace)
}
