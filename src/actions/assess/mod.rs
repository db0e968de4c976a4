//! Works out the tier that a project reaches: measures each criterion, and compares it with what
//! each tier asks.

mod functions;
mod rates;
mod validate;

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::ValueKind;
use serde::Serialize;

pub use rates::Rate;

use crate::config::{Criterion, Figure};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result};
use crate::results::verdict::Verdict;
use crate::workspace::Workspace;
use functions::Functions;

#[derive(Serialize)]
pub struct Assessment<'a> {
    /// The best tier that is reached.
    pub tier: &'a str,
    /// Best first.
    pub tiers: Vec<Tier<'a>>,
    /// The tier above the one that is reached.
    pub next: Option<Tier<'a>>,
    pub criteria: Vec<Measured<'a>>,
}

#[derive(Clone, Serialize)]
pub struct Tier<'a> {
    pub name: &'a str,
    /// How many of the criteria that it asks for are met.
    pub met: usize,
    pub asked: usize,
    /// The criteria that it asks for and that are not met.
    pub blockers: Vec<&'a str>,
}

/// A criterion, with its value.
#[derive(Serialize)]
pub struct Measured<'a> {
    pub name: &'a str,
    pub expression: &'a str,
    /// A number or a flag. `None` if it cannot be measured, and then it is not met.
    pub value: Option<Figure>,
    /// For each tier, in order, what it asks.
    pub tiers: Vec<Option<Demand<'a>>>,
    pub rates: Vec<Rate>,
}

/// What one tier asks of one criterion.
#[derive(Serialize)]
pub struct Demand<'a> {
    pub tier: &'a str,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    pub met: bool,
}

/// `verdict` must be of every cell. A criterion that cannot be measured adds to `diagnostics`.
pub fn assess<'a>(
    workspace: &'a Arc<Workspace>,
    verdict: &Verdict,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Assessment<'a>> {
    let settings = &workspace.project.config.assess;
    validate::validate(settings, &workspace.project.config_span)?;

    let functions = Functions::new(workspace, verdict);
    let mut criteria = Vec::new();
    for criterion in settings.criterion.iter() {
        criteria.push(measure(criterion, workspace, &functions, diagnostics));
    }
    let mut tiers = Vec::new();
    for (index, name) in settings.tiers.strs().enumerate() {
        tiers.push(tier(index, name, &criteria));
    }
    // A tier is reached only if every tier below it is, so the lowest one with a blocker decides.
    // That is never the last, which asks for nothing.
    let next = tiers.iter().rposition(|tier| !tier.blockers.is_empty());
    let reached = next.map_or(0, |index| index + 1);
    Ok(Assessment {
        tier: tiers[reached].name,
        next: next.map(|index| tiers[index].clone()),
        tiers,
        criteria,
    })
}

fn measure<'a>(
    criterion: &'a Criterion,
    workspace: &'a Workspace,
    functions: &Arc<Functions>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Measured<'a> {
    let project = &workspace.project;
    let evaluated = workspace
        .facts
        .evaluate(&criterion.value, functions.by_name());
    let rates = functions.take_rates();
    let value = figure(criterion, evaluated, &rates)
        .map_err(|failure| failure.at(&project.config_span.of(&criterion.value)))
        .or_report(diagnostics);
    let tiers = project.config.assess.tiers.strs();
    Measured {
        name: &criterion.name,
        expression: &criterion.value,
        value,
        tiers: tiers.map(|tier| demand(criterion, tier, value)).collect(),
        rates,
    }
}

/// What the criterion's expression gave, as a number or a flag.
fn figure(
    criterion: &Criterion,
    evaluated: Result<Option<Value>>,
    rates: &[Rate],
) -> Result<Figure> {
    // This comes first, since a rate of no cells is `none`, and that often fails the expression.
    if rates.iter().any(|rate| rate.total == 0) {
        let help = "a rate needs cells that apply, and `pass_rate` needs results";
        return unmeasured(criterion, help).fail();
    }
    let value = evaluated?.unwrap_or_default();
    if value.kind() == ValueKind::Bool {
        return Ok(Figure::Flag(value.is_true()));
    }
    match f64::try_from(value) {
        Ok(number) if number.is_finite() => Ok(Figure::Number(number)),
        _ => unmeasured(criterion, "its value must be a number, true or false").fail(),
    }
}

fn unmeasured(criterion: &Criterion, help: &str) -> Diagnostic {
    let message = format!("`{}` cannot be measured, so it is not met", criterion.name);
    Diagnostic::warning(Code::Unmeasured, message, help)
}

/// `None` if the tier asks nothing of the criterion.
fn demand<'a>(criterion: &Criterion, tier: &'a str, value: Option<Figure>) -> Option<Demand<'a>> {
    let at_least = criterion.at_least.get(tier).map(|bound| bound.number());
    let at_most = criterion.at_most.get(tier).map(|bound| bound.number());
    if at_least.is_none() && at_most.is_none() {
        return None;
    }
    let met = value.map(Figure::number).is_some_and(|number| {
        at_least.is_none_or(|least| number >= least) && at_most.is_none_or(|most| number <= most)
    });
    Some(Demand {
        tier,
        at_least,
        at_most,
        met,
    })
}

/// `index` is the tier's position in the config.
fn tier<'a>(index: usize, name: &'a str, criteria: &[Measured<'a>]) -> Tier<'a> {
    let mut met = 0;
    let mut blockers = Vec::new();
    for criterion in criteria {
        match &criterion.tiers[index] {
            Some(demand) if demand.met => met += 1,
            Some(_) => blockers.push(criterion.name),
            None => {}
        }
    }
    Tier {
        name,
        met,
        asked: met + blockers.len(),
        blockers,
    }
}
