//! Reading a duvet project as it is.

use crate::support::Project;

const URL: &str = "https://www.rfc-editor.org/rfc/rfc9999#section-2";

// req:covers duvet-citations
#[test]
fn a_duvet_project_needs_no_edit() {
    let verbs = [
        "ping",
        "wait 30 seconds before closing",
        "greet and bow",
        "hum",
        "rest",
        "sing",
        "dance",
        "nod",
    ];
    let text: String = verbs
        .iter()
        .map(|verb| format!("   Peers MUST {verb}.\n"))
        .collect();
    let cite = |meta: &str, quote: &str| format!("//= {URL}\n{meta}//# {quote}\n");
    let test = |name: &str, quote: &str| {
        cite("//= type=test\n", quote) + &format!("\n#[test]\nfn {name}() {{}}\n")
    };
    let source = [
        test("pings", "Peers MUST\n//# ping."),
        test("waits", "Peers MUST wait 90 seconds before closing."),
        test("greets", "Peers MUST greet"),
        test("sings", "Peers MUST sing."),
        cite("//= type=TODO\n", "Peers MUST sing.") + "\n",
        cite("//= type=test\n", "Peers MUST nod.")
            + &cite("", "Peers MUST dance.")
            + "fn code() {}\n",
    ];
    let project = Project::new(&[
        (
            ".duvet/config.toml",
            "[[source]]\npattern = 'src/**/*.rs'\n[[specification]]\nsource = 'https://tools.ietf.org/rfc/rfc9999.txt'\n",
        ),
        (
            ".duvet/specifications/www.rfc-editor.org/rfc/rfc9999.txt",
            &format!("2.  Manners\n\n{text}"),
        ),
        (
            ".duvet/exceptions/a.toml",
            &format!(
                "target = '{URL}'\n[[exception]]\nquote = 'Peers MUST hum.'\nreason = 'mute'\n"
            ),
        ),
        (
            ".duvet/todos/a.toml",
            &format!(
                "[[TODO]]\ntarget = '{URL}'\nquote = 'Peers MUST rest.'\ntracking-issue = '4'\n"
            ),
        ),
        ("src/lib.rs", &source.concat()),
    ]);
    project.run("init").stdout_has("a duvet project");
    assert_eq!(
        project
            .statuses()
            .join(", ")
            .replace("rfc9999-2-peers-", ""),
        "dance missing, greet-bow missing, hum n/a, nod missing, ping tested, rest gap, sing missing, wait-30-seconds missing"
    );
    project
        .run("generate")
        .exits(0)
        .stderr_has("warning[partial-quote]")
        .stderr_has("warning[untracked-todo]")
        .stderr_has("warning[quote-not-found]")
        .has_warning("not-a-test", "not on a test");
    assert!(
        project
            .read("MATRIX.md")
            .contains("implements: [src/lib.rs]")
    );
    project
        .remove(".duvet/specifications/www.rfc-editor.org/rfc/rfc9999.txt")
        .run("generate")
        .exits(2)
        .has_error("unreadable-file", "is not cached");
}

// req:covers duvet-spellings
#[test]
fn keys_styles_and_cached_files_are_read_as_duvet_reads_them() {
    let url = "https://spec.test:8443/spec.md";
    let config = format!(
        "[[source]]\npattern = 'tests/*.go'\n[[source]]\npattern = 'tests/*.go'\ntype = 'test'\n\
         [[source]]\npattern = 'tests/*.go'\ncomment-style = {{ meta = '*=', content = '*#' }}\n\
         [[source]]\npattern = '*.c'\ncomment-style = {{ meta = '//@=' }}\n\
         [[specification]]\nsource = '{url}'\n"
    );
    let test =
        |name: &str, comment: String| format!("{comment}\nfunc Test{name}(t *testing.T) {{}}\n");
    let tests = test("Hum", format!("//={url}#ping\n//#- It MUST hum."))
        + &test(
            "Nod",
            format!("/*\n *= {url}#ping\n *= type=test\n *# It MUST nod.\n */"),
        );
    let nested = test(
        "Bow",
        format!("//= {url}#ping\n//= type=test\n//# It MUST bow."),
    );
    let entries = format!(
        "target = '{url}#ping'\n[[exceptions]]\nquote = 'It MUST sing.'\nreason = 'mute'\n\
         [[todos]]\nquote = 'It MUST wave.'\ntracking_issue = '#7'\n"
    );
    let project = Project::new(&[
        ("reqmatrix.toml", "[duvet]\n"),
        (".duvet/config.toml", &config),
        (
            ".duvet/specifications/spec.test/spec.txt",
            "# Ping\n\nIt MUST hum. It MUST nod. It MUST bow. It MUST sing. It MUST wave.\n",
        ),
        (".duvet/todos/a.toml", &entries),
        ("tests/a_test.go", &tests),
        ("other/tests/a_test.go", &nested),
    ]);
    assert_eq!(
        project.statuses(),
        [
            "spec-ping-bow missing",
            "spec-ping-hum tested",
            "spec-ping-nod tested",
            "spec-ping-sing n/a",
            "spec-ping-wave gap"
        ]
    );
}

