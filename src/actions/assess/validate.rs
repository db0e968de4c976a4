//! Checks that the tiers and criteria of `[assess]` fit each other.

use crate::config::{Assess, Criterion};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, Spanned, did_you_mean};

/// `file` is the whole config.
pub fn validate(settings: &Assess, file: &Span) -> Result<()> {
    if settings.tiers.is_empty() || settings.criterion.is_empty() {
        let help = "list `tiers` under [assess], and add an [[assess.criterion]]";
        return Diagnostic::error(Code::InvalidValue, "there is nothing to assess", help)
            .at(file)
            .fail();
    }
    // Every project reaches the last tier, so only those above it have criteria.
    let graded = &settings.tiers[..settings.tiers.len() - 1];
    let mut errors = Vec::new();
    for criterion in settings.criterion.iter() {
        if tiers_of(criterion).next().is_none() {
            errors.push(unused_criterion(criterion).at(&file.of(&criterion.name)));
        }
        for tier in tiers_of(criterion).filter(|tier| !graded.contains(tier)) {
            errors.push(ungraded_tier(settings, criterion, tier).at(&file.of(tier)));
        }
    }
    for tier in graded {
        let mut named = settings.criterion.iter().flat_map(tiers_of);
        if !named.any(|name| name == tier) {
            errors.push(tier_without_criteria(tier).at(&file.of(tier)));
        }
    }
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure(errors))
    }
}

/// The tiers that a criterion has a threshold for.
fn tiers_of(criterion: &Criterion) -> impl Iterator<Item = &Spanned<String>> {
    criterion.at_least.keys().chain(criterion.at_most.keys())
}

fn unused_criterion(criterion: &Criterion) -> Diagnostic {
    let message = format!("no tier asks for `{}`", criterion.name);
    Diagnostic::error(Code::InvalidValue, message, "add `at-least` or `at-most`")
}

/// `tier` is the last one, or is not a tier at all.
fn ungraded_tier(settings: &Assess, criterion: &Criterion, tier: &Spanned<String>) -> Diagnostic {
    let help = if settings.tiers.last() == Some(tier) {
        "the last tier asks for nothing; add one below it".to_owned()
    } else {
        did_you_mean(tier, settings.tiers.strs())
    };
    let message = format!("`{}` cannot be asked of `{tier}`", criterion.name);
    Diagnostic::error(Code::InvalidValue, message, help)
}

fn tier_without_criteria(tier: &str) -> Diagnostic {
    let message = format!("`{tier}` asks for nothing");
    Diagnostic::error(
        Code::InvalidValue,
        message,
        "give it a criterion, or remove it",
    )
}

#[cfg(test)]
mod tests {
    use super::{Span, validate};

    #[test]
    fn each_error_points_at_its_own_name() {
        let text = "tiers = ['A', 'B', 'C']\n\
                    [[criterion]]\nname = 'x'\nvalue = '1'\n\
                    [[criterion]]\nname = 'y'\nvalue = '1'\nat-least = { A = 1, C = 1 }\n";
        let settings = toml::from_str(text).unwrap();
        let failure = validate(&settings, &Span::whole_file("reqmatrix.toml")).unwrap_err();
        let underlined: Vec<&str> = failure
            .0
            .iter()
            .map(|error| &text[error.span.as_ref().unwrap().range()])
            .collect();
        assert_eq!(underlined, ["'x'", "C", "'B'"]);
    }
}
