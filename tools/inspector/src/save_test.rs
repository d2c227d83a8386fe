//! *Save as test*: writes the marked moment, and a test that the selected node then does what it does now.

use std::path::Path;

use bevy_egui::egui::{Align2, Ui, vec2};
use starloom_client::toolkit::theme::{BAD, GOOD};
use starloom_pack::{Error, printable, write_atomically};
use starloom_sim::{Change, Sim};

use crate::frame::style;
use crate::selection::{self, Agent};

const HELP: &str = "Write the marked moment into the pack's tests/, with a test that the selected node then comes to \
                        the result that it has now";

/// The button, and what came of its last click, which stays on the screen until the next click anywhere.
#[derive(Default)]
pub struct SaveButton(Option<Result<String, Error>>);

impl SaveButton {
    pub fn show(&mut self, ui: &mut Ui, save: impl FnOnce() -> Result<String, Error>) {
        let button = ui.button("Save as test");
        if ui.input(|input| input.pointer.any_click()) || button.clicked() {
            self.0 = button.clicked().then(save);
        }
        let (text, color) = match &self.0 {
            Some(Ok(done)) => (done, GOOD),
            Some(Err(error)) => (&error.message, BAD),
            None => return drop(button.on_hover_text(HELP)),
        };
        style::callout(ui, Align2::RIGHT_BOTTOM, button.rect.right_top() - vec2(0.0, 4.0), &printable(text), color);
    }
}

/// Returns what to tell the designer.
pub fn save(sim: &Sim, selected: Option<(&Agent, usize)>, who: &str) -> Result<String, Error> {
    let (agent, node) = selected.ok_or_else(|| Error::new("Select the node to test, in an agent's tree."))?;
    let mark = sim.mark().filter(|&mark| mark < sim.tick());
    let mark = mark
        .ok_or_else(|| Error::new("Mark the moment at which the test starts, and go on to the one that it checks."))?;
    let (catalog, nodes) = (sim.catalog(), &agent.tree.nodes);
    let packs = [selection::pack_in(&agent.tree.behavior), selection::mode_pack(sim), nodes[node].pack];
    let found = packs.iter().find_map(|id| Some((id, catalog.pack(id)?.pack.origin().folder()?.join("tests"))));
    let (pack, folder) =
        found.ok_or_else(|| Error::new("A test needs a pack that is a folder, and this agent's are zipped."))?;
    let called = agent.called(&nodes[node]);
    let expected = result_since(sim, agent, node, mark);

    let excerpt = sim.excerpt()?;
    let is_met = excerpt
        .clone()
        .play_through(sim.newest_catalog())?
        .node_result(agent.id, called)
        .is_ok_and(|it| it == expected);
    let stem = free_stem(&folder, selection::node_name(called));
    let moment = format!("{stem}.{}", if excerpt.as_save().is_some() { "save" } else { "replay" });
    std::fs::create_dir_all(&folder).map_err(Error::io("make", &folder))?;
    excerpt.as_save().map_or_else(|| excerpt.write(&folder.join(&moment)), |save| save.write(&folder.join(&moment)))?;
    let (file, ticks) = (folder.join(format!("{stem}.luau")), sim.tick() - mark);
    let text = test_text(&moment, ticks, who, agent.id.0, called, expected);
    write_atomically(&file, text.as_bytes()).map_err(Error::io("write", &file))?;
    let verdict = if is_met { "passes" } else { "FAILS under today's packs" };
    Ok(format!("Wrote tests/{stem}.luau, which {verdict}. `starloom test {pack}` runs it."))
}

/// The node's result as a match that began at the mark would have it.
fn result_since(sim: &Sim, agent: &Agent, node: usize, mark: u64) -> Option<&'static str> {
    let (state, path) = (agent.states.get(node)?, agent.tree.nodes[node].path.as_str());
    let has_changed =
        || sim.decisions(agent.id).iter().any(|it| it.node == path && (mark + 1..=sim.tick()).contains(&it.tick));
    let is_known = state.state == Some(Change::Started) || state.last_ran > Some(mark) || has_changed();
    sim.node_result(agent.id, path).ok().flatten().filter(|_| is_known)
}

/// A name for the test's files that nothing in the folder has.
fn free_stem(folder: &Path, node: &str) -> String {
    let plain: String = node.chars().take(40).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    let is_free = |stem: &String| {
        ["luau", "lua", "save", "replay"].iter().all(|end| !folder.join(format!("{stem}.{end}")).exists())
    };
    let numbered = (2..).map(|number| format!("{plain}_test_{number}"));
    [format!("{plain}_test")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

fn test_text(moment: &str, ticks: u64, who: &str, entity: u64, node: &str, expected: Option<&str>) -> String {
    let claim = match expected {
        Some("running") => "is running",
        Some("success") => "has succeeded",
        Some("failure") => "has failed",
        Some(_) => "has been halted",
        None => "has not run",
    };
    let name = format!("{who}: {} {claim} after {}", selection::node_name(node), crate::time::seconds(ticks));
    let expected = expected.map_or("nil".into(), |word| format!("{word:?}"));
    format!(
        "--!strict\n\ntest({name:?}, function(t)\n\
         \tt:load(\"tests/{moment}\")\n\
         \tt:run {{ ticks = {ticks} }}\n\
         \tlocal result = t:result({entity}, {node:?})\n\
         \tassert(result == {expected}, `its result is {{result}}`)\n\
         end)\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_compiles_whatever_its_node_is_called() {
        let text = test_text("a.save", 90, "Guard #3", 3, "say \"hi\"\n\u{7}", Some("running"));
        starloom_script::compile(&text).unwrap();
        assert!(text.contains("t:run { ticks = 90 }") && text.contains("result == \"running\""), "{text}");
        assert_eq!(free_stem(Path::new("absent"), "../a b"), "___a_b_test");
    }
}
