//! Completes a line of the console, from the API's declarations and from the tables that are there. No script runs.

use mlua::{Table, Value};
use starloom_kinds::{EntityId, Id};

use super::{BUILTINS, Scripts, Vm};
use crate::api::{Owner, Role};
use crate::compile::is_name;
use crate::copy::entity_of;
use crate::sandbox::kind_of;

/// So many of a table's keys are looked at.
const MAX_KEYS: usize = 10_000;

/// The functions that only typed code has.
const FUNCTIONS: [[&str; 3]; 4] = [
    ["entity", "(id: number): Entity", "The entity with this id."],
    ["locals", "(file: string): any", "The top-level locals of a script, such as `scripts/guard.luau`."],
    ["score", "(agent: Entity | number, node: string): number?", "What an option of an agent's tree last scored."],
    ["state", "(agent: Entity | number, node: string): any", "The `state` of an agent's action, while that runs."],
];

/// One way to finish the name at the end of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The byte of the line from which `text` takes its place.
    pub start: usize,
    /// With the dot or colon that suits it, and a function's opening bracket.
    pub text: String,
    /// The name alone.
    pub name: String,
    /// Its Luau type, or what it holds now.
    pub detail: String,
    /// Its entry in the reference, if it has one.
    pub doc: String,
}

/// What is known of the value before a dot.
#[derive(Default)]
struct Receiver {
    table: Option<Table>,
    owner: Option<Owner>,
}

/// A member's role, name, signature and doc.
type Declared<'a> = (Role, &'a str, &'a str, &'a str);

impl Scripts {
    /// What could finish `text` as `pack`'s [`console`](Self::console) would read it, in order of name.
    pub fn complete(&self, pack: Id, agent: Option<EntityId>, text: &str) -> Vec<Completion> {
        let Some((path, typed)) = split(text) else { return Vec::new() };
        let vms = self.shared.vms.borrow();
        let vm = vms.get(&pack).map(|vm| &**vm);
        let work = || {
            let receiver = self.receiver(vm, agent, &path);
            let (start, dot) = if path.is_empty() { (text.len(), "") } else { (text.len() - 1, ".") };
            let completion = |name: &str, before: &str, after: &str, detail: &str, doc: &str| Completion {
                start: start - typed.len(),
                text: [before, name, after].concat(),
                name: name.to_owned(),
                detail: detail.to_owned(),
                doc: doc.to_owned(),
            };
            let mut all = Vec::new();
            for (role, name, signature, doc) in receiver.owner.into_iter().flat_map(|owner| self.declared(owner)) {
                let (before, after) = if role == Role::Method { (":", "(") } else { (".", "") };
                all.push(completion(name, before, after, signature, doc));
            }
            if path.is_empty() {
                all.extend([("game", "Game"), ("agent", "Entity?")].map(|(name, it)| completion(name, "", "", it, "")));
                all.extend(FUNCTIONS.map(|[name, signature, doc]| completion(name, "", "(", signature, doc)));
            }
            let fields = receiver.table.iter().flat_map(|table| table.pairs::<Value, Value>().flatten().take(MAX_KEYS));
            for (key, value) in fields {
                if let Some(name) = key.as_string().map(|key| key.to_string_lossy()).filter(|name| is_name(name)) {
                    all.push(completion(&name, dot, if value.is_function() { "(" } else { "" }, kind_of(&value), ""));
                }
            }
            all
        };
        let mut all = vm.map_or_else(work, |vm| vm.engine(|| Ok(work())));
        all.retain(|completion| completion.name.starts_with(typed));
        all.sort_by(|one, other| one.name.cmp(&other.name));
        all.dedup_by(|later, first| later.name == first.name);
        all
    }

    fn declared(&self, owner: Owner) -> impl Iterator<Item = Declared<'_>> {
        let built_in = BUILTINS.iter().filter(move |it| it.owner == owner);
        let bound = self.shared.members.iter().map(|bound| &bound.member);
        let bound = bound.filter(move |it| it.owner == owner && it.role != Role::Setter);
        let built_in = built_in.map(|it| (it.role(), it.name, it.signature, it.doc));
        built_in.chain(bound.map(|it| (it.role, &*it.name, &*it.signature, &*it.doc)))
    }

    fn receiver(&self, vm: Option<&Vm>, agent: Option<EntityId>, path: &[&str]) -> Receiver {
        let (root, rest) = match path {
            ["game", rest @ ..] => (Receiver { table: vm.map(|vm| vm.game.clone()), owner: Some(Owner::Game) }, rest),
            ["agent", rest @ ..] => {
                let table = vm.zip(agent).and_then(|(vm, agent)| vm.handles.raw_get(agent.0 as f64).ok());
                (Receiver { table, owner: Some(Owner::Entity) }, rest)
            }
            _ => (Receiver { table: vm.map(|vm| vm.sandbox.lua.globals()), owner: None }, path),
        };
        rest.iter().fold(root, |Receiver { table, owner }, name| {
            let table: Option<Table> = table.and_then(|table| table.raw_get(*name).ok());
            let member = owner.into_iter().flat_map(|owner| self.declared(owner)).find(|member| member.1 == *name);
            let result = member.and_then(|(_, _, signature, _)| signature.rsplit("): ").next());
            let is_entity = result.is_some_and(|result| result.trim_matches(['{', '}', ' ', '?']) == "Entity")
                || table.as_ref().is_some_and(|table| entity_of(table).is_some());
            Receiver { table, owner: if is_entity { Some(Owner::Entity) } else { None } }
        })
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The names before the last dot or colon, less any calls and indexes, and what has been typed of the one after it.
fn split(text: &str) -> Option<(Vec<&str>, &str)> {
    let last_name = |text: &str| text.trim_end_matches(is_in_name).len();
    let (mut rest, typed) = text.split_at(last_name(text));
    let mut path = Vec::new();
    while let Some(before) = rest.strip_suffix(['.', ':']).filter(|before| !before.ends_with('.')) {
        let mut depth = 0;
        let end = before.rfind(|letter| {
            let is_inside = depth > 0;
            depth += i32::from(matches!(letter, ')' | ']')) - i32::from(matches!(letter, '(' | '['));
            !is_inside && depth <= 0
        })?;
        let before = &before[..before.ceil_char_boundary(end + 1)];
        let name;
        (rest, name) = before.split_at(last_name(before));
        path.insert(0, Some(name).filter(|name| is_name(name))?);
    }
    if !is_in_string(text)
        && (typed.starts_with(|first: char| !first.is_ascii_digit()) || (typed.is_empty() && !path.is_empty()))
    {
        Some((path, typed))
    } else {
        None
    }
}

fn is_in_string(text: &str) -> bool {
    let (mut letters, mut quote) = (text.chars(), None);
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (Some(_), '\\') => _ = letters.next(),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    quote.is_some()
}
