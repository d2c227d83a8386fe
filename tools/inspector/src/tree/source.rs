//! The text of the file that declares a node.

use std::ops::Range;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, TextFormat, Ui, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{ACCENT, DIM, GOLD, GOOD, NIGHT, TEXT};
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_pack::printable;
use starloom_script::NodeView;

use crate::frame::style;

const LINE: f32 = 15.0;
const GUTTER: f32 = 34.0;
const KEYWORDS: &str = "and break continue do else elseif end false for function if in local nil not or repeat return \
                        then true type until while";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Plain,
    Keyword,
    Text,
    Number,
    Comment,
}

/// Shows where a node is declared. If a function declares it, as a library's does, the line that called that is offered too.
pub fn show(ui: &mut Ui, catalog: &Catalog, node: &NodeView) {
    show_with_caller(ui, catalog, "Made in", (node.pack, node.file, node.line), node.caller);
}

/// A pack, one of its files, and a line of that.
type Place = (Id, &'static str, u32);

/// Shows a line, or at a click the one that called it.
pub fn show_with_caller(ui: &mut Ui, catalog: &Catalog, word: &str, mut shown: Place, caller: Option<Place>) {
    if let Some(caller) = caller {
        // Of another pack's library, a designer mostly wants their own line.
        let is_foreign = caller.0 != shown.0;
        let id = ui.id().with(("shows caller", is_foreign));
        let mut shows_caller = ui.data(|data| data.get_temp(id)).unwrap_or(is_foreign);
        ui.horizontal(|ui| {
            for (is_caller, word, (_, file, line)) in [(false, word, shown), (true, "Called from", caller)] {
                ui.selectable_value(&mut shows_caller, is_caller, format!("{word} {}", short_place(file, line)));
            }
        });
        ui.data_mut(|data| data.insert_temp(id, shows_caller));
        shown = if shows_caller { caller } else { shown };
    }
    show_file(ui, catalog, shown.0, shown.1, shown.2);
}

/// The name of a file without its folders, and a line.
pub fn short_place(file: &str, line: u32) -> String {
    format!("{}:{line}", printable(parts::brief(file.rsplit('/').next().unwrap_or(file))))
}

/// Shows a pack's file, and scrolls to a line of it whenever that changes.
fn show_file(ui: &mut Ui, catalog: &Catalog, id: Id, file: &'static str, number: u32) {
    let pack = catalog.pack(&id).map(|it| &it.pack);
    ui.horizontal(|ui| {
        let folder = pack.and_then(|pack| pack.origin().folder());
        if let Some(folder) = folder
            && ui.small_button("Copy path").on_hover_text("The file and line, for your editor").clicked()
        {
            let path = folder.join(file);
            ui.copy_text(format!("{}:{}", std::path::absolute(&path).unwrap_or(path).display(), number));
        }
        style::code(ui, &format!("{id}  {}:{number}", printable(file)), DIM);
    });
    let Some(text) = pack.and_then(|pack| pack.file(file)?.text().ok()) else {
        style::hint(ui, "The file cannot be read.");
        return;
    };
    let (lines, own): (Vec<_>, _) = (text.lines().collect(), (number as usize).saturating_sub(1));
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 3.0, NIGHT);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = ScrollArea::both().id_salt("source").auto_shrink(false).min_scrolled_height(0.0);
    let place = (id, file, number);
    if ui.data_mut(|data| data.get_temp_mut_or_default::<Option<_>>(ui.id()).replace(place)) != Some(place) {
        area = area.scroll_offset(vec2(0.0, own.saturating_sub(2) as f32 * LINE));
    }
    area.show_rows(ui, LINE, lines.len(), |ui, rows| rows.for_each(|row| line(ui, row + 1, lines[row], row == own)));
}

fn line(ui: &mut Ui, number: usize, text: &str, is_own: bool) {
    let font = FontId::monospace(11.5);
    let code = ui.painter().layout_job(highlight(&printable(&parts::brief(text).replace('\t', "  ")), &font));
    let (rect, _) = ui.allocate_exact_size(vec2(GUTTER + code.size().x + 6.0, LINE), Sense::hover());
    if is_own {
        let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
        ui.painter().rect_filled(band, 0.0, NIGHT.lerp_to_gamma(ACCENT, 0.22));
    }
    let color = if is_own { TEXT } else { DIM.gamma_multiply(0.5) };
    ui.painter().text(rect.left_center() + vec2(GUTTER - 8.0, 0.0), Align2::RIGHT_CENTER, number, font, color);
    parts::put(ui.painter(), rect.left_center() + vec2(GUTTER, 0.0), Align2::LEFT_CENTER, code, TEXT);
}

fn highlight(line: &str, font: &FontId) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (range, token) in tokens(line) {
        let color = match token {
            Token::Plain => TEXT,
            Token::Keyword => ACCENT,
            Token::Text => GOOD,
            Token::Number => GOLD,
            Token::Comment => Color32::from_rgb(122, 138, 168),
        };
        job.append(&line[range], 0.0, TextFormat::simple(font.clone(), color));
    }
    job
}

/// Cuts one line of Luau into pieces to color.
fn tokens(line: &str) -> impl Iterator<Item = (Range<usize>, Token)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &line[start..];
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        let (length, token) = match rest.chars().next()? {
            _ if rest.starts_with("--") => (rest.len(), Token::Comment),
            quote @ ('"' | '\'' | '`') => (quoted(rest, quote), Token::Text),
            '0'..='9' => (word, Token::Number),
            _ if KEYWORDS.split(' ').any(|keyword| keyword == &rest[..word]) => (word, Token::Keyword),
            other => (word.max(other.len_utf8()), Token::Plain),
        };
        start += length;
        Some((start - length..start, token))
    })
}

/// The length of the string that `text` opens with.
fn quoted(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let mut closes = |letter| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        letter == quote && !was_escaped
    };
    text.char_indices().skip(1).find(|&(_, letter)| closes(letter)).map_or(text.len(), |(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: &str, expected: &[(&str, Token)]) {
        let pieces: Vec<_> = tokens(line).map(|(range, token)| (&line[range], token)).collect();
        assert_eq!(pieces.iter().map(|piece| piece.0).collect::<String>(), line);
        assert_eq!(pieces.into_iter().filter(|piece| piece.1 != Token::Plain).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_line_is_colored_and_loses_nothing() {
        use Token::*;
        check("return ended2 < 30 -- if", &[("return", Keyword), ("30", Number), ("-- if", Comment)]);
        check(r#"f("a\"--", 'é\\')"#, &[(r#""a\"--""#, Text), (r"'é\\'", Text)]);
        check("→ \"open", &[("\"open", Text)]);
        check("", &[]);
    }
}
