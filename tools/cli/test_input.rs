//! Turns what a pack's test has a player do into the commands that the window would send.

use std::collections::BTreeMap;

use starloom_kinds::EntityId;
use starloom_pack::Error;
use starloom_script::{Data, FromData, Options};
use starloom_sim::{Command, Orders, PlayerId, Pointer, Sim, WidgetValue};

/// What each player is holding down.
#[derive(Default)]
pub struct TestInput(BTreeMap<PlayerId, Orders>);

impl TestInput {
    /// The command for `t:VERB(player, ...)`, or what is wrong with its arguments.
    pub fn command(&mut self, sim: &Sim, player: PlayerId, verb: &str, arguments: &[Data]) -> Result<Command, String> {
        let orders = self.0.entry(player).or_default();
        let name = || argument::<String>(arguments, 0);
        let is_held = || argument::<Option<bool>>(arguments, 0).map(|held| held.unwrap_or(true));
        let pointer = || pointer(sim, &argument(arguments, 0)?);
        match verb {
            "press" => return Ok(Command::Action(name()?.as_str().into())),
            "release" => return Ok(Command::Release(name()?.as_str().into())),
            "click" => return Ok(Command::Click(name()?)),
            "drag" => return Ok(Command::Drag { from: name()?, to: argument(arguments, 1)? }),
            "change" => return Ok(Command::Change { id: name()?, value: value(argument(arguments, 1)?)? }),
            "point" => return Ok(Command::Point(pointer()?)),
            "world_click" => {
                let at = pointer()?.ok_or("argument 2 must be an entity or a vector, not nil")?;
                let secondary =
                    Options::new(&argument(arguments, 1)?, &["secondary"])?.get::<Option<bool>>("secondary")?;
                return Ok(Command::WorldClick { at, secondary: secondary.unwrap_or_default() });
            }
            "world_select" => return Ok(Command::WorldSelect(argument::<Vec<EntityId>>(arguments, 0)?)),
            "interact" => return Ok(Command::Interact),
            "reload" => return Ok(Command::Reload),
            "move" => orders.movement = argument::<Option<_>>(arguments, 0)?.unwrap_or_default(),
            "aim" => orders.aim = pointer()?.map(|pointer| pointer.position),
            "fire" => orders.fire = is_held()?,
            "jump" => orders.jump = is_held()?,
            _ => return Err("there is no such input".into()),
        }
        Ok(Command::Orders(*orders))
    }
}

/// Gives the match a command as its host would, and says why not if a player could not have given it.
pub fn submit(sim: &mut Sim, player: PlayerId, command: Command) -> Result<(), Error> {
    let checked = sim.check(player, &command);
    // A test may take the short cut of clicking a button that is not on show.
    if checked.is_ok() || matches!(&command, Command::Click(id) if sim.hud(player).find(id).is_none()) {
        sim.submit(player, command);
    }
    checked
}

/// The player's number is argument 1.
fn argument<T: FromData>(arguments: &[Data], index: usize) -> Result<T, String> {
    arguments.get(index).unwrap_or(&Data::Nil).read().map_err(|why| format!("argument {} {why}", index + 2))
}

fn pointer(sim: &Sim, target: &Data) -> Result<Option<Pointer>, String> {
    match *target {
        Data::Nil => Ok(None),
        Data::Vector(position) => Ok(Some(Pointer { position, entity: None })),
        Data::Entity(id) => match sim.center(id) {
            Some(position) => Ok(Some(Pointer { position, entity: Some(id) })),
            None => Err(format!("entity {id} is dead or dormant")),
        },
        _ => Err(format!("argument 2 must be an entity or a vector, not {}", target.kind())),
    }
}

fn value(data: Data) -> Result<WidgetValue, String> {
    match data {
        Data::Text(text) => Ok(WidgetValue::Text(text)),
        Data::Number(number) => Ok(WidgetValue::Number(number)),
        Data::Bool(flag) => Ok(WidgetValue::Flag(flag)),
        other => Err(format!("argument 3 must be a string, a number or a boolean, not {}", other.kind())),
    }
}
