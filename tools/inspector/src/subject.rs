//! The selected agent, read from the simulation once a frame for every part that shows it.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use starloom_client::toolkit::{Session, Stage};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_script::TreeView;
use starloom_sim::{NodeState, ThingView};

use crate::frame::{Inspector, Pass};

pub fn plugin(app: &mut App) {
    app.init_resource::<Subject>().add_systems(EguiPrimaryContextPass, read.in_set(Pass::Frame));
}

/// The selected thing, if it is alive and has a tree.
#[derive(Resource, Default, Deref)]
pub struct Subject(Option<Agent>);

pub struct Agent {
    pub id: EntityId,
    pub tree: TreeView,
    /// One for each node.
    pub states: Vec<NodeState>,
}

fn read(session: NonSend<Session>, inspector: Res<Inspector>, mut subject: ResMut<Subject>) {
    let agent = session.sim.as_ref().zip(inspector.selected);
    subject.0 = agent.and_then(|(sim, id)| Some(Agent { id, tree: sim.tree(id)?, states: sim.node_states(id) }));
}

/// What a thing is called, such as `Trooper #12`.
pub fn name(stage: &Stage, id: EntityId) -> String {
    let kind = |thing: &ThingView| stage.catalog.name(thing.kind.name(), thing.definition, "en");
    format!("{} #{id}", printable(&stage.current.thing(id).map_or("Entity".into(), kind)))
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
