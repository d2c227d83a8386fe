//! "Did you mean" among many names, for many mistakes.

use crate::nearest;

/// How many names on each side of a mistake are compared with it, in each of the two orders.
const NEIGHBORS: usize = 16;

/// Names among which a search costs the same however many there are.
///
/// A typo leaves the start or the end of a name intact, so what was meant sorts near it, read forward or backward.
#[derive(Debug)]
pub struct NameIndex {
    names: Vec<String>,
    /// Each name in lower case with its place in `names`, sorted: as written, and reversed.
    orders: [Vec<(String, usize)>; 2],
}

impl NameIndex {
    /// Indexes `names`.
    pub fn new<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let mut orders = [Vec::new(), Vec::new()];
        for (place, name) in names.iter().enumerate() {
            orders.iter_mut().zip(sort_keys(name)).for_each(|(order, key)| order.push((key, place)));
        }
        orders.iter_mut().for_each(|order| order.sort_unstable());
        Self { names, orders }
    }

    /// The name that `name` is most likely a typo for, as by [`nearest`].
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let mut places = Vec::new();
        for (order, key) in self.orders.iter().zip(sort_keys(name)) {
            let middle = order.partition_point(|entry| entry.0 < key);
            let neighbors = &order[middle.saturating_sub(NEIGHBORS)..order.len().min(middle + NEIGHBORS)];
            places.extend(neighbors.iter().map(|entry| entry.1));
        }
        places.sort_unstable();
        places.dedup();
        nearest(name, places.into_iter().map(|place| self.names[place].as_str()))
    }
}

fn sort_keys(name: &str) -> [String; 2] {
    let forward = name.to_lowercase();
    let backward = forward.chars().rev().collect();
    [forward, backward]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_at_either_end_is_found_among_thousands() {
        let index = NameIndex::new((0..5000).map(|number| format!("rock_{number:04}_large")));
        for typo in ["zock_1234_large", "rock_1234_larg", "ROCK_1234_LARGE", "rock1234_large"] {
            assert_eq!(index.nearest(typo), Some("rock_1234_large"), "{typo}");
        }
        assert_eq!(index.nearest("tree"), None);
    }
}
