//! Colors, type and scale.

use std::sync::Arc;

use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, Single, Update, Window, on_message};
use bevy_egui::egui::{self, Color32, FontData, FontDefinitions, FontId, Stroke, TextStyle, Vec2, vec2};
use starloom_render::{CatalogChanged, Frame, MatchView};

use crate::settings::Settings;
use crate::widgets::Gui;

/// The darkest ground: text boxes and wells.
pub const NIGHT: Color32 = Color32::from_rgb(6, 9, 20);
/// The ground of a panel.
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(11, 17, 35, 253);
/// Behind text that stands over the picture. Blending is in linear light, so it shows more through than it seems to.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(7, 12, 27, 240);
/// A control at rest.
pub const RAISED: Color32 = Color32::from_rgb(26, 38, 66);
/// Outlines.
pub const EDGE: Color32 = Color32::from_rgb(48, 68, 108);
/// What is to be read.
pub const TEXT: Color32 = Color32::from_rgb(232, 240, 252);
/// What may be skipped.
pub const DIM: Color32 = Color32::from_rgb(158, 176, 206);
/// Headings, and what is chosen.
pub const ACCENT: Color32 = Color32::from_rgb(92, 214, 255);
/// The next step, and warnings.
pub const GOLD: Color32 = Color32::from_rgb(255, 200, 92);
/// Success.
pub const GOOD: Color32 = Color32::from_rgb(110, 230, 160);
/// Failure.
pub const BAD: Color32 = Color32::from_rgb(255, 108, 112);

/// The least room, in points, that every menu is laid out to fit.
const SMALLEST: Vec2 = vec2(910.0, 510.0);
/// The room that a busy HUD needs. In a smaller window the interface shrinks, unless the player enlarges it.
const ROOMY: Vec2 = vec2(1120.0, 630.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_fonts.run_if(on_message::<CatalogChanged>), follow_scale).in_set(Frame::Draw));
}

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // Else no click would count while a frame takes a second, as one at high quality can with no graphics card.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Body, FontId::proportional(16.0)),
            (TextStyle::Button, FontId::proportional(16.0)),
            (TextStyle::Heading, FontId::proportional(26.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(10.0, 8.0), vec2(12.0, 5.0));
        (spacing.interact_size.y, spacing.slider_width, spacing.slider_rail_height) = (28.0, 170.0, 5.0);
        (spacing.icon_width, spacing.icon_width_inner, spacing.combo_height) = (20.0, 12.0, 320.0);
        spacing.scroll =
            egui::style::ScrollStyle { bar_width: 8.0, handle_min_length: 28.0, ..egui::style::ScrollStyle::solid() };
        paint(&mut style.visuals);
    });
}

fn paint(visuals: &mut egui::Visuals) {
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge, text) in [
        (&mut widgets.noninteractive, PANEL, EDGE, TEXT),
        (&mut widgets.inactive, RAISED, EDGE, TEXT),
        (&mut widgets.open, RAISED, ACCENT, TEXT),
        (&mut widgets.hovered, EDGE, ACCENT, Color32::WHITE),
        (&mut widgets.active, EDGE, GOLD, Color32::WHITE),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius, widget.expansion) = (fill, fill, 2.into(), 0.0);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::new(1.0, edge), Stroke::new(1.5, text));
    }
    visuals.selection.bg_fill = Color32::from_rgb(24, 104, 148);
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    (visuals.window_fill, visuals.window_stroke) = (PANEL.to_opaque(), Stroke::new(1.0, EDGE));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (NIGHT, RAISED.gamma_multiply(0.4));
    (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(DIM), true);
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
    visuals.menu_corner_radius = 2.into();
}

/// Packs' fonts come after egui's own, and so supply only the letters that those lack.
fn follow_fonts(gui: Res<Gui>, match_view: Res<MatchView>, mut known: Local<Vec<starloom_pack::Hash>>) {
    let fonts = match_view.catalog.fonts();
    if fonts.iter().map(|font| font.hash()).eq(known.iter().copied()) {
        return;
    }
    *known = fonts.iter().map(|font| font.hash()).collect();
    let mut definitions = FontDefinitions::default();
    for (name, bytes) in fonts.iter().filter_map(|font| Some((font.hash().to_string(), font.bytes().ok()?))) {
        definitions.font_data.insert(name.clone(), Arc::new(FontData::from_owned(bytes.to_vec())));
        definitions.families.values_mut().for_each(|family| family.push(name.clone()));
    }
    gui.set_fonts(definitions);
}

fn follow_scale(gui: Res<Gui>, settings: Res<Settings>, window: Single<&Window>) {
    // The slider that sets the scale would run away from the pointer.
    if !gui.egui_is_using_pointer() {
        gui.set_zoom_factor(zoom(vec2(window.width(), window.height()), settings.interface_scale));
    }
}

fn zoom(window: Vec2, chosen: f32) -> f32 {
    // A large window gets more room as well as larger type.
    let suited = (window.y / 720.0).max(1.0).sqrt().min((window / ROOMY).min_elem());
    (chosen * suited).min((window / SMALLEST).min_elem()).max(0.3)
}

/// A pack's color.
pub fn of_pack(color: starloom_kinds::Color) -> Color32 {
    let [red, green, blue] = color.0;
    Color32::from_rgb(red, green, blue)
}

/// A team's color, as the scene draws it.
pub fn of_team(match_view: &MatchView, team: Option<starloom_kinds::Id>) -> Color32 {
    use bevy::color::ColorToPacked;
    of_pack(starloom_kinds::Color(starloom_render::team_color(match_view, team).to_srgba().to_u8_array_no_alpha()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_window_keeps_room_for_the_hud_and_no_setting_crowds_the_menus() {
        let room = |window: Vec2, chosen| (window / zoom(window, chosen)).round();
        assert_eq!(room(vec2(1280.0, 720.0), 1.0), vec2(1280.0, 720.0));
        assert_eq!(room(vec2(800.0, 450.0), 1.0), ROOMY);
        assert_eq!(room(vec2(800.0, 450.0), 1.4).x, SMALLEST.x);
    }
}
