//! What a file's path says of whose requirements it has. Every file that is set aside for its path
//! is named, but for those of dependencies.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::paths;

/// From the most likely to hold the project's current requirements to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Own,
    /// Among examples, fixtures or old versions.
    Aside,
    /// A form to fill in, or a guide to writing requirements.
    Template,
    /// In another project's folder.
    Foreign,
}

static FOREIGN: LazyLock<Regex> =
    lazy_regex!(r"(?i)(^|/)(node_modules|vendor|third[_-]?party|site-packages|\.?venv)/");
static TEMPLATE: LazyLock<Regex> = lazy_regex!(
    r"(?ix) (^|/) [._]? ( ([^/]*[_.-])? (templates?|guidelines) | skills | prompts ) /
    | (^|[/_.-]) (template|guidelines?|contributing) \. [^/]* $"
);
static ASIDE: LazyLock<Regex> = lazy_regex!(
    r"(?ix) (^|/) [._]? (fixtures?|test[_-]?data|examples?|samples?|archived?([_-][a-z]+)?|old|backups?|deprecated|legacy|_?build|_site) /
    | (^|/) (sample|example) ([_.-][^/]*) $ | [_.-] (sample|example|old|backup|bak|copy) \. [^/]* $"
);

/// The names of documents that list requirements for some other purpose.
static DERIVED: LazyLock<Regex> = lazy_regex!(
    r"(?i)trace|matri[xz]|rtm|index|report|coverage|status|summary|overview|plan|task|design|architect|test|verif|changelog|checklist|review|audit|roadmap|^adrs?$|decision"
);

/// The folders of documents that speak of requirements, and number things of their own.
static OF_WORK: LazyLock<Regex> = lazy_regex!(
    r"(?i)(^|/)(adrs?|decisions|tasks|plans?|history|bugs|issues|reviews|reports|notes|tests?)/"
);

static LANGUAGE: LazyLock<Regex> = lazy_regex!(
    r"(?i)(^|[/_.-])(en|de|fr|es|pt|it|nl|pl|ru|uk|tr|vi|zh|cn|ja|jp|ko)([_-][a-z]{2})?[/.]"
);

impl Place {
    pub fn of(path: &str) -> Self {
        if FOREIGN.is_match(path) {
            Self::Foreign
        } else if TEMPLATE.is_match(path) {
            Self::Template
        } else if ASIDE.is_match(path) {
            Self::Aside
        } else {
            Self::Own
        }
    }
}

pub fn is_named_as_derived(path: &str) -> bool {
    DERIVED.is_match(paths::stem(path))
}

pub fn is_in_folder_of_work(path: &str) -> bool {
    OF_WORK.is_match(path)
}

/// Whether the path has the tag of a language, as that of a translation does.
pub fn has_language(path: &str) -> bool {
    LANGUAGE.is_match(path)
}
