//! Whether a table with ids defines requirements, restates them, or lists something else.

use super::profile::{IdFound, Profile, Reading};
use crate::catalogue::candidate::{Doubt, Form, Section};
use crate::catalogue::columns::{Assignment, Column, Field, Layout};
use crate::catalogue::shape::word_count;
use crate::catalogue::{Signs, hints};
use crate::config::Columns;
use crate::model::Level;

/// A table in which this share of the texts state rules holds requirements.
const RULES: f64 = 0.3;

pub struct Kind {
    pub form: Form,
    /// It holds for every row.
    pub doubt: Option<Doubt>,
    /// It is headed as requirements, or states rules.
    pub is_plain: bool,
    /// Only a table that defines requirements says which revisions or roles they apply to.
    pub has_axes: bool,
    /// It has the columns of a test plan, so only some rows may be requirements.
    pub is_test_plan: bool,
    /// The header of the text column says that it holds requirements.
    has_requirement_text: bool,
    /// The column that says which rows are only headings.
    pub type_column: Option<usize>,
}

impl Kind {
    /// A row of a test plan is a test case, unless it states a requirement under an id that is not a
    /// test's. The plan's "Requirement" column may also hold a list of ids, which has no plain words.
    pub fn lists_test_case(&self, id: &str, text: &str) -> bool {
        if !self.is_test_plan || hints::has_requirement_prefix(id) {
            return false;
        }
        let plain_words = text
            .split(' ')
            .filter(|word| !word.contains(char::is_numeric));
        let states_requirement = Level::has_upper_case_keyword(text)
            || text.contains(" shall ")
            || (self.has_requirement_text && plain_words.map(word_count).sum::<usize>() > 1);
        hints::has_test_prefix(id) || !states_requirement
    }
}

/// What a table's headers, cells and section say of it.
pub struct Evidence {
    /// Its id or text column, or its section, is named for requirements.
    is_headed: bool,
    has_rules: bool,
    /// Its ids were found by shape, or only number its rows.
    has_unnamed_ids: bool,
    /// The user has said which columns hold ids.
    are_ids_configured: bool,
    has_requirement_text: bool,
    is_test_plan: bool,
    restates: bool,
    type_column: Option<usize>,
}

impl Evidence {
    pub fn of(
        assignment: &Assignment,
        reading: &Reading,
        profiles: &[Profile],
        section: &Section,
        config: &Columns,
    ) -> Self {
        let headers = &assignment.headers;
        let (id_header, ids) = (&headers[reading.id], &profiles[reading.id]);
        let text = assignment.position(Field::Text);
        let has_requirement_ids = hints::names_requirements(id_header);
        let has_requirement_text = config.text.is_some()
            || text.is_some_and(|text| hints::names_requirements(&headers[text]));
        let has_procedure = headers.iter().any(|name| hints::names_procedure(name));
        let is_test_column = |name: &String| hints::names_tests(name) && name != "tests";
        let is_of_tests = hints::mentions_testing(id_header)
            || text.is_some_and(|text| is_test_column(&headers[text]))
            || (headers.iter().any(|name| name == "test case") && text.is_none());
        let has_unnamed_ids =
            reading.id_found == IdFound::ByShape || (assignment.has_weak_id() && ids.numbers > 0.5);
        // Ids that follow the text of other ids are what those rows refer to.
        let has_other_ids =
            (profiles.iter().enumerate()).any(|(at, it)| at != reading.id && it.has_ids());
        let cites = has_unnamed_ids && has_other_ids && text.is_some_and(|text| text < reading.id);
        // A trace table has other ids, and then tests where a text would be.
        let traces = text.is_some_and(|text| {
            let between = profiles.get(reading.id + 1..text).unwrap_or_default();
            between.iter().any(Profile::has_id_lists)
                && profiles[text].rules < RULES
                && !has_requirement_text
                && hints::mentions_testing(&headers[text])
        });
        Self {
            is_headed: has_requirement_ids
                || has_requirement_text
                || (section.names_requirements && ids.has_coded_ids())
                || ids.has_requirement_prefix,
            has_rules: text.is_some_and(|text| profiles[text].rules >= RULES),
            has_unnamed_ids: has_unnamed_ids && !assignment.is_configured(Field::Id, config),
            are_ids_configured: config.id.is_some(),
            has_requirement_text,
            is_test_plan: !has_requirement_ids && (has_procedure || is_of_tests),
            restates: cites
                || traces
                || section.is_summary
                || has_procedure
                || headers.iter().any(is_test_column),
            type_column: headers.iter().position(|name| is_type_header(name)),
        }
    }

    /// Also notes in `signs` what the table shows of its file.
    pub fn judge(self, layout: &Layout, signs: &mut Signs) -> Kind {
        let has_axes = layout.columns.iter().any(|column| {
            matches!(
                column,
                Column::Notes(_) | Column::Field(Field::Revs | Field::Roles)
            )
        });
        let is_test_plan = self.is_test_plan && !has_axes;
        let doubt = match self.has_unnamed_ids && !self.is_headed && !self.has_rules {
            true if self.are_ids_configured => Some(Doubt::Excluded("[columns] names other ids")),
            true => Some(Doubt::OtherTable),
            false => None,
        };
        let is_headed = self.is_headed && !is_test_plan;
        signs.is_headed |= is_headed;
        signs.has_plain_requirements |= is_headed;
        let form = if self.restates && !has_axes {
            Form::Mention
        } else if has_axes || layout.position(Field::Text).is_some() {
            Form::Table
        } else {
            Form::Bare
        };
        Kind {
            form,
            doubt,
            is_plain: is_headed || self.has_rules,
            has_axes,
            is_test_plan,
            has_requirement_text: self.has_requirement_text,
            type_column: self.type_column,
        }
    }
}

fn is_type_header(header: &str) -> bool {
    matches!(header, "type" | "object type" | "artifact type" | "kind")
}
