//! tracey's references in source comments: a prefix, and then `[VERB ID+VERSION]`, in which the
//! verb and the version are optional.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::claims::binding::{self, Gaps};
use crate::claims::comments::{Block, Line};
use crate::config::Tracey;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span, Spanned, closest, did_you_mean};
use crate::files::Globs;
use crate::frameworks::TestFile;
use crate::model::{ClaimKind, Cover, Verb};

const VERBS: [&str; 5] = ["impl", "verify", "depends", "related", "define"];
const DEFAULT_VERB: &str = "impl";
const DEFAULT_VERSION: &str = "1";

/// Text that has nothing but references, punctuation and "and", such as `- r[impl a], and `.
static ONLY_REFERENCES: LazyLock<Regex> = lazy_regex!(r"^\W*(?:\w+\[[^\]]*\]\W*(?:and )?)*$");

pub struct Settings {
    paths: Globs,
    prefixes: Vec<String>,
}

impl Settings {
    pub fn new(table: &Tracey) -> Result<Self> {
        let paths = match &table.sources {
            Some(sources) => Globs::new(sources.strs())?,
            None => Globs::new(["**"])?,
        };
        Ok(Self {
            paths,
            prefixes: table.prefix.strings(),
        })
    }

    /// Regular expressions for a prefix and its bracket, after a space or a comment leader.
    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.prefixes
            .iter()
            .map(|prefix| format!(r"[ /#*]{}\[", regex::escape(prefix)))
    }
}

/// A tracey reference, such as `r[verify auth.login+2]`.
pub struct Reference {
    pub id: Spanned<String>,
    pub version: String,
    pub kind: ClaimKind,
    pub span: Span,
}

pub fn references(file: &TestFile, block: &Block, settings: &Settings) -> Vec<Result<Reference>> {
    let mut references = Vec::new();
    if !settings.paths.is_match(file.path()) {
        return references;
    }
    for (line_index, line) in block.lines.iter().enumerate() {
        if line.fenced {
            continue;
        }
        for (bracket, _) in line.text.match_indices('[') {
            if let Some(syntax) = Syntax::parse(line, bracket, &settings.prefixes) {
                references.push(syntax.resolve(file, block, line_index));
            }
        }
    }
    references
}

/// The parts of a reference, as they are written.
struct Syntax<'a> {
    /// The text of the comment line before the prefix.
    before: &'a str,
    verb: Spanned<&'a str>,
    id: Spanned<&'a str>,
    version: &'a str,
    /// In the file, from the prefix to the closing bracket.
    range: Range<usize>,
}

impl<'a> Syntax<'a> {
    /// The reference whose opening bracket is at offset `bracket` of the line's text, if any.
    fn parse(line: &Line<'a>, bracket: usize, prefixes: &[String]) -> Option<Self> {
        let up_to_bracket = &line.text[..bracket];
        let before = up_to_bracket.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let prefix = &up_to_bracket[before.len()..];
        if !prefixes.iter().any(|known| known == prefix) || ends_inside_quotes(before) {
            return None;
        }
        let (inside, _) = line.text[bracket + 1..].split_once(']')?;
        let inside_start = line.start + bracket + 1;
        let inside_end = inside_start + inside.len();
        let (verb, name) = match inside.split_once(' ') {
            Some((verb, name)) => (spanned(verb, inside_start), name),
            None => (Spanned::from(DEFAULT_VERB), inside),
        };
        if !name.starts_with(char::is_alphanumeric) {
            return None;
        }
        let name_start = inside_end - name.len();
        let name = name.trim_end();
        let (id, version) = name.split_once('+').unwrap_or((name, DEFAULT_VERSION));
        Some(Self {
            before,
            verb,
            id: spanned(id, name_start),
            version,
            range: line.start + before.len()..inside_end + 1,
        })
    }

    fn resolve(self, file: &TestFile, block: &Block, line_index: usize) -> Result<Reference> {
        let span = Span::new(file.path(), self.range.clone());
        let kind = match self.verb.value {
            "verify" => self
                .cover(file, block, line_index)
                .map_err(|failure| failure.at(&span))?,
            verb if VERBS.contains(&verb) => ClaimKind::Link(Verb::Implements),
            verb => return unknown_verb(verb, span.of(&self.verb)).fail(),
        };
        Ok(Reference {
            id: self.id.map(str::to_owned),
            version: self.version.to_owned(),
            kind,
            span,
        })
    }

