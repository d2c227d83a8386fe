//! The Luau sandbox that packs' scripts run in.
