//! Sorts a kind's layers by the definition that they apply to, and puts parents before children.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_pack::{Code, Diagnostic};

use crate::chunked::{ChunkedVec, share};
use crate::compile::Unit;
use crate::layer::{Layer, Parent, Target, Verb};
use crate::names::{KindNames, Names, Placed};
use crate::schema::KindSchema;
use crate::scope::Scopes;

/// The most ancestors that a definition may have.
const MAX_LEVELS: usize = 64;

/// Where a layer is in a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerId {
    pub pack: u32,
    pub unit: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ancestry {
    #[default]
    Defaults,
    Parent(u32),
    /// Its parent is missing, in a cycle or too deep, which has been reported.
    Broken,
}

/// One definition's own layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Recipe {
    pub body: Option<LayerId>,
    pub ancestry: Ancestry,
    /// The patches that name it, and then the `final` ones.
    pub patches: Vec<LayerId>,
    first_final: u32,
}

impl Recipe {
    pub fn parent(&self) -> Option<usize> {
        match self.ancestry {
            Ancestry::Parent(slot) => Some(slot as usize),
            _ => None,
        }
    }

    pub fn named(&self) -> &[LayerId] {
        &self.patches[..self.first_final as usize]
    }

    pub fn finals(&self) -> &[LayerId] {
        &self.patches[self.first_final as usize..]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(super) recipes: ChunkedVec<Recipe>,
    /// The `"*"` and `"#tag"` patches.
    pub(super) selectors: Vec<LayerId>,
    /// The places in `selectors` of the patches to each tag, and to `"*"`.
    pub(super) by_tag: FxHashMap<Arc<str>, Vec<usize>>,
    pub(super) wildcards: Vec<usize>,
    /// Whether two packs' selectors write under one field, other than by one operator that commutes.
    pub(super) may_selectors_clash: bool,
    /// The slots of definitions with no parent, then of their children, and so on.
    pub(super) generations: Arc<[Vec<u32>]>,
    /// Layers that are rewritten to use a map's new keys. Their indices go on from the end of their unit's own.
    pub(super) renamed: Vec<Layer>,
    /// Those of them that stand for a selector, by the definition's slot and the place in `selectors`.
    pub(super) renamed_selectors: FxHashMap<(usize, usize), LayerId>,
}

impl Plan {
    /// One plan for each kind. `units` are in load order, and then by path.
    pub fn for_kinds(
        names: &Names,
        schemas: &[Arc<KindSchema>],
        scopes: &Scopes,
        documents: &[Placed],
        units: &[Arc<Unit>],
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<Self> {
        let empty =
            |kind: &KindNames| Self { recipes: vec![Recipe::default(); kind.all.len()].into(), ..Self::default() };
        let mut plans: Vec<_> = names.kinds.iter().map(empty).collect();
        for (unit_index, (unit, (pack, _))) in units.iter().zip(documents).enumerate() {
            let mut index = 0;
            for layers in unit.layers.chunk_by(|a, b| a.kind == b.kind) {
                let Some(kind) = names.kind(layers[0].kind) else { continue };
                for layer in layers {
                    if matches!(layer.target, Target::Own(..)) || !scopes.inputs[*pack].is_doomed {
                        let id = LayerId { pack: *pack as u32, unit: unit_index as u32, index };
                        plans[kind].add(id, &layer.target, &names.kinds[kind]);
                    }
                    index += 1;
                }
            }
        }
        for ((plan, names), schema) in plans.iter_mut().zip(&names.kinds).zip(schemas) {
            plan.rank(names, units, errors);
            plan.follow_renames(units, &schema.root);
            plan.may_selectors_clash = may_clash(&plan.selectors, units);
        }
        plans
    }

    pub fn layer<'a>(&'a self, id: LayerId, units: &'a [Arc<Unit>]) -> &'a Layer {
        let written = &units[id.unit as usize].layers;
        written.get(id.index as usize).unwrap_or_else(|| &self.renamed[id.index as usize - written.len()])
    }

    pub fn share_with(&mut self, earlier: &Self) {
        self.recipes.share_with(&earlier.recipes);
        share(&mut self.generations, &earlier.generations);
    }

    /// Roughly the memory that is held apart from `other`'s.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        let ranked = if Arc::ptr_eq(&self.generations, &other.generations) { 0 } else { self.recipes.len() };
        self.recipes.unshared_bytes(&other.recipes) + ranked * size_of::<u32>() + self.selectors.len() * 64
    }

