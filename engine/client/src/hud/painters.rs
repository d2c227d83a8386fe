//! How large each kind of widget is, and how it is drawn and worked. The protocol's `widget/kinds.rs` declares them.

use bevy_egui::egui::{
    self, Align, Align2, Color32, Direction, DragAndDrop, FontId, Id, LayerId, Layout, Order, Rect, Response, Sense,
    Stroke, StrokeKind, TextEdit, Ui, UiBuilder, Vec2, vec2,
};
use starloom_protocol::Command;
use starloom_protocol::widget::{Button, ImageId, Input, Slider, Toggle, WidgetId, WidgetKind, WidgetValue};
use starloom_render::Quality;

use super::layout::{Measured, TYPE};
use super::radar;
use super::script_widgets::{Place, WidgetPainter};
use crate::session::PlayerCommand;
use crate::widgets::parts;
use crate::widgets::pictures::pixels;
use crate::widgets::theme::{self, ACCENT, EDGE, GLASS, GOLD, NIGHT, PANEL, TEXT};

/// Points, before a widget's scale: across a radar and a model, the height of an image, and the length of a bar.
const RADAR: f32 = 150.0;
const MODEL: f32 = 96.0;
const IMAGE: f32 = 32.0;
const BAR: f32 = 200.0;
/// The height of an input, a slider's rail with its handle, and a toggle.
const LINE: f32 = 24.0;
const GAP: f32 = 6.0;

/// The id of the button that is being dragged.
struct Dragged(String);

