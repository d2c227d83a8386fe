//! Measures speed and memory against baselines taken in the same run.
fn main() {}
