//! The words of a widget.

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;

/// Words that the window puts into the player's language.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The id of a Fluent message.
    pub key: Option<String>,
    /// What is shown where no language has that message.
    pub fallback: String,
    /// What the window shows in place of that, such as a definition's name.
    pub lookup: Option<Box<Argument>>,
    /// The message's variables.
    pub arguments: Vec<(String, Argument)>,
}

impl Text {
    pub(crate) fn bytes(&self) -> usize {
        let variable = |(name, value): &(String, Argument)| match value {
            Argument::Word(word) | Argument::Action(word) => name.len() + word.len(),
            _ => name.len() + size_of::<Argument>(),
        };
        self.key.as_ref().map_or(0, String::len)
            + self.fallback.len()
            + self.lookup.as_ref().map_or(0, |_| size_of::<Argument>() + self.fallback.len())
            + self.arguments.iter().map(variable).sum::<usize>()
    }
}

/// A variable of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// A number, which can choose a plural.
    Number(f64),
    /// Text, shown as it is.
    Word(String),
    /// The key or button that works this action, as the player has bound it.
    Action(String),
    /// The translated name of a definition.
    Name {
        /// Its kind.
        kind: Id,
        /// Its id.
        id: Id,
    },
    /// Its translated description.
    Description {
        /// Its kind.
        kind: Id,
        /// Its id.
        id: Id,
    },
}
