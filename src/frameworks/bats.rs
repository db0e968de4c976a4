//! bats, the Bash Automated Testing System: its tests, its runner and its results.
//!
//! bats finds tests line by line, and rewrites each into a function for Bash to read. So a test is a
//! line that bats takes for a header, at a place where Bash takes it for code.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};
use super::{Cases, Framework, Item, ItemKind, Outline, ResultOrigin, TestFile, TestFiles};
use crate::diagnostic::{Code, Diagnostic, Result, limits};
use crate::files::line_end;
use crate::model::{Notation, Owner, ReportedName, TestId, TestName};

pub struct Bats;

pub static FRAMEWORK: Bats = Bats;

impl Framework for Bats {
    fn name(&self) -> &'static str {
        "bats"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["bats"]
    }

    fn outline(&self, _path: &str, text: &str, _files: &TestFiles) -> Outline {
        let mut lexer = Lexer::new(text);
        let script = lexer.commands().and_then(|tokens| Script::read(&tokens));
        Outline {
            unbalanced: script.as_ref().err().map(|unclosed| unclosed.0),
            items: script.map(|script| script.items(text)).unwrap_or_default(),
            comments: lexer.comments,
            groups: Vec::new(),
        }
    }

    /// bats runs a file as readily as a test, and that is the only way to cover a computed name.
    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        let may_pass = |item: &Item| !matches!(item.kind, ItemKind::Skipped(_));
        outline.items.is_empty() || outline.items.iter().any(may_pass)
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, line: &str) -> bool {
        Header::of(line).is_some()
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("::")
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&Bats]
    }

    /// A pattern for `--filter`, which bats holds against a name before it expands it.
    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        let file = files.get(test.owner_name());
        let mut names = file
            .as_deref()
            .map_or(Vec::new(), |file| written_names(test, file));
        // An empty pattern would select every test.
        if names.is_empty() {
            names.push(test.spelling());
        }
        let patterns: Vec<String> = names
            .iter()
            .map(|name| format!("^{}$", regex_literal(name)))
            .collect();
        patterns.join("|")
    }

    fn selector_separator(&self) -> &'static str {
        "|"
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        let ReportedName::Case {
            class, name, file, ..
        } = reported
        else {
            return Vec::new();
        };
        let path = file.as_ref().unwrap_or(class);
        if !super::is_file_of(self, path) {
            return Vec::new();
        }
        // The class is a path from the folder of bats's first argument, so where bats ran says nothing of it.
        let anywhere = ResultOrigin {
            cwd: None,
            binary: None,
            folder: None,
        };
        let paths = files.reported_as(path, if file.is_some() { origin } else { &anywhere });
        let mut candidates: Vec<_> = paths.iter().filter_map(|path| files.get(path)).collect();
        if candidates.iter().any(|file| file.declares(name)) {
            candidates.retain(|file| file.declares(name) || has_unknown_names(file));
        }
        candidates.iter().map(|file| id_in(file, name)).collect()
    }

    /// A failure with no name is that of `setup_file` or the like, on which every test of the file rests.
    fn lookalikes(&self, test: &TestId, _result_count: usize, files: &TestFiles) -> Vec<TestId> {
        if !matches!(test.spelling(), "" | "setup_file failed") {
            return Vec::new();
        }
        let Some(file) = files.get(test.owner_name()) else {
            return Vec::new();
        };
        let items = file.outline.items.iter();
        items.map(|item| file.id_of(item)).collect()
    }
}

// Results.

/// Whether the file may have a test whose name only Bash can tell.
fn has_unknown_names(file: &TestFile) -> bool {
    let is_unreachable = |item: &Item| matches!(item.kind, ItemKind::Unreachable(_));
    file.outline.unbalanced.is_some()
        || file.outline.items.iter().any(is_unreachable)
        || file.text().contains("bats_test_function")
}

