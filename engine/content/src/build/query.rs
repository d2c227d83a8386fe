//! What can be asked of a build.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;
use starloom_pack::{Code, Diagnostic};
use ustr::Ustr;

use super::{Build, Problem};
use crate::layer::{Op, Target, Verb, dotted, undotted};
use crate::resolve::{AppliedOp, Conflict, LayerId, Resolution, Veto, Vetoes, renamed_path};
use crate::schema::Type;
use crate::scope::{Input, Visibility};
use crate::value::Table;
use crate::{AssetUse, Definition, KindSchema};

impl Build {
    /// The packs, in load order.
    pub fn inputs(&self) -> &[Arc<Input>] {
        &self.scopes.inputs
    }

    /// The place of a pack among the [`inputs`](Self::inputs), by its id or a former one.
    pub fn index_of(&self, pack: &str) -> Option<usize> {
        self.scopes.index_of(pack)
    }

    /// Whether `other` is `pack` or one of its dependencies, direct or indirect.
    pub fn sees(&self, pack: usize, other: usize) -> bool {
        self.scopes.sees(pack, other)
    }

    /// A number that changes with the packs that `pack` declares, or [`sees`](Self::sees).
    pub fn visibility_key(&self, pack: usize) -> u64 {
        self.scopes.visibility_keys[pack]
    }

    /// Whether `other` is a loaded dependency of `pack`, direct or indirect.
    pub fn depends_on(&self, pack: &str, other: &str) -> bool {
        self.index_of(pack)
            .is_some_and(|pack| matches!(self.scopes.visibility(pack, other), Visibility::Visible(it) if it != pack))
    }

    /// The input that `pack` means by the id `other`. `Ok(None)` for a dependency that is not loaded, and an error
    /// yet to be placed for a pack that is no dependency.
    pub fn dependency(&self, pack: usize, other: &str) -> Result<Option<usize>, Box<Diagnostic>> {
        match self.scopes.visibility(pack, other) {
            Visibility::Visible(index) => Ok(Some(index)),
            Visibility::Absent | Visibility::Unknown => Ok(None),
            Visibility::Undeclared => Err(Box::new(self.scopes.undeclared(pack, other, false))),
        }
    }

    /// Whether an optional dependency of `pack` is not loaded.
    pub fn lacks_optional(&self, pack: usize) -> bool {
        self.scopes.lacks_optional(pack)
    }

    /// A number that changes when the packs' ids, order or dependencies do.
    pub fn pack_list_key(&self) -> u64 {
        self.scopes.key
    }

    /// Every error and warning, until they are taken.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Hands over every error and warning, and the fields on which packs conflict.
    pub fn take_findings(&mut self) -> (Vec<Problem>, Vec<Conflict>) {
        (std::mem::take(&mut self.problems), std::mem::take(&mut self.conflicts))
    }

    /// What is still wrong with the invalid definitions once the inputs that are `gone` are taken away. It replays only
    /// those definitions, and is `None` where that is not enough to tell.
    pub fn errors_without(&self, gone: &[bool]) -> Option<Vec<Problem>> {
        let (mut problems, mut first) = (Vec::new(), None);
        for (kind, Resolution { invalid, .. }) in self.resolutions.iter().enumerate() {
            let resolver = self.resolver(kind);
            let left = invalid.iter().filter(|&&slot| !gone[resolver.names.all[slot].pack as usize]);
            let evidence = |&slot: &usize| {
                Some((slot, resolver.evidence_without(slot, &self.resolutions[kind].slots[slot], gone)?))
            };
            let evidence = left.map(evidence).collect::<Option<Vec<_>>>()?;
            first = first.or_else(|| evidence.first().map(|first| (resolver, first.clone())));
            problems.extend(resolver.errors(evidence));
        }
        if let ([_], Some((resolver, (slot, layers)))) = (&problems[..], first) {
            problems.extend(resolver.later_culprits(slot, &layers));
        }
        Some(problems)
    }

