//! Layers TOML, and what generators write, into definitions, and checks them against schemas given at run time. It knows no particular kind.
//!
//! ```text
//! text ─► Document ─► Names ─► Unit ─────► Recipe ──────► Definition
//!         parsed,     who      checked     each one's     finished, shared,
//!         with spans  defines  layers of   layers, in     decoded on first use
//!                     what     operations  order
//! ```
//!
//! [`Build::new`] runs every stage, and is a pure function of its [`Input`]s. Earlier builds are its only cache: a
//! stage takes their result where it can tell that the inputs are the same. A value holds only what differs from its
//! kind's defaults and nothing of where it came from: [`KindView::explain`] and error messages replay its layers.

mod build;
mod chunked;
mod compile;
mod definition;
mod document;
mod layer;
mod names;
mod resolve;
mod schema;
mod scope;
mod source;
mod value;

pub use build::{Build, Explanation, KindView, Problem, Stage, Step};
pub use compile::AssetUse;
pub use definition::Definition;
pub use document::{Generated, Write};
pub use layer::dotted;
pub use resolve::{Conflict, Vetoes};
pub use schema::{Bounds, Field, KindSchema, Record, Type, editor_schema};
pub use scope::Input;
pub use starloom_pack::AssetClass;
pub use value::{Table, Value};
