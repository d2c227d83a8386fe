//! What a kind's fields are. The engine's kinds and those that packs declare are described alike.

mod declared;
mod editor;
mod json;
mod union;

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;
use starloom_pack::{AssetClass, listed};
use ustr::Ustr;

pub(crate) use declared::{declare, extend};
pub use editor::editor_schema;

use crate::value::{LARGEST_WHOLE, Table, Value, fingerprint, mix};
use union::Union;

/// The words of the pack format, which none of a kind's own fields may be called.
pub(crate) const RESERVED: [&str; 11] =
    ["unset", "add", "multiply", "append", "remove", "extends", "abstract", "hidden", "when", "final", "formerly"];

/// `hidden` is layered, explained and fought over like a field, but never inherited.
pub(crate) static HIDDEN: LazyLock<Ustr> = LazyLock::new(|| Ustr::from("hidden"));
const ABOUT_HIDDEN: &str = "Keeps the definition out of menus and random choices. It is not inherited.";
pub(crate) static FORMERLY: LazyLock<Ustr> = LazyLock::new(|| Ustr::from("formerly"));
/// Holds the fields that packs add to a kind, by pack.
pub(crate) static EXT: LazyLock<Ustr> = LazyLock::new(|| Ustr::from("ext"));
pub(crate) static TAGS: LazyLock<Ustr> = LazyLock::new(|| Ustr::from("tags"));

/// One kind of definition.
#[derive(Debug)]
pub struct KindSchema {
    /// `weapon` for one of the engine's, and `pack:recipe` for one that a pack declares.
    pub name: Ustr,
    /// What it is for.
    pub description: String,
    /// Always a [`Type::Record`].
    pub root: Type,
    /// Changes with anything in it.
    pub fingerprint: u64,
    pub(crate) has_required: bool,
    is_extended: bool,
}

impl KindSchema {
    fn new(name: Ustr, description: String, mut record: Record) -> Self {
        record.fields.insert(*HIDDEN, Field { description: ABOUT_HIDDEN.into(), ..Field::new(Type::Boolean, None) });
        let root = Type::Record(record);
        let fingerprint = fingerprint(format!("{name} {description} {root:?}"));
        Self { name, fingerprint, has_required: root.has_required(), is_extended: false, description, root }
    }

    /// The same kind, with the fields that some packs add under `ext`.
    pub(crate) fn extended(&self, by_pack: impl Iterator<Item = (Ustr, Record)>) -> Self {
        let table =
            |record, description| Field { description, ..Field::new(Type::Record(record), Some(Value::empty_table())) };
        let fields = by_pack.map(|(pack, record)| (pack, table(record, format!("The fields that `{pack}` adds."))));
        let ext = table(Record::new(fields), "The fields that packs add, by pack.".into());
        let (fingerprint, mut record) = (
            mix(self.fingerprint, fingerprint(format!("{ext:?}"))),
            self.root.as_record().cloned().unwrap_or_default(),
        );
        record.fields.insert(*EXT, ext);
        let root = Type::Record(record);
        Self {
            description: self.description.clone(),
            has_required: root.has_required(),
            root,
            fingerprint,
            is_extended: true,
            ..*self
        }
    }

    /// Whether its own declaration has a field called `ext`.
    pub(crate) fn has_own_ext(&self) -> bool {
        !self.is_extended && self.root.child(*EXT).is_some()
    }

    /// A definition that no layer has written to.
    pub fn defaults(&self) -> Json {
        self.root.complete_table(&Table::default())
    }

    /// Its name without the pack that declares it.
    pub fn short_name(&self) -> &'static str {
        self.name.as_str().rsplit(':').next().unwrap_or_default()
    }
}

/// A table with fixed fields.
#[derive(Clone, Debug, Default)]
pub struct Record {
    fields: IndexMap<Ustr, Field, FxBuildHasher>,
    union: Option<Arc<Union>>,
}

impl Record {
    fn new(fields: impl IntoIterator<Item = (Ustr, Field)>) -> Self {
        Self { fields: fields.into_iter().collect(), union: None }
    }

    /// The fields, in the order of their declaration.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Field)> {
        let is_built_in = |name: Ustr, field: &Field| name == *HIDDEN && field.description == ABOUT_HIDDEN;
        self.fields
            .iter()
            .filter(move |(name, field)| !is_built_in(**name, field))
            .map(|(name, field)| (name.as_str(), field))
    }
}

/// One field of a [`Record`].
#[derive(Clone, Debug)]
pub struct Field {
    /// What it holds.
    pub holds: Type,
    /// What it is for.
    pub description: String,
    /// Whether each definition must set it, because it has no default and is not optional.
    pub is_required: bool,
    /// Whether it is a map whose keys are paths, as `entity:modify` takes them.
    pub holds_modifiers: bool,
    pub(crate) default: Option<Value>,
}

