//! The loop in which `link` walks through the suggestions. Each link is written at once, so that
//! stopping loses nothing.

use std::io;

use console::{Key, Term};

use super::session::Session;
use crate::actions::link::{self, Request};
use crate::actions::suggest::{Suggester, Suggestion};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, count};
use crate::files::Patch;
use crate::matrix::{Matrix, TestPatterns};
use crate::model::{Cell, Selection};
use crate::render::review::Screen;
use crate::render::suggestions;
use crate::workspace::{LiveTest, Purpose, Workspace};

const MOST_FOUND: usize = 9;

/// A test on offer for some cells of one requirement.
struct Offer<'a> {
    test: LiveTest,
    cells: Vec<&'a Cell>,
    why: String,
    /// As it would be written after `role=`. `None` while the test does not show which it is.
    role: Option<String>,
}

enum Step {
    NextRequirement,
    Quit,
}

struct Review<'a, 's> {
    /// As it was at the start, which is what the suggestions are of.
    matrix: &'a Matrix,
    all_tests: &'a [LiveTest],
    /// As it is after the last link.
    latest: Option<Workspace>,
    first: &'a Workspace,
    /// The revisions that were asked for, if any.
    rev: Option<String>,
    terminal: Term,
    session: &'s mut Session,
    link_count: usize,
    /// What became of the last key.
    notice: String,
}

pub fn run(mut selection: Selection, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Tests)?;
    let patterns = TestPatterns::new(std::mem::take(&mut selection.test).strs());
    let suggester = Suggester::new(&workspace, &workspace.matrix.select(&selection)?);
    let mut answers = suggester.for_requirements(None);
    for answer in &mut answers {
        answer.suggestions.retain(|it| patterns.admit(&it.test.id));
    }
    let total = answers.len();
    // A requirement that was asked for by its id is shown even so, since a test can be searched for.
    answers.retain(|answer| !answer.suggestions.is_empty() || !selection.id.is_empty());
    let mut review = Review {
        matrix: &workspace.matrix,
        all_tests: suggester.tests(),
        latest: None,
        first: &workspace,
        rev: (!selection.rev.is_empty()).then(|| selection.rev.joined()),
        terminal: Term::stdout(),
        session,
        link_count: 0,
        notice: String::new(),
    };
    for (position, answer) in answers.iter().enumerate() {
        let offers = answer
            .suggestions
            .iter()
            .map(|it| Offer::of(it, &workspace.matrix))
            .collect();
        if let Step::Quit =
            review.requirement(&answer.subject, offers, (position + 1, answers.len()))?
        {
            break;
        }
    }
    let links = count(review.link_count, "link");
    session.print_line(&match total - answers.len() {
        0 => format!("Wrote {links}"),
        none => format!(
            "Wrote {links}. No test was suggested for {none} of {}",
            count(total, "requirement")
        ),
    });
    session.print_next("run `reqmatrix generate`, and `reqmatrix run`");
    Ok(())
}

impl<'a> Offer<'a> {
    fn of(suggestion: &Suggestion<'a>, matrix: &Matrix) -> Self {
        Self::new(
            suggestion.test.clone(),
            suggestion.cells.clone(),
            suggestions::why(suggestion),
            matrix,
        )
    }

    fn new(test: LiveTest, cells: Vec<&'a Cell>, why: String, matrix: &Matrix) -> Self {
        let name = test.id.as_str().to_lowercase();
        let roles = cells.iter().filter_map(|cell| matrix.role(cell));
        let likely: Vec<&str> = roles
            .filter(|role| cells.len() == 1 || name.contains(&role.to_lowercase()))
            .collect();
        let role = (likely.len() == 1 && matrix.axes.roles.len() > 1).then(|| likely[0].to_owned());
        Self {
            test,
            cells,
            why,
            role,
        }
    }

    /// Goes on to each role by itself, and then to all of them.
    fn next_role(&mut self, matrix: &Matrix) {
        let roles = self.cells.iter().filter_map(|cell| matrix.role(cell));
        let mut choices: Vec<String> = roles.map(str::to_owned).collect();
        if choices.len() > 1 {
            choices.push(choices.join(","));
            let current = choices.iter().position(|it| Some(it) == self.role.as_ref());
            self.role = Some(choices.swap_remove(current.map_or(0, |it| (it + 1) % choices.len())));
        }
    }
}

