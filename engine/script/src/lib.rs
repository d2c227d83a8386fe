//! The Luau sandbox that packs' scripts run in. So far it has only the signatures that the loader calls.
#![allow(missing_docs, reason = "the sandbox replaces this file")]
mod content;
pub use content::*;
use starloom_kinds::{Id, ScriptFile};
use starloom_pack::Diagnostic;
#[derive(Clone)] pub struct Script;
#[derive(Default, Clone)] pub struct Checked { pub problems: Vec<Problem>, pub packs: Vec<Id>, pub behaviors: Vec<Id> }
#[derive(Clone)] pub struct Problem { pub diagnostic: Diagnostic, pub field: Vec<String> }
pub fn compile(_: &str) -> Result<Script, Diagnostic> { Ok(Script) }
pub fn check_behavior(_: &dyn Sources, _: Id) -> Checked { Checked::default() }
pub fn check_handlers(_: &dyn Sources, _: ScriptFile) -> Checked { Checked::default() }
