//! Decides what one site must say of one field.

use serde_json::Value as Json;
use starloom_content::Type;
use starloom_loader::{Stage, Step};
use starloom_pack::Error;

use super::layers::{Layers, Sum, blocked, describe, solve_list, solve_number};
use super::site::Site;
use crate::syntax::{Outcome, TomlDocument, is_same};
use crate::{Action, Change};

/// `None` is a plain field, and the rest are the operators.
pub type Verb = Option<&'static str>;
pub const VERBS: [Verb; 5] = [None, Some("add"), Some("multiply"), Some("append"), Some("remove")];

pub enum Write {
    Set(Verb, Json),
    Remove(Verb),
    /// The site's whole `unset`.
    Unsets(Vec<Json>),
}

#[derive(Default)]
pub struct Solution {
    pub writes: Vec<Write>,
    /// The finished value that they should give, where that is known.
    pub result: Option<Json>,
    pub note: Option<String>,
}

pub struct Job<'a> {
    pub change: &'a Change,
    pub holds: &'a Type,
    pub site: &'a Site,
    pub document: &'a TomlDocument,
    pub layers: Layers<'a>,
}

impl Job<'_> {
    pub fn solve(&self) -> Result<Solution, Error> {
        match &self.change.action {
            Action::Set(value) => {
                if let Some(setting) = self.setting(None) {
                    return Err(Error::new(format!("`{}` follows the setting {setting}", self.change.dotted()))
                        .with_help(
                            "change that on the Mods screen, or revert the field to give it a value of its own",
                        ));
                }
                match value {
                    Json::Number(number) => self.number(number.as_f64().unwrap_or_default()),
                    Json::Array(items) => self.list(items),
                    _ => self.plain(value),
                }
            }
            Action::Unset => self
                .layers
                .later
                .last()
                .map_or_else(|| Ok(self.clear(self.layers.is_written_before)), |step| Err(blocked(step))),
            Action::Revert | Action::Rename(_) | Action::Define(_) => Ok(self.clear(false)),
        }
    }

    /// The setting that the site names in place of a value, or of one of its items.
    fn setting(&self, verb: Verb) -> Option<Json> {
        let path = self.site.path(verb, &self.change.field);
        let in_list = || self.document.value(&path)?.as_array()?.iter().find_map(|item| item.get("setting").cloned());
        self.document.value(&[path.as_slice(), &["setting".into()]].concat()).or_else(in_list)
    }

    /// Sets the field, and takes away the site's own operators on it.
    fn outright(&self, value: Json) -> Vec<Write> {
        std::iter::once(Write::Set(None, value)).chain(VERBS[1..].iter().map(|&verb| Write::Remove(verb))).collect()
    }

    fn plain(&self, value: &Json) -> Result<Solution, Error> {
        match self.layers.later.last() {
            Some(step) => Err(blocked(step)),
            // The loader fills a table up with defaults.
            None => Ok(Solution {
                writes: self.outright(value.clone()),
                result: Some(value.clone()).filter(|it| !it.is_object()),
                note: None,
            }),
        }
    }

    /// Where the site only adds or multiplies, that stays so and its operand changes. Otherwise it sets the number.
    fn number(&self, wanted: f64) -> Result<Solution, Error> {
        let Layers { before, own, later, .. } = self.layers;
        let is_sum = |step: &&Step| Sum::of(step).is_some();
        let sums: Vec<&Step> = own.iter().filter(is_sum).chain(later).collect();
        let start = if own.iter().all(|step| is_sum(&step)) { before.as_f64() } else { None };
        let tunable = own.iter().rposition(|step| self.setting(Some(step.op)).is_none());
        if let Some((start, index)) = start.zip(tunable) {
            let start = own[..index].iter().filter_map(Sum::of).fold(start, |number, sum| sum.apply(number));
            let with = |operand| Sum { is_product: own[index].op == "multiply", operand }.apply(start);
            if let Some(operand) = solve_number(wanted, self.holds, with, &sums[index + 1..])? {
                let note = format!("Written as `{}.{} = {operand}`.", own[index].op, self.change.dotted());
                let writes = vec![Write::Set(Some(own[index].op), operand.into())];
                return Ok(Solution { writes, result: Some(wanted.into()), note: Some(note) });
            }
        }
        let number = solve_number(wanted, self.holds, |number| number, &sums)?;
        let is_writable = |number: &f64| super::spelling::check(&(*number).into(), self.holds, "").is_ok();
        let afterward = || sums.iter().map(|step| describe(step)).collect::<Vec<_>>().join(", and ");
        let Some(number) = number.filter(is_writable) else {
            return Err(Error::new(format!(
                "no value that `{}` may have gives {wanted}, because {}",
                self.change.dotted(),
                afterward()
            ))
            .with_help("choose another, or save to another pack, whose patch can have the last word"));
        };
        let note = (!sums.is_empty()).then(|| format!("Written as {number}, because {}.", afterward()));
        Ok(Solution { writes: vec![Write::Set(None, number.into())], result: Some(wanted.into()), note })
    }

    /// A patch that only adds to a list appends, so that other packs can add to it too.
    fn list(&self, wanted: &[Json]) -> Result<Solution, Error> {
        let items = solve_list(wanted.to_vec(), self.layers.later)?;
        let result = self.layers.later.is_empty().then(|| wanted.into());
        let is_relative = self.site.stage != Stage::Body || !self.layers.own.is_empty();
        let only_appends = is_relative && self.layers.own.iter().all(|step| step.op == "append");
        let before = if only_appends && matches!(self.holds, Type::List(_, None)) {
            self.layers.before.as_array()
        } else {
            None
        };
        let is_start =
            |before: &&Vec<Json>| items.len() >= before.len() && before.iter().zip(&items).all(|(a, b)| is_same(a, b));
        let writes = match before.filter(is_start).map(|before| &items[before.len()..]) {
            Some([]) => vec![Write::Remove(Some("append"))],
            Some(more) => vec![Write::Set(Some("append"), more.into())],
            None => self.outright(items.into()),
        };
        Ok(Solution { writes, result, note: None })
    }

    /// Takes away all that the site says of the field, and leaves it in the site's `unset` or not.
    fn clear(&self, unsets: bool) -> Solution {
        let field = self.change.dotted();
        let listed = self.document.value(&self.site.path(Some("unset"), &[]));
        let listed = listed.as_ref().and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
        let is_inside =
            |other: &str| other.strip_prefix(&field).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let others = listed.iter().filter(|other| !other.as_str().is_some_and(is_inside)).cloned();
        let fields: Vec<Json> = others.chain(unsets.then(|| field.as_str().into())).collect();
        let unset = if fields != listed { Some(Write::Unsets(fields)) } else { None };
        Solution { writes: unset.into_iter().chain(VERBS.map(Write::Remove)).collect(), ..Solution::default() }
    }
}

/// Takes away a patch that no longer does anything.
pub fn tidy(document: &mut TomlDocument, site: &Site) -> Outcome {
    let is_idle = site.stage != Stage::Body && document.keys(&site.block).iter().all(|key| key == "final");
    if is_idle { document.remove(&site.block, 0) } else { Ok(()) }
}
