//! The functions in `bt`. Each checks what it is given, so that an error has the line that declared the node.
//!
//! A node is a frozen table of its children, functions and params. Only what holds no Lua value is kept in Rust,
//! since the collector could not see through that to free an edited tree.

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Lua, Table, Value};
use starloom_behavior::{Amount, Kind, Signature};

use super::amounts::{WHOLE, not_negative, whole};
use super::signature::signature;
use super::{AmountOption, Detail, STATUSES, Spec};
use crate::copy::{Reader, Writer};
use crate::sandbox::{Mark, Meter, advice, caller, callers, key_name, kind_of, seal, split_file, whole_id};
use crate::{Data, events, limits};

/// A function in `bt`, as it is bound, typed and documented.
pub(crate) struct Builder {
    pub name: &'static str,
    pub takes: Parameters,
    pub doc: &'static str,
    build: fn(&mut NodeBuilder) -> Result<Kind, String>,
}

pub(crate) enum Parameters {
    /// One table of children, a `name`, a `draw`, and these options, each with its Luau type.
    Table(&'static [(&'static str, &'static str)]),
    /// Arguments, as Luau declares them.
    Arguments(&'static str),
}

const SECONDS: &[(&str, &str)] = &[("seconds", "Amount")];
/// How many of the lines that led to a node's declaration are kept.
const MAX_CALLERS: usize = 8;

const fn table(
    name: &'static str,
    options: &'static [(&'static str, &'static str)],
    build: fn(&mut NodeBuilder) -> Result<Kind, String>,
    doc: &'static str,
) -> Builder {
    Builder { name, takes: Parameters::Table(options), doc, build }
}

#[rustfmt::skip]
pub(crate) const BUILDERS: &[Builder] = &[
    Builder {
        name: "condition", takes: Parameters::Arguments("name: string, holds: (agent: Agent) -> ...any"), build: NodeBuilder::condition,
        doc: "Succeeds if the function returns anything but `false` or `nil`.",
    },
    Builder {
        name: "action", takes: Parameters::Arguments("name: string, run: ActionTick | ActionSteps"), build: NodeBuilder::action,
        doc: "Does something, over any number of ticks. `true` and nothing mean success, and `false` failure.",
    },
    table("sequence", &[], |_| Ok(Kind::Sequence), "Runs its children in turn until one fails."),
    table("selector", &[], |_| Ok(Kind::Selector), "Runs its children in turn until one succeeds."),
    table("reactive_sequence", &[], |_| Ok(Kind::ReactiveSequence), "A sequence that starts from its first child every tick."),
    table("reactive_selector", &[], |_| Ok(Kind::ReactiveSelector), "A selector that starts from its first child every tick."),
    table("parallel", &[("success", "number?"), ("failure", "number?")], NodeBuilder::parallel,
        "Ticks all its unfinished children. Ends at `success` successes (default: all) or `failure` failures (default: 1)."),
    table("random_selector", &[], |_| Ok(Kind::RandomSelector), "A selector that tries its children in a random order."),
    table("utility_selector", &[("hysteresis", "number?")],
        |draft| Ok(Kind::UtilitySelector { hysteresis: draft.hysteresis()? }),
        "Tries its `bt.option`s from the highest score down, every tick. The running one gains `hysteresis`."),
    table("option", &[("score", "(agent: Agent) -> ...any")], NodeBuilder::option,
        "Scores its child for a utility selector, with a number. While the score is `nil`, the child is not tried."),
    table("invert", &[], |_| Ok(Kind::Invert), "Swaps its child's success and failure."),
    table("succeed", &[], |_| Ok(Kind::Succeed), "Succeeds when its child ends."),
    table("fail", &[], |_| Ok(Kind::Fail), "Fails when its child ends."),
    table("loop", &[("times", "Amount?")], |draft| draft.amount(Kind::Loop),
        "Repeats its child until it fails, or has succeeded `times` times."),
    table("retry", &[("attempts", "Amount?")], |draft| draft.amount(Kind::Retry),
        "Repeats its child until it succeeds, or has failed `attempts` times."),
    table("timeout", SECONDS, |draft| draft.amount(Kind::Timeout), "Halts its child and fails after `seconds`."),
    table("cooldown", SECONDS, |draft| draft.amount(Kind::Cooldown), "Fails for `seconds` after its child has succeeded."),
    table("once", &[], |_| Ok(Kind::Once), "Runs its child to its end once, and gives that result ever after."),
    table("scope", &[("start", "ActionTick?"), ("finish", "Finish?")], NodeBuilder::scope,
        "Calls `start` before each run of its child, and `finish` however that ends. If `start` returns `false`, it fails with no `finish`."),
    table("on", &[("event", "string"), ("handler", "(agent: Agent, event: any) -> ...any"), ("anyone", "boolean?")], NodeBuilder::on,
        "While its child runs or sleeps, calls `handler` for every such event that a `bt.wait_for` would hear."),
    table("wait", SECONDS, |draft| draft.amount(Kind::Wait), "Succeeds after `seconds`."),
    table("wait_for", &[("event", "string"), ("into", "string?"), ("anyone", "boolean?")], |draft| draft.event(Kind::WaitFor),
        "Succeeds after an event whose `entity` is this agent, or that has none; with `anyone`, whoever it is about. \
         `into` names a key of `agent.memory` to put the event in."),
    Builder {
        name: "subtree", takes: Parameters::Arguments("behavior: string, params: { [string]: any }?"), build: NodeBuilder::subtree,
        doc: "Another behavior's tree, run as its own pack, with `params` laid over its own.",
    },
    Builder {
        name: "original", takes: Parameters::Arguments(""), build: NodeBuilder::original,
        doc: "In a behavior that replaces a node of another, the node that it replaces.",
    },
];

/// A node being built.
pub(crate) struct NodeBuilder {
    pack: &'static str,
    arguments: (Value, Value),
    options: BTreeMap<String, Value>,
    children: Vec<Value>,
    name: Option<String>,
    detail: Detail,
    functions: Vec<(&'static str, Value)>,
    params: Data,
    /// What building it costs.
    steps: u64,
}

/// The table `bt`.
pub(crate) fn builders(lua: &Lua, meter: &Rc<Meter>, natives: &Table) -> mlua::Result<Table> {
    let (bt, metatable) = (lua.create_table_from(STATUSES.map(|status| (status, status)))?, lua.create_table()?);
    for builder in BUILDERS {
        let (metatable, meter, natives) = (metatable.clone(), meter.clone(), natives.clone());
        let build =
            move |lua: &Lua, arguments: (Value, Value)| node(lua, &meter, builder, arguments, &metatable, &natives);
        bt.set(builder.name, lua.create_function(build)?)?;
    }
    Ok(bt)
}

fn node(
    lua: &Lua,
    meter: &Meter,
    builder: &Builder,
    arguments: (Value, Value),
    metatable: &Table,
    natives: &Table,
) -> mlua::Result<Table> {
    let (file, line) = caller(lua)?;
    let mut draft = NodeBuilder {
        pack: split_file(file.as_str()).0,
        arguments,
        options: BTreeMap::new(),
        children: Vec::new(),
        name: None,
        detail: Detail::None,
        functions: Vec::new(),
        params: Data::Nil,
        steps: 50,
    };
    let checked = draft.check(builder).map_err(|why| mlua::Error::runtime(format!("bt.{} {why}", builder.name)));
    meter.charge(lua, draft.steps)?;
    let (mut kind, extent) = checked?;
    if let Kind::Scope(own) = &mut kind {
        *own = signature(natives, draft.functions.iter().map(|(_, function)| function))?;
    }
    let node = lua.create_sequence_from(draft.children)?;
    let no_entity = |_| Err(mlua::Error::runtime("bt.subtree cannot take an entity in its params"));
    node.raw_set("params", Writer { lua, entity: &no_entity, frozen: true }.write(&draft.params)?)?;
    draft.functions.into_iter().try_for_each(|(key, function)| node.raw_set(key, function))?;
    let callers = callers(lua).skip(1).take(MAX_CALLERS).collect();
    let spec = Spec { kind, name: draft.name, detail: draft.detail, file, line, callers, extent };
    node.raw_set(Mark::Node.key(), lua.create_any_userdata(Rc::new(spec))?)?;
    seal(&node, metatable)?;
    Ok(node)
}

impl NodeBuilder {
    fn check(&mut self, builder: &Builder) -> Result<(Kind, (usize, usize)), String> {
        if let Parameters::Table(options) = builder.takes {
            let allowed: Vec<_> = options.iter().map(|(name, _)| *name).chain(["name", "draw"]).collect();
            self.spread(&self.arguments.0.clone(), &allowed)?;
            self.name = self.text("name")?;
            self.function("draw", "draw")?;
        }
        let kind = (builder.build)(self)?;
        let count = self.children.len();
        if (kind.is_leaf() || kind == Kind::Subtree) && count > 0 {
            return Err("takes no children".into());
        } else if !kind.is_leaf() && !kind.is_composite() && kind != Kind::Subtree && count != 1 {
            return Err(format!("takes one child, not {count}; several go in a bt.sequence"));
        }
        let mut extent = (1, 1);
        for (child, place) in self.children.iter().zip(1..) {
            let spec =
                Spec::of(child).ok_or_else(|| format!("takes nodes, but child {place} is {}", kind_of(child)))?;
            extent = (extent.0 + spec.extent.0, extent.1.max(1 + spec.extent.1));
        }
        if extent.0 > limits::NODES || extent.1 > limits::TREE_DEPTH {
            return Err(format!("makes a tree of over {} nodes, or over {} deep", limits::NODES, limits::TREE_DEPTH));
        }
        Ok((kind, extent))
    }

    /// Takes a table apart into options and children.
    fn spread(&mut self, value: &Value, allowed: &[&str]) -> Result<(), String> {
        let Some(table) = value.as_table().filter(|table| crate::sandbox::is_plain(table)) else {
            return Err(format!("takes a table in braces, not {}", kind_of(value)));
        };
        let mut children = BTreeMap::new();
        for (key, value) in table.pairs::<Value, Value>().map_while(Result::ok) {
            self.steps += 8;
            if children.len() + self.options.len() > limits::NODES {
                return Err(format!("makes a tree of over {} nodes", limits::NODES));
            }
            match key {
                Value::Integer(place @ 1..) => children.insert(place, value),
                key => self.options.insert(key_name(&key), value),
            };
        }
        if let Some(unknown) = self.options.keys().find(|key| !allowed.contains(&key.as_str())) {
            let advice = advice(unknown, allowed, &format!("it takes `{}`", allowed.join("`, `")));
            return Err(format!("has no option `{unknown}`{advice}"));
        } else if let Some((_, gap)) = children.keys().zip(1..).find(|(place, expected)| *place != expected) {
            return Err(format!("takes nodes, but child {gap} is nil"));
        }
        self.children = children.into_values().collect();
        Ok(())
    }

    fn option_as<T>(&self, key: &str, wanted: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, String> {
        self.options
            .get(key)
            .map(|value| read(value).ok_or_else(|| format!("needs `{key}` to be {wanted}")))
            .transpose()
    }

    fn text(&self, key: &str) -> Result<Option<String>, String> {
        self.option_as(key, "a string of 1 to 200 bytes", short_text)
    }

    fn hysteresis(&self) -> Result<f64, String> {
        Ok(self.option_as("hysteresis", "a number, 0 or more", not_negative)?.unwrap_or(0.0))
    }

    fn count(&self, key: &str) -> Result<Option<u32>, String> {
        self.option_as(key, WHOLE, whole)
    }

    fn amount(&mut self, kind: fn(Amount) -> Kind) -> Result<Kind, String> {
        let option = AmountOption::of(kind(Amount::Computed));
        let (key, wanted) = (option.key(), format!("{}, or a function that gives one", option.wanted()));
        if self.options.get(key).is_some_and(Value::is_function) {
            return self.function(key, "tick").map(|_| kind(Amount::Computed));
        }
        let amount = self.option_as(key, &wanted, |value| option.read(value))?.or(option.if_left_out());
        amount.map(|amount| kind(Amount::Fixed(amount))).ok_or_else(|| format!("needs `{key}`"))
    }

    fn function(&mut self, key: &str, role: &'static str) -> Result<bool, String> {
        let function = self.option_as(key, "a function", |value| value.is_function().then(|| value.clone()))?;
        Ok(function.map(|function| self.functions.push((role, function))).is_some())
    }

    fn first_argument(&self, what: &str) -> Result<String, String> {
        short_text(&self.arguments.0).ok_or_else(|| format!("takes {what} first, as a string of 1 to 200 bytes"))
    }

    fn condition(&mut self) -> Result<Kind, String> {
        self.name = Some(self.first_argument("a name")?);
        let function = self.arguments.1.clone();
        if !function.is_function() {
            return Err(format!("takes a function after its name, not {}", kind_of(&function)));
        }
        self.functions.push(("tick", function));
        Ok(Kind::Condition)
    }

    fn action(&mut self) -> Result<Kind, String> {
        let steps = self.arguments.1.clone();
        if !steps.is_table() {
            return self.condition().map(|_| Kind::Action);
        }
        self.name = Some(self.first_argument("a name")?);
        let roles = ["start", "tick", "halt", "finish", "draw"];
        self.spread(&steps, &roles)?;
        roles.into_iter().try_for_each(|role| self.function(role, role).map(drop))?;
        Ok(Kind::Action)
    }

    fn parallel(&mut self) -> Result<Kind, String> {
        let (success, children) = (self.count("success")?, self.children.len());
        if let Some(needed) = success.filter(|&needed| needed as usize > children) {
            return Err(format!("can never have {needed} successes, with {children} children"));
        }
        Ok(Kind::Parallel { success, failure: self.count("failure")?.unwrap_or(1) })
    }

    fn option(&mut self) -> Result<Kind, String> {
        if self.function("score", "tick")? { Ok(Kind::Option) } else { Err("needs a `score` function".into()) }
    }

    fn scope(&mut self) -> Result<Kind, String> {
        self.function("start", "start")?;
        self.function("finish", "finish").map(|_| Kind::Scope(Signature::default()))
    }

    fn on(&mut self) -> Result<Kind, String> {
        if self.function("handler", "tick")? { self.event(Kind::On) } else { Err("needs a `handler` function".into()) }
    }

    fn event(&mut self, kind: Kind) -> Result<Kind, String> {
        let event = self.text("event")?.ok_or("needs `event`")?;
        if events::find(&event).is_none() && !events::is_pack_event(&event) {
            let own = format!("a pack's own is written `{}:{event}`", self.pack);
            let advice = advice(&event, events().iter().map(|event| event.name), &own);
            return Err(format!("knows no event `{event}`{advice}"));
        }
        let anyone = self.option_as("anyone", "true or false", Value::as_boolean)?.unwrap_or(false);
        self.detail = Detail::Event { name: event, into: self.text("into")?, anyone };
        Ok(kind)
    }

    fn subtree(&mut self) -> Result<Kind, String> {
        let behavior = whole_id(&self.first_argument("a behavior's id")?, || self.pack);
        let mut reader = Reader::new();
        let params = reader.read(&self.arguments.1);
        self.steps += reader.steps();
        self.params = params.map_err(|why| format!("cannot take these params: {why}"))?;
        if !self.params.is_nil() && self.params.as_table().is_none() {
            return Err(format!("takes params as a table, not {}", self.params.kind()));
        }
        self.name = Some(behavior.clone());
        self.detail = Detail::Subtree(behavior);
        Ok(Kind::Subtree)
    }

    fn original(&mut self) -> Result<Kind, String> {
        self.detail = Detail::Original;
        Ok(Kind::Condition)
    }
}

fn short_text(value: &Value) -> Option<String> {
    let text = value.as_string().filter(|text| (1..=200).contains(&text.as_bytes().len()))?;
    Some(text.to_string_lossy())
}
