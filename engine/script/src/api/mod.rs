//! The functions and fields of `game` and of entities. Each is declared once, and that yields its binding, its Luau
//! type and its entry in the reference.

mod call;
mod describe;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use starloom_kinds::EntityId;

pub use self::call::Call;
pub use self::values::{Arguments, FromData, Options};
use crate::{Data, Event};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Game,
    Entity,
}

impl Owner {
    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Entity => "entity",
        }
    }

    /// How a script writes one of its members: `game.tick`, `entity:damage`.
    pub fn label(self, role: Role, name: &str) -> String {
        format!("{}{}{name}", self.name(), if role == Role::Method { ':' } else { '.' })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Method,
    Getter,
    Setter,
}

/// One field or method, or the setter of a field.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub owner: Owner,
    pub role: Role,
    pub name: String,
    /// A field's Luau type, or a method's parameters and result.
    pub signature: String,
    pub doc: String,
    pub section: String,
}

#[derive(Clone, Debug)]
struct Alias {
    name: String,
    luau: String,
    doc: String,
}

type Body = Rc<dyn Fn(&Call) -> Result<Data, String>>;

/// Gives a member's body its host.
type Binder<H> = Box<dyn Fn(Rc<RefCell<H>>) -> Body>;

/// A member, bound to the host of one match.
pub(crate) struct Bound {
    pub member: Member,
    /// How many it takes, besides the entity or the game.
    pub arguments: usize,
    pub body: Body,
}

/// What a host `H` offers to scripts.
///
/// Signatures are written as in Luau, without `self`: `(amount: number, by: Entity?): boolean`. An `Err` becomes an
/// error in the script, after the member's name.
pub struct Api<H> {
    members: Vec<(Member, usize, Binder<H>)>,
    aliases: Vec<Alias>,
    events: Vec<Event>,
    section: String,
}

impl<H> Default for Api<H> {
    fn default() -> Self {
        Self { members: Vec::new(), aliases: Vec::new(), events: Vec::new(), section: "The world".into() }
    }
}

