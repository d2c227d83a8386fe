//! What each pack can see: its dependencies, direct or indirect.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_pack::{Code, Diagnostic, Pack, SettingValue, index_by_id};
use ustr::Ustr;

use crate::document::Word;
use crate::source::Report;
use crate::value::{fingerprint, mix};

/// One pack's part in a build.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its files and manifest.
    pub pack: Arc<Pack>,
    /// The inputs that it depends on directly.
    pub dependencies: Vec<usize>,
    /// The value in force for each of its settings.
    pub settings: BTreeMap<String, SettingValue>,
    /// It is known not to load, and is here only so that its author hears of every error. Its patches do not apply.
    pub will_fail: bool,
}

impl Input {
    /// The value of the setting that has this name, or once had.
    pub fn setting(&self, name: &str) -> Option<&SettingValue> {
        let mut declared = self.pack.manifest().settings.iter();
        let mut renamed = || declared.find(|(_, setting)| setting.formerly.iter().any(|old| old == name));
        self.settings.get(name).or_else(|| self.settings.get(renamed()?.0))
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pack, &other.pack)
            && (&self.dependencies, &self.settings, self.will_fail)
                == (&other.dependencies, &other.settings, other.will_fail)
    }
}

/// How one pack stands to another that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Itself, or a dependency that is loaded.
    Visible(usize),
    /// An optional dependency that is not loaded.
    Absent,
    /// It cannot be told, because a required dependency is missing. That has been reported.
    Unknown,
    Undeclared,
}

/// The packs of a build, and who depends on whom.
#[derive(Debug, Default)]
pub struct Scopes {
    pub inputs: Vec<Arc<Input>>,
    /// Covers all that the other fields are made from: ids, order and dependencies, but no files or settings.
    pub key: u64,
    pub ids: Arc<[Ustr]>,
    /// Former ids too.
    by_id: Arc<FxHashMap<&'static str, usize>>,
    /// For each pack, one bit for itself and for each pack that it depends on.
    closures: Arc<[Vec<u64>]>,
    /// For each pack, a fingerprint of the ids of those packs, in which their order does not count.
    pub relations: Arc<[u64]>,
    /// For each pack, a fingerprint of which other packs it may name, and how.
    pub visibility_keys: Arc<[u64]>,
}

impl Scopes {
    pub fn new(inputs: &[Input], earlier: &[&Self]) -> Self {
        let declared = |input: &Input| {
            let needs = input.pack.manifest().dependencies.iter();
            needs.fold(input.will_fail.into(), |key, needed| mix(key, fingerprint((&needed.id, needed.optional))))
        };
        let own =
            |it: &Input| fingerprint((it.pack.id(), &it.pack.manifest().formerly, &it.dependencies, declared(it)));
        let key = inputs.iter().map(own).fold(1, mix);
        let shared = |(place, input): (usize, &Input)| {
            let same = earlier.iter().filter_map(|scopes| scopes.inputs.get(place)).find(|old| ***old == *input);
            same.cloned().unwrap_or_else(|| Arc::new(input.clone()))
        };
        let mut scopes = Self { inputs: inputs.iter().enumerate().map(shared).collect(), key, ..Self::default() };
        if let Some(same) = earlier.iter().find(|scopes| scopes.key == key) {
            (scopes.ids, scopes.by_id, scopes.closures) = (same.ids.clone(), same.by_id.clone(), same.closures.clone());
            (scopes.relations, scopes.visibility_keys) = (same.relations.clone(), same.visibility_keys.clone());
            return scopes;
        }
        let by_id = index_by_id(inputs.iter().map(|input| &input.pack));
        scopes.ids = inputs.iter().map(|input| Ustr::from(input.pack.id())).collect();
        scopes.by_id = Arc::new(by_id.into_iter().map(|(id, index)| (Ustr::from(id).as_str(), index)).collect());
        scopes.closures = closures(inputs).into();
        let all_ids = |pack: usize| fingerprint((scopes.ids[pack], Vec::from_iter(scopes.former_ids(pack))));
        let ids: Vec<_> = (0..inputs.len()).map(all_ids).collect();
        let sum = |pack| scopes.seen_by(pack).fold(0, |sum: u64, seen| sum.wrapping_add(ids[seen]));
        scopes.relations = (0..inputs.len()).map(sum).collect();
        let visibility = |(input, relations): (&Input, &u64)| {
            fingerprint((
                relations,
                declared(input),
                Vec::from_iter(input.dependencies.iter().map(|&it| scopes.ids[it])),
            ))
        };
        scopes.visibility_keys = inputs.iter().zip(scopes.relations.iter()).map(visibility).collect();
        scopes
    }

