//! Takes apart a command of Cargo's, which has the user's arguments in it.

/// A command, split at its `--`.
#[derive(Clone)]
pub struct Arguments {
    pub cargo: Vec<String>,
    /// Those that go to the test binary.
    pub harness: Vec<String>,
}

impl Arguments {
    pub fn split(mut command: Vec<String>) -> Self {
        let separator = command.iter().position(|word| word == "--");
        let rest = command.split_off(separator.unwrap_or(command.len()));
        Self {
            cargo: command,
            // Both the entry's `args` and the command line may have a separator.
            harness: rest.into_iter().filter(|word| word != "--").collect(),
        }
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
