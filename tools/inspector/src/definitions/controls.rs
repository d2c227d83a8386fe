//! The control for each type of field.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use bevy_egui::egui::{ComboBox, DragValue, Key, Slider, SliderClamping, TextEdit, Ui, color_picker};
use serde_json::{Value as Json, json};
use starloom_client::toolkit::theme::DIM;
use starloom_content::{AssetClass, Bounds, Type};
use starloom_edit::kind_of_reference;
use starloom_kinds::Color;
use starloom_loader::Catalog;

use super::rows::is_vector;
use crate::editing::choose;

/// The room beside a slider for its number.
const NUMBER: f32 = 58.0;

/// Draws a value of the type `holds`, and returns a new one if it has just been changed. `resting` is the value from
/// before any drag.
pub fn control(ui: &mut Ui, catalog: &Catalog, holds: &Type, value: &Json, resting: &Json) -> Option<Json> {
    let (width, text) = (ui.available_width(), value.as_str().unwrap_or_default());
    let current = if value.is_null() { "none" } else { text };
    if let Some(kind) = referred_kind(catalog, holds, value) {
        return choose(ui, current, width, || ids(catalog, kind)).map(Json::from);
    }
    match (holds, value) {
        (Type::Asset(class), _) => choose(ui, current, width, || assets(catalog, *class)).map(Json::from),
        (_, Json::Null) => {
            ui.colored_label(DIM, "none");
            ui.small_button("Set").clicked().then(|| starter(catalog, holds))
        }
        (_, Json::Bool(on)) => ui.checkbox(&mut on.clone(), "").changed().then(|| (!on).into()),
        (_, Json::Number(_)) => number(ui, holds, value.as_f64()?, resting.as_f64().unwrap_or_default()),
        (_, Json::Array(items)) if is_vector(holds, value) => vector(ui, holds, items),
        (Type::Choice(words), _) => word(ui, words, text),
        (Type::Color | Type::Free, _) if Color::parse(text).is_some() => {
            let Color(mut rgb) = Color::parse(text)?;
            let picked = color_picker::color_edit_button_srgb(ui, &mut rgb).changed().then(|| Color(rgb).to_string());
            picked.or(line(ui, text)).map(Json::from)
        }
        _ => line(ui, text).map(Json::from),
    }
}

/// The kind of definition that a field names, if it names one.
pub fn referred_kind(catalog: &Catalog, holds: &Type, value: &Json) -> Option<&'static str> {
    match holds {
        Type::Reference(kind) => Some(catalog.kind(kind)?.label()),
        Type::Free => kind_of_reference(catalog, value.as_str()?),
        _ => None,
    }
}

/// A value of this type to start from.
pub fn starter(catalog: &Catalog, holds: &Type) -> Json {
    let first = |options: Vec<Cow<str>>| options.first().map(|first| first.as_ref()).into();
    match holds {
        Type::Boolean => true.into(),
        Type::Number(bounds) => {
            let (least, most) = bounds.limits();
            [Some(0.0), Some(1.0), least, most].into_iter().flatten().find(|&it| bounds.broken_by(it).is_none()).into()
        }
        Type::Color => Color::hex(0xffffff).to_string().into(),
        Type::Choice(words) => words.first().map(|(word, _)| word.as_str()).into(),
        Type::Reference(kind) => first(ids(catalog, kind)),
        Type::Asset(class) => first(assets(catalog, *class)),
        Type::List(item, length) => vec![starter(catalog, item); length.unwrap_or(0)].into(),
        Type::Map(_) | Type::Record(_) => json!({}),
        Type::Text | Type::Free => "".into(),
    }
}

fn ids(catalog: &Catalog, kind: &str) -> Vec<Cow<'static, str>> {
    catalog.ids(kind).map(|id| id.as_str().into()).collect()
}

fn assets(catalog: &Catalog, class: AssetClass) -> Vec<Cow<'static, str>> {
    let files = catalog.packs().iter().flat_map(|it| it.pack.files().iter().map(|file| (it.pack.id(), file)));
    let fitting = files.filter(|(_, file)| class.fits_name(file.path()));
    fitting.map(|(pack, file)| format!("{pack}:{}", file.path()).into()).collect()
}

fn bounds(holds: &Type) -> Bounds {
    match holds {
        Type::Number(bounds) => *bounds,
        Type::List(item, _) => bounds(item),
        _ => Bounds::default(),
    }
}

