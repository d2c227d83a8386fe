//! Lays a tree out from left to right. Each leaf has a row, and a parent shares its first child's, so the graph reads
//! downward in the order of the file, and folding a branch moves nothing above it.

use bevy_egui::egui::{Rect, pos2, vec2};

pub const NODE_HEIGHT: f32 = 34.0;
const ROW: f32 = 41.0;
/// Between a parent and its children, where the edges and the folding knob are.
pub const GAP: f32 = 26.0;

/// A node that is in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeBox {
    pub node: usize,
    pub rect: Rect,
    /// Its parent's place in the outline.
    pub parent: Option<usize>,
    pub descendants: usize,
    pub is_folded: bool,
}

/// How many nodes lie under each, given their depths in depth-first order.
fn descendants(depths: &[usize]) -> Vec<usize> {
    let mut counts = vec![0; depths.len()];
    for node in (0..depths.len()).rev() {
        while depths.get(node + counts[node] + 1).is_some_and(|&depth| depth > depths[node]) {
            counts[node] += 1 + counts[node + counts[node] + 1];
        }
    }
    counts
}

pub fn lay_out(depths: &[usize], is_folded: impl Fn(usize) -> bool, width: impl Fn(usize) -> f32) -> Vec<NodeBox> {
    let counts = descendants(depths);
    let (mut outline, mut above) = (Vec::<NodeBox>::new(), Vec::new());
    let (mut node, mut top) = (0, 0.0);
    while node < depths.len() {
        above.truncate(depths[node]);
        let parent = above.last().copied();
        let left = parent.map_or(0.0, |parent: usize| outline[parent].rect.right() + GAP);
        let rect = Rect::from_min_size(pos2(left, top), vec2(width(node), NODE_HEIGHT));
        let (descendants, is_folded) = (counts[node], counts[node] > 0 && is_folded(node));
        above.push(outline.len());
        outline.push(NodeBox { node, rect, parent, descendants, is_folded });
        if is_folded || descendants == 0 {
            top += ROW;
            node += descendants;
        }
        node += 1;
    }
    outline
}

/// The room that an outline takes, with its knobs.
pub fn bounds(outline: &[NodeBox]) -> Rect {
    let with_knob = |it: &NodeBox| it.rect.with_max_x(it.rect.right() + if it.is_folded { GAP } else { 0.0 });
    outline.iter().map(with_knob).fold(Rect::ZERO, Rect::union)
}

/// The nodes above one, nearest first.
pub fn ancestors(depths: &[usize], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&below| (0..below).rfind(|&at| depths[at] < depths[below])).skip(1)
}

/// The deepest level at which folding every branch leaves at most `rows` rows, unless the whole tree fits.
pub fn folding_depth(depths: &[usize], rows: usize) -> Option<usize> {
    let counts = descendants(depths);
    let rows_at =
        |level| depths.iter().zip(&counts).filter(|&(&at, &under)| at == level || (at < level && under == 0)).count();
    let too_many = (1..=*depths.iter().max()?).find(|&level| rows_at(level) > rows)?;
    Some((too_many - 1).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A selector of a sequence of two leaves, and a leaf.
    const SMALL: [usize; 5] = [0, 1, 2, 2, 1];

    /// Ten branches of four branches of four leaves: 211 nodes.
    fn large() -> Vec<usize> {
        [vec![0], [vec![1], [2, 3, 3, 3, 3].repeat(4)].concat().repeat(10)].concat()
    }

    /// `expected` holds each node in sight, with its column and row.
    #[track_caller]
    fn check(depths: &[usize], folded: &[usize], expected: &[[usize; 3]]) {
        let outline = lay_out(depths, |node| folded.contains(&node), |_| 100.0 - GAP);
        let cell = |it: &NodeBox| [it.node, (it.rect.left() / 100.0) as usize, (it.rect.top() / ROW) as usize];
        assert_eq!(outline.iter().map(cell).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_leaf_has_a_row_and_a_parent_shares_its_first_childs() {
        check(&SMALL, &[], &[[0, 0, 0], [1, 1, 0], [2, 2, 0], [3, 2, 1], [4, 1, 2]]);
        check(&[], &[], &[]);
    }

    #[test]
    fn a_folded_branch_takes_one_row() {
        check(&SMALL, &[1, 4], &[[0, 0, 0], [1, 1, 0], [4, 1, 1]]);
        check(&SMALL, &[0], &[[0, 0, 0]]);
    }

    #[test]
    fn no_two_of_two_hundred_nodes_overlap() {
        let depths = large();
        let outline = lay_out(&depths, |node| node % 13 == 5, |node| 40.0 + (node * 37 % 120) as f32);
        for (place, one) in outline.iter().enumerate() {
            assert!(outline[..place].iter().all(|other| !other.rect.intersects(one.rect)));
            assert_eq!(one.parent.map(|parent| outline[parent].node), ancestors(&depths, one.node).next());
        }
        let hidden: usize = outline.iter().filter(|it| it.is_folded).map(|it| it.descendants).sum();
        assert_eq!(outline.len() + hidden, depths.len());
    }

    #[test]
    fn a_large_tree_is_folded_as_little_as_will_fit() {
        let depths = [3, 12, 40, 160].map(|rows| folding_depth(&large(), rows));
        assert_eq!(depths, [Some(1), Some(1), Some(2), None]);
    }
}
