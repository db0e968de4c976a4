use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::{Select, TextOrJson, overwrite};
use super::session::Session;
use crate::actions::diff;
use crate::actions::run::{self, Process};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, count, has_errors, shorten};
use crate::files::paths;
use crate::model::{Cell, TestId};
use crate::render::report::{self, Report};
use crate::render::terminal::clean;
use crate::results::verdict::Expectation;
use crate::results::{ResultFile, Shard};
use crate::workspace::{Protected, Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Print the commands instead of running them
    #[arg(long)]
    dry_run: bool,
    /// Run only the covers that have been touched since the merge base with REF
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Run the Ith of N shares of the tests
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep the result files in DIR, for `report --results DIR`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Delete the last run in DIR even if files were added to it or changed
    #[arg(long, requires = "out")]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
    /// Arguments for every runner
    #[arg(last = true, value_name = "RUNNER ARGS")]
    extra: Vec<String>,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Tests)?;
    let mut cells = workspace.matrix.select(&args.select.into())?;
    if cells
        .iter()
        .all(|cell| cell.tests_to_run().next().is_none())
    {
        let message = format!(
            "no test covers the selection, which has {}",
            count(cells.len(), "cell")
        );
        return Diagnostic::error(
            Code::EmptySelection,
            message,
            "widen the selection, or annotate a test with `req:covers`",
        )
        .fail();
    }
    if let Some(reference) = &args.base {
        let base = diff::Base::load(&workspace.project, reference)?;
        session.report(base.warnings_beyond(&workspace));
        let touched: BTreeSet<(usize, usize, usize)> = diff::touched(&base.workspace, &workspace)
            .iter()
            .map(|it| (it.row, it.rev, it.role))
            .collect();
        cells.retain(|it| touched.contains(&(it.row, it.rev, it.role)));
    }
    let mut tests: BTreeSet<TestId> = cells
        .iter()
        .flat_map(|cell| cell.tests_to_run())
        .cloned()
        .collect();
    if let Some(shard) = args.shard {
        tests = shard.share(tests);
        cells.retain(|cell| cell.tests_to_run().any(|test| tests.contains(test)));
    }

    let plan = run::plan(&workspace, &cells, &tests, &args.extra)?;
    let (batches, mut found) = (plan.processes, plan.errors);
    let is_planned_whole = found.is_empty();
    if args.dry_run {
        let from = way_to_root(workspace.project.tree.root());
        batches.iter().for_each(|batch| {
            session.print(&(batch.shell_line(&from).replace(char::is_control, "?") + "\n"))
        });
        return if has_errors(&found) {
            Err(Failure(found))
        } else {
            Ok(())
        };
    }
    let scratch = tempfile::Builder::new().prefix("reqmatrix-").tempdir();
    let scratch = scratch.map_err(|error| {
        Diagnostic::error(
            Code::Unwritable,
            format!("cannot make a folder for results: {error}"),
            "check TMPDIR",
        )
    })?;
    let (out, inputs) = (
        args.out.as_deref().unwrap_or(scratch.path()),
        Protected::new(&workspace, &[]),
    );
    let folder = run::prepare(
        out,
        args.shard,
        overwrite(args.force),
        &|file| inputs.contains(file),
        &mut found,
    )?;
    if tests.is_empty() && args.format == TextOrJson::Text {
        let why = if args.shard.is_some() {
            "this shard's share of the tests is empty"
        } else {
            "the branch touches no cover"
        };
        session.print_line(&format!("Nothing was run: {why}"));
        return Ok(());
    }
    let files = execute(&batches, &workspace, &folder, session, &mut found)?;

    let mut observed = workspace.observe(files);
    found.append(&mut observed.diagnostics);
    let verdict = workspace.verdict(&cells, Some(&observed.all));
    let is_incomplete = !is_planned_whole || observed.has_runner_failure;
    found.extend(verdict.findings(Expectation::Exactly(&tests)));
    session.report(found);
    let report = Report {
        workspace: &workspace,
        verdict: &verdict,
        is_whole: false,
    };
    if args.format == TextOrJson::Json {
        session.print(&report.json());
    } else {
        session.print(&report::text(&report, session.paint, session.is_verbose()));
        session.print_next(next_step(session.is_well(), args.shard.is_some(), &cells));
    }
    if is_incomplete {
        Err(Failure::default())
    } else {
        Ok(())
    }
}

fn execute(
    batches: &[Process],
    workspace: &Workspace,
    folder: &Path,
    session: &Session,
    found: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let is_live = std::io::stderr().is_terminal();
    let mut files = Vec::new();
    for (number, batch) in (1..).zip(batches) {
        let (runner, tests) = (&batch.manifest.runner, &batch.manifest.tests);
        let first = tests
            .first()
            .map_or(String::new(), |test| format!(" from {}", shorten(test, 90)));
        session.note(&format!(
            "{}\n",
            clean(&format!(
                "[{number}/{}] {runner}: {}{first}",
                batches.len(),
                count(tests.len(), "test")
            ))
        ));
        let mut shown = 0;
        let mut progress = |elapsed: Duration, log: &Path| {
            if is_live && std::mem::replace(&mut shown, elapsed.as_secs()) != shown {
                let text =
                    String::from_utf8_lossy(&std::fs::read(log).unwrap_or_default()).into_owned();
                let last = anstream::adapter::strip_str(
                    text.trim_end()
                        .rsplit(['\n', '\r'])
                        .next()
                        .unwrap_or_default(),
                )
                .to_string();
                session.note(&format!(
                    "\r\x1b[K  {shown}s  {}",
                    clean(&shorten(last.trim(), 60))
                ));
            }
        };
        let own_folder = folder.join(format!("{number:03}-{}", paths::file_safe(runner)));
        let done = run::execute(
            batch,
            workspace.project.tree.root(),
            &own_folder,
            &mut progress,
            found,
        );
        session.note(if shown > 0 { "\r\x1b[K" } else { "" });
        files.extend(done?);
    }
    Ok(files)
}

/// From the working directory, so that a printed command can be pasted where it was asked for.
fn way_to_root(root: &Path) -> String {
    let [here, root] = [&dunce::canonicalize(".").unwrap_or_default(), root]
        .map(|path| paths::normalize(&path.to_string_lossy()));
    paths::relative(&here, &root)
}

fn next_step(is_well: bool, is_shard: bool, cells: &[&Cell]) -> &'static str {
    match (is_well, is_shard) {
        (false, _) => {
            "fix what is reported above; `reqmatrix run --id ID` runs one requirement again"
        }
        (true, true) => {
            "`reqmatrix report --results DIR…` joins the shards; until then, other shards' tests show as not run"
        }
        _ if cells
            .iter()
            .any(|cell| cell.applies() && cell.tests_to_run().next().is_none()) =>
        {
            "every covering test ran; `reqmatrix list --status missing,gap` shows the cells that have none"
        }
        _ => "nothing; every covering test ran",
    }
}
