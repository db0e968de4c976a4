//! The link of a row that holds in several revisions. It may have `{rev}`, and where the sentence
//! has moved it goes on with another: `a/{rev}/old#x; from v3: a/{rev}/new#x`.

use std::borrow::Cow;

use super::Axis;

const PLACEHOLDER: &str = "{rev}";
const NEXT: &str = "; from ";

/// Each link, with the name of the revision from which it holds. The first has none.
fn parts(written: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let parts = written.split(NEXT).enumerate();
    parts.map(|(position, part)| match part.split_once(": ") {
        Some((rev, link)) if position > 0 => (Some(rev), link),
        _ => (None, part),
    })
}

pub fn all(written: &str) -> impl Iterator<Item = &str> {
    parts(written).map(|(_, link)| link)
}

pub fn in_revision<'a>(written: &'a str, rev: usize, revs: &Axis) -> Cow<'a, str> {
    let has_begun = |name: &str| revs.position(name).is_some_and(|first| first <= rev);
    let begun = parts(written).filter(|(first, _)| first.is_none_or(has_begun));
    let link = begun.last().map_or(written, |(_, link)| link);
    match revs.name(rev).filter(|_| link.contains(PLACEHOLDER)) {
        Some(name) => link.replace(PLACEHOLDER, name).into(),
        None => link.into(),
    }
}

/// `written` with each of its links changed.
pub fn map(written: &str, change: impl Fn(&str) -> String) -> String {
    joined(parts(written).map(|(rev, link)| (rev, change(link))))
}

/// The text that gives each of `links`, which are sorted by their revisions.
pub fn spell(links: &[(usize, &str)], revs: &Axis) -> String {
    let pattern = |&(rev, link): &(usize, &str)| match revs.name(rev) {
        Some(name) => {
            let (page, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
            page.replace(name, PLACEHOLDER) + anchor
        }
        None => link.to_owned(),
    };
    let runs = links.chunk_by(|a, b| a.1 == b.1 || pattern(a) == pattern(b));
    // A run may be alike in one way at first, and in the other later.
    let runs = runs.flat_map(|run| match run.iter().all(|it| it.1 == run[0].1) {
        true => vec![(run[0].0, run[0].1.to_owned())],
        false => Vec::from_iter(
            run.chunk_by(|a, b| pattern(a) == pattern(b))
                .map(|it| (it[0].0, pattern(&it[0]))),
        ),
    });
    let named = runs.enumerate();
    joined(named.map(|(position, (rev, link))| (revs.name(rev).filter(|_| position > 0), link)))
}

fn joined<'a>(parts: impl Iterator<Item = (Option<&'a str>, String)>) -> String {
    let part = |(rev, link)| match rev {
        Some(rev) => format!("{NEXT}{rev}: {link}"),
        None => link,
    };
    parts.map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::{in_revision, spell};
    use crate::model::Axes;

    #[test]
    fn each_revision_gets_its_own_link_back() {
        let names = ["v1", "v2", "v3"].map(String::from).into();
        let revs = Axes::new(names, Vec::new(), Default::default())
            .unwrap()
            .revs;
        for (links, written) in [
            (["v1/a#v1", "v2/a#v1", "v3/a#v1"], "{rev}/a#v1"),
            (["v1/a", "v2/a", "v3/b"], "{rev}/a; from v3: v3/b"),
            (["v1.md", "v1.md", "v1.md"], "v1.md"),
            (["v1/a", "v2/b", "v3/b"], "v1/a; from v2: {rev}/b"),
        ] {
            assert_eq!(
                spell(&Vec::from_iter(links.into_iter().enumerate()), &revs),
                written
            );
            assert_eq!([0, 1, 2].map(|rev| in_revision(written, rev, &revs)), links);
        }
    }
}
