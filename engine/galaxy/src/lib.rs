//! Generates spiral galaxies from a seed and definitions.
