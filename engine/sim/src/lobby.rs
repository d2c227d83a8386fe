//! What a mode's lobby offers, and what its answers come to.

use starloom_kinds::{Choice, Id, Mode};
use starloom_loader::Catalog;
use starloom_pack::{Error, listed};

use crate::{Answer, Setup};

/// The words or whole ids on offer. There are none where the choice is a number.
pub fn offers(catalog: &Catalog, choice: &Choice) -> Vec<String> {
    each_offer(catalog, choice).map(String::from).collect()
}

fn each_offer<'a>(catalog: &'a Catalog, choice: &'a Choice) -> impl Iterator<Item = &'a str> {
    let words = if choice.kind.is_none() { choice.options.as_slice() } else { &[] };
    words.iter().map(String::as_str).chain(catalog.offered(choice).map(|id| -> &str { id.as_str() }))
}

/// What is chosen until the player chooses.
pub fn default_answer(catalog: &Catalog, choice: &Choice) -> Answer {
    answer(catalog, choice, None)
}

/// `given` where that is still on offer, and otherwise the default.
pub(crate) fn answer(catalog: &Catalog, choice: &Choice, given: Option<&Answer>) -> Answer {
    if is_number(choice) {
        let number = if let Some(&Answer::Number(number)) = given { number } else { choice.number };
        return Answer::Number(number.min(choice.max).max(choice.min));
    }
    let is_offered = |word: &&str| match choice.kind {
        Some(_) => catalog.is_offered(choice, word),
        None => choice.options.iter().any(|option| option == word),
    };
    let given = if let Some(Answer::Word(word)) = given { Some(word) } else { None };
    let wished = [given, choice.selected.as_ref()]
        .into_iter()
        .flatten()
        .map(|word| current_word(catalog, choice, word))
        .find(is_offered);
    Answer::Word(wished.or_else(|| each_offer(catalog, choice).next()).unwrap_or_default().into())
}

/// An answer that is an id, as its definition has it now.
fn current_word<'a>(catalog: &Catalog, choice: &Choice, word: &'a str) -> &'a str {
    let current = || catalog.current_id(choice.kind.as_deref()?, Id::from_existing(word)?);
    current().map_or(word, |id| id.as_str())
}

fn is_number(choice: &Choice) -> bool {
    choice.kind.is_none() && choice.options.is_empty()
}

/// Follows renames, and writes down each default that is taken, so that no later pack can change it.
pub(crate) fn follow(setup: &mut Setup, catalog: &Catalog) {
    setup.mode = catalog.current_id("mode", setup.mode).unwrap_or(setup.mode);
    for (key, choice) in catalog.get::<Mode>(setup.mode).into_iter().flat_map(|mode| &mode.choices) {
        match setup.choices.get_mut(key) {
            Some(Answer::Word(word)) => *word = current_word(catalog, choice, word).to_owned(),
            Some(Answer::Number(_)) => {}
            None => match default_answer(catalog, choice) {
                Answer::Word(nothing_on_offer) if nothing_on_offer.is_empty() => {}
                default => _ = setup.choices.insert(key.clone(), default),
            },
        }
    }
}

/// Answers one of the lobby's choices with text that someone has typed.
pub fn choose(setup: &mut Setup, catalog: &Catalog, key: &str, text: &str) -> Result<(), Error> {
    // Starting the match will say that the mode is missing.
    let Some(mode) = catalog.get::<Mode>(setup.mode) else { return Ok(()) };
    let choice = mode.choices.get(key).ok_or_else(|| {
        let keys: Vec<&str> = mode.choices.keys().map(String::as_str).collect();
        let help = format!("it has {}", listed(&keys));
        Error::new(format!("the mode `{}` has no choice `{key}`", setup.mode)).with_help(help).suggesting(key, keys)
    })?;
    let given = if is_number(choice) {
        text.parse().ok().map(Answer::Number)
    } else {
        Some(Answer::Word(current_word(catalog, choice, text).to_owned()))
    };
    let given = given.filter(|given| answer(catalog, choice, Some(given)) == *given).ok_or_else(|| {
        let refusal = Error::new(format!("`{text}` is not on offer for `{key}`"));
        match is_number(choice) {
            true => refusal.with_help(format!("choose a number from {} to {}", choice.min, choice.max)),
            false => {
                let offers = offers(catalog, choice);
                refusal.with_help(format!("it offers {}", listed(&offers))).suggesting(text, offers)
            }
        }
    })?;
    setup.choices.insert(key.to_owned(), given);
    Ok(())
}
