//! What is pinned to things in the world: their health, what they are doing, and the way to a ship or a planet.

use bevy::prelude::{NonSend, Projection, Res, Single, Transform, Vec3, With};
use bevy_egui::egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use starloom_kinds::{Character, Planet, Prop, Vehicle};
use starloom_sim::{Sim, ThingKind, ThingView};

use super::fraction;
use crate::camera::Rig;
use crate::session::{Session, Sight};
use crate::stage::{MainCamera, Stage};
use crate::ui::theme::{self, ACCENT, GLASS, GOLD, TEXT};
use crate::ui::{Gui, parts};
use crate::words::Words;

/// Health bars are drawn within this many metres, for this many things at most.
const REACH: f32 = 45.0;
const MOST_BARS: usize = 24;

/// Turns places in the world into places on the screen.
struct Lens {
    camera: Transform,
    screen: Rect,
    focal_length: f32,
}

impl Lens {
    /// From the middle of the screen, and whether it is in front of the camera.
    fn offset(&self, position: Vec3) -> (Vec2, bool) {
        let seen = self.camera.rotation.inverse() * (position - self.camera.translation);
        (vec2(seen.x, -seen.y) * self.focal_length / seen.z.abs().max(0.01), seen.z < 0.0)
    }

    fn project(&self, position: Vec3) -> Option<Pos2> {
        let (offset, is_ahead) = self.offset(position);
        Some(self.screen.center() + offset).filter(|point| is_ahead && self.screen.contains(*point))
    }
}

pub fn draw(
    gui: Res<Gui>,
    (stage, sight, rig, words): (Res<Stage>, Res<Sight>, Res<Rig>, Res<Words>),
    session: NonSend<Session>,
    camera: Single<(&Transform, &Projection), With<MainCamera>>,
) {
    let (Some(sim), (camera, Projection::Perspective(projection))) = (&session.sim, *camera) else { return };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let lens = Lens { camera: *camera, screen, focal_length: screen.height() / 2.0 / (projection.fov / 2.0).tan() };
    for thing in noted(&stage, &rig).into_iter().rev() {
        let top = top(&stage, thing);
        let Some(at) = lens.project(top).filter(|_| is_in_sight(sim, &stage, camera.translation, top)) else {
            continue;
        };
        let (mut painter, is_target) = (painter.clone(), rig.target == Some(thing.id));
        painter.multiply_opacity(if is_target {
            1.0
        } else {
            ((REACH - top.distance(rig.pivot)) / 8.0).clamp(0.0, 1.0)
        });
        let name = is_target.then(|| words.name(thing.kind.name(), thing.definition));
        let doing = sight.doing.iter().find(|(id, _)| *id == thing.id).map(|(_, doing)| doing.as_str());
        overhead(&painter, at, thing, &stage, [doing, name.as_deref()]);
    }
    if let Some((body, goal)) = stage.steered().and_then(|body| Some((body, goal(&stage, &sight, body)?))) {
        let metres = words.with("metres", &[("count", (gap(&stage, body, goal) as usize).into())]);
        let caption = format!("{}  {metres}", words.name(goal.kind.name(), goal.definition));
        beacon(&painter, &lens, beacon_place(&stage, body, goal), &caption);
    }
}

/// The things that get a health bar, nearest first.
fn noted<'a>(stage: &'a Stage, rig: &Rig) -> Vec<&'a ThingView> {
    let own = stage.steered().map(|body| body.id);
    let distance = |thing: &ThingView| thing.position.distance(rig.pivot);
    let is_of_note = |thing: &&ThingView| {
        let is_active = thing.kind == ThingKind::Character || (thing.kind == ThingKind::Vehicle && !thing.grounded);
        let is_near = distance(thing) < REACH && (is_active || thing.health[0] < thing.health[1]);
        Some(thing.id) != own && thing.aboard.is_none() && (is_near || rig.target == Some(thing.id))
    };
    let mut noted: Vec<_> = stage.current.things.iter().filter(is_of_note).collect();
    noted.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    noted.truncate(MOST_BARS);
    noted
}

