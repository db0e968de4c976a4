//! The commands that start a runner, in the scripts of a `package.json`.

use super::selection::Selection;
use super::{Invocation, Origin, Tool};
use crate::files::paths;

#[derive(Clone, Default)]
pub struct Word {
    pub text: String,
    /// The shell expands no glob in it.
    pub is_quoted: bool,
}

pub struct Command {
    /// `None` for node without `--test`.
    pub tool: Option<Tool>,
    /// Where an earlier `cd` has led, from the package's folder.
    folder: String,
    arguments: Vec<Word>,
}

pub fn commands(script: &str) -> Vec<Command> {
    commands_by(script, Command::parse)
}

/// The uses of `deno test` in a task of Deno's.
pub fn deno_commands(task: &str) -> Vec<Command> {
    commands_by(task, |words, folder| {
        let is_deno_test = |pair: &[Word]| pair[0].text == "deno" && pair[1].text == "test";
        let start = words.windows(2).position(is_deno_test)? + 2;
        // What follows `--` is for the tests themselves.
        let own = words[start..].split(|word| word.text == "--").next()?;
        Some(Command::new(Some(Tool::Deno), folder, own))
    })
}

fn commands_by(script: &str, parse: fn(&[Word], &str) -> Option<Command>) -> Vec<Command> {
    let (mut commands, mut folder) = (Vec::new(), String::new());
    for words in split(script) {
        if let [program, target] = &words[..]
            && program.text == "cd"
        {
            folder = paths::join(&folder, &target.text);
        }
        commands.extend(parse(&words, &folder));
    }
    commands
}

/// The words of each simple command. Unlike a library's splitter, this keeps what was quoted.
fn split(script: &str) -> Vec<Vec<Word>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), Word::default());
    let mut quote = None;
    for character in script.chars().chain([';']) {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => (quote, word.is_quoted) = (Some(character), true),
            (None, ' ' | '\t' | ';' | '&' | '|' | '\n') => {
                words.extend(Some(std::mem::take(&mut word)).filter(|word| !word.text.is_empty()));
                if !matches!(character, ' ' | '\t') {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.text.push(character),
        }
    }
    commands
}

impl Command {
    /// The runner may come after a wrapper, as in `cross-env A=1 c8 mocha`.
    fn parse(words: &[Word], folder: &str) -> Option<Self> {
        let is_node =
            |word: &Word| matches!(paths::file_name(&word.text), "node" | "tsx" | "ts-node");
        let runner = (0..words.len()).find_map(|position| runner_at(words, position));
        let (tool, start) = match runner {
            Some((tool, start)) => (Some(tool), start),
            None => {
                let start = words.iter().position(is_node)? + 1;
                let has_flag = words[start..].iter().any(|word| word.text == "--test");
                (has_flag.then_some(Tool::Node), start)
            }
        };
        Some(Self::new(tool, folder, &words[start..]))
    }

    fn new(tool: Option<Tool>, folder: &str, words: &[Word]) -> Self {
        let is_redirection = |word: &&Word| !word.is_quoted && word.text.contains(['<', '>']);
        let arguments = words.iter().take_while(|word| !is_redirection(word));
        Self {
            tool,
            folder: folder.to_owned(),
            arguments: arguments.cloned().collect(),
        }
    }

    /// The folder that it starts in, if it is a script of the package in `package`.
    pub fn home(&self, package: &str) -> String {
        paths::join(package, &self.folder)
    }

    pub fn invocation(&self, package: &str, selection: Selection) -> Invocation {
        Invocation {
            origin: if self.tool.is_some() {
                Origin::Script
            } else {
                Origin::Program
            },
            ..Invocation::new(&self.home(package), selection)
        }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|word| word.text == flag)
    }

    /// The values of the option that has these `names`, as `--name value` or `--name=value`.
    pub fn values(&self, names: &[&str]) -> Vec<&str> {
        let value_at = |position: usize| {
            let text = &self.arguments[position].text;
            match text.split_once('=') {
                Some((name, value)) => names.contains(&name).then_some(value),
                None if names.contains(&text.as_str()) => {
                    Some(&*self.arguments.get(position + 1)?.text)
                }
                None => None,
            }
        };
        (0..self.arguments.len()).filter_map(value_at).collect()
    }

    pub fn value(&self, names: &[&str]) -> Option<&str> {
        self.values(names).pop()
    }

    /// The arguments that are neither options nor the values of the `valued` ones.
    pub fn operands(&self, valued: &[&str]) -> Vec<&Word> {
        let (mut operands, mut words) = (Vec::new(), self.arguments.iter());
        while let Some(word) = words.next() {
            if valued.contains(&word.text.as_str()) {
                words.next();
            } else if !word.text.starts_with('-') {
                operands.push(word);
            }
        }
        operands
    }
}

/// The runner whose program is the word at `position`, and where its arguments start.
fn runner_at(words: &[Word], position: usize) -> Option<(Tool, usize)> {
    let next = words.get(position + 1).map(|word| word.text.as_str());
    let program = paths::file_name(&words[position].text);
    let program = program.trim_end_matches(".js").trim_end_matches(".mjs");
    // These are followed by the name of a script or a package, which may be that of a runner.
    let previous = position
        .checked_sub(1)
        .map(|before| words[before].text.as_str());
    if matches!(previous, Some("run" | "install" | "add")) {
        return None;
    }
    Some(match (program, next) {
        ("vitest", Some("bench")) => return None,
        ("vitest", _) => (Tool::Vitest, position + 1),
        ("jest", _) => (Tool::Jest, position + 1),
        ("mocha" | "_mocha" | "ts-mocha" | "electron-mocha", _) => (Tool::Mocha, position + 1),
        ("playwright", Some("test")) => (Tool::Playwright, position + 2),
        ("bun", Some("test")) => (Tool::Bun, position + 2),
        _ => return None,
    })
}