/// The test that bats reports as `name`. bats has no cases, so `a::b` is never a result of `a`.
fn id_in(file: &TestFile, name: &str) -> TestId {
    // Once a test has been retried, the JUnit formatter of bats before 1.10 leaves this before each name.
    static STRAY_PREFIX: LazyLock<Regex> = lazy_regex!(r"^begin [0-9]+ ");
    let spellings = [name, &STRAY_PREFIX.replace(name, "")];
    match spellings.iter().find(|spelling| file.declares(spelling)) {
        Some(spelling) => file.id(spelling),
        None => TestId::undeclared(Owner::File(file.path().clone()), name),
    }
}

// Running.

impl Runner for Bats {
    fn name(&self) -> &'static str {
        "bats"
    }

    fn home(&self, _path: &str, _files: &TestFiles) -> Option<String> {
        Some(String::new())
    }

    /// One process for each file, since a filter and a focus tag reach every file that bats is given.
    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        if job.entry.mentions("{results}") {
            let message = "`bats` is a built-in runner, and takes no `{results}`";
            let help = "give the [[runner]] another `name`, or remove its `command`";
            return Diagnostic::error(Code::InvalidValue, message, help).fail();
        }
        let by_file = job.tests.chunk_by(|a, b| a.owner() == b.owner());
        Ok(by_file
            .flat_map(|tests| chunks(tests, |test| self.selector(test, files).len()))
            .map(|tests| batch(job, tests, files))
            .collect())
    }
}

/// The process for `tests`, which are of one file.
fn batch(job: &Job, tests: &[TestId], files: &TestFiles) -> Batch {
    let mut selection = Vec::new();
    if !tests.iter().any(|test| test.name().is_empty()) {
        let patterns: Vec<String> = tests
            .iter()
            .map(|test| Bats.selector(test, files))
            .collect();
        selection.extend(["--filter".to_owned(), patterns.join("|")]);
    }
    selection.extend(tests.first().map(|it| job.path_argument(it.owner_name())));
    let capture = Capture::Options(install_formatter);
    job.batch(job.command(&["bats"], &[]), selection, capture, tests)
}

/// How the headers of `test` write its name.
fn written_names<'a>(test: &TestId, file: &'a TestFile) -> Vec<&'a str> {
    let name = test.name().path.first().map_or("", |name| name);
    file.namesakes(name)
        .filter_map(|item| Header::of(file.source_of(item).lines().next()?))
        .map(|header| header.name)
        .collect()
}

/// Turns the stream that bats gives a formatter into JUnit XML. The formatter that comes with bats
/// will not do: it lays a failure of `teardown_file` on the last test alone, it drops the file's
/// folder, and before 1.13 it gives a test that was killed the verdict of the test before.
const FORMATTER: &str = r##"#!/usr/bin/env bash
exec 3>"${0%/*}/bats.xml"
planned=0 begun=0 file='' number='' name='' verdict='' message=''

escaped() {
  printf %s "$1" | LC_ALL=C sed 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g'
}

# Writes the case that is open, and opens one with this name, verdict and message.
next_case() {
  if [[ $file && $verdict ]]; then
    printf '<testcase file="%s" name="%s">' "$(escaped "$file")" "$(escaped "$name")"
    [[ $verdict == passed ]] || printf '<%s>%s</%s>' "$verdict" "$(escaped "$message")" "$verdict"
    printf '</testcase>\n'
  fi >&3
  name=$1 verdict=$2 message=$3
}

