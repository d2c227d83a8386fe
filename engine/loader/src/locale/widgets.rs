//! Finds the message keys that scripts write out in widgets, without running them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_pack::{File, Hash, Span};
use starloom_script::{Lexer, Token};

use crate::Catalog;

/// A `key = "..."` in a table.
pub(super) struct WidgetKey {
    pub key: String,
    pub span: Span,
    /// Whether the table is written inside a call of `game:hud`. Any other may be plain data.
    pub is_in_hud: bool,
    /// Whether the table has a `text`, which is shown where there is no message.
    pub has_text: bool,
    pub has_args: bool,
}

/// By the hash of each script.
#[derive(Default)]
pub(crate) struct WidgetKeys(FxHashMap<Hash, Arc<[WidgetKey]>>);

impl WidgetKeys {
    pub fn find(catalog: &Catalog, earlier: &[&Self]) -> Self {
        let files = catalog.packs().iter().flat_map(|loaded| loaded.pack.files_in("scripts"));
        let keys = |file: &Arc<File>| {
            let known = earlier.iter().find_map(|keys| keys.0.get(&file.hash())).cloned();
            (file.hash(), known.unwrap_or_else(|| scan(&file.text().unwrap_or_default()).into()))
        };
        Self(files.filter(|file| catalog.files.script(file).is_some()).map(keys).collect())
    }

    pub(super) fn of(&self, file: &File) -> &[WidgetKey] {
        self.0.get(&file.hash()).map_or(&[], |keys| keys)
    }
}

/// A bracket that is open.
#[derive(Default)]
struct Bracket<'a> {
    is_in_hud: bool,
    is_args: bool,
    fields: Vec<&'a str>,
    key: Option<Token<'a>>,
}

fn scan(source: &str) -> Vec<WidgetKey> {
    let tokens: Vec<_> = if source.contains("key") { Lexer::new(source).collect() } else { Vec::new() };
    let (mut open, mut keys) = (Vec::<Bracket>::new(), Vec::new());
    for place in 0..tokens.len() {
        let at = |offset| place.checked_add_signed(offset).and_then(|place| tokens.get(place)).map_or("", |it| it.text);
        match (at(-2), at(-1), at(0), open.last_mut()) {
            (":", "hud", "(", _) => open.push(Bracket { is_in_hud: true, ..Bracket::default() }),
            (.., "(" | "[", _) => open.push(Bracket::default()),
            (field, before, "{", outer) => {
                let is_args = (field, before) == ("args", "=");
                // A name before it makes it another function's argument.
                let is_direct = matches!(before, "=" | "," | ";" | "{" | "then" | "else" | "and" | "or");
                let is_in_hud = is_direct && !is_args && outer.is_some_and(|outer| outer.is_in_hud);
                open.push(Bracket { is_in_hud, is_args, ..Bracket::default() });
            }
            (.., ")" | "]" | "}", _) => keys.extend(open.pop().and_then(Bracket::into_key)),
            (_, "{" | "," | ";", field, Some(table)) if at(1) == "=" => {
                table.fields.push(field);
                if field == "key" && at(2).starts_with(['"', '\'']) && matches!(at(3), "," | ";" | "}") {
                    table.key = Some(tokens[place + 2]);
                }
            }
            _ => {}
        }
    }
    keys
}

impl Bracket<'_> {
    fn into_key(self) -> Option<WidgetKey> {
        let token = self.key.filter(|_| !self.is_args)?;
        Some(WidgetKey {
            key: token.text.trim_matches(['"', '\'']).into(),
            span: token.start..token.end(),
            is_in_hud: self.is_in_hud,
            has_text: self.fields.contains(&"text"),
            has_args: self.fields.contains(&"args"),
        })
    }
}
