//! Values, changes and writers in words, and the links to a writer.

use bevy_egui::egui::{Color32, CursorIcon, Label, RichText, Sense, Ui};
use starloom_client::toolkit::theme::{BAD, DIM, GOLD, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_script::{Data, WrittenBy};
use starloom_sim::Sample;

use super::Link;
use crate::frame::Tab;
use crate::selection::{self, KnownEntities};
use crate::tree::source;

/// The most fields that are named of those that one change has touched.
const MAX_DIFFERENCES: usize = 4;

/// Gives entities their names.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub known: &'a KnownEntities,
    pub match_view: &'a MatchView,
}

impl Names<'_> {
    pub fn entity(self, id: EntityId) -> String {
        self.known.name(self.match_view, id)
    }

    pub fn value(self, value: &Data) -> String {
        printable(parts::brief(&value.to_lua_with(&|id| self.entity(id)))).into()
    }

    /// A sample's value or error, and the color for that.
    pub fn sample(self, sample: &Sample) -> (String, Color32) {
        match &sample.value {
            Ok(Data::Nil) => ("nil".into(), DIM),
            Ok(value) => (self.value(value), TEXT),
            Err(error) => (printable(parts::brief(&error.message)).into(), BAD),
        }
    }

    /// Likewise, but of a table only the fields that differ from `before`.
    pub fn change(self, before: Option<&Sample>, sample: &Sample) -> (String, Color32) {
        match (before.map(|before| &before.value), &sample.value) {
            (Some(Ok(old)), Ok(new)) if old.as_table().or(new.as_table()).is_some() => {
                let found = differences("", old, new, &|value| self.value(value));
                let more = if found.len() > MAX_DIFFERENCES { ", …" } else { "" };
                (printable(&(found[..found.len().min(MAX_DIFFERENCES)].join(", ") + more)).into(), TEXT)
            }
            _ => self.sample(sample),
        }
    }

    /// The agent and the node that made a write.
    pub fn writer(self, by: &WrittenBy) -> Option<String> {
        let (entity, node) = by.entity.zip(by.node)?;
        Some(format!("{} › {}", self.entity(entity), printable(parts::brief(selection::node_name(&node)))))
    }

    /// Links to the node and to the line that made a change. Returns where the one that was clicked leads.
    pub fn links(self, ui: &mut Ui, tick: u64, by: &WrittenBy) -> Option<Link> {
        let mut link = |text: String, help: &str| {
            let label = Label::new(RichText::new(text).size(13.0).color(GOLD).underline()).sense(Sense::CLICK);
            ui.add(label.truncate().selectable(false))
                .on_hover_cursor(CursorIcon::PointingHand)
                .on_hover_text(help)
                .clicked()
        };
        let to_node =
            self.writer(by).is_some_and(|writer| link(writer, "Go to that moment, and to that node of its tree"));
        let to_line = link(place(by), "Go to that moment, and show that line");
        match (to_node, to_line) {
            (true, _) => Some(Link { tick: Some(tick), entity: by.entity, node: by.node, tab: Some(Tab::Tree) }),
            (_, true) => Some(Link { tick: Some(tick), tab: Some(Tab::Past), ..Link::default() }),
            _ => None,
        }
    }
}

/// The line that made a write, after the one that called it if that is a library's.
pub fn place(by: &WrittenBy) -> String {
    let lines = by.called_from.iter().chain([&by.at]);
    lines.map(|it| source::short_place(it.file, it.line)).collect::<Vec<_>>().join(" › ")
}

/// Each field that differs, as `path = value`. What a list has gained or lost is `+ item` or `− item`, since the rest move.
fn differences(path: &str, old: &Data, new: &Data, show: &impl Fn(&Data) -> String) -> Vec<String> {
    let [before, after] = [old, new].map(|list| list.items().collect::<Vec<_>>());
    let is_list =
        |data: &Data, items: &[&Data]| data.is_nil() || data.as_table().is_some_and(|it| it.len() == items.len());
    if before.len() != after.len() && is_list(old, &before) && is_list(new, &after) {
        let only = |sign: &str, these: &[&Data], others: &[&Data]| {
            let items = these.iter().filter(|item| !others.contains(item));
            items
                .map(|item| format!("{} {sign} {}", path.trim_start_matches('.'), show(item)).trim_start().to_owned())
                .collect::<Vec<_>>()
        };
        let found = [only("+", &after, &before), only("−", &before, &after)].concat();
        if !found.is_empty() {
            return found;
        }
    }
    let (Data::Table(old), Data::Table(new)) = (old, new) else {
        return if old == new {
            Vec::new()
        } else {
            vec![format!("{} = {}", path.trim_start_matches('.'), show(new)).trim_start_matches(" = ").to_owned()]
        };
    };
    let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(key)));
    let field = |key: &Data| {
        let path = key.as_str().map_or_else(|| format!("{path}[{}]", show(key)), |name| format!("{path}.{name}"));
        differences(&path, old.get(key).unwrap_or(&Data::Nil), new.get(key).unwrap_or(&Data::Nil), show)
    };
    keys.flat_map(field).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_a_table_names_only_what_differs() {
        let holders = |ids: &[u64]| ids.iter().map(|&id| (EntityId(id), true)).collect::<Data>();
        let [old, new] = [&[3, 4], &[4, 5]].map(|ids| Data::table().with("most", 2).with("held", holders(ids)));
        assert_eq!(differences("", &old, &new, &Data::to_lua), ["held[entity 5] = true", "held[entity 3] = nil"]);
        let (longer, shorter) = (Data::list([1, 2, 3]), Data::list([2, 3]));
        assert_eq!(differences("", &longer, &shorter, &Data::to_lua), ["− 1"]);
        assert_eq!(differences(".melee", &Data::Nil, &shorter, &Data::to_lua), ["melee + 2", "melee + 3"]);
    }
}
