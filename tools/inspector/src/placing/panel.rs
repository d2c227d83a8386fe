//! The dock: the tools, the list of placed entities, and the numbers of the selected one.

use bevy::prelude::*;
use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::{self, Align2, Button, ComboBox, DragValue, Grid, Key, Sense, TextEdit, TextStyle, Ui};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{BAD, DIM, GOLD, TEXT};
use starloom_kinds::{ColliderShape, Id, Mode};
use starloom_pack::{Error, printable};
use starloom_sim::EntityKind;

use super::extent::fit_collider;
use super::gizmo::AXIS_COLORS;
use super::placements::{PlacedEntity, SCALES};
use super::{PlacingContext, PlacingTab, Tool};
use crate::editing::PackEditor;
use crate::frame::style;

const ROW: f32 = 20.0;
/// The height that is kept for the selection's numbers and buttons.
const DETAILS: f32 = 216.0;

/// Something that the panel asks of the rest of the inspector.
pub enum PanelRequest {
    ShowDefinition(PlacedEntity),
    Follow(String),
}

impl PlacingTab {
    pub fn panel(&mut self, ui: &mut Ui, context: &PlacingContext, editor: &mut PackEditor) -> Option<PanelRequest> {
        editor.header(ui, context.mode, 3);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = ui.available_width() / Tool::ALL.len() as f32 - 3.0;
            for (tool, name, key) in Tool::ALL {
                if ui
                    .add_sized([width, 24.0], Button::new(name).selected(self.tool == tool))
                    .on_hover_text(format!("Key {}", key.name()))
                    .clicked()
                {
                    self.tool = tool;
                }
            }
        });
        match self.tool {
            Tool::Handles(_) => return self.placed(ui, context, editor),
            Tool::Add => {
                style::hint(ui, "Choose a definition, and click in the world.");
                ui.horizontal(|ui| {
                    ui.colored_label(DIM, "Team");
                    team(ui, context, &mut self.team);
                });
                let kinds = EntityKind::ALL.map(EntityKind::name);
                self.chosen_definition = self
                    .browser
                    .show(ui, context.catalog, editor.revision(), &kinds, self.chosen_definition)
                    .or(self.chosen_definition);
            }
            Tool::Wall => self.wall_options(ui, context),
            Tool::Route => self.route_options(ui, context),
        }
        None
    }

    fn wall_options(&mut self, ui: &mut Ui, context: &PlacingContext) {
        style::hint(
            ui,
            "Click points on the ground. Enter, or a click on the first or last point, raises the wall. Backspace takes a point back.",
        );
        Grid::new("wall").show(ui, |ui| {
            for (name, meters, most) in
                [("Height", &mut self.walls.height, 50.0), ("Thickness", &mut self.walls.thickness, 5.0)]
            {
                ui.colored_label(DIM, name);
                ui.add(egui::Slider::new(meters, 0.1..=most).logarithmic(true).max_decimals(1).suffix(" m"));
                ui.end_row();
            }
        });
        if ui.add_enabled(self.walls.points.len() > 1, Button::new("Raise the wall")).clicked() {
            self.raise_walls(context);
        }
    }

    fn placed(&mut self, ui: &mut Ui, context: &PlacingContext, editor: &mut PackEditor) -> Option<PanelRequest> {
        let rest = ui.available_rect_before_wrap();
        let (list, details) = rest.split_top_bottom_at_y((rest.bottom() - DETAILS).max(rest.top() + 60.0));
        let followed = self.list(&mut parts::within(ui, list), context).map(PanelRequest::Follow);
        let (ui, selection) = (&mut parts::within(ui, details), self.placements.selection());
        let Some((key, first)) = selection.first().cloned() else {
            style::section(ui, "Nothing selected");
            style::hint(ui, "Click a placed entity, or draw a lasso round several. Shift adds to the selection.");
            style::hint(
                ui,
                "Drag an entity to slide it over the ground, or drag a handle. Ctrl snaps, and Esc gives a drag up.",
            );
            style::hint(ui, "Only what the mode's `placed` lists can be selected, and not what its script spawns.");
            return followed;
        };
        let is_one = selection.len() == 1;
        ui.add_space(6.0);
        if is_one {
            ui.horizontal(|ui| self.key(ui, &key, context, editor));
        } else {
            style::code(ui, &format!("{} entities", selection.len()), GOLD);
        }
        Grid::new("numbers").spacing([4.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
            if let Some(placed) = is_one.then(|| numbers(ui, first)).flatten() {
                self.placements.put("change", &key, Some(placed));
            }
            vector(ui, "Clone by", &mut self.clone_offset, 0.05, -10_000.0..=10_000.0);
        });
        self.buttons(ui, context, &selection);
        let is_alike =
            selection.iter().all(|(_, placed)| (placed.kind, placed.definition) == (first.kind, first.definition));
        let overlays = is_alike && definition(ui, context, first, editor);
        if overlays { Some(PanelRequest::ShowDefinition(first)) } else { followed }
    }

    /// The selected entity's key, which can be typed over.
    fn key(&mut self, ui: &mut Ui, key: &str, context: &PlacingContext, editor: &mut PackEditor) {
        let typed = self.renaming.take().filter(|(old, _)| old == key);
        let mut text = typed.map_or_else(|| printable(key).into_owned(), |(_, text)| text);
        ui.colored_label(DIM, "Key");
        let field = TextEdit::singleline(&mut text).id_salt(key).font(TextStyle::Monospace).text_color(GOLD);
        let mut shown = field.desired_width(f32::INFINITY).show(ui);
        let field = shown.response.response.on_hover_text("Type another key to rename it");
        if field.gained_focus() {
            shown.state.cursor.set_char_range(Some(CCursorRange::select_all(&shown.galley)));
            shown.state.store(ui.ctx(), field.id);
        }
        let new = text.trim();
        if field.has_focus() {
            self.renaming = Some((key.into(), text));
        } else if field.lost_focus() && new != printable(key) && !ui.input(|input| input.key_pressed(Key::Escape)) {
            let change = self.placements.rename(key, new, context.mode);
            editor.propose(context.mode, format!("rename {key} to {new}"), vec![change]);
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &PlacingContext, selection: &[(String, PlacedEntity)]) {
        ui.horizontal(|ui| {
            if ui.button("Clone").on_hover_text("A copy, this far along its own axes (Ctrl+D)").clicked() {
                self.clone_selection(context);
            }
            if ui.button("Stand").on_hover_text("Set it upright on the ground").clicked() {
                self.stand(context);
            }
            if ui.button("Delete").on_hover_text("Delete key").clicked() {
                self.delete();
            }
            let mut side = selection[0].1.team;
            if team(ui, context, &mut side) {
                selection.iter().for_each(|(key, placed)| {
                    self.placements.put("change the team of", key, Some(PlacedEntity { team: side, ..*placed }))
                });
            }
        });
    }

    /// Returns a key that has been clicked twice.
    fn list(&mut self, ui: &mut Ui, context: &PlacingContext) -> Option<String> {
        style::search(
            ui,
            &mut self.search,
            &format!("Search {} placed in {}", self.placements.entities.len(), printable(&context.mode)),
        );
        let search = self.search.to_lowercase();
        let is_found = |(key, placed): &(&String, &PlacedEntity)| {
            search.is_empty() || parts::matches(&format!("{key} {}", placed.definition).to_lowercase(), &search)
        };
        let (found, mut clicked): (Vec<_>, _) = (self.placements.entities.iter().filter(is_found).collect(), None);
        parts::list(ui, "placed", found.len(), ROW, |ui, index| {
            let (key, placed) = found[index];
            let row = parts::row(ui, index, ROW, self.placements.selected.contains(key), Sense::CLICK);
            let (painter, rect) = (ui.painter(), row.rect.shrink2(egui::vec2(8.0, 0.0)));
            let (detail, color) = if context.living(key).is_some() {
                (placed.definition.as_str(), DIM)
            } else {
                ("not in the match", BAD)
            };
            let detail = parts::put(
                painter,
                rect.right_center(),
                Align2::RIGHT_CENTER,
                parts::line(painter, detail, 11.5, rect.width() * 0.45),
                color,
            );
            parts::put(
                painter,
                rect.left_center(),
                Align2::LEFT_CENTER,
                parts::line(painter, &printable(key), 13.0, detail.left() - rect.left() - 6.0),
                TEXT,
            );
            if row.clicked() {
                clicked = Some((key.clone(), row.double_clicked()));
            }
        });
        let (key, is_twice) = clicked?;
        self.pick(Some(key.clone()), ui.input(|input| input.modifiers.shift));
        if is_twice { Some(key) } else { None }
    }
}

