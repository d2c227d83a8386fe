//! End-to-end tests: they run the program as its users do. They are one test program, because each costs a link.

mod authoring;
mod managing;
mod matches;
mod reports;
mod pack_tests;
mod support;
#[cfg(feature = "window")]
mod window;