    /// Each file that a field names, once for each place where it is named.
    pub fn asset_uses(&self) -> impl Iterator<Item = &AssetUse> {
        self.units.iter().flat_map(|unit| &unit.assets)
    }

    /// Shows `check` each file that a field names, and places the problems that it returns.
    pub fn check_assets(&self, mut check: impl FnMut(&AssetUse) -> Option<Diagnostic>) -> Vec<Diagnostic> {
        let uses =
            self.units.iter().flat_map(|unit| unit.assets.iter().map(move |asset| (&unit.document.source, asset)));
        uses.filter_map(|(source, asset)| Some(source.place(check(asset)?, asset.span))).collect()
    }

    /// The engine's kinds, and then the declared ones in load order.
    pub fn kinds(&self) -> impl Iterator<Item = KindView<'_>> {
        (0..self.schemas.len()).map(|kind| KindView { build: self, kind })
    }

    /// The kind that `name` means outside any pack: the engine's, or else the one declared kind of that name.
    pub fn kind(&self, name: &str) -> Option<KindView<'_>> {
        // The simulation asks for the engine's few kinds many times a tick.
        let mut engine = self.names.kinds.iter().take_while(|kind| kind.declared.is_none());
        let declared = || match self.names.without_fallbacks(self.names.declared_as(name, |_| true))[..] {
            [only] => Some(only),
            _ => self.names.kind(Ustr::from_existing(name)?),
        };
        let kind = engine.position(|kind| kind.name == name).or_else(declared)?;
        Some(KindView { build: self, kind })
    }

    /// Every kind that `name` could mean. There are several where packs declare kinds of one name.
    pub fn kinds_called(&self, name: &str) -> impl Iterator<Item = KindView<'_>> + use<'_> {
        let exact = Ustr::from_existing(name).and_then(|name| self.names.kind(name));
        exact.into_iter().chain(self.names.declared_as(name, |_| true)).map(|kind| KindView { build: self, kind })
    }

    /// The kind that `name` means in a pack.
    pub fn kind_in(&self, pack: &str, name: &str) -> Option<KindView<'_>> {
        let kind = self.names.kind_for(&self.scopes, self.index_of(pack)?, name).ok()?;
        Some(KindView { build: self, kind })
    }

    pub(super) fn label(&self, kind: usize) -> &'static str {
        let short = self.schemas[kind].short_name();
        if self.kind(short).is_some_and(|meant| meant.kind == kind) { short } else { self.schemas[kind].name.as_str() }
    }
}

/// The definitions of one kind. Every id given to it may be a former one.
#[derive(Clone, Copy)]
pub struct KindView<'a> {
    build: &'a Build,
    kind: usize,
}