impl Field {
    fn new(holds: Type, default: Option<Value>) -> Self {
        Self { holds, description: String::new(), is_required: false, holds_modifiers: false, default }
    }

    /// Its value where no layer sets it.
    pub fn default(&self) -> Option<Json> {
        self.default.as_ref().map(|default| self.holds.complete(default))
    }
}

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Type {
    /// True or false.
    Boolean,
    /// A finite number.
    Number(Bounds),
    /// Any text.
    Text,
    /// `"#rrggbb"`.
    Color,
    /// One of these words, each with its description.
    Choice(Vec<(String, String)>),
    /// The id of a definition of this kind.
    Reference(Ustr),
    /// The path of a file.
    Asset(AssetClass),
    /// Items of one type; exactly this many, where a length is given.
    List(Box<Type>, Option<usize>),
    /// Values of one type, under keys that the pack chooses.
    Map(Box<Type>),
    /// Fixed fields. For a tagged union, those of all its variants.
    Record(Record),
    /// Any plain data.
    Free,
}

/// The numbers that a field takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    is_whole: bool,
    min: Option<f64>,
    /// Whether `min` itself is refused.
    is_above: bool,
    max: Option<f64>,
    /// The least and greatest that the engine can store, where that is less than an `f64` can.
    storage: Option<(f64, f64)>,
}

impl Bounds {
    /// What an `f32` can store.
    const FLOAT: (f64, f64) = (-3.4e38, 3.4e38);

    /// Whether it takes only whole numbers.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The limits that its declaration states. The lower one may itself be refused.
    pub fn limits(&self) -> (Option<f64>, Option<f64>) {
        (self.min, self.max)
    }

    fn settle(&self, number: f64) -> f64 {
        if self.is_whole { number.round() } else { number }
    }

    /// The rule that `number` breaks, to follow "must be".
    pub fn broken_by(&self, number: f64) -> Option<String> {
        let number = self.settle(number);
        let widest = if self.is_whole { LARGEST_WHOLE } else { f64::MAX };
        let (least, most) = self.storage.unwrap_or((-widest, widest));
        let (least, most) = (self.min.unwrap_or(least).max(least), self.max.unwrap_or(most).min(most));
        // A number that an `f32` rounds to the bound is not above it.
        let stored = if self.storage.is_some() && !self.is_whole { f64::from(number as f32) } else { number };
        if !number.is_finite() {
            Some("a finite number, not NaN or infinity".into())
        } else if self.is_above && number.min(stored) <= least {
            Some(format!("above {}", Value::Number(least)))
        } else if number < least {
            Some(format!("at least {}", Value::Number(least)))
        } else {
            (number > most).then(|| format!("at most {}", Value::Number(most)))
        }
    }

    fn describe(&self) -> String {
        let noun = if self.is_whole { "a whole number" } else { "a number" };
        match (self.min, self.is_above, self.max) {
            (Some(min), false, Some(max)) => format!("{noun} from {min} to {max}"),
            (Some(min), true, Some(max)) => format!("{noun} above {min}, at most {max}"),
            (Some(min), false, None) => format!("{noun}, at least {min}"),
            (Some(min), true, None) => format!("{noun} above {min}"),
            (None, _, Some(max)) => format!("{noun}, at most {max}"),
            (None, _, None) => noun.into(),
        }
    }
}

/// A value that its type does not allow.
#[derive(Clone, Debug)]
pub(crate) struct Violation {
    pub path: Vec<Ustr>,
    /// Follows "must be".
    pub rule: String,
    /// `None` for a required field that is not set.
    pub found: Option<Value>,
}

