//! Copying plain data out of a VM and into one.

use std::collections::BTreeMap;

use glam::Vec3;
use mlua::{Lua, Table, Value, Vector};
use starloom_kinds::EntityId;

use crate::sandbox::{Mark, is_plain, kind_of};
use crate::{Data, limits};

/// The bytes that a value counts as, besides its text.
const VALUE: usize = 64;

/// The bytes of copying that one step buys.
const STEP: usize = 32;

/// A step of copying takes several of Lua's, so it costs a pack's budget this many more.
pub(crate) const COPY_SURCHARGE: u64 = 3;

/// The entity that a table stands for.
pub(crate) fn entity_of(table: &Table) -> Option<EntityId> {
    table.raw_get::<Option<f64>>(Mark::Entity.key()).ok()?.map(|id| EntityId(id as u64))
}

/// The steps that reading a [`scalar`] is worth.
pub(crate) const SCALAR_STEPS: u64 = (VALUE / STEP) as u64;

/// A value that refers to nothing in its VM.
#[inline]
pub(crate) fn scalar(value: &Value) -> Option<Data> {
    Some(match *value {
        Value::Nil => Data::Nil,
        Value::Boolean(value) => Data::Bool(value),
        Value::Integer(value) => Data::Number(value as f64),
        Value::Number(value) => Data::Number(value),
        Value::Vector(value) => Data::Vector(Vec3::new(value.x(), value.y(), value.z())),
        _ => return None,
    })
}

/// Copies values out of a VM, up to a total size. Neither its errors nor its cost depend on the order of a table's
/// keys, since scripts can see both.
pub(crate) struct Reader {
    left: usize,
    /// The tables that lead to the value being read, and its key in each.
    path: Vec<(*const std::ffi::c_void, Data)>,
}

impl Reader {
    pub fn new() -> Self {
        Self { left: limits::COPY, path: Vec::new() }
    }

    /// The steps that its work so far is worth.
    pub fn steps(&self) -> u64 {
        ((limits::COPY - self.left) / STEP) as u64
    }

    pub fn read(&mut self, value: &Value) -> Result<Data, String> {
        if let Value::String(text) = value {
            let bytes = text.as_bytes();
            self.spend(bytes.len())?;
            return str::from_utf8(&bytes).map(Data::from).map_err(|_| self.refusal("a string that is not UTF-8"));
        }
        self.spend(0)?;
        let data = match value {
            Value::Table(table) if !table.has_metatable() => return self.read_table(table),
            Value::Table(table) => match entity_of(table) {
                None if is_plain(table) => return self.read_table(table),
                entity => entity.map(Data::Entity),
            },
            other => scalar(other),
        };
        data.ok_or_else(|| self.refusal(kind_of(value)))
    }

    fn read_table(&mut self, table: &Table) -> Result<Data, String> {
        let address = table.to_pointer();
        if self.path.iter().any(|(outer, _)| *outer == address) {
            return Err(self.refusal("a table that contains itself"));
        } else if self.path.len() >= limits::COPY_DEPTH {
            return Err(format!("tables nest more than {} deep", limits::COPY_DEPTH));
        }
        // Whatever may be refused waits, to be read in order of key.
        let (mut fields, mut waiting, mut has_bad_key) = (BTreeMap::new(), Vec::new(), false);
        let walk = table.for_each(|key: Value, value: Value| {
            let is_table = key.as_table().is_some_and(is_plain);
            match self.read(if is_table { &Value::Nil } else { &key }) {
                Err(_) if self.left == 0 => return Err(mlua::Error::runtime("")),
                Ok(Data::Nil) | Err(_) => has_bad_key = true,
                Ok(key) => match scalar(&value).or_else(|| Some(Data::from(&*value.as_string()?.to_str().ok()?))) {
                    Some(data) => {
                        self.spend(data.as_str().map_or(0, str::len)).map_err(mlua::Error::runtime)?;
                        fields.insert(key, data);
                    }
                    None => waiting.push((key, value)),
                },
            }
            Ok(())
        });
        if walk.is_err() {
            self.spend(limits::COPY)?;
        } else if has_bad_key {
            return Err(self.refusal("a table with a key that is no number, string, boolean, vector or entity"));
        }
        waiting.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (key, value) in waiting {
            self.path.push((address, key));
            let value = self.read(&value);
            fields.insert(self.path.pop().map(|(_, key)| key).unwrap_or_default(), value?);
        }
        Ok(Data::Table(fields))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.left = self.left.saturating_sub(VALUE + bytes);
        if self.left > 0 {
            Ok(())
        } else {
            Err(format!("more than {} MiB of data is to be copied", limits::COPY >> 20))
        }
    }

    fn refusal(&self, what: &str) -> String {
        let path: String = self.path.iter().map(|(_, key)| key_suffix(key)).collect();
        match path.trim_start_matches('.') {
            "" => format!("{what} is not plain data"),
            path => format!("`{path}` is {what}, which is not plain data"),
        }
    }
}

/// How Lua would index by a key: `.name`, `[3]`, `["two words"]`.
pub(crate) fn key_suffix(key: &Data) -> String {
    let is_name = |text: &str| {
        text.starts_with(|first: char| !first.is_ascii_digit())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    match key.as_str().map(|text| &text[..text.floor_char_boundary(100)]) {
        Some(text) if is_name(text) => format!(".{text}"),
        Some(text) => format!("[{text:?}]"),
        None => format!("[{key}]"),
    }
}

/// Copies values into a VM.
pub(crate) struct Writer<'a> {
    pub lua: &'a Lua,
    /// Gives the VM's handle on an entity.
    pub entity: &'a dyn Fn(EntityId) -> mlua::Result<Table>,
    pub frozen: bool,
}

impl Writer<'_> {
    pub fn write(&self, data: &Data) -> mlua::Result<Value> {
        Ok(match data {
            Data::Nil => Value::Nil,
            Data::Bool(value) => Value::Boolean(*value),
            Data::Number(value) => Value::Number(*value),
            Data::Text(text) => Value::String(self.lua.create_string(text)?),
            Data::Vector(value) => Value::Vector(Vector::new(value.x, value.y, value.z)),
            Data::Entity(entity) => Value::Table((self.entity)(*entity)?),
            Data::Table(fields) => {
                let items = fields.keys().zip(1_u32..).take_while(|(key, at)| **key == (*at).into()).count();
                let table = self.lua.create_table_with_capacity(items, fields.len() - items)?;
                fields.iter().try_for_each(|(key, value)| table.raw_set(self.write(key)?, self.write(value)?))?;
                table.set_readonly(self.frozen);
                Value::Table(table)
            }
        })
    }
}

/// The steps that copying `data` into a VM is worth.
#[inline]
pub(crate) fn writing_steps(data: &Data) -> u64 {
    (data.weight() / STEP) as u64
}