echo '<testsuite name="bats">' >&3
while IFS= read -r line; do
  printf '%s\n' "$line"
  case $line in
  1..*) [[ $file ]] || planned=${line#1..} ;;
  'suite '*)
    next_case '' '' ''
    file=${line#suite }
    file=${file#"$PWD"/}
    ;;
  "begin $number "*) ;; # A retry.
  'begin '*)
    line=${line#begin }
    number=${line%% *} begun=$((begun + 1))
    next_case "${line#* }" failure $'the test ended without a result\n'
    ;;
  "ok $number $name"*' # skip'*) verdict=skipped message=${line##*' # skip'} ;;
  "ok $number $name"*) verdict=passed ;;
  "not ok $number $name"*) verdict=failure message='' ;;
  'not ok '*)
    next_case '' failure "${line#not ok * }"$'\n'
    planned=0
    ;;
  '# '*) message+=${line#'# '}$'\n' ;;
  esac
done
[[ $begun -ge $planned ]] || next_case '' failure "only $begun of $planned tests began"
next_case '' '' ''
echo '</testsuite>' >&3
"##;

fn install_formatter(folder: &Path) -> io::Result<Vec<String>> {
    // bats takes a formatter for a program only if its path is absolute.
    let path = std::path::absolute(folder.join("bats-formatter"))?;
    fs::write(&path, FORMATTER)?;
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(vec!["--formatter".into(), path.display().to_string()])
}

// What bats reads: headers, names and tags.

/// The line that declares a test: `@test NAME {` or `NAME() { # @test`.
struct Header<'a> {
    /// Without its outer quotes, and not yet expanded.
    name: &'a str,
    /// Where in the line the body starts.
    body: usize,
}

impl<'a> Header<'a> {
    /// The patterns are those of `bats-preprocess`, so a name runs to the last ` {` of its line.
    fn of(line: &'a str) -> Option<Self> {
        static KEYWORD: LazyLock<Regex> = lazy_regex!(r"^[ \t]*@test[ \t]+(.*[^ \t])[ \t]+\{");
        static COMMENT: LazyLock<Regex> =
            lazy_regex!(r"([^ \t()]+)[ \t]*\(?\)?[ \t]+\{[ \t]+#[ \t]*@test[ \t\r]*$");
        if !line.contains("@test") {
            return None;
        }
        let found = KEYWORD.captures(line).or_else(|| COMMENT.captures(line))?;
        let name = found.get(1)?.as_str();
        let name = name.strip_prefix(['"', '\'']).unwrap_or(name);
        Some(Self {
            name: name.strip_suffix(['"', '\'']).unwrap_or(name),
            body: found.get(0)?.end(),
        })
    }
}

/// The name that bats reports, or why that cannot be told. Whichever quotes a name had, bats puts
/// it between double quotes for Bash to expand.
fn reported_name(written: &str) -> Result<String, &'static str> {
    const COMPUTED: &str = "Bash computes its name";
    const MISQUOTED: &str =
        "bats puts its name between double quotes, and a `\"` or `\\` breaks them";
    let opens_expansion = |c: &char| c.is_ascii_alphanumeric() || "_{([@*#?$!-".contains(*c);
    let (mut name, mut is_quoted) = (String::new(), true);
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '`' => return Err(COMPUTED),
            '$' if chars.peek().is_some_and(opens_expansion) => return Err(COMPUTED),
            _ if !is_quoted && !c.is_alphanumeric() && !"-_./:=,+@%".contains(c) => {
                return Err(MISQUOTED);
            }
            '\\' if chars.peek().is_none() => return Err(MISQUOTED),
            '\\' => name.push(chars.next_if(|c| "$`\"\\".contains(*c)).unwrap_or(c)),
            _ => name.push(c),
        }
    }
    match (is_quoted, name.is_empty()) {
        (false, _) => Err(MISQUOTED),
        (true, true) => Err("its name is empty"),
        (true, false) => Ok(name),
    }
}

/// Where the tests with the tag `bats:focus` start. `test_tags` holds for the next test, and
/// `file_tags` for all that follow until it is set again.
fn focused_tests(text: &str) -> Vec<usize> {
    static TAGS: LazyLock<Regex> = lazy_regex!(r"^[ \t]*#[ \t]*bats[ \t]+(test|file)_tags=(.*)");
    let (mut focused, mut by_test, mut by_file) = (Vec::new(), false, false);
    let mut line_end = 0;
    for line in text.split('\n') {
        line_end += line.len();
        if Header::of(line).is_some() {
            if std::mem::take(&mut by_test) || by_file {
                focused.push(line_end - line.trim_start_matches(BLANKS).len());
            }
        } else if let Some((_, [scope, tags])) = TAGS.captures(line).map(|it| it.extract()) {
            let has_focus = tags.split(',').any(|tag| tag.trim() == "bats:focus");
            match scope {
                "test" => by_test = has_focus,
                _ => by_file = has_focus,
            }
        }
        line_end += 1;
    }
    focused
}

