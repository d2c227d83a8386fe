//! A tree's shape as text. Each node has a line, such as `2 cooldown 90 base 5:shout`: its depth, its kind, its amount
//! or signature, its owner, and its name after the length of that.

use std::fmt::Write;

use crate::{Amount, Kind, Signature, Tree, TreeBuilder};

/// An outline may come from a file, and carrying progress recurses.
const MAX_DEPTH: usize = 255;

pub(crate) fn write(tree: &Tree) -> String {
    let (mut text, mut depths) = (String::new(), Vec::new());
    for node in 0..tree.len() {
        depths.push(tree.parent(node).map_or(0, |parent| depths[parent] + 1));
        let (kind, name) = (tree.kind(node), tree.name(node).unwrap_or_default());
        let amount = match (kind.amount(), kind.signature()) {
            (Some(Amount::Fixed(amount)), _) => amount.to_string(),
            (_, Some(Signature { code, subject })) => format!("{code}.{subject}"),
            _ => "-".to_owned(),
        };
        _ = writeln!(text, "{} {} {amount} {} {}:{name}", depths[node], kind.label(), tree.owner(node), name.len());
    }
    text
}

impl Tree {
    /// The tree that an [`outline`](Self::outline) describes, unless that is damaged. It is for matching, not ticking.
    pub fn from_outline(mut text: &str) -> Option<Self> {
        let (mut builder, mut open) = (TreeBuilder::default(), 0);
        while !text.is_empty() {
            let mut parts = text.splitn(5, ' ');
            let [depth, label, amount, owner, rest] = std::array::from_fn(|_| parts.next().unwrap_or_default());
            let (length, rest) = rest.split_once(':')?;
            let (name, rest) = rest.split_at_checked(length.parse().ok()?)?;
            let depths = usize::from(open > 0)..=open.min(MAX_DEPTH);
            let depth = depth.parse().ok().filter(|depth| depths.contains(depth))?;
            (depth..open).for_each(|_| builder.close());
            let kind = match (
                Kind::labeled(label, amount.parse().map_or(Amount::Computed, Amount::Fixed))?,
                amount.split_once('.'),
            ) {
                (Kind::Scope(_), Some((code, subject))) => {
                    Kind::Scope(Signature { code: code.parse().ok()?, subject: subject.parse().ok()? })
                }
                (kind, _) => kind,
            };
            builder.open(kind, Some(name).filter(|name| !name.is_empty()), owner);
            (open, text) = (depth + 1, rest.strip_prefix('\n')?);
        }
        (0..open).for_each(|_| builder.close());
        Some(builder.finish())
    }
}
