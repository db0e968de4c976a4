//! One source file with its tests, and the way from a spelt name to a test's id.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outline_index::{OutlineIndex, Positions};
use super::{Case, Framework, Guest, Item, ItemKind, Minimum, Outline, TestFiles};
use crate::files::{Lines, Source};
use crate::model::{Owner, TestId, TestName};

pub struct TestFile {
    pub source: Arc<Source>,
    pub framework: &'static dyn Framework,
    pub outline: Outline,
    /// The positions of the items, by their names as the runner reports them.
    by_runtime_name: FxHashMap<String, SmallVec<[usize; 2]>>,
    lines: OnceLock<Lines>,
    positions: OnceLock<Positions>,
}

pub enum CaseLookup<'a> {
    Listed(&'a Case),
    /// This test lists all its cases, and that is not among them.
    Absent(&'a Item),
    /// No case is named, or only a run can tell.
    Unknown,
}

impl TestFile {
    pub fn new(source: Arc<Source>, files: &TestFiles) -> Self {
        let framework = super::of(&source.path);
        let outline = framework.outline(&source.path, &source.text, files);
        let mut by_runtime_name = FxHashMap::<String, SmallVec<_>>::default();
        by_runtime_name.reserve(outline.items.len());
        for (position, item) in outline.items.iter().enumerate() {
            let spelling = framework.notation().spell(&item.name);
            by_runtime_name
                .entry(framework.runtime_name(&spelling).into_owned())
                .or_default()
                .push(position);
        }
        Self {
            source,
            framework,
            outline,
            by_runtime_name,
            lines: OnceLock::new(),
            positions: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &Arc<str> {
        &self.source.path
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The pieces of its text that lie in none of the ranges, which may overlap.
    pub fn text_outside<'a>(
        &self,
        left_out: impl Iterator<Item = &'a Range<usize>>,
    ) -> impl Iterator<Item = &str> {
        let text = self.text();
        let mut left_out = Vec::from_iter(left_out.cloned());
        left_out.sort_by_key(|range| range.start);
        left_out.push(text.len()..text.len());
        let mut position = 0;
        left_out.into_iter().map(move |range| {
            let piece = text.get(position..range.start).unwrap_or_default();
            position = position.max(range.end);
            piece
        })
    }

    pub fn index(&self) -> OutlineIndex<'_> {
        let positions = self.positions.get_or_init(|| Positions::of(&self.outline));
        OutlineIndex::new(&self.outline, positions)
    }

    /// What the file is worth as one test. `None` if a cover has to name a test in it.
    pub fn kind_as_whole(&self, files: &TestFiles) -> Option<ItemKind> {
        let outline = &self.outline;
        if !self.framework.is_whole_file_a_test(outline) {
            return None;
        }
        Some(if outline.items.is_empty() {
            super::whole_file::kind(self.path(), self.text(), &outline.comments, files)
        } else {
            ItemKind::Test
        })
    }

    /// The name of `item` as it follows `PATH::`.
    pub fn spelling(&self, item: &Item) -> String {
        self.framework.notation().spell(&item.name)
    }

    pub fn id_of(&self, item: &Item) -> TestId {
        self.id(&self.spelling(item))
    }

    /// The id of a group, or of a test that the file need not declare.
    pub fn id_named(&self, name: TestName) -> TestId {
        let spelling = self.framework.notation().spell(&name);
        TestId::new(Owner::File(self.path().clone()), name, &spelling)
    }

    /// The test that runs under `name` in a group of this file.
    pub fn guest(&self, name: TestName) -> Guest {
        let mut host = name.clone();
        host.path.pop();
        Guest {
            host: self.id_named(host),
            test: self.id_named(name),
            is_named: true,
        }
    }

    /// The guests of all its groups. A placeholder is one too, since it covers nothing and can still fail.
    pub fn guests(&self, files: &TestFiles) -> Vec<Guest> {
        let is_placeholder =
            |item: &&Item| item.kind == ItemKind::PLACEHOLDER && item.name.case.is_empty();
        let placeholders = self.outline.items.iter().filter(is_placeholder);
        let mut guests = self.framework.guests(self, files);
        guests.extend(placeholders.map(|item| self.guest(item.name.clone())));
        guests
    }

    /// The id of the test or case that an author or a runner has spelt so.
    pub fn id(&self, spelling: &str) -> TestId {
        let (owner, runtime_name) = (
            Owner::File(self.path().clone()),
            self.framework.runtime_name(spelling),
        );
        let Some((item, case)) = self.split_off_case(&runtime_name) else {
            return TestId::undeclared(owner, spelling);
        };
        let mut name: TestName = item.name.clone();
        name.case.extend(self.framework.notation().parse_case(case));
        TestId::new(owner, name, spelling)
    }

    /// The declared test that `spelling` names, or names a case of.
    pub fn find(&self, spelling: &str) -> Option<&Item> {
        Some(
            self.split_off_case(&self.framework.runtime_name(spelling))?
                .0,
        )
    }

    /// What the source says of the case that `spelling` names, below the test that `find` gives.
    pub fn find_case(&self, spelling: &str) -> CaseLookup<'_> {
        let runtime_name = self.framework.runtime_name(spelling);
        let Some((item, case)) = self.split_off_case(&runtime_name) else {
            return CaseLookup::Unknown;
        };
        let segments = self.framework.notation().parse_case(case);
        let Some(name) = segments.first() else {
            return CaseLookup::Unknown;
        };
        match item.cases.listed.iter().find(|case| case.name == **name) {
            Some(case) => CaseLookup::Listed(case),
            None if item.cases.is_complete => CaseLookup::Absent(item),
            None => CaseLookup::Unknown,
        }
    }

    /// The cases, at any depth, that a whole run of the test that is spelt so must report.
    pub fn required_cases(&self, spelling: &str) -> Vec<TestId> {
        let notation = self.framework.notation();
        let mut required = Vec::new();
        let mut parents = vec![spelling.to_owned()];
        while let Some(parent) = parents.pop() {
            // Of several tests with one name, it is not known which will run.
            let [item] = self.namesakes(&parent).collect::<Vec<_>>()[..] else {
                continue;
            };
            for case in &item.cases.listed {
                if case.kind == ItemKind::Test {
                    let spelling = notation.spell(&item.name.with_case(&case.name));
                    required.push(self.id(&spelling));
                    parents.push(spelling);
                }
            }
        }
        required
    }

    /// How many cases a whole run of the test that is spelt so must report.
    pub fn minimum_of_cases(&self, spelling: &str) -> Minimum {
        match self.namesakes(spelling).collect::<Vec<_>>()[..] {
            [only] => only.cases.minimum,
            _ => Minimum::Unknown,
        }
    }

    /// The declared test with the longest name that opens `runtime_name`, and the case after it.
    fn split_off_case<'a>(&self, runtime_name: &'a str) -> Option<(&Item, &'a str)> {
        self.test_name_lengths(runtime_name).find_map(|length| {
            let (name, case) = runtime_name.split_at(length);
            let mut namesakes = self.with_runtime_name(name);
            // Of several with one name, such as one for each platform, a test that runs stands for all.
            let item = namesakes
                .clone()
                .find(|item| item.kind == ItemKind::Test)
                .or(namesakes.next())?;
            Some((item, case))
        })
    }

    /// Each length at which `spelling` could stop being a test's name and start being a case's,
    /// longest first. The empty name is that of a file which is itself the test.
    pub fn test_name_lengths<'a>(
        &self,
        spelling: &'a str,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let case_starts = spelling
            .rmatch_indices(self.framework.notation().case_open)
            .map(|(start, _)| start);
        std::iter::once(spelling.len())
            .chain(case_starts)
            .chain([0])
    }

    /// The tests that a runner reports under exactly this name.
    pub fn namesakes(&self, spelling: &str) -> impl Iterator<Item = &Item> + Clone + use<'_> {
        self.with_runtime_name(&self.framework.runtime_name(spelling))
    }

    pub fn declares(&self, spelling: &str) -> bool {
        self.namesakes(spelling).next().is_some()
    }

    fn with_runtime_name(&self, name: &str) -> impl Iterator<Item = &Item> + Clone + use<'_> {
        let positions = self
            .by_runtime_name
            .get(name)
            .map_or(&[][..], SmallVec::as_slice);
        positions
            .iter()
            .map(|&position| &self.outline.items[position])
    }

    /// The source of a test, from its first attribute to the end of its body.
    pub fn source_of(&self, item: &Item) -> &str {
        self.text().get(item.span.clone()).unwrap_or_default()
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.lines
            .get_or_init(|| Lines::of(self.text()))
            .number_at(offset)
    }
}
