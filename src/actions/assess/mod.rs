//! The tier that a project reaches: every criterion measured, and held against every tier.

mod rates;

use std::sync::Arc;

use minijinja::Value;
use serde::Serialize;

pub use rates::Rate;

use crate::config::{Assess, Criterion, Figure};
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, did_you_mean};
use crate::results::verdict::Verdict;
use crate::workspace::Workspace;
use rates::{Gauge, functions};

#[derive(Serialize)]
pub struct Assessment<'a> {
    pub tier: &'a str,
    /// Best first.
    pub tiers: Vec<Tier<'a>>,
    pub next: Option<Tier<'a>>,
    pub criteria: Vec<Measured<'a>>,
}

#[derive(Clone, Serialize)]
pub struct Tier<'a> {
    pub name: &'a str,
    pub met: usize,
    pub asked: usize,
    /// The criteria that it asks for and that are not met.
    pub blockers: Vec<&'a str>,
}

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

#[derive(Serialize)]
pub struct Demand<'a> {
    pub tier: &'a str,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    pub met: bool,
}

pub fn assess<'a>(
    workspace: &'a Arc<Workspace>,
    verdict: &Verdict,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Assessment<'a>> {
    let span = &workspace.project.config_span;
    let Assess {
        tiers: names,
        criterion,
    } = &workspace.project.config.assess;
    validate(&workspace.project.config.assess).map_err(|failure| failure.at(span))?;
    let gauge = Gauge::new(workspace, verdict);
    let mut measure = |criterion: &'a Criterion| {
        let value = workspace
            .facts
            .evaluate(&criterion.value, functions(&gauge));
        let rates = gauge.take_rates();
        let value = figure(criterion, value, rates.iter().any(|rate| rate.total == 0))
            .map_err(|failure| failure.at(span))
            .or_report(diagnostics);
        let number = value.map(Figure::number);
        let demand = |tier: &'a str| {
            let (at_least, at_most) = (
                criterion.at_least.get(tier).map(|it| it.number()),
                criterion.at_most.get(tier).map(|it| it.number()),
            );
            let met = number.is_some_and(|number| {
                at_least.is_none_or(|least| number >= least)
                    && at_most.is_none_or(|most| number <= most)
            });
            at_least.or(at_most).map(|_| Demand {
                tier,
                at_least,
                at_most,
                met,
            })
        };
        Measured {
            name: &criterion.name,
            expression: &criterion.value,
            value,
            tiers: names.strs().map(demand).collect(),
            rates,
        }
    };
    let criteria: Vec<Measured> = criterion.iter().map(&mut measure).collect();
    let tier = |(at, name): (usize, &'a str)| {
        let asked = || {
            criteria
                .iter()
                .filter_map(move |it| Some((it.name, it.tiers[at].as_ref()?.met)))
        };
        let blockers: Vec<&str> = asked()
            .filter(|(_, met)| !met)
            .map(|(name, _)| name)
            .collect();
        Tier {
            name,
            met: asked().count() - blockers.len(),
            asked: asked().count(),
            blockers,
        }
    };
    let tiers: Vec<Tier> = names.strs().enumerate().map(tier).collect();
    // A tier is not reached past one below it that is not.
    let blocked = tiers.iter().rposition(|tier| !tier.blockers.is_empty());
    Ok(Assessment {
        tier: tiers[blocked.map_or(0, |at| at + 1)].name,
        next: blocked.map(|at| tiers[at].clone()),
        tiers,
        criteria,
    })
}

fn validate(Assess { tiers, criterion }: &Assess) -> Result<()> {
    let invalid =
        |message: String, help: String| Diagnostic::error(Code::InvalidValue, message, help);
    let Some((last, graded)) = tiers.split_last().filter(|_| !criterion.is_empty()) else {
        return invalid(
            "there is nothing to assess".into(),
            "list `tiers` under [assess], and add an [[assess.criterion]]".into(),
        )
        .fail();
    };
    let mut errors = Vec::new();
    for criterion in criterion.iter() {
        let mut named = criterion
            .at_least
            .keys()
            .chain(criterion.at_most.keys())
            .peekable();
        errors.extend(named.peek().is_none().then(|| {
            invalid(
                format!("no tier asks for `{}`", criterion.name),
                "add `at-least` or `at-most`".into(),
            )
            .focus(criterion.name.as_str())
        }));
        for tier in named.filter(|tier| graded.iter().all(|known| known != *tier)) {
            let help = if tier == last {
                "the last tier asks for nothing; add one below it".into()
            } else {
                did_you_mean(tier, tiers.strs())
            };
            errors.push(
                invalid(
                    format!("`{}` cannot be asked of `{tier}`", criterion.name),
                    help,
                )
                .focus(tier.as_str()),
            );
        }
    }
    let idle = graded.iter().filter(|tier| {
        criterion.iter().all(|it| {
            !it.at_least.contains_key(tier.as_str()) && !it.at_most.contains_key(tier.as_str())
        })
    });
    errors.extend(idle.map(|tier| {
        invalid(
            format!("`{}` asks for nothing", tier.value),
            "give it a criterion, or remove it".into(),
        )
        .focus(tier.as_str())
    }));
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure(errors))
    }
}

fn figure(
    criterion: &Criterion,
    value: Result<Option<Value>>,
    has_empty_rate: bool,
) -> Result<Figure> {
    let unmeasured = |why: &str| {
        Diagnostic::warning(
            Code::Unmeasured,
            format!("`{}` cannot be measured, so it is not met", criterion.name),
            why,
        )
        .focus(criterion.value.as_str())
        .fail()
    };
    match value {
        _ if has_empty_rate => {
            unmeasured("a rate needs cells that apply, and `pass_rate` needs results")
        }
        Ok(Some(value)) if value.kind() == minijinja::value::ValueKind::Bool => {
            Ok(Figure::Flag(value.is_true()))
        }
        Ok(value) => value
            .and_then(|value| f64::try_from(value).ok())
            .filter(|it| it.is_finite())
            .map_or_else(
                || unmeasured("its value must be a number, true or false"),
                |it| Ok(Figure::Number(it)),
            ),
        Err(failure) => Err(failure),
    }
}
