//! `reqmatrix list`.

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::actions::by_test::{self, Covering};
use crate::actions::suggest::Suggester;
use crate::diagnostic::{Code, Diagnostic, Result, count};
use crate::matrix::TestPatterns;
use crate::model::{Cell, List, Selection};
use crate::render::{self, list, suggestions, summary};
use crate::workspace::{LiveTest, Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Print the likeliest tests for each requirement that has none; with --test, the likeliest requirements for those tests
    #[arg(long, conflicts_with_all = ["by", "unlinked"])]
    suggest: bool,
    /// Print each test with what it covers
    #[arg(long, value_enum)]
    by: Option<Side>,
    /// Print the tests that cover nothing
    #[arg(long)]
    unlinked: bool,
    /// Print no more than N cells or tests; with --suggest, N for each [default there: 5]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Side {
    Requirement,
    Test,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let (selection, format, limit) = (session.selection(args.select), args.format, args.limit);
    let has_only_tests = Selection {
        test: List::default(),
        ..selection.clone()
    }
    .is_empty();
    if args.unlinked && !has_only_tests {
        let message = "an unlinked test has no requirement to be selected by";
        return Diagnostic::error(
            Code::UnknownSelector,
            message,
            "use only `--test` with `--unlinked`",
        )
        .fail();
    }
    if args.suggest {
        return print_suggestions(selection, format, limit, session);
    }
    let purpose = if args.unlinked {
        Purpose::Tests
    } else {
        Purpose::Matrix
    };
    let workspace = session.workspace(purpose)?;
    let (matrix, patterns) = (&workspace.matrix, TestPatterns::new(selection.test.strs()));
    if args.unlinked {
        let tests = by_test::unlinked(&workspace, &patterns);
        print_tests(&workspace, &[], first(&tests, limit), format, session);
        note_count(tests.len(), "unlinked test", limit, format, session);
    } else if args.by == Some(Side::Test) {
        let covering = by_test::covering(&matrix.select(&selection)?, &patterns);
        print_tests(&workspace, first(&covering, limit), &[], format, session);
        note_count(covering.len(), "covering test", limit, format, session);
    } else {
        session.note_decisions(&matrix.requirements, &workspace.decisions);
        print_cells(
            &workspace,
            &matrix.select(&selection)?,
            format,
            limit,
            session,
        );
    }
    Ok(())
}

fn first<T>(items: &[T], limit: Option<usize>) -> &[T] {
    &items[..items.len().min(limit.unwrap_or(usize::MAX))]
}

fn note_cut(total: usize, limit: Option<usize>, session: &Session) {
    if let Some(limit) = limit.filter(|&limit| limit < total) {
        session.note(&format!("--limit left out {} of {total}\n", total - limit));
    }
}

fn note_count(
    total: usize,
    noun: &str,
    limit: Option<usize>,
    format: TextOrJson,
    session: &Session,
) {
    if format == TextOrJson::Text {
        session.note(&(count(total, noun) + "\n"));
    }
    note_cut(total, limit, session);
}

fn print_cells(
    workspace: &Workspace,
    cells: &[&Cell],
    format: TextOrJson,
    limit: Option<usize>,
    session: &mut Session,
) {
    let shown = first(cells, limit);
    match format {
        TextOrJson::Text => {
            session.print(&list::text(&workspace.matrix, shown, session.paint));
            session.note(&(summary::counted_sentence(cells) + "\n"));
        }
        TextOrJson::Json => session.print(&list::json(workspace, shown)),
    }
    note_cut(cells.len(), limit, session);
}

pub fn print_tests(
    workspace: &Workspace,
    covering: &[Covering],
    unlinked: &[LiveTest],
    format: TextOrJson,
    session: &mut Session,
) {
    let matrix = &workspace.matrix;
    let text = match format {
        TextOrJson::Text => render::by_test::text(matrix, covering, unlinked, session.paint),
        TextOrJson::Json => {
            let locator = session.locator(render::by_test::files(unlinked));
            render::by_test::json(matrix, covering, unlinked, locator)
        }
    };
    session.print(&text);
}

fn print_suggestions(
    mut selection: Selection,
    format: TextOrJson,
    limit: Option<usize>,
    session: &mut Session,
) -> Result<()> {
    let workspace = session.workspace(Purpose::Tests)?;
    let (matrix, paint) = (&workspace.matrix, session.paint);
    let patterns = TestPatterns::new(std::mem::take(&mut selection.test).strs());
    let suggester = Suggester::new(&workspace, &matrix.select(&selection)?);
    let text = if patterns.is_empty() {
        let answers = suggester.for_requirements(limit);
        let locator = session.locator(suggestions::files(&answers));
        match format {
            TextOrJson::Text => suggestions::for_requirements(matrix, &answers, locator, paint),
            TextOrJson::Json => suggestions::json(
                matrix,
                &answers,
                |it| &matrix.requirement(it[0]).id,
                locator,
            ),
        }
    } else {
        let answers = suggester.for_tests(&patterns, limit);
        if answers.is_empty() {
            let help = "give a test's name, its file or folder, or a glob; `reqmatrix list --unlinked` shows the names";
            return Diagnostic::error(Code::UnknownSelector, "`--test` names no test", help).fail();
        }
        match format {
            TextOrJson::Text => suggestions::for_tests(matrix, &answers, paint),
            TextOrJson::Json => {
                let locator = session.locator(suggestions::files(&answers));
                suggestions::json(matrix, &answers, |test| test.id.as_str(), locator)
            }
        }
    };
    session.print(&text);
    Ok(())
}
