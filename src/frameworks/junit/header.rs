//! What stands before the body of a Java class or method: annotations, modifiers and a name.

use crate::frameworks::tokens::Tokens;

#[derive(Default)]
pub struct Header<'a> {
    /// The index of its first token.
    pub start: usize,
    /// The index of the `{` or `;` that follows it.
    pub end: usize,
    /// The names of the annotations, without their packages.
    annotations: Vec<&'a str>,
    /// Modifiers, keywords, types and names.
    words: Vec<&'a str>,
    /// The word before the parameters, if there are any.
    pub method_name: Option<&'a str>,
    /// Whether an annotation has `enabled = false`, as TestNG's `@Test` can.
    has_enabled_false: bool,
}

impl<'a> Header<'a> {
    /// Reads the header that begins at `start`. `None` if it has not ended before `limit`.
    pub fn read(tokens: &Tokens<'a>, start: usize, limit: usize) -> Option<Self> {
        let mut header = Self {
            start,
            ..Self::default()
        };
        let mut index = start;
        while index < limit {
            match tokens.at(index) {
                "{" | ";" => {
                    header.end = index;
                    return Some(header);
                }
                "@" => index = header.read_annotation(tokens, index),
                "(" => {
                    header.method_name.get_or_insert(tokens.before(index, 1));
                }
                word => header.words.push(word),
            }
            index = tokens.after(index);
        }
        None
    }

    /// Reads `@package.Name(arguments)`, and returns its last token or group.
    fn read_annotation(&mut self, tokens: &Tokens<'a>, at_sign: usize) -> usize {
        let mut name = at_sign + 1;
        while tokens.at(name + 1) == "." {
            // Step over `package` and `.`.
            name += 2;
        }
        self.annotations.push(tokens.at(name));
        let arguments = name + 1;
        if tokens.at(arguments) != "(" {
            return name;
        }
        self.has_enabled_false |= tokens
            .inside(arguments)
            .any(|index| tokens.reads(index, &["enabled", "=", "false"]));
        arguments
    }

    pub fn has_annotation(&self, name: &str) -> bool {
        self.annotations.contains(&name)
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        self.words.contains(&keyword)
    }

    pub fn is_disabled(&self) -> bool {
        self.has_annotation("Disabled") || self.has_annotation("Ignore") || self.has_enabled_false
    }

    /// The name of the class or interface, if this is the header of one.
    pub fn class_name(&self) -> Option<&'a str> {
        let is_keyword = |word: &&str| matches!(*word, "class" | "interface");
        let keyword = self.words.iter().position(is_keyword)?;
        self.words.get(keyword + 1).copied()
    }
}
