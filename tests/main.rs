//! End-to-end tests: they run the program as its users do. They are one test program, because each costs a link.

mod agents;
mod authoring;
mod balance;
mod invariants;
mod links;
mod managing;
mod manual;
mod matches;
mod outputs;
mod pack_tests;
mod recipes;
mod reports;
mod scripting;
mod support;
#[cfg(feature = "window")]
mod window;
