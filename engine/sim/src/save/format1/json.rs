//! Format 1 kept widgets, marks and map requests as JSON, under the names that format 2 has.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// It is written with each number at the width of its field, which CBOR tells apart and JSON does not.
pub struct Json(Value);

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        serde_json::from_str(text).map(Self).map_err(|error| error.to_string())
    }
}

struct Field<'a> {
    value: &'a Value,
    is_f64: bool,
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Field { value: &self.0, is_f64: false }.serialize(out)
    }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Number(number) if number.is_f64() && !self.is_f64 => {
                out.serialize_f32(number.as_f64().unwrap_or_default() as f32)
            }
            Value::Null => out.serialize_none(),
            Value::Array(items) => out.collect_seq(items.iter().map(|value| Field { value, is_f64: self.is_f64 })),
            Value::Object(fields) => out.collect_map(
                fields
                    .iter()
                    .map(|(name, value)| (name, Field { value, is_f64: name == "journey" || name == "Number" })),
            ),
            plain => plain.serialize(out),
        }
    }
}
