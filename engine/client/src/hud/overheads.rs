//! Over the heads of things nearby: their health, and in free play what they are doing. In a crowd the nearest get
//! the room.

use bevy::prelude::{NonSend, Res, ResMut, Vec3};
use bevy_egui::egui::{Painter, Pos2, Rect, vec2};
use starloom_sim::{Sim, ThingKind, ThingView};

use super::fraction;
use super::lens::{Lens, top};
use crate::camera::Rig;
use crate::localization::Words;
use crate::player::Marked;
use crate::session::Session;
use crate::view::Stage;
use crate::widgets::theme::{self, ACCENT, TEXT};
use crate::widgets::{Gui, parts};

/// Health bars are drawn within this many metres, for this many things at most.
pub const REACH: f32 = 45.0;
const MOST_BARS: usize = 24;
/// Only the nearest have a bar while they are unhurt, or a caption.
const MOST_FULL_BARS: usize = 8;
const MOST_CAPTIONS: usize = 6;
/// Metres within which an agent says what it is doing.
const CAPTION_REACH: f32 = 32.0;

pub fn draw(
    (gui, words): (Res<Gui>, Res<Words>),
    (stage, rig, marked): (Res<Stage>, Res<Rig>, Res<Marked>),
    session: NonSend<Session>,
    mut lens: ResMut<Lens>,
) {
    let Some(sim) = &session.sim else { return };
    // In a game, the name of a branch would give the enemy's mind away, and in no language of the player's.
    let is_free_play = stage.steered().is_some() && stage.mode().is_some_and(|mode| mode.palette);
    let mut captions = 0;
    for (thing, at) in noted(&stage, &rig, &lens) {
        let (top, is_target) = (top(&stage, thing), rig.target == Some(thing.id));
        let width = lens.size(1.1, top).clamp(if is_target { 36.0 } else { 22.0 }, 48.0);
        if marked.is_some_and(|quarry| quarry.id == thing.id)
            || is_behind_ground(sim, lens.eye(), top)
            || !lens.claim(Rect::from_center_size(at - vec2(0.0, 2.0), vec2(width, 7.0)))
        {
            continue;
        }
        let mut painter = parts::backdrop(&gui);
        if !is_target {
            painter.multiply_opacity(((REACH - top.distance(rig.pivot)) / 8.0).clamp(0.0, 1.0));
        }
        gauges(&painter, at, width, thing, &stage);
        let name = is_target.then(|| words.name(thing.kind.name(), thing.definition));
        let tells = is_free_play && captions < MOST_CAPTIONS && top.distance(rig.pivot) < CAPTION_REACH;
        let doing = tells.then(|| sim.doing(thing.id)).flatten();
        let mut foot = at - vec2(0.0, 8.0);
        for caption in doing.iter().chain(&name) {
            let Some(above) = lens.caption(&painter, foot, caption, TEXT) else { break };
            (foot, captions) = (above, captions + 1);
        }
    }
}

/// The things on the screen that may get a health bar, and where: what the crosshair is on, and then the nearest.
fn noted<'a>(stage: &'a Stage, rig: &Rig, lens: &Lens) -> Vec<(&'a ThingView, Pos2)> {
    let own = stage.steered().map(|body| body.id);
    let distance = |it: &ThingView| if rig.target == Some(it.id) { 0.0 } else { it.position.distance(rig.pivot) };
    let is_of_note = |thing: &&ThingView| {
        let is_active = thing.kind == ThingKind::Character || (thing.kind == ThingKind::Vehicle && !thing.grounded);
        let is_notable = is_active || thing.health[0] < thing.health[1] || rig.target == Some(thing.id);
        Some(thing.id) != own && thing.aboard.is_none() && is_notable && distance(thing) < REACH
    };
    let things = stage.current.things.iter().filter(is_of_note);
    let mut noted: Vec<_> = things.filter_map(|thing| Some((thing, lens.project(top(stage, thing))?))).collect();
    noted.sort_by(|(a, _), (b, _)| distance(a).total_cmp(&distance(b)));
    let is_hurt = |thing: &ThingView| thing.health[0] < thing.health[1] || thing.shield[0] < thing.shield[1];
    let kept = noted.into_iter().enumerate().filter(|(rank, (thing, _))| *rank < MOST_FULL_BARS || is_hurt(thing));
    kept.map(|(_, noted)| noted).take(MOST_BARS).collect()
}

fn is_behind_ground(sim: &Sim, eye: Vec3, point: Vec3) -> bool {
    sim.raycast_among(eye, point - eye, eye.distance(point), |_| false).is_some()
}

/// A thing's health at `at`, under its shield, which has the colour of its shell.
pub fn gauges(painter: &Painter, at: Pos2, width: f32, thing: &ThingView, stage: &Stage) {
    let health = Rect::from_center_size(at, vec2(width, 4.0));
    parts::bar(painter, health, fraction(thing.health), theme::of_team(stage, thing.team));
    if thing.shield[1] > 0.0 {
        let shell = stage.definition::<starloom_kinds::Character>(thing).and_then(|character| character.shell.color);
        let shield = health.translate(vec2(0.0, -4.0)).with_max_y(health.top() - 2.0);
        parts::bar(painter, shield, fraction(thing.shield), shell.map_or(ACCENT, theme::of_pack));
    }
}
