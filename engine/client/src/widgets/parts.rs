//! The pieces from which every screen is built.

use std::sync::Arc;

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    self, Align, Align2, Color32, Context, FontId, Galley, LayerId, Layout, Painter, Pos2, Rect, Response, RichText,
    Sense, Shape, Stroke, TextFormat, Ui, UiBuilder, Vec2, pos2, vec2,
};
use starloom_pack::{Diagnostic, printable};

use crate::localization::Localization;
use crate::widgets::theme::{ACCENT, BAD, DIM, EDGE, GLASS, GOLD, NIGHT, PANEL, RAISED, TEXT};

/// The most characters of one text from a pack that are laid out.
const LONGEST: usize = 2000;
const DIALOG_CUT: f32 = 22.0;

/// Paints under every menu.
pub fn backdrop(context: &Context) -> Painter {
    context.layer_painter(LayerId::background())
}

/// A rectangle with two corners cut off, which is the shape of everything here.
pub fn plate(rect: Rect, cut: f32, fill: Color32, edge: Color32) -> Shape {
    let cut = cut.min(rect.width() / 2.0).min(rect.height() / 2.0);
    let (across, down) = (vec2(cut, 0.0), vec2(0.0, cut));
    let (start, end) = (rect.left_top(), rect.right_bottom());
    let corners = vec![start + down, start + across, rect.right_top(), end - down, end - across, rect.left_bottom()];
    Shape::convex_polygon(corners, fill, Stroke::new(1.0, edge))
}

/// A fade from `left` to `right`.
pub fn gradient(rect: Rect, left: Color32, right: Color32) -> Shape {
    let mut mesh = egui::Mesh::default();
    let corners = [rect.left_top(), rect.left_bottom(), rect.right_top(), rect.right_bottom()];
    corners.into_iter().zip([left, left, right, right]).for_each(|(corner, color)| mesh.colored_vertex(corner, color));
    mesh.indices = vec![0, 1, 2, 2, 1, 3];
    mesh.into()
}

/// Lays `contents` out in exactly this part of the screen.
pub fn region<R>(context: &Context, id: &str, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area =
        egui::Area::new(egui::Id::new(id)).fixed_pos(rect.min).constrain(false).fade_in(false).sense(Sense::hover());
    area.show(context, |ui| {
        ui.expand_to_include_rect(rect);
        contents(&mut within(ui, rect))
    })
    .inner
}

/// A column in this part of `ui`.
pub fn within(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)))
}

/// Something that takes the room that it needs, `margin` in from a corner or side of the screen.
pub fn floating(id: impl egui::AsId, align: Align2, margin: Vec2) -> egui::Area {
    egui::Area::new(egui::Id::new(id)).anchor(align, -align.to_sign() * margin).fade_in(false).sense(Sense::hover())
}

/// Puts a plate behind `contents`.
pub fn panel<R>(ui: &mut Ui, fill: Color32, edge: Color32, margin: i8, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let behind = ui.painter().add(Shape::Noop);
    let framed = egui::Frame::new().inner_margin(margin).show(ui, contents);
    ui.painter().set(behind, plate(framed.response.rect, f32::from(margin) * 0.8, fill, edge));
    framed.inner
}

/// A titled screen of at most `size`, over a dimmed picture. Returns whether Back was clicked.
pub fn dialog(
    context: &Context,
    locale: &Localization,
    title: &str,
    size: Vec2,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let (screen, painter) = (context.content_rect(), backdrop(context));
    let rect = Rect::from_center_size(screen.center(), size.min(screen.size() - Vec2::splat(32.0)));
    // Only what shows round the plate is dimmed: with no graphics card, each layer of pixels is dear.
    let hidden = rect.shrink(DIALOG_CUT);
    let band = Rect::from_x_y_ranges(screen.x_range(), hidden.y_range());
    let ends = [screen.with_max_y(hidden.top()), screen.with_min_y(hidden.bottom())];
    let sides = [band.with_max_x(hidden.left()), band.with_min_x(hidden.right())];
    painter.extend(ends.into_iter().chain(sides).map(|strip| gradient(strip, GLASS, GLASS)));
    painter.add(plate(rect, DIALOG_CUT, PANEL.to_opaque(), EDGE));
    page(context, locale, title, rect, contents)
}

