//! Layers TOML into definitions and checks them against schemas.