/// What to point the way to: for a walker the nearest parked ship, and for a pilot in open space the nearest planet.
fn goal<'a>(stage: &'a Stage, sight: &Sight, body: &ThingView) -> Option<&'a ThingView> {
    let is_wanted = |thing: &&ThingView| match (body.kind, thing.kind) {
        (ThingKind::Character, ThingKind::Vehicle) => {
            thing.grounded && thing.pilot.is_none() && sight.player.can_board.is_none()
        }
        (ThingKind::Vehicle, ThingKind::Planet) => body.planet.is_none(),
        _ => false,
    };
    stage.current.things.iter().filter(is_wanted).min_by(|a, b| gap(stage, body, a).total_cmp(&gap(stage, body, b)))
}

/// Metres from `body` to a thing, or to its surface if it is a planet.
fn gap(stage: &Stage, body: &ThingView, thing: &ThingView) -> f32 {
    body.position.distance(thing.position) - stage.definition::<Planet>(thing).map_or(0.0, |planet| planet.radius)
}

/// Just over a thing's head.
fn top(stage: &Stage, thing: &ThingView) -> Vec3 {
    let height = (stage.definition::<Character>(thing).map(|character| character.height))
        .or(stage.definition::<Vehicle>(thing).map(|vehicle| vehicle.radius))
        .or(stage.definition::<Prop>(thing).map(|prop| prop.collider.size[1]));
    let pose = stage.pose(thing);
    pose.translation + thing.gravity_up.unwrap_or(*pose.up()) * (height.unwrap_or(0.0) + 0.35)
}

/// Whether no planet is in the way.
fn is_in_sight(sim: &Sim, stage: &Stage, eye: Vec3, point: Vec3) -> bool {
    let hit = sim.raycast(eye, (point - eye).normalize_or(Vec3::X), eye.distance(point), stage.player);
    hit.and_then(|hit| stage.current.thing(hit.entity)).is_none_or(|thing| thing.kind != ThingKind::Planet)
}

fn overhead(painter: &Painter, at: Pos2, thing: &ThingView, stage: &Stage, captions: [Option<&str>; 2]) {
    let health = Rect::from_center_size(at, vec2(44.0, 4.0));
    parts::bar(painter, health, fraction(thing.health), theme::of_team(stage, thing.team));
    if thing.shield[1] > 0.0 {
        parts::bar(
            painter,
            health.translate(vec2(0.0, -4.0)).with_max_y(health.top() - 2.0),
            fraction(thing.shield),
            ACCENT,
        );
    }
    let mut foot = at - vec2(0.0, 8.0);
    for caption in captions.into_iter().flatten() {
        foot.y =
            parts::shadowed(painter, foot, Align2::CENTER_BOTTOM, parts::line(painter, caption, 13.0, 180.0), TEXT)
                .top();
    }
}

/// Over the goal, or where it is below the horizon, ahead on the shortest way round.
fn beacon_place(stage: &Stage, body: &ThingView, goal: &ThingView) -> Vec3 {
    let (from, to) = (stage.pose(body).translation, top(stage, goal));
    let Some(up) = body.gravity_up.filter(|_| body.planet.is_some() && body.planet == goal.planet) else { return to };
    let along = (to - from).reject_from(up);
    from + along + up * (to - from).dot(up).max(-0.25 * along.length())
}

/// A diamond at `position`, or an arrow toward it where it is off the screen.
fn beacon(painter: &Painter, lens: &Lens, position: Vec3, caption: &str) {
    let (offset, is_ahead) = lens.offset(position);
    let overshoot = (offset / (lens.screen.size() * vec2(0.44, 0.42))).length().max(0.001);
    let is_off = !is_ahead || overshoot > 1.0;
    let at = lens.screen.center() + if is_off { offset / overshoot } else { offset - vec2(0.0, 14.0) };
    let (along, tail) = if is_off { (offset.normalized() * 1.5, 0.0) } else { (Vec2::DOWN, 10.0) };
    let across = along.normalized().rot90() * 7.0;
    painter.add(Shape::convex_polygon(
        vec![at + along * 10.0, at - across, at - along * tail, at + across],
        GOLD,
        Stroke::new(1.0, GLASS),
    ));
    parts::shadowed(
        painter,
        at - vec2(0.0, 15.0),
        Align2::CENTER_BOTTOM,
        parts::line(painter, caption, 13.0, 220.0),
        GOLD,
    );
}
