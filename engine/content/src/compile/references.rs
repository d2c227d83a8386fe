//! Makes ids, paths and settings whole. A bare name means the pack that wrote it.

use starloom_pack::{AssetClass, Code, Diagnostic, MANIFEST, NotFound, is_valid_id};
use ustr::Ustr;

use super::{AssetUse, Compiler, Link, PendingLink, SettingUse};
use crate::document::{Node, Raw};
use crate::names::NoKind;
use crate::scope::Visibility;
use crate::source::{Span, may_mention};
use crate::value::Value;

impl Compiler<'_> {
    /// Splits `pack:name` or `name`, and checks that the pack can be seen from here.
    fn owner<'t>(&mut self, written: &'t str, span: Span) -> Option<(usize, &'t str)> {
        let Some((owner, name)) = written.split_once(':') else { return Some((self.pack, written)) };
        let (scopes, pack) = (self.context.scopes, self.pack);
        match self.visibility(owner) {
            Visibility::Visible(owner) => Some((owner, name)),
            Visibility::Unknown => self.pass_over(),
            Visibility::Undeclared => self.report.add(span, || scopes.undeclared(pack, owner, false)),
            Visibility::Absent => self.report.add(span, || {
                let message = format!("`{written}` is in `{owner}`, an optional dependency that is not loaded");
                Diagnostic::error(Code::AbsentDependency, message)
                    .with_help(format!("move this to a definition or patch that has `when = [\"{owner}\"]`"))
            }),
        }
    }

    /// A generator may name whatever it can read, which is every pack.
    fn visibility(&self, other: &str) -> Visibility {
        let scopes = self.context.scopes;
        match scopes.visibility(self.pack, other) {
            usual if self.report.source.is_lua() => scopes.index_of(other).map_or(usual, Visibility::Visible),
            usual => usual,
        }
    }

    /// The current id of the pack that `ext.written` names. What is meant for an absent optional one is left out.
    pub(super) fn extending_pack(&mut self, written: &str, span: Span) -> Option<Ustr> {
        let (scopes, pack) = (self.context.scopes, self.pack);
        match self.visibility(written) {
            Visibility::Visible(owner) => Some(scopes.ids[owner]),
            Visibility::Absent => None,
            Visibility::Unknown => self.pass_over(),
            Visibility::Undeclared => self.report.add(span, || scopes.undeclared(pack, written, true)),
        }
    }

    fn pass_over<T>(&mut self) -> Option<T> {
        self.has_gaps = true;
        None
    }

    /// The current id of the definition that `written` means.
    pub(super) fn definition(&mut self, kind: Ustr, written: &str, span: Span, may_be_abstract: bool) -> Option<Ustr> {
        let (owner, name) = self.owner(written, span)?;
        let (context, pack, kind_index) = (self.context, self.pack, self.context.names.kind(kind)?);
        let names = &context.names.kinds[kind_index];
        let whole =
            if name.len() == written.len() { &[&self.context.scopes.ids[owner], ":", name].concat() } else { written };
        match Ustr::from_existing(whole).and_then(|id| Some((id, names.get(id)?))) {
            Some((_, found)) if found.is_abstract && !may_be_abstract => self.report.add(span, || {
                Diagnostic::error(
                    Code::AbstractReference,
                    format!("{kind} `{}` is abstract: it is only a parent", found.id),
                )
                .with_help("name a definition that extends it")
            }),
            Some((written, found)) => {
                self.links.push(Link { kind, written, current: found.id, is_abstract: found.is_abstract });
                Some(found.id)
            }
            None if context.pending[owner] => {
                let owner = context.scopes.ids[owner];
                let id = Ustr::from(&[owner.as_str(), ":", name].concat());
                self.pending_links.push(PendingLink { kind, id, owner });
                Some(id)
            }
            None if context.may_hide(owner, &format!(".{name}]")) => self.pass_over(),
            None => self.report.add(span, || context.missing_definition(pack, kind_index, owner, name)),
        }
    }

    pub(super) fn asset(&mut self, written: &str, span: Span, class: AssetClass) -> Option<Ustr> {
        // `C:\...` names a drive, and is refused as outside the pack.
        let has_owner =
            written.split_once(':').is_some_and(|(owner, path)| is_valid_id(owner) && !path.starts_with(['/', '\\']));
        let (owner, path) = if has_owner { self.owner(written, span)? } else { (self.pack, written) };
        let scopes = self.context.scopes;
        let pack = &scopes.inputs[owner].pack;
        let found = match pack.find(path) {
            Ok(found) => found,
            Err(why) => {
                let has_it =
                    |other: &usize| why == NotFound::Missing && scopes.inputs[*other].pack.file(path).is_some();
                let here = self.pack;
                return self.report.add(span, || match scopes.seen_by(here).find(has_it) {
                    Some(other) => {
                        pack.not_found(path, why).with_help(format!("did you mean `{}:{path}`?", scopes.ids[other]))
                    }
                    None => pack.not_found(path, why),
                });
            }
        };
        if let Some(warning) = found.warning(path) {
            self.report.add::<()>(span, || warning);
        }
        // A file that only matches in another Unicode form could give way to a closer match.
        self.has_gaps |= found.file.path() != path;
        let reference = Ustr::from(&[pack.id(), ":", found.file.path()].concat());
        self.assets.push(AssetUse { reference, class, span });
        Some(reference)
    }

    pub(super) fn setting(&mut self, written: &str, span: Span) -> Option<Value> {
        let (owner, name) = self.owner(written, span)?;
        let input = &self.context.scopes.inputs[owner];
        match input.setting(name) {
            Some(value) => {
                self.settings.push(SettingUse {
                    pack: self.context.scopes.ids[owner],
                    name: name.into(),
                    value: value.clone(),
                });
                Some(value.into())
            }
            None if input.pack.has_errors()
                && input.pack.file(MANIFEST).is_some_and(|file| may_mention(file, name)) =>
            {
                self.pass_over()
            }
            None => self.report.add(span, || {
                Diagnostic::error(Code::UnknownSetting, format!("`{}` has no setting `{name}`", input.pack.id()))
                    .with_help(format!("declare it under [settings.{name}] in pack.toml"))
                    .suggesting(name, input.settings.keys())
            }),
        }
    }

    /// The exact name of the kind that a string names.
    pub(crate) fn kind_named(&mut self, node: &Node) -> Option<Ustr> {
        let Raw::Text(word) = &node.raw else {
            return self
                .report
                .add(node.span, || Diagnostic::error(Code::WrongType, "`kind` must be a kind's name in quotes"));
        };
        match self.context.names.kind_for(self.context.scopes, self.pack, word) {
            Ok(kind) => Some(self.context.names.kinds[kind].name),
            Err(why) => self.no_kind(word, node.span, &why),
        }
    }

    pub(crate) fn no_kind<T>(&mut self, word: &str, span: Span, why: &NoKind) -> Option<T> {
        let (context, pack) = (self.context, self.pack);
        let declaration = format!("kind.{}", word.rsplit(':').next().unwrap_or(word));
        if context.scopes.lacks_required(pack)
            || context.scopes.seen_by(pack).any(|seen| context.may_hide(seen, &declaration))
        {
            return self.pass_over();
        }
        self.report.add(span, || context.names.no_kind(context.scopes, pack, word, why))
    }
}