// req:covers peers-groups
#[test]
fn a_reference_on_a_suite_holds_for_its_tests() {
    let source = "//= spec.md#ping\n//= type=test\n//# It MUST hum.\n// r[verify spec-ping-nod]\ntype S struct{}\n\
                  func (s *S) TestA() {}\nfunc TestS(t *testing.T) { suite.Run(t, new(S)) }\n";
    let project = Project::new(&[
        ("reqmatrix.toml", "[duvet]\n[tracey]\nprefix = 'r'\n"),
        (
            ".duvet/config.toml",
            "[[specification]]\nsource = 'spec.md'\n",
        ),
        ("spec.md", "# Ping\n\nIt MUST hum. It MUST nod.\n"),
        ("a_test.go", source),
    ]);
    assert_eq!(
        project.tests(),
        [
            "spec-ping-hum a_test.go::TestS",
            "spec-ping-nod a_test.go::TestS"
        ]
    );
}

// req:covers duvet-meaning
#[test]
fn a_quote_may_differ_in_spelling_but_not_in_meaning() {
    for (written, quoted, is_tested) in [
        ("1.5 seconds", "15 seconds", false),
        ("1-5 seconds", "15 seconds", false),
        ("-1", "1", false),
        ("x != 0", "x = 0", false),
        ("x + 1", "x - 1", false),
        ("10 ms", "10 s", false),
        ("10 mW", "10 MW", false),
        ("asymmetric keys", "symmetric keys", false),
        ("https", "http", false),
        ("a detect flag", "a defect flag", false),
        ("an acknowledgment", "an acknowledgement", true),
        ("normalised names", "normalized names", true),
        ("Handshake keys", "handshake keys", true),
        ("2^62 - 1, in UTF-8", "2^62-1 in UTF-\n//# 8", true),
    ] {
        let rule = |words: &str| format!("Every peer of the network MUST use {words} for that.");
        let source = format!(
            "//= spec.md#rules\n//= type=test\n//# {}\n#[test]\nfn t() {{}}\n",
            rule(quoted)
        );
        let project = Project::new(&[
            (
                ".duvet/config.toml",
                "[[source]]\npattern = 'src/*.rs'\n[[specification]]\nsource = 'spec.md'\n",
            ),
            ("spec.md", &format!("# Rules\n\n{}\n", rule(written))),
            ("src/lib.rs", &source),
        ]);
        project.run("init").exits(0);
        assert_eq!(project.tests().len(), usize::from(is_tested), "{quoted}");
    }
}

// req:covers duvet-unlisted
#[test]
fn a_citation_of_a_specification_that_is_not_listed_is_reported() {
    let project = Project::new(&[
        ("reqmatrix.toml", "[duvet]\n"),
        (
            ".duvet/config.toml",
            "[[specification]]\nsource = 'one.md'\n",
        ),
        ("one.md", "# Ping\n\nPeers MUST ping.\n"),
        ("two.md", "# Hum\n\nPeers MUST hum. It is a low sound.\n"),
        (
            "t.rs",
            "//= two.md#hum\n//# It is a low sound.\nfn hum() {}\n",
        ),
    ]);
    project.run("list").stderr_lacks("warning");
    project
        .append(
            "t.rs",
            "//= two.md#hum\n//= type=test\n//# Peers MUST hum.\n#[test]\nfn t() {}\n",
        )
        .run("list")
        .has_warning("unlisted-specification", "`two.md`")
        .stderr_has("t.rs:4");
    project.append(
        ".duvet/config.toml",
        "[[specification]]\nsource = 'two.md'\n",
    );
    project
        .run("list")
        .stderr_lacks("warning")
        .stdout_has("t.rs::t");
}
