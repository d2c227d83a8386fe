//! Over the heads of entities nearby: their health, and in free play what they are doing. In a crowd the nearest get
//! the room.

use bevy::prelude::{Local, MessageWriter, Res, ResMut, Vec3};
use bevy_egui::egui::{Painter, Pos2, Rect, vec2};
use starloom_kinds::EntityId;
use starloom_protocol::{EntityKind, EntityView, Request};
use starloom_render::MatchView;

use super::fraction;
use super::projector::{Projector, top};
use crate::camera::Rig;
use crate::localization::Localization;
use crate::player::AimAssist;
use crate::session::{Collision, HostRequest, LocalPlayerView};
use crate::widgets::theme::{self, ACCENT, TEXT};
use crate::widgets::{Gui, parts};

/// Health bars are drawn within this many meters, for this many entities at most.
pub const REACH: f32 = 45.0;
const MAX_BARS: usize = 24;
/// Only the nearest have a bar while they are unhurt, or a caption.
const MAX_FULL_BARS: usize = 8;
const MAX_CAPTIONS: usize = 6;
/// Meters within which an agent says what it is doing.
const CAPTION_REACH: f32 = 32.0;

pub fn draw(
    (gui, locale): (Res<Gui>, Res<Localization>),
    (match_view, rig, aim_assist): (Res<MatchView>, Res<Rig>, Res<AimAssist>),
    (collision, player_view): (Res<Collision>, Res<LocalPlayerView>),
    mut projector: ResMut<Projector>,
    (mut requests, mut watched): (MessageWriter<HostRequest>, Local<(u64, Vec<EntityId>)>),
) {
    let is_free_play = match_view.steered().is_some() && match_view.mode().is_some_and(|mode| mode.palette);
    let (mut captions, mut agents) = (0, Vec::new());
    for (entity, at) in noted(&match_view, &rig, &projector) {
        let (top, is_target) = (top(&match_view, entity), rig.target == Some(entity.id));
        let width = projector.size(1.1, top).clamp(if is_target { 36.0 } else { 22.0 }, 48.0);
        if aim_assist.is_some_and(|target| target.id == entity.id)
            || is_behind_ground(&collision, projector.eye(), top)
            || !projector.claim(Rect::from_center_size(at - vec2(0.0, 2.0), vec2(width, 7.0)))
        {
            continue;
        }
        let mut painter = parts::backdrop(&gui);
        if !is_target {
            painter.multiply_opacity(((REACH - top.distance(rig.pivot)) / 8.0).clamp(0.0, 1.0));
        }
        gauges(&painter, at, width, entity, &match_view);
        let name = is_target.then(|| locale.name(entity.kind.name(), entity.definition));
        let mut doing = None;
        if is_free_play && captions < MAX_CAPTIONS && top.distance(rig.pivot) < CAPTION_REACH {
            agents.push(entity.id);
            doing = player_view.activities.get(&entity.id);
        }
        let mut foot = at - vec2(0.0, 8.0);
        for caption in doing.into_iter().chain(&name) {
            let Some(above) = projector.caption(&painter, foot, caption, TEXT) else { break };
            (foot, captions) = (above, captions + 1);
        }
    }
    if (watched.0, &watched.1) != (match_view.generation, &agents) {
        requests.write(HostRequest(Request::WatchAgents(agents.clone())));
        *watched = (match_view.generation, agents);
    }
}

/// The entities on the screen that may get a health bar, and where: what the crosshair is on, and then the nearest.
fn noted<'a>(match_view: &'a MatchView, rig: &Rig, projector: &Projector) -> Vec<(&'a EntityView, Pos2)> {
    let own = match_view.steered().map(|body| body.id);
    let distance = |it: &EntityView| if rig.target == Some(it.id) { 0.0 } else { it.position.distance(rig.pivot) };
    let is_of_note = |entity: &&EntityView| {
        let is_active =
            entity.kind == EntityKind::Character || (entity.kind == EntityKind::Vehicle && !entity.grounded);
        let is_notable = is_active || entity.health[0] < entity.health[1] || rig.target == Some(entity.id);
        entity.is_visible && Some(entity.id) != own && entity.aboard.is_none() && is_notable && distance(entity) < REACH
    };
    let entities = match_view.current.entities.iter().filter(is_of_note);
    let mut noted: Vec<_> =
        entities.filter_map(|entity| Some((entity, projector.project(top(match_view, entity))?))).collect();
    noted.sort_by(|(a, _), (b, _)| distance(a).total_cmp(&distance(b)));
    let is_hurt = |entity: &EntityView| entity.health[0] < entity.health[1] || entity.shield[0] < entity.shield[1];
    // From a fixed angle nearly all are in view at once, and only the one that is pointed at needs a full bar.
    let has_fixed_angle = match_view.mode().is_some_and(|mode| mode.controls.camera.has_fixed_angle());
    let full_bars =
        if has_fixed_angle { usize::from(rig.target.is_some_and(|id| Some(id) != own)) } else { MAX_FULL_BARS };
    let kept = noted.into_iter().enumerate().filter(|(rank, (entity, _))| *rank < full_bars || is_hurt(entity));
    kept.map(|(_, noted)| noted).take(MAX_BARS).collect()
}

fn is_behind_ground(collision: &Collision, eye: Vec3, point: Vec3) -> bool {
    collision.raycast_among(eye, point - eye, eye.distance(point), |_| false).is_some()
}

/// An entity's health at `at`, under its shield, which has the color of its shell.
pub fn gauges(painter: &Painter, at: Pos2, width: f32, entity: &EntityView, match_view: &MatchView) {
    let health = Rect::from_center_size(at, vec2(width, 4.0));
    parts::bar(painter, health, fraction(entity.health), theme::of_team(match_view, entity.team));
    if entity.shield[1] > 0.0 {
        let shell =
            match_view.definition::<starloom_kinds::Character>(entity).and_then(|character| character.shell.color);
        let shield = health.translate(vec2(0.0, -4.0)).with_max_y(health.top() - 2.0);
        parts::bar(painter, shield, fraction(entity.shield), shell.map_or(ACCENT, theme::of_pack));
    }
}