/// Returns the entity as its numbers have just been changed.
fn numbers(ui: &mut Ui, mut placed: PlacedEntity) -> Option<PlacedEntity> {
    let (mut degrees, before) = (placed.degrees(), placed);
    vector(ui, "Position", &mut placed.pose.translation, 0.05, -1e9..=1e9);
    if placed.kind != EntityKind::Planet && vector(ui, "Rotation", &mut degrees, 0.5, -360.0..=360.0) {
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        placed.pose.rotation = Quat::from_euler(EulerRot::XYZEx, x, y, z);
    }
    if placed.kind == EntityKind::Prop {
        vector(ui, "Scale", &mut placed.pose.scale, 0.01, SCALES[0]..=SCALES[1]);
    }
    if placed != before { Some(placed) } else { None }
}

/// A row of a grid. Returns whether it was changed.
fn vector(ui: &mut Ui, name: &str, value: &mut Vec3, speed: f32, range: std::ops::RangeInclusive<f32>) -> bool {
    let before = *value;
    ui.colored_label(DIM, name);
    for (index, color) in AXIS_COLORS.into_iter().enumerate() {
        let drag = DragValue::new(&mut value[index]).speed(speed).range(range.clone()).clamp_existing_to_range(false);
        let rect = ui.add_sized([68.0, 20.0], drag.max_decimals(2).update_while_editing(false)).rect;
        ui.painter().vline(rect.left() + 1.0, rect.y_range().shrink(3.0), (2.0, color));
    }
    ui.end_row();
    *value != before
}

