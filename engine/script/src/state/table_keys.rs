//! Puts the fields whose keys are tables in an order that depends on what those hold, and not on their addresses.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Heap, Saved};

/// How deep two keys are compared. Those that are alike so far down may come in either order.
const DEPTH: usize = 4;

impl Heap {
    /// The fields must be in [`order`](Self::order) already, to which all tables are equal.
    pub fn sort_table_keys(&mut self) {
        let is_table = |(key, _): &(Saved, Saved)| matches!(key, Saved::Table(_));
        if self.tables.iter().all(|table| table.fields.iter().filter(|field| is_table(field)).nth(1).is_none()) {
            return;
        }
        let strings: Vec<_> = self.strings.iter().map(|text| FxBuildHasher.hash_one(text)).collect();
        let hash_field = |tables: &[u64], &(key, value): &(Saved, Saved)| {
            FxBuildHasher.hash_one([key, value].map(|part| match part {
                Saved::Text(at) | Saved::Named(at) => strings[at as usize],
                Saved::Table(at) => tables[at as usize],
                plain => FxBuildHasher.hash_one(plain),
            }))
        };
        let mut hashes = vec![0; self.tables.len()];
        for _ in 0..DEPTH {
            let sum =
                |fields: &[_]| fields.iter().fold(1, |sum: u64, field| sum.wrapping_add(hash_field(&hashes, field)));
            hashes = self.tables.iter().map(|table| sum(&table.fields)).collect();
        }
        for table in &mut self.tables {
            let runs = table.fields.chunk_by_mut(|one, next| is_table(one) && is_table(next));
            runs.filter(|run| run.len() > 1).for_each(|run| run.sort_by_cached_key(|field| hash_field(&hashes, field)));
        }
    }
}
