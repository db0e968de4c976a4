//! Takes apart a command of Cargo's, which has the user's arguments in it.

use crate::frameworks::runner::Job;

/// A command, split at its `--`.
pub struct Arguments {
    pub cargo: Vec<String>,
    /// Those that go to the test binary.
    pub harness: Vec<String>,
}

impl Arguments {
    pub fn split(mut command: Vec<String>) -> Self {
        // A wrapper such as `mise exec -- cargo test` has a separator of its own.
        let start = command.iter().position(|word| word == "cargo").unwrap_or(0);
        let separator = (start..command.len()).find(|&index| command[index] == "--");
        let rest = command.split_off(separator.unwrap_or(command.len()));
        Self {
            cargo: command,
            // Both the entry's `args` and the command line may have a separator.
            harness: rest.into_iter().filter(|word| word != "--").collect(),
        }
    }

    /// The entry's `args`, and those of the command line.
    pub fn of_user(job: &Job) -> Self {
        let in_entry = job.entry.args.strs().map(|word| job.fill(word));
        Self::split(in_entry.chain(job.extra_args.iter().cloned()).collect())
    }

    /// Removes the options that make cargo run more test binaries than the one that is asked for.
    pub fn remove_other_targets(&mut self) {
        const FLAGS: [&str; 9] = [
            "--workspace",
            "--all",
            "--all-targets",
            "--lib",
            "--bins",
            "--tests",
            "--examples",
            "--benches",
            "--doc",
        ];
        const OPTIONS: [&str; 7] = [
            "--package",
            "-p",
            "--exclude",
            "--bin",
            "--test",
            "--example",
            "--bench",
        ];
        take_option(&mut self.cargo, &OPTIONS);
        self.cargo.retain(|word| !FLAGS.contains(&word.as_str()));
    }

    /// Whether a program with a `main` of its own may be told to leave some of its work out.
    pub fn may_filter(&self) -> bool {
        let has_name = |words: &[String]| {
            let is_option = |word: &String| word.starts_with('-') && !word.contains('=');
            let mut before = None;
            words
                .iter()
                .any(|word| !before.replace(word).is_some_and(is_option) && !word.starts_with('-'))
        };
        has_option(&self.cargo, &["--no-run"])
            || has_option(&self.harness, &["--skip", "--list", "--ignored", "--exact"])
            || has_name(&self.cargo)
            || has_name(&self.harness)
    }

    /// Whether the user has said which features to build.
    pub fn chooses_features(&self) -> bool {
        let names = [
            "--features",
            "-F",
            "--all-features",
            "--no-default-features",
        ];
        has_option(&self.cargo, &names)
    }
}

/// Whether `words` have an option with one of these `names`.
pub fn has_option(words: &[String], names: &[&str]) -> bool {
    words
        .iter()
        .any(|word| attached_value(word, names).is_some())
}

/// Removes each use of an option that takes a value, and gives the last value.
pub fn take_option(words: &mut Vec<String>, names: &[&str]) -> Option<String> {
    let mut value = None;
    let mut unread = std::mem::take(words).into_iter();
    while let Some(word) = unread.next() {
        match attached_value(&word, names) {
            Some("") => value = unread.next(),
            Some(attached) => value = Some(attached.to_owned()),
            None => words.push(word),
        }
    }
    value
}

/// If `word` is one of the options, the `ci` of `--profile=ci` or `-Pci`, or `""` if it has no value.
fn attached_value<'a>(word: &'a str, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| {
        let rest = word.strip_prefix(name)?;
        let is_short = !name.starts_with("--");
        rest.strip_prefix('=')
            .or((is_short || rest.is_empty()).then_some(rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_taken_however_it_is_spelt() {
        for line in ["--profile ci", "--profile=ci", "-P ci", "-Pci"] {
            let line = format!("a {line} --profiles");
            let mut words = line.split(' ').map(String::from).collect();
            let value = take_option(&mut words, &["--profile", "-P"]);
            assert_eq!(value.as_deref(), Some("ci"), "{line}");
            assert_eq!(words, ["a", "--profiles"], "{line}");
        }
    }
}
