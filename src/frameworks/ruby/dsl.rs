//! The calls with which RSpec, minitest and Rails declare tests, groups and hooks.

use std::ops::Range;

use super::body;
use super::declarations::{Example, Form, Inclusion, Marks, Style, Tool};
use super::metadata::{Metadata, is_pair};
use super::reader::{Place, Reader};
use super::syntax::Call;
use super::title::{ANY, Title, on_one_line};
use crate::frameworks::ItemKind;

/// Each also has a form with `x` before it that skips, and one with `f` that focuses.
const GROUPS: &[&str] = &["describe", "context", "feature", "example_group"];
const EXAMPLES: &[&str] = &["it", "specify", "example", "scenario", "its"];

/// Whether `name` is one of `family`, with or without a prefix.
fn is_among(family: &[&str], name: &str) -> bool {
    let plain = name.strip_prefix(['x', 'f']);
    family.contains(&name) || plain.is_some_and(|plain| family.contains(&plain))
}

impl Reader<'_, '_> {
    /// Takes in `call`, and says whether it is one that declares something.
    pub fn call(&mut self, call: &Call, place: Place) -> bool {
        let has_block = call.block.is_some();
        match call.name {
            "shared_examples" | "shared_examples_for" | "shared_context" => {
                self.group(Form::Shared, call, place);
            }
            name if is_among(GROUPS, name) => self.group(Form::Group, call, place),
            name if is_among(EXAMPLES, name) => self.example(Style::Described, call, place),
            "skip" | "pending" | "focus" if has_block => {
                self.example(Style::Described, call, place)
            }
            "focus" if call.arguments.is_empty() => self.is_next_focused = true,
            "test" => self.example(Style::Declarative, call, place),
            "define_method" => self.example(Style::Method, call, place),
            "before" | "prepend_before" | "append_before" | "around" | "setup" => {
                if let Some(body) = call.block.filter(|_| self.is_for_every_test(call)) {
                    self.hook(body, place);
                }
            }
            "it_behaves_like" => self.include_in_group("behaves like", call, place),
            "it_should_behave_like" => self.include_in_group("it should behave like", call, place),
            "include_examples" | "include_context" => {
                self.include(call.arguments.get(..1).unwrap_or_default(), None, place);
                if let Some(block) = call.block {
                    self.walk(self.tokens.inside(block), place);
                }
            }
            "include" | "prepend" => self.include(&call.arguments, None, place),
            "require" | "require_relative" => self.require(call),
            _ => return false,
        }
        true
    }

    /// Any argument but the scope of a hook limits it to the tests with some metadata.
    fn is_for_every_test(&self, hook: &Call) -> bool {
        hook.arguments.iter().all(|argument| {
            let scope = self.tokens.at(argument.start);
            matches!(scope, ":each" | ":example" | ":all" | ":context")
        })
    }

    fn require(&mut self, call: &Call) {
        let first = call.arguments.first();
        let library = first.and_then(|it| self.tokens.string(it.start));
        let tool = match library.as_deref().and_then(|it| it.split('/').next()) {
            Some("minitest") => Some(Tool::Minitest),
            Some("rspec") => Some(Tool::RSpec),
            _ => None,
        };
        self.declared.tool = self.declared.tool.or(tool);
    }

