//! The macros that declare a kind once.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A kind of definition, such as `weapon`.
pub trait Kind: Default + DeserializeOwned + Serialize + JsonSchema + Send + Sync + 'static {
    /// The word that packs write, as in `[weapon.rifle]`.
    const NAME: &'static str;

    /// The name that players see, untranslated. It may be empty.
    fn name(&self) -> &str;
    /// The words by which patches and scripts select this definition.
    fn tags(&self) -> &[String];
}

/// A kind's name and its JSON Schema.
#[derive(Clone, Debug)]
pub struct KindSchema {
    /// The word that packs write.
    pub name: &'static str,
    /// Fields, defaults, checks and descriptions, with every nested table written in place.
    pub schema: serde_json::Value,
}

impl KindSchema {
    /// The schema that `K`'s declaration yields.
    pub fn of<K: Kind>() -> Self {
        let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
        Self { name: K::NAME, schema: generator.into_root_schema_for::<K>().to_value() }
    }
}

/// Declares a table of fields, each with its default.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        $table:ident { $($(#[$field_attribute:meta])* $field:ident: $type:ty = $default:expr,)* }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        #[serde(default, deny_unknown_fields)]
        pub struct $table {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

/// Declares a kind: a table that also has `name`, `description` and `tags`.
macro_rules! kind {
    ($(#[$attribute:meta])* $table:ident as $name:literal { $($fields:tt)* }) => {
        table! {
            $(#[$attribute])*
            $table {
                /// The name that players see.
                name: String = String::new(),
                /// A sentence or two for menus.
                description: String = String::new(),
                /// Words by which patches and scripts select this definition.
                tags: Vec<String> = Vec::new(),
                $($fields)*
            }
        }

        impl $crate::Kind for $table {
            const NAME: &'static str = $name;

            fn name(&self) -> &str {
                &self.name
            }

            fn tags(&self) -> &[String] {
                &self.tags
            }
        }
    };
}

/// Declares a field's choice among fixed words.
macro_rules! words {
    ($(#[$attribute:meta])* $name:ident { $($(#[$word_attribute:meta])* $word:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$word_attribute])* $word,)*
        }
    };
}
