//! The output of `assess`: a table of criteria against tiers, with the detail behind each rate.

use std::fmt::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::join_non_empty;
use super::summary::rate_as_percent;
use super::template::{self, Templates};
use super::terminal::{Paint, Tone, clean};
use crate::actions::assess::{Assessment, Demand, Measured, Rate};
use crate::config::{Config, Figure};
use crate::diagnostic::{Result, shorten};

const MAX_COLUMN_WIDTH: usize = 100;
const MAX_ERROR_CHARS: usize = 120;

pub fn text(assessment: &Assessment, paint: Paint) -> String {
    let mut out = String::new();
    for criterion in &assessment.criteria {
        for rate in criterion.rates.iter().filter(|rate| !rate.rows.is_empty()) {
            write_rate(&mut out, criterion.name, rate, paint);
        }
    }
    write_table(&mut out, &full_table(assessment), paint);
    let reached = format!("Reached: {}", assessment.tier);
    let _ = writeln!(out, "\n{}", paint.tone(Tone::Strong, &reached));
    if let Some(next) = &assessment.next {
        let advice = format!("To reach {}, meet: {}", next.name, next.blockers.join(", "));
        let _ = writeln!(out, "{}", clean(&advice));
    }
    out
}

/// Renders the user's `template`, or else the built-in one.
pub fn markdown(
    assessment: &Assessment,
    config: &Config,
    templates: &Templates,
    template: Option<&str>,
) -> Result<String> {
    let mut table: Vec<Vec<String>> = Vec::new();
    for criterion in &assessment.criteria {
        let fields = criterion_row(criterion).into_iter();
        table.push(fields.map(|field| field.text).collect());
    }
    let context = context! { title => config.title(), table, ..Value::from(Serde(assessment)) };
    templates.render(template.unwrap_or(template::ASSESS), context)
}

/// The cells behind one rate.
fn write_rate(out: &mut String, criterion: &str, rate: &Rate, paint: Paint) {
    let short = rate.total - rate.count;
    let heading = if rate.verbs.is_empty() {
        format!("{criterion}: {short} of {} fall short", rate.total)
    } else {
        format!(
            "{criterion}: {} complete, {} partial, {} with nothing",
            rate.count,
            rate.partial,
            short - rate.partial
        )
    };
    let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &heading));
    for row in &rate.rows {
        let mut parts = vec![row.id.clone(), row.scope.clone()];
        if let Some(error) = &row.error {
            parts.push(shorten(error, MAX_ERROR_CHARS));
        }
        for (verb, files) in rate.verbs.iter().zip(&row.links) {
            if !files.is_empty() {
                parts.push(format!("{}: {}", verb.name(), files.join(", ")));
            }
        }
        let line = join_non_empty(&parts, "  ");
        let _ = writeln!(out, "  {:8}  {}", row.state, clean(&line));
    }
    out.push('\n');
}

/// One entry of the table.
struct Field {
    text: String,
    tone: Option<Tone>,
}

impl Field {
    fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            tone: None,
        }
    }
}

/// The last tier asks for nothing, so it has no column.
fn without_last_tier<T>(by_tier: &[T]) -> &[T] {
    &by_tier[..by_tier.len().saturating_sub(1)]
}

/// The rows of the criteria, between a header and a row of totals.
fn full_table(assessment: &Assessment) -> Vec<Vec<Field>> {
    let mut header = vec![Field::plain("Criterion"), Field::plain("Value")];
    let mut footer = vec![Field::plain("Met"), Field::plain("")];
    for tier in without_last_tier(&assessment.tiers) {
        header.push(Field::plain(tier.name));
        footer.push(Field::plain(format!("{} of {}", tier.met, tier.asked)));
    }
    let mut rows = vec![header];
    rows.extend(assessment.criteria.iter().map(criterion_row));
    rows.push(footer);
    rows
}

/// A criterion's name, its value, and whether it meets what each tier asks.
fn criterion_row(criterion: &Measured) -> Vec<Field> {
    let mut row = vec![Field::plain(criterion.name), Field::plain(value(criterion))];
    for demand in without_last_tier(&criterion.tiers) {
        row.push(match demand {
            Some(demand) => demand_field(criterion, demand),
            None => Field::plain("not asked"),
        });
    }
    row
}

fn write_table(out: &mut String, rows: &[Vec<Field>], paint: Paint) {
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        for (width, field) in widths.iter_mut().zip(row) {
            *width = field.text.chars().count().min(MAX_COLUMN_WIDTH).max(*width);
        }
    }
    for row in rows {
        let mut line = String::new();
        for (field, &width) in row.iter().zip(&widths) {
            let padded = format!("{:width$}", field.text);
            match field.tone {
                Some(tone) => line += &paint.tone(tone, &padded),
                None => line += &clean(&padded),
            }
            line += "  ";
        }
        out.extend([line.trim_end(), "\n"]);
    }
}

/// The rate that is the whole of a criterion's value. Such a value is shown as a percentage.
fn sole_rate<'a>(criterion: &'a Measured) -> Option<&'a Rate> {
    let ([rate], Some(Figure::Number(value))) = (&criterion.rates[..], criterion.value) else {
        return None;
    };
    (value == rate.count as f64 / rate.total as f64).then_some(rate)
}

fn value(criterion: &Measured) -> String {
    match (criterion.value, sole_rate(criterion)) {
        (None, _) => "not measured".into(),
        (Some(Figure::Flag(true)), _) => "yes".into(),
        (Some(Figure::Flag(false)), _) => "no".into(),
        (Some(Figure::Number(value)), None) => number(value),
        (Some(Figure::Number(value)), Some(rate)) => {
            let percent = rate_as_percent(value);
            format!("{percent} ({} of {})", rate.count, rate.total)
        }
    }
}

/// "met ≥ 90%", or "NOT MET ≤ 3".
fn demand_field(criterion: &Measured, demand: &Demand) -> Field {
    let (text, tone) = if demand.met {
        ("met", Tone::Good)
    } else {
        ("NOT MET", Tone::Bad)
    };
    let mut text = text.to_owned();
    if !matches!(criterion.value, Some(Figure::Flag(_))) {
        if let Some(least) = demand.at_least {
            text.extend([" ≥ ", &bound(criterion, least)]);
        }
        if let Some(most) = demand.at_most {
            text.extend([" ≤ ", &bound(criterion, most)]);
        }
    }
    Field {
        text,
        tone: Some(tone),
    }
}

fn bound(criterion: &Measured, bound: f64) -> String {
    match sole_rate(criterion) {
        Some(_) => rate_as_percent(bound).replace(".0%", "%"),
        None => number(bound),
    }
}

/// To four decimals, without trailing zeros.
fn number(value: f64) -> String {
    let text = format!("{value:.4}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
