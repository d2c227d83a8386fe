//! Finds, reads, orders and watches packs.

mod diagnostic;

pub use diagnostic::{Diagnostic, Severity};