/// Like [`dialog`], with nothing behind it.
pub fn page(context: &Context, locale: &Localization, title: &str, rect: Rect, contents: impl FnOnce(&mut Ui)) -> bool {
    region(context, title, rect, |ui| {
        let (head, body) = rect.shrink2(vec2(24.0, 18.0)).split_top_bottom_at_y(rect.top() + 66.0);
        bold(
            ui.painter(),
            head.left_top() + vec2(0.0, 18.0),
            Align2::LEFT_CENTER,
            capitals(ui.painter(), title, 26.0),
            TEXT,
        );
        let rule = Rect::from_min_size(head.left_bottom() - vec2(0.0, 4.0), vec2(head.width(), 1.5));
        ui.painter().add(gradient(rule, ACCENT, Color32::TRANSPARENT));
        contents(&mut within(ui, body.with_min_y(body.top() + 10.0)));
        let back = Rect::from_min_size(head.right_top() - vec2(130.0, 0.0), vec2(130.0, 34.0));
        action(&mut within(ui, back), &locale.get("back"), ACCENT, 34.0).clicked()
    })
}

/// Spaced capitals, in whatever color they are painted.
pub fn capitals(painter: &Painter, text: &str, size: f32) -> Arc<Galley> {
    let format = TextFormat {
        extra_letter_spacing: size * 0.12,
        ..TextFormat::simple(FontId::proportional(size), Color32::PLACEHOLDER)
    };
    painter.layout_job(LayoutJob::single_section(brief(text).to_uppercase(), format))
}

/// One line, cut to `width` with an ellipsis.
pub fn line(painter: &Painter, text: &str, size: f32, width: f32) -> Arc<Galley> {
    let mut job =
        LayoutJob::simple_singleline(brief(text).replace('\n', " "), FontId::proportional(size), Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// As much of a pack's text as is worth laying out.
pub fn brief(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST)]
}

/// Paints text, and returns where.
pub fn put(painter: &Painter, at: Pos2, align: Align2, text: Arc<Galley>, color: Color32) -> Rect {
    let rect = align.anchor_size(at, text.size());
    // Lines that are centered or set to the right reach out to the left of a galley's origin.
    painter.galley(rect.min - text.rect.min.to_vec2(), text, color);
    rect
}

/// Like [`put`], struck twice, because egui's one weight is light.
pub fn bold(painter: &Painter, at: Pos2, align: Align2, text: Arc<Galley>, color: Color32) -> Rect {
    let shift = if text.size().y > 22.0 * text.rows.len() as f32 { 1.0 / painter.pixels_per_point() } else { 0.0 };
    put(painter, at + vec2(shift, 0.0), align, text.clone(), color);
    put(painter, at, align, text, color)
}

/// Like [`bold`], with a shadow that keeps it legible over the picture.
pub fn shadowed(painter: &Painter, at: Pos2, align: Align2, text: Arc<Galley>, color: Color32) -> Rect {
    put(painter, at + vec2(1.0, 1.0), align, text.clone(), Color32::from_black_alpha(color.a()));
    bold(painter, at, align, text, color)
}

/// A heading in capitals.
pub fn heading(ui: &mut Ui, text: &str, size: f32, color: Color32) {
    let text = capitals(ui.painter(), text, size);
    let (rect, _) = ui.allocate_exact_size(text.size().min(vec2(ui.available_width(), f32::MAX)), Sense::hover());
    bold(&ui.painter_at(rect.expand(1.0)), rect.min, Align2::LEFT_TOP, text, color);
}

/// The heading of a part of a screen.
pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    heading(ui, text, 13.0, ACCENT);
}

/// How lit up a control is, from 0 to 1. A control that the keys or the gamepad reach is scrolled to.
fn glow(response: &Response) -> f32 {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.ctx.animate_bool(response.id, response.hovered() || response.has_focus())
}

/// A button as wide as there is room for. A [`GOLD`] one is filled: it is the next step.
pub fn action(ui: &mut Ui, text: &str, color: Color32, height: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    let glow = glow(&response);
    let (fill, edge, ink) = match color {
        GOLD => (GOLD.lerp_to_gamma(Color32::WHITE, 0.4 * glow), GOLD, NIGHT),
        _ => (RAISED.lerp_to_gamma(color, 0.25 * glow), EDGE.lerp_to_gamma(color, glow), TEXT),
    };
    ui.painter().add(plate(rect, 9.0, fill, edge));
    bold(ui.painter(), rect.center(), Align2::CENTER_CENTER, capitals(ui.painter(), text, height * 0.42), ink);
    response
}

/// A row of a list, which the caller then paints on.
pub fn row(ui: &mut Ui, id: impl egui::AsIdSalt, height: f32, is_selected: bool, sense: Sense) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let response = ui.interact(rect, ui.make_persistent_id(id), sense);
    let light = if is_selected { 0.3 } else { 0.14 * glow(&response) };
    let base = RAISED.lerp_to_gamma(NIGHT, 0.35);
    ui.painter().add(gradient(rect, base.lerp_to_gamma(ACCENT, light), base));
    if is_selected || response.has_focus() {
        ui.painter().rect_filled(
            rect.with_max_x(rect.left() + 3.0),
            0.0,
            if response.has_focus() { GOLD } else { ACCENT },
        );
    }
    response
}

