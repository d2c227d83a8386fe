//! Sorts a kind's layers by the definition that they apply to, and puts parents before children.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use starloom_pack::{Code, Diagnostic};

use crate::chunked::{ChunkedVec, share};
use crate::compile::{CompileContext, Unit};
use crate::layer::{Layer, Parent, Target, Verb};
use crate::names::{KindNames, Names};
use crate::schema::Type;
use crate::value::mix;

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

/// What a kind's plan is made from.
pub(crate) struct PlanInput {
    layers: Vec<(usize, Range<usize>)>,
    /// An earlier plan with this key serves again.
    pub key: Option<u64>,
    renames_keys: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub key: Option<u64>,
    pub errors: Vec<Diagnostic>,
    /// Each unit that has layers of this kind, and which those are.
    pub layers: Vec<(usize, Range<usize>)>,
    /// Each parent's slot with a child's, sorted.
    children: OnceLock<Vec<(u32, u32)>>,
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
    /// For each kind, its layers among `units`, which are in the order of their documents.
    pub fn inputs(names: &Names, units: &[Arc<Unit>]) -> Vec<PlanInput> {
        let empty = |kind: &KindNames| PlanInput { layers: Vec::new(), key: kind.key, renames_keys: false };
        let mut inputs: Vec<_> = names.kinds.iter().map(empty).collect();
        for (index, unit) in units.iter().enumerate() {
            for group in &unit.groups {
                let Some(input) = names.kind(group.kind).map(|kind| &mut inputs[kind]) else { continue };
                let pack = unit.document.source.pack.precomputed_hash();
                let parts = [pack, index as u64, group.range.start as u64, group.plan_key];
                input.layers.push((index, group.range.clone()));
                input.renames_keys |= unit.renames_keys;
                // Rewritten layers are part of the plan, so it then depends on all that is in them.
                input.key =
                    if input.renames_keys { None } else { input.key.map(|key| parts.into_iter().fold(key, mix)) };
            }
        }
        inputs
    }

    pub fn new(
        mut input: PlanInput,
        names: &KindNames,
        root: &Type,
        context: CompileContext,
        units: &[Arc<Unit>],
    ) -> Self {
        let (mut plan, mut recipes) = (Self::default(), vec![Recipe::default(); names.all.len()]);
        input.layers.sort_by_key(|(unit, _)| context.documents[*unit].0);
        for (unit, range) in &input.layers {
            let pack = context.documents[*unit].0;
            for index in range.clone() {
                let target = &units[*unit].layers[index].target;
                if matches!(target, Target::Own(..)) || !context.scopes.inputs[pack].will_fail {
                    let id = LayerId { pack: pack as u32, unit: *unit as u32, index: index as u32 };
                    plan.add(&mut recipes, id, target, names);
                }
            }
        }
        plan.generations = rank(&mut recipes, names, units, &mut plan.errors).into();
        plan.recipes = recipes.into();
        if input.renames_keys {
            plan.follow_renames(units, root);
        }
        plan.may_selectors_clash = may_clash(&plan.selectors, units);
        Self { key: if plan.errors.is_empty() { input.key } else { None }, layers: input.layers, ..plan }
    }

    /// The slots of the definitions that extend the one in `slot`.
    pub fn children(&self, slot: usize) -> impl Iterator<Item = usize> {
        let pairs = self.children.get_or_init(|| {
            let pairs =
                self.recipes.iter().zip(0..).filter_map(|(recipe, child)| Some((recipe.parent()? as u32, child)));
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_unstable();
            pairs
        });
        let from = pairs[pairs.partition_point(|pair| (pair.0 as usize) < slot)..].iter();
        from.take_while(move |pair| pair.0 as usize == slot).map(|pair| pair.1 as usize)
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
        if std::ptr::eq(self, other) {
            return 0;
        }
        let ranked = if Arc::ptr_eq(&self.generations, &other.generations) { 0 } else { self.recipes.len() };
        self.recipes.unshared_bytes(&other.recipes)
            + ranked * size_of::<u32>()
            + self.selectors.len() * 64
            + size_of_val(self.layers.as_slice())
    }

    fn add(&mut self, recipes: &mut [Recipe], layer: LayerId, target: &Target, names: &KindNames) {
        let (Target::Own(id, _) | Target::Named(id) | Target::Final(id)) = target else {
            let places = if let Target::Tagged(tag) = target {
                self.by_tag.entry(tag.clone()).or_default()
            } else {
                &mut self.wildcards
            };
            places.push(self.selectors.len());
            return self.selectors.push(layer);
        };
        let Some(recipe) = names.slot(*id).map(|slot| &mut recipes[slot]) else { return };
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
}

/// Sorts slots into generations, cutting cycles and chains that are too long.
fn rank(recipes: &mut [Recipe], names: &KindNames, units: &[Arc<Unit>], errors: &mut Vec<Diagnostic>) -> Vec<Vec<u32>> {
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
    let (mut levels, mut chain, mut generations) = (vec![UNSEEN; recipes.len()], Vec::new(), Vec::new());
    for first in 0..recipes.len() {
        let mut next = Some(first);
        while let Some(slot) = next.filter(|&slot| levels[slot] == UNSEEN) {
            levels[slot] = CLIMBING;
            chain.push(slot);
            next = recipes[slot].parent();
        }
        if let Some((again, &last)) = next.filter(|&slot| levels[slot] == CLIMBING).zip(chain.last()) {
            let members = std::iter::once(&last).chain(chain.iter().skip_while(|&&slot| slot != again));
            report(&mut recipes[last], cycle(members.map(|&slot| names.all[slot].id.as_str())));
        }
        while let Some(slot) = chain.pop() {
            levels[slot] = recipes[slot].parent().map_or(0, |parent| levels[parent] + 1);
            if levels[slot] > MAX_LEVELS {
                let message = format!("`{}` is past the limit of {MAX_LEVELS} levels of `extends`", names.all[slot].id);
                report(&mut recipes[slot], Diagnostic::error(Code::ExtendsTooDeep, message));
                levels[slot] = 0;
            }
            generations.resize(generations.len().max(levels[slot] + 1), Vec::new());
            generations[levels[slot]].push(slot as u32);
        }
    }
    generations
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
