//! Completes ids, revisions and roles.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, Documentation,
    TextEdit,
};
use regex::{Regex, RegexBuilder};

use super::slot::{self, Kind};
use super::view::View;
use crate::claims::annotation;
use crate::diagnostic::shorten;
use crate::model::Requirement;

const MOST_IDS: usize = 100;
const MOST_DETAIL_CHARS: usize = 80;
/// In the catalogue, a shorter word would bring up the list in the middle of most sentences.
const SHORTEST_CITATION: usize = 3;

pub fn complete(view: &View, offset: usize) -> Option<CompletionList> {
    let slot = slot::at(view, offset)?;
    let typed = &view.text.content[slot.range.start..offset];
    let axes = &view.workspace.matrix.axes;
    let names = |names: Vec<&str>, kind| {
        let fitting = names.into_iter().filter(|name| name.starts_with(typed));
        Vec::from_iter(fitting.map(|name| CompletionItem {
            label: name.to_owned(),
            kind: Some(kind),
            ..CompletionItem::default()
        }))
    };
    let keys = || {
        let named = [("rev=", &axes.revs), ("role=", &axes.roles)]
            .into_iter()
            .filter(|(_, axis)| axis.is_named());
        names(
            named.map(|(key, _)| key).collect(),
            CompletionItemKind::Property,
        )
    };
    let mut items = match slot.kind {
        Kind::Key => keys(),
        Kind::Rev => {
            let newest_first = axes.revs.names().iter().rev().map(String::as_str);
            names(
                newest_first.chain(["all"]).collect(),
                CompletionItemKind::EnumMember,
            )
        }
        Kind::Role => names(
            axes.roles.vocabulary().collect(),
            CompletionItemKind::EnumMember,
        ),
        Kind::Citation if typed.len() < SHORTEST_CITATION => return None,
        Kind::Citation => {
            let mut rows = search(&view.workspace.matrix.requirements, typed, MOST_IDS);
            rows.retain(|row| {
                row.id != typed && (row.id.starts_with(typed) || row.bare_id().starts_with(typed))
            });
            ids(view, &rows, false)
        }
        Kind::Id {
            is_bare,
            may_be_key,
        } => {
            let rows = search(&view.workspace.matrix.requirements, typed, MOST_IDS);
            [
                if may_be_key { keys() } else { Vec::new() },
                ids(view, &rows, is_bare),
            ]
            .concat()
        }
    };
    let range = view.text.range(slot.range);
    for (rank, item) in items.iter_mut().enumerate() {
        let new_text = item
            .insert_text
            .take()
            .unwrap_or_else(|| item.label.clone());
        item.text_edit = Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range,
            new_text,
        }));
        item.sort_text = Some(format!("{rank:04}"));
        // An editor drops an item that lacks what was typed, which may be a word of the text.
        item.filter_text =
            (!item.label.starts_with(typed)).then(|| format!("{typed} {}", item.label));
    }
    Some(CompletionList {
        is_incomplete: true,
        items,
        ..CompletionList::default()
    })
}

fn ids(view: &View, rows: &[&Requirement], is_bare: bool) -> Vec<CompletionItem> {
    let prefix = view.defaults().id_prefix.unwrap_or_default();
    let item = |row: &&Requirement| {
        let id = row.id.strip_prefix(&*prefix).unwrap_or(&row.id);
        CompletionItem {
            label: id.to_owned(),
            kind: Some(CompletionItemKind::Reference),
            detail: Some(shorten(&row.text, MOST_DETAIL_CHARS)),
            documentation: Some(Documentation::String(format!(
                "{}\n\n{}",
                row.shown_level(),
                row.text
            ))),
            insert_text: is_bare.then(|| annotation::spell_id(id)),
            ..CompletionItem::default()
        }
    };
    rows.iter().map(item).collect()
}

/// The newest row of each id that starts with `query`, then of each that has it, and then of each
/// that has all its words in its id or text. Letter case does not matter.
pub fn search<'a>(rows: &'a [Requirement], query: &str, most: usize) -> Vec<&'a Requirement> {
    let pattern = |text: &str| {
        RegexBuilder::new(&regex::escape(text))
            .case_insensitive(true)
            .build()
            .ok()
    };
    let Some(whole) = pattern(query) else {
        return Vec::new();
    };
    let words = query
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let words: Vec<Regex> = words.filter_map(pattern).collect();
    let rank = |row: &Requirement| match whole.find(&row.id) {
        Some(found) if found.start() == 0 || found.start() == row.prefix_len => Some(0),
        Some(_) => Some(1),
        None => {
            let has = |word: &Regex| {
                row.text_and_title()
                    .chain([&*row.id])
                    .any(|text| word.is_match(text))
            };
            words.iter().all(has).then_some(2)
        }
    };
    let newest = rows.chunk_by(|a, b| a.id == b.id).filter_map(<[_]>::last);
    let mut ranked = Vec::from_iter(newest.filter_map(|row| Some((rank(row)?, row))));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().take(most).map(|(_, row)| row).collect()
}
