//! How a file writes a comment of one line.

use crate::claims::annotation;
use crate::files::paths;
use crate::frameworks::TestFile;

/// For a file in a language that no framework knows, and that has no comment to go by.
const LEADERS: [(&str, &str); 4] = [
    (
        "#",
        "awk bash cmake cr ex exs fish hurl jl ksh nim nu pl ps1 r raku sh t tcl tf zsh",
    ),
    (
        "//",
        "cu d dart fs fsx gleam groovy m mm odin scala sol sv v zig",
    ),
    ("--", "adb elm hs lean lua luau purs sql vhd vhdl"),
    (";", "clj cljc cljs el lisp rkt scm"),
];

#[derive(Clone, Copy)]
pub enum CommentStyle {
    Line(&'static str),
    Block,
}

impl CommentStyle {
    /// `None` if neither the file's name nor its text shows one.
    pub fn of(file: &TestFile) -> Option<Self> {
        let comments = file
            .outline
            .comments
            .iter()
            .map(|range| &file.text()[range.clone()]);
        let extension = paths::extension(file.path());
        if !file.framework.names_tests() {
            let named = LEADERS
                .iter()
                .find(|(_, known)| known.split(' ').any(|it| it == extension));
            let leaders = ["#", "//", "--", ";", "%"].into_iter();
            let mut used =
                comments.filter_map(|it| leaders.clone().find(|leader| it.starts_with(leader)));
            return named
                .map(|(leader, _)| *leader)
                .or_else(|| used.next())
                .map(Self::Line);
        }
        let leader = file.framework.comment_leader();
        // Old C has no other kind. Elsewhere a block is documentation, unless an annotation is in it.
        let mut models = comments
            .filter(|it| matches!(&*extension, "c" | "h") || annotation::has_marker(it))
            .peekable();
        let is_block = |comment: &str| {
            comment.starts_with("/*") && (extension == "c" || !comment.starts_with("/**"))
        };
        let has_only_blocks = leader == "//" && models.peek().is_some() && models.all(is_block);
        Some(if has_only_blocks {
            Self::Block
        } else {
            Self::Line(leader)
        })
    }

    pub fn around(self, text: &str) -> String {
        match self {
            Self::Line(leader) => format!("{leader} {text}"),
            Self::Block => format!("/* {text} */"),
        }
    }
}
