//! One frame of the open map: takes the pointer and the keys, paints, and puts the controls over it.

use bevy::prelude::{Local, Real, Res, ResMut, Time};
use bevy_egui::egui::{
    Area, Context, Id, Key, Order, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, TextureHandle, Vec2,
    vec2,
};
use starloom_protocol::{Map, MapLocation, TICKS_PER_SECOND};
use starloom_render::{MatchView, PendingJobs, Quality};

use super::galaxy::{self, GalaxyLayout};
use super::marks::{self, Pin};
use super::paint::{self, Disc, Glows, Labels, MapLayout};
use super::pan_zoom::{Limits, PanZoom};
use super::planet_textures::PlanetTextures;
use super::star_charts::StarCharts;
use super::system::{self, SystemLayout};
use super::{Maps, controls};
use crate::hud::WidgetPainter;
use crate::input::{Bindings, Control, Controls, InputFocus};
use crate::localization::Localization;
use crate::session::LocalPlayerView;
use crate::widgets::theme::{DIM, GOLD, TEXT};
use crate::widgets::{Gui, parts};

/// Points a second that the keys move a map.
const KEY_PAN: f32 = 700.0;

/// What is kept from frame to frame.
#[derive(Default)]
pub struct MapCache {
    star_charts: StarCharts,
    planet_textures: PlanetTextures,
    glow: Option<TextureHandle>,
    search: String,
    /// The orbits' own clock, which stops with the match but is not hurried with it.
    seconds: f64,
}

pub fn draw(
    (gui, mut maps, mut pending_jobs): (Res<Gui>, ResMut<Maps>, ResMut<PendingJobs>),
    (match_view, player_view, locale, quality): (Res<MatchView>, Res<LocalPlayerView>, Res<Localization>, Res<Quality>),
    (input, focus, bindings): (Controls, Res<InputFocus>, Res<Bindings>),
    (takeover, time): (Res<crate::screen::Takeover>, Res<Time<Real>>),
    mut drawing: WidgetPainter,
    mut cache: Local<MapCache>,
) {
    let (Some(shown), Some(generator)) = (maps.shown, maps.generator.clone()) else { return };
    let (maps, cache, catalog) = (&mut *maps, &mut *cache, &*match_view.catalog);
    let is_on_maps = match_view.mode().is_some_and(|mode| mode.on_maps);
    let view = takeover.view.unwrap_or(gui.content_rect());
    let room = room(view, is_on_maps && takeover.view.is_none());
    // egui may draw a frame twice, and time must pass once.
    let seconds = if gui.current_pass_index() == 0 { time.delta_secs().min(0.2) } else { 0.0 };
    cache.seconds += if match_view.delta > 0.0 { f64::from(seconds) } else { 0.0 };

    let system = if let Map::System(star) = shown { Some((star, generator.system(star))) } else { None };
    let (pan_zoom, limits) = match &system {
        Some((_, system)) => (&mut maps.system_pan_zoom, system::limits(system)),
        None => (&mut maps.galaxy_pan_zoom, galaxy::limits(&generator)),
    };
    pan_zoom.fit(limits);
    let response = focus.is_on_maps.then(|| surface(&gui, view));
    if let Some(response) = &response {
        steer(pan_zoom, limits, room, response, &input, seconds);
    }
    pan_zoom.glide(seconds);

    let (painter, projection) = (parts::backdrop(&gui).with_clip_rect(view), pan_zoom.projection(room));
    let glows = Glows::new(cache.glow.get_or_insert_with(|| paint::glow_texture(&gui)).id());
    cache.star_charts.follow(&gui, &generator, *quality);
    pending_jobs.jobs += cache.star_charts.jobs() + cache.planet_textures.jobs();
    let layout: Box<dyn MapLayout + '_> = if let Some((star, system)) = &system {
        let layout = SystemLayout::new((&generator, catalog), (*star, system), projection, cache.seconds);
        layout.paint(&painter, catalog, &mut cache.planet_textures, glows);
        Box::new(layout)
    } else {
        let layout = GalaxyLayout::new(&generator, &mut cache.star_charts, projection, view, *quality);
        layout.paint(&painter, catalog, glows);
        Box::new(layout)
    };

    let tick = match_view.time * f64::from(TICKS_PER_SECOND);
    let pins: Vec<_> = player_view.hud.marks.values().filter_map(|mark| Pin::new(mark, &*layout, tick)).collect();
    let hovered = response.as_ref().and_then(Response::hover_pos).and_then(|point| pick(&*layout, &pins, point));
    annotate(&painter, &*layout, &pins, [maps.picked, hovered], &locale);
    let Some(response) = response else { return };
    marks::pin_panels(&painter, &pins, &mut drawing);
    take_clicks(maps, &response, response.interact_pointer_pos().and_then(|point| pick(&*layout, &pins, point)));

    let key = bindings.of(&Control::Maps).and_then(|binding| binding.key).map(|key| locale.key(key));
    let shut = (!is_on_maps).then(|| locale.with("map-shut", &[("key", key.unwrap_or_default().into())]));
    controls::bar(&gui, maps, &generator, &mut cache.search, &locale, shut);
    if !is_on_maps && let Some(location) = maps.picked {
        controls::card(&gui, (&generator, catalog), location, &locale);
    }
}

