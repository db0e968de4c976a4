//! The user's own `git`, asked only to read.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::diagnostic::{Code, Diagnostic, Result};

/// The modes that the index and a tree give their entries.
pub const SUBMODULE_MODE: &str = "160000";
pub const LINK_MODE: &str = "120000";

/// A hook gets these from git. They would point a command for a submodule at the outer repository.
const REPOSITORY_VARIABLES: [&str; 4] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
];

/// A git command that writes nothing, starts no other program and uses no network.
///
/// Callers must not use a subcommand that compares working files, such as `diff` or `status`,
/// because those start the project's filters.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    command.args([
        "--no-optional-locks",
        "--literal-pathspecs",
        "-c",
        "core.fsmonitor=false",
    ]);
    // A partial clone fetches whatever it lacks. Older gits ignore the first variable, and are
    // stopped by the second, which allows no transport.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "");
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command
}

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .output()
        .map_err(|error| error_with_help(format!("cannot run git: {error}"), "install git"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    error_with_help("git failed", "run this inside a complete git checkout")
        .detail(String::from_utf8_lossy(&output.stderr))
        .fail()
}

/// The first line that a command prints, if it succeeds.
pub fn first_line(command: &mut Command) -> Option<String> {
    let output = output(command).ok()?;
    let text = String::from_utf8_lossy(&output);
    Some(text.lines().next().unwrap_or_default().to_owned())
}

/// The records of an output that was asked for with `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
}

/// The output of `git ls-files` for `folder`, in the checkout at `top`.
pub fn list_files(top: &Path, folder: &str, options: &[&str]) -> Result<Vec<u8>> {
    // In a container the checkout often belongs to another user. git refuses such a repository
    // because its config could start programs, which `command` has already turned off.
    let mut trust = OsString::from("safe.directory=");
    trust.push(top);
    let pathspec = if folder.is_empty() { "." } else { folder };
    output(
        command(top)
            .arg("-c")
            .arg(trust)
            .args(["ls-files", "-z"])
            .args(options)
            .args(["--", pathspec]),
    )
}

/// The repository's page on GitHub or GitLab, without any credentials of its remote.
pub fn web_address(folder: &Path) -> Option<String> {
    let remote = first_line(command(folder).args(["config", "--get", "remote.origin.url"]))?;
    let address = remote
        .split_once("://")
        .map_or(&*remote, |(_, address)| address);
    let (host, path) = address.rsplit('@').next()?.split_once([':', '/'])?;
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    ["github.com", "gitlab.com"]
        .contains(&host)
        .then(|| format!("https://{host}/{path}"))
}

/// The commit at which the checkout parted from `reference`.
pub fn merge_base(folder: &Path, reference: &str) -> Result<String> {
    match first_line(command(folder).args(["merge-base", "--end-of-options", reference, "HEAD"])) {
        Some(commit) => Ok(commit),
        None => explain_missing_merge_base(folder, reference)?.fail(),
    }
}

/// The commit that a branch, a tag or any other `reference` names.
pub fn commit_named(folder: &Path, reference: &str) -> Result<String> {
    let peeled = format!("{reference}^{{commit}}");
    let options = [
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &peeled,
    ];
    if let Some(commit) = first_line(command(folder).args(options)) {
        return Ok(commit);
    }
    let help = match is_shallow(folder)? {
        true => "run `git fetch --unshallow --tags`; in actions/checkout, set `fetch-depth: 0`",
        false => "fix the name, or run `git fetch --tags`",
    };
    error_with_help(format!("git knows no commit `{reference}`"), help).fail()
}

fn explain_missing_merge_base(folder: &Path, reference: &str) -> Result<Diagnostic> {
    let is_shallow = is_shallow(folder)?;
    let branch = reference.strip_prefix("origin/").unwrap_or(reference);
    let refspec = format!("origin {branch}:refs/remotes/origin/{branch}");
    if is_shallow {
        let message = format!("this shallow clone lacks the merge base with `{reference}`");
        let help = format!(
            "run `git fetch --unshallow {refspec}` and use `--base origin/{branch}`; in \
             actions/checkout, set `fetch-depth: 0`"
        );
        return Ok(error_with_help(message, help));
    }
    if is_known(folder, reference) {
        let message = format!("`{reference}` shares no history with HEAD");
        return Ok(error_with_help(
            message,
            "name the branch that this one was cut from",
        ));
    }
    let help = if is_known(folder, &format!("origin/{branch}")) {
        format!("did you mean `origin/{branch}`?")
    } else {
        format!("fix the name, or run `git fetch {refspec}`")
    };
    Ok(error_with_help(
        format!("git does not know `{reference}`"),
        help,
    ))
}

/// Whether git would leave the file at `path`, from `folder`, out of a commit.
/// It need not exist yet.
pub fn ignores(folder: &Path, path: &str) -> bool {
    // This subcommand refuses literal pathspecs. With `./` in front, a path has no magic either.
    let options = ["--no-literal-pathspecs", "check-ignore", "--quiet"];
    output(command(folder).args(options).arg(format!("./{path}"))).is_ok()
}

/// The name that the user commits under.
pub fn user_name(folder: &Path) -> Option<String> {
    let identity = first_line(command(folder).args([
        "-c",
        "user.useConfigOnly=true",
        "var",
        "GIT_AUTHOR_IDENT",
    ]));
    let name = identity.and_then(|it| Some(it.split_once(" <")?.0.to_owned()));
    name.or_else(|| first_line(command(folder).args(["config", "--get", "user.name"])))
}

/// The commits that put `text` into the file at `path` or took it out, newest first.
pub fn commits_changing(folder: &Path, text: &str, path: &str) -> Vec<String> {
    let options = [
        "log",
        "--format=%H",
        "--no-patch",
        "--no-textconv",
        "--no-show-signature",
        "-S",
        text,
        "--",
        path,
    ];
    let log = output(command(folder).args(options)).unwrap_or_default();
    String::from_utf8_lossy(&log)
        .lines()
        .map(str::to_owned)
        .collect()
}

pub fn head(folder: &Path) -> Option<String> {
    first_line(command(folder).args(["rev-parse", "--verify", "HEAD"]))
}

pub fn last_commit_of(folder: &Path, path: &str) -> Option<String> {
    first_line(command(folder).args(["rev-list", "-1", "HEAD", "--", path]))
}

pub fn is_shallow(folder: &Path) -> Result<bool> {
    let answer = output(command(folder).args(["rev-parse", "--is-shallow-repository"]))?;
    Ok(answer.starts_with(b"true"))
}

fn is_known(folder: &Path, name: &str) -> bool {
    output(command(folder).args(["rev-parse", "--verify", "--quiet", "--end-of-options", name]))
        .is_ok()
}

fn error_with_help(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Git, message, help)
}
