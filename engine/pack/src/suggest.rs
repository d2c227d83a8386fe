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

/// The candidate that is `name` but for a slip, its case or its underscores. It is stricter than [`nearest`], for names
/// that may rightly be absent: `team` is no slip for `roam`, nor `slot2` for `slot1`.
pub fn near_miss<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let letters = |name: &str| name.to_lowercase().replace('_', "");
    let has_same_stem =
        |other: &str| other.trim_end_matches(char::is_numeric) == name.trim_end_matches(char::is_numeric);
    let (own, allowed) = (letters(name), usize::from(name.len() >= 3) + usize::from(name.len() >= 13));
    let slips = |other: &str| {
        let other = Some(other).filter(|other| !has_same_stem(other) && other.len().abs_diff(name.len()) <= 8)?;
        Some(strsim::osa_distance(&own, &letters(other))).filter(|&slips| slips <= allowed)
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((slips(candidate.as_ref())?, candidate)));
    near.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, candidate)| candidate)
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
    fn a_near_miss_is_a_slip_and_not_another_word() {
        let known = ["sight", "field_of_view", "roam", "min_range", "slot1", "x"];
        let slips = ["sigth", "sights", "fieldOfView", "feild_of_veiw"].map(|name| near_miss(name, known));
        assert_eq!(slips, ["sight", "sight", "field_of_view", "field_of_view"].map(Some));
        assert_eq!(["team", "height", "max_range", "slot2", "y", "roam"].map(|name| near_miss(name, known)), [None; 6]);
    }

    #[test]
    fn a_typo_at_either_end_is_found_among_thousands() {
        let index = NameIndex::new((0..5000).map(|number| format!("rock_{number:04}_large")));
        for typo in ["zock_1234_large", "rock_1234_larg", "ROCK_1234_LARGE", "rock1234_large"] {
            assert_eq!(index.nearest(typo), Some("rock_1234_large"), "{typo}");
        }
        assert_eq!(index.nearest("tree"), None);
    }
}
