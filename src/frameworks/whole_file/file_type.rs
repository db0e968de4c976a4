//! What sort of file a name stands for.

use crate::files::paths;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileType {
    /// Source code of any language.
    Program,
    /// Scenarios, requests or queries, which are tests only to a program that runs them.
    TestData,
    Prose,
    Config,
    /// It was renamed so that nothing runs it.
    SwitchedOff,
    Unknown,
}

const PROGRAM: &str = "\
    ada adb ads ahk apex applescript asm astro awk bal bas bash bat bats bzl c c++ cairo cbl cc cfc cfm cjs clj cljc \
    cljs cls cmake cmd cob coffee cpp cppm cr cs csh cshtml csx cts cu cuh cxx d dart dpr e el elm erl escript ex exp \
    exs f f03 f08 f77 f90 f95 fish fnl for fs fsi fsx gd gleam glsl go groovy gvy h h++ ha hack hh hlsl hpp hrl hs hx \
    hxx idr inl ino ipp ixx janet java jl js jsx ksh kt kts lean lhs lisp lsp lua luau m mjs ml mli mm mojo move mts \
    nim nix nu odin pas php pl pm pony pp prg pro ps1 psm1 purs pxd py pyi pyw pyx qml r rake raku rakumod rakutest \
    razor rb re rego res rkt robot roc rs s sas sc scala scm sh sml sol ss st sv svelte svh swift t tcl tcsh tpp ts \
    tsx v vala vb vba vbs vhd vhdl vim vue wat zig zsh";
const TEST_DATA: &str =
    "bru feature graphql hcl http hurl proto rest slt sql test tf txtar vader wast";
const PROSE: &str = "adoc asciidoc creole markdown md mdown mdx org pod puml rdoc rst rtf tex text textile txt wiki";
const PROSE_NAMES: &str =
    "authors changelog changes contributing copying license news notes notice readme todo";
const CONFIG: &str = "\
    cfg cnf conf config csproj dockerfile env fsproj ini json json5 jsonc lock plist properties props sln targets \
    tfvars toml vbproj xml yaml yml";
const CONFIG_NAMES: &str = "codeowners containerfile dockerfile gemfile procfile";
const SWITCHED_OFF: &str = "\
    backup bak broken deactivated deprecated disable disabled draft ignore ignored inactive obsolete off old orig \
    pending save skip skipped tmp todo unused wip";

impl FileType {
    pub fn of(path: &str) -> Self {
        let name = paths::file_name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let by_extension = [
            (PROGRAM, Self::Program),
            (TEST_DATA, Self::TestData),
            (PROSE, Self::Prose),
            (CONFIG, Self::Config),
            (SWITCHED_OFF, Self::SwitchedOff),
        ];
        match by_extension.iter().find(|(list, _)| has(list, extension)) {
            Some(&(_, file_type)) => file_type,
            None if name.ends_with('~') || hides_code_extension(stem, extension) => {
                Self::SwitchedOff
            }
            None if has(PROSE_NAMES, stem) => Self::Prose,
            None if stem.is_empty() || has(CONFIG_NAMES, stem) => Self::Config,
            None => Self::Unknown,
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Program | Self::TestData)
    }
}

/// Whether something was added to the extension of code, as in `a.py.later` or `a.py_later`.
/// A build makes `a.sh` from `a.sh.in`, so that is not switched off.
fn hides_code_extension(stem: &str, extension: &str) -> bool {
    let inner = stem.rsplit_once('.').map(|(_, inner)| inner);
    let opening = extension.split_once(['_', '-']).map(|(opening, _)| opening);
    let is_code = |extension: &str| has(PROGRAM, extension) || has(TEST_DATA, extension);
    extension != "in" && [inner, opening].into_iter().flatten().any(is_code)
}

/// Whether a folder or an inner extension with this `name` keeps tests from running.
pub fn switches_off(name: &str) -> bool {
    const NAMES: &str = "bak disabled obsolete old orig skip skipped";
    has(NAMES, name.trim_matches(['_', '.']))
}

/// Whether `word`, in any case of letters, is in a `list` that spaces separate.
pub fn has(list: &str, word: &str) -> bool {
    let mut items = list.as_bytes().split(|&byte| byte == b' ');
    items.any(|item| item.eq_ignore_ascii_case(word.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::FileType::{self, *};

    #[test]
    fn a_name_gives_a_type() {
        for (file_type, names) in [
            (Program, "a.CS a.c++ a.test.rb old.sh notes.sh"),
            (TestData, "a.feature a.sql"),
            (Prose, "a.md a.py.txt TODO"),
            (Config, "a.yml Dockerfile Dockerfile.ci .gitignore"),
            (SwitchedOff, "a.old a.py.later a.sh_ a.hurl-x a~"),
            (Unknown, "smoke a.sh.in a.xyz"),
        ] {
            for name in names.split(' ') {
                assert_eq!(FileType::of(name), file_type, "{name}");
            }
        }
    }
}