/// A slider spans a field's limits where those are near, and else a round few times its value.
fn span(bounds: Bounds, value: f64) -> RangeInclusive<f64> {
    let size = if value == 0.0 { 2.5 } else { value.abs() };
    let decade = 10f64.powf((size * 3.0).log10().floor());
    let reach = [1.0, 2.0, 5.0, 10.0].into_iter().map(|it| it * decade).find(|&it| it >= size * 3.0).unwrap_or(size);
    let (least, most) = bounds.limits();
    let most = most.filter(|most| *most <= (reach * 5.0).max(10.0)).unwrap_or(reach);
    let least = least.filter(|least| *least >= -reach * 5.0).unwrap_or(if value < 0.0 { -reach } else { 0.0 });
    let step = if bounds.is_whole() { 1.0 } else { (most - least) / 100.0 };
    (if bounds.broken_by(least).is_some() { least + step } else { least })..=most
}

fn number(ui: &mut Ui, holds: &Type, mut value: f64, resting: f64) -> Option<Json> {
    let bounds = bounds(holds);
    // In a free table a whole number is most likely a count. A fraction can still be typed.
    let is_count = bounds.is_whole() || (matches!(holds, Type::Free) && resting.fract() == 0.0 && resting.abs() > 1.0);
    let span = span(bounds, resting);
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER - 6.0).max(24.0);
    let slider =
        Slider::new(&mut value, span.clone()).clamping(SliderClamping::Never).show_value(false).trailing_fill(true);
    let is_slid = ui.add(if is_count { slider.step_by(1.0) } else { slider }).changed();
    let is_typed = digits(ui, &mut value, bounds, (span.end() - span.start()) / 400.0, NUMBER);
    (is_slid || is_typed).then(|| value.into())
}

/// Rounded to what fits in its box: four digits, or all of those before the point.
fn shortened(number: f64) -> f64 {
    let text = if number.abs() < 1000.0 { format!("{number:.3e}") } else { format!("{number:.0}") };
    text.parse().unwrap_or(number)
}

/// A number that can be typed or dragged.
fn digits(ui: &mut Ui, value: &mut f64, bounds: Bounds, speed: f64, width: f32) -> bool {
    let (before, (least, most)) = (*value, bounds.limits());
    let drag = DragValue::new(value).speed(speed).range(least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX));
    let drag = drag.update_while_editing(false).custom_formatter(|number, _| shortened(number).to_string());
    let is_changed = ui.add_sized([width, 20.0], drag).changed();
    if is_changed && bounds.is_whole() {
        *value = value.round();
    }
    // Leaving the box gives back the digits that it showed, which may be fewer than the value has.
    is_changed && *value != before && *value != shortened(before)
}

fn vector(ui: &mut Ui, holds: &Type, items: &[Json]) -> Option<Json> {
    let mut numbers: Vec<f64> = items.iter().filter_map(Json::as_f64).collect();
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = (ui.available_width() / numbers.len() as f32 - 3.0).min(80.0);
    let edit = |is_changed, number: &mut f64| digits(ui, number, bounds(holds), 0.02, width) | is_changed;
    numbers.iter_mut().fold(false, edit).then(|| numbers.into())
}

fn word(ui: &mut Ui, words: &[(String, String)], current: &str) -> Option<Json> {
    let combo = ComboBox::from_id_salt("word").selected_text(current).width(ui.available_width());
    let shown = combo.show_ui(ui, |ui| {
        let offer = |(word, about): &&(String, String)| {
            ui.selectable_label(word == current, word).on_hover_text(about).clicked()
        };
        words.iter().filter(offer).last().map(|(word, _)| word.as_str().into())
    });
    shown.inner.flatten()
}

/// A box of text, which gives its contents once Enter is pressed or it is left. Esc gives them up.
fn line(ui: &mut Ui, current: &str) -> Option<String> {
    let id = ui.id().with("line");
    let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = typed.unwrap_or_else(|| current.into());
    let edit = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY));
    if edit.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    if edit.lost_focus() && text != current && !ui.input(|input| input.key_pressed(Key::Escape)) {
        Some(text)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;

    use super::*;

    #[test]
    fn a_slider_spans_the_limits_or_a_few_times_the_value() {
        let catalog = load_fixture(&[("t/content/a.toml", "")]).catalog;
        let check = |kind, field, value, expected| {
            let holds = catalog.kind(kind).unwrap().schema().root.inner(field).unwrap();
            assert_eq!(span(bounds(holds), value), expected, "{field}");
        };
        check("weapon", "damage", 12.0, 0.0..=50.0);
        check("weapon", "recoil", -3.0, -10.0..=10.0);
        check("weapon", "pellets", 1.0, 1.0..=5.0);
        check("sound", "volume", 0.1, 0.0..=4.0);
        check("planet", "radius", 40.0, 2.0..=200.0);
    }
}
