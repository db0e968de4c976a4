//! The names under which tests run, for results that do not say on which line their test is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::{Declarations, Example, Form, Tool};
use super::suite::Suite;
use super::title::{ANY, Title};
use crate::diagnostic::limits;
use crate::frameworks::TestFiles;

/// Shared groups may include each other many times over, so the steps for one file are limited.
const MAX_STEPS: usize = 200_000;

/// A test in one of the groups or classes that run it.
#[derive(Clone)]
pub struct Run {
    /// The file that declares the test, and its position there.
    pub file: Arc<Declarations>,
    position: usize,
    /// The file of the group or the class.
    pub host: Arc<str>,
    /// The position there of the innermost group or class that is not shared.
    pub host_scope: usize,
    /// Patterns for the full description of the group, or for the name of the class. There are
    /// several where a constant may or may not be of the modules around it.
    pub groups: Arc<[String]>,
}

impl Run {
    pub fn example(&self) -> &Example {
        &self.file.examples[self.position]
    }

    pub fn is_computed(&self) -> bool {
        self.example().title.is_computed() || self.groups.iter().any(|it| it.contains(ANY))
    }
}

/// Those of one file's groups and classes.
pub fn runs_in(file: &Arc<Declarations>, tool: Tool, files: &TestFiles) -> Arc<Vec<Run>> {
    files.cached(&file.path, || {
        let mut walk = Walk {
            suite: &Suite::of(files),
            host: &file.path,
            host_scope: 0,
            tool,
            runs: Vec::new(),
            steps: 0,
        };
        for (position, scope) in file.scopes.iter().enumerate() {
            if file.home(position) == position && !scope.is_shared() {
                walk.scope(file, position, &Name::of_home(file, position, tool), 0);
            }
        }
        // With some left out, a result could be taken for that of the wrong test.
        if walk.steps > MAX_STEPS {
            Vec::new()
        } else {
            walk.runs
        }
    })
}

/// The runs of every minitest file, by their class. Those with a computed class are under `""`.
pub fn by_class(files: &TestFiles) -> Arc<FxHashMap<String, Vec<Run>>> {
    files.cached("", || {
        let mut by_class = FxHashMap::<String, Vec<Run>>::default();
        let suite = Suite::of(files);
        for (file, tool) in suite
            .files
            .iter()
            .filter(|(_, tool)| *tool == Tool::Minitest)
        {
            for run in runs_in(file, *tool, files).iter() {
                for class in run.groups.iter() {
                    let key = if class.contains(ANY) { "" } else { class };
                    by_class
                        .entry(key.to_owned())
                        .or_default()
                        .push(run.clone());
                }
            }
        }
        by_class
    })
}

/// Patterns for what a runner calls the group or the class at `position`.
pub fn patterns_of(file: &Declarations, position: usize, tool: Tool) -> Arc<[String]> {
    let home = Name::of_home(file, file.home(position), tool);
    let inside = file.lineage(position).into_iter().rev().skip(1);
    let name = inside.fold(home, |name, it| name.inner(&file.scopes[it].title, tool));
    name.patterns
}

/// What a runner calls a group or a class.
struct Name {
    patterns: Arc<[String]>,
    /// The title of the innermost group. `None` in a class.
    last: Option<Title>,
}

impl Name {
    fn of_home(file: &Declarations, position: usize, tool: Tool) -> Self {
        let scope = &file.scopes[position];
        if scope.form != Form::Group {
            let patterns = [file.name_of(position)].into();
            return Self {
                patterns,
                last: None,
            };
        }
        Self::outermost(&scope.title, &file.namespace(position), tool)
    }

    /// That of a group that lies in no other, inside the classes and modules of `namespace`.
    fn outermost(title: &Title, namespace: &[&str], tool: Tool) -> Self {
        let qualified = |depth| {
            [&namespace[..depth], &[pattern_of(title, tool)]]
                .concat()
                .join("::")
        };
        Self {
            patterns: (0..=namespace.len()).map(qualified).collect(),
            last: Some(title.clone()),
        }
    }

    fn inner(&self, title: &Title, tool: Tool) -> Self {
        let Some(last) = &self.last else {
            // Only recent versions of minitest put the class before a `describe` in it.
            let class: Vec<&str> = self.patterns.iter().flat_map(|it| it.split("::")).collect();
            return Self::outermost(title, &class, tool);
        };
        let separator = match tool {
            Tool::RSpec => last.separator(title),
            Tool::Minitest => "::",
        };
        let joined = |outer: &String| [outer, separator, pattern_of(title, tool)].concat();
        Self {
            patterns: self.patterns.iter().map(joined).collect(),
            last: Some(title.clone()),
        }
    }
}

fn pattern_of(title: &Title, tool: Tool) -> &str {
    let own = title
        .minitest_pattern
        .as_ref()
        .filter(|_| tool == Tool::Minitest);
    own.unwrap_or(&title.pattern)
}

struct Walk<'a> {
    suite: &'a Suite,
    host: &'a Arc<str>,
    host_scope: usize,
    tool: Tool,
    runs: Vec<Run>,
    steps: usize,
}

impl Walk<'_> {
    /// Adds the tests that the scope at `position` of `file` gives to the group called `name`.
    fn scope(&mut self, file: &Arc<Declarations>, position: usize, name: &Name, depth: usize) {
        let scope = &file.scopes[position];
        self.steps += 1 + scope.examples.len();
        if self.steps > MAX_STEPS || depth > limits::NESTING {
            return;
        }
        let outer = self.host_scope;
        if !file.scopes[file.home(position)].is_shared() {
            self.host_scope = position;
        }
        self.runs.extend(scope.examples.iter().map(|&position| Run {
            file: file.clone(),
            position,
            host: self.host.clone(),
            host_scope: self.host_scope,
            groups: name.patterns.clone(),
        }));
        for &group in &scope.groups {
            let inner = name.inner(&file.scopes[group].title, self.tool);
            self.scope(file, group, &inner, depth + 1);
        }
        for inclusion in scope.inclusions.iter().map(|&it| &file.inclusions[it]) {
            let Some(shared) = self.suite.included_by(file, inclusion) else {
                continue;
            };
            let title = |label| Title::fixed(&format!("{label} {}", inclusion.name));
            let nested = inclusion
                .label
                .map(|label| name.inner(&title(label), self.tool));
            self.scope(
                &shared.file,
                shared.scope,
                nested.as_ref().unwrap_or(name),
                depth + 1,
            );
        }
        self.host_scope = outer;
    }
}
