//! Finds what a generator wrote about other packs' definitions that must be skipped, because its result is invalid.

use rustc_hash::FxHashMap;
use ustr::Ustr;

use super::Build;
use crate::compile::Unit;
use crate::layer::{Layer, Parent, Target};
use crate::resolve::{LayerId, Vetoes};
use crate::value::Value;

impl Build {
    /// Adds such writes to `vetoes`, along with every generated write that names a definition that is vetoed.
    pub fn veto_invalid_writes(&self, vetoes: &mut Vetoes) {
        if self.generated_units().next().is_none() {
            return;
        }
        for (kind, resolution) in self.resolutions.iter().enumerate() {
            let resolver = self.resolver(kind);
            for &slot in &resolution.invalid {
                for (id, reason) in resolver.skippable_causes(slot, &resolution.slots[slot]) {
                    vetoes.skip_write(&self.units[id.unit as usize], resolver.layer(id), reason);
                }
            }
        }
        for (first, unit) in self.generated_units() {
            for (span, reason) in &unit.bad_values {
                let Some(index) = unit.layers.iter().position(|layer| layer.span == *span) else { continue };
                let (layer, id) = (&unit.layers[index], LayerId { index: index as u32, ..first });
                if self.names.kind(layer.kind).is_some_and(|kind| self.resolver(kind).is_skippable(id)) {
                    vetoes.skip_write(unit, layer, reason.clone());
                }
            }
        }
        self.veto_users(vetoes);
    }

    /// Each with the id of its first layer.
    fn generated_units(&self) -> impl Iterator<Item = (LayerId, &Unit)> {
        self.units.iter().zip(0..).filter(|(unit, _)| unit.document.source.is_lua()).filter_map(|(unit, number)| {
            let pack = self.scopes.index_of(&unit.document.source.pack)? as u32;
            Some((LayerId { pack, unit: number, index: 0 }, &**unit))
        })
    }

    fn veto_users(&self, vetoes: &mut Vetoes) {
        if vetoes.writes == self.vetoes.writes {
            return;
        }
        let (mut users, mut pending) = (FxHashMap::<Ustr, Vec<_>>::default(), Vec::new());
        for (_, unit) in self.generated_units() {
            for layer in &unit.layers {
                for_each_id(layer, &mut |id| users.entry(id).or_default().push((unit, layer)));
                if vetoes.skips_write(unit, layer) {
                    pending.push(layer);
                }
            }
        }
        while let Some(skipped) = pending.pop() {
            let Target::Own(id, _) = skipped.target else { continue };
            for &(unit, layer) in users.get(&id).into_iter().flatten() {
                // Definitions of different kinds may have one id.
                if !vetoes.skips_write(unit, layer) && unit.links_to(skipped.kind, id) {
                    vetoes.skip_write(unit, layer, format!("it needs `{id}`, which is skipped"));
                    pending.push(layer);
                }
            }
        }
    }
}

/// Shows `visit` each definition that a layer patches, extends or refers to.
fn for_each_id(layer: &Layer, visit: &mut impl FnMut(Ustr)) {
    if let Target::Own(_, Parent::Extends(id)) | Target::Named(id) | Target::Final(id) = layer.target {
        visit(id);
    }
    let mut pending: Vec<_> = layer.ops.iter().map(|op| &op.operand).collect();
    while let Some(value) = pending.pop() {
        match value {
            Value::Reference(id) => visit(*id),
            Value::List(items) => pending.extend(items.iter()),
            Value::Table(table) => pending.extend(table.iter().map(|(_, value)| value)),
            _ => {}
        }
    }
}
