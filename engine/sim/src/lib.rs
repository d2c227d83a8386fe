//! The deterministic simulation of a match.
