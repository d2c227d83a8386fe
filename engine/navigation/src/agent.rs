//! Whom a path is for, and the voxels that suit them.

use starloom_kinds::Character;

/// The sizes that decide where a character can walk. Each is as in its definition.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "a character's fields say what they are")]
pub struct Agent {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
}

impl From<&Character> for Agent {
    fn from(&Character { radius, height, step, slope, .. }: &Character) -> Self {
        Self { radius, height, step, slope }
    }
}

/// An agent's sizes, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resolution {
    /// In meters.
    pub cell: f32,
    pub cell_height: f32,
    /// How many cells beside an obstacle or an edge are kept clear.
    pub erosion: u16,
    pub height: u16,
    /// The most that one level floor may be above the next.
    pub step: u16,
    /// Likewise where either slopes.
    pub climb: u16,
    /// The least upward part of a floor's normal.
    pub least_normal: f32,
}

impl Resolution {
    /// The agent is an odd number of cells wide, so a gap is found once it is one cell wider than that, and never if it is
    /// narrower than the agent. Sizes are rounded up, so that like agents share a mesh.
    pub fn of(agent: &Agent) -> Self {
        let round_up = |size: f32, grain: f32| (size / grain - 1e-3).ceil() * grain;
        let radius = round_up(agent.radius.max(0.15), 0.05);
        let height = round_up(agent.height.max(radius * 2.0), 0.1);
        let erosion = if radius < 0.25 { 1.0 } else { (radius / 0.2 - 0.5).ceil().clamp(2.0, 12.0) };
        let (cell, cell_height) = (radius / (erosion + 0.5), (height / 200.0).max(0.02));
        let cells = |meters: f32| (meters / cell_height - 1e-3).ceil() as u16;
        let slope = agent.slope.to_radians();
        let step = cells(agent.step.min(height));
        Self {
            cell,
            cell_height,
            erosion: erosion as u16,
            height: cells(height),
            step,
            climb: step.max(cells(cell * slope.tan()).saturating_add(1)),
            least_normal: slope.cos() - 1e-4,
        }
    }
}