impl<H: 'static> Api<H> {
    /// Nothing yet but what every match has, such as `game.tick` and `entity.memory`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts the members that follow under this heading in the reference.
    pub fn section(&mut self, title: &str) {
        title.clone_into(&mut self.section);
    }

    /// Declares a type that signatures can name.
    pub fn type_alias(&mut self, name: &str, luau: &str, doc: &str) {
        self.aliases.push(Alias { name: name.into(), luau: luau.into(), doc: doc.into() });
    }

    /// Declares an event for `on` handlers and `bt.wait_for`. `fields` is the inside of its Luau table type.
    pub fn event(&mut self, name: &'static str, fields: &'static str, doc: &'static str) {
        self.events.push(Event { name, fields, has_before: false, doc });
    }

    /// Declares one that `before` handlers may change or cancel.
    pub fn event_with_before(&mut self, name: &'static str, fields: &'static str, doc: &'static str) {
        self.events.push(Event { name, fields, has_before: true, doc });
    }

    /// The declared events, for an [`EventSource`](crate::EventSource).
    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    /// Declares `game:name(...)`, which may change the match.
    pub fn game_method<A: Arguments, R: Into<Data>>(
        &mut self,
        name: &str,
        signature: &str,
        doc: &str,
        method: impl Fn(&mut H, &Call, A) -> Result<R, String> + 'static,
    ) {
        let what = format!("call `game:{name}`");
        self.game_query(name, signature, doc, move |host, call, arguments| {
            call.shared.gate.pass(|| what.clone())?;
            method(host, call, arguments)
        });
    }

    /// Declares `entity:name(...)`, which may change the match.
    pub fn entity_method<A: Arguments, R: Into<Data>>(
        &mut self,
        name: &str,
        signature: &str,
        doc: &str,
        method: impl Fn(&mut H, &Call, EntityId, A) -> Result<R, String> + 'static,
    ) {
        let what = format!("call `entity:{name}`");
        self.entity_query(name, signature, doc, move |host, call, entity, arguments| {
            call.shared.gate.pass(|| what.clone())?;
            method(host, call, entity, arguments)
        });
    }

    /// Declares a `game:name(...)` that changes nothing that is saved, so that read-only code may call it.
    pub fn game_query<A: Arguments, R: Into<Data>>(
        &mut self,
        name: &str,
        signature: &str,
        doc: &str,
        method: impl Fn(&mut H, &Call, A) -> Result<R, String> + 'static,
    ) {
        self.declare(Owner::Game, Role::Method, [name, signature, doc], A::COUNT, move |host, call| {
            call.expect_game()?;
            let arguments = call.arguments()?;
            method(&mut host.borrow_mut(), call, arguments).map(Into::into)
        });
    }

    /// Declares an `entity:name(...)` that changes nothing that is saved, so that read-only code may call it.
    pub fn entity_query<A: Arguments, R: Into<Data>>(
        &mut self,
        name: &str,
        signature: &str,
        doc: &str,
        method: impl Fn(&mut H, &Call, EntityId, A) -> Result<R, String> + 'static,
    ) {
        self.declare(Owner::Entity, Role::Method, [name, signature, doc], A::COUNT, move |host, call| {
            let (entity, arguments) = (call.entity()?, call.arguments()?);
            method(&mut host.borrow_mut(), call, entity, arguments).map(Into::into)
        });
    }

    /// Declares `game.name`, which scripts can only read.
    pub fn game_field<R: Into<Data>>(
        &mut self,
        name: &str,
        luau_type: &str,
        doc: &str,
        get: impl Fn(&H) -> Result<R, String> + 'static,
    ) {
        self.declare(Owner::Game, Role::Getter, [name, luau_type, doc], 0, move |host, _| {
            get(&host.borrow()).map(Into::into)
        });
    }

    /// Declares `entity.name`, which scripts can only read. Where `get` fails for an entity that is gone, the value
    /// comes from what was given to [`Scripts::forget`](crate::Scripts::forget).
    pub fn entity_field<R: Into<Data>>(
        &mut self,
        name: &str,
        luau_type: &str,
        doc: &str,
        get: impl Fn(&H, EntityId) -> Result<R, String> + 'static,
    ) {
        let (key, is_optional) = (name.to_owned(), luau_type.ends_with('?'));
        self.declare(Owner::Entity, Role::Getter, [name, luau_type, doc], 0, move |host, call| {
            let entity = call.entity()?;
            get(&host.borrow(), entity).map(Into::into).or_else(|why| {
                let last = call.shared.remains.borrow().get(&entity).map(|last| last.get(&key).clone());
                last.filter(|last| is_optional || !last.is_nil()).ok_or(why)
            })
        });
    }

    /// Declares `entity.name`, which scripts can read and assign.
    pub fn entity_property<R: Into<Data>, V: FromData>(
        &mut self,
        name: &str,
        luau_type: &str,
        doc: &str,
        get: impl Fn(&H, EntityId) -> Result<R, String> + 'static,
        set: impl Fn(&mut H, &Call, EntityId, V) -> Result<(), String> + 'static,
    ) {
        self.entity_field(name, luau_type, doc, get);
        let what = format!("assign `entity.{name}`");
        self.declare(Owner::Entity, Role::Setter, [name, luau_type, doc], 1, move |host, call| {
            call.shared.gate.pass(|| what.clone())?;
            let (entity, value) = (call.entity()?, V::from_data(call.arguments()?)?);
            set(&mut host.borrow_mut(), call, entity, value).map(Into::into)
        });
    }

    fn declare(
        &mut self,
        owner: Owner,
        role: Role,
        texts: [&str; 3],
        arguments: usize,
        body: impl Fn(&RefCell<H>, &Call) -> Result<Data, String> + 'static,
    ) {
        let [name, signature, doc] = texts.map(str::to_owned);
        let member = Member { owner, role, name, signature, doc, section: self.section.clone() };
        let body = Rc::new(body);
        let binder = move |host: Rc<RefCell<H>>| -> Body {
            let body = body.clone();
            Rc::new(move |call: &Call| body(&host, call))
        };
        // Several features may add to one section.
        let last = self.members.iter().rposition(|(other, ..)| other.section == member.section);
        self.members.insert(last.map_or(self.members.len(), |last| last + 1), (member, arguments, Box::new(binder)));
    }

    pub(crate) fn bind(&self, host: &Rc<RefCell<H>>) -> Vec<Bound> {
        let bind = |(member, arguments, binder): &(Member, usize, Binder<H>)| Bound {
            member: member.clone(),
            arguments: *arguments,
            body: binder(host.clone()),
        };
        self.members.iter().map(bind).collect()
    }
}
