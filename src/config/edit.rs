//! Changes to the config, which keep its comments and layout.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Source;

/// The text of `config` with one more entry in the list `key`, however that list is written.
pub fn with_entry(config: &Source, key: &str, entry: Table) -> Result<String> {
    let mut document = parse(config)?;
    if !document.contains_key(key) {
        return Ok(with_first_entry(document, key, entry));
    }
    let list = &mut document[key];
    match std::mem::take(list) {
        // [[key]]
        Item::ArrayOfTables(mut tables) => {
            tables.push(entry);
            *list = tables.into();
        }
        // [key], or key.name = value
        Item::Table(mut only) => {
            only.set_dotted(false);
            *list = ArrayOfTables::from_iter([only, entry]).into();
        }
        // key = [{ .. }]
        Item::Value(Value::Array(mut values)) => {
            values.push(entry.into_inline_table());
            *list = values.into();
        }
        // key = { .. }
        Item::Value(mut only) => {
            let comments = std::mem::take(only.decor_mut());
            let mut values = Array::from_iter([only, entry.into_inline_table().into()]);
            *values.decor_mut() = comments;
            *list = values.into();
        }
        Item::None => {}
    }
    Ok(document.to_string())
}

fn parse(config: &Source) -> Result<DocumentMut> {
    match config.text.parse::<DocumentMut>() {
        Ok(document) => Ok(document),
        Err(error) => {
            let message = format!("invalid TOML: {}", error.message());
            Diagnostic::error(Code::Syntax, message, "fix the TOML here")
                .at(&config.span(error.span().unwrap_or_default()))
                .fail()
        }
    }
}

/// Puts the entry at the very end, below any comments that close the file.
fn with_first_entry(mut document: DocumentMut, key: &str, mut entry: Table) -> String {
    let closing_comments = document
        .trailing()
        .as_str()
        .unwrap_or_default()
        .trim_end()
        .to_owned();
    let gap = if closing_comments.is_empty() {
        "\n"
    } else {
        "\n\n"
    };
    entry.decor_mut().set_prefix(closing_comments + gap);
    document.set_trailing("");
    document.insert(key, ArrayOfTables::from_iter([entry]).into());
    document.to_string()
}

#[cfg(test)]
mod tests {
    use super::{Source, Table, with_entry};

    fn added_to(text: &str) -> String {
        with_entry(
            &Source::new("reqmatrix.toml", text),
            "set",
            Table::from_iter([("path", "new")]),
        )
        .unwrap()
    }

    // req:covers config-edited-as-toml
    #[test]
    fn an_entry_joins_the_list_in_every_form_and_comments_stay() {
        for (text, paths) in [
            ("# ours", vec!["new"]),
            ("set = [] # ours\n[facts]\na = 'b'\n", vec!["new"]),
            ("set = { path = 'old' } # ours\n", vec!["old", "new"]),
            (
                "# ours\nset.path = 'old'\ntitle = 'T'\n",
                vec!["old", "new"],
            ),
            ("[set] # ours\npath = 'old'\n[facts]\n", vec!["old", "new"]),
            (
                "[[set]]\npath = 'old' # ours\n[facts]\n",
                vec!["old", "new"],
            ),
        ] {
            let edited = added_to(text);
            let config: crate::config::Config = toml::from_str(&edited).unwrap();
            assert_eq!(
                config.set.iter().map(|set| &*set.path).collect::<Vec<_>>(),
                paths,
                "{edited}"
            );
            assert!(edited.contains("# ours"), "{edited}");
        }
        assert_eq!(
            added_to("title = 'T'\n# end\n"),
            "title = 'T'\n# end\n\n[[set]]\npath = \"new\"\n"
        );
    }
}
