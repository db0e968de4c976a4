//! tracey's marker of a requirement in Markdown: `r[auth.login+2]`, alone on its line.

use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::Marker;

pub fn read_marker(paragraph: &str) -> Option<Marker<'_>> {
    static MARKER: LazyLock<Regex> = lazy_regex!(
        r"^(?<prefix>[a-z][a-z0-9]*)\[(?<id>[\w.-]+)(?:\+(?<version>[0-9]+))?(?: [^\]]*)?\]\s*(?<rest>.*)"
    );
    let found = MARKER.captures(paragraph)?;
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    Some(Marker {
        prefix: part("prefix")?,
        id: part("id")?,
        version: part("version").unwrap_or("1"),
        text: part("rest")?,
    })
}
