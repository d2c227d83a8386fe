//! Rounds a message's numbers. The Fluent crate prints every digit, and ignores `maximumFractionDigits`.

use fluent_bundle::{FluentArgs, FluentValue};
use fluent_syntax::ast::{InlineExpression, Pattern};

use super::ftl::visit;

/// As in Fluent's other implementations.
const DEFAULT_DECIMALS: usize = 3;
/// The most that a message may ask `NUMBER` for.
const MAX_DECIMALS: usize = 15;

/// How many decimals a message's variables keep. They are rounded before they choose a plural form, so that the form
/// fits the number that is shown.
pub(super) fn decimals_for(pattern: &Pattern<&str>) -> usize {
    let mut decimals = DEFAULT_DECIMALS;
    visit(pattern, &mut |expression| {
        let InlineExpression::FunctionReference { arguments, .. } = expression else { return };
        for option in arguments.named.iter().filter(|option| option.name.name.ends_with("FractionDigits")) {
            if let InlineExpression::NumberLiteral { value } = option.value {
                decimals = decimals.max(value.parse().unwrap_or(0));
            }
        }
    });
    decimals.min(MAX_DECIMALS)
}

pub(super) fn round(number: f64, decimals: usize) -> f64 {
    // Most of the engine's numbers are `f32`s, whose further digits mean nothing.
    let is_single = f64::from(number as f32) == number && number.fract() != 0.0 && decimals >= DEFAULT_DECIMALS;
    let number = if is_single { (number as f32).to_string().parse().unwrap_or(number) } else { number };
    let scale = 10_f64.powi(decimals as i32);
    // Adding zero turns -0 into 0.
    if number.fract() == 0.0 { number + 0.0 } else { (number * scale).round() / scale + 0.0 }
}

/// Fluent's `NUMBER`.
pub(super) fn number<'a>(positional: &[FluentValue<'a>], named: &FluentArgs) -> FluentValue<'a> {
    let mut value = fluent_bundle::builtins::NUMBER(positional, named);
    if let FluentValue::Number(number) = &mut value {
        let least = number.options.minimum_fraction_digits.unwrap_or(0).min(MAX_DECIMALS);
        let most = number.options.maximum_fraction_digits.unwrap_or(DEFAULT_DECIMALS).clamp(least, MAX_DECIMALS);
        number.value = round(number.value, most);
        // With 0, the crate would end a whole number with a point.
        number.options.minimum_fraction_digits = if least > 0 { Some(least) } else { None };
    }
    value
}
