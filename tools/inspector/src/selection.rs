//! The selected agent, read from the simulation once a frame for every part that shows it.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use starloom_client::toolkit::{Frame, MatchView, parts};
use starloom_host::Host;
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_script::{NodeView, TreeView};
use starloom_sim::{Change, EntityKind, MARK_SECONDS, NodeState, Sim};

use crate::frame::{Inspector, Pass};

pub fn plugin(app: &mut App) {
    app.init_resource::<SelectedAgent>()
        .init_resource::<KnownEntities>()
        .add_systems(Update, remember.after(Frame::Simulate))
        .add_systems(EguiPrimaryContextPass, read.in_set(Pass::Frame));
}

/// The selected entity, if it is alive and has a tree.
#[derive(Resource, Default)]
pub struct SelectedAgent(Option<Agent>);

impl SelectedAgent {
    pub fn agent(&self) -> Option<&Agent> {
        self.0.as_ref()
    }
}

pub struct Agent {
    pub id: EntityId,
    pub tree: TreeView,
    /// One for each node.
    pub states: Vec<NodeState>,
}

impl Agent {
    pub fn read(sim: &Sim, id: EntityId) -> Option<Self> {
        Some(Self { id, tree: sim.tree(id)?, states: sim.node_states(id) })
    }

    /// What an expression or a test calls a node: its name if no other has that, which outlasts more edits than its path.
    pub fn called<'a>(&'a self, node: &'a NodeView) -> &'a str {
        let is_unique =
            |name: &&String| self.tree.nodes.iter().filter(|it| it.name.as_ref() == Some(name)).count() == 1;
        node.name.as_ref().filter(is_unique).unwrap_or(&node.path)
    }

    pub fn is_running(&self, node: usize) -> bool {
        self.states.get(node).is_some_and(|it| it.state == Some(Change::Started))
    }
}

fn read(host: NonSend<Host>, inspector: Res<Inspector>, mut selected_agent: ResMut<SelectedAgent>) {
    let agent = host.sim.as_ref().zip(inspector.selected);
    selected_agent.0 = agent.and_then(|(sim, id)| Agent::read(sim, id));
}

/// Who has been in the match within reach of a replay, so that the dead keep their names.
#[derive(Resource, Default)]
pub struct KnownEntities {
    generation: u64,
    /// Each one's definition, and the tick at which it was last seen.
    seen: HashMap<EntityId, ((EntityKind, Id), u64)>,
}

impl KnownEntities {
    /// As [`name`], for one that may not be alive at the moment shown.
    pub fn name(&self, match_view: &MatchView, id: EntityId) -> String {
        match (match_view.current.entity(id), self.seen.get(&id)) {
            (None, Some(&(definition, _))) => titled(match_view, definition, id),
            _ => name(match_view, id),
        }
    }
}

fn remember(match_view: Res<MatchView>, mut known: ResMut<KnownEntities>) {
    let (is_same, now) = (
        std::mem::replace(&mut known.generation, match_view.generation) == match_view.generation,
        match_view.current.tick,
    );
    known.seen.retain(|_, (_, tick)| is_same && now.abs_diff(*tick) <= MARK_SECONDS * crate::time::SECOND);
    let movers =
        match_view.current.entities.iter().filter(|it| matches!(it.kind, EntityKind::Character | EntityKind::Vehicle));
    known.seen.extend(movers.map(|entity| (entity.id, ((entity.kind, entity.definition), now))));
}

/// What an entity is called, such as `Trooper #12`.
pub fn name(match_view: &MatchView, id: EntityId) -> String {
    match_view.current.entity(id).map_or(format!("Entity #{id}"), |it| titled(match_view, (it.kind, it.definition), id))
}

fn titled(match_view: &MatchView, (kind, definition): (EntityKind, Id), id: EntityId) -> String {
    format!("{} #{id}", printable(parts::brief(&match_view.catalog.name(kind.name(), definition, "en"))))
}

/// The pack that a whole id is in.
pub fn pack_in(id: &str) -> Id {
    id.split(':').next().unwrap_or_default().into()
}

pub fn mode_pack(sim: &Sim) -> Id {
    pack_in(&sim.setup().mode)
}

/// The pack whose memory of an agent is most likely meant: its behavior's, unless only another has any.
pub fn pack_of(sim: &Sim, agent: EntityId) -> Option<Id> {
    let (own, memory) = (pack_in(&sim.tree(agent)?.behavior), sim.blackboard(agent).memory);
    Some(memory.first().filter(|_| memory.iter().all(|(pack, _)| *pack != own)).map_or(own, |(pack, _)| *pack))
}

/// The last part of a node's path: its name, or for `<wait 2>` its kind.
pub fn node_name(path: &str) -> &str {
    let last = path.rsplit('/').next().unwrap_or(path);
    last.strip_prefix('<').and_then(|unnamed| unnamed.split([' ', '>']).next()).unwrap_or(last)
}

/// The name of the nearest named node above the one at `path`.
pub fn branch_name(path: &str) -> Option<&str> {
    path.rsplit('/').skip(1).find(|part| !part.starts_with('<'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_the_names_that_a_designer_wrote() {
        let check = |path, expected| assert_eq!((branch_name(path), node_name(path)), expected);
        check("<selector 1>/fight/shoot", (Some("fight"), "shoot"));
        check("duty/<sequence 2>/<wait 1>", (Some("duty"), "wait"));
        check("<selector 1>/seek", (None, "seek"));
        check("", (None, ""));
    }
}