/// Offers the mode's teams. Returns whether one was picked.
fn team(ui: &mut Ui, context: &PlacingContext, team: &mut Option<Id>) -> bool {
    let name = |team: Option<Id>| printable(team.map_or("no team", |team| team.as_str()));
    let teams = context.catalog.get::<Mode>(context.mode).into_iter().flat_map(|mode| mode.teams.keys());
    let combo =
        ComboBox::from_id_salt("team").selected_text(name(*team)).width(ui.available_width().min(140.0)).truncate();
    let shown = combo.show_ui(ui, |ui| {
        let options = std::iter::once(None).chain(teams.map(|team| Some(Id::from(team.as_str()))));
        options.filter(|&option| ui.selectable_value(team, option, name(option)).clicked()).count() > 0
    });
    shown.inner == Some(true)
}

/// What can be done to the definition, and so to every entity made from it. Returns whether it is to be shown.
fn definition(ui: &mut Ui, context: &PlacingContext, placed: PlacedEntity, editor: &mut PackEditor) -> bool {
    let id = placed.definition;
    if placed.kind == EntityKind::Prop {
        ui.horizontal(|ui| {
            ui.colored_label(DIM, "Fit collider");
            for shape in [ColliderShape::Box, ColliderShape::Cylinder, ColliderShape::Sphere] {
                if ui
                    .button(format!("{shape:?}"))
                    .on_hover_text(format!("Round the model or parts of every {id}"))
                    .clicked()
                {
                    match fit_collider(context.catalog, id, shape) {
                        Some(changes) => editor.propose(id, format!("fit the collider of {id}"), changes),
                        None => editor.fail(Error::new(format!("`{id}` has no model or parts to fit a collider to"))),
                    }
                }
            }
        });
    }
    ui.link(format!("{} {id}", placed.kind.name())).on_hover_text("Show its definition").clicked()
}