impl WidgetPainter<'_> {
    /// The size of a widget whose children have been measured.
    pub(super) fn size(&mut self, gui: &egui::Context, it: &Measured) -> Vec2 {
        let (scale, length) = (it.scale(), it.widget.width.unwrap_or(BAR * it.scale()));
        match &it.widget.kind {
            WidgetKind::Text(label) => self.text_size(gui, it, &label.text),
            WidgetKind::Bar(_) => vec2(length, it.widget.height.unwrap_or(18.0)),
            WidgetKind::Button(button) => {
                let (face, contents) = (self.face_size(gui, it, button), it.contents_size());
                vec2(face.x.max(contents.x), face.y + contents.y) + 2.0 * it.padding()
            }
            WidgetKind::Input(_) => vec2(length, (LINE + GAP) * scale),
            WidgetKind::Slider(slider) => {
                let text = self.text_size(gui, it, &slider.text);
                vec2(length.max(text.x + 60.0 * scale), text.y + LINE * scale)
            }
            WidgetKind::Toggle(toggle) => {
                let text = self.text_size(gui, it, &toggle.text);
                vec2(text.x + (1.5 * LINE + GAP) * scale, text.y.max(LINE * scale))
            }
            WidgetKind::Image(image) => vec2(self.pictures.aspect(image.file.0), 1.0) * IMAGE * scale,
            WidgetKind::Row(_) | WidgetKind::Column(_) | WidgetKind::Grid(_) => it.contents_size(),
            WidgetKind::Panel(_) => it.contents_size() + 2.0 * it.padding(),
            WidgetKind::Radar(_) => Vec2::splat(RADAR * scale),
            WidgetKind::Arrow(_) => Vec2::ZERO,
            WidgetKind::Model(_) => Vec2::splat(MODEL * scale),
        }
    }

    /// Only what is worked or scrolled gets a `Ui` of its own, which would cost a label more than its painting does.
    pub(super) fn paint(&mut self, ui: &mut Ui, it: &Measured, rect: Rect, place: Place) {
        let (painter, color) = (ui.painter(), it.widget.color.map(theme::of_pack));
        match &it.widget.kind {
            WidgetKind::Text(label) => {
                let text = self.text(ui.ctx(), it, &label.text);
                let left = (rect.width() - text.size().x) * it.align.to_factor();
                place.write(painter, rect.min + vec2(left, 0.0), Align2::LEFT_TOP, text, it.color(TEXT));
            }
            WidgetKind::Bar(bar) => {
                parts::bar(painter, rect, bar.value, it.color(ACCENT).gamma_multiply(0.8));
                let text = parts::line(painter, &self.locale.text(&bar.text), 13.0, rect.width());
                parts::shadowed(painter, rect.center(), Align2::CENTER_CENTER, text, TEXT);
            }
            WidgetKind::Button(button) => self.button(&mut room(ui, it, rect, place.id), it, button, place),
            WidgetKind::Input(input) => self.input(&mut room(ui, it, rect, place.id), it, input),
            WidgetKind::Slider(slider) => self.slider(&room(ui, it, rect, place.id), it, slider, place),
            WidgetKind::Toggle(toggle) => self.toggle(&room(ui, it, rect, place.id), it, toggle, place),
            WidgetKind::Image(image) => self.image(painter, rect, image.file, it.color(Color32::WHITE)),
            WidgetKind::Row(_) | WidgetKind::Column(_) | WidgetKind::Grid(_) => self.contents(ui, it, rect, place),
            WidgetKind::Panel(_) => {
                let fill = if it.widget.is_modal { PANEL } else { GLASS };
                painter.add(parts::plate(rect, it.padding().x, fill, color.unwrap_or(EDGE)));
                self.contents(ui, it, rect.shrink2(it.padding()), Place { is_backed: true, ..place });
            }
            WidgetKind::Radar(map) => {
                radar::paint(painter, rect, map.range, &map.kinds, &self.match_view, &self.rig, it.color(EDGE));
            }
            // It is drawn in the world, wherever in a tree it is written.
            WidgetKind::Arrow(_) => {}
            WidgetKind::Model(model) => {
                let (is_smooth, tint) = (*self.quality != Quality::Low, it.color(Color32::WHITE));
                self.previews.paint(painter, place.id, rect, model.preview, is_smooth, &self.match_view, tint);
            }
        }
    }

    fn image(&mut self, painter: &egui::Painter, rect: Rect, file: ImageId, tint: Color32) {
        if let Some(image) = self.pictures.image(file.0, pixels(painter, rect)) {
            image.paint(painter, rect, tint);
        }
    }

    fn change(&mut self, id: &WidgetId, value: WidgetValue) {
        self.commanded.write(PlayerCommand(Command::Change { id: id.0.clone(), value }));
    }

    /// The size of a button's icon and words. Above its children, they take no room if there are none.
    fn face_size(&mut self, gui: &egui::Context, it: &Measured, button: &Button) -> Vec2 {
        let (text, scale) = (self.text_size(gui, it, &button.text), it.scale());
        let gap = if text.x > 0.0 { GAP } else { 0.0 };
        match button.icon {
            Some(_) => vec2(text.x + (IMAGE + gap) * scale, text.y.max(IMAGE * scale)),
            None if text.x == 0.0 && !button.children.is_empty() => Vec2::ZERO,
            None => text,
        }
    }

    /// All that is on a button.
    fn face(&mut self, ui: &mut Ui, it: &Measured, button: &Button, place: Place) {
        let (inner, size) = (ui.max_rect().shrink2(it.padding()), self.face_size(ui.ctx(), it, button));
        let align = if it.align == Align::Center { Align2::CENTER_TOP } else { Align2::LEFT_TOP };
        let (face, text) = (align.align_size_within_rect(size, inner), self.text(ui.ctx(), it, &button.text));
        if let Some(file) = button.icon {
            let icon = Align2::LEFT_CENTER.align_size_within_rect(Vec2::splat(IMAGE * it.scale()), face);
            self.image(ui.painter(), icon, file, Color32::WHITE);
        }
        parts::put(ui.painter(), face.right_center(), Align2::RIGHT_CENTER, text, it.color(TEXT));
        let below = align.align_size_within_rect(it.contents_size(), inner.with_min_y(face.bottom()));
        self.contents(ui, it, below, Place { is_backed: true, ..place });
    }

    fn button(&mut self, ui: &mut Ui, it: &Measured, button: &Button, place: Place) {
        let rect = ui.max_rect();
        let sense = if button.is_draggable { Sense::click_and_drag() } else { Sense::click() };
        let response = ui.add(egui::Button::new("").selected(button.is_selected).min_size(rect.size()).sense(sense));
        self.face(&mut ui.new_child(UiBuilder::new().max_rect(rect)), it, button, place);
        if let (true, Some(pointer)) = (response.dragged(), ui.ctx().pointer_latest_pos()) {
            // It is drawn in its place and moved afterward, so that it does not come between the pointer and a target.
            let layer = LayerId::new(Order::Tooltip, Id::new("dragged"));
            let mut copy = ui.new_child(UiBuilder::new().layer_id(layer).max_rect(rect));
            self.face(&mut copy, it, button, Place { id: layer.id, ..place });
            ui.ctx().transform_layer_shapes(layer, egui::emath::TSTransform::from_translation(pointer - rect.center()));
        }
        if response.clicked() {
            self.commanded.write(PlayerCommand(Command::Click(button.id.0.clone())));
        }
        if !button.is_disabled {
            self.drag_and_drop(ui, &response, &button.id.0);
        }
    }

    fn drag_and_drop(&mut self, ui: &Ui, response: &Response, id: &str) {
        if response.drag_started_by(egui::PointerButton::Primary) {
            DragAndDrop::set_payload(ui.ctx(), Dragged(id.to_owned()));
        }
        if response.dnd_hover_payload::<Dragged>().is_some_and(|dragged| dragged.0 != id) {
            ui.painter().rect_stroke(response.rect, 2.0, Stroke::new(2.0, GOLD), StrokeKind::Inside);
        }
        if let Some(dragged) = response.dnd_release_payload::<Dragged>().filter(|dragged| dragged.0 != id) {
            self.commanded.write(PlayerCommand(Command::Drag { from: dragged.0.clone(), to: Some(id.to_owned()) }));
        }
    }

    /// Call it once every button has been drawn, and has had its chance to take what is dropped.
    pub(super) fn drop_into_world(&mut self, context: &egui::Context) {
        let is_dropped = context.input(|input| input.pointer.any_released()) && !context.is_pointer_over_egui();
        if is_dropped && let Some(dragged) = DragAndDrop::take_payload::<Dragged>(context) {
            self.commanded.write(PlayerCommand(Command::Drag { from: dragged.0.clone(), to: None }));
        }
    }

    /// While it has the focus it shows what is being typed, which the match has not heard of yet.
    fn input(&mut self, ui: &mut Ui, it: &Measured, input: &Input) {
        let (id, value) = (Id::new(("input", &input.id.0)), input.value.0.as_deref().unwrap_or_default());
        let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
        let line = TextEdit::singleline(&mut typed)
            .id(id)
            .char_limit(input.max_length as usize)
            .hint_text(self.locale.text(&input.text))
            .font(FontId::proportional(TYPE * it.scale()))
            .text_color(it.color(TEXT))
            .vertical_align(Align::Center)
            .desired_width(ui.max_rect().width());
        let response = ui.add(line);
        typed.retain(|letter| !letter.is_control());
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed));
        } else if response.lost_focus()
            && !is_pressed(egui::Key::Escape)
            && (typed != value || is_pressed(egui::Key::Enter))
        {
            self.change(&input.id, WidgetValue::Text(typed));
        }
    }

    /// Its words and its value stand over its rail.
    fn slider(&mut self, ui: &Ui, it: &Measured, slider: &Slider, place: Place) {
        let (rect, painter, radius) = (ui.max_rect(), ui.painter(), 7.0 * it.scale());
        let lane = rect.with_min_y(rect.bottom() - LINE * it.scale());
        let rail = Rect::from_center_size(lane.center(), vec2(lane.width() - 2.0 * radius, radius * 0.6));
        let (response, span) =
            (ui.interact(lane, place.id.with("rail"), Sense::click_and_drag()), slider.max - slider.min);
        let before = slider.value.unwrap_or(slider.min);
        let mut value = before;
        if let Some(pointer) = response.interact_pointer_pos() {
            value = slider.min + span * f64::from((pointer.x - rail.left()) / rail.width());
        } else if response.has_focus() {
            let keeps_arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, keeps_arrows));
            let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
            let step = if slider.step > 0.0 { slider.step } else { span / 20.0 };
            value += step * (presses(egui::Key::ArrowRight) - presses(egui::Key::ArrowLeft));
        }
        let value = slider.nearest(value);
        if value != before {
            self.change(&slider.id, WidgetValue::Number(value));
        }
        let share = if span > 0.0 { ((value - slider.min) / span) as f32 } else { 0.0 };
        parts::bar(painter, rail, share, it.color(ACCENT));
        let handle = if response.hovered() || response.has_focus() { GOLD } else { TEXT };
        painter.circle(rail.lerp_inside([share, 0.5]), radius, handle, Stroke::new(1.0, NIGHT));
        let number =
            parts::line(painter, &((value * 100.0).round() / 100.0).to_string(), TYPE * it.scale(), rect.width());
        place.write(painter, rect.left_top(), Align2::LEFT_TOP, self.text(ui.ctx(), it, &slider.text), TEXT);
        place.write(painter, rect.right_top(), Align2::RIGHT_TOP, number, it.color(ACCENT));
    }

    fn toggle(&mut self, ui: &Ui, it: &Measured, toggle: &Toggle, place: Place) {
        let (rect, painter, is_on) = (ui.max_rect(), ui.painter(), toggle.value.unwrap_or_default());
        let response = ui.interact(rect, place.id.with("switch"), Sense::click());
        if response.clicked() {
            self.change(&toggle.id, WidgetValue::Flag(!is_on));
        }
        let switch = Align2::LEFT_CENTER.align_size_within_rect(vec2(1.5, 0.75) * LINE * it.scale(), rect);
        let radius = switch.height() / 2.0;
        painter.rect_filled(switch, radius, if is_on { it.color(ACCENT) } else { EDGE });
        let knob = switch.shrink(radius).lerp_inside([f32::from(is_on), 0.5]);
        painter.circle_filled(
            knob,
            radius * 0.75,
            if response.hovered() || response.has_focus() { GOLD } else { TEXT },
        );
        let beside = switch.right_center() + vec2(GAP * it.scale(), 0.0);
        place.write(painter, beside, Align2::LEFT_CENTER, self.text(ui.ctx(), it, &toggle.text), TEXT);
    }
}

/// A `Ui` that a widget which can be worked fills exactly.
fn room(ui: &mut Ui, it: &Measured, rect: Rect, id: Id) -> Ui {
    let layout = Layout::centered_and_justified(Direction::LeftToRight);
    let mut room = ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(layout));
    let spacing = room.spacing_mut();
    (spacing.button_padding, spacing.interact_size) = (Vec2::ZERO, Vec2::ZERO);
    if it.widget.kind.is_disabled() {
        room.disable();
    }
    room
}
