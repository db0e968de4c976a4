//! An assessment as a table of criteria against tiers, with the detail behind each rate.

use std::fmt::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::summary::share;
use super::template::{self, Templates};
use super::terminal::{Paint, Tone, clean};
use crate::actions::assess::{Assessment, Demand, Measured, Rate};
use crate::config::Figure;
use crate::diagnostic::{Result, shorten};
use crate::workspace::Workspace;

/// The one rate that is the whole of a criterion's value.
fn own_rate<'a>(criterion: &'a Measured) -> Option<&'a Rate> {
    let [rate] = &criterion.rates[..] else {
        return None;
    };
    matches!(criterion.value, Some(Figure::Number(value)) if value == rate.count as f64 / rate.total as f64)
        .then_some(rate)
}

fn number(value: f64) -> String {
    format!("{value:.4}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

fn value(criterion: &Measured) -> String {
    match (criterion.value, own_rate(criterion)) {
        (None, _) => "not measured".into(),
        (Some(Figure::Flag(flag)), _) => if flag { "yes" } else { "no" }.into(),
        (Some(Figure::Number(value)), Some(rate)) => {
            format!("{} ({} of {})", share(value), rate.count, rate.total)
        }
        (Some(Figure::Number(value)), None) => number(value),
    }
}

fn demand(criterion: &Measured, demand: &Option<Demand>) -> String {
    let Some(Demand {
        at_least,
        at_most,
        met,
        ..
    }) = demand
    else {
        return "not asked".into();
    };
    let is_flag = matches!(criterion.value, Some(Figure::Flag(_)));
    let shown = |bound: f64| {
        if own_rate(criterion).is_some() {
            share(bound).replace(".0%", "%")
        } else {
            number(bound)
        }
    };
    let bounds = [("≥", at_least), ("≤", at_most)]
        .into_iter()
        .filter_map(|(sign, bound)| Some(format!(" {sign} {}", shown((*bound)?))));
    format!(
        "{}{}",
        if *met { "met" } else { "NOT MET" },
        bounds.filter(|_| !is_flag).collect::<String>()
    )
}

/// For each criterion: its name, its value, and how it stands with each tier that asks anything.
fn table(assessment: &Assessment) -> Vec<Vec<String>> {
    let row = |it: &Measured| {
        let demands = it.tiers[..it.tiers.len() - 1]
            .iter()
            .map(|asked| demand(it, asked));
        [it.name.to_owned(), value(it)]
            .into_iter()
            .chain(demands)
            .collect()
    };
    assessment.criteria.iter().map(row).collect()
}

pub fn text(assessment: &Assessment, paint: Paint) -> String {
    let mut out = String::new();
    for (criterion, rate) in assessment
        .criteria
        .iter()
        .flat_map(|it| it.rates.iter().map(move |rate| (it, rate)))
        .filter(|(_, rate)| !rate.rows.is_empty())
    {
        let heading = match rate.verbs.is_empty() {
            true => format!(
                "{}: {} of {} fall short",
                criterion.name,
                rate.total - rate.count,
                rate.total
            ),
            false => format!(
                "{}: {} complete, {} partial, {} with nothing",
                criterion.name,
                rate.count,
                rate.partial,
                rate.total - rate.count - rate.partial
            ),
        };
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &heading));
        for row in &rate.rows {
            let links = rate
                .verbs
                .iter()
                .zip(&row.links)
                .filter(|(_, files)| !files.is_empty())
                .map(|(verb, files)| format!("{}: {}", verb.name(), files.join(", ")));
            let parts = [row.id.clone(), row.scope.clone()]
                .into_iter()
                .chain(row.error.as_ref().map(|error| shorten(error, 120)))
                .chain(links);
            let _ = writeln!(
                out,
                "  {:8}  {}",
                row.state,
                clean(
                    &parts
                        .filter(|part| !part.is_empty())
                        .collect::<Vec<_>>()
                        .join("  ")
                )
            );
        }
        out.push('\n');
    }
    let graded = &assessment.tiers[..assessment.tiers.len() - 1];
    let head = ["Criterion", "Value"]
        .into_iter()
        .chain(graded.iter().map(|tier| tier.name))
        .map(str::to_owned)
        .collect();
    let foot = ["Met".to_owned(), String::new()]
        .into_iter()
        .chain(
            graded
                .iter()
                .map(|tier| format!("{} of {}", tier.met, tier.asked)),
        )
        .collect();
    let rows: Vec<Vec<String>> = [head]
        .into_iter()
        .chain(table(assessment))
        .chain([foot])
        .collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(100)
    };
    for row in &rows {
        let cell = |(column, text): (usize, &String)| {
            let padded = format!("{text:0$}", width(column));
            [("met", Tone::Good), ("NOT MET", Tone::Bad)]
                .iter()
                .find(|(word, _)| column > 1 && text.starts_with(word))
                .map_or(clean(&padded).into_owned(), |(_, tone)| {
                    paint.tone(*tone, &padded)
                })
        };
        let _ = writeln!(
            out,
            "{}",
            row.iter()
                .enumerate()
                .map(cell)
                .collect::<Vec<_>>()
                .join("  ")
                .trim_end()
        );
    }
    let _ = writeln!(
        out,
        "\n{}",
        paint.tone(Tone::Strong, &format!("Reached: {}", assessment.tier))
    );
    if let Some(next) = &assessment.next {
        let _ = writeln!(
            out,
            "{}",
            clean(&format!(
                "To reach {}, meet: {}",
                next.name,
                next.blockers.join(", ")
            ))
        );
    }
    out
}

pub fn markdown(
    assessment: &Assessment,
    workspace: &Workspace,
    template: Option<&str>,
) -> Result<String> {
    let context = context! { title => workspace.project.config.title(), table => table(assessment), ..Value::from(Serde(assessment)) };
    Templates::new(workspace).render(template.unwrap_or(template::ASSESS), context)
}
