//! tracey's references in source comments: a prefix, and then `[VERB ID+VERSION]`, in which the
//! verb and the version are optional.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::ignore::Ignored;
use crate::claims::binding::{self, Gaps};
use crate::claims::comments::{Block, Line};
use crate::config::Tracey;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span, Spanned, closest, did_you_mean};
use crate::files::Globs;
use crate::frameworks::TestFile;
use crate::interop::reference::Reference;
use crate::model::{ClaimKind, Verb};

const VERBS: [&str; 5] = ["impl", "verify", "depends", "related", "define"];
const DEFAULT_VERB: &str = "impl";
const DEFAULT_VERSION: &str = "1";

/// Text that has nothing but references, punctuation and "and", such as `- r[impl a], and `.
static ONLY_REFERENCES: LazyLock<Regex> = lazy_regex!(r"^\W*(?:\w+\[[^\]]*\]\W*(?:and )?)*$");

/// StrictDoc's `@relation(A-1, A-2, scope=function, role=Verifies)`.
static RELATION: LazyLock<Regex> = lazy_regex!(r"@relation\(([^()]*)\)");

pub struct Settings {
    paths: Globs,
    prefixes: Vec<String>,
    /// By path, so that a file is searched for directives once, and not for each of its comments.
    ignored: Mutex<FxHashMap<Arc<str>, Arc<Ignored>>>,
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
            ignored: Mutex::default(),
        })
    }

    fn ignored_in(&self, file: &TestFile) -> Arc<Ignored> {
        let mut by_path = self.ignored.lock().unwrap_or_else(PoisonError::into_inner);
        let known = by_path.entry(file.path().clone());
        known
            .or_insert_with(|| Arc::new(Ignored::in_file(file)))
            .clone()
    }

    /// Regular expressions for a prefix and its bracket, after a space or a comment leader, and for a relation.
    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.prefixes
            .iter()
            .map(|prefix| format!(r"[ /#*]{}\[", regex::escape(prefix)))
            .chain(self.reads_relations().then(|| r"@relation\(".to_owned()))
    }

    /// tracey gives a relation the prefix `r`.
    fn reads_relations(&self) -> bool {
        self.prefixes.iter().any(|prefix| prefix == "r")
    }
}

pub fn references(file: &TestFile, block: &Block, settings: &Settings) -> Vec<Result<Reference>> {
    let mut references = Vec::new();
    if !settings.paths.is_match(file.path()) {
        return references;
    }
    let ignored = settings.ignored_in(file);
    for (line_index, line) in block.lines.iter().enumerate() {
        if line.fenced || ignored.contains(line.start) {
            continue;
        }
        let brackets = line.text.match_indices('[');
        let mut written: Vec<Syntax> = brackets
            .filter_map(|(bracket, _)| Syntax::parse(line, bracket, &settings.prefixes))
            .collect();
        if settings.reads_relations() {
            written.extend(Syntax::relations(line));
        }
        for syntax in written {
            match syntax.resolve(file, block, line_index) {
                Ok(resolved) => references.extend(resolved.into_iter().map(Ok)),
                Err(failure) => references.push(Err(failure)),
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

    /// A reference for each id of the first relation on the line.
    fn relations(line: &Line<'a>) -> Vec<Self> {
        let found = RELATION.captures(line.text);
        let Some((whole, inside)) = found.and_then(|found| found.get(0).zip(found.get(1))) else {
            return Vec::new();
        };
        let before = &line.text[..whole.start()];
        if ends_inside_quotes(before) {
            return Vec::new();
        }
        let mut settings = inside
            .as_str()
            .split(',')
            .filter_map(|part| part.split_once('='));
        let role = settings.find(|(key, _)| key.trim() == "role");
        let verb = match role.map(|(_, role)| role.trim()) {
            None | Some("Implements") => DEFAULT_VERB,
            Some("Verifies") => "verify",
            Some(other) => other,
        };
        let mut end = line.start + inside.start();
        let mut references = Vec::new();
        for part in inside.as_str().split_inclusive(',') {
            end += part.len();
            let name = part.trim_end_matches(',').trim();
            let (id, version) = name.split_once('+').unwrap_or((name, DEFAULT_VERSION));
            if !id.is_empty() && !name.contains('=') {
                references.push(Self {
                    before,
                    verb: Spanned::from(verb),
                    id: spanned(id, end - part.trim_start().len()),
                    version,
                    range: line.start + whole.start()..line.start + whole.end(),
                });
            }
        }
        references
    }

    /// One reference, or one for each test of the class or module that it is on.
    fn resolve(self, file: &TestFile, block: &Block, line_index: usize) -> Result<Vec<Reference>> {
        let span = Span::new(file.path(), self.range.clone());
        let kinds = match self.verb.value {
            "verify" => self
                .covers(file, block, line_index)
                .map_err(|failure| failure.at(&span))?,
            verb if VERBS.contains(&verb) => vec![ClaimKind::Link(Verb::Implements)],
            _ => return unknown_verb(&self.verb, &span).fail(),
        };
        let reference = |kind| Reference {
            id: self.id.clone().map(str::to_owned),
            version: self.version.to_owned(),
            kind,
            span: span.clone(),
        };
        Ok(kinds.into_iter().map(reference).collect())
    }

    fn covers(&self, file: &TestFile, block: &Block, line_index: usize) -> Result<Vec<ClaimKind>> {
        // After other words, such as "TODO: add", the comment only talks about a reference.
        if !ONLY_REFERENCES.is_match(self.before) {
            let message = "this is not read as a cover";
            let help = "start the comment line with it; to only mention it, put it in backticks";
            return Diagnostic::warning(Code::MisplacedAnnotation, message, help).fail();
        }
        match binding::tests_of(file, block, line_index, Gaps::Detach) {
            Ok(tests) => Ok(tests.covers(file).map(ClaimKind::Cover).collect()),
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

fn unknown_verb(verb: &Spanned<&str>, reference: &Span) -> Diagnostic {
    // A verb with no place of its own is the role of a relation.
    if verb.range().is_none() {
        let message = format!("unknown role `{verb}`");
        let help = "write `Implements` or `Verifies`";
        return Diagnostic::warning(Code::UnknownVerb, message, help).at(reference);
    }
    let span = reference.of(verb);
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
            ignored: Mutex::default(),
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
                ClaimKind::Cover(crate::model::Cover::Known(test)) => test.to_string(),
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