impl Type {
    /// In a modder's words, to follow "must be".
    pub fn describe(&self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Number(bounds) => bounds.describe(),
            Self::Text => "text".into(),
            Self::Color => "a color, \"#rrggbb\"".into(),
            Self::Choice(words) => format!("one of {}", listed(words.iter().map(|word| &word.0))),
            Self::Reference(kind) => format!("the id of one `{kind}`"),
            Self::Asset(class) => format!("the path of {}", class.describe()),
            Self::List(item, Some(length)) => format!("a list of {length}, each {}", item.describe()),
            Self::List(item, None) => format!("a list, each {}", item.describe()),
            Self::Map(item) if matches!(**item, Self::Free) => "a free table".into(),
            Self::Map(item) => format!("a map of names, each to {}", item.describe()),
            Self::Record(_) => "a table".into(),
            Self::Free => "plain data".into(),
        }
    }

    pub(crate) fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The type of what is under `key`, in a table.
    pub fn inner(&self, key: &str) -> Option<&Self> {
        self.child(Ustr::from(key)).map(|(holds, _)| holds)
    }

    /// The type and default of what is under `key`.
    pub(crate) fn child(&self, key: Ustr) -> Option<(&Self, Option<&Value>)> {
        match self {
            Self::Record(record) => record.fields.get(&key).map(|field| (&field.holds, field.default.as_ref())),
            Self::Map(item) => Some((item, None)),
            Self::Free => Some((self, None)),
            _ => None,
        }
    }

    /// What is at `path` in a table of this type, written or by default.
    pub(crate) fn lookup<'a>(&'a self, table: &'a Table, path: &[Ustr]) -> Option<(&'a Self, &'a Value)> {
        let (key, rest) = path.split_first()?;
        let (holds, default) = self.child_in(table, *key)?;
        match (table.get(*key).or(default)?, rest) {
            (value, []) => Some((holds, value)),
            (Value::Table(inner), _) => holds.lookup(inner, rest),
            _ => None,
        }
    }

    /// The value with its defaults filled in and its whole numbers rounded.
    pub(crate) fn complete(&self, value: &Value) -> Json {
        match (self, value) {
            (Self::Number(bounds), Value::Number(number)) => Value::Number(bounds.settle(*number)).to_json(),
            (Self::List(item, _), Value::List(items)) => items.iter().map(|value| item.complete(value)).collect(),
            (_, Value::Table(table)) => self.complete_table(table),
            _ => value.to_json(),
        }
    }

    pub(crate) fn complete_table(&self, table: &Table) -> Json {
        let entry = |key: Ustr| self.lookup(table, &[key]).map(|(holds, value)| (key.as_str(), holds.complete(value)));
        match self.variant(table) {
            Self::Record(record) => record.fields.keys().copied().filter_map(entry).collect(),
            _ => table.iter().map(|(key, _)| key).filter_map(entry).collect(),
        }
    }

    /// The rule that a value breaks, to follow "must be". Its form was checked when it was read, so this is about
    /// what arithmetic and list operators can change.
    pub(crate) fn broken_by(&self, value: &Value) -> Option<String> {
        match (self, value) {
            (Self::Number(bounds), Value::Number(number)) => bounds.broken_by(*number),
            (Self::Free, Value::Number(number)) => Bounds::default().broken_by(*number),
            (Self::List(_, Some(length)), Value::List(items)) if items.len() != *length => Some(self.describe()),
            _ => None,
        }
    }

    /// The rule that is broken by what has been written at `path`, in a table of this type.
    pub(crate) fn broken_at(&self, table: &Table, path: &[Ustr]) -> Option<String> {
        let (&key, rest) = path.split_first()?;
        let (holds, value) = (self.child(key)?.0, table.get(key)?);
        self.excluded_by_variant(table, key).or_else(|| match value {
            Value::Table(inner) => holds.broken_at(inner, rest),
            _ => holds.broken_by(value),
        })
    }

    /// Everything that is wrong in a table of this type, required fields apart.
    pub(crate) fn violations(&self, table: &Table) -> Vec<Violation> {
        let mut violations = Vec::new();
        if self.as_union().is_some() {
            violations.extend(table.iter().filter_map(|(key, value)| {
                Some(Violation {
                    path: vec![key],
                    rule: self.excluded_by_variant(table, key)?,
                    found: Some(value.clone()),
                })
            }));
        }
        for (key, value) in
            table.iter().filter(|entry| matches!(entry.1, Value::Number(_) | Value::List(_) | Value::Table(_)))
        {
            let Some((holds, _)) = self.child(key) else { continue };
            if let Value::Table(inner) = value {
                violations.extend(holds.violations(inner).into_iter().map(|violation| violation.under(key)));
            } else if let Some(rule) = holds.broken_by(value) {
                violations.push(Violation { path: vec![key], rule, found: Some(value.clone()) });
            }
        }
        violations
    }

    /// Whether a table of this type can lack a field that it needs.
    fn has_required(&self) -> bool {
        match self {
            Self::Record(record) => record.fields.values().any(|field| field.is_required || field.holds.has_required()),
            Self::Map(item) => item.has_required(),
            _ => false,
        }
    }

    /// The required fields that a table of this type lacks, at any depth.
    pub(crate) fn omissions(&self, table: &Table) -> Vec<Violation> {
        let inside = |key: Ustr| match self.lookup(table, &[key]) {
            Some((holds, Value::Table(inner))) => holds.omissions(inner).into_iter().map(|it| it.under(key)).collect(),
            _ => Vec::new(),
        };
        let of_field = |(&name, field): (&Ustr, &Field)| match table.get(name) {
            None if field.is_required => {
                vec![Violation { path: vec![name], rule: field.holds.describe(), found: None }]
            }
            _ => inside(name),
        };
        match self {
            Self::Record(record) => record.fields.iter().flat_map(of_field).collect(),
            Self::Map(item) if item.has_required() => table.iter().flat_map(|(key, _)| inside(key)).collect(),
            _ => Vec::new(),
        }
    }
}

impl Violation {
    fn under(mut self, key: Ustr) -> Self {
        self.path.insert(0, key);
        self
    }
}
