//! Checks one document against the schemas, and turns its blocks into layers.

mod hints;
mod literal;
mod operations;
mod references;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_pack::{AssetClass, Code, Diagnostic, SettingValue};
use ustr::Ustr;

pub(crate) use hints::Hints;

use crate::document::{Block, Bodies, Document, Entry, Raw, Section, find};
use crate::layer::{Layer, Parent, Path, Target};
use crate::names::{Names, NoKind, PackDocument};
use crate::schema::{FORMERLY, KindSchema};
use crate::scope::{Scopes, Visibility};
use crate::source::{Report, Source, Span};
use crate::value::{fingerprint, mix};

/// Everything outside a document that its meaning depends on, schemas apart.
#[derive(Clone, Copy)]
pub(crate) struct CompileContext<'a> {
    pub scopes: &'a Scopes,
    pub names: &'a Names,
    pub documents: &'a [PackDocument],
    pub hints: &'a Hints,
    /// For each pack, whether it has generators whose output is not in this build.
    pub pending: &'a [bool],
}

/// A file that a definition names, and what it must hold.
#[derive(Clone, Debug, PartialEq)]
pub struct AssetUse {
    /// Whole, and spelled as the file is: `pack:assets/rock.png`.
    pub reference: Ustr,
    /// What the field expects.
    pub class: AssetClass,
    pub(crate) span: Span,
}

/// An id that a document names, and what it meant.
#[derive(Debug)]
struct Link {
    kind: Ustr,
    written: Ustr,
    current: Ustr,
    is_abstract: bool,
}

/// An id that a document names, and that a generator of the pack `owner` may yet define.
#[derive(Debug)]
struct PendingLink {
    kind: Ustr,
    id: Ustr,
    owner: Ustr,
}

/// A run of a unit's layers that are of one kind.
#[derive(Debug)]
pub(crate) struct LayerGroup {
    pub kind: Ustr,
    pub range: Range<usize>,
    /// Covers what a plan takes from them: their targets, and all of a selector.
    pub plan_key: u64,
}

/// A setting that a document reads, and the value that it had.
#[derive(Debug)]
struct SettingUse {
    pack: Ustr,
    name: String,
    value: SettingValue,
}

/// A compiled document.
#[derive(Debug)]
pub(crate) struct Unit {
    pub document: Arc<Document>,
    pub layers: Vec<Layer>,
    pub groups: Vec<LayerGroup>,
    /// Whether any layer may give an entry of a map its former keys.
    pub renames_keys: bool,
    pub assets: Vec<AssetUse>,
    pub diagnostics: Vec<Diagnostic>,
    /// See [`Report::bad_values`].
    pub bad_values: Vec<(Span, String)>,
    links: Vec<Link>,
    pending_links: Vec<PendingLink>,
    settings: Vec<SettingUse>,
    /// Covers the kinds and dependencies that its pack could see. `None` where a name was not found.
    scope: Option<u64>,
}

impl Unit {
    pub fn compile(context: CompileContext, schemas: &[Arc<KindSchema>], placed: &PackDocument, scope: u64) -> Self {
        let (pack, document) = placed;
        let mut compiler = Compiler::new(context, *pack, &document.source);
        let mut layers = Vec::with_capacity(document.outline.sections.iter().map(|section| section.blocks.len()).sum());
        if context.scopes.holds(*pack, &document.outline.when, &mut compiler.report)
            && let Some(bodies) = document.take_bodies(&mut compiler.report)
        {
            for section in &document.outline.sections {
                compiler.section(section, &bodies, schemas, &mut layers);
            }
        }
        compiler.finish(document, layers, Some(scope))
    }

    /// Whether one can stand for the other, where both are of the sort that every build compiles again.
    pub fn has_same_result(&self, other: &Self) -> bool {
        let layers = |unit: &Self| unit.layers.iter().map(|layer| (layer.kind, layer.fingerprint)).collect::<Vec<_>>();
        (self.scope, other.scope) == (None, None)
            && Arc::ptr_eq(&self.document, &other.document)
            && (&self.assets, &self.diagnostics) == (&other.assets, &other.diagnostics)
            && layers(self) == layers(other)
    }

