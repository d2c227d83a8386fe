//! A definition's fields as a flat list of rows, of which only those in view are drawn.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use starloom_content::Type;

/// Keys, and places in lists, from the definition down.
pub type Path = Vec<String>;

pub struct Row<'a> {
    pub path: Path,
    /// How many keys of `path` name a field. The rest lead into a list, which is only ever written whole.
    pub field_length: usize,
    pub holds: &'a Type,
    pub description: &'a str,
    /// Whether it may be absent: an optional field, an entry of a map, or an item of a list.
    pub is_removable: bool,
    /// For what has rows under it, whether they are shown.
    pub is_open: Option<bool>,
}

/// What is at `path`, or null.
pub fn at<'a>(value: &'a Json, path: &[String]) -> &'a Json {
    path.iter().fold(value, |value, key| match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    })
}

/// Puts `new` at `path`, or with `None` takes away what is there. The place after a list's last item adds one.
pub fn put(value: &mut Json, path: &[String], new: Option<Json>) {
    let Some((key, rest)) = path.split_first() else { return *value = new.unwrap_or_default() };
    let index = key.parse().unwrap_or(usize::MAX);
    match (value, new, rest) {
        (Json::Array(items), None, []) if index < items.len() => _ = items.remove(index),
        (Json::Array(items), new, _) if index < items.len() => put(&mut items[index], rest, new),
        (Json::Array(items), new, _) => items.extend(new),
        (Json::Object(entries), None, []) => _ = entries.shift_remove(key),
        (Json::Object(entries), new, _) => put(entries.entry(key).or_insert(Json::Null), rest, new),
        _ => {}
    }
}

/// Whether a list is a few numbers, which share one row.
pub fn is_vector(holds: &Type, value: &Json) -> bool {
    let is_short = |items: &&Vec<Json>| (2..=4).contains(&items.len());
    matches!(holds, Type::List(_, Some(_)) | Type::Free)
        && value.as_array().filter(is_short).is_some_and(|items| items.iter().all(Json::is_number))
}

/// `toggled` are the rows that have been folded or unfolded by hand.
pub fn rows<'a>(root: &'a Type, value: &Json, toggled: &BTreeSet<Path>) -> Vec<Row<'a>> {
    let top =
        Row { path: Path::new(), field_length: 0, holds: root, description: "", is_removable: false, is_open: None };
    let mut rows = Vec::new();
    add_children(&top, value, toggled, &mut rows);
    rows
}

fn add_children<'a>(parent: &Row<'a>, value: &Json, toggled: &BTreeSet<Path>, rows: &mut Vec<Row<'a>>) {
    let is_field = parent.field_length == parent.path.len() && !value.is_array();
    let mut add = |key: String, holds: &'a Type, description: &'a str, is_removable: bool| {
        let value = at(value, std::slice::from_ref(&key));
        let path = [parent.path.as_slice(), &[key]].concat();
        let has_rows = value.is_object() || (value.is_array() && !is_vector(holds, value));
        let starts_open = path.len() == 1 && (!matches!(holds, Type::Map(item) if matches!(**item, Type::Record(_))));
        let is_open = has_rows.then(|| starts_open != toggled.contains(&path));
        let row = || Row {
            path: path.clone(),
            field_length: parent.field_length + usize::from(is_field),
            holds,
            description,
            is_removable,
            is_open,
        };
        rows.push(row());
        if is_open == Some(true) {
            add_children(&row(), value, toggled, rows);
        }
    };
    let item = match parent.holds {
        Type::Map(item) | Type::List(item, _) => item,
        other => other,
    };
    match (parent.holds, value) {
        (Type::Record(record), _) => {
            for (name, field) in record.fields() {
                add(name.into(), &field.holds, &field.description, !field.is_required && field.default().is_none());
            }
        }
        (_, Json::Object(entries)) => entries.keys().for_each(|key| add(key.clone(), item, parent.description, true)),
        (holds, Json::Array(items)) => {
            let can_shrink = !matches!(holds, Type::List(_, Some(_)));
            (0..items.len()).for_each(|index| add(index.to_string(), item, parent.description, can_shrink));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use starloom_loader::load_fixture;

    use super::*;

    fn path(dotted: &str) -> Path {
        dotted.split('.').map(String::from).collect()
    }

    #[test]
    fn a_declared_kind_has_a_row_for_each_field_entry_and_item() {
        let text =
            "[kind.k.fields]\nmap = { type = 'map', of = { type = 'list', of = { type = 'string' } }, default = {} }
            gun = { type = 'reference', kind = 'weapon', optional = true }\n[k.x]\nmap.a = ['one']";
        let catalog = load_fixture(&[("t/content/a.toml", text)]).catalog;
        let kind = catalog.kind("k").unwrap();
        let rows = rows(&kind.schema().root, &kind.show("t:x".into()).unwrap(), &[path("map.a")].into());
        let found =
            |dotted| rows.iter().find(|row| row.path == path(dotted)).map(|row| (row.field_length, row.is_removable));
        assert_eq!(
            ["map", "map.a", "map.a.0", "gun"].map(found),
            [(1, false), (2, true), (2, true), (1, true)].map(Some)
        );
    }

    #[test]
    fn a_path_leads_through_lists_and_tables() {
        let mut value = json!({ "a": [1, { "0": 2 }] });
        put(&mut value, &path("a.1.0"), Some(3.into()));
        put(&mut value, &path("a.2"), Some(4.into()));
        put(&mut value, &path("a.0"), None);
        assert_eq!((at(&value, &path("a.0.0")), &value), (&json!(3), &json!({ "a": [{ "0": 3 }, 4] })));
    }
}
