//! The tests of a Ruby file, and why any of them does not count.

use super::collection::{self, is_collected};
use super::declarations::{Declarations, Form, Marks, Style, Tool};
use super::focus::{self, is_focused};
use super::lexer::{self, Lexed};
use super::reader;
use super::suite::{Ancestry, Suite};
use crate::frameworks::{Cases, Group, Header, Item, ItemKind, Outline, Refusal, TestFiles};

const NOT_LOADED_BY_RSPEC: Refusal = Refusal {
    why: "RSpec does not load its file",
    help: "put the file in `spec/` and end its name with `_spec.rb`, or name it in the `paths` of a [[runner]]",
};
const NOT_LOADED_FOR_MINITEST: Refusal = Refusal {
    why: "its file is not named as a test",
    help: "end the file's name with `_test.rb`, or name it in the `paths` of a [[runner]]",
};
const NOT_A_TEST_CLASS: Refusal = Refusal {
    why: "its class does not descend from `Minitest::Test`",
    help: "give the class that superclass",
};
const NOT_INCLUDED: Refusal = Refusal {
    why: "no group or class that runs includes it",
    help: "include its shared group or its module by a fixed name, where tests are run",
};

/// The outline has no group if the file has nothing that is meant for RSpec or minitest.
pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let Lexed { tokens, data } = lexer::lex(text);
    let file = reader::read(path, &tokens);
    let mut outline = Outline::new(tokens, |_, _| {});
    outline.strings.extend(data);
    outline.strings.sort_by_key(|string| string.start);
    if file.examples.is_empty() && !collection::is_test_code(path, files) {
        return outline;
    }
    let tool = collection::tool(&file, files);
    let homes: Vec<Option<ItemKind>> = (0..file.scopes.len())
        .map(|position| kind_as_home(&file, position, tool, files))
        .collect();
    // Which scopes are groups. A module is one only if it holds a test.
    let mut is_group: Vec<bool> = (file.scopes.iter().zip(&homes))
        .map(|(scope, home)| {
            scope.form != Form::Module && home.is_some_and(|it| !is_no_test_class(it))
        })
        .collect();
    let included_hooks: Vec<ItemKind> = (file.scopes.iter().enumerate())
        .map(|(position, scope)| match scope.inclusions[..] {
            [] => ItemKind::Test,
            _ => Suite::of(files).included_hook(&file, position),
        })
        .collect();
    let unfocused = ItemKind::skipped_if(
        focus::is_in_file(&file),
        "another test of its file has the focus",
    )
    .or(ItemKind::skipped_if(
        tool == Tool::RSpec && focus::is_in_rspec_run(path, files),
        "a test of another file has the focus",
    ));
    for example in &file.examples {
        let is_of_tool =
            tool == Tool::Minitest || matches!(example.style, Style::Described | Style::OneLiner);
        let Some(home) = homes[file.home(example.scope)].filter(|_| is_of_tool) else {
            continue;
        };
        let of_focus = if is_focused(&file, example) {
            ItemKind::Test
        } else {
            unfocused
        };
        let hooks = file
            .lineage(example.scope)
            .into_iter()
            .map(|it| included_hooks[it]);
        outline.items.push(Item {
            name: file.test_name(example),
            span: example.span.clone(),
            kind: (example.marks.kind)
                .or(file.kind_in(example.scope))
                .or(hooks.fold(ItemKind::Test, ItemKind::or))
                .or(home)
                .or(of_focus),
            cases: Cases {
                listed: Vec::new(),
                is_complete: !example.has_cases(),
                ..Cases::default()
            },
        });
        outline.headers.extend(header(&example.marks));
        file.outwards(example.scope)
            .for_each(|position| is_group[position] = true);
    }
    for position in (0..file.scopes.len()).filter(|&position| is_group[position]) {
        let scope = &file.scopes[position];
        outline
            .groups
            .push(Group::named(file.group_name(position), scope.span.clone()));
        outline.headers.extend(header(&scope.marks));
    }
    outline
}

fn header(marks: &Marks) -> Option<Header> {
    marks.metadata.clone().map(Header::attribute)
}

fn is_no_test_class(kind: ItemKind) -> bool {
    kind == ItemKind::Refused(&NOT_A_TEST_CLASS)
}

/// Whether the tests that have their home in a scope are run. `None` if they are another framework's.
fn kind_as_home(
    file: &Declarations,
    position: usize,
    tool: Tool,
    files: &TestFiles,
) -> Option<ItemKind> {
    let scope = &file.scopes[position];
    let loading = || {
        let refusal = match tool {
            Tool::RSpec => &NOT_LOADED_BY_RSPEC,
            Tool::Minitest => &NOT_LOADED_FOR_MINITEST,
        };
        ItemKind::refused_if(!is_collected(&file.path, tool, files), refusal)
    };
    match scope.form {
        Form::Group if file.home(position) != position => Some(ItemKind::Test),
        Form::Group => Some(loading()),
        Form::Module if scope.examples.is_empty() => None,
        Form::Module | Form::Shared => {
            let hosts = Suite::of(files).hosts(&file.path, position, files);
            Some(ItemKind::refused_if(hosts.is_empty(), &NOT_INCLUDED))
        }
        Form::Class { .. } => match Suite::of(files).ancestry(file, position) {
            Ancestry::Minitest(setup) => Some(loading().or(setup)),
            Ancestry::TestUnit => None,
            Ancestry::Other if files.is_named_by_own_runner(&file.path) => None,
            Ancestry::Other => Some(ItemKind::Refused(&NOT_A_TEST_CLASS)),
        },
    }
}
