//! The parser's words, spans and fixes.

use super::*;
use crate::claims::comments::line_comments;

/// Parses `text`, in which each line is a comment and `@` stands for the marker.
fn parsed(text: &str) -> (Source, Parsed) {
    let source = Source::new("a.rs", text.replace('@', MARKER));
    let lines = line_comments(&source.text);
    let parsed = parse(&source, &lines[0], &lines[1..]);
    (source, parsed)
}

fn annotation(text: &str) -> (Source, Annotation) {
    let (source, parsed) = parsed(text);
    (source, parsed.annotation.unwrap().unwrap())
}

/// The value of `word`, and the text of the file at its range.
fn read_and_written<'a>(source: &'a Source, word: &'a Spanned<String>) -> (&'a str, &'a str) {
    (word, &source.text[word.range().unwrap()])
}

fn problem(text: &str) -> (Source, Diagnostic) {
    let (source, parsed) = parsed(text);
    (source, parsed.annotation.unwrap_err().0.remove(0))
}

/// The message about `text`, and `text` with brackets around its span.
fn marked(text: &str) -> (String, String) {
    let (mut source, diagnostic) = problem(text);
    let range = diagnostic.span.unwrap().range();
    source.text.insert(range.end, ']');
    source.text.insert(range.start, '[');
    (diagnostic.message, source.text.replace(MARKER, "@"))
}

fn fixed(text: &str) -> String {
    let (source, diagnostic) = problem(text);
    Edit::apply(&source.text, diagnostic.fix).replace(MARKER, "@")
}

#[test]
fn each_id_and_value_has_its_range() {
    let (source, annotation) = annotation("// @covers: é,'b c' REV=v1,v2 case=\"x -- y\" -- why");
    let word = |word| read_and_written(&source, word);
    assert_eq!(annotation.link, None);
    assert_eq!(
        annotation.ids.iter().map(word).collect::<Vec<_>>(),
        [("é", "é"), ("b c", "'b c'")]
    );
    assert_eq!(annotation.rev.as_ref().map(word), Some(("v1,v2", "v1,v2")));
    assert_eq!(annotation.role, None);
    assert_eq!(
        annotation.case.as_ref().map(word),
        Some(("x -- y", "\"x -- y\""))
    );
    assert_eq!(&source.text[annotation.arguments_end..], " -- why");
}

#[test]
fn ranges_hold_on_the_lines_after_a_comma() {
    let text = "// @implements a, — first\n  //   'b,\n// c', d,\n// e role=x -- last\n// f";
    assert_eq!(parsed(text).1.line_count, 4);
    let (source, annotation) = annotation(text);
    let word = |word| read_and_written(&source, word);
    assert_eq!(annotation.link, Some(Verb::Implements));
    assert_eq!(
        annotation.ids.iter().map(word).collect::<Vec<_>>(),
        [("a", "a"), ("b, c", "'b,\n// c'"), ("d", "d"), ("e", "e")]
    );
    assert_eq!(annotation.role.as_ref().map(word), Some(("x", "x")));
    assert_eq!(&source.text[annotation.arguments_end..], " -- last\n// f");
}

#[test]
fn an_error_points_at_its_word() {
    for (expected, message) in [
        ("// @[cover] cover", "unknown verb `req:cover`"),
        ("// @covers rve,\n// b [rve]=1", "unknown key `rve`"),
        (
            "// @covers a rev=1 [rev]=2",
            "`rev` needs exactly one value",
        ),
        ("// @covers a [role]= x", "`role` needs exactly one value"),
        (
            "// @documents a [case]=x",
            "only `req:covers` takes a `case`",
        ),
        ("// @covers a ['b c]", "a quote is never closed"),
        ("// @covers a, b[,] -- c", "the annotation ends in a comma"),
        (
            "// @covers a[,]\n// @covers b",
            "the annotation ends in a comma",
        ),
        ("// see [@covers a]", "this is not read as an annotation"),
        (
            "// [@ covers] a",
            "`req: covers` is not read as an annotation",
        ),
    ] {
        let text = expected.replace(['[', ']'], "");
        assert_eq!(marked(&text), (message.into(), expected.into()));
    }
}

#[test]
fn an_annotation_needs_an_id() {
    let (_, error) = problem("// @covers rev=v1 -- a");
    assert_eq!(error.message, "the annotation names no requirement");
}

#[test]
fn the_nearest_verb_or_key_is_a_fix() {
    assert_eq!(fixed("// @cuvers cuvers"), "// @covers cuvers");
    assert_eq!(
        fixed("// @covers a,\n// b rol=x"),
        "// @covers a,\n// b role=x"
    );
    assert_eq!(problem("// @verifies a").1.fix, []);
    assert_eq!(problem("// @covers a platform=x").1.fix, []);
}

#[test]
fn a_misspelt_marker_is_found_and_fixed() {
    let marker = Regex::new(MARKER_PATTERN).unwrap();
    for opening in [
        "req-", "req_", "Req ", "req.", "req", "req::", "req : ", "\\req:",
    ] {
        let text = format!("// {opening}covers a");
        assert!(marker.is_match(text.as_bytes()), "{text}");
        assert_eq!(fixed(&text), "// @covers a");
    }
    assert_eq!(fixed("# req-implements: a"), "# @implements: a");
}

#[test]
fn code_and_quotations_are_no_annotations() {
    for text in [
        "// @Request,",
        "// write `@covers a` here",
        "// \"@covers a\"",
        "// pre@covers a",
        "// req implements Reader.",
        "// req_covers = 1",
    ] {
        assert!(matches!(parsed(text).1.annotation, Ok(None)), "{text}");
    }
}

#[test]
fn what_is_spelt_reads_back() {
    let (id, setting) = (spell_id("a, b=c"), spell_setting("rev", "v 1,v2"));
    let (_, annotation) = annotation(&format!("// @covers {id} {setting}"));
    assert_eq!(annotation.ids, ["a, b=c".into()]);
    assert_eq!(annotation.rev, Some("v 1,v2".into()));
}
