//! What Bash makes of a run of tokens: functions, and the commands that are sure to run.

use super::lexer::Token;

/// The name of the function whose body opens at `at`.
pub fn function_opened_at<'a>(tokens: &[Token<'a>], at: usize) -> Option<&'a str> {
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

/// Whether the header of the function `name`, whose body opens at `at`, starts its line with no
/// indent. Any other may be under a condition.
pub fn is_always_defined(tokens: &[Token], at: usize, name: &str) -> bool {
    let Some(position) = tokens[..at].iter().rposition(|token| token.text == name) else {
        return false;
    };
    let has_keyword = tokens[..position]
        .last()
        .is_some_and(|it| it.text == "function");
    is_unindented(tokens, position - usize::from(has_keyword))
}

fn is_unindented(tokens: &[Token], at: usize) -> bool {
    let opens_line = |before: &Token| before.text == "\n" && before.start + 1 == tokens[at].start;
    tokens[..at].last().is_none_or(opens_line)
}

/// The name that a `load` at `at` is given. One that is indented may be under a condition.
pub fn helper_loaded_at<'a>(tokens: &[Token<'a>], at: usize) -> Option<&'a str> {
    let is_load =
        tokens[at].text == "load" && is_unindented(tokens, at) && opens_statement(tokens, at);
    let name = tokens.get(at + 1).filter(|_| is_load)?;
    Some(name.text.trim_matches(['"', '\'']))
}

/// Whether the word at `at` stands where Bash knows a keyword, and not among a command's arguments.
pub fn is_keyword_position(tokens: &[Token], at: usize) -> bool {
    const LEADING: [&str; 23] = [
        "\n", ";", "&", "&&", "|", "||", "(", ")", "{", "}", "!", "]]", "if", "then", "elif",
        "else", "fi", "while", "until", "do", "done", "esac", "time",
    ];
    let before = tokens[..at].last();
    before.is_none_or(|before| LEADING.contains(&before.text))
        || function_opened_at(tokens, at).is_some()
}

pub fn closing_brace(tokens: &[Token], open: usize) -> Option<usize> {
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

/// The commands that `body` reaches on every path. What comes before one can fail, but cannot pass.
pub fn sure_commands(body: &[Token]) -> Vec<String> {
    let mut commands = Vec::new();
    // The word that closes each construct around this point, and whether its commands are sure to run.
    let mut open: Vec<(&str, bool)> = Vec::new();
    for (at, token) in body.iter().enumerate() {
        let is_sure = || open.last().is_none_or(|it| it.1) && opens_statement(body, at);
        match token.text {
            "(" => open.push((")", false)),
            word if word != ")" && !is_keyword_position(body, at) => {}
            "return" if !fails_with(body.get(at + 1)) => break,
            "{" => open.push(("}", is_sure() && function_opened_at(body, at).is_none())),
            "if" => open.push(("fi", false)),
            "case" => open.push(("esac", false)),
            "for" | "select" | "while" | "until" => open.push(("done", false)),
            word if open.last().is_some_and(|(closer, _)| *closer == word) => drop(open.pop()),
            "\n" | ";" => {}
            word if is_sure() && body.get(at + 1).is_none_or(|next| next.text != "(") => {
                commands.push(word.to_owned());
            }
            _ => {}
        }
    }
    commands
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