impl<'a> KindView<'a> {
    /// Its fields.
    pub fn schema(self) -> &'a KindSchema {
        &self.build.schemas[self.kind]
    }

    /// The shortest name that [`Build::kind`] takes for it.
    pub fn label(self) -> &'static str {
        self.build.label(self.kind)
    }

    /// The definitions that are not abstract, by load order and then id.
    pub fn definitions(self) -> impl Iterator<Item = (Ustr, &'a Arc<Definition>)> {
        let all = self.build.names.kinds[self.kind].all.iter().zip(self.build.resolutions[self.kind].slots.iter());
        all.filter(|(name, _)| !name.is_abstract).map(|(name, resolved)| (name.id, &resolved.definition))
    }

    /// The ids that one pack defines, the abstract ones too.
    pub fn ids_of(self, pack: usize) -> impl Iterator<Item = Ustr> {
        self.build.names.kinds[self.kind].of_pack(pack).map(|name| name.id)
    }

    /// The ids of the definitions that are only parents.
    pub fn abstract_ids(self) -> impl Iterator<Item = Ustr> {
        self.build.names.kinds[self.kind].all.iter().filter(|name| name.is_abstract).map(|name| name.id)
    }

    /// A definition that is not abstract, and its current id.
    pub fn get(self, id: Ustr) -> Option<(Ustr, &'a Arc<Definition>)> {
        let names = &self.build.names.kinds[self.kind];
        let slot = names.slot(id).filter(|&slot| !names.all[slot].is_abstract)?;
        Some((names.all[slot].id, &self.build.resolutions[self.kind].slots[slot].definition))
    }

    /// Like [`get`](Self::get), but only where the value is finished: it is valid, and its parent is there.
    pub fn finished(self, id: Ustr) -> Option<(Ustr, &'a Arc<Definition>)> {
        let (resolver, slot) = (self.build.resolver(self.kind), self.build.names.kinds[self.kind].slot(id)?);
        let (name, resolved) = (&resolver.names.all[slot], &self.build.resolutions[self.kind].slots[slot]);
        if name.is_abstract || !resolver.is_valid(slot, resolved) || resolver.is_orphan(slot) {
            return None;
        }
        Some((name.id, &resolved.definition))
    }

    /// Whether all that is written about the kind, by TOML or generators, is as in `other`.
    pub fn is_written_as(self, other: Self) -> bool {
        let (plan, units) = (&self.build.plans[self.kind], [&self.build.units, &other.build.units]);
        Arc::ptr_eq(plan, &other.build.plans[other.kind])
            && self.schema().fingerprint == other.schema().fingerprint
            && plan.layers.iter().all(|&(unit, _)| Arc::ptr_eq(&units[0][unit], &units[1][unit]))
    }

    /// Where both builds have the same ids, those of the definitions that may differ in `other`.
    pub fn maybe_changed_in(self, other: Self) -> Option<impl Iterator<Item = Ustr>> {
        let names = &self.build.names.kinds[self.kind];
        let changed = self.build.resolutions[self.kind].slots.unshared(&other.build.resolutions[other.kind].slots);
        names.is_same(&other.build.names.kinds[other.kind]).then(|| changed.map(|(slot, _)| names.all[slot].id))
    }

    /// Where both builds have the same ids, each definition that is not abstract and differs from that of `before`:
    /// its id, itself, and what it was.
    pub fn edited_since(self, before: Self) -> Option<impl Iterator<Item = (Ustr, &'a Definition, &'a Definition)>> {
        let names = &self.build.names.kinds[self.kind];
        let old = &before.build.resolutions[before.kind].slots;
        let edited = self.build.resolutions[self.kind].slots.unshared(old).filter_map(move |(slot, now)| {
            let (name, now, was) = (&names.all[slot], &now.definition, &old[slot].definition);
            if name.is_abstract || Arc::ptr_eq(now, was) { None } else { Some((name.id, &**now, &**was)) }
        });
        self.has_same_ids(before).then_some(edited)
    }

    /// Whether any of its definitions may name a script. It looks at files, which are far fewer than definitions.
    pub fn may_name_scripts(self) -> bool {
        let mut units = self.build.resolver(self.kind).plan.layers.iter().map(|(unit, _)| &self.build.units[*unit]);
        units.any(|unit| unit.assets.iter().any(|asset| asset.class == crate::AssetClass::Script))
    }

    /// Whether it has the same ids and former ids as `other`.
    pub fn has_same_ids(self, other: Self) -> bool {
        self.build.names.kinds[self.kind].is_same(&other.build.names.kinds[other.kind])
    }

    /// Each id that is no longer in use after the one that has taken its place, sorted.
    pub fn former_ids(self) -> Vec<(Ustr, Ustr)> {
        let names = &self.build.names.kinds[self.kind];
        let all = names.slots.iter().map(|(&id, &slot)| (names.all[slot as usize].id, id));
        let mut renamed: Vec<_> = all.filter(|(current, former)| current != former).collect();
        renamed.sort_unstable();
        renamed
    }

    /// The id that a definition has now, even an abstract one.
    pub fn current_id(self, id: Ustr) -> Option<Ustr> {
        self.build.names.kinds[self.kind].get(id).map(|name| name.id)
    }

    /// A definition with its defaults filled in, even an abstract one, which says `"abstract": true`.
    pub fn show(self, id: Ustr) -> Option<Json> {
        let names = &self.build.names.kinds[self.kind];
        let slot = names.slot(id)?;
        let mut json = self.build.resolutions[self.kind].slots[slot].definition.to_json(self.schema());
        if names.all[slot].is_abstract {
            json["abstract"] = true.into();
        }
        Some(json)
    }

    /// The pack, file and line of a definition's heading.
    pub fn home(self, id: Ustr) -> Option<(&'a str, &'a str, u32)> {
        let (unit, span) = self.build.resolver(self.kind).heading(self.build.names.kinds[self.kind].slot(id)?);
        let source = &self.build.units[unit as usize].document.source;
        let (path, line) = source.locate(span);
        Some((source.pack.as_str(), path, line))
    }

    /// Every step that made a definition, or one field of it such as `projectile.speed`. `None` for an unknown id, and
    /// an error for a field that the definition cannot have.
    pub fn explain(self, id: Ustr, field: Option<&str>) -> Option<Result<Explanation, Box<Diagnostic>>> {
        let slot = self.build.names.kinds[self.kind].slot(id)?;
        let (resolver, root) = (self.build.resolver(self.kind), &self.schema().root);
        let history = resolver.history(slot, &self.build.resolutions[self.kind].slots[slot]);
        let path = field.map(undotted).unwrap_or_default();
        let path = renamed_path(&path, &resolver.replay(&history, |_, _| {}), root).unwrap_or(path);
        let value = |fields: &Table, path: &[Ustr]| match path {
            [] => root.complete_table(fields),
            _ => root.lookup(fields, path).map_or(Json::Null, |(holds, value)| holds.complete(value)),
        };
        let default = value(&Table::default(), &path);
        let mut steps = vec![Step { op: "default", field: dotted(&path), value: default, ..Step::default() }];
        let fields = resolver.replay(&history, |applied, fields| {
            if applied.op.touches(&path) {
                let shown = if applied.op.path.len() > path.len() { &*applied.op.path } else { &*path };
                steps.push(Step { field: dotted(shown), value: value(fields, shown), ..self.step(applied, slot) });
            }
        });
        let value = value(&fields, &path);
        let unknown = (steps.len() == 1 && value.is_null()).then(|| unknown_field(root, &fields, &path)).flatten();
        Some(unknown.map_or(Ok(Explanation { value, steps }), |error| Err(Box::new(error))))
    }

    /// Blames the last write to `field` of a definition, or else its heading, for `diagnostic`. Where that write is a
    /// `"*"` or `"#tag"` patch, or a generator's about another pack's definition, there is no error: it joins
    /// `vetoes`, and the definitions must be built again.
    pub fn blame(self, id: Ustr, field: &[&str], diagnostic: Diagnostic, vetoes: &mut Vetoes) -> Option<Diagnostic> {
        let names = &self.build.names.kinds[self.kind];
        let slot = names.slot(id)?;
        let (resolver, write) = (self.build.resolver(self.kind), self.last_write(slot, field).map(|(id, _)| id));
        if let Some(id) = write.filter(|&id| diagnostic.is_error() && resolver.is_skippable(id)) {
            vetoes.skip_write(&self.build.units[id.unit as usize], resolver.layer(id), diagnostic.message);
            return None;
        }
        let layer = write.map(|id| resolver.layer(id));
        if let Some(selector) = layer.filter(|layer| matches!(layer.target, Target::All | Target::Tagged(_))) {
            let veto = Veto { kind: names.name, patch: selector.fingerprint, reason: diagnostic.message };
            vetoes.selectors.entry(names.all[slot].id).or_default().push(veto);
            return None;
        }
        self.place(id, field, diagnostic)
    }

    /// Puts `diagnostic` at the last write to `field` of a definition, or else at its heading.
    pub fn place(self, id: Ustr, field: &[&str], diagnostic: Diagnostic) -> Option<Diagnostic> {
        let names = &self.build.names.kinds[self.kind];
        let slot = names.slot(id)?;
        let write = self.last_write(slot, field).map(|(id, op)| (id.unit, op.span));
        let (unit, span) = write.unwrap_or_else(|| self.build.resolver(self.kind).heading(slot));
        Some(self.build.units[unit as usize].document.source.place(diagnostic, span))
    }

    fn last_write(self, slot: usize, field: &[&str]) -> Option<(LayerId, &'a Op)> {
        let resolver = self.build.resolver(self.kind);
        let path: Vec<_> = field.iter().map(|key| Ustr::from(key)).collect();
        let history = resolver.history(slot, &self.build.resolutions[self.kind].slots[slot]);
        history.iter().rev().find_map(|&id| Some((id, resolver.layer(id).ops.iter().rfind(|op| op.touches(&path))?)))
    }

    fn step(self, AppliedOp { layer, op, .. }: AppliedOp, slot: usize) -> Step {
        let source = &self.build.units[layer.unit as usize].document.source;
        let names = &self.build.names.kinds[self.kind];
        let unless_inherited = |id: &Ustr, stage| if names.slot(*id) == Some(slot) { stage } else { Stage::Inherited };
        let (layer, stage) = match &self.build.resolver(self.kind).layer(layer).target {
            Target::Own(id, _) => (id.to_string(), unless_inherited(id, Stage::Body)),
            Target::Named(id) => (format!("patch to {id}"), unless_inherited(id, Stage::Patch)),
            Target::Final(id) => (format!("final patch to {id}"), Stage::Final),
            Target::Tagged(tag) => (format!("patch to #{tag}"), Stage::Selector),
            Target::All => ("patch to *".into(), Stage::Selector),
        };
        let (path, line) = source.locate(op.span);
        Step {
            stage,
            op: op.verb.word(),
            operand: (op.verb != Verb::Unset).then(|| op.operand.to_json()),
            layer: Some(layer),
            pack: Some(source.pack.to_string()),
            file: Some(path.into()),
            line: Some(line),
            ..Step::default()
        }
    }
}

