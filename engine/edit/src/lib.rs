//! Writes changes to definitions back to the packs' TOML, and undoes them. It has no window.
//!
//! ```text
//! Change ─► plan ─► syntax ─► disk ─► (the ordinary hot reload) ─► EditSession::review
//!           where,   which     only if as
//!           and what bytes     last seen
//! ```
//!
//! A [`Change`] says what a field's finished value should be. `plan` reads the field's layers to find the table that
//! should say so, and what it must say for later layers to arrive at that value. `syntax` splices that into the text
//! and leaves every other byte alone. `disk` replaces a file only while it holds what was expected. An [`EditSession`]
//! joins them, gathers a drag into one step to undo, and checks after the reload that each value came out as asked.

mod change;
mod disk;
mod plan;
mod session;
mod syntax;
#[cfg(test)]
mod tests;
mod writable_packs;

pub use change::{Action, Change};
pub use plan::kind_of_reference;
pub use session::EditSession;
pub use writable_packs::WritablePacks;