    /// The title that a call's first argument gives, and the arguments after that.
    fn title_of<'c>(&self, call: &'c Call) -> (Option<Title>, &'c [Range<usize>]) {
        match call.arguments.split_first() {
            Some((first, rest))
                if !is_pair(self.tokens, first) && self.tokens.at(first.start) != "&" =>
            {
                (Some(Title::of(self.tokens, first.clone())), rest)
            }
            _ => (None, &call.arguments),
        }
    }

    fn marks(&mut self, call: &Call, metadata: &[Range<usize>], place: Place) -> Marks {
        let metadata = Metadata::of(self.tokens, metadata);
        let by_name = match call.name {
            "skip" => ItemKind::Skipped("it is declared with `skip`"),
            "pending" => ItemKind::Skipped("it is declared with `pending`"),
            name => ItemKind::skipped_if(
                name.starts_with('x'),
                "it is skipped by an `x`, as in `xit`",
            ),
        };
        let is_focused = (call.name.starts_with('f') && call.name != "feature")
            | std::mem::take(&mut self.is_next_focused);
        Marks {
            kind: place.kind.or(by_name).or(metadata.kind),
            is_focused: is_focused || metadata.is_focused,
            metadata: metadata.span,
        }
    }

    fn group(&mut self, form: Form, call: &Call, place: Place) {
        let Some(block) = call.block else {
            return;
        };
        if call.is_of_rspec {
            self.declared.tool = Some(Tool::RSpec);
        }
        let (title, mut rest) = self.title_of(call);
        let mut title = title.unwrap_or_default();
        // As in `describe Cart, "#total"`.
        if let Some((second, later)) = rest.split_first()
            && form == Form::Group
            && !is_pair(self.tokens, second)
            && !self.tokens.at(second.start).starts_with([':', '{', '*'])
        {
            title = title.with_addition(&Title::of(self.tokens, second.clone()));
            rest = later;
        }
        let marks = self.marks(call, rest, place);
        self.scope(form, title, marks, call.first..block, place);
    }

    fn example(&mut self, style: Style, call: &Call, place: Place) {
        let tokens = self.tokens;
        let Some(scope) = place.scope else {
            return;
        };
        let (title, rest) = self.title_of(call);
        let (style, title) = match (title, call.block) {
            (Some(title), _) if style == Style::Method && !title.text.starts_with("test_") => {
                return;
            }
            (Some(title), _) if !title.text.is_empty() && !call.name.ends_with("its") => {
                (style, title)
            }
            (_, Some(block)) if style == Style::Described => {
                let code = &tokens.text[tokens.span(call.first, block)];
                let title = Title {
                    text: on_one_line(&self.without_comments(code, tokens.start(call.first))),
                    pattern: ANY.into(),
                    ..Title::default()
                };
                (Style::OneLiner, title)
            }
            _ => return,
        };
        let mut marks = self.marks(call, rest, place);
        marks.kind = marks.kind.or(match call.block {
            Some(block) => body::kind(tokens, block),
            None => ItemKind::skipped_if(!call.has_block(tokens), "it has no body"),
        });
        self.declared.add_example(Example {
            scope,
            style,
            title,
            span: tokens.span(call.first, call.last),
            body: tokens.start(call.block.unwrap_or(call.first)),
            marks,
        });
    }

    /// An annotation in the `code` that starts at `start` must not become a part of the test's name.
    fn without_comments(&self, code: &str, start: usize) -> String {
        let comments = &self.tokens.comments;
        let later = &comments[comments.partition_point(|comment| comment.start < start)..];
        let (mut kept, mut from) = (String::new(), 0);
        for comment in later.iter().take_while(|it| it.end <= start + code.len()) {
            kept += &code[from..comment.start - start];
            from = comment.end - start;
        }
        kept + &code[from..]
    }

    /// `it_behaves_like` makes a group, and its block may declare more tests in that.
    fn include_in_group(&mut self, label: &'static str, call: &Call, place: Place) {
        let name = call.arguments.get(..1).unwrap_or_default();
        self.include(name, Some(label), place);
        if let (Some(block), (Some(name), _)) = (call.block, self.title_of(call)) {
            let marks = self.marks(call, &[], place);
            let title = Title::fixed(label).with_addition(&name);
            self.scope(Form::Group, title, marks, call.first..block, place);
        }
    }

    fn include(&mut self, names: &[Range<usize>], label: Option<&'static str>, place: Place) {
        let Some(scope) = place.scope else {
            return;
        };
        for name in names {
            self.declared.add_inclusion(Inclusion {
                scope,
                name: Title::of(self.tokens, name.clone()).text,
                label,
                is_conditional: place.is_conditional,
                kind: place.kind,
            });
        }
    }
}
