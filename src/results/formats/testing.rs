//! What the readers' unit tests share.

use std::path::Path;

use crate::model::ReportedName;

/// What is read from `text` as a file at `path`, with an entry for each record and each problem.
pub fn describe(path: &str, text: &str) -> Vec<String> {
    let parsed = match super::parse(text, Path::new(path)).expect("the format is known") {
        Ok(parsed) => parsed,
        Err(error) => return vec![format!("error: {error}")],
    };
    let mut entries = Vec::new();
    for record in &parsed.records {
        let heading = format!("{:?} {}", record.outcome, describe_name(&record.name));
        entries.push(with_detail(heading, &record.message));
    }
    for problem in &parsed.problems {
        let heading = format!("problem {}", problem.message);
        entries.push(with_detail(heading, problem.output.trim()));
    }
    entries
}

fn with_detail(heading: String, detail: &str) -> String {
    if detail.is_empty() {
        heading
    } else {
        format!("{heading}: {detail}")
    }
}

fn describe_name(name: &ReportedName) -> String {
    match name {
        ReportedName::Case {
            suites,
            class,
            name,
            file,
        } => {
            let suites = suites.join("/");
            let mut parts = vec![file.as_deref().unwrap_or_default(), &suites, class, name];
            parts.retain(|part| !part.is_empty());
            parts.join(" ")
        }
        ReportedName::InPackage { package, name } => format!("{package} {name}"),
        ReportedName::Titled { file, titles, line } => match line {
            Some(line) => format!("{file}:{line} {}", titles.join(" > ")),
            None => format!("{file} {}", titles.join(" > ")),
        },
        ReportedName::Check(id) => id.clone(),
    }
}
