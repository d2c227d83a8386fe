//! An API as editors, linters and readers need it: Luau definitions, a standard library for selene, and the reference.

use std::fmt::Write;

use super::{Alias, Api, Member, Owner, Role};
use crate::events;
use crate::generator;
use crate::runtime::BUILTINS;
use crate::tree::{BUILDERS, Builder, Parameters, STATUSES};

/// The types that the runtime's own functions use: name, Luau type, and what it is.
#[rustfmt::skip]
const TYPES: &[(&str, &str, &str)] = &[
    ("Agent", "Entity", "The entity that a tree is playing."),
    ("Status", r#""SUCCESS" | "FAILURE" | "RUNNING""#, "`bt.SUCCESS`, `bt.FAILURE` or `bt.RUNNING`."),
    ("ActionTick", "(agent: Agent, state: any) -> ...any", "One tick of an action. `state` is a table for this run alone."),
    ("ActionSteps", "{ read start: ActionTick?, read tick: ActionTick?, read halt: ActionTick?, read finish: Finish?, read draw: Draw? }",
        "`start` runs before the first `tick` of each run, `halt` when a running action is cut off, and `finish` last."),
    ("Ending", r#""success" | "failure" | "halted" | "error""#, "How a run of an action or a scope has ended."),
    ("Finish", "(agent: Agent, state: any, status: Ending) -> ...any", "Runs once, however a run ends."),
    ("Amount", "number | (agent: Agent) -> ...any", "Seconds or a count. A function is called as the node starts."),
    ("Draw", "(agent: Agent, state: any) -> ...any",
        "Returns a `Shape` or a list of them, for the inspector to draw. Nothing else calls it, and it can only read. \
         `state` is nil unless the node is a running action or scope."),
    ("Handlers",
        "{ start: ((game: Game) -> ())?, tick: ((game: Game) -> ())?, migrate: ((game: Game, from_version: string) -> ())?, \
         reloaded: ((game: Game) -> ())?, before: BeforeHandlers?, on: OnHandlers?, exports: { [string]: any }? }",
        "What a mode's or rule's script returns. That of an entity or a weapon has only `before` and `on`."),
    ("Test",
        "{ start: (self: Test, mode: string, options: { seed: number?, players: number?, choices: { [string]: any }?, storage: any }?) -> Game, \
         load: (self: Test, path: string) -> Game, \
         result: (self: Test, agent: Entity | number, node: string) -> (\"running\" | \"success\" | \"failure\" | \"halted\")?, \
         press: (self: Test, player: number, action: string) -> (), \
         release: (self: Test, player: number, action: string) -> (), \
         click: (self: Test, player: number, button: string) -> (), \
         drag: (self: Test, player: number, from: string, to: string?) -> (), \
         change: (self: Test, player: number, id: string, value: string | number | boolean) -> (), \
         point: (self: Test, player: number, target: (Entity | vector)?) -> (), \
         world_click: (self: Test, player: number, target: Entity | vector, options: { secondary: boolean? }?) -> (), \
         world_select: (self: Test, player: number, entities: { Entity }) -> (), \
         move: (self: Test, player: number, direction: vector?) -> (), \
         aim: (self: Test, player: number, target: (Entity | vector)?) -> (), \
         fire: (self: Test, player: number, held: boolean?) -> (), \
         jump: (self: Test, player: number, held: boolean?) -> (), \
         reload: (self: Test, player: number) -> (), \
         interact: (self: Test, player: number) -> (), \
         run: (self: Test, length: { seconds: number?, ticks: number? }) -> () }",
        "What a pack's test is given, to start one match and to run it."),
];

/// The globals that Luau lacks: name, a function's parameters and result or else a type, and what it does.
#[rustfmt::skip]
const GLOBALS: &[(&str, &str, &str)] = &[
    ("content.get", "(kind: string, id: string): any", "A finished definition, read-only; nil if there is none."),
    ("content.resolve", "(kind: string, id: string): string?",
        "The id that a definition has now, given that or one that it had `formerly`; nil if there is none."),
    ("content.list", "(kind: string, tag: string?): { string }", "The ids of a kind that are not hidden, sorted."),
    ("pack.id", "(id: string): string", "A bare id made whole, to hand to another pack's code."),
    ("packs", "{ [string]: string? }", "The version of each loaded pack."),
    ("settings", "{ [string]: any }", "The player's values for this pack's settings."),
    ("test", "(name: string, body: (t: Test) -> (), ...(t: Test, game: Game) -> ()): ()",
        "Declares a test. Each further function is for the match that `game:finish { next }` leads to. Only files in `tests/` have it."),
];

/// What the sandbox takes out of Luau's library.
const REMOVED: &str = "buffer collectgarbage coroutine debug gcinfo getfenv loadstring math.randomseed newproxy os setfenv \
                       table.foreach table.foreachi table.getn";

const GENERATED: &str = "Generated from the engine's declarations. Do not edit.";

impl<H> Api<H> {
    /// A Luau definitions file, for an editor or a type checker.
    pub fn definitions(&self) -> String {
        let mut text =
            format!("-- {GENERATED}\n\n--- A node of a behavior tree.\ndeclare extern type Node with\nend\n");
        let members = self.all_members();
        for (owner, name) in [(Owner::Entity, "Entity"), (Owner::Game, "Game")] {
            _ = write!(text, "\ndeclare extern type {name} with\n");
            for Member { role, name, signature, doc, .. } in members.iter().filter(|member| member.owner == owner) {
                match role {
                    Role::Getter => _ = writeln!(text, "\t--- {doc}\n\t{name}: {signature}"),
                    Role::Method => _ = writeln!(text, "\t--- {doc}\n\tfunction {name}{}", with_self(signature)),
                    Role::Setter => {}
                }
            }
            text += "end\n";
        }
        text += "\n--- What a generator is given.\ndeclare extern type Data with\n";
        for (name, signature, doc, _) in generator::METHODS {
            _ = writeln!(text, "\t--- {doc}\n\tfunction {name}{}", with_self(signature));
        }
        text += "end\n";
        for Alias { name, luau, doc } in self.all_aliases().into_iter().chain(event_aliases()) {
            _ = write!(text, "\n--- {doc}\nexport type {name} = {luau}\n");
        }
        text += "\ndeclare bt: {\n";
        STATUSES.iter().for_each(|status| _ = writeln!(text, "\t{status}: \"{status}\","));
        for builder in BUILDERS {
            _ = writeln!(text, "\t--- {}\n\t{}: ({}) -> Node,", builder.doc, builder.name, parameters(builder));
        }
        text + "}\n" + &global_definitions()
    }

    /// A standard library for the linter selene, as YAML.
    pub fn selene(&self) -> String {
        let mut text = format!("# {GENERATED}\nbase: luau\nglobals:\n");
        let mut add = |name: &str, body: &str| _ = writeln!(text, "  {name}:\n    {body}");
        REMOVED.split_whitespace().for_each(|name| add(name, "removed: true"));
        // selene would insist on a message, but a fault already has its line.
        add("assert", "args: [{ type: any, required: true }, { type: any, required: false }]");
        STATUSES.iter().for_each(|status| add(&format!("bt.{status}"), "property: read-only"));
        let builders =
            BUILDERS.iter().map(|builder| (format!("bt.{}", builder.name), format!("({})", parameters(builder))));
        let globals = GLOBALS.iter().map(|&(name, signature, _)| (name.to_owned(), signature.to_owned()));
        for (name, signature) in builders.chain(globals) {
            match signature.starts_with('(') {
                true => add(&name, &format!("args: [{}]", selene_arguments(&signature))),
                false => add(&name, "any: true"),
            }
        }
        text
    }

    /// The reference, as Markdown.
    pub fn reference(&self) -> String {
        let mut text = format!(
            "# Script reference\n\n<!-- {GENERATED} -->\n\n\
             All that scripts have beyond [Luau's library](https://luau.org/library). [Trees](../trees.md), \
             [modes](../modes.md) and [state](../state.md) explain how it fits together.\n"
        );
        let members = self.all_members();
        let is_settable =
            |of: &Member| members.iter().any(|it| (it.role, it.owner, &it.name) == (Role::Setter, of.owner, &of.name));
        for section in members.chunk_by(|a, b| a.section == b.section) {
            let row = |member: &Member| {
                let Member { owner, role, name, signature, doc, .. } = member;
                let doc = if is_settable(member) { format!("{doc} Can be assigned.") } else { doc.clone() };
                (entry(&owner.label(*role, name), signature), doc)
            };
            text += &table(&section[0].section, section.iter().filter(|member| member.role != Role::Setter).map(row));
        }
        text +=
            &table("Globals", GLOBALS.iter().map(|&(name, signature, doc)| (entry(name, signature), doc.to_owned())));
        let methods = generator::METHODS.iter();
        text += &table("Generators", methods.map(|it| (entry(&format!("data:{}", it.0), it.1), it.2.to_owned())));
        text += &table("Tree nodes", BUILDERS.iter().map(|builder| (usage(builder), builder.doc.to_owned())));
        let event = |event: &crate::Event| {
            let doc =
                if event.has_before { event.doc.to_owned() } else { format!("{} It has no `before`.", event.doc) };
            (format!("{} {{ {} }}", event.name, event.fields), doc)
        };
        text += &table("Events", events().iter().map(event));
        text + &table(
            "Types",
            self.all_aliases().into_iter().map(|alias| (format!("{} = {}", alias.name, alias.luau), alias.doc)),
        )
    }

    fn all_members(&self) -> Vec<Member> {
        let built_in = BUILTINS.iter().map(|builtin| Member {
            owner: builtin.owner,
            role: builtin.role(),
            name: builtin.name.into(),
            signature: builtin.signature.into(),
            doc: builtin.doc.into(),
            section: "State, events and timers".into(),
        });
        built_in.chain(self.members.iter().map(|(member, ..)| member.clone())).collect()
    }

    fn all_aliases(&self) -> Vec<Alias> {
        let own =
            TYPES.iter().map(|&(name, luau, doc)| Alias { name: name.into(), luau: luau.into(), doc: doc.into() });
        own.chain(self.aliases.iter().cloned()).collect()
    }
}

/// A type for each event, such as `DiedEvent`, and those of the tables `before` and `on`.
fn event_aliases() -> Vec<Alias> {
    let type_name =
        |name: &str| name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>() + "Event";
    let aliases = events().iter().map(|event| {
        let luau = format!("{{ {}{} }}", event.fields, if event.has_before { ", cancel: boolean?" } else { "" });
        Alias { name: type_name(event.name), luau, doc: event.doc.into() }
    });
    let handlers = [("BeforeHandlers", true), ("OnHandlers", false)].map(|(name, is_before)| {
        let handled = events().iter().filter(|event| event.has_before || !is_before);
        let fields = handled
            .map(|event| format!("\t{}: ((game: Game, event: {}) -> ())?,\n", event.name, type_name(event.name)));
        let luau = format!("{{\n{}\t[string]: any,\n}}", fields.collect::<String>());
        Alias { name: name.into(), luau, doc: "Handlers, by event. A pack's own events are named `pack:name`.".into() }
    });
    aliases.chain(handlers).collect()
}

fn global_definitions() -> String {
    let owner = |name: &'static str| name.split('.').next().unwrap_or(name);
    let declare = |group: &[(&'static str, &str, &str)]| match group {
        [(name, signature, doc)] if !name.contains('.') => {
            format!("\n--- {doc}\ndeclare {name}: {}\n", as_type(signature))
        }
        _ => {
            let field = |&(name, signature, doc): &(&'static str, &str, &str)| {
                format!("\t--- {doc}\n\t{}: {},\n", &name[owner(name).len() + 1..], as_type(signature))
            };
            format!("\ndeclare {}: {{\n{}}}\n", owner(group[0].0), group.iter().map(field).collect::<String>())
        }
    };
    GLOBALS.chunk_by(|a, b| owner(a.0) == owner(b.0)).map(declare).collect()
}

/// `(a: A): R` as `(a: A) -> R`. Any other type stays as it is.
fn as_type(signature: &str) -> String {
    signature.rsplit_once("): ").map_or_else(|| signature.to_owned(), |(head, result)| format!("{head}) -> {result}"))
}

fn with_self(signature: &str) -> String {
    signature.replacen('(', if signature.starts_with("()") { "(self" } else { "(self, " }, 1)
}

fn parameters(builder: &Builder) -> String {
    match builder.takes {
        Parameters::Arguments(arguments) => arguments.to_owned(),
        Parameters::Table(options) => {
            let options: String = options.iter().map(|(name, luau)| format!("{name}: {luau}, ")).collect();
            format!("node: {{ name: string?, draw: Draw?, {options}[number]: Node }}")
        }
    }
}

/// One entry for each of a signature's parameters, which are separated by the commas outside any inner brackets.
fn selene_arguments(signature: &str) -> String {
    let (mut depth, mut parameters) = (0, vec![String::new()]);
    for letter in signature.chars() {
        depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
        match (depth, letter, parameters.last_mut()) {
            (0, ..) => break,
            (1, ',', _) => parameters.push(String::new()),
            (_, _, last) => last.into_iter().for_each(|last| last.push(letter)),
        }
    }
    let entry = |parameter: &String| match parameter.trim_start().starts_with("...") {
        true => r#"{ type: "...", required: false }"#.to_owned(),
        false => format!("{{ type: any, required: {} }}", !parameter.ends_with('?')),
    };
    parameters.iter().filter(|parameter| parameter.contains(':')).map(entry).collect::<Vec<_>>().join(", ")
}

fn usage(builder: &Builder) -> String {
    match builder.takes {
        Parameters::Arguments(arguments) => format!("bt.{}({arguments})", builder.name),
        Parameters::Table(options) => {
            let options: String = options.iter().map(|(name, luau)| format!(", {name}: {luau}")).collect();
            format!("bt.{} {{ name: string?{options} }}", builder.name)
        }
    }
}

fn entry(name: &str, signature: &str) -> String {
    let signature = signature.trim_end_matches(": ()");
    if signature.starts_with('(') { format!("{name}{signature}") } else { format!("{name}: {signature}") }
}

fn table(title: &str, rows: impl Iterator<Item = (String, String)>) -> String {
    let row =
        |(code, doc): (String, String)| format!("| `{}` | {} |\n", code.replace('|', "\\|"), doc.replace('|', "\\|"));
    format!("\n## {title}\n\n| name | meaning |\n|---|---|\n{}", rows.map(row).collect::<String>())
}
