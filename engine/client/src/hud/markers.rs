//! Finding the enemy: a bracket on the one that is marked, a sign on each ship that is too far off to make out, and
//! arrows toward the nearest that are out of view.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::MatchView;

use super::projector::{Projector, arrowhead, bounds};
use super::{fraction, health_bars};
use crate::input::ControlMode;
use crate::localization::Localization;
use crate::player::{AimAssist, is_enemy};
use crate::session::LocalPlayerView;
use crate::widgets::theme::{self, GOLD, TEXT};
use crate::widgets::{Gui, parts};

const MAX_SIGNS: usize = 64;
const MAX_ARROWS: usize = 4;
/// Meters within which a walker is shown enemy ships, and arrows to enemies.
const WALKERS_SKY: f32 = 150.0;
const WALKERS_BACK: f32 = 25.0;
/// Meters at which a sign has faded as far as it will.
const FAINTEST: f32 = 700.0;

pub fn bracket(
    (gui, match_view, locale, aim_assist): (Res<Gui>, Res<MatchView>, Res<Localization>, Res<AimAssist>),
    mut projector: ResMut<Projector>,
) {
    let Some((target, entity)) = aim_assist.and_then(|target| Some((target, match_view.current.entity(target.id)?)))
    else {
        return;
    };
    let (painter, (middle, radius)) = (parts::backdrop(&gui), bounds(&match_view, entity));
    let color = if target.is_locked { GOLD } else { TEXT };
    let Some(at) = projector.project(middle) else {
        let (at, direction) = projector.rim(middle);
        projector.claim(Rect::from_center_size(at, Vec2::splat(20.0)));
        painter.add(arrowhead(at, direction, 16.0, color));
        return;
    };
    let half = projector.size(radius * 1.15, middle).clamp(14.0, 120.0);
    corners(&painter, at, half, color);
    let over = at - vec2(0.0, half + 7.0);
    health_bars::gauges(&painter, over, (2.0 * half).clamp(44.0, 90.0), entity, &match_view);
    projector.caption(&painter, over - vec2(0.0, 8.0), &locale.name(entity.kind.name(), entity.definition), color);
    projector.claim(Rect::from_center_size(at, Vec2::splat(2.0 * half)).with_min_y(over.y - 7.0));

    // A pilot has to lead a target, and a walker's aim is laid for them.
    let is_walking = matches!(ControlMode::of(&match_view), ControlMode::Walking(_));
    if entity.kind == EntityKind::Vehicle
        && !is_walking
        && let Some(lead) = projector.project(target.point + middle - entity.position)
    {
        painter.line_segment([at, lead], Stroke::new(1.0, color.gamma_multiply(0.35)));
        painter.circle_stroke(lead, 5.0, Stroke::new(1.8, color));
    }
}

/// The four corners of a square.
fn corners(painter: &Painter, center: Pos2, half: f32, color: Color32) {
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(150)), Stroke::new(2.0, color)] {
        for sign in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
            let (corner, arm) = (center + sign * half, sign * (half * 0.45).min(16.0));
            painter.add(Shape::line(vec![corner - vec2(arm.x, 0.0), corner, corner - vec2(0.0, arm.y)], stroke));
        }
    }
}

pub fn draw(
    (gui, match_view, player_view, aim_assist): (Res<Gui>, Res<MatchView>, Res<LocalPlayerView>, Res<AimAssist>),
    mut projector: ResMut<Projector>,
) {
    let (painter, eye, body) = (parts::backdrop(&gui), projector.eye(), match_view.steered());
    let is_on_foot = matches!(ControlMode::of(&match_view), ControlMode::Walking(_));
    let is_hostile = |entity: &EntityView| is_enemy(entity, player_view.player.team);
    let distance = |entity: &EntityView| entity.position.distance(eye);
    let is_contact = |entity: &&EntityView| match entity.kind {
        _ if body.is_some_and(|it| it.id == entity.id) || aim_assist.is_some_and(|it| it.id == entity.id) => false,
        _ if !entity.is_visible => false,
        EntityKind::Vehicle if entity.team.is_none() || (entity.grounded && entity.pilot.is_none()) => false,
        EntityKind::Vehicle => !is_on_foot || (is_hostile(entity) && distance(entity) < WALKERS_SKY),
        EntityKind::Character => {
            is_on_foot && is_hostile(entity) && entity.aboard.is_none() && distance(entity) < WALKERS_BACK
        }
        EntityKind::Prop | EntityKind::Planet => false,
    };
    let mut contacts: Vec<_> = match_view.current.entities.iter().filter(is_contact).collect();
    contacts.sort_by(|a, b| is_hostile(b).cmp(&is_hostile(a)).then(distance(a).total_cmp(&distance(b))));
    let mut arrows = 0;
    for entity in contacts.into_iter().take(MAX_SIGNS) {
        let (middle, radius) = bounds(&match_view, entity);
        let nearness = (1.0 - distance(entity) / FAINTEST).max(0.0);
        let color =
            theme::of_team(&match_view, entity.team).lerp_to_gamma(TEXT, 0.15).gamma_multiply(0.75 + 0.25 * nearness);
        match projector.project(middle) {
            Some(_) if distance(entity) < health_bars::REACH || projector.is_eclipsed(middle) => {}
            Some(at) => {
                let half = projector.size(radius * 1.3, middle).clamp(6.0, 30.0);
                if projector.claim(Rect::from_center_size(at, Vec2::splat(half * 2.0))) {
                    sign(&painter, at, half, entity, is_hostile(entity), color);
                } else {
                    painter.circle(at, 2.0, color, (1.0, Color32::BLACK));
                }
            }
            None if body.is_some() && is_hostile(entity) && arrows < MAX_ARROWS => {
                let (at, direction) = projector.rim(middle);
                if projector.claim(Rect::from_center_size(at, Vec2::splat(12.0))) {
                    painter.add(arrowhead(at, direction, 7.0 + 5.0 * nearness, color));
                }
                arrows += 1;
            }
            None => {}
        }
    }
}

/// A diamond round an enemy, with its health once it is hurt, or a chevron over a friend.
fn sign(painter: &Painter, at: Pos2, half: f32, entity: &EntityView, is_hostile: bool, color: Color32) {
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(color.a())), Stroke::new(1.8, color)] {
        let tip = at - vec2(0.0, half);
        painter.add(match is_hostile {
            true => Shape::closed_line(
                [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * half).into(),
                stroke,
            ),
            false => Shape::line(vec![tip - vec2(4.0, 4.0), tip, tip + vec2(4.0, -4.0)], stroke),
        });
    }
    if entity.health[0] < entity.health[1] && is_hostile {
        let bar = Rect::from_center_size(at - vec2(0.0, half + 4.0), vec2(16.0, 2.0));
        parts::bar(painter, bar, fraction(entity.health), color);
    }
}
