//! The middle of the screen: where shots go, that they have hit, and where hurt is coming from.

use bevy::prelude::{Local, MessageReader, Res, Vec3};
use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use starloom_kinds::Weapon;
use starloom_sim::{Cue, ThingView};

use crate::camera::Rig;
use crate::stage::{Cued, Stage};
use crate::ui::theme::{self, ACCENT, BAD, TEXT};
use crate::ui::{Gui, parts};

/// Each mark's strength falls from 1 to 0.
#[derive(Default)]
pub struct Marks {
    hit: f32,
    kill: f32,
    /// Where a shooter was, the colour of what they struck, and the strength.
    hurts: Vec<(Option<Vec3>, Color32, f32)>,
}

impl Marks {
    fn note(&mut self, cue: &Cue, stage: &Stage, body: &ThingView) {
        let is_me = |id| id == body.id || Some(id) == stage.player;
        match *cue {
            Cue::Hurt { entity, by, shielded, .. } if is_me(entity) => {
                let source = by.filter(|by| !is_me(*by)).and_then(|by| stage.current.thing(by)).map(|by| by.position);
                self.hurts.truncate(7);
                self.hurts.insert(0, (source, if shielded { ACCENT } else { BAD }, 1.0));
            }
            Cue::Hurt { by: Some(by), .. } if is_me(by) => self.hit = 1.0,
            Cue::Died { by: Some(by), .. } if is_me(by) => self.kill = 1.0,
            _ => {}
        }
    }

    fn fade(&mut self, seconds: f32) {
        (self.hit, self.kill) = ((self.hit - 4.0 * seconds).max(0.0), (self.kill - 1.5 * seconds).max(0.0));
        self.hurts.iter_mut().for_each(|(.., strength)| *strength -= seconds);
        self.hurts.retain(|(.., strength)| *strength > 0.0);
    }
}

pub fn draw(gui: Res<Gui>, stage: Res<Stage>, rig: Res<Rig>, mut cues: MessageReader<Cued>, mut marks: Local<Marks>) {
    marks.fade(stage.delta);
    let Some(body) = stage.steered() else { return cues.clear() };
    cues.read().for_each(|cue| marks.note(cue, &stage, body));
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let centre = screen.center();

    let target = rig.target.and_then(|target| stage.current.thing(target));
    let color = target.map_or(TEXT, |target| theme::of_team(&stage, target.team));
    let spread = body.weapon.and_then(|weapon| stage.catalog.get::<Weapon>(weapon)).map_or(0.0, |weapon| weapon.spread);
    let gap = 5.0 + (spread * screen.height() / 70.0).min(60.0) + 4.0 * body.cooling;
    for (width, color) in [(4.0, Color32::from_black_alpha(170)), (2.4, color)] {
        ticks(&painter, centre, Vec2::X, [gap, gap + 7.0], Stroke::new(width, color));
        painter.circle_filled(centre, width * 0.6, color);
    }
    let diagonal = Vec2::splat(1.0).normalized();
    ticks(&painter, centre, diagonal, [9.0, 17.0], Stroke::new(2.0, TEXT.gamma_multiply(marks.hit)));
    ticks(&painter, centre, diagonal, [11.0, 25.0], Stroke::new(3.0, BAD.gamma_multiply(marks.kill)));

    for &(source, color, strength) in &marks.hurts {
        let Some(offset) = source.map(|source| source - body.position) else { continue };
        let bearing = vec2(offset.dot(rig.stride(Vec3::X)), offset.dot(rig.stride(Vec3::Z))).angle();
        let arc = (-6..=6).map(|step| centre + Vec2::angled(bearing + step as f32 * 0.05) * 120.0).collect();
        painter.add(Shape::line(arc, Stroke::new(6.0, color.gamma_multiply(0.8 * strength))));
    }
    if let Some(&(_, color, strength)) = marks.hurts.first() {
        let (flash, clear) = (color.gamma_multiply(0.35 * strength.powi(3)), Color32::TRANSPARENT);
        painter.add(parts::gradient(screen.with_max_x(140.0), flash, clear));
        painter.add(parts::gradient(screen.with_min_x(screen.right() - 140.0), clear, flash));
    }
}

/// Four strokes at right angles, from one distance to another.
fn ticks(painter: &Painter, centre: Pos2, first: Vec2, span: [f32; 2], stroke: Stroke) {
    for direction in [first, first.rot90(), -first, -first.rot90()] {
        painter.line_segment(span.map(|distance| centre + direction * distance), stroke);
    }
}
