//! Finds pytest's config file, and reads its options as lists of words.

use configparser::ini::{Ini, IniDefault};
use rustc_hash::FxHashMap;
use toml::{Table, Value};

use crate::files::paths;
use crate::frameworks::TestFiles;

/// In pytest's order of precedence.
pub const FILE_NAMES: [&str; 7] = [
    "pytest.toml",
    ".pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

#[derive(Default)]
pub struct Config(FxHashMap<String, Vec<String>>);

impl Config {
    /// That of the first file in `folder` that configures pytest.
    pub fn in_folder(folder: &str, files: &TestFiles) -> Option<Self> {
        let read = |name: &&str| {
            let source = files.shared_source(&paths::below(folder, name))?;
            Self::parse(name, &source.text)
        };
        let mut config = FILE_NAMES.iter().find_map(read)?;
        for option in [
            config.option_values("-o"),
            config.option_values("--override-ini"),
        ]
        .concat()
        {
            if let Some((key, value)) = option.split_once('=') {
                config.0.insert(key.to_owned(), words(value));
            }
        }
        Some(config)
    }

    /// A file that is pytest's alone counts even when it is empty.
    fn parse(name: &str, text: &str) -> Option<Self> {
        match name.trim_start_matches('.') {
            "pytest.toml" => Some(Self::from_toml(text, &["pytest"]).unwrap_or_default()),
            "pytest.ini" => Some(Self::from_ini(text, "pytest").unwrap_or_default()),
            "pyproject.toml" => {
                Self::from_toml(text, &["tool", "pytest", "ini_options"]).or_else(|| {
                    Self::from_toml(text, &["tool", "pytest"]).filter(|config| !config.0.is_empty())
                })
            }
            "tox.ini" => Self::from_ini(text, "pytest"),
            _ => Self::from_ini(text, "tool:pytest"),
        }
    }

    fn from_toml(text: &str, keys: &[&str]) -> Option<Self> {
        let document: Table = text.contains("pytest").then(|| text.parse().ok())??;
        let table = keys
            .iter()
            .try_fold(&document, |table, key| table.get(*key)?.as_table())?;
        let words_of = |value: &Value| match value {
            Value::String(text) => words(text),
            Value::Array(items) => items
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            _ => Vec::new(),
        };
        Some(Self(
            table
                .iter()
                .map(|(key, value)| (key.clone(), words_of(value)))
                .collect(),
        ))
    }

    fn from_ini(text: &str, section: &str) -> Option<Self> {
        let mut syntax = IniDefault::default();
        syntax.case_sensitive = true;
        syntax.multiline = true;
        syntax.enable_inline_comments = false;
        let options = Ini::new_from_defaults(syntax)
            .read(section_text(text, section)?)
            .ok()?
            .remove(section)?;
        let entry =
            |(key, value): (String, Option<String>)| (key, words(&value.unwrap_or_default()));
        Some(Self(options.into_iter().map(entry).collect()))
    }

    pub fn get(&self, key: &str, default: &[&str]) -> Vec<String> {
        let default = || default.iter().map(|&word| word.to_owned()).collect();
        self.0.get(key).cloned().unwrap_or_else(default)
    }

    fn addopts(&self) -> &[String] {
        self.0.get("addopts").map_or(&[], Vec::as_slice)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.addopts().iter().any(|word| word == flag)
    }

    /// The values that `addopts` gives to an option, as `OPTION VALUE` or `OPTION=VALUE`.
    pub fn option_values(&self, option: &str) -> Vec<String> {
        let (mut values, mut words) = (Vec::new(), self.addopts().iter());
        while let Some(word) = words.next() {
            match word.strip_prefix(option) {
                Some("") => values.extend(words.next().cloned()),
                Some(rest) => values.extend(rest.strip_prefix('=').map(str::to_owned)),
                None => {}
            }
        }
        values
    }
}

/// One section alone. The parser takes an indented line that opens with `[` for a heading, and
/// other tools' sections have such lines.
fn section_text(text: &str, section: &str) -> Option<String> {
    let heading = format!("[{section}]");
    let mut lines = text.lines().skip_while(|line| !line.starts_with(&heading));
    lines.next()?;
    let body: Vec<&str> = lines.take_while(|line| !line.starts_with('[')).collect();
    Some(format!("{heading}\n{}", body.join("\n")))
}

fn words(text: &str) -> Vec<String> {
    shlex::split(text).unwrap_or_default()
}
