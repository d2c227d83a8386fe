//! Makes documents of the definitions and patches that generators write.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use starloom_pack::{Code, Diagnostic, File, Hash, listed};
use ustr::Ustr;

use super::blocks::BlockReader;
use super::{Document, Entry, Node, Outline, Raw, Section};
use crate::source::{CallSite, Origin, Source, Span};
use crate::value::{Table, Value, fingerprint};

/// One call of `data:define` or `data:patch`.
pub struct Write {
    /// The kind's whole name.
    pub kind: Ustr,
    /// A definition's name, or a patch's target.
    pub name: String,
    /// Whether it is a patch.
    pub is_patch: bool,
    /// What TOML would have under the heading.
    pub fields: Table,
    /// The script that made the call, in the generator's pack.
    pub file: Arc<File>,
    /// The call's line.
    pub line: u32,
}

/// What a pack's generators wrote. Only copies of the same runs' are equal.
#[derive(Clone, Debug, Default)]
pub struct Generated(pub(crate) Vec<Arc<Document>>);

impl PartialEq for Generated {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Arc::as_ptr).eq(other.0.iter().map(Arc::as_ptr))
    }
}

impl Generated {
    /// One document, of some writes of `pack` in their order.
    pub fn new(pack: Ustr, writes: &[Write]) -> Self {
        Self(vec![Arc::new(Document::of_writes(pack, writes))])
    }

    /// Whether nothing was written.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds what the same pack wrote later.
    pub fn append(&mut self, later: &Self) {
        self.0.extend_from_slice(&later.0);
    }
}

impl Document {
    fn of_writes(pack: Ustr, writes: &[Write]) -> Self {
        let (mut known, mut sites, mut spans) = (IndexSet::new(), Vec::new(), Vec::new());
        for (write, number) in writes.iter().zip(0..) {
            let (site, is_new) = known.insert_full((write.file.path(), write.file.hash(), write.line));
            if is_new {
                sites.push(CallSite { file: write.file.clone(), line: write.line });
            }
            spans.push(Span { start: site as u32, end: number });
        }
        let content: Vec<_> = writes.iter().map(|it| (it.kind, &it.name, it.is_patch, &it.fields)).collect();
        let hash = Hash::of(&fingerprint((content, &spans, Vec::from_iter(&known))).to_le_bytes());
        let source = Source { pack, origin: Origin::Lua(sites.into()) };
        let (mut reader, mut sections) = (BlockReader::new(&source), IndexMap::<_, (Span, Vec<_>)>::new());
        for (write, span) in writes.iter().zip(spans) {
            let block = reader.block(write.kind, &write.name, span, entries(&write.fields, span), write.is_patch);
            sections.entry((write.kind, write.is_patch)).or_insert((span, Vec::new())).1.extend(block);
        }
        let section = |((kind, is_patch), (span, blocks))| Section::new(kind, span, is_patch, blocks);
        let outline = Outline { sections: sections.into_iter().map(section).collect(), ..Outline::default() };
        let (diagnostics, bodies) = (reader.report.diagnostics, Some(Arc::new(reader.bodies)).into());
        Self { source, hash, skipped: 0, outline, diagnostics, is_partial: false, bodies }
    }

    /// This generated document without some of its writes, and with a warning for each line that made those.
    pub fn without(&self, skipped: &BTreeMap<u32, String>) -> Self {
        let (mut sections, mut by_line) = (Vec::new(), IndexMap::<_, (&String, Vec<_>)>::new());
        for Section { kind, span, is_patch, blocks, .. } in &self.outline.sections {
            let (gone, kept): (Vec<_>, _) = blocks.iter().cloned().partition(|it| skipped.contains_key(&it.span.end));
            for block in gone {
                let reason = &skipped[&block.span.end];
                by_line.entry((block.span.start, *kind)).or_insert((reason, Vec::new())).1.push(block.name);
            }
            sections.push(Section::new(*kind, *span, *is_patch, kept));
        }
        let warn = |((site, kind), (reason, ids)): ((u32, Ustr), (&String, Vec<Ustr>))| {
            let message = format!("this is skipped for {kind} {}, because {reason}", listed(ids));
            let warning = Diagnostic::warning(Code::PatchSkipped, message)
                .with_help("the rest of what the generator writes still applies");
            self.source.place(warning, Span { start: site, end: 0 })
        };
        Self {
            source: self.source.clone(),
            skipped: fingerprint(skipped),
            outline: Outline { sections, ..Outline::default() },
            diagnostics: self.diagnostics.iter().cloned().chain(by_line.into_iter().map(warn)).collect(),
            bodies: self.kept_bodies().into(),
            ..*self
        }
    }
}

fn entries(table: &Table, span: Span) -> Vec<Entry> {
    table.iter().map(|(key, value)| Entry { key, span, node: node(value, span) }).collect()
}

fn node(value: &Value, span: Span) -> Node {
    let raw = match value {
        Value::Boolean(on) => Raw::Boolean(*on),
        Value::Number(number) => Raw::Number(*number),
        Value::Text(text) => Raw::Text(text.clone()),
        Value::Reference(id) => Raw::Text(id.as_str().into()),
        Value::List(items) => Raw::List(items.iter().map(|item| node(item, span)).collect()),
        Value::Table(table) => Raw::Table(entries(table, span).into()),
    };
    Node { raw, span }
}