    fn cover(&self, file: &TestFile, block: &Block, line_index: usize) -> Result<ClaimKind> {
        // After other words, such as "TODO: add", the comment only talks about a reference.
        if !ONLY_REFERENCES.is_match(self.before) {
            let message = "this is not read as a cover";
            let help = "start the comment line with it; to only mention it, put it in backticks";
            return Diagnostic::warning(Code::MisplacedAnnotation, message, help).fail();
        }
        match binding::test_of(file, block, line_index, Gaps::Detach) {
            Ok(item) => Ok(ClaimKind::Cover(Cover::Known(file.id_of(item)))),
            Err(unbound) => unbound.explain("this reference", file.text()).fail(),
        }
    }
}

fn spanned(text: &str, start: usize) -> Spanned<&str> {
    Spanned::new(text, start..start + text.len())
}

fn ends_inside_quotes(text: &str) -> bool {
    let is_open = |quote: char| text.matches(quote).count() % 2 == 1;
    is_open('`') || is_open('"')
}

fn unknown_verb(verb: &str, span: Span) -> Diagnostic {
    let message = format!("unknown verb `{verb}`");
    let help = did_you_mean(verb, VERBS);
    let warning = Diagnostic::warning(Code::UnknownVerb, message, help).at(&span);
    match closest(verb, VERBS) {
        Some(nearest) => warning.with_fix(Edit::new(span, nearest)),
        None => warning,
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::claims::comments::blocks_at;

    const TEST: &str = "func TestA(t *testing.T) {}\n";

    fn parse(text: &str) -> Vec<Result<Reference>> {
        let settings = Settings {
            paths: Globs::new(["**"]).unwrap(),
            prefixes: vec!["r".to_owned()],
        };
        let file = crate::frameworks::testing::test_file("a_test.go", text);
        let comments = &file.outline.comments;
        let offsets: Vec<usize> = comments.iter().map(|comment| comment.start).collect();
        blocks_at(file.text(), comments, &offsets)
            .iter()
            .flat_map(|block| references(&file, block, &settings))
            .collect()
    }

    fn only_warning(text: &str) -> Diagnostic {
        parse(text).remove(0).err().unwrap().0.remove(0)
    }

    #[test]
    fn a_reference_has_a_verb_an_id_and_a_version() {
        let text = format!("// r[a.b], and r[verify c+2] r[depends d ]\n{TEST}");
        let mut described = Vec::new();
        for reference in parse(&text) {
            let reference = reference.unwrap();
            assert_eq!(text[reference.id.range().unwrap()], *reference.id);
            let kind = match reference.kind {
                ClaimKind::Cover(Cover::Known(test)) => test.to_string(),
                other => format!("{other:?}"),
            };
            let written = &text[reference.span.range()];
            let (id, version) = (reference.id, reference.version);
            described.push(format!("{written}: {id} {version} {kind}"));
        }
        assert_eq!(
            described,
            [
                "r[a.b]: a.b 1 Link(Implements)",
                "r[verify c+2]: c 2 a_test.go::TestA",
                "r[depends d ]: d 1 Link(Implements)",
            ]
        );
    }

    #[test]
    fn quoted_text_and_other_brackets_are_not_references() {
        let text = "// `r[a]` \"r[a]\" arr[0] r[..] r[a\n// ```\n// r[a]\n// ```\n";
        assert_eq!(parse(text).len(), 0);
    }

    #[test]
    fn a_cover_must_start_its_line_and_be_on_a_test() {
        let mentioned = only_warning(&format!("// TODO: add r[verify a]\n{TEST}"));
        assert_eq!(mentioned.code, Code::MisplacedAnnotation);
        let detached = only_warning(&format!("// r[verify a]\n\n{TEST}"));
        assert_eq!(detached.code, Code::NotATest);
    }

    #[test]
    fn a_misspelt_verb_has_a_fix() {
        let text = "// r[verfy a]\n";
        assert_eq!(
            Edit::apply(text, only_warning(text).fix),
            "// r[verify a]\n"
        );
    }
}
