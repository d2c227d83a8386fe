//! Optional mechanisms. Nothing names one, so deleting one takes its file and its line here.

mod aim_assist;
mod colored_shields;
mod grapple;
mod knock_down;
mod ride;
mod side_view;

use crate::registry::SimBuilder;

/// A mechanism's name and its `register`. Each file submits one.
struct Mechanism(&'static str, fn(&mut SimBuilder));

inventory::collect!(Mechanism);

/// In order of name, since the linker's order may differ from build to build.
pub fn register(sim: &mut SimBuilder) {
    let mut all: Vec<_> = inventory::iter::<Mechanism>().collect();
    all.sort_by_key(|Mechanism(name, _)| *name);
    all.into_iter().for_each(|Mechanism(_, register)| register(sim));
}