/// The part of the view that a map is fitted to. A game that is played on the maps has its panels at the sides.
fn room(view: Rect, has_panels: bool) -> Rect {
    let sides = (view.width() / 1280.0).min(1.0);
    let margins = if has_panels { [vec2(290.0 * sides, 50.0), vec2(400.0 * sides, 50.0)] } else { [Vec2::ZERO; 2] };
    Rect::from_min_max(view.min + margins[0], view.max - margins[1])
}

/// What the pointer does wherever no panel is in its way.
fn surface(context: &Context, view: Rect) -> Response {
    let area = Area::new(Id::new("map")).order(Order::Background).fixed_pos(view.min).constrain(false);
    area.show(context, |ui| ui.allocate_exact_size(view.size(), Sense::CLICK | Sense::DRAG).1).inner
}

fn steer(pan_zoom: &mut PanZoom, limits: Limits, room: Rect, response: &Response, controls: &Controls, seconds: f32) {
    pan_zoom.drag(room, response.drag_delta());
    if let Some(point) = response.hover_pos() {
        let factor = response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.006).exp());
        pan_zoom.zoom(room, point, factor, limits);
    }
    if !response.ctx.egui_wants_keyboard_input() {
        let is_down = |key| f32::from(response.ctx.input(|input| input.key_down(key)));
        let held = |control, key| f32::from(controls.pressed(&control)).max(is_down(key));
        let across = held(Control::Left, Key::ArrowLeft) - held(Control::Right, Key::ArrowRight);
        let down = held(Control::Forward, Key::ArrowUp) - held(Control::Backward, Key::ArrowDown);
        let stick = controls.axis_pair(&Control::MoveStick);
        pan_zoom.drag(room, vec2(across - stick.x, down + stick.y) * KEY_PAN * seconds);
        let closer = is_down(Key::PageUp) - is_down(Key::PageDown) + controls.axis_pair(&Control::LookStick).y;
        pan_zoom.zoom(room, room.center(), (closer * 2.0 * seconds).exp(), limits);
    }
    pan_zoom.fit(limits);
}

/// From afar, a marked star wins over the crowd round it, and can be picked even when it is thinned out.
fn pick(layout: &dyn MapLayout, pins: &[Pin], point: Pos2) -> Option<MapLocation> {
    let gap = |disc: Disc| disc.center.distance(point);
    let marked = pins.iter().filter(|pin| layout.galaxy_scale().is_some() && gap(pin.at) < paint::PICK_REACH / 2.0);
    let nearest = marked.min_by(|one, other| gap(one.at).total_cmp(&gap(other.at)));
    nearest.map(|pin| pin.mark.at).or_else(|| layout.pick(point))
}

/// Marks, then what is picked and what is hovered, then names wherever there is room left.
fn annotate(
    painter: &Painter,
    layout: &dyn MapLayout,
    pins: &[Pin],
    chosen: [Option<MapLocation>; 2],
    locale: &Localization,
) {
    let mut labels = Labels::default();
    marks::paint(painter, pins, layout, &mut labels, locale);
    let chosen = chosen.into_iter().zip([GOLD, TEXT]).filter_map(|(location, color)| Some((location?, color)));
    for (location, color) in chosen.chain(layout.named().into_iter().map(|location| (location, DIM))) {
        let Some((disc, name)) = layout.locate(location).zip(layout.name(location)) else { continue };
        if color != DIM {
            brackets(painter, disc, Stroke::new(1.5, color));
        }
        labels.name(painter, Disc { radius: disc.radius + 4.0, ..disc }, name, color);
    }
}

/// Four corners, which no mark looks like.
fn brackets(painter: &Painter, disc: Disc, stroke: Stroke) {
    for way in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let corner = disc.center + way * (disc.radius + 8.0);
        painter.line(vec![corner - vec2(way.x * 6.0, 0.0), corner, corner - vec2(0.0, way.y * 6.0)], stroke);
    }
}

fn take_clicks(maps: &mut Maps, response: &Response, location: Option<MapLocation>) {
    let is_again = maps.picked == location && (response.double_clicked() || response.triple_clicked());
    for (button, secondary) in [(PointerButton::Primary, false), (PointerButton::Secondary, true)] {
        if response.clicked_by(button) {
            maps.click(location, secondary);
        }
    }
    if is_again
        && maps.shown == Some(Map::Galaxy)
        && let Some(location) = location
    {
        maps.show(Some(Map::System(location.star)));
    }
}
