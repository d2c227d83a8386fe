//! A drop-down list with a search, which stays quick however long it is.

use std::borrow::Cow;

use bevy_egui::egui::{Button, ComboBox, Key, PopupCloseBehavior, ScrollArea, Ui};
use starloom_client::toolkit::parts;
use starloom_pack::printable;

use crate::frame::style;

const ROW: f32 = 22.0;

/// Shows `current`, and returns the option that has just been picked. `options` is called only while it is open.
pub fn choose<'a>(
    ui: &mut Ui,
    current: &str,
    width: f32,
    options: impl FnOnce() -> Vec<Cow<'a, str>>,
) -> Option<String> {
    let combo =
        ComboBox::from_id_salt("chooser").selected_text(printable(current)).width(width).truncate().height(400.0);
    let key = ui.id().with("search");
    let shown = combo.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let mut search: String = ui.data(|data| data.get_temp(key)).unwrap_or_default();
        ui.set_width(width.max(240.0));
        // Else it would shrink with a search, and not grow again.
        ui.set_min_height(292.0);
        style::search(ui, &mut search, "Search").request_focus();
        let (mut options, wanted) = (options(), search.to_lowercase());
        options.retain(|option| wanted.is_empty() || parts::matches(&option.to_lowercase(), &wanted));
        ui.data_mut(|data| data.insert_temp(key, search));
        let mut picked = if ui.input(|input| input.key_pressed(Key::Enter)) { options.first() } else { None };
        ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).show_rows(
            ui,
            ROW,
            options.len(),
            |ui, rows| {
                for option in &options[rows] {
                    if ui.add(Button::selectable(option == current, printable(option)).truncate()).clicked() {
                        picked = Some(option);
                    }
                }
            },
        );
        picked.inspect(|_| ui.close()).map(|option| option.to_string())
    });
    if shown.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(key));
    }
    shown.inner.flatten()
}
