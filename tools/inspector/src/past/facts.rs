//! Lists of what scripts keep, in which a click on a key plots it.

use std::sync::Arc;

use bevy_egui::egui::{CollapsingHeader, RichText, Ui};
use starloom_client::toolkit::theme::DIM;
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_sim::{FieldView, SharedState, Sim};

use super::Watches;
use crate::frame::fields::{FieldList, Source};
use crate::selection::{self, Agent};

/// Shared state is dear to list, so while the match stands still it is read again only so often, in seconds.
const REFRESH: f64 = 0.5;

/// Each pack's `memory` of an entity, and the `state` of its running actions.
pub fn own(ui: &mut Ui, list: &mut FieldList, watches: &mut Watches, sim: &Sim, entity: EntityId) -> Vec<FieldView> {
    let blackboard = sim.blackboard(entity);
    if blackboard.memory.is_empty() {
        list.table(ui, "Memory", &[]);
    }
    for (pack, memory) in &blackboard.memory {
        let source = Source { pack: *pack, table: format!("entity({entity}).memory"), about: Some(entity), watches };
        list.plottable(ui, &format!("Memory · {pack}"), memory, source);
    }
    let agent = Agent::read(sim, entity);
    for (pack, path, state) in &blackboard.states {
        let node =
            agent.as_ref().and_then(|agent| Some(agent.called(agent.tree.nodes.iter().find(|it| it.path == *path)?)));
        let node = node.unwrap_or(path);
        let source = Source { pack: *pack, table: format!("state({entity}, {node:?})"), about: Some(entity), watches };
        list.plottable(ui, &format!("State · {}", printable(selection::node_name(node))), state, source);
    }
    blackboard.params
}

/// What each option of an agent's utility selectors last scored.
pub fn scores(ui: &mut Ui, list: &mut FieldList, watches: &mut Watches, sim: &Sim, agent: &Agent) {
    let scored = agent.tree.nodes.iter().zip(&agent.states).filter_map(|(node, state)| {
        let key = selection::branch_name(&node.path).filter(|_| node.name.is_none());
        let key = node.name.as_deref().or(key).unwrap_or(node.kind).to_owned();
        let suffix = Some(format!("({}, {:?})", agent.id, agent.called(node)));
        Some(FieldView { key, suffix, value: format!("{:.2}", state.score?), ..FieldView::default() })
    });
    let scored: Vec<_> = scored.collect();
    if !scored.is_empty() {
        let source = Source { pack: selection::mode_pack(sim), table: "score".into(), about: Some(agent.id), watches };
        list.plottable(ui, "Scores", &scored, source);
    }
}

/// A pack's `game.memory` and top-level locals.
pub fn shared(ui: &mut Ui, list: &mut FieldList, watches: &mut Watches, sim: &Sim, pack: Id) {
    let now = (sim.tick(), (ui.input(|input| input.time) / REFRESH) as u64);
    let state = ui.data_mut(|data| {
        let (read, state) = data.get_temp_mut_or_default::<(Option<(u64, u64)>, Arc<SharedState>)>(ui.id().with(pack));
        if read.replace(now) != Some(now) {
            *state = sim.shared_state(pack).into();
        }
        state.clone()
    });
    if !state.memory.is_empty() {
        let source = Source { pack, table: "game.memory".into(), about: None, watches };
        list.plottable(ui, &format!("game.memory · {pack}"), &state.memory, source);
    }
    let (own, others): (Vec<_>, Vec<_>) = state.locals.iter().partition(|(file, _)| selection::pack_in(file) == pack);
    let mut show = |ui: &mut Ui, files: &[&(Id, Vec<FieldView>)]| {
        for (file, locals) in files {
            let path = file.strip_prefix(&format!("{pack}:")).unwrap_or(file);
            let name = printable(path.rsplit('/').next().unwrap_or(path));
            let source = Source { pack, table: format!("locals({path:?})"), about: None, watches };
            ui.push_id((pack, file), |ui| list.plottable(ui, &format!("Locals · {name}"), locals, source));
        }
    };
    show(ui, &own);
    if !others.is_empty() {
        ui.add_space(4.0);
        let title = RichText::new(format!("Libraries' locals · {pack}")).size(12.5).color(DIM);
        CollapsingHeader::new(title).show_unindented(ui, |ui| show(ui, &others));
    }
}