    pub fn links_to(&self, kind: Ustr, id: Ustr) -> bool {
        self.links.iter().any(|link| (link.kind, link.current) == (kind, id))
    }

    /// Whether compiling its document again would give the same. It was so in a build whose ids were the same as now, but
    /// for those of the `renumbered` kinds.
    pub fn is_current(&self, context: CompileContext, scope: u64, renumbered: &[Ustr]) -> bool {
        let name = |kind, id| context.names.kinds[context.names.kind(kind)?].get(id);
        let is_linked = |link: &Link| {
            !renumbered.contains(&link.kind)
                || name(link.kind, link.written)
                    .is_some_and(|it| (it.id, it.is_abstract) == (link.current, link.is_abstract))
        };
        let is_pending = |link: &PendingLink| {
            name(link.kind, link.id).is_none()
                && context.scopes.index_of(&link.owner).is_some_and(|it| context.pending[it])
        };
        let input = |pack: &str| context.scopes.index_of(pack).map(|pack| &context.scopes.inputs[pack]);
        let is_there = |asset: &AssetUse| {
            let (pack, path) = asset.reference.split_once(':').unwrap_or_default();
            input(pack).is_some_and(|input| input.pack.file(path).is_some())
        };
        let is_same =
            |used: &SettingUse| input(&used.pack).and_then(|input| input.setting(&used.name)) == Some(&used.value);
        self.scope == Some(scope)
            && (renumbered.is_empty() || self.links.iter().all(is_linked))
            && self.pending_links.iter().all(is_pending)
            && self.assets.iter().all(is_there)
            && self.settings.iter().all(is_same)
    }
}

fn groups(layers: &[Layer]) -> Vec<LayerGroup> {
    let key = |layer: &Layer| match layer.target {
        Target::All | Target::Tagged(_) => layer.fingerprint,
        _ => fingerprint(&layer.target),
    };
    let mut end = 0;
    let group = |run: &[Layer]| {
        end += run.len();
        LayerGroup { kind: run[0].kind, range: end - run.len()..end, plan_key: run.iter().map(key).fold(1, mix) }
    };
    layers.chunk_by(|a, b| a.kind == b.kind).map(group).collect()
}

