//! Java: JUnit methods. They are run by a `[[runner]]` command of the project's own.

mod outline;

use std::sync::LazyLock;

use regex::Regex;

use super::{Framework, Outline, ResultOrigin, TestFile, TestFiles};
use crate::model::{Notation, ReportedName, TestId, TestName};

pub struct JUnit;

pub static FRAMEWORK: JUnit = JUnit;

impl Framework for JUnit {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn outline(&self, _path: &str, text: &str) -> Outline {
        outline::outline(text)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> = lazy_regex!(r"^(@\w*Test\b|(public )?void \w+\()");
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: "::",
            case_open: "[",
            case_close: "]",
        }
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        match files.get(test.owner_name()) {
            Some(file) => qualified_name(&file, test.name()),
            None => test.spelling().to_owned(),
        }
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        let ReportedName::Case { class, name, .. } = reported else {
            return Vec::new();
        };
        // The name is `method(String)[1]`, or `method{String}[1]` from Surefire.
        let (method, rest) = name.split_at(name.find(['(', '{', '[']).unwrap_or(name.len()));
        let case = rest.find('[').map_or("", |start| &rest[start..]);
        let by_name = files.by_test(self, |file, item| qualified_name(file, &item.name));
        let declaring = by_name
            .get(&format!("{class}#{method}"))
            .cloned()
            .unwrap_or_default();
        let classes = class.rsplit('.').next().unwrap_or(class).replace('$', "::");
        let in_module = origin.nearest(declaring, |path| {
            path.split_once("/src/").map_or("", |(module, _)| module)
        });
        in_module
            .iter()
            .map(|path| files.id(path, &format!("{classes}::{method}{case}")))
            .collect()
    }
}

/// `package.Outer$Inner#method`, as Maven and the console launcher take it.
fn qualified_name(file: &TestFile, name: &TestName) -> String {
    let Some((method, classes)) = name.path.split_last() else {
        return String::new();
    };
    let qualified = format!(
        "{}.{}#{method}",
        outline::package(file.text()),
        classes.join("$")
    );
    qualified.trim_start_matches('.').to_owned()
}
