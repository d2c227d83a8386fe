//! Tagged unions: tables in which one field, such as `type`, decides which others there are.
//!
//! A patch need not say which variant it writes to. So a union is a [`Record`] with the fields of all its variants, and
//! only the finished value must keep to one of them.

use std::sync::Arc;

use starloom_pack::listed;
use ustr::Ustr;

use super::{Field, Record, Type};
use crate::value::{Table, Value};

#[derive(Debug)]
pub(crate) struct Union {
    pub tag: Ustr,
    /// The first is the default.
    pub variants: Vec<Variant>,
}

#[derive(Debug)]
pub(crate) struct Variant {
    pub word: String,
    pub description: String,
    /// A record, which has the tag too.
    pub holds: Type,
}

impl Record {
    /// Variants that have a field of one name must give it one type.
    pub(super) fn of_union(union: Union) -> Self {
        let mut record = Self::default();
        for (name, field) in union.variants.iter().filter_map(|it| it.holds.as_record()).flat_map(|it| &it.fields) {
            let merged = record.fields.entry(*name).or_insert_with(|| field.clone());
            let is_alike = *name == union.tag || format!("{:?}", merged.holds) == format!("{:?}", field.holds);
            assert!(is_alike, "the variants of a union disagree on the type of `{name}`");
            if merged.default != field.default {
                merged.default = None;
            }
        }
        for (name, field) in &mut record.fields {
            let owners: Vec<_> = union.variants.iter().filter(|it| it.holds.child(*name).is_some()).collect();
            if owners.len() < union.variants.len() {
                field.description += &format!(" Only for {}.", listed(owners.iter().map(|it| &it.word)));
            }
        }
        let words = union.variants.iter().map(|it| (it.word.clone(), it.description.clone())).collect();
        let tag =
            Field::new(Type::Choice(words), union.variants.first().map(|it| Value::Text(it.word.as_str().into())));
        record.fields.insert(union.tag, Field { description: "Decides which other fields it has.".into(), ..tag });
        Self { union: Some(Arc::new(union)), ..record }
    }
}

impl Type {
    pub(crate) fn as_union(&self) -> Option<&Union> {
        self.as_record()?.union.as_deref()
    }

    fn active_variant(&self, table: &Table) -> Option<&Variant> {
        let union = self.as_union()?;
        let word = table.get(union.tag).and_then(Value::as_str);
        union.variants.iter().find(|variant| word.is_none_or(|word| word == variant.word))
    }

    /// For a union, the variant that `table` is. For any other type, itself.
    pub(crate) fn variant(&self, table: &Table) -> &Self {
        self.active_variant(table).map_or(self, |variant| &variant.holds)
    }

    /// Like [`child`](Self::child), with the default of the variant that `table` is.
    pub(crate) fn child_in(&self, table: &Table, key: Ustr) -> Option<(&Self, Option<&Value>)> {
        self.variant(table).child(key).or_else(|| Some((self.child(key)?.0, None)))
    }

    /// The rule that `key` breaks by being in `table`, to follow "must be".
    pub(crate) fn excluded_by_variant(&self, table: &Table, key: Ustr) -> Option<String> {
        let variant = self.active_variant(table).filter(|variant| variant.holds.child(key).is_none())?;
        Some(format!("left out where `{}` is \"{}\"", self.as_union()?.tag, variant.word))
    }

    /// After a write to `key`: where that is the tag, takes out what the new variant does not have.
    pub(crate) fn follow_tag(&self, table: &mut Table, key: Ustr) {
        if self.as_union().is_some_and(|union| union.tag == key) {
            let variant = self.variant(table);
            let kept = table.iter().filter(|(key, _)| variant.child(*key).is_some());
            *table = kept.map(|(key, value)| (key, value.clone())).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde::{Deserialize, Serialize};
    use serde_json::{Value as Json, json};
    use starloom_pack::Pack;

    use crate::{Build, Input, KindSchema, Vetoes, editor_schema};

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    struct Door {
        joint: Option<Joint>,
        spares: Vec<Joint>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "type", rename_all = "snake_case")]
    enum Joint {
        /// It never moves.
        Fixed,
        /// It turns.
        Hinge(Hinge),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    struct Hinge {
        limit: u32,
    }

    impl Default for Hinge {
        fn default() -> Self {
            Self { limit: 90 }
        }
    }

    fn schema() -> KindSchema {
        let settings = schemars::generate::SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
        KindSchema::from_json("door", &settings.into_generator().into_root_schema_for::<Door>().to_value())
    }

    /// The door `d` as it decodes, or else each problem.
    fn door(content: &str) -> Json {
        let pack =
            Pack::from_files([("pack.toml", "format = 1\nid = 'a'\nversion = '1'"), ("content/a.toml", content)]);
        let input = Input { pack, dependencies: Vec::new(), settings: Default::default(), will_fail: false };
        let build = Build::new(&[schema().into()], &[input], &[], &Vetoes::default(), &[]);
        if !build.problems().is_empty() {
            return build.problems().iter().map(|it| it.diagnostic.to_string()).collect();
        }
        let kind = build.kind("door").unwrap();
        json!(kind.get("a:d".into()).unwrap().1.decoded::<Door>(kind.schema()).unwrap())["joint"].take()
    }

    #[test]
    fn a_variant_has_its_own_fields_and_defaults_and_can_be_patched() {
        let hinge = "[door.d]\njoint.type = 'hinge'\n[patch.door.d]\n";
        assert_eq!(door("[door.d]\njoint = {}"), json!({ "type": "fixed" }));
        assert_eq!(door(&format!("{hinge}add.joint.limit = 20")), json!({ "type": "hinge", "limit": 110 }));
        let changed = "[door.d]\njoint = { type = 'hinge', limit = 5 }\n[patch.door.d]\njoint.type = 'fixed'";
        assert_eq!(door(changed), json!({ "type": "fixed" }));
    }

    #[test]
    fn a_field_of_another_variant_is_an_error_at_its_line() {
        for line in ["joint = { type = 'fixed', limit = 5 }", "joint.limit = 5", "spares = [{ limit = 5 }]"] {
            let said = door(&format!("[door.d]\n{line}"))[0].to_string();
            assert!(said.contains("a.toml:2:") && said.contains("left out where `type` is"), "{said}");
        }
        assert!(door("[door.d]\njoint.type = 'hing'")[0].to_string().contains("did you mean `hinge`"));
    }

    #[test]
    fn editors_are_told_of_each_variant() {
        let joint = editor_schema([(vec!["door"], &schema())])["definitions"]["door.joint"].take();
        assert_eq!(joint["allOf"][1]["then"]["propertyNames"]["enum"], json!(["type", "limit"]));
        assert!(joint["properties"]["limit"]["description"].as_str().unwrap().ends_with("Only for `hinge`."));
    }
}