/// Reads the values of one document.
pub(crate) struct Compiler<'a> {
    context: CompileContext<'a>,
    pack: usize,
    pub report: Report<'a>,
    paths: FxHashMap<Path, Arc<[Ustr]>>,
    links: Vec<Link>,
    pending_links: Vec<PendingLink>,
    settings: Vec<SettingUse>,
    assets: Vec<AssetUse>,
    /// Whether a name was passed over in silence, because an error elsewhere may be why it is missing.
    has_gaps: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(context: CompileContext<'a>, pack: usize, source: &'a Source) -> Self {
        Self {
            context,
            pack,
            report: Report::new(source),
            paths: FxHashMap::default(),
            links: Vec::new(),
            pending_links: Vec::new(),
            settings: Vec::new(),
            assets: Vec::new(),
            has_gaps: false,
        }
    }

    /// A unit with a problem is never used again: its advice depends on everything around it.
    pub fn finish(mut self, document: &Arc<Document>, layers: Vec<Layer>, scope: Option<u64>) -> Unit {
        let scope = if self.report.diagnostics.is_empty() && !self.has_gaps { scope } else { None };
        // What the parser made of a line that it refused is not what its author wrote.
        let is_parsed = |problem: &Diagnostic| document.diagnostics.iter().all(|syntax| syntax.line != problem.line);
        self.report.diagnostics.retain(|problem| !document.is_partial || is_parsed(problem));
        self.links.shrink_to_fit();
        let Self { links, pending_links, settings, assets, report: Report { diagnostics, bad_values, .. }, .. } = self;
        let mut ops = layers.iter().flat_map(|layer| &layer.ops);
        let renames_keys = ops.any(|op| matches!(*op.path, [_, _, field] if field == *FORMERLY));
        let (document, groups) = (document.clone(), groups(&layers));
        Unit {
            document,
            layers,
            groups,
            renames_keys,
            assets,
            diagnostics,
            bad_values,
            links,
            pending_links,
            settings,
            scope,
        }
    }

    fn section(&mut self, section: &Section, bodies: &Bodies, schemas: &[Arc<KindSchema>], layers: &mut Vec<Layer>) {
        let blocks: Vec<_> = section.blocks.iter().filter(|block| self.applies(block, section.is_patch)).collect();
        let kind = match self.context.names.kind_of_section(
            self.context.scopes,
            self.pack,
            self.report.source,
            section.kind,
        ) {
            Ok(kind) => &schemas[kind],
            Err(NoKind::Absent) if section.is_patch => return,
            Err(_) if blocks.is_empty() => return,
            Err(why) => return self.no_kind(&section.kind, section.span, &why).unwrap_or_default(),
        };
        layers.extend(
            blocks.into_iter().filter_map(|block| self.layer(block, &bodies[block.body], section.is_patch, kind)),
        );
    }

    fn applies(&mut self, block: &Block, is_patch: bool) -> bool {
        let scopes = self.context.scopes;
        let is_absent = |(owner, _)| scopes.visibility(self.pack, owner) == Visibility::Absent;
        let has_no_target =
            is_patch && !block.name.starts_with('#') && block.name.split_once(':').is_some_and(is_absent);
        scopes.holds(self.pack, &block.heading().when, &mut self.report) && !has_no_target
    }

    fn layer(&mut self, block: &Block, body: &[Entry], is_patch: bool, kind: &KindSchema) -> Option<Layer> {
        let ops = self.operations(body, kind);
        let (target, span) =
            if is_patch { (self.patch_target(block, kind)?, block.span) } else { self.own_target(block, body, kind) };
        let content: Vec<_> = ops.iter().map(|op| (op.verb, &op.path, &op.operand)).collect();
        let fingerprint = fingerprint((self.context.scopes.ids[self.pack], &target, content));
        Some(Layer { kind: kind.name, target, span, ops: ops.into(), fingerprint })
    }

    fn own_target(&mut self, block: &Block, body: &[Entry], kind: &KindSchema) -> (Target, Span) {
        let Some(extends) = find(body, "extends").map(|entry| &entry.node) else {
            return (Target::Own(block.name, Parent::Defaults), block.span);
        };
        let parent = match &extends.raw {
            Raw::Text(parent) => self.definition(kind.name, parent, extends.span, true),
            other => self.report.add(extends.span, || {
                Diagnostic::error(
                    Code::WrongType,
                    format!("`extends` must be one id in quotes, but it is {}", other.describe()),
                )
            }),
        };
        (Target::Own(block.name, parent.map_or(Parent::Unknown, Parent::Extends)), extends.span)
    }

    fn patch_target(&mut self, block: &Block, kind: &KindSchema) -> Option<Target> {
        let is_final = block.heading().is_final;
        let selector = match block.name.strip_prefix('#') {
            Some(tag) => Target::Tagged(tag.into()),
            None if block.name == "*" => Target::All,
            None => {
                let id = self.definition(kind.name, &block.name, block.span, true)?;
                return Some(if is_final { Target::Final(id) } else { Target::Named(id) });
            }
        };
        if is_final {
            let message = format!("a `{}` patch cannot be `final`", block.name);
            let help = "only a patch that names one definition can have the last word";
            return self.report.add(block.span, || Diagnostic::error(Code::Misplaced, message).with_help(help));
        }
        Some(selector)
    }
}
