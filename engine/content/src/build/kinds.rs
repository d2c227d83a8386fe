//! Gives every kind its schema: the engine's, those that packs declare, and the fields that packs add to either.

use std::collections::BTreeMap;
use std::sync::Arc;

use starloom_pack::{Code, Diagnostic};

use crate::compile::{CompileContext, Compiler, Unit};
use crate::names::NoKind;
use crate::schema::{KindSchema, Record, declare, extend};
use crate::source::Report;
use crate::value::{fingerprint, mix};

pub(super) struct Kinds {
    pub schemas: Vec<Arc<KindSchema>>,
    /// One for each declaration, with its problems and the files that its defaults name.
    pub units: Vec<Arc<Unit>>,
    /// For each pack that declares or extends a kind, a fingerprint of all that it does so.
    offers: BTreeMap<usize, u64>,
    engine: u64,
}

impl Kinds {
    pub fn new(engine: &[Arc<KindSchema>], context: CompileContext) -> Self {
        let key = engine.iter().fold(0, |key, schema| mix(key, schema.fingerprint));
        let mut kinds = Self { schemas: engine.into(), units: Vec::new(), offers: BTreeMap::new(), engine: key };
        kinds.declare(context);
        kinds.extend(context);
        kinds
    }

    fn offer(&mut self, pack: usize, key: u64) {
        let offer = self.offers.entry(pack).or_default();
        *offer = mix(*offer, key);
    }

    fn declare(&mut self, context: CompileContext) {
        for kind in &context.names.kinds {
            let Some((pack, document, position)) = kind.declared else { continue };
            let document = &context.documents[document].1;
            let mut compiler = Compiler::new(context, pack, &document.source);
            let schema = declare(kind.name, &document.outline.declarations[position], &mut compiler);
            self.offer(pack, fingerprint((schema.fingerprint, &kind.formerly, kind.is_fallback)));
            self.schemas.push(Arc::new(schema));
            self.units.push(Arc::new(compiler.finish(document, Vec::new(), None)));
        }
    }

    fn extend(&mut self, context: CompileContext) {
        let mut added = BTreeMap::<usize, BTreeMap<usize, Record>>::new();
        for (pack, document) in context.documents.iter().filter(|(_, it)| !it.outline.extensions.is_empty()) {
            if !context.scopes.holds(*pack, &document.outline.when, &mut Report::new(&document.source)) {
                continue;
            }
            let mut compiler = Compiler::new(context, *pack, &document.source);
            for entry in &document.outline.extensions {
                match context.names.kind_for(context.scopes, *pack, &entry.key) {
                    Ok(kind) if self.schemas[kind].has_own_ext() => {
                        let message =
                            format!("`{}` cannot be extended, because it has a field called `ext`", entry.key);
                        compiler.report.add::<()>(entry.span, || Diagnostic::error(Code::BadKind, message));
                    }
                    Ok(kind) => extend(added.entry(kind).or_default().entry(*pack).or_default(), entry, &mut compiler),
                    Err(NoKind::Absent) => {}
                    Err(why) => compiler.no_kind(&entry.key, entry.span, &why).unwrap_or_default(),
                }
            }
            self.units.push(Arc::new(compiler.finish(document, Vec::new(), None)));
        }
        for (kind, by_pack) in added {
            for (&pack, record) in &by_pack {
                self.offer(pack, fingerprint(format!("{} {record:?}", self.schemas[kind].name)));
            }
            let by_id = by_pack.into_iter().map(|(pack, record)| (context.scopes.ids[pack], record));
            self.schemas[kind] = Arc::new(self.schemas[kind].extended(by_id));
        }
    }

    /// Covers the kinds and fields of the packs that are `visible`.
    pub fn fingerprint(&self, visible: impl Fn(usize) -> bool) -> u64 {
        let offers = self.offers.iter().filter(|(pack, _)| visible(**pack));
        offers.fold(self.engine, |sum, (_, offer)| sum.wrapping_add(*offer))
    }
}
