//! Whether a CMake project has left a source file out of its lists.
//!
//! CMake's language is a program, so this answers only where a folder's files are plainly listed by
//! hand, and nothing else could build the one in question.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use super::code::sources_with;
use super::lexer::lex;
use crate::files::paths;
use crate::frameworks::{Refusal, TestFiles};

pub const NOT_LISTED: Refusal = Refusal {
    why: "CMake lists the files beside it by name, and not this one",
    help: "add the file to a target in `CMakeLists.txt`, or name it in the `paths` of a [[runner]]",
};

const LISTS: &str = "CMakeLists.txt";
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "cu", "mm"];

/// The files of other build systems, which may have a list of their own.
const OTHER_BUILDS: [&str; 18] = [
    "Android.bp",
    "BUCK",
    "BUILD",
    "BUILD.bazel",
    "BUILD.gn",
    "GNUmakefile",
    "Jamfile",
    "Jamfile.v2",
    "Makefile",
    "Makefile.am",
    "Makefile.in",
    "SConstruct",
    "makefile",
    "meson.build",
    "platformio.ini",
    "premake5.lua",
    "project.yml",
    "xmake.lua",
];

pub fn leaves_out(path: &str, files: &TestFiles) -> bool {
    is_source(path)
        && is_listed_by_hand(path, files)
        && !Scripts::of(files).may_name(path)
        && !files.is_named_by_runner(path)
        && !IncludedSources::of(files).has(path)
}

fn is_source(path: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&&*paths::extension(path))
}

struct IsListedByHand(bool);

/// Whether CMake alone builds the folder of `path`, and names at least half of its sources. With
/// fewer, a function from outside the project is likely to find the rest.
fn is_listed_by_hand(path: &str, files: &TestFiles) -> bool {
    let folder = paths::folder(path);
    let decide = || {
        let above: Vec<String> = files.folders_with(path, &[LISTS]).collect();
        if above.is_empty() || has_other_build(path, files) {
            return false;
        }
        let scripts = Scripts::of(files);
        if scripts.computes_for_any_folder
            || !above.iter().all(|it| scripts.plain_folders.contains(it))
        {
            return false;
        }
        let below = files.below(folder).iter();
        // Many folders have a `main`, so a script that names one may mean another.
        let sources = below
            .filter(|it| paths::folder(it) == folder && is_source(it) && paths::stem(it) != "main");
        let (named, unnamed): (Vec<_>, Vec<_>) =
            sources.partition(|it| scripts.words.contains(paths::file_name(it)));
        named.len() >= unnamed.len()
    };
    files.cached(folder, || IsListedByHand(decide())).0
}

/// An ignored file is none, since CMake itself writes a `Makefile`.
fn has_other_build(path: &str, files: &TestFiles) -> bool {
    files.folders_with(path, &OTHER_BUILDS).any(|folder| {
        let mut paths = OTHER_BUILDS.iter().map(|name| paths::join(&folder, name));
        paths.any(|path| files.shared_source(&path).is_some())
    })
}

/// What each `CMakeLists.txt` and each script that it includes say, outside their comments.
#[derive(Default)]
struct Scripts {
    /// A path is split into its names, since it may start with any variable.
    words: FxHashSet<String>,
    /// The folders whose `CMakeLists.txt` computes no name of a source.
    plain_folders: FxHashSet<String>,
    /// A script computes such names, perhaps for another folder, or in a function that any may call.
    computes_for_any_folder: bool,
}

impl Scripts {
    fn of(files: &TestFiles) -> Arc<Self> {
        files.cached("", || {
            let mut scripts = Self::default();
            // Any other `.cmake` file may be the output of a build or a run, and must decide nothing.
            let (mut waiting, mut seen) = (vec![LISTS.to_owned()], FxHashSet::default());
            while let Some(name) = waiting.pop() {
                for source in files.named(&name).iter().filter_map(|it| files.source(it)) {
                    let code = without_comments(&source.text);
                    waiting.extend(
                        included(&code).filter(|it| it != LISTS && seen.insert(it.clone())),
                    );
                    scripts.add(&source.path, &code);
                }
            }
            scripts
        })
    }

    fn add(&mut self, path: &str, code: &str) {
        static COMMAND: LazyLock<Regex> = lazy_regex!(r"(?m)^\s*\w+\s*\(");
        static REACHES_OUT: LazyLock<Regex> = lazy_regex!(r"(?i)\b(function|macro)\s*\(|\.\./");
        // A command such as `message` names no file.
        let arguments = COMMAND.replace_all(code, " ");
        let words = arguments.split(|c: char| c.is_whitespace() || "\"()/;:,<>{}=".contains(c));
        self.words.extend(words.map(str::to_owned));
        let computes = computes_sources(code) || included(code).any(|name| name.contains('$'));
        let is_module = paths::file_name(path) != LISTS;
        self.computes_for_any_folder |= computes && (is_module || REACHES_OUT.is_match(code));
        if !is_module && !computes {
            self.plain_folders.insert(paths::folder(path).to_owned());
        }
    }

    /// A function may be given the name without its extension.
    fn may_name(&self, path: &str) -> bool {
        self.words.contains(paths::file_name(path)) || self.words.contains(paths::stem(path))
    }
}

fn without_comments(script: &str) -> String {
    // Captures a quoted argument or an escape, in which a `#` opens no comment.
    static COMMENT: LazyLock<Regex> =
        lazy_regex!(r#"(?s)("(?:[^"\\]|\\.)*"|\\.)|#\[=*\[.*?(?:\]=*\]|$)|#[^\n]*"#);
    COMMENT.replace_all(script, "$1").into_owned()
}

/// The file name of each script that `code` includes.
fn included(code: &str) -> impl Iterator<Item = String> {
    static INCLUDE: LazyLock<Regex> = lazy_regex!(r#"(?i)include\s*\(\s*"?([^\s")]+)"#);
    INCLUDE.captures_iter(code).map(|captures| {
        let name = paths::file_name(&captures[1]);
        let extension = if name.contains('.') { "" } else { ".cmake" };
        format!("{name}{extension}")
    })
}

/// Whether `code` lists a folder, or has a variable in a source's name, as in `${name}_test.cc`.
fn computes_sources(code: &str) -> bool {
    static COMPUTED: LazyLock<Regex> = lazy_regex!(concat!(
        r"(?i-u)\b(glob|glob_recurse|aux_source_directory|src_dirs)\b|\bfile\s*\(\s*strings\b",
        // An extension that follows a variable, or that has no name before it.
        r#"|(\}[\w.-]*|[\s"](_\w+)?)\.(c|cc|cpp|cxx|cu|mm)\b"#,
        r"|\.\$\{\w*(ext|suffix)",
    ));
    COMPUTED.is_match(code)
}

/// The names of the sources that another file includes, and so builds.
struct IncludedSources(FxHashSet<String>);

impl IncludedSources {
    fn of(files: &TestFiles) -> Arc<Self> {
        files.cached("", || {
            let endings = SOURCE_EXTENSIONS.map(|it| [format!(".{it}\""), format!(".{it}>")]);
            let endings: Vec<&str> = endings.iter().flatten().map(String::as_str).collect();
            let mut names = FxHashSet::default();
            for source in sources_with(&endings, files) {
                let includes = lex(&source.text).includes.into_iter();
                names.extend(includes.map(|path| paths::file_name(path).to_owned()));
            }
            Self(names)
        })
    }

    fn has(&self, path: &str) -> bool {
        self.0.contains(paths::file_name(path))
    }
}
