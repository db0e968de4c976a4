//! The text of the lock file: a line of JSON for each requirement. The lines have blank ones between
//! them, because git takes changes to neighbouring lines for a conflict.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Acceptance, Entry, Fingerprint, Lock, Wording};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::files::generated::{self, TEXT_MARK};
use crate::files::{Source, paths};
use crate::model::{Axis, AxisSet, natural_order};

const EXPLANATION: &str =
    "# Commit this file. It has the wording that each requirement had when its evidence was given.";
const HOW_TO_RESTORE: &str =
    "restore the file from git; deleting it would accept every changed requirement unread";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenEntry<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    #[serde(borrow)]
    wordings: SmallVec<[WrittenWording<'a>; 1]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    witness: Option<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenWording<'a> {
    fingerprint: Fingerprint,
    /// Left out in a project that has no revisions.
    #[serde(default, borrow, skip_serializing_if = "Vec::is_empty")]
    revs: Vec<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    accepted: Option<Cow<'a, Acceptance>>,
}

pub fn path_of(project: &Project) -> String {
    path_beside(&project.config_span.path)
}

/// It is named after the config, so that two projects can share a folder.
pub fn path_beside(config_file: &str) -> String {
    format!("{}.lock", paths::stem(config_file))
}

impl Lock {
    /// `None` if the project has no lock file, or has turned it off.
    pub fn read(project: &Project) -> Result<Option<Self>> {
        let path = path_of(project);
        if !project.config.has_lock() || !project.tree.exists(&path) {
            return Ok(None);
        }
        Self::parse(&project.tree.read(&path)?, &project.axes.revs).map(Some)
    }

    fn parse(source: &Source, revs: &Axis) -> Result<Self> {
        if !generated::is_marked(&source.text) {
            let message = format!("`{}` does not open as a lock file does", source.path);
            let error = Diagnostic::error(Code::DamagedLock, message, HOW_TO_RESTORE);
            return error.in_file(&source.path).fail();
        }
        let (lines, mut disorder) = entry_lines(source);
        let read = |line: &Range<usize>| read_entry(source, line.clone(), revs);
        let entries: Vec<Result<Entry>> = lines.par_iter().map(read).collect();
        let mut entries: Vec<Entry> = entries.into_iter().collect::<Result<_>>()?;
        let is_in_order = |pair: &[Entry]| natural_order(&pair[0].id, &pair[1].id).is_lt();
        if let Some(before) = entries.windows(2).position(|pair| !is_in_order(pair)) {
            disorder.get_or_insert(source.span(lines[before + 1].clone()));
            entries.sort_by(|a, b| natural_order(&a.id, &b.id));
            entries.dedup_by(|later, first| {
                let is_same = later.id == first.id;
                if is_same {
                    first.wordings.append(&mut later.wordings);
                }
                is_same
            });
        }
        Ok(Self { entries, disorder })
    }
}

/// The lines that have an entry, and the first conflict marker. Both sides of a conflict are read,
/// and not the common ancestor that git may put between them.
fn entry_lines(source: &Source) -> (Vec<Range<usize>>, Option<Span>) {
    let (mut lines, mut marker) = (Vec::new(), None);
    let (mut start, mut is_in_ancestor) = (0, false);
    for whole in source.text.split_inclusive('\n') {
        let (line, range) = (whole.trim(), start..start + whole.trim_end().len());
        start += whole.len();
        if let Some(sign @ ("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>")) = line.get(..7) {
            marker.get_or_insert_with(|| source.span(range));
            is_in_ancestor = sign == "|||||||";
        } else if !line.is_empty() && !line.starts_with('#') && !is_in_ancestor {
            lines.push(range);
        }
    }
    (lines, marker)
}

fn read_entry(source: &Source, line: Range<usize>, revs: &Axis) -> Result<Entry> {
    let damaged = |cause: &str| {
        let message = format!("this line of the lock file cannot be read: {cause}");
        Diagnostic::error(Code::DamagedLock, message, HOW_TO_RESTORE).at(&source.span(line.clone()))
    };
    let written: WrittenEntry =
        serde_json::from_str(&source.text[line.clone()]).map_err(|error| {
            let cause = error.to_string();
            damaged(cause.split(" at line ").next().unwrap_or_default())
        })?;
    if written.wordings.is_empty() {
        return damaged("it has no wording").fail();
    }
    Ok(Entry {
        id: written.id.into_owned(),
        wordings: written
            .wordings
            .into_iter()
            .map(|it| it.read(revs))
            .collect(),
        witness: written.witness,
    })
}

impl<'a> WrittenWording<'a> {
    fn read(self, axis: &Axis) -> Wording {
        let (mut revs, mut former_revs) = (AxisSet::default(), Vec::new());
        let unnamed = self.revs.is_empty().then_some("");
        for name in self.revs.iter().map(|name| &**name).chain(unnamed) {
            let is_only_one = name.is_empty() && !axis.is_named();
            match is_only_one.then_some(0).or_else(|| axis.position(name)) {
                Some(position) => revs |= AxisSet::only(position),
                None => former_revs.push(name.to_owned()),
            }
        }
        Wording {
            fingerprint: self.fingerprint,
            revs,
            former_revs,
            version: self.version.map(Cow::into_owned),
            acceptance: self.accepted.map(|it| Box::new(it.into_owned())),
        }
    }

    fn of(wording: &'a Wording, axis: &'a Axis) -> Self {
        let former = wording.former_revs.iter().map(String::as_str);
        let present = wording
            .revs
            .iter()
            .map(|rev| axis.name(rev).unwrap_or_default());
        let mut revs: Vec<Cow<str>> = former.chain(present).map(Cow::from).collect();
        if revs == [""] {
            revs.clear();
        }
        Self {
            fingerprint: wording.fingerprint,
            revs,
            version: wording.version.as_deref().map(Cow::from),
            accepted: wording.acceptance.as_deref().map(Cow::Borrowed),
        }
    }
}

/// A requirement's line in the file.
pub enum Line<'a> {
    Entry(&'a Entry),
    /// A comment that keeps the place of this id. Two branches can then each add an entry, and merge.
    Vacant(&'a str),
}

impl Line<'_> {
    pub fn id(&self) -> &str {
        match self {
            Self::Entry(entry) => &entry.id,
            Self::Vacant(id) => id,
        }
    }

    fn text(&self, revs: &Axis) -> serde_json::Result<String> {
        let Self::Entry(entry) = self else {
            return Ok(format!("# {}", serde_json::to_string(self.id())?));
        };
        serde_json::to_string(&WrittenEntry {
            id: entry.id.as_str().into(),
            wordings: (entry.wordings.iter())
                .map(|it| WrittenWording::of(it, revs))
                .collect(),
            witness: entry.witness,
        })
    }
}

pub fn text_of(lines: &[Line], revs: &Axis) -> String {
    let paragraph = |line: &Line| format!("\n{}\n", line.text(revs).unwrap_or_default());
    let body: String = lines.par_iter().map(paragraph).collect();
    format!("{TEXT_MARK}\n{EXPLANATION}\n{body}")
}
