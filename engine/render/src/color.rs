//! Colors, from definitions and for teams.

use bevy::prelude::*;
use starloom_kinds::{self as kinds, Id};

use crate::view::MatchView;

/// For what belongs to no team.
const NEUTRAL: kinds::Color = kinds::Color::hex(0xf0b64a);

/// The color of a team's people, ships and shots.
pub fn team_color(match_view: &MatchView, team: Option<Id>) -> Color {
    let [red, green, blue] = of_team(match_view, team).0;
    Color::srgb_u8(red, green, blue)
}

pub fn of_team(match_view: &MatchView, team: Option<Id>) -> kinds::Color {
    let Some(team) = team else { return NEUTRAL };
    let listed = match_view.mode().and_then(|mode| mode.teams.get(team.as_str()));
    listed.map_or_else(|| of_word(&team), |listed| listed.color)
}

/// A definition's own color if it has one, else the team's, as shaders take it.
pub fn own_or_team(own: Option<kinds::Color>, match_view: &MatchView, team: Option<Id>) -> Vec3 {
    linear(own.unwrap_or_else(|| of_team(match_view, team)))
}

/// A color as shaders take it.
pub fn linear(color: kinds::Color) -> Vec3 {
    let [red, green, blue] = color.0;
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3()
}

/// Words that differ in one letter, such as `a` and `b`, land a golden angle or so apart on the color wheel.
fn of_word(word: &str) -> kinds::Color {
    let number = word.bytes().fold(0_u32, |number, byte| number.wrapping_mul(31).wrapping_add(byte.into()));
    let hue = (number % 360 * 137 % 360) as f32;
    kinds::Color(Srgba::from(Hsla::hsl(hue, 0.8, 0.58)).to_u8_array_no_alpha())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unlisted_teams_are_easy_to_tell_apart() {
        for (one, other) in [("a", "b"), ("team_1", "team_2"), ("b", "c")] {
            assert!(linear(of_word(one)).distance(linear(of_word(other))) > 0.5, "{one} and {other}");
        }
    }
}
