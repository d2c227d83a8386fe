//! The kinds of definition that the engine understands.
