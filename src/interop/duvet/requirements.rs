//! Turns duvet's definitions into rows of the catalogue, and gives them ids.

use super::citation::{Citation, CitationKind};
use crate::catalogue::mint::IdGenerator;
use crate::files::paths;
use crate::model::{Axes, Level, Requirement, one_line};

/// One requirement for each of the `definitions` of the specification at `path`, in order.
pub fn define(definitions: &[Citation], path: &str, axes: &Axes) -> Vec<Requirement> {
    let mut id_generator = IdGenerator::new([]);
    let mut requirements = Vec::new();
    for definition in definitions {
        let section = definition.section().trim_start_matches("section-");
        let area = format!("{}-{section}", paths::stem(path));
        let text = one_line(&definition.quote);
        let mut requirement = Requirement::new(
            id_generator.mint(&area, None, &text),
            text,
            axes.revs.all(),
            axes.roles.all(),
            area.into(),
            definition.span.clone(),
        );
        requirement.level = level(definition, &requirement.text);
        requirement.url = Some(definition.target.as_str().into());
        requirements.push(requirement);
    }
    requirements
}

/// duvet has no negative levels, and writes `MUST` for `MUST NOT` too. So the text gives the level,
/// unless the definition names one of another strength.
fn level(definition: &Citation, text: &str) -> Level {
    let of_text = Level::of_text(text);
    let CitationKind::Requirement { level: Some(level) } = &definition.kind else {
        return of_text;
    };
    let written = Level::of_cell(level);
    if written == of_text.strength() || written == Level::Other {
        of_text
    } else {
        written
    }
}
