//! `reqmatrix run`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::flags::{Select, TextOrJson, overwrite};
use super::session::Session;
use crate::actions::diff::Base;
use crate::actions::run::{self, Process, Progress, RunFolder, Selected};
use crate::diagnostic::{Failure, Result, count, shorten};
use crate::files::{Tree, paths};
use crate::render::report::{self, Report};
use crate::render::terminal::clean;
use crate::results::Shard;
use crate::results::verdict::{Expectation, Extent};
use crate::workspace::{Protected, Purpose};

const MOST_UNTRACED: usize = 10;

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
    let selection = session.selection(args.select);
    let mut selected = Selected::new(&workspace, &selection)?;
    if let Some(reference) = &args.base {
        let base = Base::at_merge_base(&workspace.project, reference)?;
        session.report(base.warnings_beyond(&workspace));
        let untraced;
        (selected, untraced) = selected.touched_since(&base, &workspace);
        note_untraced(&untraced, session);
    }
    if let Some(shard) = args.shard {
        selected = selected.in_shard(shard);
    }
    let plan = run::plan(&workspace, &selected, &args.extra)?;
    session.report(plan.warnings.clone());
    if args.dry_run {
        print_commands(&plan.processes, &workspace.project.tree, session);
        return if plan.errors.is_empty() {
            Ok(())
        } else {
            Err(Failure(plan.errors))
        };
    }
    let folder = match &args.out {
        Some(out) => RunFolder::kept_in(
            out,
            args.shard,
            &Protected::new(&workspace, &[]),
            overwrite(args.force),
        )?,
        None => RunFolder::temporary(args.shard)?,
    };
    session.report(folder.warnings.clone());
    if selected.is_empty() && args.format == TextOrJson::Text {
        let why = if args.shard.is_some() {
            "this shard's share of the tests is empty"
        } else {
            "the branch touches no selected cover"
        };
        session.print_line(&format!("Nothing was run: {why}"));
        return Ok(());
    }

    let mut findings = plan.errors.clone();
    let mut progress = TerminalProgress {
        session,
        shown_seconds: 0,
    };
    let files = run::execute_all(
        &plan.processes,
        &workspace.project,
        &folder,
        &mut progress,
        &mut findings,
    )?;
    let mut observed = workspace.observe(files);
    let verdict = workspace.verdict(&selected.cells, Some(&observed.all));
    findings.append(&mut observed.diagnostics);
    findings.extend(verdict.findings(Expectation::Exactly(&selected.tests)));
    session.report(findings);

    let report = Report {
        unread: &[],
        workspace: &workspace,
        verdict: &verdict,
        sources: if folder.is_kept() {
            &observed.sources
        } else {
            &[]
        },
        extent: Extent::Selection,
        selection: &selection,
    };
    if args.format == TextOrJson::Json {
        session.print(&report.json());
    } else {
        session.print(&report::text(&report, session.paint, session.verbosity()));
        if let Some(step) = next_step(args.shard, &selected, session) {
            session.print_next(step);
        }
        session.print_line(&report::last_line_of_run(&verdict, &selected.tests));
    }
    // Its causes have been printed. This only makes the exit code say that the job was not done.
    if plan.errors.is_empty() && !observed.has_runner_failure {
        Ok(())
    } else {
        Err(Failure::default())
    }
}

fn note_untraced(files: &[Arc<str>], session: &Session) {
    if files.is_empty() {
        return;
    }
    let shown = files.iter().take(session.verbosity().limit(MOST_UNTRACED));
    let mut note =
        "Every cover is run, since no link says which tests these changes bear on:\n".to_owned();
    note.extend(shown.clone().map(|path| format!("  {}\n", clean(path))));
    if shown.len() < files.len() {
        note += &format!(
            "  and {} more; `--verbose` shows them\n",
            files.len() - shown.len()
        );
    }
    session.note(&note);
}

/// The commands are given from the working directory, so that they can be pasted where they were asked for.
fn print_commands(processes: &[Process], tree: &Tree, session: &mut Session) {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let [here, root] = [&here, tree.root()].map(|path| paths::normalize(&path.to_string_lossy()));
    let way_to_root = paths::relative(&here, &root);
    for process in processes {
        let line = process
            .shell_line(tree, &way_to_root)
            .replace(char::is_control, "?");
        session.print(&format!("{line}\n"));
    }
}

fn next_step(shard: Option<Shard>, selected: &Selected, session: &Session) -> Option<&'static str> {
    let has_untested = selected.cells.iter().any(|it| it.has_nothing_to_judge());
    if !session.is_well() {
        Some("fix what is reported above; `reqmatrix run --id ID` runs one requirement again")
    } else if shard.is_some() {
        Some(
            "`reqmatrix report --results DIR…` joins the shards; until then, other shards' tests show as not run",
        )
    } else {
        has_untested
            .then_some("`reqmatrix list --status missing,gap` shows the cells that have no test")
    }
}

/// Names each process and, on a terminal, keeps the last line of its log on the screen.
struct TerminalProgress<'a> {
    session: &'a Session,
    shown_seconds: u64,
}

const CLEAR_LINE: &str = "\r\x1b[K";

impl Progress for TerminalProgress<'_> {
    fn started(&mut self, process: &Process, number: usize, total: usize) {
        let (runner, tests) = (&process.manifest.runner, &process.manifest.tests);
        let first = tests.first().map_or(String::new(), |test| {
            format!(", first {}", shorten(test, 90))
        });
        let line = format!(
            "[{number}/{total}] {runner}: {}{first}",
            count(tests.len(), "test")
        );
        self.session.note(&format!("{}\n", clean(&line)));
    }

    fn is_running(&mut self, elapsed: Duration, log: &Path) {
        if elapsed.as_secs() == self.shown_seconds || !std::io::stderr().is_terminal() {
            return;
        }
        self.shown_seconds = elapsed.as_secs();
        let bytes = std::fs::read(log).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let last_line = text
            .trim_end()
            .rsplit(['\n', '\r'])
            .next()
            .unwrap_or_default();
        let last_line = shorten(
            anstream::adapter::strip_str(last_line).to_string().trim(),
            60,
        );
        self.session.note(&format!(
            "{CLEAR_LINE}  {}s  {}",
            self.shown_seconds,
            clean(&last_line)
        ));
    }

    fn ended(&mut self) {
        if std::mem::take(&mut self.shown_seconds) > 0 {
            self.session.note(CLEAR_LINE);
        }
    }
}
