//! Damage dealt and taken: a mark and a number where the player's shots land, and red where hurt is coming from.

use bevy::prelude::{Local, MessageReader, Res, Vec3};
use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use starloom_kinds::EntityId;
use starloom_protocol::{Cue, EntityKind, EntityView};
use starloom_render::{CueMessage, MatchView, Quality};

use super::crosshair::ticks;
use super::fraction;
use super::projector::{Projector, bounds};
use crate::camera::Rig;
use crate::input::ControlMode;
use crate::widgets::theme::{ACCENT, BAD, GOLD, TEXT};
use crate::widgets::{Gui, parts};

const MAX_MARKS: usize = 8;
/// Below this share of health the edges of the screen throb.
const LOW_HEALTH: f32 = 0.3;
/// A flash that covers less than this, of 255, is not worth its pixels.
const FAINTEST: u8 = 6;

/// Each mark's strength falls from 1 to 0.
#[derive(Default)]
pub struct HitMarkers {
    dealt: Vec<DamageDealt>,
    taken: Vec<DamageTaken>,
}

/// The damage that one victim has lately had from the player.
struct DamageDealt {
    victim: EntityId,
    /// Where the victim was last seen.
    place: Vec3,
    amount: f32,
    color: Color32,
    is_kill: bool,
    strength: f32,
}

struct DamageTaken {
    by: Option<EntityId>,
    /// Where the shooter was.
    source: Option<Vec3>,
    color: Color32,
    strength: f32,
}

impl HitMarkers {
    fn note(&mut self, cue: &Cue, match_view: &MatchView, body: &EntityView) {
        let is_me = |id| id == body.id || Some(id) == match_view.player;
        match *cue {
            Cue::Hurt { entity, by, shielded, .. } if is_me(entity) => {
                let source =
                    by.filter(|by| !is_me(*by)).and_then(|by| match_view.current.entity(by)).map(|by| by.position);
                self.taken.retain(|taken| taken.by != by);
                self.taken
                    .insert(0, DamageTaken { by, source, color: if shielded { ACCENT } else { BAD }, strength: 1.0 });
            }
            Cue::Hurt { entity, by: Some(by), amount, shielded } if is_me(by) => {
                let earlier = self.dealt.extract_if(.., |dealt| dealt.victim == entity).next();
                let place = match_view.current.entity(entity).map_or(Vec3::NAN, |victim| bounds(match_view, victim).0);
                let amount = amount + earlier.map_or(0.0, |earlier| earlier.amount);
                let color = if shielded { ACCENT } else { GOLD };
                self.dealt
                    .insert(0, DamageDealt { victim: entity, place, amount, color, is_kill: false, strength: 1.0 });
            }
            Cue::Died { entity: ref victim, by: Some(by) } if is_me(by) => {
                if let Some(dealt) = self.dealt.iter_mut().find(|dealt| dealt.victim == victim.id) {
                    (dealt.place, dealt.is_kill) = (bounds(match_view, victim).0, victim.kind != EntityKind::Prop);
                }
            }
            _ => {}
        }
    }

    fn fade(&mut self, seconds: f32) {
        self.dealt.iter_mut().for_each(|dealt| dealt.strength -= seconds);
        self.taken.iter_mut().for_each(|taken| taken.strength -= seconds);
        self.dealt.retain(|dealt| dealt.strength > 0.0);
        self.taken.retain(|taken| taken.strength > 0.0);
    }
}

pub fn draw(
    (gui, match_view, rig, projector, quality): (Res<Gui>, Res<MatchView>, Res<Rig>, Res<Projector>, Res<Quality>),
    mut cues: MessageReader<CueMessage>,
    mut marks: Local<HitMarkers>,
) {
    marks.fade(match_view.delta);
    let Some(body) = match_view.steered() else { return cues.clear() };
    cues.read().for_each(|cue| marks.note(cue, &match_view, body));
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());

    for (index, dealt) in marks.dealt.iter_mut().take(MAX_MARKS).enumerate() {
        dealt.place =
            match_view.current.entity(dealt.victim).map_or(dealt.place, |victim| bounds(&match_view, victim).0);
        let at = projector.project(dealt.place);
        let center = if ControlMode::of(&match_view).has_crosshair() { Some(screen.center()) } else { at };
        if index == 0
            && let Some(center) = center
        {
            hit_marker(&painter, center, dealt);
        }
        at.into_iter().for_each(|at| number(&painter, at, dealt));
    }
    for taken in marks.taken.iter().take(MAX_MARKS) {
        let Some(offset) = taken.source.map(|source| source - body.position) else { continue };
        let bearing = vec2(offset.dot(rig.stride(Vec3::X)), offset.dot(rig.stride(Vec3::Z))).angle();
        let arc = (-6..=6).map(|step| screen.center() + Vec2::angled(bearing + step as f32 * 0.05) * 120.0).collect();
        painter.add(Shape::line(arc, Stroke::new(6.0, taken.color.gamma_multiply(0.8 * taken.strength))));
    }
    let flash = marks.taken.first().map(|taken| taken.color.gamma_multiply(0.4 * taken.strength.powi(3)));
    let is_low = body.health[1] > 0.0 && fraction(body.health) < LOW_HEALTH;
    let throb = is_low.then(|| BAD.gamma_multiply(0.2 + 0.08 * (match_view.time * 6.0).sin() as f32));
    let color = flash.into_iter().chain(throb).max_by_key(Color32::a).filter(|color| color.a() >= FAINTEST);
    painter.extend(color.map(|color| vignette(screen, color, *quality)));
}

fn hit_marker(painter: &Painter, center: Pos2, dealt: &DamageDealt) {
    let (span, stroke) = if dealt.is_kill {
        ([11.0, 25.0], Stroke::new(3.0, BAD.gamma_multiply(dealt.strength)))
    } else {
        ([9.0, 17.0], Stroke::new(2.0, TEXT.gamma_multiply((4.0 * dealt.strength - 3.0).max(0.0))))
    };
    ticks(painter, center, Vec2::splat(1.0).normalized(), span, stroke);
}

/// It rises beside the victim as it fades.
fn number(painter: &Painter, at: Pos2, dealt: &DamageDealt) {
    let (size, color) = if dealt.is_kill { (22.0, BAD) } else { (17.0, dealt.color) };
    let text = parts::line(painter, &format!("{:.0}", dealt.amount.max(1.0)), size, 120.0);
    let at = at + vec2(28.0, -10.0 - 26.0 * (1.0 - dealt.strength));
    parts::shadowed(painter, at, Align2::LEFT_CENTER, text, color.gamma_multiply((3.0 * dealt.strength).min(1.0)));
}

/// `color` at the edges of the screen, fading inward.
fn vignette(screen: Rect, color: Color32, quality: Quality) -> Shape {
    let depth = if quality != Quality::Low { vec2(130.0, 70.0) } else { vec2(48.0, 28.0) };
    let mut mesh = Mesh::default();
    for (rect, color) in [(screen, color), (screen.shrink2(depth), Color32::TRANSPARENT)] {
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, color));
    }
    for (one, next) in (0..4).map(|one| (one, (one + 1) % 4)) {
        mesh.indices.extend([one, next, one + 4, next, next + 4, one + 4]);
    }
    mesh.into()
}
