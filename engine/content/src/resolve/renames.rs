//! Sends a write to a map's old key, such as `placed.chest`, to the entry that lists that key under `formerly`.
//!
//! The layer is rewritten before anything is applied, so that conflicts, blame and `explain` all see the new key.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use ustr::Ustr;

use super::{LayerId, Plan};
use crate::compile::Unit;
use crate::definition::words;
use crate::layer::{Layer, Op, Path, Verb};
use crate::schema::{FORMERLY, Type};
use crate::value::{Table, Value};

/// The renames that a definition's layers have made so far.
#[derive(Clone, Default)]
struct Renames {
    /// The key that last claimed each old key of each map.
    claims: FxHashMap<(Ustr, Ustr), Ustr>,
    /// Only the `formerly` of each entry, which tells whether a claim still stands.
    fields: Table,
}

impl Renames {
    fn new_path(&self, op: &Op, root: &Type) -> Option<Arc<[Ustr]>> {
        let &[map, old, ref rest @ ..] = &*op.path else { return None };
        let new = *self.claims.get(&(map, old))?;
        former_keys(&self.fields, map, new, root).any(|key| key == old).then(|| [&[map, new], rest].concat().into())
    }

    /// `layer` with the new keys, if it has an old one.
    fn rewrite(&self, layer: &Layer, root: &Type) -> Option<Layer> {
        layer.ops.iter().find_map(|op| self.new_path(op, root))?;
        let mut ops: Vec<_> = layer.ops.iter().map(|op| (op.clone(), self.new_path(op, root))).collect();
        // Where one layer has both keys, the new one has the last word.
        ops.sort_by_key(|(op, new_path)| (op.verb, new_path.is_none()));
        let ops = ops.into_iter().map(|(op, new_path)| Op { path: new_path.unwrap_or(op.path), ..op }).collect();
        Some(Layer { ops, target: layer.target.clone(), ..*layer })
    }

    fn note(self: &mut Arc<Self>, layer: &Layer, root: &Type) {
        for op in &layer.ops {
            if is_rename(op, root) || (op.verb == Verb::Unset && !self.claims.is_empty()) {
                let renames = Arc::make_mut(self);
                _ = op.apply(&mut renames.fields, root);
                let &[map, key, _] = &*op.path else { continue };
                let former: Vec<_> = former_keys(&renames.fields, map, key, root).map(Ustr::from).collect();
                renames.claims.extend(former.into_iter().map(|old| ((map, old), key)));
            }
        }
    }
}

fn former_keys<'a>(fields: &'a Table, map: Ustr, key: Ustr, root: &'a Type) -> impl Iterator<Item = &'a str> {
    words(root.lookup(fields, &[map, key, *FORMERLY]).map(|(_, list)| list))
}

fn has_records(map: Ustr, root: &Type) -> bool {
    matches!(root.child(map), Some((Type::Map(entry), _)) if matches!(**entry, Type::Record(_)))
}

fn is_rename(op: &Op, root: &Type) -> bool {
    matches!(*op.path, [map, _, field] if field == *FORMERLY && has_records(map, root))
}

/// `path` with the key that a definition with these `fields` has now, if it has an old one.
pub(crate) fn renamed_path(path: &[Ustr], fields: &Table, root: &Type) -> Option<Path> {
    let &[map, old, ref rest @ ..] = path else { return None };
    let Some(Value::Table(entries)) = fields.get(map).filter(|_| has_records(map, root)) else { return None };
    let (new, _) = entries.iter().find(|&(key, _)| former_keys(fields, map, key, root).any(|key| key == old))?;
    Some([&[map, new], rest].concat().into())
}

impl Plan {
    /// Puts a rewritten layer in the place of each that uses an old key.
    pub(super) fn follow_renames(&mut self, units: &[Arc<Unit>], root: &Type) {
        let can_rename = |holds: &Type| matches!(holds, Type::Map(entry) if entry.inner(&FORMERLY).is_some());
        let has_such_a_map =
            matches!(root, Type::Record(record) if record.fields().any(|(_, field)| can_rename(&field.holds)));
        if !has_such_a_map {
            return;
        }
        let mut inherited: Vec<Arc<Renames>> = vec![Arc::default(); self.recipes.len()];
        for slot in self.generations.clone().iter().flatten().map(|&slot| slot as usize) {
            let mut recipe = self.recipes[slot].clone();
            let mut renames = inherited[recipe.parent().unwrap_or(slot)].clone();
            let (named, finals) = recipe.patches.split_at_mut(self.recipes[slot].named().len());
            for id in recipe.body.iter_mut().chain(named) {
                *id = self.rewritten(*id, &renames, units, root);
                renames.note(self.layer(*id, units), root);
            }
            inherited[slot] = renames.clone();
            for place in 0..if renames.claims.is_empty() { 0 } else { self.selectors.len() } {
                let id = self.rewritten(self.selectors[place], &renames, units, root);
                if id != self.selectors[place] {
                    self.renamed_selectors.insert((slot, place), id);
                }
            }
            for id in finals {
                *id = self.rewritten(*id, &renames, units, root);
                renames.note(self.layer(*id, units), root);
            }
            self.recipes[slot] = recipe;
        }
    }

    fn rewritten(&mut self, id: LayerId, renames: &Renames, units: &[Arc<Unit>], root: &Type) -> LayerId {
        let Some(layer) = renames.rewrite(self.layer(id, units), root) else { return id };
        let index = units[id.unit as usize].layers.len() + self.renamed.len();
        self.renamed.push(layer);
        LayerId { index: index as u32, ..id }
    }
}