// What Bash reads: functions, and the commands in them.

struct Test<'a> {
    written_name: &'a str,
    span: Range<usize>,
    skips: bool,
}

/// What a file declares outside any function.
#[derive(Default)]
struct Script<'a> {
    tests: Vec<Test<'a>>,
    /// Whether each function always skips. Of two with one name, the later counts.
    function_skips: FxHashMap<&'a str, bool>,
    /// Whether the code outside the functions does.
    skips: bool,
}

impl<'a> Script<'a> {
    fn read(tokens: &[Token<'a>]) -> Result<Self, Unclosed> {
        let (mut script, mut outside) = (Self::default(), Vec::new());
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let function = function_opened_at(tokens, at);
            if token.test.is_none() && function.is_none() {
                outside.push(token);
                at += 1;
                continue;
            }
            let close = closing_brace(tokens, at).ok_or(Unclosed(token.start))?;
            let skips = always_skips(&tokens[at + 1..close]);
            script.function_skips.extend(function.zip(Some(skips)));
            script.tests.extend(token.test.map(|written_name| Test {
                written_name,
                span: token.start..tokens[close].start + 1,
                skips,
            }));
            at = close + 1;
        }
        script.skips = always_skips(&outside);
        Ok(script)
    }

    fn items(&self, text: &str) -> Vec<Item> {
        let focused = focused_tests(text);
        let mut counts = FxHashMap::<&str, usize>::default();
        for test in &self.tests {
            *counts.entry(test.written_name).or_default() += 1;
        }
        let item = |test: &Test| {
            let is_left_out =
                !focused.is_empty() && focused.binary_search(&test.span.start).is_err();
            let (name, naming) = name_of(test, counts[test.written_name]);
            Item {
                name: TestName::default().child(&name),
                span: test.span.clone(),
                cases: Cases::default(),
                kind: ItemKind::skipped_if(test.skips, "it calls `skip`")
                    .or(self.kind_of_all())
                    .or(ItemKind::skipped_if(
                        is_left_out,
                        "another test has the tag `bats:focus`",
                    ))
                    .or(naming),
            }
        };
        self.tests.iter().map(item).collect()
    }

    /// What the code that runs before every test makes of them.
    fn kind_of_all(&self) -> ItemKind {
        let skips = |function: &str| self.function_skips.get(function) == Some(&true);
        ItemKind::skipped_if(self.skips, "its file calls `skip`")
            .or(ItemKind::skipped_if(
                skips("setup_file"),
                "`setup_file` calls `skip`",
            ))
            .or(ItemKind::skipped_if(skips("setup"), "`setup` calls `skip`"))
    }
}

/// The name of a test that its file declares `count` times, and whether bats can run it by that name.
fn name_of(test: &Test, count: usize) -> (String, ItemKind) {
    match reported_name(test.written_name) {
        Ok(name) => {
            let why = "bats refuses two tests of one name in a file";
            (name, ItemKind::unreachable_if(count > 1, why))
        }
        // The quotes keep it apart from a test that is reported so, and from the file, whose name is empty.
        Err(why) => (
            format!("\"{}\"", test.written_name),
            ItemKind::Unreachable(why),
        ),
    }
}

/// The name of the function whose body opens at `at`.
fn function_opened_at<'a>(tokens: &[Token<'a>], at: usize) -> Option<&'a str> {
    if tokens[at].text != "{" {
        return None;
    }
    let texts = tokens[..at].iter().rev().map(|token| token.text);
    let mut before = texts.skip_while(|&text| text == "\n");
    match [before.next(), before.next(), before.next()] {
        [Some(")"), Some("("), name] | [name, Some("function"), _] => name,
        _ => None,
    }
}

