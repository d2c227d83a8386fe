//! Words the remarks on definitions. A `"*"` patch may reach thousands, so each line of a patch gets one warning.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use starloom_pack::{Code, Diagnostic, NameIndex, listed};
use ustr::Ustr;

use super::{Conflict, LayerId, Resolution, Resolver};
use crate::definition::words;
use crate::layer::{Target, dotted};
use crate::schema::TAGS;
use crate::source::Span;

impl Resolver<'_> {
    /// A warning for each selector that had to skip definitions.
    pub fn skips(&self, resolution: &Resolution) -> Vec<Diagnostic> {
        let mut skipped = IndexMap::<(usize, &str), Vec<Ustr>>::new();
        for &slot in &resolution.remarked {
            let (name, resolved) = (&self.names.all[slot], &resolution.slots[slot]);
            for (selector, reason) in resolved.remarks.iter().flat_map(|remarks| &remarks.skipped) {
                skipped.entry((*selector, reason)).or_default().push(name.id);
            }
        }
        let warn = |((selector, reason), ids): ((usize, &str), Vec<Ustr>)| {
            let id = self.plan.selectors[selector];
            let message = format!("this patch skips {} {}, because {reason}", self.names.name, listed(ids));
            let warning = Diagnostic::warning(Code::PatchSkipped, message)
                .with_help("it still applies to the others that it selects");
            self.units[id.unit as usize].document.source.place(warning, self.layer(id).span)
        };
        skipped.into_iter().map(warn).collect()
    }

    /// A warning for each `"#tag"` patch that selects nothing.
    pub fn unmatched_tags(&self, resolution: &Resolution) -> Vec<Diagnostic> {
        let tags = || {
            let concrete = self.names.all.iter().zip(resolution.slots.iter()).filter(|(name, _)| !name.is_abstract);
            concrete.flat_map(|(_, resolved)| words(resolved.inherited.fields.get(*TAGS)))
        };
        let mut unmatched: FxHashSet<&str> = self.plan.by_tag.keys().map(|tag| &**tag).collect();
        let mut present = tags();
        while !unmatched.is_empty()
            && let Some(tag) = present.next()
        {
            unmatched.remove(tag);
        }
        let known = LazyCell::new(|| NameIndex::new(tags().collect::<FxHashSet<_>>()));
        let warn = |&id: &LayerId| {
            let Target::Tagged(tag) = &self.layer(id).target else { return None };
            let tag = *unmatched.get(&**tag)?;
            let help = match known.nearest(tag) {
                Some(near) => format!("did you mean `#{near}`?"),
                None if self.scopes.lacks_optional(id.pack as usize) => return None,
                None => "if the tag comes from another pack, make that an optional dependency".into(),
            };
            let message = format!("this patch does nothing, because no {} has the tag `{tag}`", self.names.name);
            let warning = Diagnostic::warning(Code::UnmatchedTag, message).with_help(help);
            Some(self.units[id.unit as usize].document.source.place(warning, self.layer(id).span))
        };
        self.plan.selectors.iter().filter_map(warn).collect()
    }

    /// Adds every conflict to `conflicts`, under the kind's `label`, and returns warnings at the winning writes.
    pub fn conflicts(&self, resolution: &Resolution, label: &str, conflicts: &mut Vec<Conflict>) -> Vec<Diagnostic> {
        let mut by_write = IndexMap::<_, (Span, Vec<Ustr>)>::new();
        for &slot in &resolution.remarked {
            let resolved = &resolution.slots[slot];
            for clash in resolved.remarks.iter().flat_map(|remarks| &remarks.clashes) {
                let (id, Some(&winner)) = (self.names.all[slot].id, clash.packs.last()) else { continue };
                let mut packs: Vec<_> = clash.packs.iter().map(Ustr::to_string).collect();
                packs.sort_by_key(|pack| self.scopes.index_of(pack));
                conflicts.push(Conflict {
                    kind: label.into(),
                    id: id.to_string(),
                    field: dotted(&clash.path),
                    packs,
                    winner: winner.to_string(),
                });
                let is_winner = |id: &LayerId| {
                    self.scopes.ids[id.pack as usize] == winner && !matches!(self.layer(*id).target, Target::Own(..))
                };
                let write =
                    |id: LayerId| Some((id.unit, self.layer(id).ops.iter().rfind(|op| op.touches(&clash.path))?.span));
                if let Some((unit, span)) =
                    self.history(slot, resolved).into_iter().rev().filter(is_winner).find_map(write)
                {
                    by_write
                        .entry((unit, span.start, &clash.path, &clash.packs))
                        .or_insert((span, Vec::new()))
                        .1
                        .push(id);
                }
            }
        }
        let mut warnings = Vec::new();
        for ((unit, _, path, packs), (span, ids)) in by_write {
            let source = &self.units[unit as usize].document.source;
            let message = format!("{} conflict on `{}` of {label} {}", listed(packs), dotted(path), listed(ids));
            let help = format!(
                "`{}` loads later, so its write applies last; change their priority, or settle it with a `final` patch",
                source.pack
            );
            warnings.push(source.place(Diagnostic::warning(Code::Conflict, message).with_help(help), span));
        }
        warnings
    }
}