    fn add(&mut self, layer: LayerId, target: &Target, names: &KindNames) {
        let (Target::Own(id, _) | Target::Named(id) | Target::Final(id)) = target else {
            let places = if let Target::Tagged(tag) = target {
                self.by_tag.entry(tag.clone()).or_default()
            } else {
                &mut self.wildcards
            };
            places.push(self.selectors.len());
            return self.selectors.push(layer);
        };
        let Some(recipe) = names.slot(*id).map(|slot| &mut self.recipes[slot]) else { return };
        match target {
            Target::Own(..) if recipe.body.is_some() => {}
            Target::Own(_, parent) => {
                recipe.body = Some(layer);
                recipe.ancestry = match parent {
                    Parent::Defaults => Ancestry::Defaults,
                    Parent::Extends(id) => {
                        names.slot(*id).map_or(Ancestry::Broken, |slot| Ancestry::Parent(slot as u32))
                    }
                    Parent::Unknown => Ancestry::Broken,
                };
            }
            Target::Named(_) => {
                recipe.patches.insert(recipe.first_final as usize, layer);
                recipe.first_final += 1;
            }
            _ => recipe.patches.push(layer),
        }
    }

    /// Fills `generations`, cutting cycles and chains that are too long.
    fn rank(&mut self, names: &KindNames, units: &[Arc<Unit>], errors: &mut Vec<Diagnostic>) {
        const UNSEEN: usize = usize::MAX;
        const CLIMBING: usize = usize::MAX - 1;
        let mut report = |recipe: &mut Recipe, error| {
            recipe.ancestry = Ancestry::Broken;
            let place = |body: LayerId| {
                let unit = &units[body.unit as usize];
                unit.document.source.place(error, unit.layers[body.index as usize].span)
            };
            errors.extend(recipe.body.map(place));
        };
        let (mut levels, mut chain, mut generations) = (vec![UNSEEN; self.recipes.len()], Vec::new(), Vec::new());
        for first in 0..self.recipes.len() {
            let mut next = Some(first);
            while let Some(slot) = next.filter(|&slot| levels[slot] == UNSEEN) {
                levels[slot] = CLIMBING;
                chain.push(slot);
                next = self.recipes[slot].parent();
            }
            if let Some((again, &last)) = next.filter(|&slot| levels[slot] == CLIMBING).zip(chain.last()) {
                let members = std::iter::once(&last).chain(chain.iter().skip_while(|&&slot| slot != again));
                report(&mut self.recipes[last], cycle(members.map(|&slot| names.all[slot].id.as_str())));
            }
            while let Some(slot) = chain.pop() {
                levels[slot] = self.recipes[slot].parent().map_or(0, |parent| levels[parent] + 1);
                if levels[slot] > MAX_LEVELS {
                    let message =
                        format!("`{}` is past the limit of {MAX_LEVELS} levels of `extends`", names.all[slot].id);
                    report(&mut self.recipes[slot], Diagnostic::error(Code::ExtendsTooDeep, message));
                    levels[slot] = 0;
                }
                generations.resize(generations.len().max(levels[slot] + 1), Vec::new());
                generations[levels[slot]].push(slot as u32);
            }
        }
        self.generations = generations.into();
    }
}

fn may_clash(layers: &[LayerId], units: &[Arc<Unit>]) -> bool {
    let mut writes = ustr::UstrMap::<Vec<_>>::default();
    for id in layers {
        let ops = units[id.unit as usize].layers[id.index as usize].ops.iter();
        ops.for_each(|op| writes.entry(op.path[0]).or_default().push((id.pack, op.verb)));
    }
    writes.values().any(|writes| {
        let (pack, verb) = writes[0];
        writes.iter().any(|write| write.0 != pack) && writes.iter().any(|write| write.1 != verb || verb == Verb::Set)
    })
}

fn cycle<'a>(members: impl Iterator<Item = &'a str>) -> Diagnostic {
    let members: Vec<_> = members.take(MAX_LEVELS + 1).collect();
    Diagnostic::error(Code::ExtendsCycle, format!("`extends` goes round in a cycle: {}", members.join(" -> ")))
        .with_help("move what they share to an `abstract` definition that each extends")
}