    /// Roughly the memory that is held apart from `other`'s.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        self.inputs.len() * if self.key == other.key { 8 } else { 512 + self.inputs.len() / 8 }
    }

    /// The old ids that mean `pack`.
    pub fn former_ids(&self, pack: usize) -> impl Iterator<Item = &str> {
        let listed = self.inputs[pack].pack.manifest().formerly.iter().map(String::as_str);
        listed.filter(move |id| self.index_of(id) == Some(pack))
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// Whether `other` is `pack` or one of its dependencies.
    pub fn sees(&self, pack: usize, other: usize) -> bool {
        self.closures[pack][other / 64] >> (other % 64) & 1 == 1
    }

    /// `pack` and its dependencies, in load order.
    pub fn seen_by(&self, pack: usize) -> impl Iterator<Item = usize> {
        self.closures[pack].iter().enumerate().flat_map(|(word, &bits)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }

    pub fn visibility(&self, pack: usize, other: &str) -> Visibility {
        let (input, index) = (&self.inputs[pack], self.index_of(other));
        let direct = match index {
            Some(index) => input.pack.manifest().dependency_on(self.inputs[index].pack.manifest()),
            None => input.pack.manifest().dependency(other),
        };
        match (index.filter(|&other| self.sees(pack, other)), direct) {
            // At a version outside its range it is absent, even where another dependency brings it in.
            (Some(index), Some(direct)) if direct.optional && !input.dependencies.contains(&index) => {
                Visibility::Absent
            }
            (Some(index), _) => Visibility::Visible(index),
            (None, Some(direct)) if direct.optional => Visibility::Absent,
            _ if self.lacks_required(pack) => Visibility::Unknown,
            _ => Visibility::Undeclared,
        }
    }

    /// Whether a dependency that `pack` requires is missing, so that what it would supply is unknown.
    pub fn lacks_required(&self, pack: usize) -> bool {
        let is_short = |pack: usize| {
            let Input { pack, dependencies, .. } = &*self.inputs[pack];
            let is_present = |id: &str| self.index_of(id).is_some_and(|index| dependencies.contains(&index));
            pack.manifest().dependencies.iter().any(|needed| !needed.optional && !is_present(&needed.id))
        };
        self.inputs[pack].will_fail && self.seen_by(pack).any(is_short)
    }

    /// Whether an optional dependency of `pack` is not loaded, and so may be what supplies something that is missing.
    pub fn lacks_optional(&self, pack: usize) -> bool {
        let mut needs = self.inputs[pack].pack.manifest().dependencies.iter();
        needs.any(|needed| self.visibility(pack, &needed.id) == Visibility::Absent)
    }

    /// Whether every pack that a `when` names is loaded. Reports those that are no dependency.
    pub fn holds(&self, pack: usize, when: &[Word], report: &mut Report) -> bool {
        let mut is_loaded = |&(other, span): &Word| match self.visibility(pack, &other) {
            Visibility::Visible(_) => true,
            Visibility::Absent | Visibility::Unknown => false,
            Visibility::Undeclared => report.add(span, || self.undeclared(pack, &other, true)).unwrap_or(false),
        };
        when.iter().filter(|word| !is_loaded(word)).count() == 0
    }

    /// The error for naming a pack that is no dependency.
    pub fn undeclared(&self, pack: usize, other: &str, is_optional: bool) -> Diagnostic {
        let range = if is_optional { "{ version = \"*\", optional = true }" } else { "\"*\"" };
        let error = Diagnostic::error(
            Code::UndeclaredDependency,
            format!("`{other}` is not a dependency of `{}`", self.ids[pack]),
        )
        .with_help(format!("add `{other} = {range}` under [dependencies] in pack.toml"));
        let declared = self.inputs[pack].pack.manifest().dependencies.iter().map(|dependency| dependency.id.as_str());
        let known = self.seen_by(pack).map(|seen| self.ids[seen].as_str()).chain(declared);
        if self.index_of(other).is_some() { error } else { error.suggesting(other, known) }
    }
}

/// Dependencies come first, so one pass is enough unless a cycle was broken at an optional dependency.
fn closures(inputs: &[Input]) -> Vec<Vec<u64>> {
    let mut closures = vec![vec![0u64; inputs.len().div_ceil(64)]; inputs.len()];
    let looks_ahead =
        inputs.iter().enumerate().any(|(pack, input)| input.dependencies.iter().any(|&other| other > pack));
    loop {
        let mut has_grown = false;
        for (pack, input) in inputs.iter().enumerate() {
            let mut seen = closures[pack].clone();
            seen[pack / 64] |= 1 << (pack % 64);
            for &other in &input.dependencies {
                seen.iter_mut().zip(&closures[other]).for_each(|(bits, more)| *bits |= more);
            }
            has_grown |= seen != closures[pack];
            closures[pack] = seen;
        }
        if !(looks_ahead && has_grown) {
            return closures;
        }
    }
}