/// A name over a detail, in `rect`.
pub fn two_lines(ui: &Ui, rect: Rect, name: &str, detail: &str, color: Color32) {
    let (painter, middle) = (ui.painter(), pos2(rect.left(), rect.center().y + 2.0));
    bold(painter, middle, Align2::LEFT_BOTTOM, line(painter, name, 16.0, rect.width()), color);
    put(painter, middle, Align2::LEFT_TOP, line(painter, detail, 13.0, rect.width()), DIM);
}

/// A list of `count` rows of one height, of which only those in view are drawn. Another `id` starts at the top.
pub fn list(ui: &mut Ui, id: impl egui::AsIdSalt, count: usize, height: f32, mut draw: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let area = egui::ScrollArea::vertical().id_salt(id).auto_shrink(false);
        area.show_rows(ui, height, count, |ui, rows| rows.for_each(|index| draw(ui, index)));
    });
}

/// A box to type a search in.
pub fn search(ui: &mut Ui, text: &mut String, locale: &Localization) -> Response {
    let edit = egui::TextEdit::singleline(text).hint_text(locale.get("search")).margin(vec2(10.0, 6.0)).char_limit(100);
    ui.add(edit.desired_width(f32::INFINITY))
}

/// Whether every word of a search, in lower case, is in `haystack`.
pub fn matches(haystack: &str, search: &str) -> bool {
    search.split_whitespace().all(|word| haystack.contains(word))
}

/// A gauge, filled from the left.
pub fn bar(painter: &Painter, rect: Rect, fraction: f32, color: Color32) {
    painter.rect_filled(rect.expand(1.0), 1.0, GLASS);
    let (filled, empty) = rect.split_left_right_at_fraction(if fraction > 0.0 { fraction.min(1.0) } else { 0.0 });
    let track = EDGE.gamma_multiply(0.35);
    painter.add(gradient(empty, track, track));
    painter.add(gradient(filled, color.lerp_to_gamma(NIGHT, 0.25), color));
}

/// A problem, with its place and the line at fault.
pub fn problem(ui: &mut Ui, diagnostic: &Diagnostic) {
    let color = if diagnostic.is_error() { BAD } else { GOLD };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(RichText::new(brief(&diagnostic.message)).color(color));
        let line = diagnostic.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = [diagnostic.pack.clone(), diagnostic.file.as_ref().map(|file| format!("{file}{line}"))];
        ui.label(RichText::new(place.into_iter().flatten().collect::<Vec<_>>().join("  ")).monospace().color(DIM));
        if let Some(source) = &diagnostic.source {
            egui::Frame::new()
                .fill(Color32::BLACK)
                .inner_margin(6)
                .show(ui, |ui| ui.label(marked(diagnostic, source, color)));
        }
        if let Some(help) = &diagnostic.help {
            ui.label(RichText::new(brief(help)).size(14.0));
        }
    });
}

/// A source line with the characters at fault underlined.
fn marked(diagnostic: &Diagnostic, source: &str, color: Color32) -> LayoutJob {
    let byte = |characters: u32| source.char_indices().nth(characters as usize).map_or(source.len(), |(at, _)| at);
    let first = diagnostic.column.unwrap_or(1).saturating_sub(1 + diagnostic.source_offset);
    let (start, end) = (byte(first), byte(first.saturating_add(diagnostic.length.unwrap_or(0))));
    let plain = TextFormat::simple(FontId::monospace(13.0), TEXT);
    let fault = TextFormat { color, underline: Stroke::new(1.5, color), ..plain.clone() };
    let mut job = LayoutJob::default();
    for (text, format) in
        [(source[..start].trim_start(), &plain), (&source[start..end], &fault), (&source[end..], &plain)]
    {
        job.append(&printable(text), 0.0, format.clone());
    }
    job
}

/// Stands in for a missing icon: the name's first letter, on a color of the name's own.
pub fn initial(painter: &Painter, rect: Rect, name: &str) {
    let hue = f32::from(starloom_pack::Hash::of(brief(name).as_bytes()).0[0]) / 255.0;
    let rect = Rect::from_center_size(rect.center(), Vec2::splat(rect.size().min_elem() - 4.0));
    painter.add(plate(
        rect,
        rect.width() / 5.0,
        egui::ecolor::Hsva::new(hue, 0.75, 0.16, 1.0).into(),
        Color32::TRANSPARENT,
    ));
    let letter = capitals(painter, &name.chars().take(1).collect::<String>(), rect.height() * 0.55);
    bold(painter, rect.center(), Align2::CENTER_CENTER, letter, TEXT);
}