/// Whether the word at `at` stands where Bash knows a keyword, and not among a command's arguments.
fn is_keyword_position(tokens: &[Token], at: usize) -> bool {
    const LEADING: [&str; 23] = [
        "\n", ";", "&", "&&", "|", "||", "(", ")", "{", "}", "!", "]]", "if", "then", "elif",
        "else", "fi", "while", "until", "do", "done", "esac", "time",
    ];
    let before = tokens[..at].last();
    before.is_none_or(|before| LEADING.contains(&before.text))
        || function_opened_at(tokens, at).is_some()
}

fn closing_brace(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 1usize;
    (open + 1..tokens.len()).find(|&at| {
        match tokens[at].text {
            "{" if is_keyword_position(tokens, at) => depth += 1,
            "}" if is_keyword_position(tokens, at) => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// Whether `body` reaches a `skip` on every path. What comes before it can fail, but cannot pass.
fn always_skips(body: &[Token]) -> bool {
    // The word that closes each construct around this point, and whether its commands are sure to run.
    let mut open: Vec<(&str, bool)> = Vec::new();
    for (at, token) in body.iter().enumerate() {
        let is_sure = || open.last().is_none_or(|it| it.1) && opens_statement(body, at);
        match token.text {
            "(" => open.push((")", false)),
            word if word != ")" && !is_keyword_position(body, at) => {}
            "skip" if is_sure() && body.get(at + 1).is_none_or(|next| next.text != "(") => {
                return true;
            }
            "return" if !fails_with(body.get(at + 1)) => return false,
            "{" => open.push(("}", is_sure() && function_opened_at(body, at).is_none())),
            "if" => open.push(("fi", false)),
            "case" => open.push(("esac", false)),
            "for" | "select" | "while" | "until" => open.push(("done", false)),
            word => drop(open.pop_if(|(closer, _)| *closer == word)),
        }
    }
    false
}

/// Whether the argument of a `return` is sure to fail the test.
fn fails_with(status: Option<&Token>) -> bool {
    status.is_some_and(|status| status.text.parse::<u8>().is_ok_and(|status| status > 0))
}

/// Whether the command at `at` runs whatever the one before it gave.
fn opens_statement(tokens: &[Token], at: usize) -> bool {
    let mut before = tokens[..at].iter().rev().map(|token| token.text);
    let last = before.find(|&text| text != "\n");
    !matches!(last, Some("&&" | "||" | "|"))
}

// The lexer. The shared one goes by brackets, which a `case` pattern or a here-document leaves unbalanced.

const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// A word with all its quotes and substitutions, an operator or a line break.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
    /// A test's header is one `{`, which has the test's name as it is written.
    test: Option<&'a str>,
}

/// The offset of a quote or a bracket that is never closed, or that lies too deep.
struct Unclosed(usize);

struct HereDocument {
    delimiter: String,
    strips_tabs: bool,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// How many quotes and substitutions lie around `at`.
    depth: usize,
    comments: Vec<Range<usize>>,
    /// Those whose text starts on the next line.
    here_documents: Vec<HereDocument>,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            comments: Vec::new(),
            here_documents: Vec::new(),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    fn skip_char(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn skip_blanks(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches(BLANKS).len();
            if !self.eat("\\\n") && !self.eat("\\\r\n") {
                return;
            }
        }
    }

    fn commands(&mut self) -> Result<Vec<Token<'a>>, Unclosed> {
        let mut tokens: Vec<Token> = Vec::new();
        while let Some(token) = self.token(tokens.last())? {
            tokens.push(token);
        }
        Ok(tokens)
    }

    fn token(&mut self, previous: Option<&Token>) -> Result<Option<Token<'a>>, Unclosed> {
        self.skip_blanks();
        self.skip_comment();
        let start = self.at;
        let opens_line = previous.is_none_or(|previous| previous.text == "\n");
        let test = opens_line.then(|| self.header()).flatten();
        let text = match test {
            Some(_) => "{",
            None if self.rest().is_empty() => return Ok(None),
            None if self.eat("\n") => {
                self.skip_here_documents();
                "\n"
            }
            None => {
                self.operator_or_word()?;
                &self.text[start..self.at]
            }
        };
        Ok(Some(Token { text, start, test }))
    }

    fn skip_comment(&mut self) {
        // After `(` or `|`, a `#` is more often part of a pattern.
        let may_open = self.at == 0 || self.text[..self.at].ends_with([' ', '\t', '\n', ';']);
        if may_open && self.rest().starts_with('#') {
            let end = line_end(self.text, self.at);
            self.comments.push(self.at..end);
            self.at = end;
        }
    }

    /// Bash never sees a header as it is written, so a lone quote in a name does no harm.
    fn header(&mut self) -> Option<&'a str> {
        let header = Header::of(&self.text[self.at..line_end(self.text, self.at)])?;
        self.at += header.body;
        Some(header.name)
    }

    fn operator_or_word(&mut self) -> Result<(), Unclosed> {
        const OPERATORS: [&str; 9] = ["&&", "||", "&", "|", ";", "(", ")", "<", ">"];
        if self.rest().starts_with("((") {
            return self.enclosed("(", Self::arithmetic);
        }
        if self.eat("<<<") {
            return Ok(());
        }
        if self.eat("<<") {
            return self.here_document();
        }
        if OPERATORS.iter().any(|operator| self.eat(operator)) {
            return Ok(());
        }
        self.word()
    }

    fn word(&mut self) -> Result<(), Unclosed> {
        while self.rest().starts_with(|c| !" \t\r\n&|;()<>".contains(c)) {
            self.unquoted_part()?;
        }
        Ok(())
    }

    fn unquoted_part(&mut self) -> Result<(), Unclosed> {
        match self.rest().as_bytes() {
            [b'\'', ..] => self.enclosed("'", |lexer| lexer.up_to("'", Self::plain_char)),
            [b'$', b'\'', ..] => self.enclosed("$'", |lexer| lexer.up_to("'", Self::escaped_char)),
            [b'"', ..] => self.enclosed("\"", |lexer| lexer.up_to("\"", Self::quoted_part)),
            _ => self.quoted_part(),
        }
    }

    /// A character or a substitution, as between double quotes.
    fn quoted_part(&mut self) -> Result<(), Unclosed> {
        match self.rest().as_bytes() {
            [b'$', b'(', b'(', ..] => self.enclosed("$(", Self::arithmetic),
            [b'$', b'(', ..] => self.enclosed("$(", Self::substitution),
            [b'$', b'{', ..] => self.enclosed("${", |lexer| lexer.up_to("}", Self::unquoted_part)),
            [b'`', ..] => self.enclosed("`", |lexer| lexer.up_to("`", Self::escaped_char)),
            _ if self.eat("$$") => Ok(()),
            _ => self.escaped_char(),
        }
    }

    fn escaped_char(&mut self) -> Result<(), Unclosed> {
        self.eat("\\");
        self.plain_char()
    }

    fn plain_char(&mut self) -> Result<(), Unclosed> {
        self.skip_char();
        Ok(())
    }

    /// Passes `opener`, and then what `inside` reads, which says whether it found the end.
    fn enclosed(
        &mut self,
        opener: &str,
        inside: fn(&mut Self) -> Result<bool, Unclosed>,
    ) -> Result<(), Unclosed> {
        let start = self.at;
        self.eat(opener);
        self.depth += 1;
        let is_closed = self.depth <= limits::NESTING && inside(self)?;
        self.depth -= 1;
        is_closed.then_some(()).ok_or(Unclosed(start))
    }

    fn up_to(
        &mut self,
        closer: &str,
        part: fn(&mut Self) -> Result<(), Unclosed>,
    ) -> Result<bool, Unclosed> {
        while !self.rest().is_empty() {
            if self.eat(closer) {
                return Ok(true);
            }
            part(self)?;
        }
        Ok(false)
    }

    /// Here `<<` is a shift and `#` gives a base.
    fn arithmetic(&mut self) -> Result<bool, Unclosed> {
        self.up_to(")", |lexer| {
            if lexer.rest().starts_with('(') {
                lexer.enclosed("(", Self::arithmetic)
            } else {
                lexer.unquoted_part()
            }
        })
    }

    /// The commands of `$(…)`, where the `)` of a `case` pattern closes nothing.
    fn substitution(&mut self) -> Result<bool, Unclosed> {
        let (mut tokens, mut closers) = (Vec::new(), vec![")"]);
        while let Some(token) = self.token(tokens.last())? {
            tokens.push(token);
            match token.text {
                "(" => closers.push(")"),
                "case" if is_keyword_position(&tokens, tokens.len() - 1) => closers.push("esac"),
                word => drop(closers.pop_if(|closer| *closer == word)),
            }
            if closers.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What follows `<<`.
    fn here_document(&mut self) -> Result<(), Unclosed> {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let start = self.at;
        self.word()?;
        self.here_documents.push(HereDocument {
            delimiter: self.text[start..self.at].replace(['"', '\'', '\\'], ""),
            strips_tabs,
        });
        Ok(())
    }

    fn skip_here_documents(&mut self) {
        for document in std::mem::take(&mut self.here_documents) {
            for line in self.rest().split_inclusive('\n') {
                self.at += line.len();
                let line = line.trim_start_matches(|c| document.strips_tabs && c == '\t');
                if line.trim_end_matches(['\r', '\n']) == document.delimiter {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Bats, Framework};
    use crate::frameworks::testing::describe_outline;

    const AWKWARD: &str = include_str!("fixture.bats.txt");

    /// The kind of each test of `text`, in one word.
    fn kinds(text: &str) -> Vec<String> {
        let items = outline_of(text).items;
        let kinds = items.iter().map(|item| format!("{:?}", item.kind));
        kinds
            .map(|kind| kind.chars().take_while(|&c| c != '(').collect())
            .collect()
    }

    #[test]
    fn awkward_cases() {
        insta::assert_snapshot!(describe_outline("a.bats", AWKWARD));
    }

    #[test]
    fn a_skip_that_runs_before_every_test_skips_them_all() {
        let kind_with = |code: &str| kinds(&format!("@test a {{ :; }}\n{code}\n")).concat();
        assert_eq!(kind_with("setup() { skip; }"), "Skipped");
        assert_eq!(kind_with("function setup_file\n{\n skip\n}"), "Skipped");
        assert_eq!(kind_with("helper() { return; }\nskip"), "Skipped");
        assert_eq!(kind_with("setup() { [ -e x ] || skip; }"), "Test");
        assert_eq!(kind_with("setup() { skip; }\nsetup() { :; }"), "Test");
        assert_eq!(kind_with("teardown() { skip; }"), "Test");
    }

    #[test]
    fn a_focus_tag_skips_the_tests_that_lack_it() {
        let text = "@test a { :; }\n# bats test_tags=x, bats:focus\n  @test b { :; }\n@test c { :; }\n\
                    # bats file_tags=bats:focus\n@test d { :; }\n# bats file_tags=\n@test e { :; }\n";
        assert_eq!(
            kinds(text),
            ["Skipped", "Test", "Skipped", "Test", "Skipped"]
        );
    }

    #[test]
    fn carriage_returns_change_nothing() {
        assert_eq!(kinds(&AWKWARD.replace('\n', "\r\n")), kinds(AWKWARD));
    }

    #[test]
    fn what_is_never_closed_leaves_no_tests() {
        for rest in ["@test b {", "echo 'b", "echo $(b", &"$(".repeat(100_000)] {
            let outline = outline_of(&format!("@test a {{ :; }}\n{rest}"));
            assert!(outline.unbalanced.is_some() && outline.items.is_empty());
        }
    }

    #[test]
    fn a_file_can_be_cut_anywhere() {
        for (cut, _) in AWKWARD.char_indices() {
            for text in [&AWKWARD[..cut], &AWKWARD[cut..]] {
                let items = outline_of(text).items;
                assert!(items.iter().all(|it| text[it.span.clone()].ends_with('}')));
            }
        }
    }

    fn outline_of(text: &str) -> super::Outline {
        let (_folder, files) = crate::frameworks::testing::project(&[]);
        Bats.outline("a.bats", text, &files)
    }
}
