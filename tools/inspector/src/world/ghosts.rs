//! Draws where agents went before an edit, and where they go under it.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use starloom_client::toolkit::{MatchView, up_at};
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_sim::{Comparison, Resimulation, Track};

use super::picking::tag;
use super::{GhostPen, Pen, Shows, ink, lifted};
use crate::frame::{Inspector, Viewport};

pub const BEFORE: Color32 = Color32::from_rgb(255, 160, 240);
pub const AFTER: Color32 = Color32::WHITE;
/// Meters by which two paths must part to count as different.
const APART: f32 = 0.3;
/// More paths than this would be a tangle.
const MAX_GHOSTS: usize = 12;

/// The agents whose paths the edit changed, the most changed first, each with the widest gap in meters.
fn strays(comparison: &Comparison) -> Vec<(EntityId, f32)> {
    let gap = |old: &Track, new: &Track| {
        // One that died in the replay is measured from where it fell.
        let fell = new.points.last().map(|point| point.1);
        old.points.iter().filter_map(|&(tick, was)| Some(new.at(tick).or(fell)?.distance(was))).fold(0.0, f32::max)
    };
    let both = comparison.old.iter().filter_map(|(id, old)| Some((*id, gap(old, comparison.new.get(id)?))));
    let mut strays: Vec<_> = both.filter(|(_, gap)| *gap > APART).collect();
    strays.sort_by(|one, other| other.1.total_cmp(&one.1));
    strays
}

/// The finished replay, and whom it changed.
#[derive(Resource, Default)]
pub struct Ghosts {
    comparison: Option<std::sync::Arc<Comparison>>,
    pub strays: Vec<(EntityId, f32)>,
}

impl Ghosts {
    /// Each path to draw, with its color and name.
    fn tracks(&self, selected: Option<EntityId>) -> impl Iterator<Item = (EntityId, &Track, Color32, &'static str)> {
        let strays = self.strays.iter().enumerate();
        let shown = strays.filter(move |(place, it)| *place < MAX_GHOSTS || Some(it.0) == selected).map(|(_, it)| it.0);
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
        Some(Resimulation::Done(done)) => *ghosts = Ghosts { strays: strays(&done), comparison: Some(done) },
        _ => *ghosts = Ghosts::default(),
    }
}

/// Where a track has an agent at this moment, unless that is where it stands.
fn apparition(match_view: &MatchView, id: EntityId, track: &Track) -> Option<(Vec3, Vec3)> {
    let is_elsewhere =
        |at: &Vec3| match_view.current.entity(id).is_none_or(|it| it.position.distance(*at) > 2.0 * APART);
    let at = track.at(match_view.current.tick).filter(is_elsewhere)?;
    Some((at, up_at(match_view, at).unwrap_or(Vec3::Y)))
}

pub fn draw(
    (ghosts, match_view, inspector, shows): (Res<Ghosts>, Res<MatchView>, Res<Inspector>, Res<Shows>),
    mut solid: Gizmos<Pen>,
    mut dotted: Gizmos<GhostPen>,
) {
    if !shows.ghosts {
        return;
    }
    for (id, track, color, _) in ghosts.tracks(inspector.selected) {
        let points = track.points.iter().map(|point| lifted(&match_view, point.1));
        if color == BEFORE {
            dotted.linestrip(points, ink(color));
        } else {
            solid.linestrip(points, ink(color));
        }
        if let Some((foot, up)) = apparition(&match_view, id, track) {
            let upright = Quat::from_rotation_arc(Vec3::Y, up);
            solid
                .primitive_3d(&Capsule3d::new(0.4, 1.0), Isometry3d::new(foot + up * 0.9, upright), ink(color))
                .resolution(6);
        }
    }
}

pub fn name(
    ghosts: Res<Ghosts>,
    (match_view, inspector, shows): (Res<MatchView>, Res<Inspector>, Res<Shows>),
    viewport: Res<Viewport>,
) {
    let (true, Some(painter)) = (shows.ghosts, viewport.painter()) else { return };
    let is_named = |id| ghosts.strays.len() <= 4 || Some(id) == inspector.selected;
    for (id, track, color, name) in ghosts.tracks(inspector.selected).filter(|it| is_named(it.0)) {
        if let Some(at) = apparition(&match_view, id, track).and_then(|(foot, up)| viewport.project(foot + up * 2.2)) {
            tag(&painter, at, &format!("#{id} {name}"), color);
        }
    }
}
