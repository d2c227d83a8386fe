//! Pairs the nodes of two forests so that order and ancestry are kept, and the pairs are worth the most. This is Zhang
//! and Shasha's tree edit distance.
//!
//! A forest is given in depth-first order, as one past the last descendant of each node.

use std::ops::Range;

/// The most steps that two forests may take, which is reached at some 500 nodes each.
const MAX_WORK: usize = 10_000_000;

/// `worth` says how alike two nodes are, and is 0 for those that must not be paired.
pub(crate) fn align(old: &[usize], new: &[usize], worth: impl Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    let work = |ends: &[usize]| ends.iter().enumerate().map(|(node, end)| end - node).sum::<usize>();
    if work(old).saturating_mul(work(new)) > MAX_WORK {
        return from_both_ends(old.len(), new.len(), worth);
    }
    let mut tables = Tables { old, new, worth, paired: vec![0; old.len() * new.len()], best: Vec::new() };
    let in_new = key_ranges(new);
    for ours in key_ranges(old) {
        in_new.iter().for_each(|theirs| tables.fill(&ours, theirs));
    }
    let (mut pairs, mut pending) = (Vec::new(), vec![(0..old.len(), 0..new.len())]);
    while let Some((ours, theirs)) = pending.pop() {
        tables.fill(&ours, &theirs);
        let best = |a, b| tables.best[cell(&ours, &theirs, a, b)];
        let (mut a, mut b) = (ours.start, theirs.start);
        while a < ours.end && b < theirs.end {
            let paired = tables.paired[a * new.len() + b];
            if paired > 0 && best(a, b) == paired + best(old[a], new[b]) {
                pairs.push((a, b));
                pending.push((a + 1..old[a], b + 1..new[b]));
                (a, b) = (old[a], new[b]);
            } else if best(a, b) == best(a + 1, b) {
                a += 1;
            } else {
                b += 1;
            }
        }
    }
    pairs
}

/// For forests that are too large: what comes before the first difference, and after the last.
fn from_both_ends(old: usize, new: usize, worth: impl Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    let is_alike = |&(a, b): &(usize, usize)| worth(a, b) > 0;
    let mut pairs: Vec<_> = (0..old).zip(0..new).take_while(is_alike).collect();
    let done = pairs.len();
    pairs.extend((done..old).rev().zip((done..new).rev()).take_while(is_alike));
    pairs
}

/// The subtrees that are not the last in their parents, inner ones first, and then the whole forest.
fn key_ranges(ends: &[usize]) -> Vec<Range<usize>> {
    let mut starts = vec![None; ends.len() + 1];
    ends.iter().enumerate().rev().for_each(|(node, &end)| starts[end] = Some(node));
    starts[ends.len()] = Some(0);
    starts.into_iter().enumerate().filter_map(|(end, start)| Some(start?..end)).collect()
}

fn cell(ours: &Range<usize>, theirs: &Range<usize>, a: usize, b: usize) -> usize {
    (a - ours.start) * (theirs.len() + 1) + b - theirs.start
}

struct Tables<'a, W> {
    old: &'a [usize],
    new: &'a [usize],
    worth: W,
    /// For each old and new node, what their subtrees are worth if the two are paired.
    paired: Vec<u32>,
    /// For the ranges that were last filled in, what the rest of them is worth from each two nodes on.
    best: Vec<u32>,
}

impl<W: Fn(usize, usize) -> u32> Tables<'_, W> {
    fn fill(&mut self, ours: &Range<usize>, theirs: &Range<usize>) {
        let Self { old, new, worth, paired, best } = self;
        let at = |a, b| cell(ours, theirs, a, b);
        best.clear();
        best.resize(at(ours.end, theirs.end) + 1, 0);
        for a in ours.clone().rev() {
            for b in theirs.clone().rev() {
                let paired = &mut paired[a * new.len() + b];
                if (old[a], new[b]) == (ours.end, theirs.end) {
                    let own = worth(a, b);
                    *paired = if own > 0 { own + best[at(a + 1, b + 1)] } else { 0 };
                }
                best[at(a, b)] = (*paired + best[at(old[a], new[b])]).max(best[at(a + 1, b)]).max(best[at(a, b + 1)]);
            }
        }
    }
}
