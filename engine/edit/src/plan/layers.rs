//! Works back from a finished value, through the layers that come after a site, to what the site must give.

use serde_json::Value as Json;
use starloom_content::Type;
use starloom_loader::{Stage, Step};
use starloom_pack::Error;

use super::TOLERANCE;
use super::order::LoadOrder;
use super::site::{Site, is_generator};
use crate::syntax::{is_same, is_within};

/// A field's steps, split at a site.
pub struct Layers<'a> {
    /// The value that the site starts from.
    pub before: &'a Json,
    pub is_written_before: bool,
    pub own: &'a [Step],
    pub later: &'a [Step],
}

impl<'a> Layers<'a> {
    pub fn split(steps: &'a [Step], site: &Site, pack: &str, order: &LoadOrder) -> Self {
        let own = (site.stage, order.get(pack), false, site.file.as_str());
        let rank = |step: &'a Step| {
            let file = step.file.as_deref().unwrap_or_default();
            (step.stage, step.pack.as_ref().and_then(|pack| order.get(pack)), is_generator(file), file)
        };
        let start = steps.iter().take_while(|step| rank(step) < own).count();
        let end = start + steps[start..].iter().take_while(|step| rank(step) == own).count();
        Self {
            before: steps[..start].last().map_or(&Json::Null, |step| &step.value),
            is_written_before: steps[..start].iter().any(|step| step.stage != Stage::Default),
            own: &steps[start..end],
            later: &steps[end..],
        }
    }
}

/// `pack` and what it does to the field, with the place.
pub fn describe(step: &Step) -> String {
    let operand = step.operand.as_ref().map(Json::to_string).unwrap_or_default();
    let effect = match step.op {
        "set" => format!("sets `{}` to {operand}", step.field),
        "unset" => format!("unsets `{}`", step.field),
        "multiply" => format!("multiplies it by {operand}"),
        op => format!("{op}s {operand}"),
    };
    let (pack, file) = (step.pack.as_deref().unwrap_or_default(), step.file.as_deref().unwrap_or_default());
    format!("{pack}/{file}:{} {effect}", step.line.unwrap_or_default())
}

/// The error for a step that leaves no way to the wanted value.
pub fn blocked(step: &Step) -> Error {
    Error::new(format!("that would not take effect, because {} afterwards", describe(step)))
        .with_help("change that, or save to another pack, whose patch can have the last word")
}

/// One `add` or `multiply`.
#[derive(Clone, Copy)]
pub struct Sum {
    pub is_product: bool,
    pub operand: f64,
}

impl Sum {
    pub fn of(step: &Step) -> Option<Self> {
        let operand = step.operand.as_ref()?.as_f64()?;
        matches!(step.op, "add" | "multiply").then_some(Self { is_product: step.op == "multiply", operand })
    }

    pub fn apply(self, number: f64) -> f64 {
        if self.is_product { number * self.operand } else { number + self.operand }
    }
}

/// The number with the fewest digits that `steps` turn into `wanted`, once `first` has made a value of it.
pub fn solve_number(
    wanted: f64,
    holds: &Type,
    first: impl Fn(f64) -> f64,
    steps: &[&Step],
) -> Result<Option<f64>, Error> {
    let sum =
        |step: &&Step| Sum::of(step).filter(|sum| !sum.is_product || sum.operand != 0.0).ok_or_else(|| blocked(step));
    let sums = steps.iter().rev().map(sum).collect::<Result<Vec<_>, _>>()?;
    let through = |number: f64| sums.iter().rev().fold(first(number), |number, sum| sum.apply(number));
    let is_whole = matches!(holds, Type::Number(bounds) if bounds.is_whole());
    let is_right = |number: &f64| {
        let result = if is_whole { through(*number).round() } else { through(*number) };
        let is_allowed = !matches!(holds, Type::Number(bounds) if bounds.broken_by(result).is_some());
        is_allowed && is_within(&result.into(), &wanted.into(), if is_whole { 0.0 } else { TOLERANCE })
    };
    // Sums and products make a straight line.
    let exact = (wanted - through(0.0)) / (through(1.0) - through(0.0));
    let roundings = (0..=17).filter_map(|decimals| format!("{exact:.decimals$}").parse().ok());
    Ok(roundings.filter(|number: &f64| number.is_finite()).find(is_right))
}

/// The list that `steps` turn into `wanted`.
pub fn solve_list(mut wanted: Vec<Json>, steps: &[Step]) -> Result<Vec<Json>, Error> {
    for step in steps.iter().rev() {
        let items = step.operand.as_ref().and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
        let is_among = |list: &[Json], item: &Json| list.iter().any(|other| is_same(item, other));
        match step.op {
            "remove" if !items.iter().any(|item| is_among(&wanted, item)) => {}
            // What is appended later stays last, even where the designer has added something after it.
            "append" => {
                for item in items {
                    wanted.remove(wanted.iter().rposition(|other| is_same(item, other)).ok_or_else(|| blocked(step))?);
                }
            }
            _ => return Err(blocked(step)),
        }
    }
    Ok(wanted)
}