/// `None` for an optional field that is merely absent.
fn unknown_field(root: &Type, fields: &Table, path: &[Ustr]) -> Option<Diagnostic> {
    let mut holder = root;
    for (depth, key) in path.iter().enumerate() {
        let keys: Vec<_> = match (holder, root.lookup(fields, &path[..depth])) {
            (Type::Record(record), _) => record.fields().map(|(name, _)| name).collect(),
            (_, Some((_, crate::value::Value::Table(table)))) => table.iter().map(|(key, _)| key.as_str()).collect(),
            _ => Vec::new(),
        };
        match holder.child(*key).filter(|_| matches!(holder, Type::Record(_)) || keys.contains(&key.as_str())) {
            Some((holds, _)) => holder = holds,
            None => {
                let message = format!("there is no field `{}`", dotted(&path[..=depth]));
                return Some(Diagnostic::error(Code::UnknownField, message).suggesting(key, keys));
            }
        }
    }
    None
}

/// How a value came to be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// The finished value; null for an optional field that is absent.
    pub value: Json,
    /// The default, and then each write in order.
    pub steps: Vec<Step>,
}

/// The layers of a definition, in the order in which they apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The kind's defaults.
    #[default]
    Default,
    /// An ancestor's body, or a patch to an ancestor.
    Inherited,
    /// Its own body.
    Body,
    /// A patch that names it.
    Patch,
    /// A `"*"` or `"#tag"` patch.
    Selector,
    /// A patch that says `final = true`.
    Final,
}

/// One write.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    /// `default`, `unset`, `set`, `add`, `multiply`, `append` or `remove`.
    pub op: &'static str,
    /// The sort of layer that it is in, which `layer` says in words.
    #[serde(skip)]
    pub stage: Stage,
    /// The field that `value` is of; empty for the whole definition.
    pub field: String,
    /// The field's value after this step.
    pub value: Json,
    /// What the step set, added, multiplied by, appended or removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operand: Option<Json>,
    /// The definition whose body it is in, or the patch, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// The pack that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pack: Option<String>,
    /// The path inside that pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counts from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}
