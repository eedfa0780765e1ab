//! A hierarchy of bounding boxes, in the order in which a kernel visits them without a stack.

use std::ops::Range;

use glam::Vec3;

/// A leaf has at most so many items.
const LEAF: usize = 4;

/// A box, which is followed by those within it.
pub(super) struct Branch {
    pub corners: [Vec3; 2],
    /// How many lie within it.
    pub branches: usize,
    /// All the items within it.
    pub items: Range<usize>,
}

/// Reorders `items` to suit it.
pub(super) fn grow<T>(items: &mut [T], bounds: impl Fn(&T) -> [Vec3; 2]) -> Vec<Branch> {
    let mut tree = Vec::new();
    if !items.is_empty() {
        split(&mut tree, items, 0, &bounds);
    }
    tree
}

fn around(boxes: impl Iterator<Item = [Vec3; 2]>) -> [Vec3; 2] {
    boxes.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |all, it| [all[0].min(it[0]), all[1].max(it[1])])
}

fn split<T>(tree: &mut Vec<Branch>, items: &mut [T], first: usize, bounds: &impl Fn(&T) -> [Vec3; 2]) {
    let own = tree.len();
    tree.push(Branch {
        corners: around(items.iter().map(bounds)),
        branches: 0,
        items: first..first + items.len(),
    });
    if items.len() > LEAF {
        let middle = |item: &T| bounds(item).into_iter().sum::<Vec3>();
        let [low, high] = around(items.iter().map(|it| [middle(it); 2]));
        let (axis, half) = ((high - low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (before, after) = items.split_at_mut(half);
        split(tree, before, first, bounds);
        split(tree, after, first + half, bounds);
        tree[own].branches = tree.len() - own - 1;
    }
}
