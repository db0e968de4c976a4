//! What the names of attributes and types mean. ReqIF leaves them to each tool, apart from the
//! `ReqIF.` names that its implementation guide agrees on.

// Each list holds keys, the best first.
pub const ID: &[&str] = &[
    "reqifforeignid",
    "foreignid",
    "id",
    "uid",
    "iepuid",
    "puid",
    "identifier",
    "requirementid",
    "reqid",
    "objectidentifier",
    "objectid",
];
pub const TEXT: &[&str] = &[
    "reqiftext",
    "objecttext",
    "text",
    "requirementtext",
    "primarytext",
    "statement",
    "requirement",
    "reqifdescription",
    "description",
    "notes",
];
pub const TITLE: &[&str] = &["reqifname", "title", "name", "objectshorttext", "summary"];
pub const CHAPTER: &[&str] = &[
    "reqifchaptername",
    "chaptername",
    "objectheading",
    "heading",
];
pub const KIND: &[&str] = &[
    "objecttype",
    "ieobjecttype",
    "artifacttype",
    "reqifcategory",
    "type",
];

/// A name in lower case, with only its letters and digits.
pub fn key(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// Whether an attribute only says when an object was written, or by whom.
pub fn is_bookkeeping(key: &str) -> bool {
    let key = key
        .trim_start_matches("reqif")
        .trim_start_matches("foreign")
        .trim_start_matches("last");
    let rest = [
        "created",
        "creation",
        "modified",
        "modification",
        "changed",
        "change",
        "updated",
    ]
    .iter()
    .find_map(|event| key.strip_prefix(event));
    matches!(key, "author" | "creator")
        || matches!(
            rest,
            Some("" | "by" | "on" | "at" | "date" | "time" | "thru")
        )
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Requirement,
    Heading,
    Folder,
    Information,
    Table,
    Unknown,
}

impl Kind {
    /// The last word decides, so that "Information Security" is not taken for information.
    pub fn named(name: &str) -> Self {
        let mut words = words(name);
        words.retain(|word| !matches!(&**word, "spec" | "object" | "type" | "item"));
        let stems = [
            "requirement",
            "anforderung",
            "feature",
            "story",
            "constraint",
            "need",
        ];
        let means_requirement =
            |word: &String| word == "req" || stems.iter().any(|stem| word.contains(stem));
        match words.last().map(String::as_str) {
            Some("heading" | "headline" | "chapter" | "section" | "überschrift") => Self::Heading,
            Some("folder") => Self::Folder,
            _ if words.iter().any(means_requirement) => Self::Requirement,
            Some("information" | "info" | "informative" | "text" | "note" | "comment") => {
                Self::Information
            }
            Some("table" | "cell") => Self::Table,
            _ => Self::Unknown,
        }
    }

    pub fn exclusion(self) -> Option<&'static str> {
        match self {
            Self::Heading => Some("it is a heading"),
            Self::Folder => Some("it is a folder"),
            Self::Information => Some("it is only information"),
            Self::Table => Some("it is part of a table"),
            Self::Requirement | Self::Unknown => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum End {
    Source,
    Target,
}

/// Which end of a relation is the parent. Its type is read as in "source refines target".
pub fn parent_end(type_name: &str) -> Option<End> {
    let words = words(type_name);
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let stems = ["refine", "deriv", "satisf", "implement", "fulfil", "reali"];
    let points_up = if has("parent") {
        !has("of")
    } else if has("child") {
        has("of")
    } else if words
        .iter()
        .any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    {
        !(has("by") || has("in") || has("into"))
    } else {
        return None;
    };
    Some(if points_up { End::Target } else { End::Source })
}

/// The words of a name in lower case, whether it has spaces or is in camel case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && is_after_lower_case {
            spaced.push(' ');
        }
        is_after_lower_case = letter.is_lowercase();
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wording_of_a_relation_gives_its_direction() {
        for name in [
            "Parent",
            "is derived from",
            "deriveReqt",
            "fulfills",
            "child of",
        ] {
            assert_eq!(parent_end(name), Some(End::Target), "{name}");
        }
        for name in ["is parent of", "satisfiedBy", "REFINED_BY", "has child"] {
            assert_eq!(parent_end(name), Some(End::Source), "{name}");
        }
        assert_eq!(parent_end("relates to"), None);
    }

    #[test]
    fn a_type_in_doubt_is_not_excluded() {
        for name in ["Information Security", "Requirement Text", "Context", ""] {
            assert_eq!(Kind::named(name).exclusion(), None, "{name}");
        }
    }
}
