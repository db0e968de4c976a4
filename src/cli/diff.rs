//! `reqmatrix diff`.

use super::flags::{FindingsFormat, Select};
use super::session::Session;
use crate::actions::diff::{Base, ChangeKind, Diff, compare};
use crate::config::Project;
use crate::diagnostic::Result;
use crate::render::diff::{Commits, Conclusion};
use crate::render::forge::{comment, github, sarif};
use crate::render::{self, locate};
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Compare with the merge base of REF and HEAD
    #[arg(long, value_name = "REF", required_unless_present = "from")]
    base: Option<String>,
    /// Compare with just this commit, such as the tag of a release
    #[arg(long, value_name = "REF", conflicts_with = "base")]
    from: Option<String>,
    /// Take this commit in place of the working tree
    #[arg(long, value_name = "REF", requires = "from", conflicts_with = "base")]
    to: Option<String>,
    /// Let these kinds of regression through, such as new-missing,became-suspect
    #[arg(long, value_name = "CODE", value_parser = regression, value_delimiter = ',')]
    allow: Vec<ChangeKind>,
    #[arg(long, value_enum, default_value_t)]
    format: FindingsFormat,
    #[command(flatten)]
    select: Select,
}

/// Parses the code of a regression, such as `became-missing`. A list is often typed with spaces.
fn regression(code: &str) -> Result<ChangeKind, String> {
    let name = |kind: ChangeKind| kind.code().name();
    let mut kinds = ChangeKind::REGRESSIONS.into_iter();
    let kind = kinds.find(|&kind| name(kind) == code.trim());
    kind.ok_or_else(|| {
        format!(
            "use one of {}",
            ChangeKind::REGRESSIONS.map(name).join(", ")
        )
    })
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let project = session.project()?;
    let read_base = || match (&args.from, &args.base) {
        (Some(from), _) => Base::at(&project, from),
        (None, base) => Base::at_merge_base(&project, base.as_deref().unwrap_or_default()),
    };
    let read_head = || match &args.to {
        Some(to) => Base::at(&project, to).map(|it| (it.workspace, Some(it.commit))),
        None => Workspace::open(project.clone(), Purpose::Matrix).map(|it| (it, None)),
    };
    let (base, head) = rayon::join(read_base, read_head);
    let (base, (head, head_commit)) = (base?, head?);
    let head = session.keep(head);
    session.use_tree(head.project.tree.clone());
    let mut diagnostics = base.warnings_beyond(&head);
    let base_workspace = session.keep(base.workspace);
    let mut diff = compare(
        &base_workspace,
        &head,
        &session.selection(args.select),
        &args.allow,
    )?;

    diagnostics.append(&mut diff.diagnostics);
    // The other formats have the diagnostics in their own output.
    diff.diagnostics = if args.format == FindingsFormat::Text {
        session.report(diagnostics)
    } else {
        session.record_sorted(diagnostics)
    };
    let commits = Commits {
        base: &base.commit,
        head: head_commit.as_deref(),
    };
    print(&diff, args.format, commits, &head.project, session);
    Ok(())
}

/// Lets the changes count towards the exit code, and prints them.
fn print(
    diff: &Diff,
    format: FindingsFormat,
    commits: Commits,
    project: &Project,
    session: &mut Session,
) {
    let mut findings = render::diff::findings(diff);
    session.record(&mut findings);
    findings.extend(diff.diagnostics.iter().cloned());
    let conclusion = if session.is_well() {
        Conclusion::Passed
    } else {
        Conclusion::Failed
    };
    let paint = session.paint;
    let text = match format {
        FindingsFormat::Text => {
            let locator = session.locator(render::diff::files(diff));
            render::diff::text(diff, locator, paint)
        }
        FindingsFormat::Markdown => {
            let locator = session.locator(comment::files(&diff.diagnostics));
            render::diff::markdown(diff, conclusion, &project.config, locator)
        }
        FindingsFormat::Json => {
            let files = render::diff::files(diff).chain(locate::files_of(&diff.diagnostics));
            render::diff::json(diff, conclusion, commits, session.locator(files))
        }
        FindingsFormat::Github => {
            let locator = session.locator(github::files(&findings));
            let annotations = github::annotations(&findings, locator);
            format!("{annotations}reqmatrix: {}\n", render::diff::headline(diff))
        }
        FindingsFormat::Sarif => {
            let config_file = &project.config_span.path;
            let locator = session.locator(sarif::files(&findings, config_file));
            sarif::log(&findings, config_file, locator)
        }
    };
    session.print(&text);
}
