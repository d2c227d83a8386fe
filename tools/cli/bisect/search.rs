//! Finds a few items that make a test fail, in few tries.

/// The indices, among `0..count`, of a set that `fails` and from which no one item can be dropped. All of them together
/// must fail. It takes about log2(`count`) tries for each item found.
pub fn smallest_failing<E>(count: usize, mut fails: impl FnMut(&[usize]) -> Result<bool, E>) -> Result<Vec<usize>, E> {
    // Throughout, `found` fails together with the first `suspects` items.
    let (mut found, mut suspects) = (Vec::new(), count);
    while suspects > 0 && !fails(&found)? {
        let mut passing = 0;
        while suspects - passing > 1 {
            let middle = passing.midpoint(suspects);
            if fails(&Vec::from_iter((0..middle).chain(found.iter().copied())))? {
                suspects = middle;
            } else {
                passing = middle;
            }
        }
        suspects -= 1;
        found.insert(0, suspects);
    }
    // Where one mod mends another, more mods can fail less, and the halving may have kept one too many.
    let mut next = 0;
    while next < found.len() {
        let without = [&found[..next], &found[next + 1..]].concat();
        (found, next) = if fails(&without)? { (without, 0) } else { (found, next + 1) };
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(count: usize, culprits: &[usize], most_tries: usize) {
        let mut tries = 0;
        let found = smallest_failing(count, |on| {
            tries += 1;
            Ok::<_, ()>(culprits.iter().all(|culprit| on.contains(culprit)))
        });
        assert_eq!(found.unwrap(), culprits);
        assert!(tries <= most_tries, "{tries} tries");
    }

    #[test]
    fn culprits_are_found_in_few_tries() {
        check(0, &[], 0);
        check(500, &[], 1);
        check(500, &[0], 12);
        check(500, &[499], 12);
        check(500, &[3, 250, 251], 34);
    }
}
