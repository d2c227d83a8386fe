//! Saves in which one field holds a number that play could never have put there. Each must be refused, or play on.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cbor4ii::core::Value;

use super::mechanisms::everything;
use super::saves::{cbor, from_cbor};
use super::*;
use crate::Save;

const FLOATS: [f32; 3] = [f32::NAN, f32::MAX, -1e30];
/// Ids 1 and 2 are alive.
const INTEGERS: [u64; 3] = [u64::MAX, u32::MAX as u64, 2];

/// Calls `visit` with each number, and the names of the fields that lead to it.
fn each_number(value: &mut Value, path: &str, visit: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_number(item, path, visit)),
        Value::Map(fields) => {
            for (key, value) in fields {
                let name = if let Value::Text(name) = key { name.as_str() } else { "" };
                each_number(value, &format!("{path}.{name}"), visit);
            }
        }
        Value::Float(_) | Value::Integer(_) => visit(path, value),
        _ => {}
    }
}

/// Writes floats at the width that they were read with, which a `Value` has forgotten.
struct Narrow<'a>(&'a Value, bool);

impl serde::Serialize for Narrow<'_> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_wide = |key: &Value| matches!(key, Value::Text(name) if ["progress", "Number"].contains(&name.as_str()));
        match self.0 {
            Value::Float(number) if !self.1 => out.serialize_f32(*number as f32),
            Value::Array(items) => out.collect_seq(items.iter().map(|item| Narrow(item, self.1))),
            Value::Map(fields) => out.collect_map(fields.iter().map(|(key, value)| (key, Narrow(value, is_wide(key))))),
            other => other.serialize(out),
        }
    }
}

/// A save from a stranger, in which `visit` has had its way with each number of the world.
fn forged(whole: &[u8], mut visit: impl FnMut(&str, &mut Value)) -> Option<Save> {
    let Some(Value::Map(mut save)) = from_cbor(whole) else { panic!("a save is a map") };
    let Some((_, Value::Map(tables))) = save.iter_mut().find(|(key, _)| *key == Value::Text("world".into())) else {
        panic!("its world is a map")
    };
    for table in tables {
        let (Value::Text(name), Value::Bytes(bytes)) = table else { panic!("a table is bytes") };
        let mut rows = from_cbor::<Value>(bytes).unwrap();
        each_number(&mut rows, name, &mut visit);
        *bytes = cbor(&Narrow(&rows, false));
    }
    from_cbor(&cbor(&Value::Map(save)))
}

#[test]
fn no_number_in_a_save_makes_the_game_panic() {
    let catalog = everything();
    let mut sim = start(catalog.clone());
    run(&mut sim, 0.8);
    let mut save = sim.save().unwrap();
    save.note_origin(false);
    let (whole, mut paths) = (cbor(&save), BTreeSet::new());
    let unchanged = forged(&whole, |path, _| _ = paths.insert(path.to_owned())).expect("it is read back");
    assert!(Sim::load(catalog.clone(), &unchanged).is_ok() && paths.contains("body.position"));

    let survives = |&(chosen, case): &(&String, usize)| {
        let save = forged(&whole, |path, number| match number {
            Value::Float(float) if path == chosen => *float = FLOATS[case].into(),
            Value::Integer(integer) if path == chosen => *integer = INTEGERS[case].into(),
            _ => {}
        });
        let play = || {
            if let Some(mut sim) = save.and_then(|save| Sim::load(catalog.clone(), &save).ok()) {
                (0..3).for_each(|_| sim.step());
                sim.view(&mut Default::default());
                sim.save().unwrap();
            }
        };
        catch_unwind(AssertUnwindSafe(play)).is_ok()
    };
    let cases = paths.iter().flat_map(|path| (0..FLOATS.len()).map(move |case| (path, case)));
    assert_eq!(cases.filter(|case| !survives(case)).collect::<Vec<_>>(), []);
}
