//! Draws where agents went before an edit, and where they go under it.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use starloom_client::toolkit::{MatchView, up_at};
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_sim::{Comparison, Resimulation, Track};

use super::picking::tag;
use super::{DottedLines, Overlays, SolidLines, gizmo_color, lifted};
use crate::frame::{Inspector, Viewport};

pub const BEFORE: Color32 = Color32::from_rgb(255, 160, 240);
pub const AFTER: Color32 = Color32::WHITE;
/// Meters by which two paths must part to count as different.
const APART: f32 = 0.3;
/// More paths than this would be a tangle.
const MAX_GHOSTS: usize = 12;

/// The agents whose paths the edit changed, the most changed first, each with the widest gap in meters.
fn changed_agents(comparison: &Comparison) -> Vec<(EntityId, f32)> {
    let gap = |old: &Track, new: &Track| {
        // One that died in the replay is measured from where it fell.
        let fell = new.points.last().map(|point| point.1);
        old.points.iter().filter_map(|&(tick, was)| Some(new.at(tick).or(fell)?.distance(was))).fold(0.0, f32::max)
    };
    let both = comparison.old.iter().filter_map(|(id, old)| Some((*id, gap(old, comparison.new.get(id)?))));
    let mut changed_agents: Vec<_> = both.filter(|(_, gap)| *gap > APART).collect();
    changed_agents.sort_by(|one, other| other.1.total_cmp(&one.1));
    changed_agents
}

/// The finished replay, and whom it changed.
#[derive(Resource, Default)]
pub struct Ghosts {
    comparison: Option<std::sync::Arc<Comparison>>,
    pub changed_agents: Vec<(EntityId, f32)>,
}

impl Ghosts {
    /// Each path to draw, with its color and name.
    fn tracks(&self, selected: Option<EntityId>) -> impl Iterator<Item = (EntityId, &Track, Color32, &'static str)> {
        let changed_agents = self.changed_agents.iter().enumerate();
        let shown =
            changed_agents.filter(move |(place, it)| *place < MAX_GHOSTS || Some(it.0) == selected).map(|(_, it)| it.0);
        let both = self.comparison.iter().flat_map(|it| [(&it.old, BEFORE, "before"), (&it.new, AFTER, "after")]);
        both.flat_map(move |(tracks, color, name)| {
            shown.clone().filter_map(move |id| Some((id, tracks.get(&id)?, color, name)))
        })
    }
}

pub fn gather(host: NonSend<Host>, mut ghosts: ResMut<Ghosts>) {
    match host.sim.as_ref().map(|sim| sim.resimulation()) {
        Some(Resimulation::Done(done))
            if ghosts.comparison.as_ref().is_some_and(|it| std::sync::Arc::ptr_eq(it, &done)) => {}
        Some(Resimulation::Done(done)) => {
            *ghosts = Ghosts { changed_agents: changed_agents(&done), comparison: Some(done) }
        }
        _ => *ghosts = Ghosts::default(),
    }
}

/// Where a track has an agent at this moment, unless that is where it stands.
fn ghost_position(match_view: &MatchView, id: EntityId, track: &Track) -> Option<(Vec3, Vec3)> {
    let is_elsewhere =
        |at: &Vec3| match_view.current.entity(id).is_none_or(|it| it.position.distance(*at) > 2.0 * APART);
    let at = track.at(match_view.current.tick).filter(is_elsewhere)?;
    Some((at, up_at(match_view, at).unwrap_or(Vec3::Y)))
}

pub fn draw(
    (ghosts, match_view, inspector, overlays): (Res<Ghosts>, Res<MatchView>, Res<Inspector>, Res<Overlays>),
    mut solid: Gizmos<SolidLines>,
    mut dotted: Gizmos<DottedLines>,
) {
    if !overlays.ghosts {
        return;
    }
    for (id, track, color, _) in ghosts.tracks(inspector.selected) {
        let points = track.points.iter().map(|point| lifted(&match_view, point.1));
        if color == BEFORE {
            dotted.linestrip(points, gizmo_color(color));
        } else {
            solid.linestrip(points, gizmo_color(color));
        }
        if let Some((foot, up)) = ghost_position(&match_view, id, track) {
            let upright = Quat::from_rotation_arc(Vec3::Y, up);
            solid
                .primitive_3d(&Capsule3d::new(0.4, 1.0), Isometry3d::new(foot + up * 0.9, upright), gizmo_color(color))
                .resolution(6);
        }
    }
}

pub fn name(
    ghosts: Res<Ghosts>,
    (match_view, inspector, overlays): (Res<MatchView>, Res<Inspector>, Res<Overlays>),
    viewport: Res<Viewport>,
) {
    let (true, Some(painter)) = (overlays.ghosts, viewport.painter()) else { return };
    let is_named = |id| ghosts.changed_agents.len() <= 4 || Some(id) == inspector.selected;
    for (id, track, color, name) in ghosts.tracks(inspector.selected).filter(|it| is_named(it.0)) {
        if let Some(at) =
            ghost_position(&match_view, id, track).and_then(|(foot, up)| viewport.project(foot + up * 2.2))
        {
            tag(&painter, at, &format!("#{id} {name}"), color);
        }
    }
}
