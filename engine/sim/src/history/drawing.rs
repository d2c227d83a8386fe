//! What the nodes of an agent's tree draw for the inspector.

use starloom_kinds::EntityId;
use starloom_protocol::Shape;
use starloom_script::{Call, Data};

use crate::Sim;
use crate::world::hud::drawings;

/// The most shapes for one agent.
const MAX_SHAPES: usize = 1000;

/// What the `draw` functions of one agent have returned.
#[derive(Clone, Debug, Default)]
pub struct AgentDrawing {
    /// The shapes of all its nodes.
    pub shapes: Vec<Shape>,
    /// Each node whose `draw` has failed, by its place in the [`tree`](Sim::tree), and why. It holds packs' text.
    pub errors: Vec<(usize, String)>,
}

impl Sim {
    /// What an agent's nodes draw at the moment shown. It changes nothing.
    pub fn agent_drawing(&self, entity: EntityId) -> AgentDrawing {
        let read = |call: &Call, data: Data| drawings::shapes(&mut self.host.borrow_mut(), call, data);
        let mut drawing = AgentDrawing::default();
        for (node, drawn) in self.scripts.draw(entity, read) {
            match drawn {
                Ok(shapes) if drawing.shapes.len() + shapes.len() <= MAX_SHAPES => drawing.shapes.extend(shapes),
                Ok(_) => drawing.errors.push((node, format!("an agent's nodes may draw {MAX_SHAPES} shapes in all"))),
                Err(why) => drawing.errors.push((node, why)),
            }
        }
        drawing
    }
}
