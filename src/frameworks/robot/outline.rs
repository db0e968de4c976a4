//! The outline of a file: its tests, and a group for the suite that it is.

use super::suite::{Suite, Test};
use super::{commented_out, folders, kind, tags};
use crate::frameworks::{Cases, Group, Item, ItemKind, Outline, Refusal, TestFiles};
use crate::model::TestName;

const IGNORED: Refusal = Refusal {
    why: "Robot passes over a file or folder whose name starts with `_` or `.`",
    help: "rename it, or name the file in the `paths` of a [[runner]]",
};
const MIXED: Refusal = Refusal {
    why: "Robot runs no file that has both tests and tasks",
    help: "move the tasks to a file of their own",
};
const REPLACED: Refusal = Refusal {
    why: "DataDriver keeps only the first test of a file",
    help: "move the test to a file that does not import DataDriver",
};

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let suite = Suite::read(text);
    let is_ignored = path.split('/').any(folders::is_ignored) && !files.is_named_by_runner(path);
    let kind_of_all = ItemKind::refused_if(is_ignored, &IGNORED)
        .or(ItemKind::refused_if(suite.has_tests_and_tasks, &MIXED));
    let inherited = folders::inherited(path, files).with(&suite);
    let is_data_driven = suite.is_data_driven();
    let item = |(position, test): (usize, &Test)| Item {
        name: TestName::default().child(test.name),
        span: test.span.clone(),
        kind: kind_of_all
            .or(ItemKind::refused_if(
                is_data_driven && position > 0,
                &REPLACED,
            ))
            .or(kind::of(test, &text[test.span.clone()], &suite, inherited)),
        cases: cases(is_data_driven && position == 0),
    };
    let commented_out = commented_out::tests(&suite, text);
    let mut outline = Outline {
        items: suite.tests.iter().enumerate().map(item).collect(),
        groups: vec![group(&suite, text)],
        headers: tags::headers(&suite),
        comments: suite.comments,
        strings: suite.data,
        ..Outline::default()
    };
    outline.add_commented_out(&commented_out);
    outline
}

/// The rows of a template are reported as one test, so only DataDriver gives a test cases.
fn cases(is_data_driven: bool) -> Cases {
    Cases {
        listed: Vec::new(),
        is_complete: !is_data_driven,
        ..Cases::default()
    }
}

fn group(suite: &Suite, text: &str) -> Group {
    let documentation = suite.settings.get("Documentation");
    let doc = documentation.and_then(|cells| Some(cells.first()?.start..cells.last()?.end()));
    Group::named(TestName::default(), 0..text.len()).with_doc(doc)
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{describe_outline, project, test_file};
    use crate::frameworks::{ItemKind, Outline};

    const AWKWARD: &str = include_str!("fixture.robot.txt");

    /// The kind of each test, in one word.
    fn kinds(outline: &Outline) -> Vec<&'static str> {
        let word = |kind| match kind {
            ItemKind::Test => "test",
            ItemKind::Skipped(_) => "skipped",
            ItemKind::Refused(_) => "refused",
        };
        outline.items.iter().map(|item| word(item.kind)).collect()
    }

    fn headers(text: &str) -> Vec<String> {
        let file = test_file("a.robot", text);
        let headers = file.outline.headers.iter();
        headers.map(|it| text[it.span.clone()].to_owned()).collect()
    }

    #[test]
    fn awkward_cases() {
        insta::assert_snapshot!(describe_outline("a.robot", AWKWARD));
    }

    #[test]
    fn default_tags_are_a_header_only_if_every_test_gets_them() {
        let text = "*** Settings ***\nDefault Tags  a\n*** Test Cases ***\nOne\n  Check\n";
        assert_eq!(headers(text), ["Default Tags  a"]);
        assert_eq!(headers(&format!("{text}Two\n  [Tags]\n")), ["[Tags]"]);
    }

    #[test]
    fn a_tag_that_is_taken_away_is_in_no_header() {
        let text =
            "*** Settings ***\nForce Tags  a  B_1  c\n*** Test Cases ***\nOne\n  [Tags]  d  -b*\n";
        assert_eq!(headers(text), ["Force Tags  a", "c", "[Tags]  d"]);
    }

    #[test]
    fn a_folder_passes_its_skips_on() {
        let tests =
            "*** Test Cases ***\nA\n  X\nB\n  [Setup]  NONE\n  X\nC\n  [Tags]  -robot:*\n  X\n";
        let kinds_below = |setting: &str| {
            let init = format!("*** Settings ***\n{setting}\n");
            let (_folder, files) = project(&[("t/__init__.robot", &init)]);
            kinds(&super::outline("t/deep/a.robot", tests, &files)).join(" ")
        };
        assert_eq!(kinds_below("Test Tags  robot:skip"), "skipped skipped test");
        assert_eq!(kinds_below("Test Setup  Skip"), "skipped test skipped");
        assert_eq!(kinds_below("Suite Setup  Skip"), "skipped skipped skipped");
        assert_eq!(kinds_below("Suite Setup  Skip If  $x"), "test test test");
    }

    #[test]
    fn other_languages_are_read() {
        let text = "Language: Finnish\n*** Testit ***\nYksi\n  [Tunnisteet]  robot:skip\n  X\n";
        assert_eq!(kinds(&test_file("a.robot", text).outline), ["skipped"]);
    }

    #[test]
    fn a_file_can_be_cut_anywhere() {
        let (_folder, files) = project(&[]);
        for (cut, _) in AWKWARD.char_indices() {
            for text in [&AWKWARD[..cut], &AWKWARD[cut..]] {
                let outline = super::outline("a.robot", text, &files);
                assert!(outline.items.iter().all(|it| !it.name.path[0].is_empty()));
                assert!(outline.comments.is_sorted_by(|a, b| a.end <= b.start));
                assert!(outline.strings.is_sorted_by(|a, b| a.end <= b.start));
            }
        }
    }
}