impl<'a> Review<'a, '_> {
    fn requirement(
        &mut self,
        cells: &[&'a Cell],
        mut offers: Vec<Offer<'a>>,
        progress: (usize, usize),
    ) -> Result<Step> {
        let mut current = 0;
        loop {
            self.draw(cells, &offers, current, progress)?;
            let key = self.terminal.read_key_raw().map_err(terminal_error)?;
            self.notice.clear();
            let has_next = current + 1 < offers.len();
            match (key, offers.get_mut(current)) {
                (Key::Char('q') | Key::Escape | Key::CtrlC, _) => return Ok(Step::Quit),
                (Key::Char('s'), _) => return Ok(Step::NextRequirement),
                (Key::Char('y'), Some(offer)) => {
                    let is_linked = self.accept(offer);
                    if is_linked {
                        return Ok(Step::NextRequirement);
                    }
                }
                (Key::Char('m'), Some(offer)) => {
                    let is_linked = self.accept(offer);
                    if is_linked && has_next {
                        current += 1;
                    }
                }
                (Key::Char('r'), Some(offer)) => offer.next_role(self.matrix),
                (Key::Char('n') | Key::ArrowDown, _) if has_next => current += 1,
                (Key::Char('n'), _) => return Ok(Step::NextRequirement),
                (Key::Char('p') | Key::ArrowUp, _) => current = current.saturating_sub(1),
                (Key::Char(digit @ '1'..='9'), _) => {
                    current = (digit as usize - '1' as usize).min(offers.len().saturating_sub(1));
                }
                (Key::Char('/'), _) => {
                    if let Some(found) = self.search(cells)? {
                        (offers, current) = (found, 0);
                    }
                }
                _ => {}
            }
        }
    }

    /// The link as it would be now. Earlier ones may have moved the test in its file.
    fn plan(&self, offer: &Offer) -> Result<(link::Cover, Option<Patch>)> {
        let workspace = self.latest.as_ref().unwrap_or(self.first);
        let request = Request {
            id: &self.matrix.requirement(offer.cells[0]).id,
            test: &link::find_test(workspace, offer.test.id.as_str())?,
            rev: self.rev.as_deref(),
            role: offer.role.as_deref(),
        };
        let link = link::plan(workspace, &request)?;
        let patch = link.patch(workspace, request.test)?;
        Ok((link.cover, patch))
    }

    /// Says whether the test now covers the requirement.
    fn accept(&mut self, offer: &Offer) -> bool {
        let written = self.plan(offer).and_then(|(cover, patch)| {
            if let Some(patch) = patch {
                self.latest = Some(super::link::write(patch, self.session)?);
                self.link_count += 1;
            }
            Ok(cover)
        });
        self.notice = match &written {
            Ok(cover) => format!("Put `{cover}` on {}", offer.test.id),
            Err(failure) => format!("Not linked: {}", explain(failure)),
        };
        written.is_ok()
    }

    /// The tests whose ids have all the words that the user types. `None` if there are none.
    fn search(&mut self, cells: &[&'a Cell]) -> Result<Option<Vec<Offer<'a>>>> {
        self.terminal
            .write_str("Words of the test's name or path: ")
            .map_err(terminal_error)?;
        let words = self
            .terminal
            .read_line()
            .map_err(terminal_error)?
            .to_lowercase();
        let fits = |test: &&LiveTest| {
            let name = test.id.as_str().to_lowercase();
            words.split_whitespace().all(|word| name.contains(word))
        };
        let offer = |test: &LiveTest| {
            Offer::new(
                test.clone(),
                cells.to_vec(),
                "found by name".into(),
                self.matrix,
            )
        };
        let found = self.all_tests.iter().filter(fits);
        self.notice = format!("{} with those words", count(found.clone().count(), "test"));
        let offers: Vec<Offer> = found.take(MOST_FOUND).map(offer).collect();
        Ok((!offers.is_empty()).then_some(offers))
    }

    fn draw(
        &mut self,
        cells: &[&Cell],
        offers: &[Offer],
        current: usize,
        progress: (usize, usize),
    ) -> Result<()> {
        let offer = offers.get(current);
        let outcome = offer.map(|offer| match self.plan(offer) {
            Ok((cover, _)) => format!("y puts `{cover}` on it"),
            Err(failure) => explain(&failure),
        });
        let (height, width) = self.terminal.size();
        let screen = Screen {
            matrix: self.matrix,
            cells,
            progress,
            tests: offers.iter().map(|offer| &offer.test).collect(),
            current,
            why: offer.map_or("", |offer| &offer.why),
            outcome: &outcome.unwrap_or_default(),
            notice: &self.notice,
        };
        let text = screen.text(width.into(), height.into(), self.session.paint);
        self.terminal.clear_screen().map_err(terminal_error)?;
        self.session.print(&text);
        Ok(())
    }
}

fn explain(failure: &Failure) -> String {
    match failure.0.first() {
        Some(error) if error.code == Code::UnscopedCover => {
            "it has several roles: press r to choose".into()
        }
        Some(error) => format!("{}; {}", error.message, error.help),
        None => String::new(),
    }
}

fn terminal_error(error: io::Error) -> Failure {
    let message = format!("cannot use the terminal: {error}");
    Diagnostic::error(Code::Unwritable, message, "use `reqmatrix link ID TEST`").into()
}
