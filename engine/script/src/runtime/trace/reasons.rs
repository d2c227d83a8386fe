//! The second result of a condition, an action or a score: a reason, or a table of parts.

use mlua::Value;
use starloom_behavior::NodeIndex;

use super::AgentTrace;
use crate::Data;
use crate::copy::{entity_of, scalar};
use crate::runtime::blackboard::decimal;
use crate::sandbox::is_plain;

const MAX_PARTS: usize = 16;
const LONGEST_TEXT: usize = 200;

impl AgentTrace {
    /// Keeps a node's second result in place of its last one.
    #[inline]
    pub(super) fn note_reason(&mut self, node: NodeIndex, value: &Value) {
        if !value.is_nil() || !self.reasons.is_empty() {
            self.replace_reason(node, value);
        }
    }

    fn replace_reason(&mut self, node: NodeIndex, value: &Value) {
        if let Some(place) = self.reasons.iter().position(|&(other, _)| other == node) {
            if value.as_string().zip(self.reasons[place].1.as_str()).is_some_and(|(new, old)| *new == old) {
                return;
            }
            self.reasons.swap_remove(place);
        }
        let reason = match value {
            Value::String(_) => plain(value),
            Value::Table(parts) if is_plain(parts) => {
                let parts = parts.pairs::<Value, Value>().map_while(Result::ok).take(MAX_PARTS);
                Some(Data::Table(parts.filter_map(|(key, part)| plain(&key).zip(plain(&part))).collect()))
            }
            _ => None,
        };
        self.reasons.extend(reason.map(|reason| (node, reason)));
    }

    /// What a node last gave, in words.
    pub fn reason(&self, node: NodeIndex) -> Option<String> {
        let (_, reason) = self.reasons.iter().find(|&&(other, _)| other == node)?;
        let part = |(key, part): (&Data, &Data)| match key {
            Data::Number(_) => words(part),
            key => format!("{key} = {}", words(part)),
        };
        let parts = || reason.fields().map(part).collect::<Vec<_>>().join(", ");
        Some(reason.as_str().map_or_else(parts, str::to_owned)).filter(|text| !text.is_empty())
    }
}

fn plain(value: &Value) -> Option<Data> {
    match value {
        Value::String(text) => {
            let bytes = text.as_bytes();
            Some(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned().into())
        }
        Value::Table(table) => entity_of(table).map(Data::Entity),
        other => scalar(other),
    }
}

fn words(part: &Data) -> String {
    part.as_number().map_or_else(|| part.to_string(), |number| decimal(number, 3))
}
